"""Decisions: what the tree is worth at each cut-off, and which leaves to act on."""

from dataclasses import dataclass

from xltree.emitter.sheets.evaluation.cut_offs import CutOffTable, PayoffCells, Totals, write_cut_offs, write_steps
from xltree.emitter.sheets.evaluation.matrices import UNDEFINED
from xltree.emitter.sheets.evaluation.scores import Controls, Evaluated, leaves_by_row, score_formula
from xltree.emitter.styles import COMPUTED
from xltree.planner.conditions import describe
from xltree.planner.evaluation.judging import SCORE_DECIMALS
from xltree.planner.evaluation.payoffs import EVERYBODY, NOBODY, REWARDS_A_MISTAKE, Decisions, break_even
from xltree.planner.tree import Place
from xltree.words import shorten
from xltree.xlsx.cells import Area, Cell, across
from xltree.xlsx.formulas import Formula, literal, not_a_warning, sentence
from xltree.xlsx.sheet import CHART_ROWS, Chart, Line, Plot, Role, Series, Sheet

_ACT, _LEAVE = "act", "leave"
_LEAD = "To act on a record is to call it {positive}. Change the payoffs, and the best cut-off follows."
_CHOSEN = {
    False: "The cut-off is chosen on the training records, so their totals flatter it.",
    True: "The cut-off is chosen on the validation records.",
}
_COSTS = "A cost is a payoff below 0."
_TESTED = " The test records only judge it."


def write_decisions(sheet: Sheet, decisions: Decisions, evaluated: Evaluated) -> None:
    positive = evaluated.positive
    sheet.line().add("Decisions: what the tree is worth", "title")
    sheet.say(Formula(sentence(_LEAD, positive=positive), _LEAD.format(positive=positive.value)), "lead")
    payoffs = _write_payoffs(sheet, decisions)
    sides = [Totals(side.name, side.judged, side.scores, payoffs) for side in evaluated.sides]
    rules = _write_rules(sheet, decisions, sides, payoffs)
    sheet.start_block(gap=0)
    corner = Cell(sheet, sheet.row + 1, 1)
    sheet.skip(CHART_ROWS + 1)
    scores = None
    if evaluated.controls:
        scores = _write_leaves(sheet, decisions, evaluated, evaluated.controls, payoffs, rules.cut_off)
    else:
        sheet.say(f"Act on the leaves whose share of positives is above the best cut-off. The counts were {COMPUTED}.")
    table = write_cut_offs(sheet, decisions, sides, scores)
    rules.read_from(table)
    sheet.widths[1] = 44
    best = Series("Best cut-off", rules.cut_off.area, rules.best[table.choosing].area, Role.MARK)
    series = [*write_steps(sheet, table), best]
    sheet.chart(
        Chart(
            "Total at each cut-off",
            corner,
            "Cut-off",
            "Total",
            series,
            Plot.STEPS,
            goes_below_zero=True,
            x_range=(0, 1),
        )
    )


def _write_payoffs(sheet: Sheet, decisions: Decisions) -> PayoffCells:
    payoff = decisions.payoff
    sheet.block("The payoff of one record")
    sheet.headings(["Actual ↓   Decision →"], ["Leave", "Act"])
    tn, fp = sheet.labelled("Negative: TN, FP").add_all([payoff.tn, payoff.fp], "input right")
    fn, tp = sheet.labelled("Positive: FN, TP").add_all([payoff.fn, payoff.tp], "input right")
    advice = f"IF(OR({fp}>{tn},{fn}>{tp}),{literal(REWARDS_A_MISTAKE)},{literal(_COSTS)})"
    said = sheet.say(Formula(advice, _COSTS), "lead")
    sheet.highlight(said.area, f"{said}<>{literal(_COSTS)}", "warning")
    return PayoffCells(tn, fp, fn, tp, payoff)


@dataclass(frozen=True)
class _Rules:
    """The cells at the top that read the table of cut-offs, which stands below them."""

    cut_off: Cell
    best: dict[Totals, Cell]
    everyone: dict[Totals, Cell]
    no_one: dict[Totals, Cell]

    def read_from(self, table: CutOffTable) -> None:
        deciding = table.totals[table.choosing]
        self.cut_off.set_formula(table.cut_offs.item(deciding.find(f"MAX({deciding:$})")))
        for side, totals in table.totals.items():
            self.best[side].set_formula(totals.item(table.cut_offs.find(f"{self.cut_off:$}")))
            self.no_one[side].set_formula(f"{totals.corner}")
            self.everyone[side].set_formula(f"{totals._replace(top=totals.bottom)}")
        rows = table.cut_offs._replace(left=1, right=max(totals.right for totals in table.totals.values()))
        rows.sheet.highlight(rows, f"{table.cut_offs.corner:$c}={self.cut_off:$}", "winner")


