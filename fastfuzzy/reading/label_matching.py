"""Putting the labels of another file or table in the order of the samples."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.cells import code_of, same_name
from ..core.errors import InputError, listed, option
from ..core.groups import Groups
from ..core.report import Text
from .building.labels import Labels
from .building.tables import Reading
from .column import Cells, filled_down, joined, numbered
from .grid import Grid
from .headings import suggests
from .label_files import LabelFile, counts_rows, names_people, naming_columns
from .plan import Plan
from .planning.holdings import is_headed_as_id
from .planning.privacy import private_reason


def matched(file: LabelFile, reading: Reading) -> tuple[Labels, Text | None]:
    """Put the labels in the samples' order: by an id that both have, or else row by row."""
    if ids := _shared_ids(file, reading):
        name = str(ids.mine.name)
        by = Text(name, name) if name else Text("the rows' names", "行名")
        note = Text(f"Labels were matched by {by.en}.", f"标签按 {by.zh} 对应。")
        return _by_id(file.labels, ids.theirs, ids.mine, reading), note
    labels = file.labels
    if file.ids is not None and len(file.ids) != len(reading.table.rows):
        labels = labels.pooled(filled_down(file.ids).numbering[0])
    elif file.lines is not None and reading.grid and _is_line_for_line(reading.plan):
        labels = _by_line(labels, file.lines, np.asarray(reading.grid.lines))
    check_count(labels, reading)
    note = Text(
        "Labels were matched row by row, as the files share no id.",
        "两个文件没有共同的编号，标签按行对应。",
    )
    return labels, note if file.others else None


def _is_line_for_line(plan: Plan | None) -> bool:
    return plan is not None and plan.layout in ("baskets", "items")


def check_count(labels: Labels, reading: Reading) -> None:
    """Refuse labels that are not one row for each sample."""
    n_samples = len(reading.table.rows)
    if len(labels.lists) != n_samples:
        raise InputError(
            f"There are labels for {len(labels.lists):,} samples, but the data has {n_samples:,}. "
            "Give one row of labels for each sample, or a column of ids in both."
        )


class _Ids(NamedTuple):
    """Two columns that name the same samples."""

    theirs: Cells  # Of the labels
    mine: Cells  # Of the data


def _shared_ids(file: LabelFile, reading: Reading) -> _Ids | None:
    """Find the labels' ids, and the data's column that has their name or names its rows."""
    mine = None
    if reading.grid is not None and reading.plan is not None:
        naming = naming_columns(reading)
        if ids := _by_heading(file, reading.grid, reading.plan, naming):
            return ids
        if file.ids is not None and names_people(file.ids):
            people = next(filter(names_people, reading.grid.columns), None)
            return None if people is None else _Ids(file.ids, people)
        if file.ids is not None:
            mine = _by_values(file.ids, reading.grid, naming)
    if file.ids is None:
        return None
    if mine is None and not isinstance(reading.table.rows, range):
        mine = Cells.of("index", reading.table.rows)
    return None if mine is None else _Ids(file.ids, mine)


def _by_heading(file: LabelFile, grid: Grid, plan: Plan, naming: list[Cells]) -> _Ids | None:
    """Find a column of ids that has one name in both, joined with any visits that both give."""
    theirs = {same_name(c.name): c for c in file.others if isinstance(c.name, str) and c.name}
    shared = [cells for cells in grid.columns if same_name(str(cells.name)) in theirs]
    groups = [grid.columns[k] for k in plan.groups]
    ids = [cells for cells in shared if not suggests(cells.name, "occasion") or cells.is_distinct]
    for mine in sorted(ids, key=lambda cells: (counts_rows(cells), cells not in naming)):
        other = theirs[same_name(str(mine.name))]
        visits = [c for c in shared if c is not mine and suggests(c.name, "occasion", "time")]
        is_by_visit = not mine.is_distinct and not other.is_distinct and bool(visits)
        if is_by_visit and mine in [*naming, *groups] and len(plan.samples) != 1:
            their_visits = [theirs[same_name(str(cells.name))] for cells in visits]
            return _Ids(joined([other, *their_visits]), joined([mine, *visits]))
        if mine in naming or mine.is_distinct or (mine in groups and other.is_distinct):
            return _Ids(other, mine)
    return None


def _by_values(theirs: Cells, grid: Grid, naming: list[Cells]) -> Cells | None:
    """Find a column whose ids the labels all have, or else the one that names the rows."""
    known = set(map(code_of, theirs.as_text[1]))
    headed = [c for c in grid.columns if is_headed_as_id(c) or suggests(c.name, "name")]
    for mine in naming + headed:
        if known >= set(map(code_of, mine.as_text[1])) - {""}:
            return mine
    return naming[0] if naming else None


def _by_id(labels: Labels, theirs: Cells, mine: Cells, reading: Reading) -> Labels:
    theirs = filled_down(theirs)
    if reading.samples is not None and len(mine) == len(reading.samples):
        mine = filled_down(mine).take(numbered(reading.samples)[1])
    owners, firsts = theirs.numbering
    codes, rows = mine.numbering
    their_ids = [theirs.text_at(row) for row in firsts.tolist()]
    my_ids = [mine.text_at(row) for row in rows.tolist()]
    if my_ids == their_ids and np.array_equal(codes, owners):
        return labels
    # A spreadsheet turns 007 into 7, and pandas turns 7 into 7.0.
    places = {_bare(name): k for k, name in enumerate(their_ids)}
    places |= {name: k for k, name in enumerate(their_ids)}
    found = np.array([places.get(name, places.get(_bare(name), -1)) for name in my_ids])
    if (found < 0).any():
        lacking = [name for name, place in zip(my_ids, found.tolist(), strict=True) if place < 0]
        which = "" if private_reason(mine) else f": {listed(lacking, 5)}"
        raise InputError(
            f"The labels have no row for {len(lacking):,} of the ids in {mine.name}{which}. If "
            f"another column holds the ids, name it with {option(id=...)}."
        )
    return labels.pooled(owners).take(found[codes])


def _bare(name: str) -> str:
    return name.removesuffix(".0").lstrip("0")


def _by_line(labels: Labels, theirs: Array, mine: Array) -> Labels:
    """Match two files that end on the same line, so that a blank line in one means "none"."""
    if not len(theirs) or theirs[-1] != mine[-1]:
        return labels
    places = np.full(mine[-1] + 1, len(theirs))
    places[theirs] = np.arange(len(theirs))
    with_none = Groups(np.append(labels.lists.sizes, 0), labels.lists.members)
    return Labels(with_none[places[mine]], labels.names)
