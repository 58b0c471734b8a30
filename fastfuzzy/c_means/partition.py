"""Memberships, with each row's class and the sums that the indices are made of."""

from functools import partial
from typing import NamedTuple

import numpy as np

from fastfuzzy_kernels.classes import NOISE, TALLY_ROWS, tally
from fastfuzzy_kernels.cmeans import CHUNK

from ..core.arrays import Array, aligned, frozen
from .points import Points, distances_to, pieces_of

__all__ = ["NOISE", "Partition"]


class Partition(NamedTuple):
    """Each sum is weighted, and has an entry for each class."""

    memberships: Array
    labels: Array
    leads: Array  # Of a row's largest membership over its next
    sums: Array  # Of u^m, of u^m·d², of u² and of −u·ln u

    @classmethod
    def of(
        cls,
        memberships: Array,
        distances: Array,
        weights: Array,
        m: float,
        *,
        has_noise: bool = False,
    ) -> "Partition":
        """Take a row of squared distances for each class. Noise has what memberships lack of 1."""
        n_rows, n_classes = memberships.shape
        found = cls(
            memberships, np.empty(n_rows, np.intp), np.empty(n_rows), np.zeros((4, n_classes))
        )
        space = aligned((n_classes + TALLY_ROWS, CHUNK), float)
        tally(
            frozen(memberships),
            frozen(distances),
            frozen(weights),
            float(m),
            has_noise,
            space,
            found.labels,
            found.leads,
            found.sums,
        )
        return found

    @classmethod
    def around(
        cls,
        centres: Array,
        points: Points,
        memberships: Array,
        m: float,
        *,
        has_noise: bool = False,
    ) -> "Partition":
        """Take the distances from some centres."""
        task = partial(_in_block, centres, m, has_noise)
        blocks = points.map(task, len(centres), memberships, points.weights)
        labels, leads, sums = zip(*(piece for block in blocks for piece in block), strict=True)
        return cls(memberships, np.concatenate(labels), np.concatenate(leads), np.sum(sums, axis=0))

    @property
    def masses(self) -> Array:
        """Each class's `Σ w·u^m`."""
        return self.sums[0]

    @property
    def loss(self) -> float:
        """`Σ w·u^m·d²` over all classes."""
        return float(self.sums[1].sum())

    @property
    def spreads(self) -> Array:
        """Each class's mean squared distance from its centre."""
        return np.asarray(self.sums[1] / np.where(self.masses > 0, self.masses, 1))

    @property
    def crispness(self) -> float:
        """`Σ w·u²` over all classes."""
        return float(self.sums[2].sum())

    @property
    def entropy(self) -> float:
        """`−Σ w·u·ln u` over all classes."""
        return abs(float(self.sums[3].sum()))


def _in_block(
    centres: Array, m: float, has_noise: bool, chunks: Array, memberships: Array, weights: Array
) -> list[tuple[Array, Array, Array]]:
    pieces = (
        Partition.of(
            memberships[rows], distances_to(some, centres), weights[rows], m, has_noise=has_noise
        )
        for some, rows in pieces_of(chunks)
    )
    return [(piece.labels, piece.leads, piece.sums) for piece in pieces]
