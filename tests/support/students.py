"""Simulated students. Each fills in a worksheet with formulas, and works out their results in plain Python.

Nothing here uses xltree's planner or its marking. A result that is an error is NaN.
"""

import json
import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from python_calamine import CalamineWorkbook

from xltree.xlsx.addresses import column_letters, coordinates
from xltree.xlsx.formulas import Formula
from xltree.xlsx.reader import read_sheets
from xltree.xlsx.writer import Template

AGAIN = "split again"
LAST_ROW = 200  # past any table's end, so that one student's formulas are right for another


@dataclass(frozen=True)
class Habits:
    base: float = 2  # of the logarithm
    weighs: bool = True
    guard: str | None = "if"  # against zero: "if", "blank" for IFERROR(…,""), or None
    ignores_average: bool = False
    picks_worst: bool = False
    root_rank: int = 0  # 1 to take the runner-up on Level 1
    decimals: int | None = None
    rounds_shares: bool = False  # to two decimals, before taking their terms
    types: bool = False  # values in place of formulas
    levels: int = 9  # how many they work
    forgets_node: bool = False
    doctors: bool = False  # types 0 over a mixed branch's smaller counts, and calls it a leaf
    invents: Callable[[], int] | None = None  # from Level 2 on, gives every count


class Task:
    """An assignment's folder, as a student and a test see it."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.data = json.loads((self.folder / "grading" / "assignment.json").read_text())
        self.form, self.questions, self.options = self.data["form"], self.data["questions"], self.data["options"]
        self.ids = [student["id"] for student in self.data["students"]]
        self.classes = self.form["classes"]

    def worksheet(self, student):
        return self.folder / "students" / f"{student or 'worksheet'}.xlsx"

    def sheet_rows(self, student, sheet):
        book = CalamineWorkbook.from_path(str(self.worksheet(student)))
        return book.get_sheet_by_name(sheet, load_merged_cells=False).to_python()

    def records(self, student):
        """Without their ids."""
        width = len(self.data["columns"])
        return [row[1 : width + 1] for row in self.sheet_rows(student, "Data")[1:] if row[0] != ""]

    def branch(self, question, record, threshold=None):
        listed = self.questions[question]
        value = record[listed["attribute"]]
        if listed["threshold"] is not None:
            cut = threshold if listed["has_box"] else listed["threshold"]
            return 2 if isinstance(value, str) else int(value > cut)
        labels = self.data["columns"][listed["attribute"]]["labels"]
        spelt = [str(value).removesuffix(".0"), str(value)[1:-1], "?" if value == "[missing]" else None]
        code = next((labels.index(label) for label in spelt if label in labels), None)
        return listed["sides"][code] if listed["sides"] and code is not None else code

    def name(self, question):
        name = self.questions[question]["name"]
        return name if name[0].isalpha() else f"[{name}]"

    @cached_property
    def _template(self):
        return Template.of(read_sheets(self.worksheet(self.ids[0]).read_bytes()))

    def hand_in(self, student, cells, path):
        """Quickly, with each result stored as the student worked it out."""
        book, sheets = CalamineWorkbook.from_path(str(self.worksheet(student))), {}
        for name, page in self._template.pages.items():
            sheet = sheets[name] = type(page.sheet)(name)
            for row, values in enumerate(book.get_sheet_by_name(name, load_merged_cells=False).to_python(False), 1):
                for column, value in enumerate(values, 1):
                    if value != "":
                        sheet.put(row, column, value, "spill")
        for (name, address), (formula, value) in cells.items():
            value = "#NUM!" if value != value else value
            sheets[name].put(*coordinates(address), Formula(formula, value) if formula else value, "spill")
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(self._template.write_with(list(sheets.values())))


@dataclass
class Node:
    question: int
    threshold: float | None
    majority: object
    branches: list = field(default_factory=list)  # a Node, a prediction, or AGAIN where the work ends

    @property
    def shape(self):
        return self.question, tuple(branch.shape if isinstance(branch, Node) else None for branch in self.branches)


class Student:
    """`copied` is a classmate's tree, whose choices then stand in place of the student's own."""

    def __init__(self, task, records, habits=None, copied=None):
        self.shares = {}
        self.task, self.records, self.habits = task, records, habits or Habits()
        self.criterion = task.options["criterion"]
        self.cells, self.doctored = {}, []
        self.spare = list(task.form["blocks"])
        self.tree = self.work(records, [], copied)
        if task.form["predictions"]:
            self.predict_test()

    def put(self, address, formula, value):
        habits = self.habits
        if isinstance(value, float) and habits.decimals and formula and value == value:
            formula, value = f"ROUND({formula},{habits.decimals})", round(value, habits.decimals)
        if habits.guard == "blank" and value != value:
            formula, value = f'IFERROR({formula},"")', ""
        if address in self.task.form["asked"].get(self.sheet, {}) or address in self.naming:
            self.cells[self.sheet, address] = ("" if habits.types else formula, value)
        return 0 if value == "" else value

    def work(self, records, path, copied):
        task, level = self.task, len(path) + 1
        block = next(block for block in self.spare if len(block["naming"]) == len(path))
        self.spare.remove(block)
        self.sheet, self.naming = block["sheet"], [address for cells in block["naming"] for address in cells.values()]
        self.level, self.member = level, self.member_test(block)
        for cells, (question, branch, threshold) in zip(block["naming"], path):
            self.put(cells["question"], "", task.name(question))
            self.put(cells["answer"], "", task.form["answers"][question][branch])
            if threshold is not None:
                self.put(cells["threshold"], "", threshold)
        counted = self.records if self.habits.forgets_node else records
        before, asked = self.row(block["before"], counted, []), [question for question, _, _ in path]
        scores, thresholds, dividing = {}, {}, []
        for question, (listed, part) in enumerate(zip(task.questions, block["parts"])):
            if listed["has_box"]:
                thresholds[question] = self.put_threshold(listed, part, records)
            if thresholds.get(question, 0) is None or (question in asked and not listed["has_box"]):
                continue
            scores[question] = self.score(question, part, counted, before, thresholds.get(question))
            if sum(map(bool, self.groups(question, records, thresholds.get(question)))) > 1:
                dividing.append(question)
        question = self.choose(block, {question: scores[question] for question in dividing}, copied)
        threshold = thresholds.get(question)
        if copied and threshold is None:
            threshold = copied.threshold
        return self.go_on(block, records, path, question, threshold, copied)

    def member_test(self, block):
        position = self.task.form["blocks"].index(block)
        if position == 0 or self.habits.forgets_node:
            return []
        return [(self.column(len(self.task.data["columns"]) + position - 1), "1")]

    def column(self, position):
        letter = column_letters(position + 2)
        return f"Data!${letter}$2:${letter}${LAST_ROW}"

    def put_threshold(self, listed, part, records):
        values = [record[listed["attribute"]] for record in records if not isinstance(record[listed["attribute"]], str)]
        if len(set(values)) < 2:
            return None
        threshold = {"mean": statistics.fmean, "median": statistics.median}[self.task.options["thresholds"]](values)
        self.put(part["threshold"], "", threshold)
        return threshold

    def groups(self, question, records, threshold):
        branches = range(self.task.questions[question]["branches"])
        return [[r for r in records if self.task.branch(question, r, threshold) == branch] for branch in branches]

    def tests(self, question, branch, threshold):
        listed, column = self.task.questions[question], self.column(self.task.questions[question]["attribute"])
        if listed["threshold"] is not None:
            cut = threshold if listed["has_box"] else listed["threshold"]
            return [(column, [f'"<="&{cut}', f'">"&{cut}', '"[missing]"'][branch])]
        values = {record[listed["attribute"]] for record in self.records}
        others = [value for value in values if self.task.branch(question, {listed["attribute"]: value}) != branch]
        return [(column, f'"<>{str(value).removesuffix(".0")}"') for value in sorted(others)]

    def row(self, cells, group, tests):
        """Gives the row's records and impurity."""
        target = self.column(len(self.task.data["columns"]) - 1)
        pairs = "".join(f",{column},{test}" for column, test in self.member + tests)
        if self.criterion == "variance":
            values, (_, mean, _) = [record[-1] for record in group], cells["sources"]
            if self.habits.invents and self.level > 1:
                size = self.put(cells["records"], "", self.habits.invents())
                return size, self.put(cells["impurity"], "", float(self.habits.invents()))
            size = self.put(cells["records"], f'COUNTIFS({target},">0"{pairs})', len(values))
            if not values:
                return 0, self.put(cells["impurity"], "", 0.0)
            self.put(mean, f'AVERAGEIFS({target},{target},">0"{pairs})', statistics.fmean(values))
            variance = statistics.pvariance(values) * 1.0
            return size, self.put(cells["impurity"], f"{mean}*0+{variance!r}", variance)
        counts = self.put_counts(cells, group, f"{pairs},{target}".removeprefix(","))
        size = self.put(cells["records"], "+".join(cells["sources"]), sum(counts))
        if self.criterion == "error":
            errors = f"{cells['records']}-MAX({','.join(cells['sources'])})"
            return size, self.put(cells["impurity"], errors, size - max(counts))
        if self.criterion == "goodness":
            shares = [
                self.put(term, f"IF({source}=0,0,{source}/{cells['records']})", count / size if count else 0.0)
                for term, source, count in zip(cells["terms"], cells["sources"], counts)
            ]
            self.shares[cells["records"], self.level] = shares
            largest = f"MAX({cells['terms'][0]}:{cells['terms'][-1]})"
            return size, self.put(
                cells["impurity"], f"IF({cells['records']}=0,0,1-{largest})", 1.0 - max(shares) if size else 0.0
            )
        terms = [
            self.put(term, *self.term(source, cells["records"], count, size, self.criterion == "gini"))
            for term, source, count in zip(cells["terms"], cells["sources"], counts)
        ]
        total = f"SUM({cells['terms'][0]}:{cells['terms'][-1]})"
        if self.criterion == "gini":
            return size, self.put(cells["impurity"], f"1-{total}", 1.0 - sum(terms))
        return size, self.put(cells["impurity"], total, sum(terms) * 1.0)

    def put_counts(self, cells, group, arguments):
        counts = [sum(record[-1] == name for record in group) for name in self.task.classes]
        typed = {}
        if self.habits.invents is not None and self.level > 1:
            typed = {position: self.habits.invents() for position in range(len(counts))}
        if self.habits.doctors and cells["leaf"] in self.doctored:
            typed = {position: 0 for position in range(len(counts)) if position != counts.index(max(counts))}
        return [
            self.put(address, "", typed[position])
            if position in typed
            else self.put(address, f'COUNTIFS({arguments},"{str(name).removesuffix(".0")}")', count)
            for position, (address, name, count) in enumerate(zip(cells["sources"], self.task.classes, counts))
        ]

    def term(self, part, whole, count, size, squared=False, is_class=True):
        p, share = f"{part}/{whole}", count / size if size else math.nan
        if self.habits.rounds_shares and is_class and size:
            p, share = f"ROUND({p},2)", round(share + 1e-9, 2)
        if squared:
            formula, value = f"({p})^2", share**2
        else:
            formula = f"-{p}*LOG({p},{self.habits.base!r})"
            value = -share * math.log(share, self.habits.base) if share > 0 else math.nan
        return (f"IF({part}=0,0,{formula})", value if count else 0.0) if self.habits.guard == "if" else (formula, value)

    def score(self, question, part, records, before, threshold):
        """Gives the gain and the score that decides: as the sheet shows them or, where it shows errors, as is true."""
        groups, rows = self.groups(question, records, threshold), part["rows"]
        lines = [
            self.row(row, group, self.tests(question, n, threshold)) for n, (row, group) in enumerate(zip(rows, groups))
        ]
        sizes, cells, total = [size for size, _ in lines], part["scores"], sum(size for size, _ in lines) or math.nan
        all_sizes, by_errors = f"SUM({','.join(row['records'] for row in rows)})", self.criterion == "error"
        if not self.habits.weighs:
            formula = f"AVERAGE({','.join(row['impurity'] for row in rows)})"
            weighted = statistics.fmean(impurity for _, impurity in lines)
        elif by_errors:
            formula = f"SUM({','.join(row['impurity'] for row in rows)})/{all_sizes}"
            weighted = sum(errors for _, errors in lines) / total
        else:
            formula = f"({'+'.join(row['records'] + '*' + row['impurity'] for row in rows)})/{all_sizes}"
            weighted = sum(size * impurity for size, impurity in lines) / total
        weighted, node = self.put(cells["impurity"], formula, weighted), self.before_cells(part)
        start = (f"{node['impurity']}/{node['records']}", before[1] / (before[0] or math.nan)) if by_errors else None
        start = start or (node["impurity"], before[1])
        gain = decider = self.put(cells["gain"], f"{start[0]}-{cells['impurity']}", start[1] - weighted)
        if self.criterion == "gain-ratio":
            addresses = [row["scores"]["branch_term"] for row in rows]
            terms = [
                self.put(address, *self.term(row["records"], all_sizes, size, sum(sizes), is_class=False))
                for address, row, size in zip(addresses, rows, sizes)
            ]
            info = self.put(cells["split_info"], f"SUM({','.join(addresses)})", sum(terms) * 1.0)
            ratio = f"IF({cells['split_info']}=0,0,{cells['gain']}/{cells['split_info']})"
            decider = self.put(cells["gain_ratio"], ratio, gain / info if info else 0.0)
        if self.criterion == "goodness":
            gain = decider = self.goodness(cells, rows, sizes)
        return (gain, decider) if decider == decider else self.true_scores(groups)

    def goodness(self, cells, rows, sizes):
        left, right = rows
        both = f"({left['records']}+{right['records']})"
        formula = f"2*{left['records']}/{both}*{right['records']}/{both}"
        balance = self.put(cells["balance"], formula, 2 * sizes[0] * sizes[1] / (sum(sizes) or math.nan) ** 2)
        gaps = "+".join(f"ABS({one}-{other})" for one, other in zip(left["terms"], right["terms"]))
        shares = zip(*(self.shares[row["records"], self.level] for row in rows))
        contrast = self.put(cells["contrast"], gaps, sum(abs(one - other) for one, other in shares))
        return self.put(cells["goodness"], f"{cells['balance']}*{cells['contrast']}", balance * contrast)

    def before_cells(self, part):
        return next(block["before"] for block in self.task.form["blocks"] if any(one is part for one in block["parts"]))

    def true_scores(self, groups):
        def impurity(sizes):
            shares = [size / sum(sizes) for size in sizes if size]
            return (
                1 - sum(p * p for p in shares) if self.criterion == "gini" else -sum(p * math.log2(p) for p in shares)
            )

        def mass(group):
            return len(group) * impurity([sum(record[-1] == name for record in group) for name in self.task.classes])

        node = [record for group in groups for record in group]
        gain = (mass(node) - sum(map(mass, groups))) / len(node)
        info = impurity(list(map(len, groups)))
        return gain, (gain / info if info else 0) if self.criterion == "gain-ratio" else gain

    def choose(self, block, scores, copied):
        pick, questions = min if self.habits.picks_worst else max, self.task.questions
        cut = [q["attribute"] for q in questions if q["threshold"] is not None and not q["has_box"]]
        boxes = dict(
            zip([attribute for attribute in dict.fromkeys(cut) if cut.count(attribute) > 1], block["best_cuts"])
        )
        finalists = []
        for attribute in dict.fromkeys(questions[question]["attribute"] for question in scores):
            rivals = [question for question in scores if questions[question]["attribute"] == attribute]
            finalists.append(pick(rivals, key=lambda question: round(scores[question][0], 12)))
            if attribute in boxes:
                self.put(boxes[attribute], "", self.task.name(finalists[-1]))
        for _ in range(self.habits.root_rank if self.level == 1 else 0):
            finalists.remove(max(finalists, key=lambda question: round(scores[question][1], 12)))
        if self.task.options["algorithm"] == "c45" and finalists and not self.habits.ignores_average:
            average = statistics.fmean(scores[question][0] for question in finalists)
            if not self.habits.picks_worst:
                finalists = [question for question in finalists if scores[question][0] >= average - 1e-9] or finalists
        question = copied.question if copied else pick(finalists, key=lambda question: round(scores[question][1], 12))
        self.put(block["choice"], "", self.task.name(question))
        return question

    def outcome(self, group):
        if self.criterion == "variance":
            return statistics.fmean(record[-1] for record in group)
        return max(self.task.classes, key=[record[-1] for record in group].count)

    def is_leaf(self, group, depth):
        def can_divide(question):
            listed = self.task.questions[question]
            if listed["has_box"]:
                return len({record[listed["attribute"]] for record in group}) > 1
            return len({self.task.branch(question, record) for record in group}) > 1

        is_mixed = len({record[-1] for record in group}) > 1
        return (
            not is_mixed
            or depth == self.task.options["max_depth"]
            or not any(map(can_divide, range(len(self.task.questions))))
        )

    def go_on(self, block, records, path, question, threshold, copied):
        node, deeper = Node(question, threshold, self.outcome(records or self.records)), []
        rows, groups = block["parts"][question]["rows"], self.groups(question, records, threshold)
        for branch, (row, group) in enumerate(zip(rows, groups)):
            leaf = self.outcome(group or records or self.records) if self.is_leaf(group, len(path) + 1) else AGAIN
            if copied:
                leaf = AGAIN if isinstance(copied.branches[branch], Node) else copied.branches[branch]
            if leaf == AGAIN and self.habits.doctors:
                self.doctored, leaf = [*self.doctored, row["leaf"]], self.outcome(group)
                self.score(
                    question, block["parts"][question], records, self.row(block["before"], records, []), threshold
                )
            self.put(row["leaf"], "", leaf)
            node.branches.append(leaf)
            if leaf == AGAIN and len(path) + 1 < self.habits.levels:
                deeper.append(branch)
        for branch in deeper:
            below = copied.branches[branch] if copied else None
            node.branches[branch] = self.work(groups[branch], [*path, (question, branch, threshold)], below)
        return node

    def predict_test(self):
        task, pairs = self.task, []
        self.sheet, self.naming = "Test", []
        rows = task.sheet_rows(task.ids[0], "Test")
        for address in task.form["predictions"]:
            record, node = rows[coordinates(address)[0] - 1], self.tree
            while isinstance(node, Node):
                branch = task.branch(node.question, record, node.threshold)
                node = node.branches[branch] if branch is not None and branch < len(node.branches) else node.majority
            if node != AGAIN:
                self.put(address, "", node)
                pairs.append((record[len(task.data["columns"]) - 1], node))
        for actual, addresses in zip(task.classes, task.form["confusion"]):
            for predicted, address in zip(task.classes, addresses):
                self.put(address, "", pairs.count((actual, predicted)))
