"""The one loop, and its starts. A method is the steps that the loop is handed."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from fastfuzzy_kernels.tiles import sum_squares

from ..core.arrays import Array
from ..core.tiles import sweep
from .frame import Frame
from .points import Model, Points, Recipe
from .sampling import Sample
from .settings import Effort

Gaps = Callable[[Array], Array]

_TRIAL_ITERATIONS = 20
_TRIAL_TOLERANCE = 1e-3


class Method(ABC):
    """One of the c-means family."""

    recipe = Recipe()

    def start(self, sample: Sample, c: int, m: float, effort: Effort) -> Model:
        """Choose where to begin."""
        starts = [
            self.begin(sample.points, sample.rows[chosen], m) for chosen in seeds(sample, c, effort)
        ]
        return best_of(self, sample.points, starts, m)

    def begin(self, points: Points, centres: Array, m: float) -> Model:
        """Make classes of some starting centres."""
        return Model(centres)

    def settle(self, points: Points, model: Model, m: float, effort: Effort) -> Model:
        """Finish, on all the rows, a start that was made on some."""
        return model

    @abstractmethod
    def step(self, points: Points, model: Model, m: float) -> tuple[Model, float]:
        """Give the classes that these ones' memberships lead to, and these ones' objective."""

    def memberships(self, points: Points, model: Model, m: float) -> tuple[Array, float]:
        """Give each row's memberships, and the objective."""
        return points.memberships(self.recipe, model, m)

    def without_data(self) -> "Method":
        """Give the method as a result keeps it."""
        return self

    def in_units(self, objective: Array, frame: Frame, weight: float) -> Array:
        """Give an objective as it would be outside the frame."""
        return objective * frame.spread**2


class Run(NamedTuple):
    """Where some iterations ended."""

    model: Model
    m: float
    history: list[float]
    converged: bool


def iterate(method: Method, points: Points, model: Model, m: float, effort: Effort) -> Run:
    """Step until no class moves by more than the tolerance."""
    frame = points.frame
    limit = max(effort.tol * frame.yardstick, min(effort.tol, frame.rounding))
    history = []
    for done in range(effort.max_iter):
        points.work.report("Iterating", done, effort.max_iter)
        moved, objective = method.step(points, model, m)
        history.append(objective)
        shift = _largest_move(model, moved)
        model = moved
        if shift <= limit and effort.tol:
            return Run(model, m, history, converged=True)
    return Run(model, m, history, converged=False)


def _largest_move(before: Model, after: Model) -> float:
    shift = math.sqrt(np.square(after.centres - before.centres).sum(axis=1).max())
    if before.covariances is None or after.covariances is None:
        return shift
    return max(shift, float(np.abs(after.covariances - before.covariances).max()))


def best_of(method: Method, points: Points, starts: Iterable[Model], m: float) -> Model:
    """Run each start a short way, and give the one that does best."""
    starts = list(starts)
    if len(starts) == 1:
        return starts[0]
    effort = Effort(_TRIAL_ITERATIONS, _TRIAL_TOLERANCE, n_init=1, seed=0)
    trial = partial(iterate, method, points, m=m, effort=effort)
    seconds = len(starts) * _TRIAL_ITERATIONS * len(points.weights) * starts[0].centres.size * 2e-11
    runs = points.work.map(trial, starts, seconds=seconds, stage="Trying starts")
    return starts[int(np.argmin([run.history[-1] for run in runs]))]


def seeds(sample: Sample, c: int, effort: Effort, cap: float = math.inf) -> list[Array]:
    """Choose the rows of each start. No squared distance counts for more than `cap`."""
    return seeds_by(sample.gaps_from, sample.points.weights, c, effort, cap)


def seeds_by(
    gaps_from: Gaps, weights: Array, c: int, effort: Effort, cap: float = math.inf
) -> list[Array]:
    """Do the same, given the squared distances from any rows to all."""
    generators = [np.random.default_rng([effort.seed, c, k]) for k in range(effort.n_init)]
    return [_spread_out(gaps_from, weights, c, rng, cap) for rng in generators]


def _spread_out(
    gaps_from: Gaps, weights: Array, c: int, rng: np.random.Generator, cap: float
) -> Array:
    """Choose rows by greedy k-means++: of a few draws, the one that leaves the least."""

    def draw(chances: Array, n: int) -> Array:
        ladder = (chances if chances.any() else weights).cumsum()
        places = ladder.searchsorted(rng.random(n) * ladder[-1], side="right")
        return np.minimum(places, len(weights) - 1)

    nearest = np.full(len(weights), cap)
    chosen: list[int] = []
    for _ in range(c):
        drawn = draw(weights * nearest, 2 + int(2 * math.log(c))) if chosen else draw(weights, 1)
        gaps = np.minimum(gaps_from(drawn), nearest)
        best = np.einsum("ij,j->i", gaps, weights).argmin()
        nearest = gaps[best]
        chosen.append(drawn[best])
    return np.array(chosen)


def gaps_between(centres: Array) -> Array:
    """Give the squared distances between centres."""
    return sweep(sum_squares, centres, centres)[:, : len(centres)]
