"""The result of fuzzy c-means."""

from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError
from ..core.figures import Figure
from ..core.report import Report
from ..core.table import Table
from ..core.work import Work
from ..inputs.alignment import columns_like
from ..inputs.api import as_measurements
from ..writing.result import Result
from .fitting import Run, Validity
from .points import Frame, Points


class Parameters(NamedTuple):
    """The parameters that were used."""

    c: int
    m: float
    is_m_automatic: bool
    scale: str
    max_iter: int
    tol: float
    seed: int


class CMeans(Result):
    """Fuzzy classes.

    Attributes:
        centers: c by d, in the data's own units.
        memberships: n by c; each row sums to 1.
        objective: J at these centres, on the scaled data.
        history: J at each iteration, ending with `objective`.
        c: The number of classes.
        m: The fuzzifier that was used.
        n_iter: The iterations that the chosen start took.
        converged: Whether the centres stopped moving.
        collapsed: Whether two centres have run together.
        validity: The validity indices.
        candidates: The indices for each c that was tried, if c was not given.
    """

    def __init__(
        self,
        table: Table,
        frame: Frame,
        run: Run,
        memberships: Array,
        validity: Validity,
        candidates: list[Validity],
        parameters: Parameters,
    ) -> None:
        self.n_samples, self.n_variables = table.shape
        self.centers = frame.leave(run.centres).astype(frame.dtype)
        self.memberships, self.objective = memberships, validity.objective
        self.history = np.append(np.array(run.history) * frame.spread**2, self.objective)
        self.c, self.m, self.parameters = parameters.c, parameters.m, parameters
        self.n_iter = len(run.history)
        self.converged = run.converged
        self.collapsed = run.is_collapsed()
        self.validity, self.candidates = validity, candidates
        self._table, self._frame, self._centres = replace(table, values=None), frame, run.centres
        self._drawn = slice(None, None, self.n_samples // 5000 + 1)
        self._drawn_rows = np.array(table.values[self._drawn])

    @cached_property
    def labels(self) -> Array:
        """Each row's class of largest membership, from 0."""
        return self.memberships.argmax(axis=1)

    def predict(self, data: Any, *, n_jobs: int | None = None) -> Array:
        """Give the memberships of new rows. Named columns may come in any order."""
        if np.ndim(data) == 1 and self.n_variables > 1:
            data = [data]
        values = columns_like(as_measurements(data), self._table.columns, "The new rows' columns")
        if values.shape[1] != self.n_variables:
            raise InputError(
                f"The new rows need {self.n_variables} columns, not {values.shape[1]}."
            )
        with Work(n_jobs) as work:
            points = Points.of(values, np.broadcast_to(1.0, values.shape[0]), self._frame, work)
            return points.memberships(self._centres, self.m, work)[0]

    def to_dict(self) -> dict[str, Any]:
        return {
            "n_samples": self.n_samples,
            "n_variables": self.n_variables,
            "parameters": self.parameters._asdict(),
            "objective": self.objective,
            "n_iter": self.n_iter,
            "converged": self.converged,
            "collapsed": self.collapsed,
            "validity": self.validity._asdict(),
            "candidates": [candidate._asdict() for candidate in self.candidates],
            "variables": self._table.columns,
            "centers": self.centers,
            "history": self.history,
            "samples": self._table.rows,
            "labels": self.labels,
            "memberships": self.memberships,
        }

    def report(self) -> Report:
        from .summary import summarise

        return summarise(self)

    def figures(self) -> dict[str, Figure]:
        from .summary import figures

        return figures(self)
