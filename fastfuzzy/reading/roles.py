"""Which columns are ids, labels or groups, and which are left to be variables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core.report import Text
from ..core.table import Name
from .cells import is_patient_name, is_word, number_of
from .grid import Cells, Grid
from .options import Options

AN_ID = Text("an id", "编号")


class Roles(NamedTuple):
    """A grid's columns, by what they are for."""

    ids: Cells | None
    labels: list[Cells]
    groups: Cells | None
    others: list[Cells]
    left_out: dict[str, Text]
    all_ids: list[Cells]

    def row_names(self, grid: Grid) -> Sequence[Name]:
        """Name the rows by their ids, if there are any."""
        return grid.row_names if self.ids is None else self.ids.texts()


def assign_roles(grid: Grid, options: Options) -> Roles:
    """Set aside the columns that options name, and those that are plainly ids."""

    def named(name: str | None, option: str) -> Cells | None:
        found = grid.find([name], option) if name is not None else []
        if len(found) < 2:
            return next(iter(found), None)
        joined = map(" ".join, zip(*(cells.texts() for cells in found), strict=True))
        return Cells.of(str(name), list(joined))

    ids, groups = named(options.id, "--id"), named(options.group, "--group")
    labels = grid.find(options.labels, "--labels")
    chosen = grid.find(options.columns, "--columns")
    protected = {id(cells) for cells in (*chosen, *grid.find(options.items, "--items"))}
    aside = {
        id(cells)
        for cells in (*grid.find(options.ignore, "--ignore"), *grid.find(options.set_aside, ""))
    }

    others, found = [], []
    for position, cells in enumerate(grid.columns):
        if id(cells) in aside:
            continue
        if id(cells) not in protected and _is_id(cells, position, grid):
            found.append(cells)
        else:
            others.append(cells)
    if ids is None and found:
        ids = max(found, key=lambda cells: (is_distinct(cells), cells.is_named_as_id))
    spare = [cells for cells in found if cells is not ids]
    left_out = {str(cells.name) or "(unnamed)": AN_ID for cells in spare}
    if chosen:
        ids = ids or next((c for c in others if id(c) not in protected and names_rows(c)), None)
        others = [cells for cells in chosen if id(cells) not in aside]
    return Roles(ids, labels, groups, others, left_out, [ids] if ids and options.id else found)


def patient_column(roles: Roles, samples: Cells | None) -> Cells | None:
    """Find the id that repeats over whole records. `samples` are the ids of a long table."""
    ids = [cells for cells in roles.all_ids if cells is not samples and not cells.is_unnamed]
    of_patients = [cells for cells in ids if is_patient_name(str(cells.name))]
    n_records = len(roles.all_ids[0].values) if ids else 0
    if samples is not None:
        n_records = len(np.unique(samples.values))
    sizes = [_n_owners(cells) for cells in of_patients or ids]
    repeating = [
        (size, cells)
        for size, cells in zip(sizes, of_patients or ids, strict=True)
        if 1 < size < n_records and (of_patients or size**2 >= n_records)  # Not a visit's number
    ]
    return max(repeating, key=lambda found: found[0])[1] if repeating else None


def _n_owners(ids: Cells) -> int:
    blanks = ids.is_blank()
    return len(np.unique(ids.values[~blanks])) + int(blanks.sum())


def is_distinct(cells: Cells) -> bool:
    """Tell whether no two rows are alike."""
    return len(np.unique(cells.values)) == len(cells.values)


def names_rows(cells: Cells) -> bool:
    """Tell a column of words that differ from row to row."""
    return cells.words is not None and all(map(is_word, cells.words[:20])) and is_distinct(cells)


def _is_id(cells: Cells, position: int, grid: Grid) -> bool:
    n_rows = len(cells.values)
    if cells.is_unnamed:
        return True
    is_gas = cells.name == "NO" and position > 0
    if cells.is_named_as_id and not is_gas:  # Unless it holds 0 and 1, as "case" may, or lists.
        words = cells.take(slice(1000)).as_text()[1]
        numbers = [number_of(word) for word in words]
        is_flag = n_rows > 2 and not any(map(is_word, words)) and {*numbers} <= {0, 1, None}
        is_listing = 3 * sum(word.count(",") > 1 for word in words) > len(words)
        return not (is_flag or is_listing or any(number and number % 1 for number in numbers))
    has_header = isinstance(cells.name, str)
    if position > 0 or len(grid.columns) < 3 or n_rows < (6 if has_header else 10):
        return False
    if grid.from_frame and not has_header:
        return False
    counted = np.array([number_of(word) for word in cells.words], float) if cells.words else None
    numbers_in_order = cells.values if counted is None else counted[cells.values]
    return any(np.array_equal(numbers_in_order, np.arange(n_rows) + one) for one in (0, 1))
