"""Judging a partition: its indices, whether centres coincide, and classes of outliers."""

import math
from typing import NamedTuple

import numpy as np

from fastfuzzy_kernels.classes import harden

from ..core.arrays import Array, frozen, slices
from ..core.work import Work
from .geometry import Geometry
from .points import Model

COINCIDE_WITHIN = 0.01  # Of the classes' own spread
NOISE = -1
_FAR = 5  # Times the spread of the class that an outlier is nearest to
_LEAST_ROWS_A_CLASS = 5  # With fewer, a class of two is nothing odd.


class Validity(NamedTuple):
    """The validity indices of a partition into c classes."""

    c: int
    objective: float
    partition_coefficient: float
    modified_partition_coefficient: float
    partition_entropy: float
    xie_beni: float
    fukuyama_sugeno: float
    silhouette: float
    collapsed: bool


class Partition(NamedTuple):
    """The memberships of some classes, and the class of each row."""

    memberships: Array
    labels: Array
    leads: Array  # Of a row's largest membership over its next

    @classmethod
    def of(cls, memberships: Array, *, has_noise: bool = False) -> "Partition":
        """Harden memberships. With noise, what they lack of 1 belongs to that."""
        labels = np.empty(len(memberships), np.intp)
        leads = np.empty(len(memberships))
        harden(frozen(memberships), labels, leads)
        if has_noise:
            own = np.take_along_axis(memberships, labels[:, None], axis=1)[:, 0]
            labels[1 - np.einsum("ij->i", memberships) > own] = NOISE
        return cls(memberships, labels, leads)


def separations(geometry: Geometry, model: Model) -> Array:
    """Give how far apart each two classes are, squared. Shapes set classes apart too."""
    gaps = geometry.between(model).astype(float)
    if model.covariances is not None:
        flat = model.covariances.reshape(len(gaps), -1)
        gaps += [np.abs(flat - own).max(axis=1) for own in flat]
    np.fill_diagonal(gaps, np.inf)
    return gaps


def spreads_of(geometry: Geometry, model: Model, memberships: Array, m: float) -> Array:
    """Give each class's mean squared distance from its centre."""
    masses, losses = geometry.losses(model, memberships, m)
    return np.asarray(losses / np.where(masses > 0, masses, 1))


def coincide(gaps: Array, spreads: Array) -> bool:
    """Tell whether two classes are as good as one."""
    return bool((gaps <= COINCIDE_WITHIN**2 * np.minimum(spreads, spreads[:, None])).any())


def fuzzy_silhouette(
    geometry: Geometry, model: Model, partition: Partition, weights: Array
) -> float:
    """Give Campello and Hruschka's index: the mean silhouette, weighted by each row's lead."""
    labels = partition.labels
    if labels.min() == NOISE:
        weights = np.where(labels == NOISE, 0, weights)
        labels = np.maximum(labels, 0)
    stakes = partition.leads * weights
    if len(model.centres) < 2 or not stakes.any():
        return math.nan
    scores = geometry.silhouettes(model, labels, weights)
    return float(np.einsum("i,i", scores, stakes) / stakes.sum())


def fuzziness(memberships: Array, weights: Array, work: Work) -> tuple[float, float]:
    """Give the partition coefficient and the partition entropy."""

    def sums(some: slice) -> tuple[float, float]:
        u = memberships[some]
        logs = np.log(np.maximum(u, np.finfo(u.dtype).tiny))
        w = weights[some]
        return np.einsum("ij,ij->i", u, u) @ w, np.einsum("ij,ij->i", u, logs) @ w

    blocks = slices(len(weights), 2**16 // memberships.shape[1] + 1)
    by_block = work.map(sums, blocks, seconds=memberships.size * 3e-9)
    coefficient, negentropy = (np.sum(list(by_block), axis=0) / weights.sum()).tolist()
    return coefficient, abs(negentropy)


def outlying_rows(
    geometry: Geometry, model: Model, partition: Partition, m: float, weights: Array
) -> Array:
    """Find the rows of classes that hold just one or two, far from the other classes."""
    n_classes = len(model.centres)
    sizes = np.bincount(partition.labels + 1, weights > 0, n_classes + 1)[1:]
    is_small = (sizes > 0) & (sizes <= 2)
    is_large = sizes >= _LEAST_ROWS_A_CLASS
    if not (is_small.any() and is_large.any()):
        return np.empty(0, np.intp)
    spreads = spreads_of(geometry, model, partition.memberships, m)
    is_far = (geometry.between(model)[:, is_large] > _FAR**2 * spreads[is_large]).all(axis=1)
    is_outlying = np.isin(partition.labels, np.flatnonzero(is_small & is_far))
    return np.flatnonzero(is_outlying & (weights > 0))
