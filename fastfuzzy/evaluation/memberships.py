"""R as it is given: memberships, or counts of votes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.cells import amount_of
from ..core.errors import InputError, in_shell, option
from ..core.form import Form
from ..core.table import Name
from ..core.types import Data
from ..inputs.arrays import unmasked
from .evidence import Block, Evidence

_LARGEST_MEMBERSHIP = 1 + 1e-9  # With rounding
_AFTER_VOTES = re.compile(r"(?<=\d) *(?:[人票]|[(（][\d.]+%[)）])$")
_MOST_VOTES = 1e300  # That can still be added up


@dataclass(frozen=True, kw_only=True)
class Given(Evidence):
    """Memberships or votes."""

    cube: Array  # Objects by factors by grades

    def block(self, some: slice) -> Block:
        are_votes = self.source == "votes"
        rows = np.array(self.cube[some].transpose(1, 2, 0), order="C")
        is_blank = np.isnan(rows)
        known = ~is_blank.all(axis=1)
        largest = _MOST_VOTES if are_votes else _LARGEST_MEMBERSHIP
        is_wrong = (rows < 0) | (rows > largest) | (is_blank & known[:, None])
        if is_wrong.any():
            factor, grade, k = np.argwhere(is_wrong)[0]
            whose = "" if self.is_single else f" of object {self.objects[some][k]}"
            raise InputError(
                f"Factor {self.factors[factor]}{whose} has {rows[factor, grade, k]:g}. Memberships "
                f"lie from 0 to 1. For counts, use {option(votes=True)}; for measurements, give "
                f"their limits with {_limits_option()}."
            )
        rows[is_blank] = 0
        if are_votes:
            totals = rows.sum(axis=1, keepdims=True)
            rows /= np.where(totals > 0, totals, 1)
            known = totals[:, 0] > 0
        return Block(np.abs(rows, out=rows), known)  # abs, since -0.0 is 0

    def amounts(self) -> list[Array]:
        return [rows.sum(axis=1) for rows in self.block(slice(None)).memberships]


def from_memberships(data: Any, votes: bool) -> Given:
    """Take R as it is, or from counts of votes."""
    return _from_form(data, votes) if isinstance(data, Form) else _from_array(data, votes)


def _from_array(data: Data, votes: bool) -> Given:
    try:
        cube = np.asarray(unmasked(data), float)
    except (TypeError, ValueError):
        raise InputError("R must be numbers, in rows of equal length.") from None
    if cube.ndim not in (2, 3) or not cube.size:
        raise InputError(
            f"R is factors by grades, or one such matrix for each object, not {cube.shape}."
        )
    is_single = cube.ndim == 2
    if is_single:
        cube = cube[None]
    n_objects, n_factors, n_grades = cube.shape
    return Given(
        objects=range(n_objects),
        factors=range(n_factors),
        grades=range(n_grades),
        source="votes" if votes or _are_votes(cube) else "given",
        notes=(),
        is_single=is_single,
        cube=cube,
    )


def _from_form(form: Form, votes: bool) -> Given:
    owners = form.objects or [""] * len(form.factors)
    objects = _numbered(owners)
    factors = _numbered(form.factors)
    cube = np.full((len(objects), len(factors), len(form.grades)), np.nan)
    seen = set()
    for owner, factor, cells in zip(owners, form.factors, form.cells, strict=True):
        amounts = [amount_of(_AFTER_VOTES.sub("", cell)) for cell in cells]
        if None in amounts:
            raise InputError(
                f"For {factor}, '{cells[amounts.index(None)]}' is not a number. If the file holds "
                f"measurements, give their limits with {_limits_option()}."
            )
        if (owner, factor) in seen:
            raise InputError(
                f"The factor {factor} comes twice. Rename one, or add a column 'object'."
            )
        seen.add((owner, factor))
        row = np.array(amounts)
        if not np.isnan(row).all():  # Beside other numbers, a blank is a grade that nobody chose.
            cube[objects[owner], factors[factor]] = np.nan_to_num(row)
    return Given(
        objects=list(objects),
        factors=list(factors),
        grades=form.grades,
        source="votes" if votes or _are_votes(cube) else "given",
        notes=form.notes,
        is_single=form.objects is None,
        cube=cube,
    )


def _numbered(names: Iterable[Name]) -> dict[Name, int]:
    return {name: k for k, name in enumerate(dict.fromkeys(names))}


def _are_votes(cube: Array) -> bool:
    """Tell counts, or percentages, from memberships with a slip in them."""
    if not np.fmax.reduce(cube, axis=None) > 1:
        return False
    filled = np.nan_to_num(cube)
    is_percent = np.isclose(filled.sum(axis=2), 100, atol=1) | ~filled.any(axis=2)
    return bool(is_percent.all() or (filled % 1 == 0).all())


def _limits_option() -> str:
    return option(limits="FILE" if in_shell.get() else ...)
