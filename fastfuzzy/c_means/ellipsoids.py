"""The methods whose classes have covariances: Gustafson–Kessel and Gath–Geva."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError, option
from .fitting import Method, best_of
from .frame import Frame
from .means import plain_fit
from .points import Model, Points, Recipe
from .sampling import Sample
from .settings import Effort

_LARGEST_CONDITION = 1e15
_LEAST_VARIANCE = 1e-24  # Of a class, as a share of the data's
_DEPENDENT = 1e-13  # A direction with this share of the largest variance is only rounding.
_ROUND = Recipe("euclidean", "scatters")


class Span(NamedTuple):
    """The directions in which the data varies. Constant and dependent columns add none."""

    whitening: Array  # One row for each, scaled to give variance 1
    log_volume: float  # The logarithm of the product of the variances

    @classmethod
    def of(cls, points: Points) -> "Span":
        """Find them from the correlations, so that no column's unit matters."""
        origin = Model(np.zeros((1, len(points.frame.origin))))
        covariance = _Moments.of(points, _ROUND, origin, 2).covariances[0]
        deviations = np.sqrt(np.maximum(covariance.diagonal(), 0))
        inverse = np.divide(1, deviations, out=np.zeros(len(deviations)), where=deviations > 0)
        variances, axes = np.linalg.eigh(covariance * inverse * inverse[:, None])
        is_real = variances > _DEPENDENT * variances[-1]
        if not is_real.any():
            raise InputError(
                f"The rows are all alike, and have no shape. Use {option(method='fcm')}."
            )
        whitening = (axes[:, is_real] / np.sqrt(variances[is_real])).T * inverse
        root = axes[:, is_real] * np.sqrt(variances[is_real]) * deviations[:, None]
        sides = np.diagonal(np.linalg.qr(root)[1])
        return cls(whitening, 2 * float(np.log(np.abs(sides)).sum()))


class _Moments(NamedTuple):
    masses: Array
    centres: Array
    covariances: Array
    objective: float

    @classmethod
    def of(cls, points: Points, recipe: Recipe, model: Model, m: float) -> "_Moments":
        blocks, objective = points.sweep(recipe, model, m)
        depth = model.centres.shape[1]
        upper = sum(blocks[1:], blocks[0])[:, : depth + 1, : depth + 1]
        masses = np.maximum(upper[:, depth, depth], np.finfo(float).tiny)
        moments = (np.triu(upper) + np.triu(upper, 1).swapaxes(1, 2)) / masses[:, None, None]
        shifts = moments[:, depth, :depth]
        covariances = moments[:, :depth, :depth] - shifts[:, None] * shifts[:, :, None]
        return cls(masses, model.centres + shifts, covariances, objective)


@dataclass
class Ellipsoids(Method):
    """Each class has a centre and a fuzzy covariance F."""

    span: Span

    @property
    def rank(self) -> int:
        """The number of directions in which the data varies."""
        return len(self.span.whitening)

    def begin(self, points: Points, centres: Array, m: float) -> Model:
        return self._model(_Moments.of(points, _ROUND, Model(centres), m))

    def step(self, points: Points, model: Model, m: float) -> tuple[Model, float]:
        moments = _Moments.of(points, self.recipe, model, m)
        return self._model(moments), moments.objective

    @abstractmethod
    def _terms(self, log_volumes: Array, shares: Array) -> tuple[Array, Array]:
        """Give, for each class, a and b in `a·(x − v)ᵀF⁻¹(x − v) + b`."""

    def _model(self, moments: _Moments) -> Model:
        whitening = self.span.whitening
        found, axes = np.linalg.eigh(whitening @ moments.covariances @ whitening.T)
        floor = np.maximum(found[:, -1:] / _LARGEST_CONDITION, _LEAST_VARIANCE)
        variances = np.maximum(found, floor)
        log_volumes = np.log(variances).sum(axis=1) + self.span.log_volume
        factors, constants = self._terms(log_volumes, moments.masses / moments.masses.sum())

        stretches = np.sqrt(factors[:, None] / variances)
        roots = np.linalg.qr(stretches[:, :, None] * axes.swapaxes(1, 2) @ whitening, mode="r")
        n_classes, depth = moments.centres.shape
        shapes = np.zeros((n_classes, self.rank + 1, depth + 1))
        shapes[:, :-1, :-1] = roots
        shapes[:, :-1, -1] = -np.einsum("cij,cj->ci", roots, moments.centres)
        shapes[:, -1, -1] = constants
        is_flat = found[:, 0] < 100 * floor[:, 0]
        return Model(moments.centres, shapes, covariances=moments.covariances, is_flat=is_flat)


class GustafsonKessel(Ellipsoids):
    """Classes of any shape, and of one volume."""

    recipe = Recipe("mahalanobis", "scatters")

    def _terms(self, log_volumes: Array, shares: Array) -> tuple[Array, Array]:
        return np.exp(log_volumes / self.rank), np.zeros(len(shares))

    def start(self, sample: Sample, c: int, m: float, effort: Effort) -> Model:
        plain = self.begin(sample.points, plain_fit(sample, c, m, effort).model.centres, m)
        return best_of(self, sample.points, [plain, self._whitened(sample, c, m, effort)], m)

    def _whitened(self, sample: Sample, c: int, m: float, effort: Effort) -> Model:
        """Start from round classes in whitened data: long ones side by side defeat plain ones."""
        whitening = self.span.whitening
        rows = sample.rows @ whitening.T
        points = Points.of(rows, sample.points.weights, Frame.plain(self.rank), sample.points.work)
        found = plain_fit(Sample(rows, points), c, m, effort).model.centres
        back = np.linalg.lstsq(rows, sample.rows)[0]
        alike = np.broadcast_to(back.T @ back, (c, back.shape[1], back.shape[1]))
        return self._model(_Moments(np.ones(c), found @ back, alike, math.nan))


class GathGeva(Ellipsoids):
    """Classes of any shape, size and share. Distances are held as their logarithms."""

    recipe = Recipe("mahalanobis", "scatters", "logarithms")

    def _terms(self, log_volumes: Array, shares: Array) -> tuple[Array, Array]:
        return np.full(len(shares), 0.5), log_volumes / 2 - np.log(np.maximum(shares, 1e-300))

    def start(self, sample: Sample, c: int, m: float, effort: Effort) -> Model:
        return self.begin(sample.points, plain_fit(sample, c, m, effort).model.centres, m)

    def in_units(self, objective: Array, frame: Frame, weight: float) -> Array:
        return objective + weight * self.rank * math.log(frame.spread)
