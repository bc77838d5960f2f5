"""`xltree live`: puts the live workbook together."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xltree.files.writing import Output
from xltree.live_workbook.capacity import Capacity
from xltree.live_workbook.machinery.growing import write_growing
from xltree.live_workbook.machinery.layout import lay_out_machinery
from xltree.live_workbook.machinery.order import write_order
from xltree.live_workbook.machinery.reading import write_reading
from xltree.live_workbook.settings import write_settings
from xltree.live_workbook.sheets.evaluation import write_evaluation, write_paths
from xltree.live_workbook.sheets.limits import write_limits
from xltree.live_workbook.sheets.node import write_node
from xltree.live_workbook.sheets.outlines import write_rules, write_tree
from xltree.live_workbook.sheets.predict import write_predict
from xltree.live_workbook.sheets.report import write_report
from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.start import Start, fitting_capacity, make_start
from xltree.options import Group
from xltree.progress import OnProgress, Progress, unwatched
from xltree.study import make_study
from xltree.table.model import Column
from xltree.words import shorten
from xltree.xlsx.formulas import Value
from xltree.xlsx.sheet import Other, Sheet
from xltree.xlsx.writer import workbook_bytes


@dataclass(frozen=True)
class LiveWorkbook:
    path: Path | None  # None if it went to a stream
    capacity: Capacity
    notices: tuple[str, ...]


def live(
    source: Any = None, output: Any = None, *, force: bool = False, progress: OnProgress = unwatched, **options: Any
) -> LiveWorkbook:
    """Write a workbook that regrows its tree from whatever is pasted on Data. It starts with `source`, or `weather`."""
    study = make_study("weather" if source is None else source, options, progress, Group.CAPACITY)
    destination = Output.for_workbook(output, "live", force, study.inputs)
    notices = list(study.notices)
    start = make_start(study, notices)
    capacity = fitting_capacity(start, study.options)
    progress(Progress("Laying out the sheets"))
    sheets = _describe(start, capacity)
    progress(Progress("Writing the workbook"))
    destination.write(workbook_bytes(sheets))
    return LiveWorkbook(destination.path, capacity, tuple(notices))


def _describe(start: Start, capacity: Capacity) -> list[Sheet]:
    settings, data = write_settings(start, capacity), _write_data(start, capacity)
    machinery = lay_out_machinery(settings, data, capacity)
    write_reading(machinery)
    write_growing(machinery)
    write_limits(machinery)
    trusted = write_report(machinery, start)
    write_order(machinery, trusted)

    view = View(machinery, start, f"{trusted:$}")
    tree, node_names = write_tree(view)
    settings.sheet.offer(settings.overrides.node.area, node_names, Other.TAKEN)
    node, rules, predict = write_node(view, node_names), write_rules(view), write_predict(view)
    return [
        settings.sheet,
        data,
        tree,
        node,
        rules,
        predict,
        write_evaluation(view),
        write_paths(view),
        *machinery.sheets,
    ]


def _write_data(start: Start, capacity: Capacity) -> Sheet:
    """Nothing but the user's own cells, so that all of it can be cleared."""
    sheet = Sheet("Data", frozen=(1, 0), grid=True)
    sheet.widths = dict.fromkeys(range(1, capacity.columns + 1), 16)
    sheet.headings(list(start.table.by_name))
    for record in zip(*map(_cells, start.table.columns)):
        line = sheet.line()
        for column, value in enumerate(record, 1):
            if value != "":
                line.at(column).add(value, "left")
    return sheet


def _cells(column: Column) -> list[Value]:
    if column.numeric:
        return ["" if math.isnan(value) else value for value in column.data.tolist()]
    return [shorten(column.labels[code], 1000) for code in column.data.tolist()]
