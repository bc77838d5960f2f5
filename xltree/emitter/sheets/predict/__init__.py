"""Predict: a new case, followed down the tree."""
