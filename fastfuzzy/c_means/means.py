"""The methods whose centres are weighted means: plain, with a noise class, and possibilistic."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from .fitting import Method, Run, best_of, iterate, seeds
from .partition import Partition
from .points import Model, Points, Recipe
from .sampling import Sample
from .settings import Effort

_LEAST_SPREAD = 1e-24  # A class of equal rows has none, but for rounding.


class Plain(Method):
    """Bezdek's: each centre moves to the mean of the rows, weighted by their pulls."""

    def step(self, points: Points, model: Model, m: float) -> tuple[Model, float]:
        blocks, objective = points.sweep(self.recipe, model, m)
        n_classes, depth = model.centres.shape
        sums = sum(blocks[1:], blocks[0])[0, :n_classes, : depth + 1]
        masses = sums[:, -1:]
        moved = np.divide(sums[:, :-1], masses, out=model.centres.astype(float), where=masses > 0)
        return Model(moved, rivals=model.rivals), objective


def plain_fit(sample: Sample, c: int, m: float, effort: Effort) -> Run:
    """Fit plain c-means, from which most other methods start."""
    return iterate(Plain(), sample.points, Plain().start(sample, c, m, effort), m, effort)


@dataclass
class Noise(Plain):
    """Davé's: a further class lies at the distance `delta` from every row."""

    delta: float | None

    def start(self, sample: Sample, c: int, m: float, effort: Effort) -> Model:
        tame = sample.without_outliers()
        plain = self.begin(tame.points, plain_fit(tame, c, m, effort).model.centres, m)
        drawn = seeds(tame, c, effort, cap=plain.rivals[0])
        starts = [plain, *(plain._replace(centres=tame.rows[chosen]) for chosen in drawn)]
        return best_of(self, sample.points, starts, m)

    def begin(self, points: Points, centres: Array, m: float) -> Model:
        if self.delta is not None:
            return Model(centres, rivals=np.array([self.delta / points.frame.spread]) ** 2)
        everywhere = np.ones((len(points.weights), len(centres)))
        spreads = Partition.around(centres, points, everywhere, 2).spreads
        return Model(centres, rivals=spreads.mean(keepdims=True))


class Possibilistic(Plain):
    """Krishnapuram and Keller's: a row is typical of each class apart from the others."""

    recipe = Recipe(share="apart")

    def start(self, sample: Sample, c: int, m: float, effort: Effort) -> Model:
        return Plain().start(sample, c, m, effort)

    def begin(self, points: Points, centres: Array, m: float) -> Model:
        memberships, _ = Plain().memberships(points, Model(centres), m)
        spreads = Partition.around(centres, points, memberships, m).spreads
        return Model(centres, rivals=np.maximum(spreads, _LEAST_SPREAD))

    def settle(self, points: Points, model: Model, m: float, effort: Effort) -> Model:
        return self.begin(points, iterate(Plain(), points, model, m, effort).model.centres, m)
