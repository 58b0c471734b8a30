"""Taking arrays of degrees: numbers from 0 to 1."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from fastfuzzy_kernels.closure import find_asymmetry

from ..core import costs
from ..core.arrays import Array, frozen, is_sparse, require_memory, slices
from ..core.errors import InputError
from ..core.table import Name, Table
from ..core.types import Matrix
from ..core.work import Work
from ..inputs.alignment import names_or_none, order
from ..inputs.api import as_measurements
from ..inputs.arrays import unmasked
from ..inputs.frames import frame_rows, is_frame, is_pandas, named_like
from .sparse import (
    Relation,
    Sparse,
    cell_at,
    is_sparse_relation,
    sparse_like,
    to_dense,
    with_values,
    without_repeats,
)

_FIRST_ROWS = 8  # Most relations that are not symmetric show it within these.
_BLOCK_ROWS = 256


def tolerance(degrees: Relation) -> float:
    """Give the rounding that a comparison forgives, so that 1 - 0.1·6 counts as 0.4."""
    return 1e-6 if degrees.dtype == np.float32 else 1e-12


class Degrees(NamedTuple):
    """A set or a relation, with the names along each axis if it came with any."""

    values: Relation
    names: tuple[Sequence[Name], ...] = ()
    is_indexed: bool = False  # Whether even names that only count are to be matched

    def keys(self, axis: int) -> Sequence[Name] | None:
        """Give the names that one axis is matched by, if it has any."""
        if not self.names:
            return None
        return self.names[axis] if self.is_indexed else names_or_none(self.names[axis])

    def in_order(self, axis: int, other: "Degrees", their_axis: int) -> "Degrees":
        """Put one axis in the order of another's, if both have names."""
        places = order(self.keys(axis), other.keys(their_axis), "The elements")
        if places is None:
            return self
        names = list(self.names)
        names[axis] = other.names[their_axis]
        return Degrees(self.values.take(places, axis), tuple(names), self.is_indexed)


def named_degrees(data: Any, name: str = "The relation", *, keeps_sparse: bool = False) -> Degrees:
    """Take float32 or float64 values in [0, 1], with no -0.0, so that they order as their bits."""
    names: tuple[Sequence[Name], ...] = ()
    if is_sparse_relation(data):
        if isinstance(data, Table):
            names = (data.rows, _column_names(data))
            data = data.values
        relation = _sparse_degrees(data, name)
        return Degrees(relation if keeps_sparse else to_dense(relation), names)
    is_indexed = is_pandas(data)
    data = unmasked(data)
    if is_sparse(data):
        data = to_dense(data)
    elif is_frame(data) and len(data.shape) == 1:
        names = (frame_rows(data),)
    elif is_frame(data) or isinstance(data, Table):
        table = as_measurements(data, "keep", "relation")
        data = mirrored(table.values)
        names = (table.rows, _column_names(table))
    values = _floats(data, name)
    where = partial(_dense_place, values.shape, names)
    return Degrees(_within_unit(values, name, where), names, is_indexed)


def _sparse_degrees(matrix: Sparse, name: str) -> Sparse:
    rows = without_repeats(matrix, name)
    values = _floats(rows.data, name)
    return with_values(rows, _within_unit(values, name, lambda at: str(list(cell_at(rows, at)))))


def given_like(data: object, result: Relation, names: Sequence[Sequence[Name]]) -> Matrix:
    """Give a result the form of the input: its kind of sparse matrix, or a frame's names."""
    return sparse_like(data, result) if is_sparse(result) else named_like(data, result, names)


def _floats(data: object, name: str) -> Array:
    """Keep float32 of either byte order as float32, and make other real numbers float64."""
    try:
        values = np.asarray(data)
        if values.dtype.kind in "cmM":
            raise TypeError
        dtype = np.float32 if values.dtype.type is np.float32 else np.float64
        return np.asarray(values, dtype, order="C")
    except (TypeError, ValueError):
        raise InputError(f"{name} must be numbers from 0 to 1, in rows of equal length.") from None


def _within_unit(values: Array, name: str, where: Callable[[int], str]) -> Array:
    """Clip values that leave [0, 1] only by rounding, and refuse any others."""
    bits = f"u{values.itemsize}"  # As unsigned bits, NaN and all negative numbers exceed 1.
    if values.view(bits).max(initial=0) <= np.ones((), values.dtype).view(bits):
        return values
    outside = ~((values >= -tolerance(values)) & (values <= 1 + tolerance(values)))
    if outside.any():
        at = int(outside.argmax())
        found = "a missing value (NaN)" if np.isnan(values.flat[at]) else f"{values.flat[at]:g}"
        hint = " For correlations, give (1 + r)/2." if -1 <= values.flat[at] < 0 else ""
        raise InputError(f"{name} has {found} at {where(at)}. Degrees must lie from 0 to 1.{hint}")
    return np.asarray(np.abs(np.clip(values, 0, 1)))


