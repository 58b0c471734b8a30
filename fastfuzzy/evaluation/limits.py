"""Grade limits: from measurements to memberships."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import DTypeLike

from ..core.arrays import Array
from ..core.cells import HALF_WIDTH, amount_of, text_of
from ..core.errors import InputError, listed
from ..core.form import Form
from ..core.table import Name

_SCALES = (
    "i ii iii iv v vi vii".split(),
    list("一二三四五六七"),
    list("优良中差劣"),
    "excellent good fair poor bad".split(),
)
_BAND = re.compile(r"(-?[\d.,]+)\s*(?:-|–|—|~|〜|\.\.|to|至)\s*(-?[\d.,]+)")
_BOUND = re.compile(r"(?P<mark>[<>≤≥≦≧]?)=?\s*(?P<amount>.*)")
_GRADE_WORDS = re.compile(r"(?i)grade|class|[类级等\s]")
_DIRECTIONS = dict.fromkeys("<≤≦", 1) | dict.fromkeys(">≥≧", -1)


class Place(NamedTuple):
    """Where some values lie among a factor's limits. Both count from 0."""

    grade: Array  # The first whose limit holds
    position: Array  # Between grades


class Side(NamedTuple):
    """Rising upper limits on `sign * x`, one for each grade from the best."""

    sign: float
    limits: Array

    def like_measurements(self, power: int, dtype: DTypeLike) -> "Side":
        """Put the limits in the measurements' unit, and round them as the measurements are."""
        # Multiplying by 10**power would round, and a value on a limit could then miss it.
        moved = [float(Decimal(str(limit)).scaleb(power)) for limit in self.limits]
        return Side(self.sign, np.array(moved, dtype).astype(float))

    def excess(self, values: Array) -> Array:
        """Give how far values pass the last limit, as a share of it; 0 if they do not."""
        last = self.limits[-1]
        with np.errstate(over="ignore", invalid="ignore"):
            shares = values - self.sign * last
            shares *= self.sign / (abs(last) or 1)
        return np.fmax(shares, 0, out=shares)

    def place(self, values: Array) -> Place:
        """Place values among the limits."""
        signed = self.sign * values
        limits = self.limits
        grade = np.zeros(len(signed), np.uint8)
        for limit in limits:
            grade += signed > limit
        # Each grade has a stretch. The first and last are endless, so a position stays put in them.
        lows = np.r_[limits[0], limits]
        widths = np.r_[np.inf, np.diff(limits), np.inf]
        bases = np.r_[0, np.arange(len(limits))]
        with np.errstate(divide="ignore", invalid="ignore"):
            return Place(grade, bases[grade] + (signed - lows[grade]) / widths[grade])


def by_worse_ends(cells: Sequence[str]) -> Sequence[str]:
    """Turn ranges that follow one another, as `<35`, `35-75` and `>75` do, into limits."""
    texts = [cell.translate(HALF_WIDTH) for cell in cells]
    spans = [span for span in map(_span, texts) if span]
    if len(spans) < len(texts) or not any(map(_BAND.fullmatch, texts)):
        return cells
    steps = list(pairwise(spans))
    if all(before.high <= after.low for before, after in steps):
        ends = [(span.high, "≤") for span in spans]
    elif all(before.low >= after.high for before, after in steps):
        ends = [(span.low, "≥") for span in spans]
    else:
        return cells
    return [f"{mark}{end!r}" if math.isfinite(end) else "" for end, mark in ends]


class _Span(NamedTuple):
    low: float
    high: float


def _span(text: str) -> _Span | None:
    if band := _BAND.fullmatch(text):
        ends = [end for end in map(amount_of, band.groups()) if end is not None]
        return _Span(min(ends), max(ends)) if len(ends) == 2 else None
    bound = _BOUND.fullmatch(text)
    if not bound or not bound["mark"] or (end := amount_of(bound["amount"])) is None:
        return None
    return _Span(-math.inf, end) if _DIRECTIONS[bound["mark"]] > 0 else _Span(end, math.inf)


def closed(cells: Sequence[str]) -> Sequence[str]:
    """Blank a last limit that only says "the rest", as `<6` does after `≥6`."""
    before, last = (_BOUND.fullmatch(cell.translate(HALF_WIDTH)) for cell in cells[-2:])
    if not (before and last and last["mark"] and before["amount"] == last["amount"]):
        return cells
    is_same_way = _DIRECTIONS.get(before["mark"]) == _DIRECTIONS[last["mark"]]
    return cells if is_same_way else [*cells[:-1], ""]


