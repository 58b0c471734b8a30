"""Fitted classes, as they judge new rows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.missing import without_missing
from ..core.scaling import with_scaled_rows
from ..core.table import Name, Table
from ..core.work import Work
from ..inputs.alignment import columns_like
from ..inputs.api import as_measurements
from .fitting import Method
from .frame import Frame
from .geometry import Coordinates
from .means import Noise
from .medoids import MatrixMedoids
from .partition import Partition
from .points import Model, Points
from .validity import fuzzy_silhouette


class Classifier(NamedTuple):
    """All that the memberships of a new row depend on."""

    columns: Sequence[Name]
    scale: str
    missing: str
    frame: Frame
    method: Method
    model: Model
    m: float

    def prepared(self, data: Any, *, may_drop: bool = False) -> Table:
        """Take new rows, with the fitted columns in their order, scaled as the fitted rows were."""
        if not isinstance(data, Table) and np.ndim(data) == 1 and len(self.columns) > 1:
            data = data.to_frame().T if hasattr(data, "index") and hasattr(data, "T") else [data]
        table = as_measurements(data, "keep")
        values = columns_like(table, self.columns, "The new rows' columns")
        if values.shape[1] != len(self.columns):
            raise InputError(
                f"The new rows need {len(self.columns)} columns, not {values.shape[1]}."
            )
        if self.missing == "mean" and self.scale != "row":  # The fitted means, not the new rows'
            values = np.where(np.isnan(values), self.frame.origin, values)
        remedy = self.missing if self.missing == "mean" or may_drop else "error"
        table = Table(values, self.columns, table.rows)
        table = without_missing(table, remedy, table.rows, by_row=self.scale == "row")
        return with_scaled_rows(table, self.scale)

    def memberships(self, table: Table, n_jobs: int | None = None) -> Array:
        """Give the memberships of prepared rows."""
        with Work(n_jobs) as work:
            return self._judged(table, work)[1]

    def objective(self, table: Table, n_jobs: int | None = None) -> float:
        """Give the objective on prepared rows."""
        with Work(n_jobs) as work:
            objective = np.array(self._judged(table, work)[2])
        return float(self.method.in_units(objective, self.frame, len(table.rows)))

    def partition(self, memberships: Array) -> Partition:
        """Give each row its class."""
        no_distances = np.zeros(memberships.shape[::-1], memberships.dtype)
        weights = np.ones(len(memberships))
        has_noise = isinstance(self.method, Noise)
        return Partition.of(memberships, no_distances, weights, self.m, has_noise=has_noise)

    def silhouette(self, table: Table, n_jobs: int | None = None) -> float:
        """Give the fuzzy silhouette of prepared rows."""
        if isinstance(self.method, MatrixMedoids):
            raise InputError("A silhouette needs the new rows' distances to each other.")
        with Work(n_jobs) as work:
            points, memberships, _ = self._judged(table, work)
            partition = self.partition(memberships)
            return fuzzy_silhouette(Coordinates(points), self.model, partition, points.weights)

    def _judged(self, table: Table, work: Work) -> tuple[Points, Array, float]:
        weights = np.broadcast_to(1.0, len(table.rows))
        method = self.method
        if isinstance(method, MatrixMedoids):
            method = MatrixMedoids(np.square(table.values, dtype=float))
            points = Points([], [], weights, self.frame, work)
        else:
            points = Points.of(table.values, weights, self.frame, work)
        return points, *method.memberships(points, self.model, self.m)
