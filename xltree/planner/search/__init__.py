"""Finds the best split of many nodes at once, on arrays."""
