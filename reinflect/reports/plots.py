"""Plots as SVG that stands alone, so that one can be saved from a report and put in a paper."""

import math
import textwrap
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from reinflect.scoring.interval import Interval

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#332288", "#882255", "#999933")
"""Okabe and Ito's colours for colour-blind readers, then three of Paul Tol's."""
GREY, _INK, _RULE = "#6b7280", "#1f2937", "#e5e7eb"
_WIDTH, _LINE, _LEADING, _LETTER = 360, 18, 13, 6
_LONGEST_LABEL, _LONGEST_HEADING = 24, 48


class Estimate(NamedTuple):
    label: str
    interval: Interval
    colour: str
    hollow: bool = False


class Point(NamedTuple):
    x: float
    y: float
    radius: float = 3.5
    note: str = ""


class Series(NamedTuple):
    label: str
    points: Sequence[Point]
    colour: str


def interval_plot(groups: Sequence[tuple[str, Sequence[Estimate]]], title: str) -> str:
    """A line an estimate, under its group's name. Each group has the axis, which takes in zero."""
    estimates = [estimate for _, members in groups for estimate in members]
    ticks = _ticks([0, *(end for estimate in estimates for end in estimate.interval)])
    left = 16 + _LETTER * max(len(line) for e in estimates for line in _wrapped(e.label, _LONGEST_LABEL))
    x = _scale(ticks[0], ticks[-1], left, _WIDTH - 14)
    rules: list[str] = []
    parts = [_text((left + _WIDTH - 14) / 2, y := 12, title, "middle", bold=True)]
    for name, members in groups:
        y += _LINE - _LEADING
        for line in _wrapped(name, _LONGEST_HEADING):
            parts.append(_text(2, y := y + _LEADING, line, bold=True))
        top = y + 5
        for label, (value, low, high), colour, hollow in members:
            y += _LINE - _LEADING
            middle = y + _LEADING * (len(lines := _wrapped(label, _LONGEST_LABEL)) + 1) / 2 - 4
            for line in lines:
                parts.append(_text(left - 8, y := y + _LEADING, line, "end"))
            parts += [
                _line(x(low), middle, x(high), middle, colour, 2),
                _dot(x(value), middle, 3.5, colour, f"{value:.2f} [{low:.1f}, {high:.1f}]", hollow),
            ]
        rules += (_line(x(tick), top, x(tick), y + 6, _RULE if tick else GREY) for tick in ticks)
        y += _LINE
        parts += (_text(x(tick), y, f"{tick:g}".replace("-", "−"), "middle") for tick in ticks)
    return _svg(rules + parts, y + 6, f"{title}, with 95% intervals")


def line_plot(
    series: Sequence[Series],
    x_axis: str,
    y_axis: str,
    title: str = "",
    *,
    log_x: bool = False,
    diagonal: bool = False,
) -> str:
    """With `diagonal`, both axes run from 0 to 100, and a line shows where they agree."""
    points = [point for line in series for point in line.points]
    if diagonal:
        points = [Point(0, 0), Point(100, 100)]
    xs, ys = [point.x for point in points], [point.y for point in points]
    x_ticks, y_ticks = _ticks(xs), _ticks([0, *ys])
    warp: Callable[[float], float] = math.log10 if log_x else float
    if log_x:
        first = math.floor(warp(min(xs)))
        x_ticks = [10**power for power in range(first, max(math.ceil(warp(max(xs))), first + 1) + 1)]
    left, right, top, bottom = 48, _WIDTH - 18, 28, 250
    x, y = (
        _scale(warp(x_ticks[0]), warp(x_ticks[-1]), left, right),
        _scale(y_ticks[0], y_ticks[-1], bottom, top),
    )
    parts = [
        _text(2, 14, title, bold=True),
        _text((left + right) / 2, bottom + 32, x_axis, "middle", bold=True),
        f'<g transform="rotate(-90)">{_text(-(top + bottom) / 2, 14, y_axis, "middle", bold=True)}</g>',
    ]
    for tick in x_ticks:
        at = x(warp(tick))
        parts += [_line(at, top, at, bottom, _RULE), _text(at, bottom + 14, f"{tick:g}", "middle")]
    for tick in y_ticks:
        parts += [
            _line(left, y(tick), right, y(tick), _RULE),
            _text(left - 6, y(tick) + 4, f"{tick:g}", "end"),
        ]
    if diagonal:
        parts.append(_line(left, bottom, right, top, GREY))
    key = bottom + 34
    for label, line, colour in series:
        path = " ".join(f"{x(warp(point.x)):.1f},{y(point.y):.1f}" for point in line)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="1.5"/>')
        parts += (_dot(x(warp(point.x)), y(point.y), point.radius, colour, point.note) for point in line)
        parts.append(_dot(left + 4, key + _LINE - 4, 3.5, colour, label))
        for text in _wrapped(label, _LONGEST_HEADING):
            parts.append(_text(left + 14, key := key + _LINE, text))
    return _svg(parts, key + 10, f"{y_axis} against {x_axis}")


def _ticks(values: Sequence[float]) -> list[float]:
    """At most seven round numbers that take in the values."""
    low, high = min(values), max(values)
    if low == high:
        low, high = low - 1, high + 1
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 5 >= high - low)
    return [step * count for count in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    return lambda value: start + (value - low) / (high - low) * (end - start)


def _wrapped(label: str, width: int) -> list[str]:
    """Nothing is left out: two names may differ anywhere."""
    return textwrap.wrap(label, width) or [""]


def _text(x: float, y: float, text: str, anchor: str = "start", bold: bool = False) -> str:
    weight = ' font-weight="bold"' * bold
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{weight}>{escape(text)}</text>'


def _line(x1: float, y1: float, x2: float, y2: float, colour: str, width: int = 1) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" stroke-width="{width}"/>'


def _dot(x: float, y: float, radius: float, colour: str, note: str, hollow: bool = False) -> str:
    paint = f'fill="{"#fff" if hollow else colour}" stroke="{colour}" stroke-width="1.5"'
    return (
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}" {paint}><title>{escape(note)}</title></circle>'
    )


def _svg(parts: Sequence[str], height: float, description: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" role="img" '
        f'aria-label="{escape(description)}" font-family="Helvetica, Arial, sans-serif" font-size="11" '
        f'fill="{_INK}">{"".join(parts)}</svg>'
    )
