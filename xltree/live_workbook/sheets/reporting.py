"""What Settings reports back: how each column is taken, what came of each override, and the limits."""

from xltree.live_workbook.machinery.growing import Growing
from xltree.live_workbook.start import AUTOMATIC, IGNORE, NO_LIMIT, Start
from xltree.live_workbook.tables import Columns, work
from xltree.words import plural
from xltree.xlsx.cells import WARNING, Cell, literal

_IDENTIFIER = "an identifier"


def report(growing: Growing, start: Start) -> Cell:
    """Gives the cell that holds 1 while the tree can be trusted."""
    _columns(growing, start)
    _overrides(growing, start)
    settings = growing.settings
    for name, (failures, fine) in _limits(growing).items():
        formula = literal(f"✓ {fine}")
        for condition, message in reversed(failures):
            formula = f'IF({condition},"{WARNING} "&{message},{formula})'
        damaged = f"{WARNING} Data can no longer be read. Undo, and clear its cells rather than delete them."
        work(settings.checks[name], f'IFERROR({formula},"{damaged}")', f"✓ {fine}")
    count, words = _all_is_well(growing, start)
    for check in reversed(settings.checks.values()):
        count = f'IF(LEFT({check},1)="{WARNING}",{check},{count})'
    work(settings.status, count, words)
    line = growing.chosen.sheet.line()
    line.add("Within limits", "label")
    return work(line.add(None), f'IF(LEFT({settings.status},1)="{WARNING}",0,1)')


def _all_is_well(growing: Growing, start: Start) -> tuple[str, str]:
    """The status within limits, as a formula and as it reads at first. It names what was left out."""
    reading, facts = growing.reading, growing.reading.columns
    flags = [[facts.cell(name, row) for name in ("Identifier", "Used", "Name")] for row in range(facts.rows)]
    aside = "&".join(f'IF({looks}>{used}," "&{name}&" is an identifier.","")' for looks, used, name in flags)
    lost = f'IF({reading.left_out}>0," Left out for want of a class: "&{reading.left_out}&".","")'
    words = "".join(
        f" {name} is an identifier." for name, kind in zip(start.table.by_name, _kinds(start)) if kind == _IDENTIFIER
    )
    return (
        f'"✓ The tree is grown from "&{reading.count}&" records."&{aside}&{lost}',
        f"✓ The tree is grown from {len(start.table)} records.{words}",
    )


def _kinds(start: Start) -> list[str]:
    table, kinds = start.table, []
    for column, role in zip(table.columns, start.roles):
        is_empty = column.missing.all() or not any(column.labels or "x")
        unused = "ignored" if role == IGNORE else "empty" if is_empty else _IDENTIFIER
        used = "numbers" if column.numeric else "labels"
        kinds.append(
            "the class" if column is table.target else used if column.name in table.attribute_names else unused
        )
    return kinds


def _columns(growing: Growing, start: Start) -> None:
    shown, facts, table = growing.settings.columns, growing.reading.columns, start.table

    def kind(row: int) -> str:
        own = {name: facts.cell(name, row) for name in facts.heads}
        unused = f'IF({shown.cell("Use", row)}="{IGNORE}","ignored",IF({own["Identifier"]}=1,"an identifier","empty"))'
        attribute = f'IF({own["Used"]}=0,{unused},IF({own["Is number"]}=1,"numbers","labels"))'
        return f'IF({own["Filled"]}=0,"",IF({row + 1}={growing.reading.target:$},"the class",{attribute}))'

    shown.fill("Column", lambda row: f"{facts.cell('Name', row)}", values=list(table.by_name), style="bold")
    shown.fill("Taken as", kind, values=_kinds(start))
    cuts = [start.cuts.get(name, "") for name in table.by_name]
    shown.fill(
        "Threshold",
        lambda row: f'IF({facts.cell("Used", row)}=1,{facts.cell("Cut", row)},"")',
        values=cuts,
        style="left",
    )


def _overrides(growing: Growing, start: Start) -> None:
    shown, keys, nodes = growing.settings.overrides, growing.overrides, growing.nodes

    def outcome(row: int) -> str:
        asks = nodes.pick("Asks", nodes.down("Name").find(keys.cell("Node", row)))
        applied = (
            f'IF({asks}={keys.cell("Column", row)},"✓ Applied","✗ Not applied: '
            'it cannot divide the node, or a row above decides it")'
        )
        found = (
            f'IFERROR(IF({asks}=0,"✗ Not applied: the node is a leaf",'
            f'{applied}),"✗ Not applied: there is no such node")'
        )
        return f'IF(OR({shown.cell("Node", row)}="",{shown.cell("Split on", row)}=""),"",{found})'

    shown.fill("Outcome", outcome, values=["✓ Applied"] * len(start.overrides), style="check nowrap spill indent")
    shown.sheet.highlight(shown.down("Outcome"), f'LEFT({shown.cell("Outcome", 0)},1)="✗"', "crossed")
    shown.sheet.offer(shown.down("Split on"), growing.reading.columns.down("Name"))


