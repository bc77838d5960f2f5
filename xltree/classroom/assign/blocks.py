"""One block of a Level sheet: the emitter's own table, with a Leaf column, and a slot for each answer."""

from dataclasses import dataclass, replace

from xltree.choices import Statistic
from xltree.classroom.assign.instructions import Lists
from xltree.classroom.assign.naming import box_format
from xltree.classroom.assign.slots import Aid, Pick, Slot, Use
from xltree.classroom.assignment import Assignment
from xltree.classroom.exercise import Position
from xltree.classroom.form import SPLIT_AGAIN, Block, Naming, Part, Row
from xltree.classroom.questions import cuts_by_attribute
from xltree.classroom.steps import Step
from xltree.classroom.tolerance import EXACT, Tolerance
from xltree.emitter.sheets.level.layout import Entry, Layout, Ranking, bound_format
from xltree.emitter.sheets.level.ranking import Ranker
from xltree.emitter.statistics import Selection, statistic_formula
from xltree.emitter.stopping import watched_stops
from xltree.emitter.target import GroupCells
from xltree.planner.criteria import TIE
from xltree.planner.explain import average_gain
from xltree.planner.stopping import FOUND_BY_SEARCH
from xltree.table.statistics import cut_rounding
from xltree.xlsx.cells import Cell
from xltree.xlsx.formulas import Content, Formula, listed, literal
from xltree.xlsx.theme import formatted

_PICK_SPAN = 3


