"""The sheets that do the work."""
