"""`read` and `read_form`: a file or data in memory, with every option."""

import os
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from fastfuzzy_kernels.information import MAX_GRADES

from .core.errors import InputError, blamed, one_of, option, whole, within
from .core.form import Form
from .core.table import Table
from .inputs.api import LabelSource, table_of
from .inputs.forms import form_of, weights_of
from .reading.formats.content import Opened
from .reading.formats.opening import open_file
from .reading.options import KINDS, LAYOUTS, MISSING, Options, Skipping, codes, mark, several
from .reading.planning.planner import has_heading

Columns = str | int | Sequence[str | int]


def read(
    source: Any,
    kind: str = "discrete",
    *,
    layout: str | None = None,
    items: Columns = (),
    labels: Any = None,
    id: str | int | None = None,
    groups: Any = None,
    amount: str | int | None = None,
    columns: Columns = (),
    ignore: Columns = (),
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    skip_rows: int | str | Sequence[int] | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    transpose: bool = False,
    na: Any = None,
    yes: Any = None,
    separator: str | None = None,
    synonyms: Any = None,
    raw_items: bool = False,
    bins: int | None = None,
    binarize: bool | float | None = None,
    missing: str = "error",
) -> Table:
    """Read a file, a frame, an array or lists into a table that any analysis takes.

    Columns are given by name, or by position from 0.

    Args:
        source: A path ("-" for standard input), or data in memory.
        kind: "discrete" for piling and rules, "measurements" for clustering and evaluation,
            "relation" for a matrix of degrees, or "any" for whichever of the first two fits.
        layout: "wide", "baskets", "items" or "long"; by default it is recognised.
        items: The column that holds lists of items, or several to pool.
        labels: A column, several, a file, a file followed by its columns, or the labels themselves.
            Beside data in memory, a file must be a `Path`.
        id: The column that names the rows; `"a,b"` for two together, or "none".
        groups: The column that names each row's patient, or those names. By default, an id that
            repeats; False for none.
        amount: In a long table, the column whose 0 or "no" means absent; or "none".
        columns: Use only these columns. `"a:z"` is a range.
        ignore: Leave out these columns.
        sheet: The sheet of a workbook, or the array of a .mat or .npz file.
        encoding: For text that is not UTF-8, UTF-16, GBK or Windows-1252.
        delimiter: What separates the cells of a text file.
        skip_rows: A number of rows at the top; rows counted from 1, as `"2:2,40:"` or a list; or
            "none", to keep every row.
        header: Whether the first row holds names; by default it is recognised.
        decimal: "." or ",", where the numbers leave it open.
        transpose: The samples are the columns.
        na: The codes that mean missing, or "none".
        yes: The code that means present, or several.
        separator: What separates the items in a cell; "space", or "none".
        synonyms: A file of lines such as `乾姜 = 干姜`, or a dict of the same.
        raw_items: Keep items as typed, with their doses and notes.
        bins: Grade continuous columns into this many quantiles.
        binarize: Count values above this as present; True for above 0.
        missing: For measurements: "error", "drop" the rows, fill in the "mean", or "keep" NaN.
    """
    given = {name: value for name, value in locals().items() if name not in _NOT_OPTIONS}
    return read_as(source, options_from(**given), labels, groups)


_NOT_OPTIONS = "source", "labels", "groups"


def read_as(source: Any, options: Options, labels: Any = None, groups: Any = None) -> Table:
    """Do what `read` does, with options that are already checked."""
    if not isinstance(source, str | PathLike):
        return table_of(
            Opened(source, first_row=0), options, LabelSource.beside(labels, source), groups
        )
    path = Path(source)
    with blamed(path):
        opened = open_file(path, replace(options, labels=_names(labels)))
        return table_of(opened, options, _label_source(labels, opened), groups, path)