def _write_rules(sheet: Sheet, decisions: Decisions, sides: list[Totals], payoffs: PayoffCells) -> _Rules:
    def add_totals(line: Line, cut_off: float, style: str = "") -> dict[Totals, Cell]:
        totals = (decisions.total_at(cut_off, side.judged) for side in sides)
        return {side: line.add(total, f"{payoffs.style} {style}") for side, total in zip(sides, totals)}

    sheet.block("The totals", _CHOSEN[bool(decisions.validation)] + (_TESTED if decisions.test else ""))
    sheet.headings(["Act on"], ["Cut-off", *(side.name for side in sides)])
    line = sheet.labelled("Scores above the best cut-off", "winner")
    cut_off = line.add(decisions.cut_off, "score")
    best = add_totals(line, decisions.cut_off, "bold")
    _write_theory(sheet.line(), decisions, sides, payoffs)
    line = sheet.line()
    line.add("The tree's own predictions (the most accurate)")
    if len(decisions.training.classes) == 2:
        line.add(0.5, "decimal")
    for side in sides:
        side.add_as_predicted(line.at(max(3, line.column)), decisions.total_as_predicted(side.judged))
    extremes = {}
    for name, extreme in (("Everyone", EVERYBODY), ("No one", NOBODY)):
        line = sheet.line()
        line.add(name)
        extremes[name.lower()] = add_totals(line.at(3), extreme)
    for position, (name, totals) in enumerate(extremes.items()):
        line = sheet.labelled(f"Gain of the best over acting on {name}", "" if position else "total").at(3)
        for side in sides:
            gain = float(best[side].stored) - float(totals[side].stored)
            line.add(Formula(f"{best[side]}-{totals[side]}", gain), f"{payoffs.style} bold")
    return _Rules(cut_off, best, *extremes.values())


def _write_theory(line: Line, decisions: Decisions, sides: list[Totals], payoffs: PayoffCells) -> None:
    theory, loss = break_even(decisions.payoff), f"({payoffs.tn}-{payoffs.fp})"
    stake = f"({loss}+({payoffs.tp}-{payoffs.fn}))"
    line.add("Scores above the cut-off that theory gives")
    formula = f'IF({stake}>0,ROUND({loss}/{stake},{SCORE_DECIMALS}),"{UNDEFINED}")'
    cut_off = line.add(Formula(formula, UNDEFINED if theory is None else theory), "decimal")
    for side in sides:
        side.add_at(line, cut_off, UNDEFINED if theory is None else decisions.total_at(theory, side.judged))
    line.add("(TN − FP) / (TN − FP + TP − FN)", "quiet indent spill")


def _write_leaves(
    sheet: Sheet, decisions: Decisions, evaluated: Evaluated, controls: Controls, payoffs: PayoffCells, cut_off: Cell
) -> Area:
    """Gives the column of scores."""

    def write(line: Line, leaves: list[Place]) -> Cell:
        leaf, row = leaves[0], nodes.rows[leaves[0]]
        if row.live:
            line.add(not_a_warning(shorten(describe(leaf.path), 300)), "sentence")
            line.add(leaf.id, "right")
            line.add(row.group.records.copy(), "count")
        else:
            line.add(f"{len(leaves):,} deeper, {COMPUTED}", "fixed")
            line.at(3).add(sum(leaf.node.tally.records for leaf in leaves), "count fixed")
        value, payoff = decisions.score_of[leaf], decisions.payoff
        score = line.add(Formula(score_formula(row, controls), value), "decimal")
        gain = f"{score}*({payoffs.tp:$}-{payoffs.fn:$})+(1-{score})*({payoffs.fp:$}-{payoffs.tn:$})"
        line.add(Formula(gain, value * (payoff.tp - payoff.fn) + (1 - value) * (payoff.fp - payoff.tn)), "money")
        decision = _ACT if decisions.acts_on(leaf) else _LEAVE
        line.add(Formula(f'IF({score}>{cut_off:$},"{_ACT}","{_LEAVE}")', decision), "bold right")
        return score

    nodes = evaluated.nodes
    sheet.block("Which leaves to act on", "A leaf's score is the share of its training records that are positive.")
    *_, last = sheet.headings(["Leaf"], ["Node", "Records", "Score", "Gain from acting on one", "Decision"])
    ranked = sorted(leaves_by_row(nodes), key=lambda leaves: -decisions.score_of[leaves[0]])
    scores = across([write(sheet.line("rule"), leaves) for leaves in ranked])
    rows = scores._replace(left=1, right=last.column)
    sheet.highlight(rows, f'{Cell(sheet, rows.top, last.column):$c}="{_ACT}"', "good")
    return scores
