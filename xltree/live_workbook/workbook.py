"""`xltree live`: puts the live workbook together."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xltree.emitter.saving import check_output, save_workbook
from xltree.live_workbook.capacity import Capacity
from xltree.live_workbook.machinery.growing import Growing
from xltree.live_workbook.machinery.reading import Reading
from xltree.live_workbook.settings import Settings
from xltree.live_workbook.sheets.node import NodeView
from xltree.live_workbook.sheets.predict import predict_view
from xltree.live_workbook.sheets.reporting import report
from xltree.live_workbook.sheets.views import Views
from xltree.live_workbook.start import Start, fitting_capacity, make_start
from xltree.progress import doing
from xltree.study import make_study
from xltree.table.model import Column
from xltree.words import shorten
from xltree.xlsx.cells import Sheet, Value


@dataclass(frozen=True)
class LiveWorkbook:
    path: Path
    capacity: Capacity
    notices: tuple[str, ...]


def live(source: Any = None, output: str | Path | None = None, *, force: bool = False, **options: Any) -> LiveWorkbook:
    """Write a workbook that regrows its tree from whatever is pasted on Data. It starts with `source`, or `weather`."""
    study = make_study("weather" if source is None else source, options)
    path = check_output(output, "live", force, study.inputs)
    notices = list(study.notices)
    start = make_start(study, notices)
    capacity = fitting_capacity(start, study.options)
    doing("Laying out the sheets")
    save_workbook(_sheets(start, capacity), path)
    return LiveWorkbook(path, capacity, tuple(notices))


def _sheets(start: Start, capacity: Capacity) -> list[Sheet]:
    settings, data = Settings(start, capacity), _data(start, capacity)
    reading = Reading(data, settings, capacity)
    growing = Growing(reading)
    views = Views(growing, start, report(growing, start))
    tree, names = views.tree()
    settings.sheet.offer(settings.overrides.down("Node"), names, otherwise="")
    shown = [tree, NodeView(views, names).sheet, views.rules(), predict_view(views), views.evaluation(), views.paths()]
    machinery = [reading.columns, reading.records, growing.slots, growing.counts, growing.nodes, views.order]
    return [settings.sheet, data, *shown, *(table.sheet for table in machinery)]


def _data(start: Start, capacity: Capacity) -> Sheet:
    """Nothing but the user's own cells, so that all of it can be cleared."""
    sheet = Sheet("Data", frozen=(1, 0), grid=True)
    sheet.widths = dict.fromkeys(range(1, capacity.columns + 1), 16)
    sheet.headings(list(start.table.by_name))
    for row in zip(*map(_cells, start.table.columns)):
        line = sheet.line()
        for value in row:
            if value != "":
                line.add(value, "left")
            else:
                line.at(line.column + 1)
    return sheet


def _cells(column: Column) -> list[Value]:
    if column.numeric:
        return ["" if math.isnan(value) else value for value in column.data.tolist()]
    return [shorten(column.labels[code], 1000) for code in column.data.tolist()]
