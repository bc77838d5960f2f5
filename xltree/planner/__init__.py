"""Grows, prunes and judges a tree, on arrays. It knows no cell."""
