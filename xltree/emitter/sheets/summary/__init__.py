"""Summary: whether the tree holds, how it was grown, and what Data holds."""
