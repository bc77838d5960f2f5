"""The sheets that people read."""
