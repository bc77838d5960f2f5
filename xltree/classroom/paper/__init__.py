"""An assignment on paper: each variant as a question to print, and its solution."""