def _limits(growing: Growing) -> dict[str, tuple[list[tuple[str, str]], str]]:
    """For each check: its failures, as a condition and a message formula, and what it says otherwise."""
    reading, capacity, settings = growing.reading, growing.capacity, growing.settings
    facts, pasted, records = reading.columns, reading.pasted, reading.records
    every = range(capacity.columns)

    faults = Columns(growing.chosen.sheet, capacity.columns, ["Too many values", "Stray text", "Capitals only"])

    def first_column(name: str, condition: dict[int, str], words: str) -> list[tuple[str, str]]:
        """One failure that names a column for which the condition holds."""
        faults.fill(name, lambda column: f"IF({condition[column]},{column + 1},0)")
        number = f"MAX({faults.down(name)})"
        return [(f"{number}>0", f"{facts.pick('Name', number)}&{literal(words)}")]

    def fact(name: str, column: int) -> Cell:
        return facts.cell(name, column)

    def in_play(column: int) -> str:
        return f"OR({fact('Used', column)}=1,{reading.target}={column + 1})"

    beyond = f"COUNTA({pasted:$})>SUM({facts.down('Cells')})"
    beside = ",".join(f"ISBLANK(INDEX({pasted:$},{row},{capacity.columns + 1}))" for row in (1, 2))
    headless = ",".join(f"ISBLANK(INDEX({pasted:$},1,{column + 1}))" for column in every)
    deepest = growing.nodes.down("Slot", 0, growing.node_rows[-1])
    unfinished = f'COUNTIF({growing.nodes.down("Slot")},">0")<>COUNTIF({growing.nodes.down("Asks")},">0")'
    crowded = ",".join(
        f"MAX({growing.nodes.down('Slot', 0, rows)})>{room}" for rows, room in zip(growing.node_rows, capacity.slots)
    )
    too_many = {c: f"{fact('Branches', c)}>{capacity.values}" for c in every}

    def has_stray_text(c: int) -> str:
        numbers, known = fact("Numbers", c), fact("Known", c)
        errors = f'SUMPRODUCT(({records.down("Cell", c)}="#N/A")*1)'
        few = f"OR({numbers}+{errors}={known},AND({numbers}>=0.8*{known},{fact('Different', c)}>5))"
        automatic = f'{settings.columns.cell("Use", c)}="{AUTOMATIC}"'
        return f"AND({fact('Candidate', c)}=1,{numbers}>0,{numbers}<{known},{few},{automatic})"

    stray = {c: has_stray_text(c) for c in every}
    by_case = {
        c: (
            f"AND({in_play(c)},{fact('Different', c)}-({fact('Known', c)}<{reading.count})="
            f'1,COUNTIF({records.down("First", c)},"case")>0)'
        )
        for c in every
    }
    cuts = [settings.columns.cell("Cut numbers at", column) for column in every]
    bad_cut = ",".join(f'AND(ISTEXT({own}),{own}<>"mean",{own}<>"median")' for own in cuts)
    depth, size = settings.max_depth, settings.min_size
    bad_choice = f'OR({growing.criterion}=0,AND(ISTEXT({depth}),{depth}<>"{NO_LIMIT}"),ISTEXT({size}),{bad_cut})'
    return {
        "Records": (
            [
                (f"OR(ROWS({pasted:$})<{capacity.records + 2},COLUMNS({pasted:$})<{capacity.columns + 1})", "NA()"),
                (
                    f"AND({beyond},{beside})",
                    literal(f"Data goes beyond the limit of {capacity.records:,} records, or has a stray cell."),
                ),
            ],
            f"At most {capacity.records:,} records.",
        ),
        "Columns": (
            [(f"NOT(AND({beside}))", literal(f"Data goes beyond the limit of {capacity.columns} columns."))],
            f"At most {capacity.columns} columns.",
        ),
        "Class": (
            [
                (f"{reading.width}=0", literal("Data is empty. Paste a table at A1.")),
                (f"{reading.target}=0", literal("Data has no such class column. Pick one on Settings.")),
                (f"AND({headless})", literal("Row 1 of Data is empty. Paste the table at A1.")),
                (
                    f"{reading.left_out}>={reading.count}",
                    literal("Most records have no class. Pick another class column."),
                ),
                (
                    f"ISBLANK(INDEX({pasted:$},1,{reading.target}))",
                    literal("The class column has no heading in row 1."),
                ),
            ],
            "The class column is on Data.",
        ),
        "Classes": (
            [
                (
                    f"{reading.class_count}>{capacity.classes}",
                    literal(f"The class column goes beyond the limit of {capacity.classes} classes."),
                )
            ],
            f"At most {plural(capacity.classes, 'class', 'classes')}.",
        ),
        "Values": (
            first_column(
                "Too many values",
                too_many,
                f" goes beyond the limit of {capacity.values} values. Ignore it on Settings.",
            ),
            f"At most {capacity.values} values an attribute.",
        ),
        "Numbers": (
            first_column("Stray text", stray, " has text among its numbers. Correct it, or use it as labels."),
            "No text stands among numbers.",
        ),
        "Spelling": (
            first_column("Capitals only", by_case, " has labels that differ only in capitals. Rename them."),
            "No column's labels differ in capitals alone.",
        ),
        "Choices": (
            [(bad_choice, literal("A setting is not one of its choices, nor a number."))],
            "The settings are understood.",
        ),
        "Levels": (
            [
                (
                    f"MAX({deepest})>0",
                    literal(f"The tree goes beyond the limit of {capacity.levels} levels. Set a maximum depth."),
                ),
                (unfinished, literal("The tree is not fully worked out. Recalculate the whole workbook.")),
            ],
            f"At most {plural(capacity.levels, 'level')}.",
        ),
        "Splits": (
            [
                (
                    f"OR({crowded})",
                    literal(
                        f"The tree goes beyond the limit of {capacity.splits} "
                        "splits on a level. Lower the maximum depth."
                    ),
                )
            ],
            f"At most {capacity.splits} splits on a level.",
        ),
    }
