"""Evaluation: how good the tree's predictions are."""
