"""Equal rows, which have r = 1, and are set aside while the tree of the others is found."""

from typing import NamedTuple

import numpy as np

from fastfuzzy_kernels.twins import EMPTY, find_firsts

from ..core.arrays import Array, frozen
from ..relations.tree import Edges


def _firsts(rows: Array) -> Array:
    """Give each row the number of the first that has the same bits."""
    n = len(rows)
    table = np.full(1 << (2 * n).bit_length(), EMPTY, np.int32)
    firsts = np.empty(n, np.int32)
    find_firsts(frozen(rows).view(np.uint64), table, firsts)
    return firsts


def twin_kinds(rows: Array) -> Array | None:
    """Give equal rows the same number, if there are any."""
    if len(np.unique(rows[:, 0])) == len(rows):
        return None
    firsts = _firsts(np.add(rows, 0.0, dtype=float))  # Adding makes −0 into 0.
    return None if (firsts == np.arange(len(rows))).all() else firsts


class Twins(NamedTuple):
    """The rows that are kept, and an edge from each of the others to its first twin."""

    kept: Array
    edges: Array

    @classmethod
    def among(cls, rows: Array) -> "Twins | None":
        """Find the twins, if there are any to set aside.

        One pair stays, so that a similarity that is scaled by its extremes meets the same ones.
        """
        firsts = _firsts(rows)
        is_aside = firsts != np.arange(len(rows), dtype=np.int32)
        is_aside[is_aside.argmax()] = False
        aside = np.flatnonzero(is_aside)
        if not len(aside):
            return None
        return cls(np.flatnonzero(~is_aside), np.column_stack([firsts[aside], aside]))

    def restore(self, tree: Edges) -> Edges:
        """Turn the tree of the rows that were kept into that of all."""
        ends = np.concatenate([self.edges, self.kept[tree.ends]], dtype=np.int32)
        return Edges(ends, np.append(np.ones(len(self.edges)), tree.weights))