def parse_limits(factor: Name, cells: Sequence[object], n_grades: int) -> list[Side]:
    """Read one factor's limits: rising, falling, or bands such as `6-9`, which have two sides."""
    texts = [text for text in map(_text, list(cells)[:n_grades]) if text]
    bands = [band.groups() for band in map(_BAND.fullmatch, texts) if band]
    bounds = [bound for bound in map(_BOUND.fullmatch, texts) if bound]
    is_band = bool(texts) and len(bands) == len(texts)
    if len(texts) == 1:  # One band, as in a merged cell, holds for every grade.
        bands *= n_grades
    written = bands if is_band else [(bound["amount"],) for bound in bounds]
    numbers = np.array([[amount_of(text) for text in row] for row in written], float)
    if len(numbers) != n_grades or np.isnan(numbers).any():
        raise InputError(
            f"The limits of {factor} must be a number for each of {n_grades} grades, or a band "
            f"such as 6-9, not: {listed(texts) or 'nothing'}."
        )
    if is_band:
        sides = [Side(-1, -numbers[:, 0]), Side(1, numbers[:, 1])]
    else:
        sign = _direction([bound["mark"] for bound in bounds], numbers[:, 0])
        sides = [Side(sign, sign * numbers[:, 0])]
    is_reversed = is_band and (numbers[:, 0] > numbers[:, 1]).any()
    if is_reversed or any(side.sign == 0 or (np.diff(side.limits) < 0).any() for side in sides):
        raise InputError(
            f"The limits of {factor} ({listed(texts)}) must rise, fall or widen from the best "
            "grade to the worst, and agree with any ≤ or ≥. If they are all equal, write one of "
            "those. Each factor's limits stand in one row."
        )
    return sides


def _text(cell: object) -> str:
    if isinstance(cell, tuple | list):
        return "~".join(map(str, cell))
    return text_of(cell).translate(HALF_WIDTH)


def _direction(marks: Sequence[str], limits: Array) -> float:
    """Give 1 for upper limits and -1 for lower ones; 0 if nothing tells, or the marks disagree."""
    marked = {_DIRECTIONS[mark] for mark in marks if mark}
    if len(marked) > 1:
        return 0
    return marked.pop() if marked else float(np.sign(limits[-1] - limits[0]))


def best_first(form: Form) -> Form:
    """Turn a form of limits round if its grades are headed from the worst, as V to I are."""
    names = [_GRADE_WORDS.sub("", normalize("NFKC", str(name))).lower() for name in form.grades]
    for scale in _SCALES:
        ranks = [scale.index(name) for name in names if name in scale]
        if len(ranks) == len(names) and ranks == sorted(set(ranks), reverse=True):
            cells = [row[::-1] for row in form.cells]
            scores = form.scores and form.scores[::-1]
            return replace(form, grades=form.grades[::-1], cells=cells, scores=scores)
    return form


def are_unsigned(sides: list[Side]) -> bool:
    """Tell whether none of a factor's limits is below 0."""
    return all((side.sign * side.limits >= 0).all() for side in sides)


def grade_factor(values: Array, sides: list[Side], memberships: Array) -> Place:
    """Fill one factor's memberships, grades by objects. Give where its values lie.

    A value between two limits is shared between their grades. One past the last limit belongs to
    the grade beyond them if there is one, and else to the last.
    """
    grade, position = sides[0].place(values)
    for side in sides[1:]:  # The worse side of a band counts.
        other = side.place(values)
        grade = np.maximum(grade, other.grade)
        position = np.maximum(position, other.position)
    n_limits = len(sides[0].limits)
    if len(memberships) > n_limits:
        position[grade == n_limits] = n_limits
    for k, row in enumerate(memberships):
        np.abs(np.subtract(position, k, out=row), out=row)
        np.fmax(np.subtract(1, row, out=row), 0, out=row)  # fmax turns a missing value into 0.
    return Place(grade, position)


def goodness(values: Array, sides: list[Side]) -> Array:
    """Turn measurements so that more is better."""
    if len(sides) == 1:
        return -sides[0].sign * values
    lower, upper = sides
    middle = (upper.limits[0] - lower.limits[0]) / 2  # The lower limits are held negated.
    return -np.abs(values - middle)
