"""From a grid to a discrete table, in whichever layout, with its labels and groups."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.report import Text
from ..core.table import Table
from .cells import MISSING_WORDS
from .grid import Cells, Grid
from .items import indicator, pooled
from .labels import column_labels
from .lists import find_lists, item_lists, samples_of
from .options import Options
from .roles import assign_roles, patient_column
from .synonyms import read_synonyms
from .variables import wide_table


class Reading(NamedTuple):
    """A table, with what is needed to describe it and to match labels to it."""

    table: Table
    layout: Text | None = None
    lines: Array | None = None
    keys: Sequence[Cells] = ()  # Columns that a file of labels may go by, the likeliest first


def discrete_reading(grid: Grid, options: Options) -> Reading:
    """Read a grid as variables or as lists of items."""
    roles, synonyms = assign_roles(grid, options), read_synonyms(options.synonyms)
    labels = column_labels(roles.labels, typed=grid.from_frame) if roles.labels else None
    layout, lines = find_lists(grid, roles, options), None
    patients, assumed = roles.groups, []
    if patients is None and options.finds_group:
        patients = patient_column(roles, layout.ids if layout else None)
        assumed = [_grouped_by(patients)] if patients else []
    groups = None if patients is None else group_numbers(patients)
    keys = [*filter(None, [roles.ids]), *([] if options.id else grid.columns)]
    if layout is None:
        table = wide_table(grid, roles, options, synonyms)
    else:
        (lists, names), rows = item_lists(layout, options, synonyms), roles.row_names(grid)
        if layout.ids is None:
            lines = grid.lines
        else:
            samples, firsts = samples_of(layout.ids, grid)
            keys = [layout.ids.take(firsts)]
            lists, rows = pooled([lists], samples), keys[0].texts()
            labels = labels and labels._replace(lists=pooled([labels.lists], samples))
            groups = None if groups is None else np.unique(groups[firsts], return_inverse=True)[1]
        used = [*layout.items, layout.ids, layout.amounts]
        unused = [c.name for c in roles.others if not any(c is each for each in used)]
        left_out = dict.fromkeys(map(str, unused), Text("not the items", "非条目列"))
        table = Table(indicator(lists, len(names)), names, rows, left_out=left_out)
    notes = (*grid.notes, *table.notes, *assumed)
    table = replace(table, labels=labels and labels.table(), groups=groups, notes=notes)
    return Reading(table, layout.describe() if layout else Text("wide", "宽表"), lines, keys)


def _grouped_by(patients: Cells) -> Text:
    return Text(
        f"Rows with the same {patients.name} are taken as one patient (if not, use --no-group).",
        f"{patients.name} 相同的行视为同一患者（若不是，请用 --no-group）。",
    )


def group_numbers(cells: Cells) -> Array:
    """Number the groups by their sorted names. A row with none is a group of its own."""
    codes, words = cells.as_text()
    keys = np.argsort(np.argsort(words))[codes] if cells.words is not None else codes.copy()
    alone = np.isin(codes, [k for k, word in enumerate(words) if not word or word in MISSING_WORDS])
    keys[alone] = len(words) + np.arange(alone.sum())
    return np.unique(keys, return_inverse=True)[1]


def given_groups(groups: Any, n_samples: int) -> Array:
    """Number groups that are given as a vector."""
    values = np.asarray(groups).ravel()
    if len(values) != n_samples:
        raise InputError(
            f"There are groups for {len(values):,} samples, but the data has {n_samples:,}."
        )
    is_numeric = values.dtype.kind in "biuf"
    return group_numbers(Cells("", values) if is_numeric else Cells.of("", values.tolist()))
