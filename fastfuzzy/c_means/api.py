"""`cmeans`."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array, require_memory
from ..core.errors import InputError, whole, within
from ..core.progress import Progress
from ..core.scaling import Scaling
from ..core.table import Name, Table
from ..core.work import Work
from ..inputs.alignment import by_rows, columns_like
from ..inputs.api import as_measurements
from ..inputs.arrays import unmasked
from .fitting import Run, Validity, best_start, iterate, judge
from .points import Frame, Points, find_frame
from .result import CMeans, Parameters

_AUTOMATIC_M = (2.0, 1.5, 1.25, 1.125, 1.0625)
_LARGEST_M = 50
_MOST_AUTOMATIC_C = 30
SAMPLE_ROWS = 2**15  # Starts and values of c are compared on this many rows at most.


def cmeans(
    data: Any,
    c: int | None = None,
    m: float | None = None,
    init: Any = None,
    max_iter: int = 300,
    tol: float = 1e-6,
    seed: int = 0,
    *,
    n_init: int = 5,
    sample_weight: Any = None,
    scale: str = "none",
    missing: str = "error",
    n_jobs: int | None = None,
    progress: Progress = False,
) -> CMeans:
    """Find c fuzzy classes that minimise `Σ w·u^m·‖x − v‖²`.

    Args:
        data: Rows of measurements: an array, a frame, a Dask array, or a table from `read`.
        c: The number of classes. By default, the best by Xie–Beni from 2 to min(⌈√n⌉, 30).
        m: The fuzzifier, above 1. By default 2, lowered for as long as centres run together.
        init: Starting centres, c by d. By default, the best of `n_init` k-means++ starts.
        max_iter: The most iterations.
        tol: Stop when no centre moves by more than this times the data's spread.
        seed: For the starts. NumPy's global state is never touched.
        n_init: How many starts to try.
        sample_weight: A weight for each row.
        scale: "none", "range", "zscore" or "max". Centres are always in the data's own units.
        missing: "error", "drop" the rows, or fill in the column's "mean".
        n_jobs: The number of threads; by default, one for each core.
        progress: True for a status line, or a function of (stage, done, total).
    """
    table = as_measurements(data, missing)
    values, n_rows = table.values, len(table.rows)
    weights = _weights(sample_weight, table)
    given = None if init is None else _given_centres(init, c, table.columns)
    cs = _candidate_cs(c if given is None else len(given), int(np.count_nonzero(weights)))
    ms = _AUTOMATIC_M if m is None else (within("m", m, 1, _LARGEST_M, above=True),)
    limits = whole("max_iter", max_iter, 1), within("tol", tol, 0)
    seed, n_init = whole("seed", seed, 0), whole("n_init", n_init, 1)
    require_memory(8 * n_rows * cs[0], "The memberships", "Use fewer classes or rows.")
    dtype = np.float32 if values.dtype == np.float32 and ms[0] <= 10 else np.float64

    with Work(n_jobs, progress) as work:
        frame = find_frame(values, weights, Scaling.of(values, scale), dtype, work)
        points = Points.of(values, weights, frame, work)
        source = (
            _sample(values, weights, frame, seed, work) if given is None else frame.enter(given)
        )
        if isinstance(source, _Sample) and c is None:  # More centres than different rows collapse.
            n_different = len(np.unique(source.rows, axis=0))
            cs = [each for each in cs if each <= n_different] or cs[-1:]
        for fuzzifier in ms:
            may_lower, tried = fuzzifier != ms[-1], []
            if not isinstance(source, _Sample):
                start = source
            elif len(cs) == 1:
                start = best_start(*source, cs[0], fuzzifier, n_init, seed, work)
            else:
                runs = _scan(source, cs, fuzzifier, may_lower, limits, n_init, seed, work)
                if not runs:
                    continue
                tried = [validity for _, validity in runs]
                start = min(runs, key=lambda pair: pair[1].xie_beni)[0]
            run = iterate(points, start, fuzzifier, *limits, work)
            if not (may_lower and run.is_collapsed()):
                break
        memberships, validity = judge(points, weights, run, fuzzifier, work)

    if given is None:  # Number the classes along the first variable, whatever the start.
        order = np.lexsort(run.centres.T[::-1].round(4))
        run, memberships = run._replace(centres=run.centres[order]), memberships.take(order, axis=1)
    parameters = Parameters(len(run.centres), fuzzifier, m is None, scale, *limits, seed)
    return CMeans(table, frame, run, memberships, validity, tried, parameters)


def _weights(sample_weight: Any, table: Table) -> Array:
    n_rows = len(table.rows)
    if sample_weight is None:
        return np.broadcast_to(1.0, n_rows)
    weights = np.asarray(unmasked(by_rows(sample_weight, table, "sample_weight")), float)
    if table.kept is not None and weights.shape == table.kept.shape:
        weights = weights[table.kept]
    if weights.shape != (n_rows,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            f"sample_weight must be {n_rows:,} numbers of at least 0, one for each row."
        )
    if not weights.any():
        raise InputError("sample_weight must not be all zero.")
    return weights


def _given_centres(init: Any, c: int | None, columns: Sequence[Name]) -> Array:
    if np.isscalar(init):
        raise InputError(f"init is the starting centres, or None for k-means++, not {init!r}.")
    centres = columns_like(as_measurements(init), columns, "The starting centres")
    depth = len(columns)
    if centres.shape != (c or len(centres), depth):
        raise InputError(
            f"The starting centres must be {c or 'c'} rows of {depth} values, not {centres.shape}."
        )
    return centres


def _candidate_cs(c: int | None, n_rows: int) -> list[int]:
    """Give the values of c to try, from the largest, which is the likeliest to collapse."""
    if c is None and n_rows < 3:
        raise InputError(f"Choosing c needs three or more rows, not n_samples={n_rows}.")
    if c is None:
        return list(range(min(math.ceil(math.sqrt(n_rows)), _MOST_AUTOMATIC_C), 1, -1))
    if whole("c", c, 1) > n_rows:
        raise InputError(
            f"c = {c} is more classes than there are rows (n_samples={n_rows}). Lower it."
        )
    return [c]


class _Sample(NamedTuple):
    points: Points
    rows: Array
    weights: Array


def _sample(values: Any, weights: Array, frame: Frame, seed: int, work: Work) -> _Sample:
    chosen: Any = slice(None)
    if len(weights) > SAMPLE_ROWS:
        pool = np.flatnonzero(weights)
        chosen = np.sort(
            np.random.default_rng(seed).choice(pool, min(len(pool), SAMPLE_ROWS), False)
        )
    rows, weights = np.asarray(values[chosen]), weights[chosen]
    return _Sample(
        Points.of(rows, weights, frame, work), np.ascontiguousarray(frame.enter(rows)), weights
    )


def _scan(
    sample: _Sample,
    cs: list[int],
    m: float,
    may_lower: bool,
    limits: tuple[int, float],
    n_init: int,
    seed: int,
    work: Work,
) -> list[tuple[Array, Validity]]:
    """Fit every c. Gives nothing if one collapses while m can still be lowered."""
    collapsed: list[Run] = []

    def fit(c: int) -> tuple[Array, Validity] | None:
        if collapsed:
            return None
        start = best_start(*sample, c, m, n_init, seed, work)
        run = iterate(sample.points, start, m, *limits, work)
        if may_lower and run.is_collapsed():
            collapsed.append(run)
        return start, judge(sample.points, sample.weights, run, m, work)[1]

    fits = list(work.map(fit, cs, seconds=sample.rows.size * 1e-7, stage="Trying each c"))
    return [] if collapsed else [fit for fit in reversed(fits) if fit]
