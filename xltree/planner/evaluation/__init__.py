"""Judges a tree's predictions."""
