"""`properties`: a user's own table of items, put beside the variables."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..core.cells import natural_order, same_word
from ..core.errors import InputError, blamed, listed, option
from ..core.groups import Groups
from ..core.report import Text, counted, names_text, sentences
from ..core.table import Name, Property, Table
from ..reading.account import left_out_text
from ..reading.column import Cells
from ..reading.grid import Grid
from ..reading.options import Options
from ..reading.planning.draft import EMPTY, is_gap
from ..reading.properties.columns import reason_against
from ..reading.properties.entries import Entries, find_entries, open_properties
from ..reading.properties.values import values_by_row
from .frames import frame_grid, is_frame
from .presence import presence_counts

_NAMES = "item"  # The heading of a dict's keys, or of an index that has none
_MOST_CONFLICTS = 30


def with_properties(table: Table, options: Options) -> Table:
    """Give the table with the properties of its variables."""
    source = options.properties
    if table.is_measured:
        raise InputError(f"{option(properties=...)} is for items, but these are measurements.")
    if not isinstance(source, str | PathLike):
        return _with_grid(table, _grid_of(source), options)
    with blamed(Path(source)):
        return _with_grid(table, open_properties(Path(source)), options)


def _grid_of(source: Any) -> Grid:
    if is_frame(source) and len(source):
        grid = frame_grid(source)
        if isinstance(grid.row_names, range):
            return grid
        index = Cells.of(source.index.name or _NAMES, grid.row_names)
        index.is_index = True
        return replace(grid, columns=[*grid.columns, index])
    entries = list(source.values()) if isinstance(source, Mapping) else []
    if not entries or not all(isinstance(entry, Mapping) for entry in entries):
        raise InputError(
            f"{option(properties=...)} takes a path, a frame with a row for each item, or a dict "
            'such as {"mint": {"taste": "pungent"}}.'
        )
    headings = dict.fromkeys(heading for entry in entries for heading in entry)
    columns = [Cells.of(str(name), [entry.get(name) for entry in entries]) for name in headings]
    rows = range(len(entries))
    return Grid([Cells.of(_NAMES, list(source)), *columns], rows, rows)


def _with_grid(table: Table, grid: Grid, options: Options) -> Table:
    merges = {same_word(spelling): names for spelling, names in table.merges.items()}
    entries = find_entries(grid, table.columns, merges | dict(options.synonyms))
    properties = []
    left_out = {}
    for cells in grid.columns:
        if cells is entries.names or cells.is_index or is_gap(cells):
            continue
        values = values_by_row(cells)
        if reason := reason_against(cells, values):
            left_out[str(cells.name)] = reason
            continue
        _check_named(grid, cells, values, entries)
        made = _property(str(cells.name), values, entries, table)
        if made.values:
            properties.append(made)
        else:
            left_out[made.name] = EMPTY
    if not properties:
        which = listed(f"{name} ({why.en})" for name, why in left_out.items()) or "it has no other"
        raise InputError(
            f"No column of {option(properties=...)} beside {entries.names.name} is a property: "
            f"{which}. Add one whose values several items share."
        )
    table = replace(table, properties=tuple(properties))
    note = sentences(
        _found(table, entries), _lacking(table, entries, options), _not_properties(left_out)
    )
    return replace(table, notes=(*table.notes, note))


def _check_named(grid: Grid, cells: Cells, values: list[frozenset[str]], entries: Entries) -> None:
    """Refuse a row that may continue an item's entry, as under a merged cell."""
    is_unnamed = entries.names.is_blank()
    for row in (row + 1 for rows in entries.rows.values() for row in rows):
        if row < len(grid) and is_unnamed[row] and values[row]:
            raise InputError(
                f"In {option(properties=...)}, {grid.where(cells, row)} has a value but no item. "
                "Give each item one row, with all its values in one cell."
            )


def _property(name: str, values: list[frozenset[str]], entries: Entries, table: Table) -> Property:
    of_items = [frozenset[str]()] * len(table.columns)
    conflicts = {}
    for k, rows in entries.rows.items():
        stated = {values[row]: entries.names.text_at(row) for row in rows if values[row]}
        if len(stated) > 1:
            conflicts[table.columns[k]] = stated
        of_items[k] = next(iter(stated), frozenset())
    if conflicts:
        raise _conflict(name, conflicts)
    used = sorted(frozenset[str]().union(*of_items), key=natural_order)
    places = {value: k for k, value in enumerate(used)}
    return Property(name, used, Groups.of([sorted(places[v] for v in own) for own in of_items]))


def _conflict(name: str, conflicts: dict[Name, dict[frozenset[str], str]]) -> InputError:
    first, *others = conflicts
    both = (f"{spelling}: {listed(sorted(own))}" for own, spelling in conflicts[first].items())
    likewise = f", and so for {listed(others, _MOST_CONFLICTS)}" if others else ""
    return InputError(
        f"In {option(properties=...)}, {first} is listed more than once, with different {name} "
        f"({listed(both, 3, '; ')}). Keep one row for it{likewise}."
    )


def _found(table: Table, entries: Entries) -> Text:
    names = names_text([each.name for each in table.properties])
    n = len(entries.rows)
    by = entries.names.name
    return Text(
        f"Properties ({names.en}) were found for {n:,} of {counted(table.shape[1], 'item')}, "
        f"by {by}.",
        f"按 {by} 对应，{table.shape[1]:,} 个条目中有 {n:,} 个查到属性（{names.zh}）。",
    )


def _lacking(table: Table, entries: Entries, options: Options) -> Text | None:
    lacking = [k for k in range(table.shape[1]) if k not in entries.rows]
    if not lacking:
        return None
    counts = presence_counts(table, options.present_from).tolist()
    lacking.sort(key=lambda k: (-counts[k], natural_order(table.columns[k])))
    names = names_text([table.columns[k] for k in lacking])
    return Text(
        f"With no entry, from the commonest: {names.en}.", f"未查到的条目（按频次）：{names.zh}。"
    )


def _not_properties(left_out: dict[str, Text]) -> Text | None:
    if not left_out:
        return None
    which = left_out_text(left_out)
    return Text(f"Not taken as properties: {which.en}.", f"未作为属性的列：{which.zh}。")
