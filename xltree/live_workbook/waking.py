"""Makes every formula that stores a value follow the first edit.

LibreOffice keeps stored values on opening, and leaves the machinery, which stores none, to be worked out when it is
wanted. Until then it passes no change on. So each such formula also reads one cell that reads every input directly.
"""

from collections.abc import Sequence

from xltree.xlsx.formulas import Formula, listed
from xltree.xlsx.sheet import Sheet

_AWAKE = "Awake"


def wake_on_any_edit(shown: Sequence[Sheet], inputs: Sequence[str]) -> None:
    """The cell, which is always 1, goes unseen at the foot of the first sheet."""
    for sheet in shown:
        for cell in sheet:
            if cell.formula:
                cell.formula = f'IF({_AWAKE}=1,{cell.formula},"")'
    home = shown[0]
    home.names[_AWAKE] = home.line().add(Formula(f"IFERROR(MIN(1,1+COUNTA({listed(inputs)})),1)", 1), "unseen").area
