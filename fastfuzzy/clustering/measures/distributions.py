"""The similarities that rest on how values are spread."""

import numpy as np

from fastfuzzy_kernels import tiles
from fastfuzzy_kernels.information import MAX_GRADES

from ...core.arrays import Array
from ...core.errors import InputError, option
from ...core.magnitudes import moderated
from ...core.scaling import Scaling
from ...core.table import Table
from ...counting.encoding import encode_bits
from ...counting.survey import grading_advice
from ...information import information_matrix
from ...relations.degrees import new_matrix
from .measure import Given, Measure, quotient, swept, to_unit, with_twins

_GAUSSIAN_RATE = 0.75  # The 3/4 in the formula of "exponential"
_FAR_APART = 30  # Beyond this gap, the lattice similarity is 0 anyway.


def exponential(given: Given) -> Measure:
    scaling = Scaling.of(given.all_rows, "zscore")
    rows = scaling.apply(given.rows)
    if scaling.varies.any():
        rows = rows[:, scaling.varies]
    raw = swept(tiles.sum_gaussians, rows, _GAUSSIAN_RATE)
    return Measure(raw, finish=lambda sums, *_: to_unit(sums, 0, rows.shape[1]))


def lattice(given: Given) -> Measure:
    if given.rows.shape[1] < 2:
        raise InputError("The lattice similarity needs two or more columns, for a row's spread.")
    rows, _ = moderated(given.rows)
    means = rows.mean(axis=1)
    spreads = rows.std(axis=1, ddof=1)

    def raw(r: slice, c: slice) -> Array:
        with np.errstate(over="ignore"):
            gaps = quotient(np.abs(means[r, None] - means[c]), spreads[r, None] + spreads[c])
        return np.minimum(gaps, _FAR_APART, out=gaps)

    return Measure(raw, sign=-1.0, finish=lambda gaps, *_: np.exp(-gaps * gaps, out=gaps))


def mutual_information(given: Given) -> Measure:
    n, depth = given.rows.shape
    transposing = option(transpose=True)
    new_matrix(n, n, float, f"For the partition of the variables, add {transposing}.")
    table = Table(given.rows.T, range(n), range(depth))
    try:
        information = information_matrix(encode_bits(table, given.work), given.work)
    except InputError:
        raise InputError(
            f"The mutual-information similarity needs discrete data: 0/1, or up to {MAX_GRADES} "
            f"whole-number grades. Grade the columns with {grading_advice()}, and compare them "
            f"with {transposing}."
        ) from None
    roots = np.sqrt(information.diagonal())

    def raw(r: slice, c: slice) -> Array:
        return quotient(information[r, c].copy(), roots[r, None] * roots[c])

    return Measure(with_twins(given.rows, raw))
