"""A similarity, as a cheap raw value in the right order and a last step that makes it r."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from fastfuzzy_kernels import tiles

from ...core.arrays import Array, frozen
from ...core.errors import InputError
from ...core.tiles import sweep
from ...core.work import Work
from ...relations.tree import Weights
from ..matrices import zero_and_span
from ..neighbours import Metric
from ..options import Signed
from ..twins import twin_kinds

SLACK = 1 + 1e-12

Finish = Callable[[Array, float, float], object]


class Given(NamedTuple):
    """The scaled rows, and the user's choices."""

    rows: Array
    c: float | None
    p: float
    signed: Signed
    work: Work
    all_rows: Array  # With the twins that `rows` may leave out
    dtype: DTypeLike = float  # The least precision that a whole matrix needs


class Measure(NamedTuple):
    """`finish(raw, low, high)` turns raw values into r, in place. `sign * raw` rises with r.

    `low` and `high` are the least and greatest that `gauge` gives for any block off the diagonal.
    `metric` gives the raw values too, where they are distances. `whole` is a quicker way to
    the finished matrix, but for its diagonal.
    """

    raw: Weights
    sign: float = 1.0
    finish: Finish = lambda raw, low, high: None
    gauge: Callable[[Array], tuple[float, float]] | None = None
    metric: Metric | None = None
    whole: Callable[[], Array] | None = None


def swept(step: tiles.Step, rows: Array, parameter: float = 1.0) -> Weights:
    rows = frozen(rows)
    return lambda r, c: sweep(step, rows[r], rows[c], parameter=parameter)[:, : c.stop - c.start]


def refuse_constant(c: float, valid: str) -> InputError:
    return InputError(f"With c = {c:g}, r would leave [0, 1]. For this data, c must be {valid}.")


def with_twins(rows: Array, raw: Weights) -> Weights:
    """Give identical rows exactly 1, whatever the rounding, and also where the formula is 0/0."""
    return with_kinds(twin_kinds(rows), raw)


def with_kinds(kinds: Array | None, raw: Weights) -> Weights:
    if kinds is None:
        return raw

    def patched(r: slice, c: slice) -> Array:
        block = raw(r, c)
        np.copyto(block, 1.0, where=kinds[r, None] == kinds[c])
        return block

    return patched


def quotient(top: Array, bottom: Array) -> Array:
    """Divide in place, with 0/0 as 0."""
    top /= np.maximum(bottom, np.finfo(float).tiny, out=bottom)
    return top


def to_unit(raw: Array, low: float, high: float) -> None:
    zero, span = zero_and_span(low, high)
    raw -= zero
    raw /= span
