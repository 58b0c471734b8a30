"""`read`, and the conversions with which every analysis takes its input."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from fastfuzzy_kernels.information import MAX_GRADES

from ..core.arrays import Array, is_dask, is_sparse, require_memory
from ..core.errors import InputError, one_of, whole, within
from ..core.table import Name, Table
from .description import describe
from .discrete import given_groups
from .files import Opened, blamed, open_file
from .frames import is_frame, is_pandas
from .matching import LabelSource
from .matrices import matrix_table
from .measurements import without_missing
from .options import KINDS, LAYOUTS, MISSING, Options
from .sources import read_content


def read(
    source: Any,
    kind: str = "discrete",
    *,
    layout: str | None = None,
    items: str | Sequence[str] = (),
    labels: Any = None,
    id: str | None = None,
    groups: Any = None,
    columns: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    sheet: str | int | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    transpose: bool = False,
    synonyms: Any = None,
    raw_items: bool = False,
    bins: int | None = None,
    binarize: bool | float | None = None,
    missing: str = "error",
) -> Table:
    """Read a file, a frame, an array or lists into a table that any analysis takes.

    Args:
        source: A path ("-" for standard input), or data in memory.
        kind: "discrete" for piling and rules, "measurements" for clustering and evaluation,
            "relation" for a matrix of degrees, or "any" for whichever of the first two fits.
        layout: "wide", "baskets", "items" or "long"; by default it is recognised.
        items: The column that holds lists of items, or several to pool.
        labels: A column, several, a file, a file followed by its columns, or the labels themselves.
        id: The column that names the rows; `"a,b"` for two together.
        groups: The column that names each row's patient, or those names. By default, an id that
            repeats; False for none.
        columns: Use only these columns. `"a:z"` is a range.
        ignore: Leave out these columns.
        sheet: The sheet of a workbook, or the array of a .mat or .npz file.
        encoding: For text that is not UTF-8, UTF-16, GBK or Windows-1252.
        header: Whether the first row holds names; by default it is recognised.
        decimal: "." or ",", where the numbers leave it open.
        transpose: The samples are the columns.
        synonyms: A file of lines such as `乾姜 = 干姜`, or a dict of the same.
        raw_items: Keep items as typed, with their doses and notes.
        bins: Grade continuous columns into this many quantiles.
        binarize: Count values above this as present; True for above 0.
        missing: For measurements: "error", "drop" the rows, fill in the "mean", or "keep" NaN.
    """
    if bins is not None and whole("--bins", bins, 2) > MAX_GRADES:
        raise InputError(f"--bins can be at most {MAX_GRADES}, not {bins}.")
    line = None if binarize is None or binarize is False else 0 if binarize is True else binarize
    if bins is not None and line is not None:
        raise InputError("Use either --bins or --binarize.")
    wanted = LabelSource.of(labels, source)
    options = Options(
        kind=one_of("kind", kind, KINDS),
        layout=layout and one_of("layout", layout, LAYOUTS),
        items=_several(items),
        labels=() if wanted.file else wanted.columns,
        id=id,
        group=groups if isinstance(groups, str) else None,
        finds_group=groups is None,
        columns=_several(columns),
        ignore=_several(ignore),
        sheet=sheet,
        encoding=encoding,
        header=header,
        decimal=decimal and one_of("decimal mark", decimal, (".", ",")),
        transpose=transpose,
        synonyms=synonyms,
        raw_items=raw_items,
        bins=bins,
        binarize=None if line is None else within("--binarize", line, -np.inf),
        missing=one_of("remedy for missing cells", missing, MISSING),
    )
    path = Path(source) if isinstance(source, str | PathLike) else None
    with blamed(path):
        opened = open_file(path, options) if path else Opened(source)
        if options.labels and options.labels[0] in opened.others:
            wanted = LabelSource(values=opened.others[options.labels[0]])
            options = replace(options, labels=())
        reading = read_content(opened, options)
    table = reading.table
    if wanted.file or wanted.values is not None:
        table = wanted.attached_to(reading)
    if groups is False:
        table = replace(table, groups=None)
    elif groups is not None and options.group is None:
        table = replace(table, groups=given_groups(groups, len(table.rows)))
    if isinstance(source, Table):
        return table
    return replace(table, notes=describe(table, kind, path, opened.kind, reading.layout))


def _several(names: Any) -> list[str]:
    if names is None:
        return []
    return [str(names)] if isinstance(names, str | int) else [str(name) for name in names]


def _is_numeric_array(data: Any) -> bool:
    is_array = isinstance(data, np.ndarray) or is_sparse(data) or is_dask(data)
    return is_array and data.dtype.kind in "biuf"


def _is_numeric_rows(data: Any) -> bool:
    if not isinstance(data, list | tuple) or not data or not hasattr(data[0], "__getitem__"):
        return False
    is_numeric = len(data[0]) and np.asarray(data[0]).dtype.kind in "biuf"
    return bool(is_numeric and np.ndim(data[0]) == 1 and len({*map(np.size, data)}) == 1)


def _refuse_path(data: Any) -> None:
    if isinstance(data, str | PathLike):
        raise InputError(f"This takes data, not a path. Pass fastfuzzy.read({str(data)!r}).")


def as_discrete(data: Any, *, labels: Any = None, groups: Any = None) -> Table:
    """Take discrete data. An array is taken whole: its cells are checked as they are packed."""
    _refuse_path(data)
    if _is_numeric_array(data) or _is_numeric_rows(data):
        data = matrix_table(data)
    if isinstance(data, Table) and labels is None and groups is None:
        return data
    return read(data, labels=labels, groups=groups)


def as_measurements(data: Any, missing: str = "error", kind: str = "measurements") -> Table:
    """Take real numbers, as float32 if they come so and else as float64."""
    _refuse_path(data)
    if isinstance(data, list | tuple):
        data = np.asarray(data) if np.ndim(data[:1]) == 1 else matrix_table(data).values
    if not (isinstance(data, Table) or is_frame(data) or np.ndim(data) != 1):
        data = data[:, None]
    if _is_numeric_array(data):
        data = matrix_table(data)
    table = data if isinstance(data, Table) else read(data, kind, missing="keep")
    if is_dask(table.values):
        return table
    size = 8 * np.prod(table.shape, dtype=float) * (not isinstance(table.values, np.ndarray))
    require_memory(size, "The table as real numbers", "Use fewer rows or columns.")
    values = table.to_numpy()
    values = values.astype(np.float32 if values.dtype.str[1:] == "f4" else np.float64, copy=False)
    return without_missing(replace(table, values=values), missing)


def named_like(data: Any, values: Array, *names: Sequence[Name]) -> Any:
    """Name a vector or a matrix if the input was pandas'."""
    return with_names(values, *names) if is_pandas(data) else values


def with_names(values: Array, *names: Sequence[Name]) -> Any:
    """Make a pandas series of a vector, or a frame of a matrix."""
    import pandas as pd

    return (pd.Series if values.ndim == 1 else pd.DataFrame)(values, *names, copy=False)
