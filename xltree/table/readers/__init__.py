"""A reader for each kind of source. All give a Grid."""
