"""R from measurements, by where each lies among its factor's limits."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.form import Form
from ..core.report import Text
from ..core.table import Name, Table
from ..core.types import Data
from ..inputs.api import as_measurements
from ..inputs.arrays import unmasked
from ..inputs.frames import is_pandas
from .codes import ask_about_negatives, without_codes
from .evidence import Block, Evidence, Worst
from .limits import (
    Side,
    are_unsigned,
    best_first,
    by_worse_ends,
    closed,
    goodness,
    grade_factor,
    parse_limits,
)
from .matching import Match, match_columns

Limits: TypeAlias = "Form | Mapping[Name, Sequence[object]] | Data"
Codes: TypeAlias = str | float | Collection[str | float]

_MOST_LIMITS = 100
_BY_ENDS = Text(
    "Where grades are ranges that follow one another, each one's limit is its worse end.",
    "等级为首尾相接的区间时，以各区间较差的一端为限值。",
)


@dataclass(frozen=True, kw_only=True)
class Measured(Evidence):
    """Measurements, with their limits."""

    values: Array  # Factors by objects
    sides: Sequence[list[Side]]  # Each factor's limits
    matches: Sequence[Match]
    unused: Sequence[Name]  # Columns of measurements that have no limits
    preparation: Sequence[Text]  # What reading did to the measurements

    def block(self, some: slice) -> Block:
        measured = self.values[:, some]
        memberships = np.empty((len(self.factors), len(self.grades), measured.shape[1]))
        places = [
            grade_factor(values, sides, out)
            for values, sides, out in zip(measured, self.sides, memberships, strict=True)
        ]
        grades = np.array([place.grade for place in places])
        positions = np.array([place.position for place in places])
        # The position only breaks ties of grade, and fmax puts a missing factor last.
        n_limits = len(self.sides[0][0].limits)
        badness = np.fmax(grades + positions / (n_limits + 1), -1)
        for row, values, sides in zip(badness, measured, self.sides, strict=True):
            for side in sides:  # Past the last limit, all positions are the same.
                row += side.excess(values)
        worst = Worst(factors=badness.argmax(axis=0), grades=grades.max(axis=0))
        return Block(memberships, ~np.isnan(measured), worst)

    def amounts(self) -> list[Array]:
        turned = (
            goodness(row[~np.isnan(row)], sides)
            for row, sides in zip(self.values, self.sides, strict=True)
        )
        return [row - row.min(initial=np.inf) for row in turned]

    @cached_property
    def known(self) -> Array:
        return ~np.isnan(self.values)


class _Stated(NamedTuple):
    """Limits as they are written, from the best grade."""

    factors: list[Name]
    rows: Sequence[Sequence[object]]
    n_limits: int
    grades: Sequence[Name] = ()
    units: Mapping[Name, str] = {}
    notes: tuple[Text, ...] = ()


def from_limits(
    data: object,
    limits: Limits,
    grades: Sequence[Name] | None,
    na: Codes | None,
    allow_negative: bool,
) -> Measured:
    """Match measurements with their limits."""
    stated = _stated(limits)
    factors = stated.factors
    n_limits = stated.n_limits
    grades = grades or stated.grades or range(n_limits)
    table, is_single = _table(data, n_factors=len(factors))
    if not factors or len(set(factors)) < len(factors):
        raise InputError("The limits need one row for each factor, and each factor only once.")
    if len(grades) - n_limits not in (0, 1) or n_limits > _MOST_LIMITS:
        raise InputError(
            f"There are {n_limits} limits, so give {n_limits} or {n_limits + 1} grades."
        )

    parsed = [
        parse_limits(factor, cells, n_limits)
        for factor, cells in zip(factors, stated.rows, strict=True)
    ]
    headings = [
        f"{name} ({table.units[name]})" if name in table.units else name for name in table.columns
    ]
    matches = match_columns(factors, headings, stated.units)
    sides = [
        [side.like_measurements(match.power, table.values.dtype) for side in own]
        for own, match in zip(parsed, matches, strict=True)
    ]
    columns = [match.column for match in matches]

    table = without_codes(table, na)
    if not allow_negative:
        positive = [k for k, own in zip(columns, sides, strict=True) if are_unsigned(own)]
        ask_about_negatives(table, positive, na)
    return Measured(
        objects=table.rows,
        factors=factors,
        grades=grades,
        source="limits",
        notes=(*table.notes, *stated.notes),
        is_single=is_single,
        left_out=list(table.left_out),
        index=table.index,
        values=table.to_numpy().T[columns].astype(float, copy=False),
        sides=sides,
        matches=matches,
        preparation=table.preparation[:-1],  # The last step counts unused columns too.
        unused=[name for k, name in enumerate(table.columns) if k not in columns],
    )


def _stated(limits: Any) -> _Stated:
    if not isinstance(limits, Form):
        by_factor = limits if isinstance(limits, Mapping) else dict(enumerate(limits))
        n_limits = max(map(len, by_factor.values()), default=0)
        return _Stated(list(by_factor), list(by_factor.values()), n_limits)
    form = best_first(limits)
    ends = [by_worse_ends(cells) for cells in form.cells]
    rows = [closed(cells) for cells in ends]
    has_last_limit = any(cells[-1] for cells in rows)
    return _Stated(
        factors=list(form.factors),
        rows=rows,
        n_limits=len(form.grades) if has_last_limit else len(form.grades) - 1,
        grades=form.grades,
        units=form.units,
        notes=form.notes if ends == list(form.cells) else (*form.notes, _BY_ENDS),
    )


def _table(data: Any, n_factors: int) -> tuple[Table, bool]:
    """Take the measurements, and tell whether they are those of a single object."""
    if isinstance(data, Mapping) or (is_pandas(data) and data.ndim == 1 and n_factors > 1):
        numbers = {name: value for name, value in data.items() if isinstance(value, Real)}
        return Table(np.array([list(numbers.values())], float), list(numbers), range(1)), True
    is_single = not hasattr(data, "columns") and np.ndim(data) == 1 and len(data) == n_factors
    if is_single:
        data = np.asarray(unmasked(data))[None]
    return as_measurements(data, "keep"), is_single
