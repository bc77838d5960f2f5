"""Reads, cleans, types and prepares a table."""
