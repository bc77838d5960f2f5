"""`xltree live`: puts the live workbook together."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xltree.files.writing import Output
from xltree.live_workbook.capacity import Capacity
from xltree.live_workbook.machinery.columns import write_columns
from xltree.live_workbook.machinery.growing import write_growing
from xltree.live_workbook.machinery.layout import Machinery
from xltree.live_workbook.machinery.order import write_order
from xltree.live_workbook.machinery.reading import write_reading
from xltree.live_workbook.pasted import write_pasted
from xltree.live_workbook.settings import write_settings
from xltree.live_workbook.sheets.cautions import write_cautions
from xltree.live_workbook.sheets.drawing import write_drawing
from xltree.live_workbook.sheets.evaluation import write_evaluation, write_paths
from xltree.live_workbook.sheets.limits import write_limits
from xltree.live_workbook.sheets.node import write_node
from xltree.live_workbook.sheets.outlines import write_rules, write_tree
from xltree.live_workbook.sheets.predict import write_predict
from xltree.live_workbook.sheets.report import write_report
from xltree.live_workbook.sheets.test_results import write_test_results
from xltree.live_workbook.sheets.view import View
from xltree.live_workbook.start import Start, fitting_capacity, make_start
from xltree.live_workbook.waking import wake_on_any_edit
from xltree.options import Group
from xltree.progress import OnProgress, Progress, unwatched
from xltree.study import make_study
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
    settings = write_settings(start, capacity)
    data = write_pasted("Data", start.table, capacity.records, capacity.columns)
    test = write_pasted("Test", start.test, capacity.test_records, capacity.columns)
    machinery = Machinery(settings, capacity, data)
    write_reading(machinery)
    write_columns(machinery)
    write_growing(machinery)
    write_limits(machinery)
    write_cautions(machinery)
    write_report(machinery, start)

    view, order = View(machinery, start), write_order(machinery)
    tree, node_names = write_tree(view, order.tree_nodes)
    settings.sheet.offer(settings.overrides.node.area, node_names, Other.TAKEN)
    test_results, test_machinery = write_test_results(view, test)
    results = [
        write_drawing(view),
        tree,
        write_node(view, node_names),
        write_rules(view, order.rule_nodes),
        write_predict(view),
        write_evaluation(view),
        write_paths(view),
    ]
    inputs = [data.area, test.area, *(f"{area:$}" for area in (*settings.inputs, *view.inputs))]
    wake_on_any_edit([settings.sheet, *results, test_results], inputs)
    return [settings.sheet, data.sheet, *results, test.sheet, test_results, *machinery.sheets, test_machinery]
