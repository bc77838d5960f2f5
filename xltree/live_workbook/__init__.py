"""The workbook that regrows its own tree, with formulas alone."""
