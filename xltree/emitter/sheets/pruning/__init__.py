"""Pruning: how the grown tree is cut back."""
