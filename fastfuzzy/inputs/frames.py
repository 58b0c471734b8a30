"""Pandas, polars and Arrow tables as grids."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fastfuzzy_kernels.information import MAX_GRADES

from ..core.arrays import Array, is_instance
from ..core.cells import amount_of, text_of
from ..core.table import Name
from ..core.types import Matrix
from ..reading.column import Cells
from ..reading.formats.arrow import arrow_cells
from ..reading.formats.content import Rows
from ..reading.grid import Grid, kept_apart
from ..reading.headings import suggests
from ..reading.options import Options
from ..reading.planning.baskets import basket_grid
from ..reading.planning.holdings import holds_flags
from ..reading.planning.privacy import private_reason

_JUDGED_ROWS = 200


def is_pandas(data: object) -> bool:
    """Tell a pandas frame or series."""
    return is_instance(data, "pandas", "DataFrame") or is_instance(data, "pandas", "Series")


def is_frame(data: object) -> bool:
    """Tell a table or column of pandas, polars or Arrow."""
    others = ("polars", "DataFrame"), ("polars", "Series"), ("pyarrow", "Table")
    return is_pandas(data) or any(is_instance(data, module, name) for module, name in others)


def plain_names(names: Sequence[object]) -> list[Name]:
    """Make names that are each a string or a whole number."""
    return [name if type(name) is int else _name_text(name) for name in names]


def _name_text(name: object) -> str:
    return " ".join(map(text_of, name)).strip() if isinstance(name, tuple) else text_of(name)


def frame_rows(frame: Any) -> Sequence[Name]:
    """Give a pandas frame's index as names, and numbers for any other."""
    if is_pandas(frame) and hasattr(frame.index, "step"):
        return range(frame.index.start, frame.index.stop, frame.index.step)
    return plain_names(frame.index.tolist()) if is_pandas(frame) else range(len(frame))


def frame_grid(frame: Any) -> Grid:
    """Take a frame's columns as they are typed."""
    frame = frame.to_frame() if hasattr(frame, "to_frame") and len(frame.shape) == 1 else frame
    if is_pandas(frame):
        names = kept_apart(plain_names(frame.columns.tolist()))
        columns = [_from_pandas(names[k], series) for k, (_, series) in enumerate(frame.items())]
    else:
        table = frame if is_instance(frame, "pyarrow", "Table") else frame.to_arrow()
        names = kept_apart(plain_names(table.column_names))
        columns = list(map(arrow_cells, names, table.columns))
    return Grid(columns, range(len(frame)), frame_rows(frame), is_typed=True)


def index_columns(frame: Any) -> list[Cells]:
    """Give the levels of an index that does more than name rows: ids that repeat, and people."""
    index = frame.index
    if index.nlevels == 1 and index.dtype.kind in "iuM" and index.is_unique:
        return []
    levels = [
        _from_pandas(text_of(name), index.get_level_values(k).to_series())
        for k, name in enumerate(index.names)
    ]
    repeats = any(suggests(c.name, "id", "patient") and not c.is_distinct for c in levels)
    if not (repeats or any(map(private_reason, levels))):
        return []
    for cells in levels:
        cells.is_index = True
    return levels


def _from_pandas(name: Name, series: Any) -> Cells:
    if series.dtype.kind in "biuf":
        if isinstance(series.dtype, np.dtype) and series.dtype.kind != "f":
            return Cells(name, series.to_numpy())
        blanks = series.isna().to_numpy()
        if blanks.any():
            return Cells(name, series.to_numpy(float, na_value=np.nan), blanks=blanks)
        return Cells(name, series.to_numpy(getattr(series.dtype, "numpy_dtype", None)))
    if getattr(series.dtype, "storage", None) == "pyarrow":
        return arrow_cells(name, series.array.__arrow_array__())
    try:
        codes, distinct = series.array.factorize(use_na_sentinel=False)
    except TypeError:  # Lists cannot be hashed.
        return Cells.of(name, series.to_numpy(object, na_value=None))
    cells = Cells.coded(name, codes, [text_of(cell) for cell in distinct.tolist()])
    if getattr(series.dtype, "ordered", False) and len(series.dtype.categories) <= MAX_GRADES:
        cells.levels = tuple(map(text_of, series.dtype.categories))
    return cells


def with_named_rows(frame: Any) -> Any:
    """Make a pandas frame's first column its index, if it holds names. Anything else stays."""
    if not is_pandas(frame) or frame.ndim != 2 or frame.shape[1] < 2:
        return frame
    are_names = all(isinstance(cell, str) and amount_of(cell) is None for cell in frame.iloc[:, 0])
    return frame.set_index(frame.columns[0]) if are_names else frame


def as_rows(grid: Grid) -> Rows:
    """Write a grid out again, header first."""
    return Rows([grid.names(), *zip(*(cells.texts() for cells in grid.columns), strict=True)])


def with_baskets(grid: Grid, options: Options) -> Grid:
    """Gather the columns of a typed table into one, if each of its rows lists items."""
    listing = [cells for cells in grid.columns[1:] if not suggests(cells.name, "amount")]
    texts = [cells for cells in listing if cells.words is not None and not cells.levels]
    n_filled = sum(cells.n_blank < len(cells) for cells in listing)
    may_list = 2 * sum(not holds_flags(cells) for cells in texts) > n_filled
    if not (options.may_be_baskets and (may_list or options.layout == "baskets")):
        return grid
    options = replace(options, header=True, skipping=options.skipping._replace(finds_titles=False))
    if len(grid) > _JUDGED_ROWS:
        head = grid.take(slice(_JUDGED_ROWS))
        if basket_grid(as_rows(head), options) is None:
            return grid
    baskets = basket_grid(as_rows(grid), options)
    if baskets is None:
        return grid
    # Lines count from 1, and the first is the header.
    kept = grid.take(np.asarray(baskets.lines) - 2)
    return replace(
        kept, columns=baskets.columns, places=baskets.places, choices=baskets.choices[-1:]
    )


def named_like(data: object, values: Array, names: Sequence[Sequence[Name]]) -> Matrix:
    """Name each axis of a vector or a matrix if the input was pandas'."""
    return with_names(values, names) if is_pandas(data) else values


def with_names(values: Array, names: Sequence[Sequence[Name]]) -> Matrix:
    """Make a pandas series of a vector, or a frame of a matrix."""
    import pandas as pd

    if values.ndim == 1:
        return pd.Series(values, index=names[0], copy=False)
    return pd.DataFrame(values, index=names[0], columns=names[1], copy=False)
