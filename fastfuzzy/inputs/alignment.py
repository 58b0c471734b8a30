"""The one rule for putting two things side by side.

Where both have names or an index, they are matched by them, and a mismatch is refused. Otherwise
they go by position.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError, in_shell, listed
from ..core.table import Table
from .frames import is_pandas


def keys_of(data: Any) -> Any:
    """Give the index of a pandas object, or the keys of a dict; None for anything else."""
    if isinstance(data, Mapping):
        return list(data)
    return data.index if is_pandas(data) else None


def names_or_none(names: Sequence[Any]) -> Sequence[Any] | None:
    """Give a table's names, unless they only count."""
    return None if all(isinstance(name, int) for name in names) else names


def order(theirs: Any, mine: Any, what: str, *, may_have_more: bool = False) -> Array | None:
    """Give the place among `theirs` of each of `mine`; None if they go by position."""
    if theirs is None or mine is None:
        return None
    if hasattr(theirs, "equals") and hasattr(mine, "equals") and theirs.equals(mine):
        return None
    theirs = [str(name) for name in theirs]
    mine = [str(name) for name in mine]
    if theirs == mine:
        return None
    places = {name: k for k, name in enumerate(theirs)}
    advice = (
        "Spell the names alike." if in_shell.get() else "To go by position, pass a plain array."
    )
    if len(places) < len(theirs):
        raise InputError(f"{what} cannot be matched by name, as some names repeat. {advice}")
    if lacking := [name for name in mine if name not in places]:
        raise InputError(
            f"{what}: matched by name, there is none for {listed(lacking, 5)}. {advice}"
        )
    if not may_have_more and (spare := places.keys() - set(mine)):
        raise InputError(
            f"{what}: matched by name, {listed(sorted(spare), 5)} fit nothing. {advice}"
        )
    return np.array([places[name] for name in mine], np.int64)


def in_order(values: Any, mine: Any, what: str) -> Any:
    """Put a series or a dict in the order of some names, and leave anything else as it is."""
    places = order(keys_of(values), mine, what)
    if isinstance(values, Mapping):
        listing = list(values.values())
        return listing if places is None else [listing[k] for k in places]
    return values if places is None else values.iloc[places]


def by_rows(values: Any, table: Table, what: str) -> Any:
    """Put something that has an entry for each sample in the order of a table's rows."""
    theirs = keys_of(values)
    mine = table.index
    if mine is None and not isinstance(table.rows, range) and table.kept is None:
        is_unindexed = getattr(theirs, "step", None) == 1 and theirs.start == 0
        mine = None if is_unindexed else table.rows  # A file's ids are no match for 0, 1, 2…
    return in_order(values, mine, what)


def columns_like(table: Table, names: Sequence[Any], what: str) -> Any:
    """Give a table's values, with the columns in the order of some names."""
    places = order(names_or_none(table.columns), names_or_none(names), what, may_have_more=True)
    return table.values if places is None else table.values[:, places]