def _dense_place(shape: tuple[int, ...], names: Sequence[Sequence[Name]], cell: int) -> str:
    at = list(map(int, np.unravel_index(cell, shape)))
    if len(names) != 2:
        return str(at)
    row, column = (along[k] for along, k in zip(names, at, strict=True))
    return f"row {row}, column {column}"


def _column_names(table: Table) -> Sequence[Name]:
    """Give unnamed columns the rows' names if they are as many, or else number them as rows are."""
    rows = table.rows
    n = len(table.columns)
    if list(table.columns) not in (list(range(n)), list(range(1, n + 1))):
        return table.columns
    if len(rows) == n and set(rows) != set(table.columns):
        return rows
    return range(rows.start, rows.start + n) if isinstance(rows, range) else table.columns


def mirrored(values: Array) -> Array:
    """Complete a symmetric matrix of which a table gives one triangle, as textbooks do."""
    if len(values) != values.shape[1]:
        return values
    far_corners = values[[0, -1], [-1, 0]]
    if not np.isnan(far_corners).any():
        return values
    blank = np.isnan(values)
    above = ~np.tri(len(values), dtype=bool)
    is_triangle = np.array_equal(blank, above) or np.array_equal(blank, above.T)
    return np.where(blank, values.T, values) if is_triangle else values


def as_degrees(data: Any, name: str = "The relation") -> Array:
    """Take degrees whose names do not matter."""
    return named_degrees(data, name).values


def as_square(data: Any, *, keeps_sparse: bool = False) -> Degrees:
    """Take a relation of a set with itself, with named columns in the order of the rows."""
    relation = named_degrees(data, keeps_sparse=keeps_sparse)
    shape = relation.values.shape
    if len(shape) != 2 or shape[0] != shape[1] or not shape[0]:
        raise InputError(f"The relation must be a square matrix, but its shape is {shape}.")
    if not relation.names or is_sparse(relation.values):
        return relation
    rows, columns = relation.names
    is_same_set = set(map(str, rows)) == set(map(str, columns))
    return relation.in_order(1, relation, 0) if is_same_set else relation


def alike(operands: Sequence[Any], what: str, *, keeps_sparse: bool = False) -> list[Relation]:
    """Take several sets or relations of one shape, in the order of the first one's names."""
    stays_sparse = keeps_sparse and all(map(is_sparse_relation, operands))
    taken = [
        named_degrees(each, f"{what} {k}", keeps_sparse=stays_sparse)
        for k, each in enumerate(operands, 1)
    ]
    shapes = {each.values.shape for each in taken if each.values.ndim}
    if len(shapes) > 1:
        raise InputError(f"They must have one shape, not {' and '.join(map(str, shapes))}.")
    for axis in range(len(taken[0].names)):
        taken = [each.in_order(axis, taken[0], axis) for each in taken]
    return [each.values for each in taken]


def asymmetry(relation: Relation, slack: float, work: Work) -> tuple[int, int] | None:
    """Find a pair (i, j) whose two degrees differ by more than `slack`."""
    if is_sparse(relation):
        return _sparse_asymmetry(relation, slack)
    square = frozen(relation)

    def search(rows: slice) -> int:
        return find_asymmetry(square, rows.start, rows.stop, slack)

    j = search(slice(0, _FIRST_ROWS))
    if j < 0:
        blocks = slices(len(square), _BLOCK_ROWS)
        j = max(work.map(search, blocks, seconds=square.size * costs.READ_CELL))
    if j < 0:
        return None
    i = int(np.abs(square[j] - square[:, j]).argmax())
    return min(i, j), max(i, j)


def _sparse_asymmetry(relation: Sparse, slack: float) -> tuple[int, int] | None:
    gaps = relation - relation.T
    if gaps.data.max(initial=0) <= slack:  # Each gap is there with both signs.
        return None
    i, j = cell_at(gaps, int(gaps.data.argmax()))
    return min(i, j), max(i, j)


def new_matrix(
    n_rows: int, n_columns: int, dtype: DTypeLike, advice: str = "Use fewer rows."
) -> Array:
    """Allocate a result, unless it would not fit."""
    size = n_rows * n_columns * np.dtype(dtype).itemsize
    require_memory(size, f"A {n_rows:,} × {n_columns:,} matrix", advice)
    return np.empty((n_rows, n_columns), dtype)
