"""The arguments of `cmeans` that depend on the data: the table, c, weights and starts."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError, named, option, whole
from ..core.missing import without_missing
from ..core.scaling import with_scaled_rows
from ..core.table import Name, Table
from ..core.types import Data, Scale
from ..inputs.alignment import by_rows, columns_like, names_or_none
from ..inputs.api import as_measurements
from ..inputs.arrays import unmasked
from ..relations.degrees import mirrored
from .options import DRAWN, Options

_MOST_AUTOMATIC_C = 30


def table_for(data: Data, options: Options) -> Table:
    """Take measurements, or a matrix of distances."""
    if options.metric == "precomputed":
        return _distances(data)
    table = as_measurements(data, options.missing, scale=options.scale)
    return with_scaled_rows(table, options.scale)


def _distances(data: Data) -> Table:
    """Take a matrix, or one triangle of it."""
    table = as_measurements(data, "keep", "relation")
    has_own_names = set(map(str, table.rows)) == set(map(str, table.columns))
    if has_own_names and names_or_none(table.columns):
        values = columns_like(table, [str(name) for name in table.rows], "The columns")
        table = replace(table, values=values, columns=table.rows)
    return without_missing(replace(table, values=mirrored(table.to_numpy())), "error")


def class_counts(c: int | Iterable[int] | None, n_rows: int) -> list[int]:
    """Give the values of c to try, rising."""
    if c is None and n_rows < 3:
        raise InputError(f"Choosing c needs three or more rows, not n_samples={n_rows}.")
    if c is None:
        return list(range(2, min(math.ceil(math.sqrt(n_rows)), _MOST_AUTOMATIC_C) + 1))
    if isinstance(c, Iterable) and not isinstance(c, str):
        counts = sorted({whole("Each c of a range", each, 2) for each in c})
    else:
        counts = [whole("c", c, 1)]
    if not counts:
        raise InputError("The range of c is empty. Give its lower end first.")
    if counts[-1] > n_rows:
        raise InputError(
            f"c = {counts[-1]} is more classes than there are rows (n_samples={n_rows}). Lower it, "
            "or transpose the table if its samples are the columns."
        )
    return counts


def row_weights(sample_weight: "Data | None", table: Table) -> Array:
    """Give a weight for each row."""
    n_rows = len(table.rows)
    if sample_weight is None:
        return np.broadcast_to(1.0, n_rows)
    weights = np.asarray(unmasked(by_rows(sample_weight, table, "sample_weight")), float)
    if table.kept is not None and weights.shape == table.kept.shape:
        weights = weights[table.kept]
    if weights.shape != (n_rows,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            f"{named('sample_weight')} must be {n_rows:,} numbers of at least 0, one for each row."
        )
    if not weights.any():
        raise InputError(f"{named('sample_weight')} must not be all zero.")
    return weights


def given_centres(
    init: "Data | None", c: int | Iterable[int] | None, columns: Sequence[Name], scale: Scale
) -> Array | None:
    """Give the starting centres, or None if they are to be drawn."""
    if init is None or (isinstance(init, str) and init == DRAWN):
        return None
    if np.isscalar(init):
        raise InputError(f'init is the starting centres, or "{DRAWN}", not {init!r}.')
    if np.asarray(c).ndim:
        raise InputError(f"{option(init=...)} fixes the number of classes. Give no range of c.")
    centres = columns_like(as_measurements(init), columns, "The starting centres")
    depth = len(columns)
    if centres.shape != (c or len(centres), depth):
        raise InputError(
            f"The starting centres must be {c or 'c'} rows of {depth} values, not {centres.shape}."
        )
    table = Table(centres, columns, range(len(centres)))
    return np.asarray(with_scaled_rows(table, scale).values)
