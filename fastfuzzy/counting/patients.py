"""Whose each row is. A patient counts once toward a link, and stays whole in every split."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from ..core.arrays import Array
from ..core.groups import scrambled
from ..core.work import Work
from .columns import Columns

AnyColumns = TypeVar("AnyColumns", bound=Columns)

N_FOLDS = 5


@dataclass(frozen=True)
class Patients:
    """The patients of a table. With no `groups`, each row is one."""

    count: int
    groups: Array | None = None  # For each row, its patient
    counted: Array | None = None  # The rows that links come from; None for all of them

    @classmethod
    def of(cls, n_rows: int, groups: Array | None, *, first_rows_only: bool) -> "Patients":
        """Count the patients, and mark the first row of each if only those are to be linked."""
        if groups is None:
            return cls(n_rows)
        first_rows = np.unique(groups, return_index=True)[1]
        if not first_rows_only or len(first_rows) == n_rows:
            return cls(len(first_rows), groups)
        counted = np.zeros(n_rows, bool)
        counted[first_rows] = True
        return cls(len(first_rows), groups, counted)

    def evidence(self, columns: AnyColumns, work: Work) -> AnyColumns:
        """Give the rows that links come from."""
        if self.counted is None:
            return columns
        return columns.dealt(self.counted[None], work, folded=False)

    def folds(self, seed: int) -> Array:
        """Give each row its fold."""
        folds = np.resize(np.arange(N_FOLDS, dtype=np.uint8), self.count)
        np.random.default_rng(seed).shuffle(folds)
        return self._by_row(folds)

    def half(self, seed: int, number: int) -> Array:
        """Mark the rows that links come from, in one random half of the patients."""
        is_drawn = np.zeros(self.count, bool)
        is_drawn[: self.count // 2] = True
        np.random.default_rng([seed, number]).shuffle(is_drawn)
        rows = self._by_row(is_drawn)
        return rows if self.counted is None else rows & self.counted

    def _by_row(self, by_patient: Array) -> Array:
        return by_patient if self.groups is None else by_patient[self.groups]


def repeated_share(columns: Columns, work: Work) -> float:
    """Give the share of the first block's rows that repeat one too unusual to come twice."""
    counts = columns.totals[0, :-1]
    bits = np.log2(columns.n_rows / np.maximum(counts, 1))
    surprises = columns.row_sums(np.rint(bits).astype(np.uint64), work)
    hashes = columns.row_sums(scrambled(np.arange(len(counts))), work)
    unusual = hashes[surprises > np.log2(100 * columns.n_rows)]
    return (len(unusual) - len(np.unique(unusual))) / len(hashes)
