"""The columns of a wide table as variables."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.cells import ends_heading, same_word
from ...core.table import Name
from ..column import Cells
from ..formats.parquet import ParquetRows
from ..grid import Grid, kept_apart
from ..options import Synonyms
from ..plan import Coding
from ..values import meanings, narrowed, numbers_of


class Recipe:
    """How the variables come from some columns. It serves a whole table and its blocks alike."""

    def __init__(self, grid: Grid, codings: Mapping[int, Coding], synonyms: Synonyms) -> None:
        self.sources = [grid.columns[k].name for k in codings]
        self.codings = list(codings.values())
        self.merges: dict[str, tuple[str, ...]] = {}
        self.targets: list[list[int]] = []  # The variables that each made column goes to
        places: dict[Name, int] = {}
        for name in kept_apart([*self._names()]):
            standard: Any = synonyms.get(same_word(str(name)), (name,)) if synonyms else (name,)
            if standard != (name,):
                self.merges[str(name)] = standard
            self.targets.append([places.setdefault(each, len(places)) for each in standard])
        self.names = list(places)

    def _names(self) -> Iterator[Name]:
        for name, coding in zip(self.sources, self.codings, strict=True):
            is_own_name = len(coding.categories) == 1 and ends_heading(
                coding.categories[0], str(name)
            )
            if is_own_name or not coding.categories:
                yield name
            else:
                yield from (f"{name}={category}" for category in coding.categories)

    def matrix(self, columns: Iterable[Cells], n_rows: int) -> Array:
        """Give the grades. Spellings of one name give their highest."""
        matrix = np.zeros((len(self.names), n_rows), np.uint8)
        is_filled = [False] * len(self.names)
        pairs = zip(columns, self.codings, strict=True)
        made = (grades for cells, coding in pairs for grades in _grades(cells, coding))
        for grades, targets in zip(made, self.targets, strict=True):
            if grades.dtype != matrix.dtype:
                matrix = matrix.astype(np.promote_types(matrix.dtype, grades.dtype), copy=False)
            for k in targets:
                matrix[k] = np.fmax(matrix[k], grades) if is_filled[k] else grades
                is_filled[k] = True
        return matrix.T


def _grades(cells: Cells, coding: Coding) -> Iterator[Array]:
    if not coding.categories:
        yield narrowed(numbers_of(cells, coding))
        return
    codes, words = cells.as_text
    spellings = np.array([same_word(word) for word in words], object)
    is_missing = [meant != meant for meant in meanings(words, coding)]
    for category in coding.categories:
        flags = np.where(is_missing, np.nan, spellings == same_word(category))
        flags[spellings == ""] = coding.blank
        yield narrowed(flags).take(codes)


class StoredVariables:
    """The variables of a large file, made a block of rows at a time."""

    ndim = 2

    def __init__(self, recipe: Recipe, stored: ParquetRows, n_rows: int) -> None:
        self.recipe = recipe
        self.stored = stored
        self.shape = n_rows, len(recipe.names)
        self.dtype = np.dtype(np.float32)  # Each block has the smallest type that holds it.

    def __getitem__(self, index: Any) -> Array:
        rows, columns = index if isinstance(index, tuple) else (index, slice(None))
        start, stop, _ = rows.indices(self.shape[0])
        if start >= stop:
            return np.zeros((0, self.shape[1]), self.dtype)[:, columns]
        block = np.empty((stop - start, self.shape[1]), np.uint8, order="F")
        at = 0
        names = list(map(str, self.recipe.sources))
        with closing(self.stored.pieces(names, start, stop)) as pieces:
            for cells in pieces:
                part = self.recipe.matrix(cells, len(cells[0]))
                block = block.astype(np.promote_types(block.dtype, part.dtype), copy=False)
                block[at : at + len(part)] = part
                at += len(part)
        return block[:, columns]
