"""The remedies for missing cells among measurements."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .arrays import Array, is_dask
from .errors import InputError, listed, option
from .magnitudes import magnitude
from .preparation import with_steps
from .report import Text, counted, names_text
from .table import Name, Table


def without_missing(
    table: Table, remedy: str, lines: Sequence[Name] | Array | None = None, *, by_row: bool = False
) -> Table:
    """Refuse missing cells, or drop their rows, or fill them with the column's or row's mean.

    `lines` says where each row stood in its file. Dask arrays stay Dask arrays.
    """
    values = table.values
    with np.errstate(over="ignore", invalid="ignore"):
        if remedy != "keep" and (np.isfinite(values.sum()) or np.isfinite(values).all()):
            return table
    if np.isinf(values).any():
        raise InputError(
            f"There is an infinite value in {_places(table, np.isinf(values), lines)}. Leave the "
            f"column out with {option(ignore=...)}, or count it as missing with {option(na='inf')}."
        )
    if remedy == "keep":
        return table
    missing = np.isnan(values)
    n_cells = int(missing.sum())
    _refuse_triangle(values, n_cells)
    if remedy == "mean" and by_row:
        return _filled_by_row(table, missing, n_cells)
    if remedy == "mean" and not missing.all(axis=0).any():
        return _filled_by_column(table, missing, n_cells)
    is_complete = np.asarray(~missing.any(axis=1))
    if remedy == "drop" and is_complete.any():
        return _complete_rows(table, is_complete)
    raise InputError(
        f"{counted(n_cells, 'cell is', 'cells are')} missing (NaN): "
        f"{_places(table, missing, lines)}. Use {option(missing='drop')} to leave out those "
        f"rows ({is_complete.sum():,} would remain), {option(missing='mean')} to fill them "
        f"with a mean, or {option(ignore=...)} to leave out a column."
    )


def _refuse_triangle(values: Array, n_missing: int) -> None:
    n = len(values)
    if is_dask(values) or n < 3 or values.shape != (n, n) or n_missing != n * (n - 1) // 2:
        return
    is_missing = np.isnan(values)
    is_triangle = not np.triu(is_missing).any() or not np.tril(is_missing).any()
    if is_triangle and set(values.diagonal().tolist()) in ({0}, {1}):
        raise InputError(
            "This is one triangle of a relation, and no table of measurements. To cluster by these "
            f"similarities, use {option(similarity='precomputed')}; for c-means on distances, "
            f"{option(method='medoids', metric='precomputed')}."
        )


def _complete_rows(table: Table, is_complete: Array) -> Table:
    kept = np.flatnonzero(is_complete)
    n_dropped = len(is_complete) - len(kept)
    note = Text(
        f"Dropped {counted(n_dropped, 'row')} with missing cells.",
        f"已删去 {n_dropped:,} 个含缺失值的行。",
    )
    rows = [table.rows[k] for k in kept.tolist()]
    values = table.values[is_complete]
    if is_dask(values) and np.isnan(values.shape[0]):
        values.compute_chunk_sizes()
    step = Text(
        f"Samples with missing values were excluded ({n_dropped:,} of {len(is_complete):,}).",
        f"剔除含缺失值的样本（{len(is_complete):,} 个中的 {n_dropped:,} 个）。",
    )
    table = replace(table, values=values, rows=rows, kept=is_complete, notes=(*table.notes, note))
    return with_steps(table, step)


def _filled_by_column(table: Table, missing: Array, n_cells: int) -> Table:
    note = Text(
        f"Filled {counted(n_cells, 'missing cell')} with the column's mean.",
        f"{n_cells:,} 个缺失值已用列均值填补。",
    )
    values = np.where(missing, _column_means(table.values), table.values)
    step = _filling(n_cells, Text("variable", "变量"))
    return with_steps(replace(table, values=values, notes=(*table.notes, note)), step)


def _filled_by_row(table: Table, missing: Array, n_cells: int) -> Table:
    empty = np.flatnonzero(np.asarray(missing.all(axis=1)))
    if len(empty):
        names = names_text([table.rows[k] for k in empty.tolist()])
        raise InputError(
            f"{counted(len(empty), 'row has', 'rows have')} no value to take a mean of: "
            f"{names.en}. Remove such rows, or use {option(missing='drop')} to leave out every "
            "row with a missing cell."
        )
    note = Text(
        f"Filled {counted(n_cells, 'missing cell')} with the row's mean.",
        f"{n_cells:,} 个缺失值已用所在行的均值填补。",
    )
    means = _column_means(table.values.T)
    values = np.where(missing, means[:, None], table.values)
    step = _filling(n_cells, Text("sample", "样本"))
    return with_steps(replace(table, values=values, notes=(*table.notes, note)), step)


def _filling(n_cells: int, owner: Text) -> Text:
    return Text(
        f"Missing values were replaced by the mean of their {owner.en} "
        f"({counted(n_cells, 'cell')}).",
        f"以所在{owner.zh}的均值填补 {n_cells:,} 个缺失值。",
    )


def _column_means(values: Array) -> Array:
    low = np.asarray(np.nanmin(values, axis=0))
    high = np.asarray(np.nanmax(values, axis=0))
    size = magnitude(low, high)
    means = np.asarray(np.nanmean(values / size, axis=0)) * size
    # Rounding must not make a constant column vary: scaling would blow the difference up.
    return np.asarray(np.clip(means, low, high), low.dtype)


def _places(table: Table, marked: Array, lines: Sequence[Name] | Array | None) -> str:
    rows = np.flatnonzero(np.asarray(marked.any(axis=1)))[:5]
    places = (
        f"row {row if lines is None else lines[row]}, column {table.columns[column]}"
        for row in rows.tolist()
        for column in np.flatnonzero(np.asarray(marked[row])).tolist()
    )
    return listed(places, 4, "; ")
