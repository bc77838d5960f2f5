"""A sheet's chart as SVG, from the values that its cells store."""

import math
from dataclasses import dataclass

from xltree.app.markup import Html, tag
from xltree.words import shorten
from xltree.xlsx.cells import Area
from xltree.xlsx.formulas import Value
from xltree.xlsx.sheet import Chart, Plot, Role, Series
from xltree.xlsx.theme import PALETTE

_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 440, 335, 66, 425, 36, 262
_NAMES_LEFT, _MOST_POINTS = 150, 1_000
_COLOURS = [f"#{PALETTE[name]}" for name in ("navy", "orange", "slate")]
_OF_ROLE = {Role.GUIDE: f"#{PALETTE['slate']}", Role.MARK: f"#{PALETTE['green']}"}


@dataclass(frozen=True)
class _Axis:
    ticks: list[float]
    start: float  # in pixels
    end: float

    @classmethod
    def over(cls, values: list[float], start: float, end: float) -> "_Axis":
        """With round ticks."""
        low, high = min(values), max(values)
        rough = (high - low or 1) / 5
        power = 10 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10) if factor * power >= rough * 0.999)
        first = math.floor(low / step + 0.06)
        return cls(
            [tick * step for tick in range(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)], start, end
        )

    def at(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def chart_svg(chart: Chart) -> Html:
    draw = {Plot.BARS: _bars, Plot.COLUMNS: _columns}.get(chart.plot, _lines)
    frame = tag("rect", width=_WIDTH - 1, height=_HEIGHT - 1, fill="white", stroke=f"#{PALETTE['line']}")
    title = _text(chart.title, _WIDTH / 2, 22, font_weight="bold", font_size=15)
    legend = [
        _text(f"● {series.name}", _WIDTH * (place + 0.5) / len(chart.series), _HEIGHT - 12, fill=_colour(place, series))
        for place, series in enumerate(chart.series if len(chart.series) > 1 else ())
    ]
    shapes = [frame, title, draw(chart), legend]
    width, height = round(_WIDTH * chart.scale), round(_HEIGHT * chart.scale)
    place = {
        "width": width,
        "height": height,
        "viewBox": f"0 0 {_WIDTH} {_HEIGHT}",
        "style": f"left:{(width + 8) * chart.beside}px",
    }
    return tag("svg.chart", shapes, role="img", aria_label=chart.title, font_size=12, **place)


def _values(area: Area) -> list[Value | None]:
    return [area.sheet.value_at(row, area.left) for row in range(area.top, area.bottom + 1)[:_MOST_POINTS]]


def _numbers(area: Area) -> list[float]:
    return [value if isinstance(value, int | float) else 0.0 for value in _values(area)]


def _colour(place: int, series: Series) -> str:
    return _OF_ROLE.get(series.role, _COLOURS[place % len(_COLOURS)])


def _text(text: str, x: float, y: float, anchor: str = "middle", **more: object) -> Html:
    return tag("text", text, x=x, y=y, text_anchor=anchor, **more)


def _upright_axis(chart: Chart) -> tuple[_Axis, list[Html]]:
    values = [value for series in chart.series for value in _numbers(series.y)]
    axis, shapes = _Axis.over(values if chart.plot is Plot.POINTS else [0, *values], _BOTTOM, _TOP), []
    for tick in axis.ticks:
        shapes.append(tag("path", d=f"M{_LEFT} {axis.at(tick)}H{_RIGHT}", stroke=f"#{PALETTE['mist']}"))
        shapes.append(_text(f"{tick:.6g}", _LEFT - 6, axis.at(tick) + 4, "end"))
    shapes.append(_text(chart.y_title, -(_TOP + _BOTTOM) / 2, 16, transform="rotate(-90)"))
    return axis, [*shapes, _text(chart.x_title, (_LEFT + _RIGHT) / 2, _BOTTOM + 36)]


def _lines(chart: Chart) -> list[Html]:
    up, shapes = _upright_axis(chart)
    across = _Axis.over([value for series in chart.series for value in _numbers(series.x)], _LEFT, _RIGHT)
    shapes += [_text(f"{tick:.6g}", across.at(tick), _BOTTOM + 17) for tick in across.ticks]
    for place, series in enumerate(chart.series):
        points = [(across.at(x), up.at(y)) for x, y in zip(_numbers(series.x), _numbers(series.y))]
        colour, is_data = _colour(place, series), series.role is Role.DATA
        if chart.plot is not Plot.POINTS:
            line, dashes = " ".join(f"{x},{y}" for x, y in points), "5 4" if place else None
            shapes.append(tag("polyline", points=line, fill="none", stroke=colour, stroke_dasharray=dashes))
        if series.role is Role.MARK or (is_data and chart.plot is not Plot.STEPS):
            shapes += [tag("circle", cx=x, cy=y, r=3 if is_data else 7, fill=colour) for x, y in points]
    return shapes


def _columns(chart: Chart) -> list[Html]:
    (up, shapes), names = _upright_axis(chart), _numbers(chart.series[0].x)
    room = (_RIGHT - _LEFT) / len(names)
    shapes += [_text(f"{name:g}", _LEFT + room * (slot + 0.5), _BOTTOM + 17) for slot, name in enumerate(names)]
    width = room * 0.8 / len(chart.series)
    for place, series in enumerate(chart.series):
        for slot, top in enumerate(map(up.at, _numbers(series.y))):
            left = _LEFT + room * (slot + 0.1) + width * place
            shapes.append(
                tag("rect", x=left, y=top, width=width, height=max(0, _BOTTOM - top), fill=_colour(place, series))
            )
    return shapes


def _bars(chart: Chart) -> list[Html]:
    names, lengths = _values(chart.series[0].x), _numbers(chart.series[0].y)
    across, room = _Axis.over([0, *lengths], _NAMES_LEFT, _RIGHT), (_BOTTOM - _TOP) / len(names)
    shapes = [_text(f"{tick:.6g}", across.at(tick), _BOTTOM + 17) for tick in across.ticks]
    for slot, (name, length) in enumerate(zip(names, lengths)):
        top, width = _TOP + room * (slot + 0.15), max(0, across.at(length) - _NAMES_LEFT)
        shapes.append(tag("rect", x=_NAMES_LEFT, y=top, width=width, height=room * 0.7, fill=_COLOURS[0]))
        shapes.append(_text(shorten(str(name), 22), _NAMES_LEFT - 6, top + room * 0.35 + 4, "end"))
    return [*shapes, _text(chart.y_title, (_NAMES_LEFT + _RIGHT) / 2, _BOTTOM + 36)]
