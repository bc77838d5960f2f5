"""Marks one submission. A step is right if it is true, or if it follows from the student's own earlier numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from xltree.classroom.assign import holdout
from xltree.classroom.assignment import Assignment
from xltree.classroom.exercise import Exercise, Position, Turn
from xltree.classroom.form import SPLIT_AGAIN, Block
from xltree.classroom.grade.follow_through import Calculator, Checker, Mark, Worked, number_in, same_label
from xltree.classroom.grade.submissions import Submission
from xltree.planner.grow import stop_before_search
from xltree.planner.tree import Tally
from xltree.table.model import Table
from xltree.xlsx.cells import Value

_Key = tuple[tuple[int, int], ...]


@dataclass(frozen=True, eq=False)
class _Grown:
    """The tree as the student grew it. A branch is a deeper node or a prediction."""

    position: Position
    question: int
    threshold: float | None
    branches: list["_Grown | Value"]


def _key(path: Sequence[Turn]) -> _Key:
    """The same node can be named by its conditions in any order."""
    return tuple(sorted((turn.question, turn.branch) for turn in path))


class Marking:
    def __init__(self, assignment: Assignment, exercise: Exercise, submission: Submission) -> None:
        self.assignment, self.exercise, self.submission, self.form = assignment, exercise, submission, assignment.form
        self.marks: list[Mark] = []
        self.remarks: list[str] = []
        self._named: dict[_Key, tuple[Block, list[Turn]]] = {}
        self._unnamed: list[Block] = []
        for block in self.form.blocks:
            turns = [self._turn(block.sheet, *addresses) for addresses in block.naming]
            path = [turn for turn in turns if turn]
            if len(path) == len(turns) and _key(path) not in self._named:
                self._named[_key(path)] = block, path
                self._remark_on_thresholds(block, path)
            elif any(number_in(self._value(block.sheet, own)) for own in block.before.sources):
                self._unnamed.append(block)
        grown = self._node(exercise.root)
        for block in self._unnamed:
            self._remark(block, 0, "does not name a node of its own, so it was not marked")
        for block, _ in self._named.values():
            self._remark(block, 0, "names a node that is not split in this tree, so it was not marked")
        if assignment.test:
            self._test(assignment.test, grown)

    def _remark(self, block: Block, turn: int, fault: str) -> None:
        self.remarks.append(f"The block at {block.sheet}!{block.naming[turn][0]} {fault}.")

    def _remark_on_thresholds(self, block: Block, path: list[Turn]) -> None:
        for at, turn in enumerate(path):
            if self.assignment.questions[turn.question].numeric and turn.threshold is None and turn.branch < 2:
                self._remark(block, at, f"has no threshold in {block.naming[at][2]}, so its column on Data is wrong")

    def _block_for(self, position: Position) -> Block | None:
        """The block that names this node, or else one that has its counts but was left unnamed."""
        if named := self._named.pop(_key(position.path), None):
            return named[0]
        counts = position.tally.counts or (position.tally.records,)
        for block in self._unnamed:
            typed = (number_in(self._value(block.sheet, own)) for own in block.before.sources)
            if len(block.naming) == len(position.path) and all(own == n for own, n in zip(typed, counts)):
                self._unnamed.remove(block)
                return block
        return None

    def _value(self, sheet: str, address: str) -> Value | None:
        return self.submission.values[sheet].get(address)

    def _question(self, typed: Value | None) -> int | None:
        return next((at for at, own in enumerate(self.assignment.questions) if same_label(typed, own.name)), None)

    def _turn(self, sheet: str, question: str, answer: str, threshold: str = "") -> Turn | None:
        at = self._question(self._value(sheet, question))
        answers = [] if at is None else self.form.answers[at]
        branch = next((own for own, text in enumerate(answers) if same_label(self._value(sheet, answer), text)), None)
        return None if at is None or branch is None else Turn(at, branch, number_in(self._value(sheet, threshold)))

    def _checker(self, sheet: str, level: int, node: str, found: bool = True) -> Checker:
        return Checker(self.marks, self.form.asked.get(sheet, {}), self.submission, sheet, level, node, found)

    def _describe(self, position: Position) -> str:
        turns = (
            (self.assignment.questions[own.question].name, self.form.answers[own.question][own.branch])
            for own in position.path
        )
        return " and ".join(f"{name}: {answer}" for name, answer in turns) or "all records"

    def _node(self, position: Position, inherited: Tally | None = None) -> _Grown:
        depth = len(position.path)
        block = self._block_for(position)
        cells = block or next(own for own in self.form.blocks if len(own.naming) == depth)
        checker = self._checker(cells.sheet, depth + 1, self._describe(position), found=bool(block))
        first_mark = len(self.marks)
        worked = Calculator(checker, self.assignment, position).block(cells, inherited)
        slips = sum(mark.step == "counts" and not mark.right for mark in self.marks[first_mark:])
        choice = self._question(checker.typed(cells.choice))
        names = [own.name for own in self.assignment.questions]
        follows = choice is not None and choice in worked.best
        checker.judge(
            cells.choice, choice in position.tied, follows, names[position.winner], "It does not have the best score."
        )
        return self._branches(checker, cells, position, worked, choice, one_slip=slips in (1, 2))

    def _branches(
        self, checker: Checker, block: Block, position: Position, worked: Worked, choice: int | None, one_slip: bool
    ) -> _Grown:
        """Go on with the question that the student went on with, right or wrong."""

        def named_children(at: int) -> int:
            return sum(
                _key((*position.path, Turn(at, own))) in self._named for own in range(position.split(at).branches)
            )

        def has_leaves(at: int) -> bool:
            return any(checker.typed(row.leaf) is not None for row in block.parts[at].rows)

        dividing = [at for at in position.open_questions if position.trial(at).can_split]
        plausible = [at for at in dividing if at == choice or at in position.tied or named_children(at)]
        leaves_of = max(
            plausible, key=lambda at: (has_leaves(at), at == choice, bool(named_children(at)), at == position.winner)
        )
        question = max(plausible, key=lambda at: (bool(named_children(at)), at == leaves_of))
        leaves = self._leaves(checker, block, position, worked, leaves_of)
        branches: list[_Grown | Value] = []
        for branch, child in enumerate(position.children(question, worked.thresholds.get(question))):
            if named := self._named.get(_key(child.path)):
                threshold = next(
                    (own.threshold for own in reversed(named[1]) if (own.question, own.branch) == (question, branch)),
                    None,
                )
                child = child if threshold is None else position.child(Turn(question, branch, threshold))
            leaf = leaves[branch] if question == leaves_of else None
            # One misread record, in one count or two, can make a mixed branch look pure. The block that it
            # hides is then not charged as well.
            excused = (
                one_slip
                and not named
                and leaf is not None
                and self._looks_like_leaf(worked.tallies[question][branch], child)
            )
            if child.stop or excused:
                branches.append(self.form.stored(child.prediction) if leaf is None else leaf)
            else:
                deeper = self._node(child, worked.tallies[question][branch])
                branches.append(deeper if named or leaf is None else leaf)
        return _Grown(position, question, worked.thresholds.get(question), branches)

    def _looks_like_leaf(self, own: Tally | None, child: Position) -> bool:
        return bool(own and stop_before_search(self.exercise.problem, own, len(child.path), True))

    def _leaves(
        self, checker: Checker, block: Block, position: Position, worked: Worked, question: int
    ) -> list[Value | None]:
        """Marks the Leaf column, and gives what the student predicts for each branch that they ended."""
        predicted = []
        children = position.children(question, worked.thresholds.get(question))
        for row, child, own in zip(block.parts[question].rows, children, worked.tallies[question]):
            typed = checker.typed(row.leaf)
            truth = self._outcomes(child.tally, position.tally) if child.stop else [SPLIT_AGAIN]
            follows: list[Value] = []
            if own and own != child.tally:
                follows = self._outcomes(own, position.tally) if self._looks_like_leaf(own, child) else [SPLIT_AGAIN]
            advice = "A branch is split again unless a rule on Instructions makes it a leaf."
            checker.judge(row.leaf, _is_among(typed, truth), _is_among(typed, follows), truth[0], advice)
            predicted.append(None if same_label(typed, SPLIT_AGAIN) else typed)
        return predicted

    def _outcomes(self, tally: Tally, parent: Tally) -> list[Value]:
        """Either side of a tied majority."""
        tally = tally if tally.records else parent
        return [own for own, n in zip(self.form.classes, tally.counts) if n == max(tally.counts)] or [tally.mean]

    def _predict(self, grown: _Grown, test: Table, record: int) -> Value:
        branch = grown.position.reached_by(test, record, grown.question, grown.threshold)
        if branch is None:
            return self.form.stored(grown.position.prediction)
        reached = grown.branches[branch]
        return self._predict(reached, test, record) if isinstance(reached, _Grown) else reached

    def _test(self, test: Table, grown: _Grown) -> None:
        checker = self._checker(holdout.NAME, 0, "the test records")
        truth = [self.form.stored(holdout.predict(self.exercise.root, test, record)) for record in range(len(test))]
        theirs = [checker.typed(address) for address in self.form.predictions]
        for record, (address, typed) in enumerate(zip(self.form.predictions, theirs)):
            follows = _is_among(typed, [self._predict(grown, test, record)])
            checker.judge(
                address,
                _is_among(typed, [truth[record]]),
                follows,
                truth[record],
                "Follow the record down from the root.",
            )
        if not self.form.confusion:
            return

        def matrix(predictions: Sequence[Value | None]) -> defaultdict[tuple[int, int], int]:
            counts: defaultdict[tuple[int, int], int] = defaultdict(int)
            for actual, prediction in zip(test.target.data.tolist(), predictions):
                for column, label in enumerate(self.form.classes):
                    counts[actual, column] += same_label(prediction, label)
            return counts

        right, own = matrix(truth), matrix([true if typed is None else typed for typed, true in zip(theirs, truth)])
        if not any(number_in(checker.typed(address)) for row in self.form.confusion for address in row):
            checker = replace(checker, void=True)
        for row, addresses in enumerate(self.form.confusion):
            for column, address in enumerate(addresses):
                swapped = {"Rows are the actual classes, and columns the predicted ones.": own[column, row]}
                checker.number(address, right[row, column], own[row, column], swapped, exact=True)


def _is_among(typed: Value | None, allowed: Sequence[Value]) -> bool:
    return any(same_label(typed, own, rounded=True) for own in allowed)


def step_points(assignment: Assignment, marks: Sequence[Mark], typed_credit: float) -> dict[str, float]:
    """Each step's points are shared equally among the levels, and within a level among its cells."""
    pools: defaultdict[tuple[str, int], list[float]] = defaultdict(list)
    for mark in marks:
        pools[mark.step, mark.level].append(mark.right * (typed_credit if mark.typed_in else 1))
    # A level that the student's own tree does not reach is worth what they made of the others.
    done = [share for (step, level), pool in pools.items() if step != "splits" and level for share in pool]
    usual = sum(done) / len(done) if done else 0
    points = {}
    for step, worth in assignment.points.items():
        sheets = [name for name, asked in assignment.form.asked.items() if step in asked.values()]
        levels = [int(found[0]) if (found := re.search(r"\d+", name)) else 0 for name in sheets]
        shares = [sum(pool) / len(pool) if (pool := pools.get((step, level))) else usual for level in levels]
        points[step] = worth * (sum(shares) / len(shares) if shares else usual)
    return points
