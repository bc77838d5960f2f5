"""Charts that the spreadsheet draws itself, so that they follow its cells."""

from typing import Any

from openpyxl.chart import BarChart, ScatterChart
from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumRef, NumVal, StrData, StrRef, StrVal
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import Series, SeriesLabel
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties

from xltree.xlsx.cells import Area, Chart
from xltree.xlsx.theme import PALETTE

# Lines differ in dash and marker as well as colour, for grey printers.
_PENS: Any = (("navy", "solid", "circle"), ("orange", "dash", "square"), ("slate", "sysDot", "none"))


def _reference(area: Area) -> Any:
    """With the cells' values, so that previews can draw the chart."""
    name = f"{area.sheet.quoted}!{area.address('$')}"
    cells = [area.sheet.cells.get((row, area.left)) for row in range(area.top, area.bottom + 1)]
    values: list[Any] = [cell.value for cell in cells if cell]
    if any(isinstance(value, str) for value in values):
        return StrRef(name, strCache=StrData(len(values), [StrVal(at, value) for at, value in enumerate(values)]))
    points = [NumVal(at, v=value) for at, value in enumerate(values)]
    return NumRef(name, NumData(ptCount=len(points), pt=points) if points else None)


def native_chart(chart: Chart) -> Any:
    drawn: Any = BarChart(barDir="bar") if chart.kind == "bars" else ScatterChart(scatterStyle="lineMarker")
    for position, (name, x, y) in enumerate(chart.series):
        colour, dash, marker = _PENS[position]
        series: Any = Series(position, position, SeriesLabel(v=name))
        across, up = _reference(x), NumDataSource(_reference(y))
        if chart.kind == "bars":
            series.cat, series.val = AxDataSource(strRef=across), up
            series.graphicalProperties.solidFill = PALETTE[colour]
        else:
            series.xVal, series.yVal, series.smooth = AxDataSource(across), up, False
            series.marker = Marker(marker, 5, GraphicalProperties(solidFill=PALETTE[colour]))
            line = LineProperties(w=22000, solidFill=PALETTE[colour], prstDash=dash)
            series.graphicalProperties.line = LineProperties(noFill=True) if chart.kind == "points" else line
        drawn.series.append(series)
    drawn.title, drawn.x_axis.title, drawn.y_axis.title = chart.title, chart.x_title or None, chart.y_title
    drawn.title.overlay, drawn.varyColors, drawn.roundedCorners = False, False, False
    for axis in (drawn.x_axis, drawn.y_axis):
        axis.delete, axis.number_format = False, "General"
        if axis.title:
            axis.title.overlay = False
        if chart.unit_square:
            axis.scaling.min, axis.scaling.max = 0, 1
    if chart.kind != "points":
        drawn.y_axis.scaling.min = 0
    drawn.x_axis.majorGridlines = None
    drawn.y_axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill=PALETTE["mist"]))
    if chart.kind == "bars":
        drawn.x_axis.scaling.orientation, drawn.y_axis.crosses = "maxMin", "max"
    if len(chart.series) > 1:
        drawn.legend.position = "b"
    else:
        drawn.legend = None
    drawn.width, drawn.height = 11.5, 8.8
    return drawn
