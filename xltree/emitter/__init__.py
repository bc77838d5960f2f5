"""Turns the planner's results into cells, and cells into a workbook."""
