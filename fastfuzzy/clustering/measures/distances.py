"""The similarities that fall as a distance grows."""

import math

import numpy as np

from fastfuzzy_kernels import tiles

from ...core.arrays import Array
from ...core.magnitudes import moderated_gaps
from ...core.narrow import extremes
from ...relations.tree import Weights
from ..neighbours import Metric
from .measure import (
    SLACK,
    Finish,
    Given,
    Measure,
    refuse_constant,
    swept,
)

_LONG_ROW = 48  # Columns. From here on, the city-block distance is quicker by minima.


def _distance(given: Given, step: tiles.Step, p: float) -> Measure:
    rows, size = moderated_gaps(given.rows)
    # Dividing by a power of two is exact, and keeps high powers of the gaps from underflowing.
    low, high = extremes(rows)
    _, exponent = math.frexp((high - low).max())
    widest = 2.0**exponent
    rows /= widest

    def finish(raw: Array, _: float, high: float) -> None:
        largest = high ** (1 / p)
        c = given.c * size * widest if given.c and largest else 1 / (largest or 1)  # For these rows
        if given.c is not None and c * largest > SLACK:
            limit = 1 / (largest * widest) / size
            raise refuse_constant(given.c, f"above 0 and at most {limit:.6g}")
        if p > 1:
            raw **= 1 / p
        if given.c:
            raw *= -c
        else:
            raw /= -(largest or 1)
        raw += 1

    metric = Metric(rows, step, math.inf if step is tiles.max_gap else p)
    measure = _by_metric(metric, finish)._replace(gauge=lambda raw: (0, raw.max()))
    if step is tiles.sum_gaps and rows.shape[1] >= _LONG_ROW:
        return measure._replace(raw=_gaps_by_minima(rows), metric=None)
    return measure


def _by_metric(metric: Metric, finish: Finish) -> Measure:
    raw = swept(metric.step, metric.rows, metric.power)
    return Measure(raw, sign=-1.0, finish=finish, metric=metric)


def _gaps_by_minima(rows: Array) -> Weights:
    """Σ|x − y| is Σx + Σy − 2Σmin, a third less work; shifted to 0, r loses no digit."""
    rows -= rows.min(axis=0)
    minima = swept(tiles.sum_min, rows, 2.0)
    sums = rows.cumsum(axis=1)[:, -1].copy()

    def raw(r: slice, c: slice) -> Array:
        gaps = minima(r, c)
        np.subtract(sums[r, None], gaps, out=gaps)
        return np.add(gaps, sums[c], out=gaps)

    return raw


def euclidean(given: Given) -> Measure:
    return _distance(given, tiles.sum_squares, 2.0)


def cityblock(given: Given) -> Measure:
    return _distance(given, tiles.sum_gaps, 1.0)


def chebyshev(given: Given) -> Measure:
    return _distance(given, tiles.max_gap, 1.0)


def minkowski(given: Given) -> Measure:
    whole_powers = {1.0: tiles.sum_gaps, 2.0: tiles.sum_squares, 3.0: tiles.sum_cubes}
    return _distance(given, whole_powers.get(given.p, tiles.sum_powers), given.p)


def abs_exponent(given: Given) -> Measure:
    rows, size = moderated_gaps(given.rows)

    def finish(d: Array, *_: float) -> None:
        with np.errstate(over="ignore"):
            np.exp(-d * size, out=d)

    return _by_metric(Metric(rows, tiles.sum_gaps, 1.0), finish)


def abs_reciprocal(given: Given) -> Measure:
    rows, size = moderated_gaps(given.rows)

    def finish(d: Array, nearest: float, _: float) -> None:
        if given.c is not None and given.c / size > nearest * SLACK:
            raise refuse_constant(given.c, f"above 0 and at most {nearest * size:.6g}")
        c = nearest if given.c is None else max(given.c / size, math.ulp(0))
        c = c if c < math.inf else 1
        np.divide(c, np.maximum(d, c), out=d)

    def gauge(d: Array) -> tuple[float, float]:
        return d.min() or d.min(where=d > 0, initial=np.inf), 0

    return _by_metric(Metric(rows, tiles.sum_gaps, 1.0), finish)._replace(gauge=gauge)
