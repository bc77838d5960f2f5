"""Reads files, and writes them whole or not at all, never over someone's work."""
