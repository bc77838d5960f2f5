"""`xltree grade`: marks and feedback."""
