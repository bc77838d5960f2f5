"""Under a node's tables: why the winner won, and checks that it still does."""

from dataclasses import dataclass

from xltree.choices import Pruning
from xltree.emitter.sheets.level.layout import Entry, Layout, Ranking, threshold_format
from xltree.emitter.sheets.level.ranking import BEST, NOBODY
from xltree.emitter.stopping import large_branches
from xltree.emitter.wording import why_it_won
from xltree.planner.algorithms import SLIVER
from xltree.planner.criteria import GAIN, TIE
from xltree.planner.explanation import Explanation
from xltree.planner.problem import Problem
from xltree.planner.pruning.outcome import Fate
from xltree.words import shorten
from xltree.xlsx.cells import Cell, across
from xltree.xlsx.formulas import Failure, Formula, listed, literal
from xltree.xlsx.theme import formatted


@dataclass(frozen=True)
class Verdict:
    layout: Layout
    explanation: Explanation
    ranking: Ranking

    @property
    def problem(self) -> Problem:
        return self.layout.book.problem

    def write(self) -> list[Cell]:
        """Gives its checks."""
        used = self.ranking.entry_of(self.explanation.used)
        failures = self._branches_add_up()
        if not self.explanation.forced:
            failures += self._winner_stands()
        if used:
            failures += self._split_stands(used)
        checks = [self.ranking.verdict.check(failures, self._all_is_well())]
        self._say_why()
        if used and used.cut and self.problem.algorithm.cuts.moves_to_observed and not used.is_forced_cut:
            checks.append(self._observed_threshold(used.cut))
        return checks

    def _all_is_well(self) -> str:
        place = self.explanation.place
        if self.layout.book.fate(place) is not Fate.KEPT and place.children:
            if self.problem.options.prune is Pruning.EARLY:
                return "✓ This is the best split, but the tree stops early without it. Pruning shows why"
            return "✓ The grown tree has this split. Pruning removes it"
        if self.explanation.forced:
            return f"✓ The tree splits on {place.column.name}, as --split asks"
        return "✓ The tree uses this split" if place.children else "✓ The node stays a leaf"

    def _branches_add_up(self) -> list[Failure]:
        entries = self.ranking.tried
        if not entries:
            return []
        sizes = entries[0].branches[0].records.to(entries[-1].branches[-1].records)
        total = f"SUM({sizes})" + "".join(f"-{entry.known.records}" for entry in entries[:-1] if entry.known)
        due = f"{len(entries)}*{self.layout.before.records}"
        falls_short = f"ABS({total}-{due})>{literal(SLIVER)}" if self.problem.is_fractional else f"{total}<>{due}"
        return [Failure(falls_short, "The branches no longer add up: a value is new or empty.")]

    def _winner_stands(self) -> list[Failure]:
        victory, named, min_gain = self.explanation.victory, self.ranking.winner, self.problem.options.min_gain
        winner = self.ranking.entry_of(victory.winner) if victory else None
        changed = f"{named}<>{literal(winner.name if winner else NOBODY)}"
        failures = [Failure(changed, "The best split is now {winner}. Build again.", {"winner": named})]
        if winner and min_gain:
            least = f"{literal(min_gain)}-{literal(TIE)}"
            if self.problem.criterion.numeric:
                least += f"*{self.layout.before.impurity}"
            gain = winner.net_gain or winner.scores[GAIN]
            crossed = f"{gain}<{least}" if self.explanation.used else f"{gain}>={least}"
            failures.append(Failure(crossed, "The gain has crossed --min-gain. Build again."))
        return failures

    def _split_stands(self, used: Entry) -> list[Failure]:
        options, trial, failures = self.problem.options, used.counted, []
        if self.explanation.forced:
            sizes = self.layout.split_cells(trial, None).records
            undivided = f"{large_branches(self.problem, sizes)}<2"
            failures.append(Failure(undivided, "The forced split no longer divides this node."))
        if used.search:
            overtaken = f"{used.search.winner}<>{trial.name}"
            failures.append(Failure(overtaken, "Another trial is now the best. Build again."))
        if trial.cut and trial.live_cut:
            moved = f"ABS({trial.cut}-{literal(trial.cut.stored)})>1E-12*ABS({trial.cut})"
            failures.append(
                Failure(moved, "The {statistic} has moved. Build again.", {"statistic": options.thresholds})
            )
        return failures

    def _say_why(self) -> None:
        victory, entries, tie_break = self.explanation.victory, self.ranking.tried, self.problem.criterion.tie_break
        why = shorten(why_it_won(self.problem, self.explanation), 3000)
        if not victory:
            self.layout.sheet.say(why, "quiet sentence")
            return
        marks = across([entry.mark for entry in entries if entry.mark])
        as_built = [
            f"{self.ranking.winner}={literal(victory.winner.name)}",
            f'COUNTIF({marks},"{BEST}")={len(victory.top)}',
        ]
        if tie_break:
            as_built.append(f"COUNT({across([entry.scores[tie_break] for entry in entries])})={len(victory.tied)}")
        edited = f"Data has changed. {BEST} marks the best now; in a tie, the first column wins."
        formula = f"IF(AND({listed(as_built)}),{literal(why)},{literal(edited)})"
        self.layout.sheet.say(Formula(formula, why), "quiet sentence")

    def _observed_threshold(self, midpoint: Cell) -> Cell:
        place = self.explanation.place
        assert place.node.split
        values, threshold = self.layout.data.prepared[place.column.name], place.node.split.threshold
        line = self.layout.sheet.labelled("Threshold used")
        formula = f'SMALL({values},COUNTIF({values},"<="&{midpoint}))'
        cell = line.add(Formula(formula, threshold), formatted("left", threshold_format(threshold, place.column)))
        moved = Failure(f"{cell}<>{literal(threshold)}", "The threshold has moved. Build again.")
        return line.check([moved], "J48 moves the midpoint down to the nearest value on Data.", "quiet sentence")
