"""The point of Pruning: the grown tree's errors beside the kept tree's, and the chart of error against size."""

from dataclasses import dataclass

from xltree.choices import Pruning
from xltree.emitter.sheets.pruning.counts import HEADING
from xltree.emitter.sheets.pruning.yardsticks import NAMES, Yardsticks
from xltree.emitter.styles import add_derived
from xltree.planner.pruning.outcome import Yardstick, errors_of
from xltree.planner.tree import Tree
from xltree.xlsx.cells import Cell
from xltree.xlsx.sheet import CHART_ROWS, Chart, Line, Role, Series, Sheet

_MORALS = {
    Yardstick.TRAINING: "A larger tree fits its training records at least as well, which does not make it better on "
    "new ones. To see how each size does on those, use --validation or --prune cv.",
    Yardstick.VALIDATION: "A larger tree fits its training records at least as well. The validation records played no "
    "part in growing it, so they show whether its extra leaves help.",
    Yardstick.FOLDS: "A larger tree fits its training records at least as well. Cross-validation tries each size on "
    "records that it was not grown from, so it shows whether the extra leaves help.",
    Yardstick.PESSIMISTIC: "A larger tree fits its training records at least as well. The pessimistic estimate charges "
    "small leaves more, as a guess at the errors on new records. This pruning tries no sequence of sizes, so the "
    "chart has only these two trees.",
}
_CHART_SCALE = 1.4
# With more, the small trees among which the choice is made would crowd the left edge.
_MOST_LEAVES_SPACED_EVENLY = 40
_OFF_THE_CURVE = "The curves follow the weakest links. The tree kept was chosen node by node, so it may lie off them."


@dataclass(frozen=True)
class Opening:
    """Laid out first, and finished last, when the tables that it reads stand."""

    yardsticks: Yardsticks
    grown: Line
    kept: Line
    corner: Cell

    @classmethod
    def reserve(cls, sheet: Sheet, yardsticks: Yardsticks) -> "Opening":
        model, lead = yardsticks.model, [_MORALS[yardsticks.used[-1]]]
        if yardsticks.has_sequence and model.step is None and model.problem.options.prune is not Pruning.NONE:
            lead.append(_OFF_THE_CURVE)
        sheet.block("What the leaves are worth", " ".join(lead))
        corner = Cell(sheet, sheet.row, 1)
        sheet.skip(round(CHART_ROWS * _CHART_SCALE))
        headings = sheet.line()
        headings.add("Tree", "heading left")
        headings.add_all(["Leaves", *yardsticks.error_headings, *yardsticks.rate_headings], HEADING)
        return cls(yardsticks, sheet.line(), sheet.line(), corner)

    def finish(self, curves: list[Series]) -> None:
        """Without curves, the two trees are joined by lines."""
        yardsticks, sheet = self.yardsticks, self.corner.sheet
        grown = self._write_tree(self.grown, "As grown", yardsticks.model.grown)
        kept = self._write_tree(self.kept, "Kept", yardsticks.model.tree)
        leaves, *rates = (top.to(bottom) for top, bottom in zip(grown, kept))
        lines = curves or [Series(NAMES[yardstick], leaves, rate) for yardstick, rate in zip(yardsticks.used, rates)]
        mark = Series("The tree kept", kept[0].area, kept[-1].area, Role.MARK)
        y_title = "RMSE" if yardsticks.book.target.numeric else "Error rate"
        log_x = bool(curves) and yardsticks.model.grown.leaf_count > _MOST_LEAVES_SPACED_EVENLY
        x_title, series = "Leaves (log scale)" if log_x else "Leaves", [*lines, mark]
        title = "Error against size"
        sheet.chart(Chart(title, self.corner, x_title, y_title, series, log_x=log_x, scale=_CHART_SCALE))
        # Headings wrap and names span, so these empty cells behind the chart give the columns their least width.
        for column in range(1, sheet.last_column + 1):
            sheet.put(self.corner.row, column, None, "roomy")

    def _write_tree(self, line: Line, name: str, tree: Tree) -> list[Cell]:
        """Gives its leaves, and then its rates."""
        yardsticks, counted = self.yardsticks, {}
        line.add(name, "label")
        leaves = line.add(tree.leaf_count, "count")
        for yardstick in yardsticks.used:
            errors = errors_of(yardsticks.model, tree, yardstick)
            if errors is None:
                line.add("–", "right")
            else:
                formula = yardsticks.total(yardstick, tree)
                counted[yardstick] = add_derived(line, formula, errors, yardsticks.style(yardstick))
        rates = [yardsticks.add_rate(line, errors, yardstick) for yardstick, errors in counted.items()]
        if not all(errors.formula for errors in counted.values()):
            line.at(2 * len(yardsticks.used) + 3).add("Italics: computed by xltree", "quiet fixed indent spill")
        return [leaves, *rates]
