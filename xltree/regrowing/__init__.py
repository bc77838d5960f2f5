"""A workbook that regrows its own tree by formulas alone."""
