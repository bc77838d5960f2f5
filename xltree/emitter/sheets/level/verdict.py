"""Under a node's tables: why the winner won, what becomes of each branch, and checks that all of it still holds."""

from xltree.emitter.book import NodeCells
from xltree.emitter.measures import GroupCells
from xltree.emitter.sheets.level.layout import Entry, Layout, Ranking, threshold_format
from xltree.emitter.sheets.level.ranking import BEST, NOBODY
from xltree.planner import weka
from xltree.planner.criteria import CLEAN_BRANCH_WEIGHT, TIE
from xltree.planner.explanation import Working
from xltree.planner.tree import Place, Stop
from xltree.words import listing, number, shorten
from xltree.xlsx.cells import Cell, Formula, across, literal

Failure = tuple[str, str]


class Verdict:
    def __init__(self, layout: Layout, working: Working, home: Cell) -> None:
        self.working, self.home, self.place = working, home, working.place
        self.book, self.sheet, self.measure, self.before = layout.book, layout.sheet, layout.measure, layout.before
        self.problem, self.options = self.book.problem, self.book.problem.options

    def write(self, ranking: Ranking | None) -> None:
        used = next((e for e in ranking.entries if e.candidate is self.working.used), None) if ranking else None
        checks = []
        if ranking:
            checks.append(ranking.verdict.check(self._failures(ranking, used), self._holds()))
            self._explain(ranking)
        if used and used.cut and self.options.weka_rules:
            checks.append(self._observed_threshold(used, used.cut))
        if used or not self.place.parent:
            line = self.sheet.line("heading")
            for text in ("Node", "Mean" if self.measure.numeric else "Majority", "What becomes of it"):
                line.add(text, "spill")
        if not self.place.parent:
            self._outcome(self.place, self.before)
        own = self.book.nodes[self.place.node.serial]
        own.home.link, own.home = self.home, self.home
        own.checks += checks
        if used:
            for child, group in zip(self.place.children, (used.search.best if used.search else used).branches):
                self._outcome(child, group)

    def _holds(self) -> str:
        if self.working.forced:
            return f"{BEST} The tree splits on {self.place.column.name}, as --split asks"
        return f"{BEST} The tree uses this split" if self.place.children else f"{BEST} The node stays a leaf"

    def _failures(self, ranking: Ranking, used: Entry | None) -> list[Failure]:
        failures = []
        if entries := [entry for entry in ranking.entries if entry.branches]:
            sizes = entries[0].branches[0].records.to(entries[-1].branches[-1].records)
            short = f"SUM({sizes})<>{len(entries)}*{self.before.records}"
            failures.append((short, '"The branches no longer add up: a value is new or empty."'))
        gains = ranking.scores.get("Net gain") or ranking.scores[self.measure.gain_heading]
        least_gain = (
            f"{literal(self.options.min_gain)}-{literal(TIE)}" + f"*{self.before.impurity}" * self.measure.numeric
        )
        winner = next((entry for entry in ranking.entries if entry.candidate is self.working.winner), None)
        if not self.working.forced:
            changed = f"{ranking.winner}<>{literal(winner.name if winner else NOBODY)}"
            failures.append((changed, f'"The best split is now "&{ranking.winner}&". Build again."'))
            if winner and self.options.min_gain:
                crossed = f"{gains[winner]}{'<' if used else '>='}{least_gain}"
                failures.append((crossed, '"The gain has crossed --min-gain. Build again."'))
        if not used:
            return failures
        trial = used.search.best if used.search else used
        if self.working.forced:
            sizes = across([branch.records for branch in trial.branches])
            failures.append(
                (f'COUNTIF({sizes},">={self.options.min_leaf}")<2', '"The forced split no longer divides this node."')
            )
        if used.search:
            failures.append((f"{used.search.winner}<>{trial.name}", '"Another trial is now the best. Build again."'))
        if trial.cut and trial.live_cut:
            moved = f"ABS({trial.cut}-{literal(trial.cut.copy().value)})>1E-12*ABS({trial.cut})"
            failures.append((moved, f'"The {self.options.thresholds} has moved. Build again."'))
        return failures

    def _explain(self, ranking: Ranking) -> None:
        marks = ranking.scores["Best"]
        tops = [entry for entry in marks if entry.trial and entry.trial.top]
        if not tops:
            self.sheet.say(f"No attribute {self._fails_to()}.", "quiet sentence")
            return
        first, best = tops[0].name, self.measure.words.best
        if self.options.weka_rules:
            best += " among those that may compete"
        tied = [entry for entry in marks if entry.trial and entry.trial.tie_break is not None]
        if self.measure.counts_errors and len(tied) > len(tops):
            why = (
                f"{listing(entry.name for entry in tied)} tie with {best}. {first} wins the tie-break: most error-free "
                "branches, then fewest branches with errors, then the first column. "
                f"(Tie-break = {CLEAN_BRANCH_WEIGHT} × error-free − with errors.)"
            )
        elif len(tops) > 1:
            why = f"{listing(entry.name for entry in tops)} tie with {best}. {first} wins as the first column."
        else:
            why = f"{first} has {best}."
        why += self._overruled(tops[0]) if self.options.weka_rules else ""
        still = [f"{ranking.winner}={literal(first)}", f'COUNTIF({across(list(marks.values()))},"{BEST}")={len(tops)}']
        if self.measure.counts_errors:
            still.append(f"COUNT({across(list(ranking.scores['Tie-break'].values()))})={len(tied)}")
        edited = f"Data has changed. {BEST} marks the best now; in a tie, the first column wins."
        why = shorten(why, 3000)
        self.sheet.say(Formula(f"IF(AND({','.join(still)}),{literal(why)},{literal(edited)})", why), "quiet sentence")

    def _overruled(self, winner: Entry) -> str:
        """Which of Weka's rules kept out each attribute that the plain gain ratio would have put first."""
        reasons = []
        for candidate in self.working.candidates:
            name, entry = self.problem.table.attribute_names[candidate.attribute], candidate.entry
            if not entry or not entry.split_info or candidate is winner.candidate:
                continue
            plain = entry.gain / entry.split_info
            if max(candidate.ratio - winner.candidate.ratio, plain - _plain_ratio(winner)) <= weka.EPSILON:
                continue
            if not entry.can_split:
                reason = f"it has no two branches of {self.options.min_leaf} records"
            elif not candidate.valid or candidate.ratio <= winner.candidate.ratio:
                reason = "the MDL cost of choosing its threshold takes that lead away"
            else:
                reason = "its gain is below average"
            reasons.append(f" {name} has a higher gain ratio, but {reason}.")
        return "".join(reasons[:5])

    def _fails_to(self) -> str:
        if self.options.weka_rules:
            return "gives a valid split with some gain"
        least = self.options.min_leaf
        return "can divide these records" + (f" with {least} or more in each branch" if least > 1 else "")

    def _observed_threshold(self, used: Entry, midpoint: Cell) -> Cell:
        assert self.place.node.split
        values, threshold = self.book.data.prepared[str(used.name)], self.place.node.split.threshold
        line = self.sheet.line()
        line.add("Threshold used", "label")
        formula = Formula(f'SMALL({values},COUNTIF({values},"<="&{midpoint}))', threshold)
        cell = line.add(formula, "left" + threshold_format(threshold))
        fine = "J48 moves the midpoint down to the nearest value on Data."
        return line.check(
            [(f"{cell}<>{literal(threshold)}", '"The threshold has moved. Build again."')], fine, "quiet sentence"
        )

    def _outcome(self, place: Place, group: GroupCells) -> None:
        """One row: the node's prediction, and whether it is split or why not."""
        parent = self.book.nodes[place.parent.node.serial].prediction if place.parent else None
        line = self.sheet.line()
        shown = place.node.scores is not None and place.depth < self.book.live_depth
        name = line.add(f"Node {place.id}", "link" if shown and place.parent else "")
        predicted = self.book.stored_prediction(place)
        style = "decimal left" + self.measure.format if self.measure.numeric else "left"
        prediction = line.add(Formula(self.measure.prediction(group, parent), predicted), style)
        start = shorten(str(place.branch), 200) if place.branch else "All records"
        if place.node.stop:
            failures = self._leaf_failures(place, group, prediction)
            sentence = self._leaf_sentence(start, place, group)
        else:
            failures = [
                (
                    f"OR({','.join(self.measure.stops(group, self.problem).values())})",
                    '"This node should now be a leaf. Build again."',
                )
            ]
            where = f"again on Level {place.depth + 1}" if shown else "again; that working is not shown"
            words = f"{start}: mixed, so {'it is split ' + where if place.parent else 'they are split as above'}."
            sentence = Formula(literal(words), words)
        check = line.check(failures, sentence, "quiet sentence")
        self.book.nodes[place.node.serial] = NodeCells(place, group, prediction, name, [check])

    def _leaf_failures(self, place: Place, group: GroupCells, prediction: Cell) -> list[Failure]:
        stop, stops = place.node.stop, self.measure.stops(group, self.problem)
        failures = [self.book.other_prediction(place, prediction)]
        if stop is Stop.EMPTY:
            failures.append((f"{group.records}>0", '"This leaf now has records. Build again."'))
        elif stop is Stop.PURE:
            failures.append((f"NOT({stops[stop]})", '"This leaf is no longer pure. Build again."'))
        else:
            failures.append((stops[Stop.PURE], '"This leaf is now pure. Build again."'))
            if stop in stops:
                failures.append((f"NOT({stops[stop]})", '"This leaf might now be split. Build again."'))
        return failures

    def _leaf_sentence(self, start: str, place: Place, group: GroupCells) -> Formula:
        assert place.node.stop
        options = self.options
        reason = {
            Stop.EMPTY: "no records",
            Stop.PURE: "all values equal" if self.measure.numeric else "pure",
            Stop.NO_ATTRIBUTE: "mixed, but no attribute is left",
            Stop.MAX_DEPTH: f"mixed, but at the greatest depth allowed ({options.max_depth})",
            Stop.MIN_SPLIT: f"mixed, but with fewer than {self.problem.min_split} records",
            Stop.MIN_PURITY: f"one class has at least {number(round(100 * options.min_purity, 6))}% of the records",
            Stop.NO_SPLIT: f"mixed, but no attribute {self._fails_to()}",
            Stop.MIN_GAIN: f"mixed, but no split gains {number(options.min_gain)}",
        }[place.node.stop]
        outcome = "the mean" if self.measure.numeric else place.prediction
        if place.node.stop is Stop.EMPTY:
            outcome = "its parent's mean" if self.measure.numeric else f"its parent's majority, {outcome}"
        words = f"{start}: {reason}, so it is a leaf that predicts {shorten(str(outcome), 250)}."
        counts = place.evidence.node.tally.counts
        if not counts or counts.count(max(counts)) == 1:
            return Formula(literal(words), words)
        cells = across((self.before if place.node.stop is Stop.EMPTY else group).sources)
        tie = " The classes tie, and a tie goes to the first class."
        return Formula(f'{literal(words)}&IF(COUNTIF({cells},MAX({cells}))>1,"{tie}","")', words + tie)


def _plain_ratio(entry: Entry) -> float:
    assert entry.trial
    return entry.trial.gain / entry.trial.split_info
