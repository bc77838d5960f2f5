"""A module or a folder for each sheet of a workbook."""
