"""Some data with a method: fitting it for one c, and judging the fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Array, is_dask
from ..core.errors import InputError, option
from ..core.scaling import Scaling
from ..core.work import Work
from .ellipsoids import Ellipsoids, GathGeva, GustafsonKessel, Span
from .fitting import Method, Run, iterate
from .frame import Frame, find_frame
from .geometry import Coordinates, Distances, Geometry
from .means import Noise, Plain, Possibilistic
from .medians import CityblockMedoids, Medians
from .medoids import MatrixMedoids, Medoids
from .partition import Partition
from .points import Points
from .sampling import FAR, SAMPLE_ROWS, Sample
from .settings import Effort, Variant
from .validity import (
    COINCIDE_WITHIN,
    Validity,
    coincide,
    fuzzy_silhouette,
    separations,
)

_LARGEST_M_FOR_SINGLES = 10  # Beyond it, u^m underflows in float32.


@dataclass(frozen=True)
class Problem:
    """What is to be clustered, and how."""

    values: Any
    points: Points
    method: Method
    geometry: Geometry
    seed: int

    @classmethod
    def of(
        cls, values: Any, weights: Array, variant: Variant, m: float, seed: int, work: Work
    ) -> "Problem":
        """Lay out the data for a method."""
        if is_dask(values) and variant.metric != "euclidean":
            raise InputError(
                f"{option(metric=variant.metric)} needs the data in memory, not on Dask."
            )
        if variant.metric == "precomputed":
            method = MatrixMedoids.of(values)
            points = Points([], [], weights, Frame.plain(len(weights)), work)
            return cls(values, points, method, Distances(method.squares, weights), seed)
        is_single = values.dtype == np.float32 and m <= _LARGEST_M_FOR_SINGLES
        dtype = np.float32 if is_single and variant.suits_float32 else np.float64
        frame = find_frame(values, weights, _scaling(values, weights, variant), dtype, work)
        points = Points.of(values, weights, frame, work)
        return cls(values, points, _method(variant, points), Coordinates(points), seed)

    def sample_of(self, size: int) -> Sample:
        """Draw at most so many rows. A matrix of distances stays whole."""
        if isinstance(self.geometry, Distances):
            return Sample(self.values, self.points)
        return Sample.of(self.values, self.points, size, self.seed)

    @cached_property
    def sample(self) -> Sample:
        """The rows on which starts are compared."""
        return self.sample_of(SAMPLE_ROWS)

    def reduced(self, size: int) -> "Problem":
        """Give the same problem on at most so many rows."""
        sample = self.sample if size == SAMPLE_ROWS else self.sample_of(size)
        if sample.points is self.points:
            return self
        geometry = Coordinates(sample.points)
        return replace(self, values=sample.values, points=sample.points, geometry=geometry)

    @property
    def guide(self) -> "Problem":
        """The problem that settles c and m. Possibilistic classes may coincide at any."""
        return replace(self, method=Plain()) if isinstance(self.method, Possibilistic) else self

    @property
    def most_classes(self) -> int:
        """The most classes that the rows can fill: a covariance takes several."""
        n_each = self.method.rank + 1 if isinstance(self.method, Ellipsoids) else 1
        return int(np.count_nonzero(self.points.weights)) // n_each

    def fit(self, c: int, ms: Sequence[float], effort: Effort, centres: Array | None = None) -> Run:
        """Fit with the first m that keeps the centres apart, or else with the last."""
        if len(ms) > 1 and isinstance(self.method, Possibilistic):
            ms = [self.guide.fit(c, ms, effort, centres).m]
        for m in ms:
            if centres is None:
                start = self.method.start(self.sample, c, m, effort)
                start = self.method.settle(self.points, start, m, effort)
            else:
                start = self.method.begin(self.points, self.points.frame.enter(centres), m)
            run = iterate(self.method, self.points, start, m, effort)
            if m == ms[-1] or not self.is_collapsed(run):
                break
        return run

    def is_collapsed(self, run: Run, partition: Partition | None = None) -> bool:
        """Tell whether two classes have run together."""
        gaps = separations(self.geometry, run.model)
        is_framed = isinstance(self.geometry, Coordinates)
        if is_framed and gaps.min() > COINCIDE_WITHIN**2:
            return False  # They are apart even by the spread of all the data.
        spreads = (partition or self._partition(run)[0]).spreads
        return coincide(gaps, spreads, self.points.frame.rounding if is_framed else 0)

    def _partition(self, run: Run) -> tuple[Partition, float]:
        memberships, objective = self.method.memberships(self.points, run.model, run.m)
        has_noise = isinstance(self.method, Noise)
        return self.geometry.partition(run.model, memberships, run.m, has_noise), objective

    def judge(self, run: Run) -> tuple[Partition, Validity]:
        """Give the memberships of a run's classes, and their validity in the data's units."""
        model = run.model
        weights = self.points.weights
        weight = float(weights.sum())
        frame = self.points.frame
        c = len(model.centres)
        partition, objective = self._partition(run)
        coefficient = partition.crispness / weight
        separation = float(partition.masses @ self.geometry.from_mean(model))
        gap = float(self.geometry.between(model)[~np.eye(c, dtype=bool)].min(initial=math.inf))
        return partition, Validity(
            c=c,
            objective=float(self.method.in_units(np.array(objective), frame, weight)),
            partition_coefficient=coefficient,
            modified_partition_coefficient=1 - c / (c - 1) * (1 - coefficient)
            if c > 1
            else math.nan,
            partition_entropy=partition.entropy / weight,
            xie_beni=partition.loss / (weight * gap) if 0 < gap < math.inf else math.inf,
            fukuyama_sugeno=(partition.loss - separation) * frame.spread**2,
            silhouette=fuzzy_silhouette(self.geometry, model, partition, weights),
            collapsed=self.is_collapsed(run, partition),
        )


def _scaling(values: Any, weights: Array, variant: Variant) -> Scaling:
    """Scale by the rows that count. One far cell would flatten its column, for all the others."""
    if variant.scale in ("none", "row"):
        return Scaling.of(values, variant.scale)
    counts = weights > 0
    if variant.resists_outliers:
        places = np.flatnonzero(counts)
        some = np.asarray(values[places[:: len(places) // SAMPLE_ROWS + 1]], float)
        middle = np.median(some, axis=0)
        reach = np.quantile(np.abs(some - middle), 0.9, axis=0, method="lower")
        is_near = abs(values - middle) <= np.where(reach > 0, FAR * reach, np.inf)
        is_tame = counts & np.asarray(is_near.all(axis=1))
        counts = is_tame if 2 * is_tame.sum() > counts.sum() else counts
    return Scaling.of(values if counts.all() else values[np.flatnonzero(counts)], variant.scale)


def _method(variant: Variant, points: Points) -> Method:
    if variant.metric == "cityblock":
        return Medians() if variant.method == "fcm" else CityblockMedoids()
    match variant.method:
        case "gustafson-kessel":
            return GustafsonKessel(Span.of(points))
        case "gath-geva":
            return GathGeva(Span.of(points))
        case "possibilistic":
            return Possibilistic()
        case "noise":
            return Noise(variant.delta)
        case "medoids":
            return Medoids()
    return Plain()
