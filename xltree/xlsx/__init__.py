"""Describes spreadsheets and writes them. It knows nothing of trees."""