@dataclass(frozen=True, eq=False)
class BlockWriter:
    layout: Layout
    assignment: Assignment
    position: Position
    level: int
    lists: Lists
    slots: list[Slot]  # it adds its own

    @property
    def _is_needed(self) -> bool:
        return len(self.position.rows) > 0

    def write(self, naming: list[Naming]) -> Block:
        layout, is_root = self.layout, self.level == 1
        entries = [self._entry(question) for question in range(len(self.assignment.questions))]
        ranking = layout.table(entries, "Attribute")
        ranker = Ranker(layout, ranking)
        ranker.mark_best_attribute(average_gain(self.position.candidates))
        best_cuts = [self._best_cut(entries, cuts) for cuts in cuts_by_attribute(self.assignment.questions).values()]
        ranker.name_best_attribute()
        if ranking.average:
            self._slot(ranking.average, Aid.SCRATCH, Use(self._is_needed))
        leaf_column = layout.add_column(ranking, "Leaf")
        has_example = is_root and self.assignment.options.example
        # The node's own row is no branch, and so has none of a branch's scores.
        before = self._row(replace(layout.before, scores={}), Use(self._is_needed, has_example, public=is_root))
        parts = []
        for question in range(len(entries)):
            use = Use(
                needed=self._is_needed and question in self.position.open_questions,
                example=has_example and question == 0,
                public=is_root and not self.assignment.questions[question].has_box,
            )
            parts.append(self._part(ranking, question, use, leaf_column))
        return Block(layout.sheet.name, naming, before, parts, best_cuts, self._choice(ranking))

    def _entry(self, question: int) -> Entry:
        name, candidate = self.assignment.questions[question].shown, self.position.candidates[question]
        return Entry(name, f"Split on {name}", candidate, candidate.entry, self._live_cut(question))

    def _live_cut(self, question: int) -> str:
        """A median or a mode would need columns on Data that show which records are in the node."""
        if (
            self.assignment.options.thresholds.statistic is not Statistic.MEAN
            or question not in self.position.thresholds
        ):
            return ""
        data, node = self.layout.data, Selection("", self.layout.tests, self.position.rows)
        column = data.table.attributes[self.assignment.questions[question].split.attribute]
        return statistic_formula(data, Statistic.MEAN, column, node, cut_rounding(column))

    def _slot(self, cell: Cell, step: Step | Aid, use: Use, tolerance: Tolerance = EXACT) -> str:
        self.slots.append(Slot(cell, step, use, tolerance))
        return cell.address

    def _row(self, group: GroupCells, use: Use) -> Row:
        near = self.assignment.tolerances.impurity
        scores = {score.key: self._slot(cell, Step.SCORES, use, near) for score, cell in group.scores.items()}
        if self.layout.target.numeric:
            records = self._slot(group.records, Step.COUNTS, use)
            mean = self._slot(group.mean, Step.IMPURITIES, use, self.assignment.tolerances.mean)
            variance = self._slot(group.impurity, Step.IMPURITIES, use, near)
            return Row([records, mean, variance], records, [], variance, scores)
        if group.rule:
            self._slot(group.rule, Aid.SCRATCH, use)
        return Row(
            sources=[self._slot(cell, Step.COUNTS, use) for cell in group.sources],
            records=self._slot(group.records, Step.COUNTS, use),
            terms=[self._slot(cell, Step.IMPURITIES, use, near) for cell in group.terms],
            impurity=self._slot(group.impurity, Step.IMPURITIES, use, near),
            scores=scores,
        )

    def _part(self, ranking: Ranking, question: int, use: Use, leaf_column: int) -> Part:
        entry, formulas = ranking.entries[question], self.layout.formulas
        rows = [
            replace(self._row(group, use), leaf=self._leaf(question, branch, group, leaf_column))
            for branch, group in enumerate(entry.branches)
        ]
        scores, scratch = {}, [entry.if_large_enough, *entry.screening, ranking.contenders[entry], entry.mark]
        for score, cell in entry.scores.items():
            if formulas.columns[score].task:
                worked = entry.worked if score is formulas.first_score else cell
                scores[score.key] = self._slot(worked, Step.SCORES, use, self.assignment.tolerances.impurity)
            else:
                scratch.append(cell)
        for aid in dict.fromkeys(scratch):
            if aid and aid.address not in scores.values():
                self._slot(aid, Aid.SCRATCH, Use(use.needed))
        return Part(
            self._box(entry, question, use) if self.assignment.questions[question].has_box else "", rows, scores
        )

    def _box(self, entry: Entry, question: int, use: Use) -> str:
        """The usual format shows as many digits as the threshold has, which would be a hint."""
        assert entry.cut
        shape = box_format(self.assignment.column_of(question))
        entry.cut.style = formatted("left", shape)
        if entry.labels:
            below, above, *_ = entry.labels
            below.style = formatted("left", bound_format(shape, is_above=False))
            above.style = formatted("left", bound_format(shape, is_above=True))
            above.set_formula(f'IF({entry.cut}="","above it",{entry.cut})')
        return self._slot(entry.cut, Step.THRESHOLDS, use)

    def _best_cut(self, entries: list[Entry], cuts: list[int]) -> str:
        questions, sheet = self.assignment.questions, self.layout.sheet
        name = self.assignment.column_of(cuts[0]).name
        best = self.position.best_cuts(cuts) if self._is_needed else []
        cell = sheet.labelled(f"Best cut of {name}").add(questions[best[0]].shown if best else None, "left", _PICK_SPAN)
        names = self.lists.questions
        sheet.offer(cell.area, names._replace(top=names.top + cuts[0], bottom=names.top + cuts[-1]))
        score = self.position.problem.criterion.picks_trial
        pick = self._pick({entries[cut]: entries[cut].if_large_enough or entries[cut].scores[score] for cut in cuts})
        self.slots.append(Slot(cell, Step.THRESHOLDS, Use(self._is_needed), pick=pick))
        return cell.address

    def _choice(self, ranking: Ranking) -> str:
        cell = ranking.winner
        cell.span = _PICK_SPAN
        self.layout.sheet.offer(cell.area, self.lists.questions)
        self.slots.append(Slot(cell, Step.SPLITS, Use(self._is_needed), pick=self._pick(ranking.contenders)))
        return cell.address

    def _pick(self, scores: dict[Entry, Cell]) -> Pick:
        slack = literal(TIE * self.assignment.tolerances.impurity.scale)
        return Pick([entry.name_cell for entry in scores], list(scores.values()), slack)

    def _leaf(self, question: int, branch: int, group: GroupCells, column: int) -> str:
        position = self.position
        wins = self._is_needed and question == position.winner
        # Only the key's own leaves need their values, and a practice worksheet's those that no formula gives.
        is_solved = wins or (self._is_needed and self.assignment.options.practice)
        child = position.children(question)[branch] if is_solved else position
        cell = self.layout.sheet.put(group.records.row, column, self._outcome(group, child, is_solved), "centre")
        if not self.layout.target.numeric:
            self.layout.sheet.offer(cell.area, self.lists.leaves)
        tolerance = self.assignment.tolerances.mean if self.layout.target.numeric else EXACT
        self.slots.append(Slot(cell, Step.LEAVES, Use(wins), tolerance, counts=group.counts, classes=group.classes))
        return cell.address

    def _outcome(self, group: GroupCells, child: Position, is_solved: bool) -> Content:
        """Its class, or that it is split again; as a formula wherever its counts are enough to tell."""
        target, problem, stop = self.layout.target, self.position.problem, child.stop if is_solved else None
        prediction, classes = child.evidence.prediction(), list(target.classes.values())
        value = (classes[int(prediction)] if classes else prediction) if stop else SPLIT_AGAIN
        if stop in FOUND_BY_SEARCH:
            return value
        formula = target.prediction_or(group, target.prediction(self.layout.before))
        if self.level == problem.options.max_depth:
            return Formula(formula, value)
        stops = listed(watched_stops(problem, target, group).values())
        return Formula(f'IF(OR({stops}),{formula},"{SPLIT_AGAIN}")', value)
