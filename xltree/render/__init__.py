"""A study as text, JSON, CSV and pictures."""
