"""Machinery that reads whatever is pasted on Data: each column's kind and values, and a code for every cell."""

from xltree.live_workbook.capacity import Capacity
from xltree.live_workbook.settings import Settings
from xltree.live_workbook.start import AUTOMATIC, IGNORE, LABELS, LAST, SHOWN_DECIMALS
from xltree.live_workbook.tables import Columns, work
from xltree.table.identifiers import MEASURES
from xltree.table.statistics import SAFE_DIGITS
from xltree.xlsx.cells import Area, Sheet, literal

GAP = '"?"'
# Keys start with a mark, so that no program reads one as a number, a date or a comparison.
_GAP_KEY = '":¿"'


def as_text(cell: object) -> str:
    """A boolean would otherwise be spelt in the program's language, or as a number."""
    return f'IF(ISLOGICAL({cell}),IF({cell},"TRUE","FALSE"),TRIM({cell}&""))'


def _magnitude(size: str) -> str:
    return f"IF({size}=0,0,INT(LOG({size},10)))"


class Reading:
    def __init__(self, data: Sheet, settings: Settings, capacity: Capacity) -> None:
        self.settings, self.capacity = settings, capacity
        # Far larger than the capacity, and read only through INDEX, so that deleting rows or columns leaves enough.
        self.pasted = Area(data, 1, 1, 5 * capacity.records + 10, 4 * capacity.columns)
        sheet = Sheet("Machinery - columns")
        sheet.open(
            "Machinery: the columns",
            "What kind each column of Data is, and its values in the order in which they first appear.",
        )
        self.totals = Columns(sheet, 1, ["Columns", "Class column", "Classes", "Records", "Left out"])
        sheet.skip()
        facts = [
            "No.",
            "Cells",
            "Filled",
            "Name",
            "Known",
            "Numbers",
            "Different",
            "Is number",
            "Candidate",
            "Identifier",
            "Used",
            "Cut",
            "Branches",
            "Rows to here",
        ]
        self.columns = Columns(sheet, capacity.columns, [*facts, ("Key", capacity.labels), ("Label", capacity.labels)])
        sheet.skip()
        self.choices = Columns(sheet, capacity.columns + 1, ["Class choices"])
        self.classes = Columns(sheet, 1, [("Class", capacity.classes)])
        rows = Sheet("Machinery - records", frozen=(3, 1))
        rows.open(
            "Machinery: the records",
            "A row for each row of Data: its cells tidied, keys that match exactly, codes, and its node on each level.",
        )
        each = [(name, capacity.columns) for name in ("Cell", "Key", "First", "Code")]
        walk: list[str | tuple[str, int]] = [("Node", capacity.levels), ("Slot", capacity.levels), "Leaf", "Predicted"]
        self.records = Columns(
            rows, capacity.records, ["No.", "Filled", "Counts", "Class", "Codes", "Pattern", "Pattern²", *walk, *each]
        )
        self.width, self.target, self.class_count, self.count, self.left_out = (
            self.totals.cell(name, 0) for name in self.totals.heads
        )
        self._totals()
        for column in range(capacity.columns):
            self._cells(column)
            self._kind(column)
            self._values(column)
        self._records()

    def _totals(self) -> None:
        columns, chosen = self.columns, self.settings.target
        work(self.width, f"MAX({columns.down('Filled')})")
        named = self.column_named(chosen)
        work(self.target, f'IF(OR({chosen}="",{chosen}="{LAST}"),{self.width},{named})')
        work(self.class_count, f"IF({self.target}=0,0,{columns.pick('Different', self.target)})")
        work(self.count, f"SUM({self.records.down('Counts')})")
        work(self.left_out, f"SUM({self.records.down('Filled')})-{self.count}")
        self.choices.cell("Class choices", 0).value = LAST
        self.choices.fill(
            "Class choices", lambda row: f"{columns.cell('Name', row - 1)}", rows=range(1, self.choices.rows)
        )
        self.settings.sheet.offer(chosen.area, self.choices.down("Class choices"))
        for code, cell in enumerate(self.classes.cells("Class", 0), 1):
            work(cell, f'IF({code}>{self.class_count:$},"",{columns.pick("Label", f"{self.target:$}", code)})')

    def column_named(self, cell: object) -> str:
        """0 for no column. MATCH would take ? and * in a name for wildcards."""
        return (
            f"SUMPRODUCT(({self.columns.down('Name'):$}="
            f"{as_text(cell)})*({self.columns.down('Filled'):$}>0)*{self.columns.down('No.'):$})"
        )

    def _cells(self, column: int) -> None:
        records, facts = self.records, self.columns
        keys, filled = f"{records.down('Key', column):$}", f"{facts.cell('Filled', column):$}"
        is_number, cut = (f"{facts.cell(name, column):$}" for name in ("Is number", "Cut"))
        for row in range(records.rows):
            number = f"{records.cell('No.', row):$c}"
            cell, key, first, code = (records.cell(name, row, column) for name in ("Cell", "Key", "First", "Code"))
            raw = f"INDEX({self.pasted:$},{number}+1,{column + 1})"
            # Text that spells a number exactly is that number, but 007 and 10-14 stay text.
            text = f'IF(IFERROR(VALUE({raw})*1&""={raw},FALSE),VALUE({raw}),TRIM(SUBSTITUTE({raw},"\xa0"," ")))'
            known = f'IF(OR(TRIM({raw})="",EXACT(TRIM({raw}),"NA"),TRIM({raw})="N/A"),{GAP},{text})'
            tidy = f'IF(ISLOGICAL({raw}),IF({raw},"TRUE","FALSE"),IF(ISNUMBER({raw}),{raw},{known}))'
            work(cell, f'IF(ISBLANK({raw}),"",IFERROR({tidy},"#N/A"))')
            safe = f"{cell}"
            for old, new in (" ", ""), ("*", "∗"), ("?", "¿"), ("~", "∼"):
                safe = f'SUBSTITUTE({safe},"{old}","{new}")'
            worded = f'IF({cell}="",{_GAP_KEY},":"&LEFT({safe},200))'
            work(key, f'IF({filled}*{records.cell("Counts", row):$c}=0,"",IF(ISNUMBER({cell}),{cell},{worded}))')
            found = f"MATCH({key},{keys},0)"
            work(
                first, f'IF({key}="","",IF({found}={number},{number},IF(EXACT({key},INDEX({keys},{found})),"","case")))'
            )
            listed = f"IFERROR(MATCH({key},{facts.along('Key', column):$},0),0)"
            work(code, f'IF({key}="",0,IF({is_number}=1,IF(ISNUMBER({key}),IF({key}<={cut},1,2),3),{listed}))')

    def _kind(self, column: int) -> None:
        facts, records = self.columns, self.records
        own = {name: facts.cell(name, column) for name in facts.heads}
        keys, role, cut_at = (
            records.down("Key", column),
            self.settings.columns.cell("Use", column),
            self.settings.columns.cell("Cut numbers at", column),
        )
        number, known, different = own["No."].set(column + 1), own["Known"], own["Different"]
        work(
            own["Cells"],
            f'IF(ISBLANK(INDEX({self.pasted:$},1,{number})),0,1)+SUMPRODUCT(({records.down("Cell", column)}<>"")*1)',
        )
        work(own["Filled"], f"IF({own['Cells']}>0,{number},0)")
        heading = f'IFERROR({as_text(f"INDEX({self.pasted:$},1,{number})")},"#N/A")'
        earlier = f"SUMPRODUCT(({facts.down('Name', rows=range(column))}={heading})*1)>0" if column else "FALSE"
        work(own["Name"], f'IF({own["Filled"]}=0,"",IF(OR({heading}="",{earlier}),"Column "&{number},{heading}))')
        gaps = f"COUNTIF({keys},{_GAP_KEY})"
        work(known, f"IF({own['Filled']}=0,0,{self.count:$}-{gaps})")
        work(own["Numbers"], f"COUNT({keys})")
        work(different, f"COUNT({records.down('First', column)})")
        is_class = f"{number}={self.target:$}"
        work(own["Is number"], f'IF(OR({known}=0,{own["Numbers"]}<{known},{is_class},{role}="{LABELS}"),0,1)')
        work(own["Candidate"], f'IF(OR({known}=0,{is_class},{role}="{IGNORE}"),0,1)')
        distinct = f"({different}-({gaps}>0))"
        whole_run = f"AND(MAX({keys})-MIN({keys})={known}-1,SUM({keys})={known}*(MIN({keys})+MAX({keys}))/2)"
        in_order = (
            f"SUMPRODUCT({keys},{records.down('No.')})=SUMPRODUCT({records.down('Counts')},"
            f"{records.down('No.')},{records.down('No.')}+MIN({keys})-1)"
        )
        is_named = f'OR(RIGHT(" "&{own["Name"]},3)=" ID",{own["Name"]}="No",{own["Name"]}="#",{heading}="")'
        is_measure = ",".join(f'{own["Name"]}="{word}"' for word in MEASURES)
        counts_up = f"AND({whole_run},OR({in_order},AND({known}>=6,MIN({keys})<=1)),NOT(OR({is_measure})))"
        running = f"AND({known}>=3,{distinct}={known},OR({is_named},{counts_up}))"
        looks = f"IF({own['Is number']}=1,{running},AND({known}>=6,{distinct}>=0.9*{known}))"
        work(own["Identifier"], f'IF(AND({own["Candidate"]}=1,OR({role}="",{role}="{AUTOMATIC}")),IF({looks},1,0),0)')
        candidates, identifiers = (f"{facts.down(name):$}" for name in ("Candidate", "Identifier"))
        is_all_there_is = (
            f"AND(SUM({candidates})=SUM({identifiers}),"
            f"SUM({facts.down('Candidate', rows=range(column, facts.rows))})=1)"
        )
        work(own["Used"], f"IF(OR({own['Identifier']}=0,{is_all_there_is}),{own['Candidate']},0)")
        decimals = f"{SAFE_DIGITS}-{_magnitude(f'MAX(MAX({keys}),-MIN({keys}))')}"
        statistic = f'ROUND(IF({cut_at}="median",MEDIAN({keys}),AVERAGE({keys})),{decimals})'
        work(own["Cut"], f'IF({own["Is number"]}=0,"",IF(ISNUMBER({cut_at}),{cut_at},{statistic}))')
        work(own["Branches"], f"{own['Used']}*IF({own['Is number']}=1,2+({gaps}>0),{different})")
        work(own["Rows to here"], f"SUM({facts.down('Branches', rows=range(column + 1))})")

    def _values(self, column: int) -> None:
        facts, records = self.columns, self.records
        is_number, different = facts.cell("Is number", column), facts.cell("Different", column)
        cut = facts.cell("Cut", column)
        shown = f"ROUND({cut},{SHOWN_DECIMALS}-MIN(0,{_magnitude(f'ABS({cut})')}))"
        for code, (key, label) in enumerate(zip(facts.cells("Key", column), facts.cells("Label", column)), 1):
            first = f"SMALL({records.down('First', column):$},{code})"
            work(key, f'IF({code}>{different:$},"",{records.down("Key", column).item(first)})')
            third = f'IF({facts.cell("Known", column)}<{self.count:$},{GAP},"")'
            side = {1: f'"<= "&{shown}', 2: f'"> "&{shown}', 3: third}.get(code, literal(""))
            text = f'IF({key}={_GAP_KEY},{GAP},{records.down("Cell", column).item(first)}&"")'
            work(label, f'IF({is_number:$}=1,{side},IF({code}>{different:$},"",{text}))')

    def _records(self) -> None:
        records, target = self.records, f"{self.target:$}"
        used = [f"{self.columns.cell('Used', column):$}" for column in range(self.capacity.columns)]
        for row in range(records.rows):
            counts, codes, pattern = (records.cell(name, row) for name in ("Counts", "Codes", "Pattern"))
            records.cell("No.", row).value = row + 1
            work(records.cell("Filled", row), f'IF(SUMPRODUCT(({records.along("Cell", row)}<>"")*1)>0,1,0)')
            label = records.along("Cell", row).item(target)
            work(counts, f'IF({target}=0,0,IF(OR({label}="",{label}={GAP}),0,1))')
            work(records.cell("Class", row), f"IF({counts}=0,0,{records.along('Code', row).item(target)})")
            joined = "&".join(f'":"&{flag}*{code}' for flag, code in zip(used, records.cells("Code", row)))
            work(codes, f'IF({counts}=0,"",{joined})')
            # Records that agree on every attribute share a pattern. A node with only one pattern cannot be divided.
            work(pattern, f"IF({counts}=0,0,MATCH({codes},{records.down('Codes'):$},0))")
            work(records.cell("Pattern²", row), f"{pattern}^2")
