"""Which nodes a solution works, and their working in order, each with the tree so far."""

from collections.abc import Iterator
from itertools import chain, groupby

from xltree.documents.model import Block, Heading, Paragraph, note
from xltree.documents.node import node_heading, node_working, outcome
from xltree.documents.pictures import after_split
from xltree.errors import InputError
from xltree.option_values import AUTO
from xltree.planner.explain import explain
from xltree.planner.model import Model
from xltree.planner.tree import Node, Place, Tree
from xltree.render.svg import so_far
from xltree.words import plural

# Counted in attributes at nodes. With two classes, about three of those fill a page.
_PLEASANT, _HARD_LIMIT = 48, 3_000


def growing(model: Model) -> Iterator[Block]:
    problem, grown = model.problem, model.grown
    kept = _kept_splits(model)
    needed = [place for place in grown.places if _has_working(place, kept)]
    shown = _upper_levels(model, needed)
    yield Heading("Growing the tree")
    if not grown.root.node.searched:
        yield Paragraph(outcome(problem, grown.root))
        return
    if model.tree.leaf_count < grown.leaf_count:
        yield note("The tree is pruned afterwards. The splits that pruning cuts off are not worked here.")
    if len(shown) < len(needed):
        levels = plural(shown[-1].depth + 1 if shown else 0, "level")
        yield note(
            f"The working is shown for the upper {levels} of {needed[-1].depth + 1}, which is {len(shown):,} of "
            f"{plural(len(needed), 'node')}. The others are worked in the same way."
        )
    pruned = {place.id for place in grown.places if place.children and place not in kept}
    skeleton, split = Tree(Place(_without(grown.root, kept), grown.table)), set()
    for explanation in chain.from_iterable(explain(problem, grown, {place.node.serial for place in shown})):
        place = explanation.place
        yield from node_working(problem, explanation, pruned)
        if place in kept:
            split.add(place.id)
            yield from after_split(so_far(skeleton, split), place.id)


def one_node(model: Model, node: str) -> Iterator[Block]:
    """The working of a node of the final tree, by its id; or for a leaf, why it is one."""
    problem, grown = model.problem, model.grown
    place = next((place for place in model.tree.places if place.id == node), None)
    if not place:
        raise InputError(f"The tree has no node {node}. Give a node's number, such as 1 for the root.")
    if not place.node.searched:
        yield node_heading(place)
        yield Paragraph(outcome(problem, place))
        return
    as_grown, kept = grown.places[place.node.serial], _kept_splits(model)
    if as_grown.turns != place.turns:
        yield note(f"Pruning moved this node up. It was grown as node {as_grown.id}, from the records below.")
    pruned = {child.id for child in as_grown.children if child.children and child not in kept}
    for explanation in chain.from_iterable(explain(problem, grown, {as_grown.node.serial})):
        yield from node_working(problem, explanation, pruned)


def _kept_splits(model: Model) -> set[Place]:
    """In the grown tree. A branch that pruning raises was grown under a split that is gone, so that one is kept too."""
    kept: set[Place] = set()
    for node in model.tree.nodes:
        place = model.grown.places[node.serial] if node.children else None
        while place and place not in kept:
            kept.add(place)
            place = place.parent
    return kept


def _has_working(place: Place, kept: set[Place]) -> bool:
    """A split that is kept, a leaf of one where no split was found, or the root."""
    is_barren = not place.children and place.parent in kept
    return place.node.searched and (place in kept or is_barren or not place.parent)


def _without(place: Place, kept: set[Place]) -> Node:
    if place.children and place not in kept:
        return place.node.as_leaf()
    return place.node._replace(children=tuple(_without(child, kept) for child in place.children))


def _upper_levels(model: Model, needed: list[Place]) -> list[Place]:
    wanted, cost = model.problem.options.levels, 0.0
    length = max(1, len(model.problem.table.target.labels) / 3)  # of an equation
    shown: list[Place] = []
    for depth, places in groupby(needed, key=lambda place: place.depth):
        level = list(places)
        cost += length * sum(int(place.node.candidates.sum()) for place in level)
        if depth == wanted or (wanted == AUTO and depth and cost > _PLEASANT):
            break
        if depth and cost > _HARD_LIMIT:
            raise InputError(
                f"That much working is more than a document can hold; {plural(depth, 'level')} would fit. "
                f"Use --levels {depth} or --levels auto, or grow a smaller tree with --max-depth."
            )
        shown += level
    return shown
