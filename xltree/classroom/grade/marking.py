"""Marks a paper, along the tree that the student chose to grow.

Which nodes need a block follows from the student's choices and the true counts, never from their own counts. So a
wrong choice costs once, and no count, however doctored, excuses a block.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from xltree.classroom.assignment import Assignment
from xltree.classroom.exercise import Exercise, Position, Turn
from xltree.classroom.form import Block, Naming
from xltree.classroom.grade.calculations import Calculations
from xltree.classroom.grade.choices import Choices
from xltree.classroom.grade.entries import is_date_as_text, number_in, position_of, value_in
from xltree.classroom.grade.marks import Mark, Marker
from xltree.classroom.grade.papers import Paper
from xltree.classroom.grade.predictions import Branch, Grown, mark_test
from xltree.classroom.steps import Step
from xltree.planner.conditions import ALL_RECORDS, AND
from xltree.planner.splits import MISSING_APART
from xltree.planner.stopping import FOUND_BY_SEARCH
from xltree.planner.tally import Tally
from xltree.words import listing

# The same node can be named by its conditions in any order.
NodeKey = tuple[tuple[int, int], ...]


def node_key(path: Sequence[Turn]) -> NodeKey:
    return tuple(sorted((turn.question, turn.branch) for turn in path))


@dataclass(frozen=True)
class NamedBlock:
    block: Block
    path: list[Turn]


@dataclass(frozen=True, eq=False)
class Marked:
    marks: list[Mark]
    remarks: list[str]
    doubts: list[str]  # for the instructor: where a slip and a shortcut look the same
    named: dict[NodeKey, NamedBlock]  # every block that names a node
    needless: list[NamedBlock]  # those of them whose node is not split


def mark_paper(assignment: Assignment, exercise: Exercise, paper: Paper) -> Marked:
    walk = _Walk(assignment, paper)
    walk.read_names()
    named = dict(walk.waiting)
    grown = walk.mark_node(exercise.root, counted_above=None)
    if assignment.test:
        walk.marks += mark_test(assignment, exercise, paper, grown, walk.doubts)
    if places := listing(map(_place, walk.unnamed)):
        walk.remarks.append(f"Not marked, since Attribute and Branch are empty or repeat another block's: {places}.")
    if places := listing(_place(needless.block) for needless in walk.waiting.values()):
        walk.remarks.append(
            "Not marked, and no part of your tree, "
            f"since on your Data the node named there is a leaf or is never reached: {places}."
        )
    if nodes := listing(walk.miscounted_as_leaves):
        walk.doubts.append(
            f"A miscount makes a leaf of {nodes}, and the work due below it earns nothing. "
            "A slip and a shortcut look the same here."
        )
    return Marked(walk.marks, walk.remarks, walk.doubts, named, list(walk.waiting.values()))


def _place(block: Block) -> str:
    return f"{block.sheet}!{block.naming[0].question}"


@dataclass(eq=False)
class _Walk:
    assignment: Assignment
    paper: Paper
    marks: list[Mark] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    miscounted_as_leaves: list[str] = field(default_factory=list)
    waiting: dict[NodeKey, NamedBlock] = field(default_factory=dict)  # named, and not yet reached
    unnamed: list[Block] = field(default_factory=list)  # worked, but naming no node of its own

    def read_names(self) -> None:
        for block in self.assignment.form.blocks:
            turns = [self._turn(block, naming) for naming in block.naming]
            path = [turn for turn in turns if turn]
            if len(path) == len(turns) and node_key(path) not in self.waiting:
                self.waiting[node_key(path)] = NamedBlock(block, path)
            elif any(self._node_counts(block)):
                self.unnamed.append(block)

    def mark_node(self, position: Position, counted_above: Tally | None) -> Grown:
        form, level = self.assignment.form, len(position.path) + 1
        found = self._block_for(position)
        # With no block, any of its level serves to list what is not done.
        block = found or next(block for block in form.blocks if block.level == level)
        asked, name = form.asked.get(block.sheet, {}), self._describe(position)
        marker = Marker(self.paper[block.sheet], asked, block.sheet, level, name, found is not None, self.marks)
        worked = Calculations(self.assignment, position, marker).mark(block, counted_above)
        choices = Choices(self.assignment, position, block, marker, worked)
        choices.mark_thresholds()
        self.remarks += [
            f"{block.sheet}!{part.threshold} holds text, so no formula can compare with it. Type it as on Data."
            for part in block.parts
            if is_date_as_text(marker.entry(part.threshold))
        ]
        choices.mark_split()

        with_leaves, question = self._questions_followed(choices)
        leaves = choices.mark_leaves(with_leaves)
        branches = []
        for number, child in enumerate(position.children(question, worked.thresholds.get(question))):
            child = self._as_named(child)
            is_named = node_key(child.path) in self.waiting
            if child.stop in FOUND_BY_SEARCH:
                self.waiting.pop(node_key(child.path), None)  # working it is how the student finds that out
            leaf = leaves[number] if question == with_leaves else None
            counted = worked.counted(question, number)
            if not child.stop and not is_named and counted and child.would_stop_with(counted):
                self.miscounted_as_leaves.append(self._describe(child))
            deeper = None if child.stop else self.mark_node(child, counted)
            outcomes = choices.outcomes(child.tally) if child.stop else []
            if leaf is not None and not (deeper and is_named):
                branches.append(Branch([leaf, *outcomes]))
            else:
                branches.append(Branch(outcomes, deeper))
        is_chosen = found is not None and (choices.picked is not None or any(leaf is not None for leaf in leaves))
        is_given = not {Step.SPLITS, Step.LEAVES} & self.assignment.points.keys()
        split = position.split(question, worked.thresholds.get(question))
        return Grown(split, branches, choices.outcomes(position.tally), is_chosen or is_given)

    def _turn(self, block: Block, naming: Naming) -> Turn | None:
        values, questions = self.paper[block.sheet].values, self.assignment.questions
        question = position_of(values.get(naming.question), (listed.shown for listed in questions))
        if question is None:
            return None
        branch = position_of(values.get(naming.answer), self.assignment.form.answers[question])
        if branch is None:
            return None
        threshold = value_in(values.get(naming.threshold), self.assignment.column_of(question).quantity)
        if questions[question].has_box and threshold is None and branch != MISSING_APART:
            place = f"{block.sheet}!{naming.threshold}"
            self.remarks.append(
                f"The block at {_place(block)} has no threshold in {place}, so its column on Data is wrong."
            )
        return Turn(question, branch, threshold)

    def _node_counts(self, block: Block) -> list[float | None]:
        sources = block.before.sources[:1] if self.assignment.table.target.numeric else block.before.sources
        return [number_in(self.paper[block.sheet].values.get(address)) for address in sources]

    def _block_for(self, position: Position) -> Block | None:
        """The block that names this node, or else one that has its counts but was left unnamed."""
        if named := self.waiting.pop(node_key(position.path), None):
            return named.block
        counts = list(position.tally.counts or [position.tally.records])
        for block in self.unnamed:
            if len(block.naming) == len(position.path) and self._node_counts(block) == counts:
                self.unnamed.remove(block)
                return block
        return None

    def _describe(self, position: Position) -> str:
        questions, answers = self.assignment.questions, self.assignment.form.answers
        turns = [f"{questions[turn.question].name}: {answers[turn.question][turn.branch]}" for turn in position.path]
        return AND.join(turns) or ALL_RECORDS

    def _questions_followed(self, choices: Choices) -> tuple[int, int]:
        """The question whose Leaf cells the student filled, and the one that they went on with; right or wrong."""
        position = choices.position

        def has_named_children(question: int) -> bool:
            turns = (Turn(question, branch) for branch in range(position.split(question).branches))
            return any(node_key((*position.path, turn)) in self.waiting for turn in turns)

        def claim_to_leaves(question: int) -> tuple[bool, ...]:
            has_leaves = any(choices.marker.entry(row.leaf) is not None for row in choices.block.parts[question].rows)
            return has_leaves, question == choices.picked, has_named_children(question), question == position.winner

        plausible = [
            question
            for question in position.open_questions
            if question == choices.picked or question in position.tied or has_named_children(question)
        ]
        with_leaves = max(plausible, key=claim_to_leaves)
        return with_leaves, max(plausible, key=lambda question: (has_named_children(question), question == with_leaves))

    def _as_named(self, child: Position) -> Position:
        """With the threshold that its block names, if that differs from the one on the level above."""
        named, last = self.waiting.get(node_key(child.path)), child.path[-1]
        turns = (
            [turn for turn in named.path if (turn.question, turn.branch) == (last.question, last.branch)]
            if named
            else []
        )
        if not turns or turns[-1].threshold is None or not child.parent:
            return child
        return child.parent.child(turns[-1])
