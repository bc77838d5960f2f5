"""Charts that the spreadsheet draws itself, so that they follow its cells."""

from typing import Any

from openpyxl.chart import BarChart, ScatterChart
from openpyxl.chart.data_source import AxDataSource, NumData, NumDataSource, NumRef, NumVal, StrData, StrRef, StrVal
from openpyxl.chart.marker import Marker
from openpyxl.chart.series import Series, SeriesLabel
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties

from xltree.xlsx.cells import Area
from xltree.xlsx.sheet import Chart, Plot, Role
from xltree.xlsx.theme import PALETTE

# Lines differ in dash and marker as well as colour, for grey printers.
_PENS: Any = (("navy", "solid", "circle"), ("orange", "dash", "square"), ("slate", "sysDot", "none"))
_BAR_DIRECTIONS: Any = {Plot.BARS: "bar", Plot.COLUMNS: "col"}


def native_chart(chart: Chart) -> Any:
    drawn: Any = ScatterChart(scatterStyle="lineMarker")
    if chart.plot in _BAR_DIRECTIONS:
        drawn = BarChart(barDir=_BAR_DIRECTIONS[chart.plot], gapWidth=60)
    for position in range(len(chart.series)):
        drawn.series.append(_series(chart, position))
    drawn.title = chart.title
    drawn.title.overlay, drawn.varyColors, drawn.roundedCorners = False, False, False
    _set_axes(drawn, chart)
    if len(chart.series) > 1:
        drawn.legend.position = "b"
    else:
        drawn.legend = None
    drawn.width, drawn.height = 11.5 * chart.scale, 8.8 * chart.scale
    return drawn


def _series(chart: Chart, position: int) -> Any:
    (name, x, y, role), (colour_name, dash, marker) = chart.series[position], _PENS[position % len(_PENS)]
    colour = PALETTE[colour_name]
    series: Any = Series(position, position, SeriesLabel(v=name))
    if chart.plot in _BAR_DIRECTIONS:
        names = _reference(x)
        series.cat = AxDataSource(strRef=names) if isinstance(names, StrRef) else AxDataSource(numRef=names)
        series.val = NumDataSource(_reference(y))
        series.graphicalProperties.solidFill = colour
        return series
    series.xVal, series.yVal, series.smooth = AxDataSource(_reference(x)), NumDataSource(_reference(y)), False
    series.marker = Marker("none" if chart.plot is Plot.STEPS else marker, 5, GraphicalProperties(solidFill=colour))
    line = LineProperties(w=22000, solidFill=colour, prstDash=dash)
    if role is Role.GUIDE:
        series.marker, line = Marker("none"), LineProperties(w=9500, solidFill=PALETTE["slate"], prstDash="sysDash")
    elif role is Role.MARK:
        series.marker = Marker("diamond", 13, GraphicalProperties(solidFill=PALETTE["green"]))
        # LibreOffice colours a marker like its series.
        series.graphicalProperties.solidFill = PALETTE["green"]
    has_line = chart.plot is not Plot.POINTS and role is not Role.MARK
    series.graphicalProperties.line = line if has_line else LineProperties(noFill=True)
    return series


def _set_axes(drawn: Any, chart: Chart) -> None:
    drawn.x_axis.title, drawn.y_axis.title = chart.x_title or None, chart.y_title
    for axis in (drawn.x_axis, drawn.y_axis):
        axis.delete, axis.number_format = False, "General"
        if axis.title:
            axis.title.overlay = False
        if chart.unit_square:
            axis.scaling.min, axis.scaling.max = 0, 1
    if chart.goes_below_zero:
        drawn.x_axis.tickLblPos = "low"
    elif chart.plot is not Plot.POINTS:
        drawn.y_axis.scaling.min = 0
    if chart.plot is Plot.COLUMNS:
        drawn.x_axis.numFmt.sourceLinked = True
    if chart.x_range:
        drawn.x_axis.scaling.min, drawn.x_axis.scaling.max = chart.x_range
    if chart.log_x:
        drawn.x_axis.scaling.logBase, drawn.x_axis.scaling.min = 10, 1
    drawn.x_axis.majorGridlines = None
    drawn.y_axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill=PALETTE["mist"]))
    if chart.plot is Plot.BARS:
        drawn.x_axis.scaling.orientation, drawn.y_axis.crosses = "maxMin", "max"


def _reference(area: Area) -> Any:
    """With the cells' values, so that previews can draw the chart."""
    name = f"{area.sheet.quoted}!{area.address('$')}"
    cells = [area.sheet.cells.get((row, area.left)) for row in range(area.top, area.bottom + 1)]
    values: list[Any] = [cell.value for cell in cells if cell]
    if any(isinstance(value, str) for value in values):
        texts = [StrVal(position, value) for position, value in enumerate(values)]
        return StrRef(name, strCache=StrData(len(texts), texts))
    points = [NumVal(position, v=value) for position, value in enumerate(values)]
    return NumRef(name, NumData(ptCount=len(points), pt=points) if points else None)
