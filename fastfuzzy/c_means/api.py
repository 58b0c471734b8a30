"""`cmeans`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.arrays import require_memory
from ..core.errors import InputError, option, within
from ..core.missing import without_missing
from ..core.progress import Progress
from ..core.scaling import with_scaled_rows
from ..core.table import Table
from ..core.work import Work
from ..inputs.alignment import columns_like, names_or_none
from ..inputs.api import as_measurements
from ..relations.degrees import mirrored
from .chance import chance_p
from .choosing import choose_c
from .classifier import Classifier
from .fitting import Run
from .geometry import Distances
from .problem import Problem
from .result import CMeans, Parameters, Shown
from .settings import Effort, Variant, class_counts, fuzzifiers, given_centres, row_weights
from .validity import outlying_rows

_MOST_DRAWN = 5000
_MOST_LAID_OUT = 1000


def cmeans(
    data: Any,
    c: int | Iterable[int] | None = None,
    m: float | None = None,
    init: Any = None,
    max_iter: int = 300,
    tol: float = 1e-6,
    seed: int = 0,
    *,
    method: str = "fcm",
    metric: str = "euclidean",
    delta: float | None = None,
    min_membership: float | None = None,
    n_init: int = 5,
    sample_weight: Any = None,
    scale: str = "none",
    missing: str = "error",
    n_jobs: int | None = None,
    progress: Progress = False,
) -> CMeans:
    """Find c fuzzy classes; by default, those that minimise `Σ w·u^m·‖x − v‖²`.

    Args:
        data: Rows of measurements: an array, a frame, a Dask array, or a table from `read`.
        c: The number of classes, or several, such as `range(2, 7)`, of which the best by Xie–Beni
            is taken. By default, 2 to min(⌈√n⌉, 30).
        m: The fuzzifier, above 1. By default 2, lowered for as long as centres run together.
        init: Starting centres, c by d. By default, the best of `n_init` "k-means++" starts.
        max_iter: The most iterations.
        tol: Stop when no centre moves by more than this times the data's spread.
        seed: For the starts. NumPy's global state is never touched.
        method: "fcm", "gustafson-kessel", "gath-geva", "possibilistic", "noise" or "medoids".
        metric: "euclidean"; "cityblock", for "fcm" and "medoids"; or "precomputed", for "medoids",
            if `data` is a matrix of distances.
        delta: For "noise", its distance from every row, on the scaled data. By default, the root
            mean squared distance from the rows to the centres.
        min_membership: List each class's core: its rows of at least this membership.
        n_init: How many starts to try.
        sample_weight: A weight for each row.
        scale: "none", "range", "zscore" or "max", after which centres are given in the data's own
            units; or "row", which standardises each row.
        missing: "error", "drop" the rows, or fill in the "mean": the column's, or under "row" the
            row's.
        n_jobs: The number of threads; by default, one for each core.
        progress: True for a status line, or a function of (stage, done, total).
    """
    variant = Variant.checked(method, metric, delta, scale, missing)
    effort = Effort.checked(max_iter, tol, n_init, seed)
    ms = fuzzifiers(m)
    if min_membership is not None:
        min_membership = within(option(min_membership=...), min_membership, 0, 1)
    if metric == "precomputed":
        table = _distances(data)
    else:
        table = with_scaled_rows(as_measurements(data, missing, scale=scale), scale)
    weights = row_weights(sample_weight, table)
    centres = given_centres(init, c, table.columns, scale)
    cs = class_counts(c if centres is None else len(centres), int(np.count_nonzero(weights)))
    require_memory(8 * len(weights) * cs[-1], "The memberships", "Use fewer classes or rows.")

    with Work(n_jobs, progress) as work:
        problem = Problem.of(table.values, weights, variant, ms[0], effort.seed, work)
        cs = _that_fit(cs, problem, method)
        is_c_chosen = len(cs) > 1 or (c is None and centres is None)
        scan = choose_c(problem, cs, ms, effort) if is_c_chosen else None
        run = problem.fit(cs[0] if scan is None else scan.best, ms, effort, centres)
        run = _in_order(run, problem) if centres is None else run
        partition, validity = problem.judge(run)
        is_ours = is_c_chosen or run.m < ms[0]  # Then we, and not the user, made the classes crisp.
        p = chance_p(problem, validity.c) if is_ours else None
        outliers = outlying_rows(problem.geometry, run.model, partition, weights)

    frame = problem.points.frame
    history = problem.method.in_units(np.array(run.history), frame, float(weights.sum()))
    is_noisy = method == "noise"
    return CMeans(
        table=replace(table, values=None, index=None),
        parameters=Parameters(
            c=validity.c,
            m=run.m,
            is_m_automatic=m is None,
            scale=scale,
            max_iter=effort.max_iter,
            tol=effort.tol,
            seed=effort.seed,
            method=method,
            metric=metric,
            delta=float(np.sqrt(run.model.rivals[0]) * frame.spread) if is_noisy else None,
            min_membership=min_membership,
        ),
        classifier=Classifier(
            table.columns, scale, missing, frame, problem.method.without_data(), run.model, run.m
        ),
        memberships=partition.memberships,
        labels=partition.labels,
        history=np.append(history, validity.objective),
        converged=run.converged,
        validity=validity,
        scan=scan,
        chance_p=p,
        outliers=outliers,
        shown=_shown(table, problem, run),
    )


def _distances(data: Any) -> Table:
    """Take a matrix, or one triangle of it."""
    table = as_measurements(data, "keep", "relation")
    has_own_names = set(map(str, table.rows)) == set(map(str, table.columns))
    if has_own_names and names_or_none(table.columns):
        values = columns_like(table, [str(name) for name in table.rows], "The columns")
        table = replace(table, values=values, columns=table.rows)
    return without_missing(replace(table, values=mirrored(table.to_numpy())), "error")


def _that_fit(cs: list[int], problem: Problem, method: str) -> list[int]:
    """Keep the values of c for which each class can have rows enough."""
    most = problem.most_classes
    if cs[0] > most:
        raise InputError(
            f"{method} needs more rows in each class than there are variables, so these rows allow "
            f"at most c = {most}. Use fewer columns or classes, or {option(method='fcm')}."
        )
    return [c for c in cs if c <= most]


def _in_order(run: Run, problem: Problem) -> Run:
    """Number the classes along the first variable, whatever the start."""
    places = run.model.centres / problem.points.frame.yardstick
    order = np.lexsort(places.T[::-1].round(4))
    return run._replace(model=run.model.take(order))


def _shown(table: Table, problem: Problem, run: Run) -> Shown:
    """Keep some rows for the figures."""
    n_rows = len(table.rows)
    if not isinstance(problem.geometry, Distances):
        step = n_rows // _MOST_DRAWN + 1
        return Shown(np.arange(0, n_rows, step), np.array(table.values[::step]))
    assert run.model.medoids is not None
    rows = np.union1d(np.arange(0, n_rows, n_rows // _MOST_LAID_OUT + 1), run.model.medoids)
    return Shown(rows, problem.geometry.laid_out(rows))
