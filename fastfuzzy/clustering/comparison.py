"""From a table to its similarity relation: as a matrix, or as a tree with no matrix."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import DTypeLike

from fastfuzzy_kernels.closure import weakest_between
from fastfuzzy_kernels.tiles import mirror

from ..core import costs
from ..core.arrays import Array, slices
from ..core.errors import InputError, named
from ..core.missing import without_missing
from ..core.scaling import Scaling, with_scaled_rows
from ..core.table import Table
from ..core.types import Scale
from ..core.work import Work
from ..relations.tree import Edges, Tree, spanning_edges, spanning_tree
from .matrices import new_relation
from .measures import MEASURES
from .measures.measure import Given, Measure
from .neighbours import Metric, Neighbours
from .options import DEFAULT_P, Options, Similarity
from .twins import Twins

_STRIP_ROWS = 256
_BLOCK_COLUMNS = 512
_ROWS_IN_CACHE = 16


@dataclass(frozen=True)
class Comparison:
    """Scaled rows, and how they are to be compared."""

    table: Table  # For its names, and its notes with those of the scaling
    options: Options
    scales: dict[Similarity, Scale]
    scaled: dict[Scale, Array]  # The rows under each scale that is in use
    kept: Array  # The columns that vary
    dtype: DTypeLike = float  # The data's own

    @classmethod
    def of(cls, table: Table, options: Options) -> "Comparison":
        """Scale the data. Discrete data is never scaled."""
        _refuse_idle_options(options)
        values = without_missing(table, "error").to_numpy()  # Even if the reader kept them
        dtype = values.dtype
        names = options.similarities
        scales = {name: options.scale or _default_scale(name, values) for name in names}
        if "mutual-information" in names:
            scales = dict.fromkeys(names, "none")
        elif options.scale == "row":
            table = with_scaled_rows(replace(table, values=values.astype(float)), "row")
            values = table.values
        scaled = {}
        for scale in dict.fromkeys(scales.values()):
            scaled[scale], kept = _scaled(values, scale)
        return cls(replace(table, values=None), options, scales, scaled, kept, dtype)

    @classmethod
    def of_bits(cls, table: Table, options: Options, bits: Array) -> "Comparison":
        """Take a row of bits for each row of the table, for "jaccard"."""
        _refuse_idle_options(options)
        if options.scale not in (None, "none"):
            raise InputError(f"The similarity jaccard takes no {named('scale')}. Leave it out.")
        kept = np.arange(len(table.columns))
        return cls(replace(table, values=None), options, {"jaccard": "none"}, {"none": bits}, kept)

    @property
    def is_presence(self) -> bool:
        """Whether the rows are bits."""
        return "jaccard" in self.scales

    @property
    def f_rows(self) -> Array | None:
        """The rows on which F is found, if it means anything."""
        return None if self.is_presence else self.rows

    @property
    def rows(self) -> Array:
        """The scaled rows. Two scales are `range` and `max`, and then these are by `range`."""
        return self.scaled.get("range", next(iter(self.scaled.values())))

    @property
    def p(self) -> float:
        """The power of "minkowski"."""
        return DEFAULT_P if self.options.p is None else float(self.options.p)

    @property
    def is_shifted(self) -> bool:
        """Whether a measure can be negative here, and so is taken as (r + 1) / 2."""
        names = self.options.similarities
        may_be_signed = any("signed" in MEASURES[name].takes for name in names)
        return "correlation" in names or bool(may_be_signed and self.rows.min() < 0)

    def tree(self, work: Work) -> Tree:
        """Give the tree of the similarity, or of the intersection of several closures."""
        trees = [self._tree_of(name, work) for name in self.options.similarities]
        return trees[0] if len(trees) == 1 else _intersection(trees, work)

    def matrix(self, work: Work, dtype: DTypeLike = float) -> Array:
        """Give the relation; for several similarities, the intersection of their closures."""
        n = len(self.rows)
        new_relation(n, float)  # To refuse before any work
        first, *others = self.options.similarities
        if others:
            return self.tree(work).closure(1, work).astype(dtype, copy=False)
        given = self._given(first, work)
        is_one_pass = n >= costs.ONE_PASS_FROM and self.rows.shape[1] <= costs.ONE_PASS_COLUMNS
        built = MEASURES[first].build(given._replace(dtype=dtype) if is_one_pass else given)
        if is_one_pass and built.whole:
            out = built.whole()
        else:
            out = new_relation(n, float)
            _fill_by_blocks(out, _Gauged(built), _sweep_seconds(self.rows), work)
        np.fill_diagonal(out, 1)
        return out.astype(dtype, copy=False)

    def _tree_of(self, name: Similarity, work: Work) -> Tree:
        kind = MEASURES[name]
        given = self._given(name, work)
        seeks_twins = kind.joins_twins and len(given.rows) >= costs.TWINS_FROM
        twins = Twins.among(given.rows) if seeks_twins else None
        if twins:
            given = given._replace(rows=given.rows[twins.kept])
        edges = _Gauged(kind.build(given)).edges(given.rows, work)
        if twins:
            edges = twins.restore(edges)
        return Tree.of(edges.ends, edges.weights)

    def _given(self, name: Similarity, work: Work) -> Given:
        rows = self.scaled[self.scales[name]]
        return Given(
            rows=rows,
            c=self.options.c,
            p=self.p,
            signed=self.options.signed,
            work=work,
            all_rows=rows,
        )


def _sweep_seconds(rows: Array) -> float:
    n, depth = rows.shape
    return costs.sweep(n * n / 2, depth, rows.itemsize)


def _suits_neighbours(metric: Metric) -> bool:
    is_large = len(metric.rows) >= costs.NEIGHBOURS_FROM
    return is_large and metric.tree_seconds() < _sweep_seconds(metric.rows)


def _refuse_idle_options(options: Options) -> None:
    is_given = {
        "c": options.c is not None,
        "p": options.p is not None,
        "signed": options.signed != "shift",
    }
    taken = {option for name in options.similarities for option in MEASURES[name].takes}
    for option in is_given:
        if is_given[option] and option not in taken:
            first = options.similarities[0]
            raise InputError(f"The similarity {first} takes no {named(option)}. Leave it out.")


def _default_scale(name: Similarity, values: Array) -> Scale:
    """Keep the zero of amounts: `range` would make the lowest row all zeros, like nothing else."""
    return "max" if MEASURES[name].needs_zero and values.min() >= 0 else "range"


def _scaled(values: Array, scale: Scale) -> tuple[Array, Array]:
    """Give the scaled rows without their constant columns, and the numbers of the others."""
    scaling = Scaling.of(values, scale)
    rows = values if scale in ("none", "row") else scaling.apply(values)
    kept = np.arange(values.shape[1])
    if scaling.varies.any() and not scaling.varies.all():
        kept = kept[scaling.varies]
        rows = rows.take(kept, axis=1)
    return np.ascontiguousarray(rows, float), kept


class _Gauged:
    """A measure that notes the extremes of the blocks that it gives, to finish them by."""

    def __init__(self, measure: Measure) -> None:
        self.sign = measure.sign
        self._measure = measure
        self._extremes: list[tuple[float, float]] = []

    def raw(self, rows: slice, columns: slice) -> Array:
        block = self._measure.raw(rows, columns)
        if self._measure.gauge and (rows != columns or len(block) > 1):
            off_diagonal = block[~np.eye(len(block), dtype=bool)] if rows == columns else block
            self._extremes.append(self._measure.gauge(off_diagonal))
        return block

    def edges(self, rows: Array, work: Work) -> Edges:
        """Give the spanning tree, with r for its weights."""
        metric = self._measure.metric
        if not (metric and _suits_neighbours(metric)):
            edges = spanning_edges(len(rows), self.raw, self.sign, _sweep_seconds(rows), work)
            return Edges(edges.ends, self.finish(edges.weights * self.sign))
        neighbours = Neighbours(metric, work)
        ends, lengths = neighbours.spanning_edges()
        if self._measure.gauge:  # The tree has the least distance, and the least that is not 0.
            self._extremes.append(self._measure.gauge(np.append(lengths, neighbours.diameter())))
        return Edges(ends, self.finish(lengths))

    def finish(self, raw: Array) -> Array:
        low = float(min((low for low, _ in self._extremes), default=0))
        high = float(max((high for _, high in self._extremes), default=0))
        self._extremes = [(low, high)]  # This is called for every few rows.
        self._measure.finish(raw, low, high)
        return np.clip(raw, 0, 1, out=raw)


def _fill_by_blocks(out: Array, measure: _Gauged, seconds: float, work: Work) -> None:
    n = len(out)

    def fill(rows: slice) -> None:
        out[rows, rows] = measure.raw(rows, rows)
        for start in range(rows.stop, n, _BLOCK_COLUMNS):
            work.check()
            columns = slice(start, min(start + _BLOCK_COLUMNS, n))
            out[rows, columns] = measure.raw(rows, columns)

    def finish(rows: slice) -> None:
        for few in slices(rows.stop - rows.start, _ROWS_IN_CACHE):
            measure.finish(out[rows][few, rows.start :])
        mirror(out, rows.start, rows.stop)

    strips = slices(n, _STRIP_ROWS)
    work.run(fill, strips, seconds=seconds, stage="Comparing rows")
    work.run(finish, strips, seconds=out.size * costs.WRITE_CELL)


def _intersection(trees: list[Tree], work: Work) -> Tree:
    """Give the tree of the least of several closures, none of which is spelled out."""
    n = len(trees[0].order)
    minima = [_run_minima(tree.joins()) for tree in trees]
    places = [tree.order.argsort() for tree in trees]

    def block(rows: slice, columns: slice) -> Array:
        out = np.ones((rows.stop - rows.start, columns.stop - columns.start))
        for own_minima, own_places in zip(minima, places, strict=True):
            weakest_between(own_minima, own_places[rows], own_places[columns], out)
        return out

    return spanning_tree(n, block, 1.0, n * n * len(trees) * costs.READ_CELL, work)


def _run_minima(joins: Array) -> Array:
    """Give, in row k, the least of the 2**k joins from each place on."""
    minima = [joins]
    run = 1
    while 2 * run <= len(joins):
        minima.append(np.minimum(minima[-1], np.roll(minima[-1], -run)))
        run *= 2
    return np.array(minima)
