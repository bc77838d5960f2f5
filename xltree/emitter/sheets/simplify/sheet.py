"""Simplify: a chi-square test for each condition of each rule, and the rules that remain."""

import numpy as np

from xltree.emitter.book import Book
from xltree.emitter.sheets.rules.node_table import NodeTable
from xltree.planner import simplify
from xltree.planner.rules import leaf_rule
from xltree.planner.simplify import ConditionTest, Simplified, TestedRule
from xltree.planner.splits import describe
from xltree.study import Study
from xltree.words import listing, shorten
from xltree.xlsx.cells import REST, Cell, Formula, Sheet, Strip, across, literal

_KEEP, _DROP = "keep", "drop"


def write_simplify(book: Book, sheet: Sheet, study: Study, nodes: NodeTable) -> None:
    assert study.simplified
    among = "the records that meet the rule's other conditions" if study.options.simplify == "within" else "all records"
    sheet.open(
        "Simplifying the rules", f"A condition is dropped if it is independent of the rule's class among {among}."
    )
    sheet.frozen = (1, 0)
    sheet.skip()
    line = sheet.line()
    line.add("Significance", "label")
    significance = line.add(simplify.SIGNIFICANCE, "input")
    line = sheet.line()
    line.add("Critical χ², 1 degree of freedom", "label")
    critical = line.add(Formula(f"CHIINV({significance},1)", simplify.CRITICAL), "decimal")
    tests = _Tests(book, sheet, critical)
    for tested in study.simplified.tested:
        tests.write(tested, nodes)
    _final_rules(book, sheet, study, study.simplified, nodes, tests.verdicts)


class _Tests:
    def __init__(self, book: Book, sheet: Sheet, critical: Cell) -> None:
        self.data, self.sheet, self.critical = book.data, sheet, critical
        self.classes, self.target = list(book.measure.classes), book.problem.table.target_name
        self.verdicts: list[Cell] = []

    def write(self, tested: TestedRule, nodes: NodeTable) -> None:
        sheet, leaf = self.sheet, tested.leaf
        sheet.block(f"Rule {nodes.rows[leaf].rule.value}")
        sheet.say(shorten(leaf_rule(leaf).sentence(self.target), 3000), "sentence bold")
        verdicts = [self._table(test, str(leaf.prediction)) for test in tested.tests]
        self.verdicts += verdicts
        if not verdicts:
            return
        texts = [
            f" and ({own})" if " or " in own else f" and {own}"
            for own in (shorten(str(t.condition), 100) for t in tested.tests)
        ]
        kept = "&".join(f'IF({verdict}="{_KEEP}",{literal(text)},"")' for verdict, text in zip(verdicts, texts))
        then, nothing = (
            f" THEN {self.target} = {shorten(str(leaf.prediction), 200)}",
            "No condition is left, so the default rule takes over.",
        )
        value = "".join(text for text, test in zip(texts, tested.tests) if test.kept)[5:]
        formula = f'IF(COUNTIF({across(verdicts)},"{_KEEP}")=0,"{nothing}","IF "&MID({kept},6,9999)&{literal(then)})'
        line = sheet.line("total")
        line.add("It becomes", "label")
        line.add(Formula(formula, f"IF {value}{then}" if value else nothing), "sentence bold", REST)

    def _table(self, test: ConditionTest, label: str) -> Cell:
        sheet, data = self.sheet, self.data
        own, other = shorten(label, 20), "Other"
        among = f"Among {describe(test.among)}" if test.among else "Among all records"
        sheet.headings(
            [shorten(among, 200)],
            [own, other, "Total", f"Expected: {own}", f"Expected: {other}", f"χ²: {own}", f"χ²: {other}"],
        )
        lines = [sheet.line(), sheet.line(), sheet.line("rule")]
        for line, text in zip(lines, (shorten(str(test.condition), 200), "The others", "Total")):
            line.add(text, "bold" if line is lines[0] else "")
        values = np.vstack([test.observed, test.observed.sum(axis=0)]).tolist()
        observed = [[line.add(None, "count") for _ in range(2)] for line in lines]
        totals = [
            line.add(Formula(f"SUM({across(cells)})", sum(row)), "count")
            for line, cells, row in zip(lines, observed, values)
        ]
        for row, path in ((0, (*test.among, test.condition)), (2, test.among)):
            tests = data.tests(path)
            has_class = data.count([*tests, data.is_class(label)])
            everyone = data.count(tests) if tests and all(t.op != "<>" for t in tests) else None
            others = "+".join(data.count([*tests, data.is_class(x)]) for x in self.classes if x != label) or "0"
            observed[row][0].set(Formula(has_class, values[row][0]))
            observed[row][1].set(
                Formula(
                    f"{everyone}-{observed[row][0]}" if everyone and len(self.classes) > 2 else others, values[row][1]
                )
            )
        expected, parts = [], []
        for column in range(2):
            observed[1][column].set(Formula(f"{observed[2][column]}-{observed[0][column]}", values[1][column]))
        for row, line in enumerate(lines[:2]):
            for column in range(2):
                formula = f"{totals[row]:$c}*{observed[2][column]:$r}/MAX(1,{totals[2]:$})"
                expected.append(line.add(Formula(formula, float(test.expected[row, column])), "decimal"))
            for column, cell in enumerate(expected[-2:]):
                formula = f"IF({cell}=0,0,({observed[row][column]}-{cell})^2/{cell})"
                parts.append(line.add(Formula(formula, float(test.parts[row, column])), "term"))
        least = simplify.LEAST_EXPECTED
        sheet.highlight(across(expected), f"{expected[0]}<{least}", "winner")
        line = sheet.line()
        line.add("χ² and verdict", "label")
        chi_square = line.add(Formula(f"SUM({across(parts)})", test.chi_square), "score")
        verdict = line.add(
            Formula(f'IF({chi_square}>{self.critical:$},"{_KEEP}","{_DROP}")', _KEEP if test.kept else _DROP),
            "label right",
        )
        caution = f"An expected count is below {least}, too small for the test to be reliable."
        formula = f'IF(MIN({across(expected)})<{least},"{caution}","")'
        line.add(Formula(formula, caution if test.expected.min() < least else ""), "lead indent", 5)
        return verdict