def _names(labels: Any) -> list[str]:
    """Give the names of files and columns, unless these are the labels themselves."""
    names = [labels] if isinstance(labels, str | int | PathLike) else labels
    if not isinstance(names, list | tuple) or not all(
        isinstance(n, str | PathLike) for n in names[1:]
    ):
        return []
    are_names = len(names) == 1 or (names and isinstance(names[0], str | PathLike))
    return [str(name) for name in names] if are_names and len(set(names)) == len(names) else []


def _label_source(labels: Any, opened: Opened) -> LabelSource:
    """Sort out the labels of a file. Its own column or array goes before a file of that name."""
    names = _names(labels)
    if not names:
        return LabelSource(values=labels)
    if names[0] in opened.others:
        return LabelSource(values=opened.others[names[0]])
    is_there = os.path.exists(names[0]) and not os.path.isdir(names[0])
    if is_there and not has_heading(opened.content, names[0]):
        return LabelSource(tuple(names[1:]), Path(names[0]))
    return LabelSource(tuple(names))


def options_from(
    kind: str = "discrete",
    *,
    layout: str | None = None,
    items: Columns = (),
    id: str | int | None = None,
    amount: str | int | None = None,
    columns: Columns = (),
    ignore: Columns = (),
    delimiter: str | None = None,
    skip_rows: Any = None,
    decimal: str | None = None,
    na: Any = None,
    yes: Any = None,
    separator: str | None = None,
    bins: int | None = None,
    binarize: bool | float | None = None,
    missing: str = "error",
    **as_they_are: Any,
) -> Options:
    """Check the arguments of `read`."""
    if bins is not None and whole(option(bins=...), bins, 2) > MAX_GRADES:
        raise InputError(f"{option(bins=bins)}: it can be at most {MAX_GRADES}.")
    line = None if binarize is None or binarize is False else 0 if binarize is True else binarize
    if bins is not None and line is not None:
        raise InputError(f"Use either {option(bins=...)} or {option(binarize=...)}.")
    if len(mark(delimiter) or ",") != 1:
        raise InputError(f"{option(delimiter=delimiter)}: it must be one character, space or tab.")
    return Options(
        kind=one_of("kind", kind, KINDS),
        layout=layout and one_of("layout", layout, LAYOUTS),
        items=several(items),
        id=",".join(several(id)) or None,
        amount=",".join(several(amount)) or None,
        columns=several(columns),
        ignore=several(ignore),
        delimiter=mark(delimiter),
        skipping=Skipping.parse(skip_rows),
        decimal=decimal and one_of("decimal mark", decimal, (".", ",")),
        na=codes(na),
        yes=codes(yes),
        separator=mark(separator),
        bins=bins,
        binarize=None if line is None else within(option(binarize=...), line, -np.inf),
        missing=one_of("remedy for missing cells", missing, MISSING),
        **as_they_are,
    )


def read_form(
    source: Any,
    *,
    id: str | int | None = None,
    columns: Columns = (),
    ignore: Columns = (),
    sheet: str | int | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
    skip_rows: int | str | Sequence[int] | None = None,
    header: bool | None = None,
    transpose: bool = False,
    na: Any = None,
) -> Form:
    """Read a table of factors by grades, for `evaluate`: memberships, votes or grade limits.

    Beside a column for each grade it may have the columns `weight`, `group`, `group weight` and
    `object`. A row with no cells under the grades is a group, and a row named `score` gives the
    grades' values. The options are those of `read`.
    """
    options = options_from(**{name: value for name, value in locals().items() if name != "source"})
    if not isinstance(source, str | PathLike):
        return form_of(Opened(source, first_row=0), options)
    with blamed(Path(source)):
        return form_of(open_file(Path(source), options), options, Path(source))


def read_weights(
    path: Path, **opening: Any
) -> tuple[Sequence[str | int] | None, list[list[float]]]:
    """Read a list of weights, or a matrix of pairwise comparisons, with any names that it has."""
    with blamed(path):
        return weights_of(open_file(path, options_from(**opening)))
