"""Simplify: which conditions of the rules are needed."""
