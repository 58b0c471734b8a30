"""The similarities that are a product of two rows."""

import numpy as np
from numpy.typing import DTypeLike

from fastfuzzy_kernels import tiles
from fastfuzzy_kernels.profiles import profile

from ...core.arrays import Array, frozen
from ...core.magnitudes import moderated
from ..matrices import cosine_matrix, dot_matrix
from ..twins import twin_kinds
from .measure import (
    SLACK,
    Given,
    Measure,
    quotient,
    refuse_constant,
    swept,
    to_unit,
    with_kinds,
    with_twins,
)

_HUGE = 1e300


def _profiles(rows: Array, *, centres: bool, is_unit: bool, dtype: DTypeLike = float) -> Array:
    out = np.empty(rows.shape, dtype)
    profile(frozen(rows), centres, is_unit, np.empty(rows.shape[1]), out)
    return out


def _extremes(raw: Array) -> tuple[float, float]:
    return raw.min(), raw.max()


def _shift_to_unit(raw: Array, *_: float) -> None:
    to_unit(raw, -1, 1)


def _cosine_of(
    given: Given, *, centres: bool, is_signed: bool, is_absolute: bool = False
) -> Measure:
    dtype = float if given.signed == "range" else given.dtype  # A narrow range magnifies rounding.
    units = _profiles(given.rows, centres=centres, is_unit=True, dtype=dtype)
    if is_absolute:
        np.abs(units, out=units)
    kinds = twin_kinds(given.rows)
    raw = with_kinds(kinds, swept(tiles.sum_product, units))
    if given.signed == "range":
        return Measure(raw, finish=to_unit, gauge=_extremes)

    def whole() -> Array:
        matrix = cosine_matrix(units, -1 if is_signed else 0, given.work)
        if kinds is not None:
            for row in np.flatnonzero(np.bincount(kinds)[kinds] > 1):
                np.copyto(matrix[row], 1, where=kinds == kinds[row])
        return matrix

    measure = Measure(raw, whole=whole)
    return measure._replace(finish=_shift_to_unit) if is_signed else measure


def cosine(given: Given) -> Measure:
    return _cosine_of(given, centres=False, is_signed=given.rows.min() < 0)


def correlation(given: Given) -> Measure:
    return _cosine_of(given, centres=True, is_signed=True)


def abs_correlation(given: Given) -> Measure:
    shifted = given._replace(signed="shift")
    return _cosine_of(shifted, centres=True, is_signed=False, is_absolute=True)


def dot(given: Given) -> Measure:
    rows, size = moderated(given.rows)
    is_signed = rows.min() < 0

    def ends(low: float, high: float) -> tuple[float, float]:
        largest = max(high, -low)
        c = largest if given.c is None else min(given.c / size / size, _HUGE)
        if given.c is not None and c * SLACK < largest:
            raise refuse_constant(given.c, f"at least {largest * size * size:.6g}")
        c = c or 1
        return (low, high) if given.signed == "range" else (-c if is_signed else 0, c)

    def finish(raw: Array, low: float, high: float) -> None:
        zero, one = ends(low, high)
        to_unit(raw, zero, one)

    def whole() -> Array:
        # Rounding must not refuse a c, nor be magnified by a narrow range.
        dtype = given.dtype if given.c is None and given.signed == "shift" else float
        return dot_matrix(rows.astype(dtype, copy=False), ends, given.work)

    return Measure(swept(tiles.sum_product, rows), finish=finish, gauge=_extremes, whole=whole)


def nonparametric(given: Given) -> Measure:
    signs = np.sign(_profiles(given.rows, centres=True, is_unit=False))
    balance = swept(tiles.sum_product, signs)
    count = swept(tiles.sum_product, np.abs(signs))
    raw = with_twins(given.rows, lambda r, c: quotient(balance(r, c), count(r, c)))
    return Measure(raw, finish=_shift_to_unit)
