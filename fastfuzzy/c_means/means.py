"""The methods whose centres are weighted means: plain, with a noise class, and possibilistic."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from ..core.arrays import Array
from .fitting import Method, Run, best_of, iterate, seeds
from .points import Model, Points, distances_to
from .sampling import Sample
from .settings import Effort


class Means(Method):
    """Each centre moves to the mean of the rows, weighted by their pulls."""

    def step(self, points: Points, model: Model, m: float) -> tuple[Model, float]:
        sums, objective = self._sums(points, model, m)
        masses = sums[:, -1:]
        moved = np.divide(sums[:, :-1], masses, out=model.centres.astype(float), where=masses > 0)
        return Model(moved, rivals=model.rivals), objective

    def _sums(self, points: Points, model: Model, m: float) -> tuple[Array, float]:
        blocks, objective = points.sweep(self.recipe, model, m)
        n_classes, depth = model.centres.shape
        return sum(blocks[1:], blocks[0])[0, :n_classes, : depth + 1], objective


class Plain(Means):
    """Bezdek's fuzzy c-means."""

    def masses(self, points: Points, model: Model, m: float) -> Array:
        """Give each class's `Σ w·u^m`."""
        return self._sums(points, model, m)[0][:, -1]


def plain_fit(sample: Sample, c: int, m: float, effort: Effort) -> Run:
    """Fit plain c-means, from which most other methods start."""
    return iterate(Plain(), sample.points, Plain().start(sample, c, m, effort), m, effort)


@dataclass
class Noise(Means):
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
        everywhere = np.ones((len(points.weights), len(centres)), points.frame.dtype)
        masses, losses = class_losses(points, centres, everywhere, 1)
        return Model(centres, rivals=np.array([losses.sum() / masses.sum()]))


class Possibilistic(Means):
    """Krishnapuram and Keller's: a row is typical of each class apart from the others."""

    def start(self, sample: Sample, c: int, m: float, effort: Effort) -> Model:
        return Plain().start(sample, c, m, effort)

    def begin(self, points: Points, centres: Array, m: float) -> Model:
        memberships, _ = Plain().memberships(points, Model(centres), m)
        masses, losses = class_losses(points, centres, memberships, m)
        return Model(centres, rivals=losses / np.where(masses > 0, masses, 1))

    def settle(self, points: Points, model: Model, m: float, effort: Effort) -> Model:
        return self.begin(points, iterate(Plain(), points, model, m, effort).model.centres, m)


def class_losses(points: Points, centres: Array, memberships: Array, m: float) -> Array:
    """Give `Σ w·u^m` for each class, and under it `Σ w·u^m·‖x − v‖²`."""
    task = partial(_losses, centres, m)
    return np.asarray(sum(points.map(task, len(centres), memberships, points.weights)))


def _losses(centres: Array, m: float, chunks: Array, memberships: Array, weights: Array) -> Array:
    pulls = np.multiply(memberships.T**m, weights, order="C")
    distances = distances_to(chunks, centres)[:, : len(weights)]
    return np.array([pulls.sum(axis=1), np.einsum("ij,ij->i", pulls, distances)])
