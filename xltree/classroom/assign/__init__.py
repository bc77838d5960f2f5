"""`xltree assign`: worksheets and answer keys."""
