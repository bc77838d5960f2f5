"""Worksheets, answer keys and grading, from the emitter's cells."""
