"""One iteration of any of the c-means family, in one pass and with no n x c matrix.

The data lies in chunks of `CHUNK` samples, transposed, so that samples fill the lanes. A chunk has
a row for each variable, one of ones, and one of the samples' weights. While it is in cache, a
`measure` step gives its distances, these become memberships, and a `gather` step adds its share
of the next classes.

Memberships come from ratios to the least distance, which lie in [0, 1]: nothing overflows as m
nears 1, and no distance needs a floor. With r that ratio and u = t / s, where t = r^(1/(m-1)) and
s sums t, the pull u^m is u·r·s^(1-m), so a cell takes one power, not two.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from .elementary import exp2, log2, power
from .jit import Array, helper, kernel
from .simd import REGISTER, Vector, convert, fma, lane_sum, load, prefetch, splat, store, where
from .tiles import TILE_BYTES, TILE_ROWS, sum_gaps, sum_product, sum_squares, tiler

CHUNK = 192  # Not a power of two, or a chunk's rows would compete for the same cache sets.
_WIDTH = 2 * REGISTER
_LN_2 = math.log(2)
_squares_tile = tiler(sum_squares)
_gaps_tile = tiler(sum_gaps)
_products_tile = tiler(sum_product)

Measure = Callable[[Array, Array, Array, Array, Array], None]
Power = Callable[[Vector, float, Array], Vector]
Gather = Callable[[Array, int, Array, Array, Array, Array], None]


@helper
def euclidean(chunk: Array, centres: Array, _: Array, __: Array, cells: Array) -> None:
    """Measure squared distances."""
    depth = centres.shape[1]
    for c in range(0, len(centres), TILE_ROWS):
        for s in range(0, CHUNK, TILE_BYTES // chunk.itemsize):
            _squares_tile(centres, c, 0, chunk, s, depth, 0.0, False, cells, c * CHUNK + s)


@helper
def cityblock(chunk: Array, centres: Array, _: Array, __: Array, cells: Array) -> None:
    """Measure sums of absolute differences."""
    depth = centres.shape[1]
    one = chunk[depth, 0]
    for c in range(0, len(centres), TILE_ROWS):
        for s in range(0, CHUNK, TILE_BYTES // chunk.itemsize):
            _gaps_tile(centres, c, 0, chunk, s, depth, one, False, cells, c * CHUNK + s)


@helper
def as_given(chunk: Array, centres: Array, _: Array, __: Array, cells: Array) -> None:
    """Take the variables themselves as the distances."""
    for at in range(0, len(centres) * CHUNK, _WIDTH // chunk.itemsize):
        store(cells, at, load(chunk, at, _WIDTH))


@helper
def mahalanobis(chunk: Array, centres: Array, shapes: Array, scratch: Array, cells: Array) -> None:
    """Measure `‖A·(x, 1)‖² + b`. A shape is an upper-triangular A, over a row that ends in b."""
    depth = centres.shape[1]
    lanes = TILE_BYTES // chunk.itemsize
    for c in range(len(centres)):
        factor = shapes[c, :-1]
        for s in range(0, CHUNK, lanes):
            total = splat(shapes[c, -1, depth], TILE_BYTES)
            for i in range(0, len(factor), TILE_ROWS):
                lane = i * CHUNK + s
                _products_tile(factor, i, i, chunk, lane, depth + 1 - i, 0.0, False, scratch, 0)
                for row in range(min(TILE_ROWS, len(factor) - i)):
                    along = load(scratch, row * CHUNK, TILE_BYTES)
                    total = fma(along, along, total)
            store(cells, c * CHUNK + s, total)


@helper
def log_gaussian(chunk: Array, centres: Array, shapes: Array, scratch: Array, cells: Array) -> None:
    """Measure as `mahalanobis` does, and have the result taken as the distance's logarithm."""
    mahalanobis(chunk, centres, shapes, scratch, cells)


@helper
def unchanged(ratios: Vector, _: float, like: Array) -> Vector:
    """Raise to the power 1, which is all that m = 2 needs."""
    return ratios


@helper
def raised(ratios: Vector, exponent: float, like: Array) -> Vector:
    """Raise to any power."""
    return convert(power(convert(ratios, np.float64), exponent), like.dtype)


@helper
def _ratio(least: Vector, distance: Vector, one: Vector) -> Vector:
    return where(distance == least, one, least / distance)


@helper
def _ratio_of_logs(least: Vector, distance: Vector, _: Vector) -> Vector:
    return exp2((least - distance) / _LN_2)


@helper
def _loss(least: Vector, shrink: Vector) -> Vector:
    return least * shrink


@helper
def _log_loss(least: Vector, shrink: Vector) -> Vector:
    return fma(log2(shrink), _LN_2, least)


@helper
def means(chunk: Array, _: int, __: Array, pulls: Array, ___: Array, sums: Array) -> None:
    """Gather `Σ pull·(x, 1)` for each class, in the rows of `sums[0]`."""
    _accumulate(chunk, pulls, sums[0], False)


