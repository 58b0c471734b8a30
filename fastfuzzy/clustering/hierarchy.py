"""The levels of a tree, their F statistics, and the choice of one."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fastfuzzy_kernels.spanning import merge_costs

from ..core.arrays import Array
from ..core.errors import InputError, whole, within
from ..core.magnitudes import moderated_gaps
from ..relations.degrees import tolerance
from ..relations.tree import Tree

_LEAST_DIGITS, _MOST_DIGITS = 4, 15


@dataclass(frozen=True)
class Hierarchy:
    """Arrays by level, from the finest. Merges that tie form one level."""

    tree: Tree
    levels: Array
    n_classes: Array
    f: Array | None  # NaN for one class, and for all rows apart
    heights: Array | None  # Of each merge, where they are not 1 − λ

    @classmethod
    def of(cls, tree: Tree, rows: Array | None, heights: Array | None = None) -> "Hierarchy":
        """Find the levels, and F on `rows` if there are any."""
        n, weights = len(tree.order), np.append(1.0, tree.weights)
        # A centroid's distance can fall, which holds λ level, and yet is a step of its own.
        steps = np.diff(
            weights if heights is None else np.append(0, heights / (heights.max(initial=0) or 1))
        )
        n_merges = np.flatnonzero(np.append(np.abs(steps) > tolerance(tree.weights), True))
        f = None if rows is None else _f_by_merges(tree, rows)[n_merges]
        return cls(tree, weights[n_merges], n - n_merges, f, heights)

    def at_level(self, level: float) -> int:
        """Give the level that a cut at λ falls in."""
        least = within("The level λ", level, 0, 1) - tolerance(self.tree.weights)
        return max(int(np.count_nonzero(self.levels >= least)) - 1, 0)

    @cached_property
    def printed_levels(self) -> Array:
        """Each level, rounded down to the fewest digits (four or more) that still cut there.

        It is NaN where no λ cuts there, because the next merge of centroids is no farther.
        """
        levels, forgiven = self.levels, tolerance(self.tree.weights)
        below = np.append(levels[1:], -np.inf)
        lifted = levels + np.minimum(forgiven / 2, levels * 1e-6)  # 0.39999999999999997 is 0.4.
        zeros = -1 - np.floor(np.log10(np.where(lifted > 0, lifted, 1)))
        printed = np.full(len(levels), np.nan)
        for digits in range(_MOST_DIGITS, _LEAST_DIGITS - 1, -1):
            power = 10.0 ** np.minimum(zeros + digits, _MOST_DIGITS)
            rounded = np.floor(np.minimum(lifted, 1) * power) / power
            printed = np.where(rounded - forgiven > below, rounded, printed)
        return printed

    def printed_merges(self) -> Array:
        """Give the λ to print for each merge: the level at which it has been made."""
        n = len(self.tree.order)
        cutting = np.flatnonzero(~np.isnan(self.printed_levels))
        made = n - self.n_classes[cutting]
        return self.printed_levels[cutting[made.searchsorted(np.arange(1, n))]]

    def with_classes(self, k: int) -> int:
        """Give the level that has k classes."""
        if whole("k", k, 1) not in self.n_classes:
            near = np.sort(self.n_classes[np.abs(self.n_classes - k).argsort()[:8]])
            which = (
                "The levels have" if len(near) == len(self.levels) else "The nearest levels have"
            )
            raise InputError(f"No level has {k} classes. {which} {', '.join(map(str, near))}.")
        return int((self.n_classes == k).argmax())

    def largest_f(self, most: float = math.inf) -> int | None:
        """Give the level of largest F among those of 2 to `most` classes; the coarsest on a tie."""
        if self.f is None:
            return None
        scores = np.where(np.isnan(self.f) | (self.n_classes > most), -1, self.f)
        return len(scores) - 1 - int(scores[::-1].argmax()) if scores.max() >= 0 else None

    def default_cap(self) -> int:
        """Give the most classes that the default cut may have."""
        n = len(self.tree.order)
        return max(3, math.ceil(math.sqrt(n)), min(n // 2, 15))

    def default(self, most: int) -> int:
        """Choose a level: by F, or without data, the one above the widest gap."""
        coarsest = max(len(self.levels) - 2, 0)
        if self.f is not None:
            best = self.largest_f(most)
            return coarsest if best is None else best
        gaps = -np.diff(self.levels) * (self.n_classes[:-1] < len(self.tree.order))
        widest = np.flatnonzero(gaps >= gaps.max(initial=0) - tolerance(self.tree.weights))
        return int(widest[-1]) if len(widest) else coarsest

    def labels(self, index: int) -> Array:
        """Give each row's class at a level."""
        return self.tree.labels(len(self.tree.order) - int(self.n_classes[index]))

    def critical_values(self) -> Array:
        """Give the 0.05 point of the F distribution for each level."""
        from scipy.special import fdtri

        n, k = len(self.tree.order), self.n_classes
        critical, defined = np.full(len(k), np.nan), (k > 1) & (k < n)
        critical[defined] = fdtri(k[defined] - 1, n - k[defined], 0.95)
        return critical


def _f_by_merges(tree: Tree, rows: Array) -> Array:
    n = len(rows)
    means, _ = moderated_gaps(rows)
    means -= means[0].copy()
    costs = np.empty(n - 1)
    means /= max(means.max(), -means.min()) or 1
    merge_costs(tree.children, tree.sizes, np.arange(2 * n - 1), means, costs)
    inside, between = np.append(0, costs.cumsum()), np.append(costs[::-1].cumsum()[::-1], 0)
    n_merges = np.arange(n)
    with np.errstate(divide="ignore", invalid="ignore"):
        return between / (n - n_merges - 1) / (inside / n_merges)
