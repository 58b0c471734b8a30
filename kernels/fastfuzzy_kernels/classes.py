"""What c-means needs beside its pass, on the same chunks: distances, medians and silhouettes."""

import numpy as np

from .cmeans import CHUNK
from .jit import Array, helper, kernel
from .simd import REGISTER, lane_sum, load, prefetch, splat, store, where
from .tiles import TILE_BYTES, TILE_ROWS, sum_squares, tiler

LANES = REGISTER // 8
_AHEAD = 24
_squares_tile = tiler(sum_squares)


@kernel
def squared_distances(chunks: Array, centres: Array, out: Array) -> None:
    """Write a row for each centre. `out` is padded to whole tiles and chunks."""
    depth = centres.shape[1]
    for number in range(len(chunks)):
        for c in range(0, len(centres), TILE_ROWS):
            for s in range(0, CHUNK, TILE_BYTES // chunks.itemsize):
                at = c * out.shape[1] + number * CHUNK + s
                _squares_tile(centres, c, 0, chunks[number], s, depth, 0.0, False, out, at)


@kernel
def median_ranks(pulls: Array, halves: Array, order: Array, ranks: Array) -> None:
    """Count, for each class, the rows in `order` whose pulls add up to less than its half.

    The classes fill the lanes, so `pulls`, `halves` and `ranks` are padded to `LANES`.
    """
    width = pulls.shape[1]
    zero = splat(0.0, REGISTER)
    for first in range(0, width, LANES):
        half = load(halves, first, REGISTER)
        total = count = zero
        for k in range(len(order)):
            prefetch(pulls, order[min(k + _AHEAD, len(order) - 1)] * width + first)
            total += load(pulls, order[k] * width + first, REGISTER)
            step = where(total < half, zero + 1.0, 0.0)
            count += step
            if k % 256 == 0 and lane_sum(step) == 0:
                break
        store(ranks, first, count)


@helper
def _top_two(memberships: Array) -> tuple[int, float]:
    """Give the class of largest membership, and its lead over the next."""
    label = 0
    first = second = 0.0
    for c in range(len(memberships)):
        share = np.float64(memberships[c])
        label = c if share > first else label
        second = max(second, min(share, first))
        first = max(first, share)
    return label, first - second


@kernel
def harden(memberships: Array, labels: Array, leads: Array) -> None:
    """Write each row's class, and its lead."""
    for row in range(len(memberships)):
        labels[row], leads[row] = _top_two(memberships[row])


@kernel
def class_sums(chunks: Array, centres: Array, labels: Array, weights: Array, sums: Array) -> None:
    """Add up, by class and by weight, each row's offset from its centre, its square, and 1."""
    depth = centres.shape[1]
    for row in range(len(labels)):
        chunk = chunks[row // CHUNK]
        lane = np.uint64(row % CHUNK)
        label = np.uint64(labels[row])
        weight = weights[row]
        square = 0.0
        for k in range(depth):
            offset = np.float64(chunk[k, lane]) - centres[label, k]
            sums[label, k] += weight * offset
            square += offset * offset
        sums[label, depth] += weight * square
        sums[label, depth + 1] += weight


@kernel
def silhouettes(
    distances: Array, spreads: Array, sizes: Array, labels: Array, weights: Array, out: Array
) -> None:
    """Write each row's silhouette. Its mean distance to class c is `distances[c] + spreads[c]`."""
    for row in range(len(labels)):
        label = labels[row]
        between = np.inf
        for c in range(len(sizes)):
            mean = distances[c, row] + spreads[c]
            between = min(between, np.inf if (c == label) | (sizes[c] == 0) else mean)
        others = sizes[label] - min(weights[row], 1.0)
        within = (distances[label, row] + spreads[label]) * sizes[label] / others
        score = (between - within) / max(between, within)
        out[row] = score if (others > 0) & (score == score) else 0.0
