"""The way from each kind of data to a table. Most go through a grid and its plan."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.arrays import is_dask, is_sparse
from ..core.errors import InputError
from ..core.missing import without_missing
from ..core.preparation import with_steps
from ..core.sums import SUMMED_ROWS, total_columns
from ..core.table import Table
from ..reading.building.tables import Reading, build
from ..reading.formats.content import Rows
from ..reading.formats.records import from_plain_data
from ..reading.grid import Grid, kept_apart
from ..reading.headings import suggests
from ..reading.options import Options
from ..reading.planning.measurements import looks_like_classes
from ..reading.planning.planner import grid_of, plan_for
from ..reading.preparation import binarized
from .arrays import (
    array_grid,
    has_only_blanks_for_zero,
    is_masked,
    is_plainly_graded,
    matrix_table,
    may_hide_codes,
)
from .frames import (
    as_rows,
    frame_grid,
    frame_rows,
    index_columns,
    is_frame,
    is_pandas,
    plain_names,
    with_baskets,
)
from .lists import basket_table, has_header_row, text_grid


def read_content(content: Any, options: Options, first_row: int = 0) -> Reading:
    """Read data in memory, or what a file holds. Unnamed rows are numbered from `first_row`."""
    if isinstance(content, Table):
        if options.set_aside:
            raise InputError(f"The table has no column {options.set_aside[0]}. Name it in read().")
        return Reading(content)
    if isinstance(content, Rows):
        return _planned(grid_of(content, options), options)
    if isinstance(content, Grid):
        return _from_grid(content, options)
    if is_frame(content):
        return _from_frame(content, options)
    if isinstance(content, dict):
        columns = {k: v.tolist() if hasattr(v, "tolist") else v for k, v in content.items()}
        return read_content(from_plain_data(columns), options)
    if isinstance(content, list) and content and all(isinstance(row, dict) for row in content):
        return read_content(from_plain_data(content), options)
    if isinstance(content, list | tuple) and content and (lists := _from_lists(content, options)):
        return lists
    table = matrix_table(content, first_row)
    if options.transpose:
        table = matrix_table(table.values.T, first_row)
    return _from_matrix(table, options, is_masked=is_masked(content))


def _planned(grid: Grid, options: Options) -> Reading:
    return build(grid, plan_for(grid, options), options)


def _from_grid(grid: Grid, options: Options) -> Reading:
    if options.skipping.spans:
        grid = grid.take(np.array([not options.skipping.covers(k + 1) for k in range(len(grid))]))
    if not len(grid) or not grid.columns:
        raise InputError("It holds no data.")
    if options.transpose:
        return read_content(as_rows(grid), options)
    return _planned(with_baskets(grid, options), options)


def _from_frame(frame: Any, options: Options) -> Reading:
    if 0 in frame.shape:
        raise InputError(f"The frame is empty: its shape is {frame.shape}.")
    if options.transpose and is_pandas(frame):
        frame = frame.T
        options = replace(options, transpose=False)
    if is_pandas(frame) and _has_margins(frame):
        raise InputError("The frame's last row and column are its margins. Use margins=False.")
    ids = index_columns(frame) if is_pandas(frame) and options.may_be_discrete else []
    if ids:
        grid = frame_grid(frame)
        grid = replace(grid, columns=[*grid.columns, *ids], row_names=range(len(grid)))
        reading = _from_grid(grid, options)
    elif (table := _plain_frame(frame, options)) is None:
        reading = _from_grid(frame_grid(frame), options)
    else:
        reading = Reading(table)
    if not is_pandas(frame):
        return reading
    index = frame.index
    if reading.grid is not None and len(reading.grid) < len(index):
        index = index[np.asarray(reading.grid.lines)]
    return reading._replace(table=replace(reading.table, index=index))


def _has_margins(frame: Any) -> bool:
    return frame.ndim == 2 and frame.index[-1:].tolist() == ["All"] == [frame.columns[-1]]


def _plain_frame(frame: Any, options: Options) -> Table | None:
    """Take a frame as one array, if it is all complete, ordinary grades under ordinary names."""
    is_plain = options.may_be_discrete and options.takes_all and not options.transpose
    if not is_plain or len(frame.shape) != 2 or not hasattr(frame, "to_numpy"):
        return None
    if not all(_is_numeric_type(kind) for kind in set(frame.dtypes)):
        return None
    names = plain_names(frame.columns.tolist() if is_pandas(frame) else frame.columns)
    if any(suggests(name, "id", "none", "code", "items", "sum") for name in names):
        return None
    values = frame.to_numpy()
    if not is_plainly_graded(values) or (values.dtype.kind == "f" and np.isnan(values).any()):
        return None
    counts_rows = len(values) > 2 and (np.diff(values[:16, 0].astype(int)) == 1).all()
    if counts_rows or may_hide_codes(values, options):
        return None
    head = values[:SUMMED_ROWS]
    has_grades = head.max() > 1
    if total_columns(head.T, (), may_be_unheaded=has_grades):
        return None
    if has_grades and head.min() == 0 and values.min(axis=0).any():  # A scale may lack its 0.
        return None
    return Table(values, kept_apart(names), frame_rows(frame))


def _is_numeric_type(dtype: Any) -> bool:
    if hasattr(dtype, "kind"):
        return dtype.kind in "biuf"
    return dtype.is_numeric() or str(dtype) == "Boolean"  # In polars


def _from_lists(data: Any, options: Options) -> Reading | None:
    if has_header_row(data):
        return read_content(Rows(data), replace(options, header=True))
    if not options.may_be_discrete:
        return None
    if options.layout != "wide" and (grid := text_grid(data)):
        return _planned(grid, replace(options, items=["items"]))
    table = basket_table(data, options)
    return None if table is None else Reading(table)


def _from_matrix(table: Table, options: Options, *, is_masked: bool) -> Reading:
    values = table.values
    options = replace(options, transpose=False)
    if values.dtype.kind not in "biuf":
        return _from_grid(array_grid(table, has_blanks=False), options)
    threshold = options.binarize
    needs_own_values = options.na or options.where
    if is_sparse(values) and threshold is not None and threshold >= 0 and not needs_own_values:
        flags = replace(table, values=values > threshold)
        flags = with_steps(flags, binarized(threshold, table.shape[1]))
        return _from_matrix(flags, replace(options, binarize=None), is_masked=False)

    has_blanks = options.may_be_discrete and not is_masked and has_only_blanks_for_zero(values)
    if options.takes_all and not has_blanks:
        if options.may_be_discrete:
            if _needs_no_grading(values, options) and not may_hide_codes(values, options):
                return Reading(table)
        elif options.kind == "relation" and is_sparse(values):
            return Reading(replace(table, is_measured=True))
        elif not _may_hold_classes(values, options):
            dense = values if is_dask(values) else table.to_numpy()
            measured = replace(table, values=dense, is_measured=True)
            return Reading(without_missing(measured, options.missing))
    grid = array_grid(table, has_blanks=has_blanks)
    return _from_grid(grid, replace(options, layout=options.layout or "wide"))


def _may_hold_classes(values: Any, options: Options) -> bool:
    if options.kind == "relation" or not isinstance(values, np.ndarray):
        return False
    return looks_like_classes(values[:, 0]) or looks_like_classes(values[:, -1])


def _needs_no_grading(values: Any, options: Options) -> bool:
    if options.takes_arrays_whole or is_dask(values) or is_sparse(values):
        return options.bins is None
    return is_plainly_graded(values)
