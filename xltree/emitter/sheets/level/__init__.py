"""A Level sheet: the working of every split at one depth."""
