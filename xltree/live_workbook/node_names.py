"""A node's name, such as Node 1.2. It needs its word: picked from a list, a bare 1.2 would become a number."""

_WORD = "Node"


def node_name(node_id: str) -> str:
    return f"{_WORD} {node_id}"


def id_in(name: object) -> str:
    """A formula for the id in a name."""
    return f"MID({name},{len(node_name('')) + 1},999)"


def as_name(cell: object) -> str:
    """A formula for a node as picked from a list, or typed as just its id."""
    typed = f'TRIM({cell}&"")'
    return f'IF(LEFT({typed},{len(_WORD)})="{_WORD}",TRIM({cell}),"{node_name("")}"&SUBSTITUTE({typed},",","."))'
