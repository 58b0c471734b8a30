"""A table, from a grid and its plan."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.cells import code_of, same_name
from ...core.errors import InputError, QuestionError, option
from ...core.groups import Groups
from ...core.missing import without_missing
from ...core.table import Name, Table
from ..column import Cells, joined, numbered, sample_ids
from ..grid import Grid
from ..items.indexing import Indexed, index_pieces, indicator, pooled
from ..items.splitting import cut, names_of
from ..options import Options, Synonyms
from ..plan import Plan, Splitting
from ..values import numbers_of
from .labels import by_row, column_labels, group_numbers, words_of
from .variables import Recipe, StoredVariables

_LISTED_NAMES = 10_000


class Cleaning(NamedTuple):
    """What was taken out of lists of items, and how many names that left."""

    removed_doses: bool = False
    removed_codes: bool = False
    n_names: int = 0


class Reading(NamedTuple):
    """A table, with what it takes to describe it and to match labels to it."""

    table: Table
    grid: Grid | None = None
    plan: Plan | None = None
    samples: Array | None = None  # For a long table, the sample of each of the grid's rows
    cleaning: Cleaning = Cleaning()


def build(grid: Grid, plan: Plan, options: Options) -> Reading:
    """Do what the plan says."""
    samples = firsts = None
    cleaning = Cleaning()
    if plan.samples:
        samples, firsts = _samples(grid, plan)
    rows = _row_names(grid, plan, firsts)
    if plan.layout == "measurements":
        table = _measurements(grid, plan, rows)
    elif plan.layout == "wide":
        table = _wide(grid, plan, rows, options.synonyms)
    else:
        items, cleaning = _items(grid, plan, options.synonyms)
        lists = items.lists if samples is None else pooled([items.lists], samples)
        table = Table(indicator(lists, len(items.names)), items.names, rows, merges=items.merges)

    if plan.labels:
        columns = [grid.columns[k] for k in plan.labels]
        labels = column_labels(columns, plan.missing, is_typed=grid.is_typed)
        if samples is not None:
            labels = labels.pooled(samples)
        table = replace(table, labels=labels.table())
    if plan.groups:
        groups = group_numbers(joined([grid.columns[k] for k in plan.groups]))
        if firsts is not None:
            groups, _ = numbered(groups[firsts])
        table = replace(table, groups=groups)
    left_out = {grid.called(k): why for k, why in plan.left_out.items()}
    table = replace(table, left_out=left_out, choices=plan.choices)
    if plan.layout == "measurements":
        remedy = "keep" if options.kind == "any" else options.missing
        table = without_missing(table, remedy, grid.lines)
    return Reading(table, grid, plan, samples, cleaning)


def _samples(grid: Grid, plan: Plan) -> tuple[Array, Array]:
    first = grid.columns[plan.samples[0]]
    if first.n_blank and first.is_blank()[0]:
        line = grid.lines[0]
        raise QuestionError(
            f"In {grid.where(first, 0)}, the id is missing.",
            {"To pass over that row": {"skip_rows": f"{line}:{line}"}},
        )
    return sample_ids(grid.columns, plan.samples).numbering


def _row_names(grid: Grid, plan: Plan, firsts: Array | None) -> Sequence[Name]:
    if not plan.names:
        start = grid.row_names.start if isinstance(grid.row_names, range) else 0
        return grid.row_names if firsts is None else range(start, start + len(firsts))
    if firsts is None:
        names = joined([grid.columns[k] for k in plan.names])
    else:
        names = sample_ids(grid.columns, plan.names).take(firsts)
    if len(names) <= _LISTED_NAMES:
        return names.texts()
    return _Names(Cells("", names.values, names.words))


class _Names(Sequence[str]):
    """The names of very many rows, written out only as they are asked for."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells

    def __len__(self) -> int:
        return len(self._cells)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return self._cells.take(index).texts()
        return self._cells.text_at(index)

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])


def _measurements(grid: Grid, plan: Plan, rows: Sequence[Name]) -> Table:
    sources = [grid.columns[k] for k in plan.variables]
    is_single = all(cells.words is None and cells.values.dtype == np.float32 for cells in sources)
    dtype = np.float32 if is_single and grid.is_typed else np.float64
    matrix = np.empty((len(sources), len(grid)), dtype)
    for column, cells, coding in zip(matrix, sources, plan.variables.values(), strict=True):
        column[:] = numbers_of(cells, coding)
    names = rows if plan.hides_names else [cells.name for cells in sources]
    units = {cells.name: cells.unit for cells in sources if cells.unit}
    for cells, coding in zip(sources, plan.variables.values(), strict=True):
        if len(coding.tails) == 1:
            (units[cells.name],) = coding.tails
    return Table(matrix.T, names, rows, is_measured=True, units=units)


def _wide(grid: Grid, plan: Plan, rows: Sequence[Name], synonyms: Synonyms) -> Table:
    recipe = Recipe(grid, plan.variables, synonyms)
    values: Any
    if grid.stored is None:
        values = recipe.matrix((grid.columns[k] for k in plan.variables), len(grid))
    else:
        values = StoredVariables(recipe, grid.stored, len(grid))
    from_zero = (grid.columns[k].name for k, own in plan.variables.items() if own.starts_at_zero)
    absent = dict.fromkeys(from_zero, 0.0)
    return Table(values, recipe.names, rows, merges=recipe.merges, absent=absent)


def _items(grid: Grid, plan: Plan, synonyms: Synonyms) -> tuple[Indexed, Cleaning]:
    """Give each row's items."""
    columns = [grid.columns[k] for k in plan.items]
    lists, pieces = cut(words_of(columns), plan.splitting)
    meanings = [names_of(piece, plan.splitting) for piece in pieces]
    names = set(chain.from_iterable(meanings))
    cleaning = Cleaning(
        removed_doses=_lost_doses(pieces, meanings, plan.splitting),
        removed_codes=bool(plan.missing) and not plan.missing.isdisjoint(map(code_of, names)),
        n_names=len(names),
    )
    if cleaning.removed_codes:
        meanings = [[name for name in own if code_of(name) not in plan.missing] for own in meanings]
    items = index_pieces(lists, meanings, synonyms, is_exact=plan.splitting.is_raw)
    if not items.names:
        raise InputError(
            f"The items' cells hold only doses, notes or blanks. Check {option(items=...)}."
        )
    lists = by_row(items.lists, columns)
    if plan.amount is not None:
        kept = is_there(grid, plan)
        lists = Groups(lists.sizes * kept, lists.members[kept[lists.owners()]])
    return items._replace(lists=lists), cleaning


def _lost_doses(pieces: list[str], meanings: list[list[str]], splitting: Splitting) -> bool:
    as_typed = splitting._replace(is_raw=True, drops_numbers=False)
    return any(
        same_name("".join(names)) != same_name("".join(names_of(piece, as_typed)))
        for piece, names in zip(pieces, meanings, strict=True)
        if names != [piece]
    )


def is_there(grid: Grid, plan: Plan) -> Array:
    """Mark the rows of a long table whose amount does not say that their item is absent."""
    assert plan.amount is not None
    codes, amounts = grid.columns[plan.amount].as_text
    return np.array([amount not in plan.absent for amount in amounts]).take(codes)
