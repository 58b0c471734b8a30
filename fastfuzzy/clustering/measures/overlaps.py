"""The similarities that are the share that two rows have in common."""

from collections.abc import Callable

import numpy as np

from fastfuzzy_kernels import tiles

from ...core.arrays import Array
from ...core.errors import InputError, option
from ...core.magnitudes import moderated
from ..matrices import jaccard_matrix
from ..presence import as_bits
from .measure import (
    Given,
    Measure,
    quotient,
    swept,
    with_twins,
)


def _shared(rows: Array, whole: Callable[[Array, slice, slice], Array]) -> Measure:
    """Give Σmin over the amount that `whole` finds."""
    if rows.min() < 0:
        raise InputError(
            f"This similarity needs data with no negative value. Use {option(scale='range')}, or a "
            f"distance such as {option(similarity='cityblock')}."
        )
    minima = swept(tiles.sum_min, rows)

    def raw(r: slice, c: slice) -> Array:
        shared = minima(r, c)
        return quotient(shared, whole(shared, r, c))

    return Measure(with_twins(rows, raw))


def _is_binary(values: Array) -> bool:
    return bool(np.count_nonzero(values == 0) + np.count_nonzero(values == 1) == values.size)


def max_min(given: Given) -> Measure:
    if _is_binary(given.rows[0]) and _is_binary(given.rows):
        return jaccard(given._replace(rows=as_bits(given.rows == 1)))
    rows, _ = moderated(given.rows)
    sums = rows.sum(axis=1)

    def maxima(shared: Array, r: slice, c: slice) -> Array:
        both = sums[r, None] + sums[c]
        return np.subtract(both, shared, out=both)

    return _shared(rows, maxima)


def arithmetic_min(given: Given) -> Measure:
    rows, _ = moderated(given.rows)
    halves = rows.sum(axis=1) / 2
    return _shared(rows, lambda _, r, c: halves[r, None] + halves[c])


def geometric_min(given: Given) -> Measure:
    rows, _ = moderated(given.rows)
    means = swept(tiles.sum_product, np.sqrt(np.abs(rows)))
    return _shared(rows, lambda _, r, c: means(r, c))


def jaccard(given: Given) -> Measure:
    """The rows are bits. Two that have none are alike."""
    common = swept(tiles.common_bits, given.rows)
    sizes = np.bitwise_count(given.rows).sum(axis=1, dtype=np.int64)

    def raw(rows: slice, columns: slice) -> Array:
        both = common(rows, columns).view(np.int64)
        either = sizes[rows, None] + sizes[columns] - both
        return np.divide(both, either, out=np.ones(both.shape), where=either > 0)

    return Measure(raw, whole=lambda: jaccard_matrix(given.rows, sizes, given.work))
