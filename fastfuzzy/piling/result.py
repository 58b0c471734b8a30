"""The result of a piling."""

from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from ..core.arrays import Array
from ..core.figures import Figure
from ..core.report import Report, Sheet
from ..core.table import Name
from ..core.work import Work
from ..counting.tally import all_present, covered, holders
from ..writing.result import Result
from .common_base import CommonBase, common_base
from .merging import Merged
from .piles import NO_PILES, Pile
from .search import Search, Trial
from .workings import Workings


class Parameters(NamedTuple):
    """The parameters that were used, after any search."""

    z: int
    threshold: int | float
    patent: bool
    score: str
    penalty: float
    fdr: float | None
    min_size: int
    min_support: int
    min_count: int
    present_from: float | None
    resamples: int
    seed: int
    adjust_length: bool


class Link(NamedTuple):
    """Two variables that are among each other's relatives."""

    first: Name
    second: Name
    p: float | None
    q: float | None
    kept: bool


class Piling(Result):
    """The piles of a table, and how far they can be trusted.

    Attributes:
        piles: Every maximal clique of the links, by falling total correlation.
        merged: The unions of main piles that passed the test, if they were asked for.
        exploratory_merged: The unions that did not.
        n_patients: The number of groups, or with none, of samples.
        parameters: The parameters that were used.
        sensitivity: The mean positive predictive value of the piles that have a label.
        held_out_sensitivity: The same on samples that the piles were not found from.
        standard_error: Of the held-out sensitivity, across the folds.
        baseline: The share that the piles' labels have among all held-out samples.
        is_associated: Whether the piles beat that baseline by more than chance would.
        curve: These figures for every threshold and z that was tried.
    """

    def __init__(self, workings: Workings, search: Search | None, merged: Merged | None) -> None:
        self.workings = workings
        self.n_samples, self.n_variables = workings.study.table.shape
        self.n_patients = workings.study.patients.count
        self.parameters = _parameters(workings)
        self.piles = workings.piles.piles
        self.merged = merged.passed if merged else None
        self.exploratory_merged = merged.exploratory if merged else None
        rates = [pile.sensitivity for pile in self.piles if pile.sensitivity is not None]
        self.sensitivity = fmean(rates) if rates else None
        self.held_out_sensitivity = search.chosen.held_out_sensitivity if search else None
        self.standard_error = search.chosen.standard_error if search else None
        self.baseline = search.chosen.baseline if search else None
        self.is_associated = bool(rates) and search.chosen.is_associated if search else None
        self.curve: list[Trial] = search.trials if search else []

    @property
    def main(self) -> list[Pile]:
        """The piles to read first: one for each group, which may have more than z + 1 members."""
        return self.workings.main.piles

    @property
    def exploratory(self) -> list[Pile] | None:
        """The piles that the links dropped as chance would add; None if over `max_piles`."""
        return self.workings.exploratory.piles if self.workings.exploratory else None

    @cached_property
    def base(self) -> CommonBase | None:
        """The `members` that are each in over 80% of the samples, and their joint `support`."""
        with Work(self.workings.n_jobs) as work:
            return common_base(self.workings.study, work)

    @cached_property
    def links(self) -> list[Link]:
        """Every pair of mutual relatives, with whether it passed the test for chance."""
        names = self.workings.study.table.columns
        links = self.workings.network.links
        untested = [None] * len(links.kept)
        is_tested = self.parameters.fdr is not None
        return list(
            map(
                Link,
                [names[i] for i in links.i.tolist()],
                [names[j] for j in links.j.tolist()],
                links.p.tolist() if is_tested else untested,
                links.q.tolist() if is_tested else untested,
                links.kept.tolist(),
            )
        )

    @property
    def n_links(self) -> int:
        """How many links were kept."""
        return int(self.workings.network.links.kept.sum())

    @property
    def n_dropped_links(self) -> int:
        """How many links were dropped as chance."""
        return len(self.workings.network.links.kept) - self.n_links

    @cached_property
    def coverage(self) -> float:
        """The share of the samples that have any pile."""
        columns = self.workings.study.columns
        with Work(self.workings.n_jobs) as work:
            planes = all_present(columns, self.workings.piles.groups)
            return covered(columns, planes, work) / self.n_samples

    def presence(self, *, main: bool = False, exploratory: bool = False) -> Any:
        """Give which samples have which piles, as a SciPy sparse array of samples by piles."""
        piles = self.workings.main if main else self.workings.piles
        if exploratory:
            piles = self.workings.exploratory or NO_PILES
        columns = self.workings.study.columns
        with Work(self.workings.n_jobs) as work:
            return holders(columns, all_present(columns, piles.groups), work)

    def is_present(self, cells: Array, variables: Array) -> Array:
        """Mark which new cells of some variables count as present, as they did in this table."""
        scheme = self.workings.study.columns.scheme
        return scheme.is_present(cells, variables, self.parameters.present_from)

    def to_dict(self) -> dict[str, Any]:
        def plain(records: list[Any] | None) -> list[dict[str, Any]] | None:
            return None if records is None else [record._asdict() for record in records]

        return {
            "n_samples": self.n_samples,
            "n_variables": self.n_variables,
            "n_patients": self.n_patients,
            "parameters": self.parameters._asdict(),
            "sensitivity": self.sensitivity,
            "held_out_sensitivity": self.held_out_sensitivity,
            "standard_error": self.standard_error,
            "baseline": self.baseline,
            "is_associated": self.is_associated,
            "coverage": self.coverage,
            "n_links": self.n_links,
            "n_dropped_links": self.n_dropped_links,
            "base": self.base._asdict() if self.base else None,
            "main": plain(self.main),
            "piles": plain(self.piles),
            "exploratory": plain(self.exploratory),
            "merged": plain(self.merged),
            "exploratory_merged": plain(self.exploratory_merged),
            "curve": plain(self.curve),
        }

    def report(self) -> Report:
        from ..reports.piling.summary import summary

        return summary(self)

    def appendix(self) -> list[Sheet]:
        from ..reports.piling.tables import appendix
        from .companions import companions

        with Work(self.workings.n_jobs) as work:
            return appendix(self, companions(self.workings.study, work))

    def figures(self) -> dict[str, Figure]:
        from ..reports.piling.figures import figures

        return figures(self)


def _parameters(workings: Workings) -> Parameters:
    settings = workings.study.settings
    linking = workings.network.linking
    return Parameters(
        z=linking.zs[0],
        threshold=linking.thresholds[0].number,
        patent=settings.patent,
        score=settings.scoring.score,
        penalty=settings.scoring.penalty,
        fdr=settings.fdr,
        min_size=settings.min_size,
        min_support=settings.min_support,
        min_count=settings.min_count,
        present_from=settings.present_from,
        resamples=settings.resamples,
        seed=settings.seed,
        adjust_length=linking.adjusts_length,
    )