def _first_rule_column(book: Book, simplified: Simplified) -> Strip:
    """On Data, for each record, the first rule that it meets: a column for every few rules, to keep formulas short."""
    data, count = book.data, len(simplified.rules)
    fired, fallback = None, literal(count + 1)
    pending = [(position, data.tests(final.rule.path)) for position, final in enumerate(simplified.rules, 1)]
    while not fired or pending:
        formula, first = fallback, count + 1
        for _ in range(20):
            if pending and len(formula) < 3000:
                first, tests = pending.pop()
                meets = ",".join(dict.fromkeys(part for test in tests for part in test.comparisons(test.strip.here)))
                formula = f"IF(AND({meets}),{first},{formula})"
        matches = [*(final.matches for final in simplified.rules[first - 1 :]), np.ones(len(data.table), bool)]
        name = f"First simplified rule from {first} on" if pending else "Simplified rule"
        fired = data.add_numbers(
            name,
            np.argmax(matches, axis=0) + float(first),
            None,
            "quiet centre",
            f'IF({data.target.here}="","",{formula})',
        )
        fallback = fired.here
    return fired


def _final_rules(
    book: Book, sheet: Sheet, study: Study, simplified: Simplified, nodes: NodeTable, verdicts: list[Cell]
) -> None:
    data, table = book.data, book.problem.table
    sheet.block("The simplified rules")
    sheet.say(
        "Duplicates are gone. Rules may now overlap, so they are tried in order, the most reliable first.", "lead"
    )
    if verdicts:
        flags = [sheet.put(own.row, 9, Formula(f'IF({own}="{own.value}",0,1)', 0), "unseen") for own in verdicts]
        stale = "A verdict above has changed. Each rule's own result follows it, but this list is still the one built."
        note = sheet.say(Formula(f'IF(SUM({across(flags)})>0,"{stale}","")', ""), "sentence bold")
        sheet.highlight(note.area, f'{note}<>""', "winner")
    sheet.headings(["Rule"], ["Order", "Covers", "Right", "Confidence", "Decides", "Decides rightly"])
    fired, rightly, confidences = _first_rule_column(book, simplified), [], []
    for position, final in enumerate([*simplified.rules, None]):
        line, label = sheet.line("rule"), str(final.rule.prediction) if final else simplified.default
        line.add(
            shorten(final.rule.sentence(table.target_name), 3000)
            if final
            else f"OTHERWISE {table.target_name} = {label}",
            "bold",
        )
        order = line.add(position + 1, "count")
        if final:
            tests, covered = data.tests(final.rule.path), int(final.matches.sum())
            covers = line.add(
                Formula("+".join(data.count([*tests, data.is_class(x)]) for x in book.measure.classes), covered),
                "count",
            )
            right = line.add(Formula(data.count([*tests, data.is_class(label)]), final.right), "count")
            confidences.append(line.add(Formula(f"{right}/MAX(1,{covers})", final.right / covered), "percent"))
        decided = simplified.fired == position
        line.at(6).add(Formula(f"COUNTIF({fired},{order})", int(decided.sum())), "count")
        formula = f"COUNTIFS({fired},{order},{data.target},{data.is_class(label).criterion})"
        rightly.append(line.add(Formula(formula, int(simplified.right[decided].sum())), "count"))
        if final and (later := [other + 1 for other in final.conflicts if other > position]):
            sheet.say(f"Conflicts with no. {listing(later)} in this order; where both apply, this wins.", "lead indent")
    total, root = nodes.root.group.records, nodes.root
    leaves, predictions = nodes.column(root.asks_number), nodes.column(root.prediction)
    before = "+".join(
        f"SUMIFS({nodes.column(count):$},{leaves:$},0,{predictions:$},{name:$})"
        for count, name in zip(root.group.sources, nodes.classes)
    )
    accuracies = (
        ("before", f"({before})", study.on_training.accuracy),
        ("after", f"SUM({across(rightly)})", float(simplified.right.mean())),
    )
    for when, formula, value in accuracies:
        line = sheet.line("total" if when == "before" else "")
        line.add(f"Training accuracy {when}", "label")
        line.add(Formula(f"{formula}/{total}", value), "percent bold")
