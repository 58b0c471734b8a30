"""The rows on which starts, and values of c, are compared."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from ..core.arrays import Array
from .points import Points, distances_to

SAMPLE_ROWS = 2**15
FAR = 5  # Times the data's spread


@dataclass(frozen=True)
class Sample:
    """Some rows in memory, with weights that let them stand for all."""

    values: Array
    points: Points

    @classmethod
    def of(cls, values: Any, whole: Points, size: int, seed: int) -> "Sample":
        """Draw rows at random, but keep the far ones, since a few of them may be a class."""
        weights = whole.weights
        if len(weights) <= size and isinstance(values, np.ndarray):
            return cls(values, whole)
        chosen = np.flatnonzero(weights)
        weights = weights[chosen]
        if len(chosen) > size:
            from_mean = partial(_gaps, np.zeros((1, values.shape[1])))
            lengths = np.hstack(list(whole.map(from_mean, 1, whole.weights)))[0, chosen]
            far = np.flatnonzero(lengths > FAR**2)
            far = far[np.argsort(-lengths[far])[: size // 16]]
            drawn = np.random.default_rng(seed).choice(len(chosen), size - len(far), replace=False)
            kept = np.union1d(drawn, far)
            is_near = ~np.isin(kept, far)
            near_weight = weights.sum() - weights[far].sum()
            chosen = chosen[kept]
            weights = weights[kept]
            weights[is_near] *= near_weight / weights[is_near].sum()
        rows = np.asarray(values[chosen])
        return cls(rows, Points.of(rows, weights, whole.frame, whole.work))

    @cached_property
    def rows(self) -> Array:
        """The rows in the frame's coordinates."""
        return np.ascontiguousarray(self.points.frame.enter(self.values))

    def gaps_from(self, chosen: Array) -> Array:
        """Give the squared distances from some rows to all."""
        task = partial(_gaps, self.rows[chosen])
        return np.hstack(list(self.points.map(task, 1, self.points.weights)))

    def without_outliers(self) -> "Sample":
        """Give no weight to rows that lie far beyond nine tenths of the others."""
        weights = self.points.weights
        counted = self.rows[weights > 0]
        middle = np.median(counted, axis=0)
        reach = np.quantile(np.linalg.norm(counted - middle, axis=1), 0.9, method="lower")
        is_tame = np.linalg.norm(self.rows - middle, axis=1) <= FAR * reach
        if not reach or is_tame.all():
            return self
        points = Points.of(self.values, weights * is_tame, self.points.frame, self.points.work)
        return Sample(self.values, points)


def _gaps(centres: Array, chunks: Array, weights: Array) -> Array:
    return distances_to(chunks, centres)[:, : len(weights)]