@helper
def scatters(
    chunk: Array, _: int, centres: Array, pulls: Array, scratch: Array, sums: Array
) -> None:
    """Gather the upper triangle of `Σ pull·y·yᵀ` for each class, where y is (x − centre, 1).

    Sums about the origin would cost less, and lose the digits of a tight class.
    """
    depth = centres.shape[1]
    offsets = scratch[: len(scratch) // 2]
    pulled = scratch[len(scratch) // 2 :]
    for c in range(len(centres)):
        for k in range(depth + 1):
            origin = centres[c, k] if k < depth else 0.0
            for s in range(0, CHUNK, _WIDTH // chunk.itemsize):
                offset = load(chunk, k * CHUNK + s, _WIDTH) - origin
                store(offsets, k * CHUNK + s, offset)
                store(pulled, k * CHUNK + s, offset * load(pulls, c * CHUNK + s, _WIDTH))
        _accumulate(offsets, pulled, sums[c], True)


@helper
def each_pull(_: Array, number: int, centres: Array, pulls: Array, __: Array, sums: Array) -> None:
    """Keep every pull, by chunk, sample and class."""
    kept = sums[number]
    for s in range(CHUNK):
        for c in range(len(centres)):
            kept[s, c] = pulls[c, s]


@cache
def iterator(measure: Measure, to_power: Power, gather: Gather) -> Callable[..., float]:
    """Specialise the pass for one of each kind of step."""
    ratio_of = _ratio_of_logs if measure is log_gaussian else _ratio
    loss_of = _log_loss if measure is log_gaussian else _loss

    @kernel
    def iterate(
        chunks: Array,
        centres: Array,
        shapes: Array,
        rivals: Array,
        m: float,
        work: Array,
        scratch: Array,
        sums: Array,
        u: Array,
    ) -> float:
        """Gather into `sums`, write memberships if `u` has rows, and return the objective.

        A rival is a class at one distance from every sample. The classes share each sample with
        the one rival; or, if each has its own, with that alone.
        """
        n_centres, depth = centres.shape
        n_sharing = 1 if len(rivals) > 1 else n_centres
        cells = work[0]
        shares = work[1]
        objective = 0.0
        one = splat(chunks.dtype.type(1), _WIDTH)
        for number in range(len(chunks)):
            chunk = chunks[number]
            measure(chunk, centres, shapes, scratch, cells)

            losses = one - one
            for first in range(0, n_centres, n_sharing):
                end = (first + n_sharing) * CHUNK
                for s in range(0, CHUNK, _WIDTH // chunks.itemsize):
                    start = first * CHUNK + s
                    least = load(cells, start, _WIDTH)
                    for at in range(start + CHUNK, end, CHUNK):
                        least = min(least, load(cells, at, _WIDTH))
                    total = one - one
                    if len(rivals):
                        rival = splat(rivals[first], _WIDTH)
                        least = min(least, rival)
                        total = to_power(ratio_of(least, rival, one), 1 / (m - 1), cells)
                    for at in range(start, end, CHUNK):
                        ratio = ratio_of(least, load(cells, at, _WIDTH), one)
                        share = to_power(ratio, 1 / (m - 1), cells)
                        if len(u):
                            store(shares, at, share)
                        store(cells, at, share * ratio)
                        total += share
                    inverse = one / total
                    for line in range(0, _WIDTH // chunks.itemsize, 64 // chunks.itemsize):
                        prefetch(chunk[depth + 1], chunk.size + s + line)
                    weight = load(chunk[depth + 1], s, _WIDTH)
                    shrink = to_power(inverse, m - 1, cells)
                    losses = fma(loss_of(least, shrink), weight, losses)
                    factor = shrink * weight * inverse
                    for at in range(start, end, CHUNK):
                        store(cells, at, load(cells, at, _WIDTH) * factor)
                        if len(u):
                            store(shares, at, load(shares, at, _WIDTH) * inverse)
            objective += lane_sum(losses)

            gather(chunk, number, centres, cells, scratch, sums)
            for s in range(min(CHUNK, len(u) - number * CHUNK)):
                for c in range(n_centres):
                    u[number * CHUNK + s, c] = shares[c, s]
        return objective

    return iterate


@helper
def _accumulate(chunk: Array, weights: Array, sums: Array, upper: bool) -> None:
    """Add `weights @ chunk.T` to `sums`, four rows by two columns at a time."""
    for k in range(0, sums.shape[1], 2):
        for c in range(0, min(len(sums), k + 2) if upper else len(sums), 4):
            a0 = a1 = a2 = a3 = b0 = b1 = b2 = b3 = splat(chunk.dtype.type(0), REGISTER)
            for s in range(0, CHUNK, REGISTER // chunk.itemsize):
                x, y = load(chunk, k * CHUNK + s, REGISTER), load(chunk[k + 1], s, REGISTER)
                if c == 0 and not upper:  # The next chunk
                    prefetch(chunk, chunk.size + k * CHUNK + s)
                    prefetch(chunk, chunk.size + (k + 1) * CHUNK + s)
                w0, w1 = load(weights[c], s, REGISTER), load(weights[c + 1], s, REGISTER)
                w2, w3 = load(weights[c + 2], s, REGISTER), load(weights[c + 3], s, REGISTER)
                a0, a1, a2, a3 = fma(w0, x, a0), fma(w1, x, a1), fma(w2, x, a2), fma(w3, x, a3)
                b0, b1, b2, b3 = fma(w0, y, b0), fma(w1, y, b1), fma(w2, y, b2), fma(w3, y, b3)
            for row, (a, b) in enumerate(((a0, b0), (a1, b1), (a2, b2), (a3, b3))):
                sums[c + row, k] += lane_sum(a)
                sums[c + row, k + 1] += lane_sum(b)
