"""The result of fuzzy equivalence clustering."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.figures import Figure
from ..core.groups import Groups
from ..core.report import Report, Sheet
from ..core.table import Name, Table
from ..core.work import Work
from ..writing.result import Result
from .hierarchy import Hierarchy
from .names import READY
from .relating import Relating


class Level(NamedTuple):
    """One level of the hierarchy. F is None where it is not defined."""

    level: float
    n_classes: int
    f: float | None
    critical: float | None
    """The 0.05 point of the F distribution. Textbooks print it, but noise usually passes it."""


class Clustering(Result):
    """A hierarchy of classes, and one cut through it.

    Attributes:
        level: The λ of the cut.
        labels: Each row's class, from 0, numbered by first appearance.
        n_classes: How many there are.
    """

    def __init__(
        self,
        table: Table,
        source: Relating | Array,
        hierarchy: Hierarchy,
        method: str,
        steps: bool,
        level: float | None,
        k: int | None,
        max_classes: int | None,
    ) -> None:
        self.n_samples, self.n_variables = table.shape
        self._table, self._source, self._hierarchy = replace(table, values=None), source, hierarchy
        self._method, self._steps = method, steps
        self._cap = max_classes or hierarchy.default_cap()
        self._is_default = level is None and k is None
        self._index = hierarchy.default(self._cap) if self._is_default else self._find(level, k)
        self.level = float(hierarchy.levels[self._index] if level is None else level)
        self._printed_level = hierarchy.printed_levels[self._index] if level is None else level
        self.labels = hierarchy.labels(self._index)
        self.n_classes = int(hierarchy.n_classes[self._index])

    def _find(self, level: float | None, k: int | None) -> int:
        if level is not None and k is None:
            return self._hierarchy.at_level(level)
        if k is not None and level is None:
            return self._hierarchy.with_classes(k)
        raise InputError("Give either the level λ or the number of classes k.")

    def cut(self, level: float | None = None, *, k: int | None = None) -> Array:
        """Give the rows' classes at another λ, or for another number of classes."""
        return self._hierarchy.labels(self._find(level, k))

    @cached_property
    def clusters(self) -> list[list[Name]]:
        """The names of the rows in each class."""
        return [list(members) for members in self._classes(self.labels)]

    def _classes(self, labels: Array) -> list[tuple[Name, ...]]:
        return Groups(np.bincount(labels), labels.argsort(kind="stable")).named(self._table.rows)

    @cached_property
    def levels(self) -> list[Level]:
        """Every level, from the finest to the single class."""
        h = self._hierarchy
        figures: list[list[float | None]] = [[None] * len(h.levels)] * 2
        if h.f is not None:
            columns = h.f.tolist(), h.critical_values().tolist()
            figures = [[None if math.isnan(x) else x for x in column] for column in columns]
        return list(map(Level, h.levels.tolist(), h.n_classes.tolist(), *figures))

    def to_linkage(self) -> Array:
        """Give SciPy's linkage matrix. Heights are 1 − λ, or for centroids their distances."""
        tree, heights = self._hierarchy.tree, self._hierarchy.heights
        heights = 1 - tree.weights.astype(float) if heights is None else heights
        return np.column_stack([np.sort(tree.children), heights, tree.sizes[self.n_samples :]])

    def closure(self) -> Array:
        """Give the fuzzy equivalence relation as a matrix."""
        with Work() as work:
            return self._hierarchy.tree.closure(1, work)

    def to_dict(self) -> dict[str, Any]:
        source = self._source
        parameters: dict[str, Any] = {"similarity": [READY], "method": self._method}
        if isinstance(source, Relating):
            scales = list(source.scales.values())
            scale = scales if len(source.scaled) > 1 else scales[0]
            parameters |= {"similarity": source.names, "scale": scale, "c": source.c}
        data = {
            "n_samples": self.n_samples,
            "n_variables": self.n_variables,
            "parameters": parameters,
            "level": self.level,
            "clusters": self.clusters,
            "labels": self.labels,
            "levels": [level._asdict() for level in self.levels],
        }
        if self._hierarchy.heights is not None:
            data["distances"] = self._hierarchy.heights
        if self._steps:
            from .working import working

            data["steps"] = {
                sheet.key: sheet.records() if sheet.matrix is None else sheet.matrix
                for sheet in working(self)
            }
        return data

    def report(self) -> Report:
        from .summary import summarise

        return summarise(self)

    def appendix(self) -> list[Sheet]:
        from .working import large_working

        return large_working(self)

    def figures(self) -> dict[str, Figure]:
        from .summary import figures

        return figures(self)
