"""Decisions: what the tree is worth at each cut-off, and which leaves to act on."""


def write_decisions(*_: object) -> None:
    raise NotImplementedError
