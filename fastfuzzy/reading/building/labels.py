"""Labels, one or several a sample, and groups."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.cells import MARKS, MISSING_WORDS, code_of, mark_of, number_of
from ...core.errors import InputError, option
from ...core.groups import Groups
from ...core.table import Name, Table
from ..column import Cells, numbered
from ..items.indexing import index_pieces, indicator, pooled
from ..items.joiners import joiners_among, unjoined
from ..items.splitting import USUAL, cut, names_of

MAX_LABELS = 10_000
_DENSE_LABELS = 64
AS_TYPED = USUAL._replace(is_raw=True)


class Labels(NamedTuple):
    """Each row's labels, as places in `names`."""

    lists: Groups
    names: Sequence[Name]

    @classmethod
    def of_flags(cls, flags: Any, names: Sequence[Name]) -> "Labels":
        """Take a dense or sparse table with a column for each label."""
        rows, members = flags.nonzero()
        return cls(Groups(np.bincount(rows, minlength=flags.shape[0]), members), names)

    @classmethod
    def of_numbers(cls, numbers: Array) -> "Labels":
        """Take one code for each row, or NaN."""
        known = numbers == numbers
        distinct = np.unique(numbers[known])
        if (distinct % 1 != 0).any():
            raise InputError(
                "The labels are real-valued. Give a class, or a code, for each sample."
            )
        names = [int(number) for number in distinct.tolist()]
        return cls(Groups(known.view(np.uint8), distinct.searchsorted(numbers[known])), names)

    def take(self, rows: Array) -> "Labels":
        """Select rows."""
        return Labels(self.lists[rows], self.names)

    def pooled(self, samples: Array) -> "Labels":
        """Give each sample the labels of all its rows."""
        return Labels(pooled([self.lists], samples), self.names)

    def table(self) -> Table:
        """Give the 0/1 table. With few labels it is dense, which spares importing SciPy."""
        n_labels = len(self.names)
        rows = range(len(self.lists))
        if not len(self.lists.members):
            raise InputError(f"No sample has a label. Check what {option(labels=...)} names.")
        if n_labels > MAX_LABELS:
            raise InputError(
                f"There are {n_labels:,} different labels; the limit is {MAX_LABELS:,}. Check that "
                f"{option(labels=...)} does not name a column of ids or measurements."
            )
        if n_labels > _DENSE_LABELS:
            return Table(indicator(self.lists, n_labels), self.names, rows)
        flags = np.zeros((len(rows), n_labels), np.uint8)
        flags[self.lists.owners(), self.lists.members] = 1
        return Table(flags, self.names, rows)


def flags_of(cells: Cells) -> Array | None:
    """Mark the rows that say yes, if the column only says yes or no."""
    if len(cells.sample) > 8:
        return None
    codes, words = cells.as_text
    grades = [
        0 if not word or word in MISSING_WORDS else MARKS.get(mark_of(word), number_of(word))
        for word in words
    ]
    return np.array(grades, bool)[codes] if set(grades) <= {0, 1} else None


def column_labels(
    columns: list[Cells], missing: frozenset[str] = frozenset(), *, is_typed: bool = False
) -> Labels:
    """Take labels from columns: each a label of its own if all are yes or no, else their values.

    In a table that `is_typed`, a column of numbers keeps them as numbers.
    """
    flags = [flags_of(cells) for cells in columns] if len(columns) > 1 else [None]
    if all(flag is not None for flag in flags):
        return Labels.of_flags(np.array(flags).T, [cells.name for cells in columns])
    if len(columns) == 1 and columns[0].words is None and is_typed and not missing:
        return Labels.of_numbers(columns[0].values)
    lists, pieces = cut(words_of(columns), AS_TYPED)
    meanings = [
        [_plain(name) for name in names_of(piece, AS_TYPED) if code_of(name) not in missing]
        for piece in pieces
    ]
    if joiners_among([name for own in meanings for name in own], "/"):  # 气虚/血瘀
        meanings = [[each for name in own for each in unjoined(name, "/")] for own in meanings]
    indexed = index_pieces(lists, meanings, {}, is_exact=False)
    return Labels(by_row(indexed.lists, columns), indexed.names)


def _plain(name: str) -> str:
    whole, point, zeros = name.partition(".")
    return whole if point and whole.isdecimal() and not zeros.strip("0") else name


def words_of(columns: Sequence[Cells]) -> Sequence[str]:
    """Give the words of some columns, one column after another."""
    if len(columns) == 1:
        return columns[0].as_text[1]
    return [word for cells in columns for word in cells.as_text[1]]


def by_row(lists: Groups, columns: Sequence[Cells]) -> Groups:
    """Give each row's list, from `lists` for the words of some columns, one after another."""
    by_column = []
    start = 0
    for cells in columns:
        codes, words = cells.as_text
        by_column.append(lists.take(codes.astype(np.int64) + start if start else codes))
        start += len(words)
    return by_column[0] if len(columns) == 1 else pooled(by_column, np.arange(len(columns[0])))


def group_numbers(cells: Cells) -> Array:
    """Number the groups as they first appear. A row with none is a group of its own."""
    if cells.words is None:
        keys = cells.numbering[0].astype(np.int64)
        is_alone = cells.values != cells.values
    else:
        keys = cells.values.astype(np.int64)
        unknown = [k for k, word in enumerate(cells.words) if not word or word in MISSING_WORDS]
        is_alone = np.isin(keys, unknown)
    keys[is_alone] = len(keys) + np.arange(np.count_nonzero(is_alone))
    return numbered(keys)[0]
