"""Rules: the tree as sentences, and as a table of its nodes."""
