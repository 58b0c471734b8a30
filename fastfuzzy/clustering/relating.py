"""From a table to its similarity relation: as a matrix, or as a tree with no matrix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fastfuzzy_kernels.closure import weakest_between
from fastfuzzy_kernels.tiles import mirror

from ..core.arrays import Array, slices
from ..core.errors import InputError, one_of, within
from ..core.missing import without_missing
from ..core.progress import Progress
from ..core.report import Text
from ..core.scales import SCALES
from ..core.scaling import Scaling, with_scaled_rows
from ..core.table import Table
from ..core.tiles import sweep_seconds
from ..core.work import Work
from ..inputs.api import as_measurements
from ..inputs.frames import named_like
from ..relations.degrees import alike, new_matrix
from ..relations.tree import Tree, spanning_tree
from . import measures
from .measures import Given, Measure
from .names import SIGNED, SIMILARITIES

_DEFAULT_P, _LARGEST_P = 3.0, 20.0


@dataclass(frozen=True)
class Relating:
    """Scaled rows, and how they are to be compared."""

    scaled: dict[str, Array]  # The rows under each scale that is in use
    kept: Array  # The columns that vary
    scales: dict[str, str]  # Of each similarity
    c: float | None
    p: float
    signed: str
    notes: tuple[Text, ...]  # The table's, and what scaling has to add

    @classmethod
    def of(
        cls,
        table: Table,
        similarity: str | Sequence[str],
        scale: str | None,
        c: Any,
        p: Any,
        signed: str,
    ) -> "Relating":
        """Check the choices, and scale the data. Discrete data is never scaled."""
        names = [one_of("similarity", name, SIMILARITIES) for name in wanted_names(similarity)]
        given = {"c": c, "p": p, "signed": None if signed == SIGNED[0] else signed}
        for choice in (choice for choice, value in given.items() if value is not None):
            if not any(choice in SIMILARITIES[name].takes for name in names):
                raise InputError(f"The similarity {names[0]} takes no {choice}. Leave it out.")
        values = without_missing(table, "error").to_numpy()  # Even if the reader kept them
        scales = {name: _default_scale(name, values) if scale is None else scale for name in names}
        for each in scales.values():
            one_of("scaling", each, SCALES)
        if "mutual-information" in names:
            scales = dict.fromkeys(names, "none")
        elif scale == "row":
            table = with_scaled_rows(replace(table, values=values.astype(float)), scale)
            values = table.values
        scaled = {}
        for each in dict.fromkeys(scales.values()):
            scaled[each], kept = _scaled(values, each)
        return cls(
            scaled,
            kept,
            scales,
            None if c is None else within("c", c, 0, above=True),
            _DEFAULT_P if p is None else within("p", p, 1, _LARGEST_P),
            one_of("mapping of signed values", signed, SIGNED),
            table.notes,
        )

    @property
    def names(self) -> list[str]:
        """The similarities."""
        return list(self.scales)

    @property
    def rows(self) -> Array:
        """The rows on which F is found. Two scales are `range` and `max`, and F takes `range`."""
        return self.scaled.get("range", self.scaled[self.scales[self.names[0]]])

    def _measure(self, name: str, work: Work) -> "_Gauged":
        build = getattr(measures, name.replace("-", "_"))
        rows = self.scaled[self.scales[name]]
        return _Gauged(build(Given(rows, self.c, self.p, self.signed, work)))

    def _seconds(self) -> float:
        return sweep_seconds(len(self.rows) ** 2 / 2, self.rows.shape[1], self.rows.dtype)

    def tree(self, work: Work) -> Tree:
        """Give the tree of the similarity, or of the intersection of several closures."""
        trees = []
        for name in self.names:
            measure = self._measure(name, work)
            tree = spanning_tree(len(self.rows), measure.raw, measure.sign, self._seconds(), work)
            trees.append(replace(tree, weights=measure.finish(tree.weights * measure.sign)))
        return trees[0] if len(trees) == 1 else _intersection(trees, work)

    def matrix(self, work: Work, dtype: Any = float) -> Array:
        """Give the relation; for several similarities, the intersection of their closures."""
        n = len(self.rows)
        out = new_matrix(n, n, float, "cluster() needs no such matrix.")
        if len(self.names) > 1:
            return self.tree(work).closure(1, work).astype(dtype, copy=False)
        measure = self._measure(self.names[0], work)

        def fill(rows: slice) -> None:
            for start in [rows.start, *range(rows.stop, n, 512)]:
                work.check()
                columns = rows if start == rows.start else slice(start, min(start + 512, n))
                out[rows, columns] = measure.raw(rows, columns)

        def finish(rows: slice) -> None:
            for few in slices(rows.stop - rows.start, 16):
                measure.finish(out[rows][few, rows.start :])
            mirror(out, rows.start, rows.stop)

        work.run(fill, slices(n, 256), seconds=self._seconds(), stage="Comparing rows")
        work.run(finish, slices(n, 256), seconds=out.size * 2e-9)
        np.fill_diagonal(out, 1)
        return out.astype(dtype, copy=False)


def _default_scale(name: str, values: Array) -> str:
    """Keep the zero of amounts: `range` would make the lowest row all zeros, like nothing else."""
    return "max" if SIMILARITIES[name].needs_zero and values.min() >= 0 else "range"


def _scaled(values: Array, scale: str) -> tuple[Array, Array]:
    """Give the scaled rows without their constant columns, and the numbers of the others."""
    scaling = Scaling.of(values, scale)
    rows = values if scale in ("none", "row") else scaling.apply(values)
    kept = np.arange(values.shape[1])
    if scaling.varies.any() and not scaling.varies.all():
        kept = kept[scaling.varies]
        rows = rows.take(kept, axis=1)
    return np.ascontiguousarray(rows, float), kept


def wanted_names(similarity: Any) -> list[str]:
    """Take one name of a similarity, or several."""
    if isinstance(similarity, int):
        raise InputError(f"The similarity is a name. For a number of classes, pass k={similarity}.")
    is_several = isinstance(similarity, list | tuple) and len(similarity) > 0
    return list(dict.fromkeys(similarity)) if is_several else [similarity]


class _Gauged:
    """A measure that notes the extremes of the blocks that it gives, to finish them by."""

    def __init__(self, measure: Measure) -> None:
        self._measure, self.sign = measure, measure.sign
        self._extremes: list[tuple[float, float]] = []

    def raw(self, rows: slice, columns: slice) -> Array:
        block = self._measure.raw(rows, columns)
        if self._measure.gauge and (rows != columns or len(block) > 1):
            apart = block[~np.eye(len(block), dtype=bool)] if rows == columns else block
            self._extremes.append(self._measure.gauge(apart))
        return block

    def finish(self, raw: Array) -> Array:
        lows, highs = zip(*self._extremes or [(0.0, 0.0)], strict=True)
        self._extremes = [(min(lows), max(highs))] if self._extremes else []
        self._measure.finish(raw, float(min(lows)), float(max(highs)))
        return np.clip(raw, 0, 1, out=raw)


def _intersection(trees: list[Tree], work: Work) -> Tree:
    n, tables = len(trees[0].order), []
    for tree in trees:
        minima = [tree.joins()]
        while 2 ** len(minima) < n:
            minima.append(np.minimum(minima[-1], np.roll(minima[-1], -(2 ** (len(minima) - 1)))))
        tables.append((np.array(minima), tree.order.argsort()))

    def block(rows: slice, columns: slice) -> Array:
        out = np.ones((rows.stop - rows.start, columns.stop - columns.start))
        for minima, places in tables:
            weakest_between(minima, places[rows], places[columns], out)
        return out

    return spanning_tree(n, block, 1.0, n * n * 1e-9 * len(trees), work)


def similarity(
    data: Any,
    similarity: str | Sequence[str] = "euclidean",
    scale: str | None = None,
    *,
    c: float | None = None,
    p: float | None = None,
    signed: str = "shift",
    missing: str = "error",
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Any:
    """Give the fuzzy similarity relation between the rows of a table.

    Args:
        data: Rows of measurements: an array, a frame, or a table from `read`.
        similarity: A name. Several give the intersection of their transitive closures.
        scale: "range", "zscore", "max" or "none", by column; or "row", which standardises each
            row. By default "range"; but "max" for "max-min", "arithmetic-min", "geometric-min",
            "cosine" and "dot", if no value is negative.
        c: The constant of the distances, "dot" and "abs-reciprocal". By default, the one that
            just keeps r within [0, 1].
        p: The power of "minkowski"; by default 3.
        signed: How a measure that can be negative is mapped to [0, 1]: "shift", which is
            (r + 1) / 2, or by its "range".
        missing: "error", "drop" the rows, or fill in the column's "mean" (the row's,
            under the scale "row").
        n_jobs: The number of threads; by default, one for each core.
        progress: True for a status line, or a function of (stage, done, total).
    """
    table = as_measurements(data, missing, scale=scale)
    with Work(n_jobs, progress) as work:
        matrix = Relating.of(table, similarity, scale, c, p, signed).matrix(
            work, table.values.dtype
        )
    return named_like(data, matrix, table.rows, table.rows)


def expert_similarity(scores: Any, confidence: Any = None) -> Array:
    """Average the experts' relations, weighting each by its confidence: `Σ a·r / Σ a`.

    `scores` has a matrix for each expert. `confidence` has a number for each, or a matrix; where no
    expert has any, the result is 0.
    """
    degrees = np.array(alike(list(scores) or [[]], "The relation of expert"))
    if degrees.ndim != 3 or degrees.shape[1] != degrees.shape[2] or not degrees.size:
        raise InputError(f"Give a square matrix for each expert, not the shape {degrees.shape}.")
    weights = np.asarray(np.ones(len(degrees)) if confidence is None else confidence, degrees.dtype)
    if weights.shape not in (degrees.shape, degrees.shape[:1]):
        raise InputError(
            f"Give a confidence, or a matrix of them, for each of {len(degrees)} experts."
        )
    if not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any():
        raise InputError("Confidences must be numbers of at least 0, and not all 0.")
    weights = weights[:, None, None] if weights.ndim == 1 else weights
    total = weights.sum(axis=0)
    relation = np.minimum((weights * degrees).sum(axis=0) / np.where(total > 0, total, 1), 1)
    np.fill_diagonal(relation, 1)
    return relation
