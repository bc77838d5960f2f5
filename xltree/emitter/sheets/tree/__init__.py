"""Tree: the final tree, drawn."""
