"""What a piling found, as column numbers. What only some callers need is found on first use."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..cliques import TooManyCliquesError
from ..core.arrays import Array
from ..core.groups import Groups
from ..core.records import Arrays
from ..core.work import Work
from ..counting.patients import repeated_share
from ..counting.tally import total_correlations
from ..pairs.measuring import count_arrays, signed_strengths
from .links import Network, explained_by_length
from .main_piles import Ties, main_piles, strong_ties
from .piles import Measured, exploratory_piles
from .study import Study


@dataclass(frozen=True)
class Workings:
    """The counts and links behind a result, from which its report is drawn."""

    study: Study
    network: Network
    held: Array | None  # For each link, a bit for each half-sample in which it holds
    piles: Measured
    n_jobs: int | None

    @cached_property
    def ties(self) -> Ties:
        """The relatives through which main piles grow."""
        with Work(self.n_jobs) as work:
            return strong_ties(self.study, self.network, work)

    @cached_property
    def main(self) -> Measured:
        """The main piles."""
        cliques = self.piles.groups
        with Work(self.n_jobs) as work:
            return main_piles(self.study, self.network, self.held, cliques, self.ties, work)

    @cached_property
    def by_length(self) -> Array:
        """For each link, whether it was dropped only because row length explains it."""
        with Work(self.n_jobs) as work:
            return explained_by_length(self.study.evidence, self.network, work)

    @cached_property
    def exploratory(self) -> Measured | None:
        """The exploratory piles, unless they are too many."""
        with Work(self.n_jobs) as work, suppress(TooManyCliquesError):
            return exploratory_piles(self.study, self.network, self.held, self.by_length, work)
        return None

    @cached_property
    def repeated_share(self) -> float:
        """The share of the rows that look like copies of another."""
        with Work(self.n_jobs) as work:
            return repeated_share(self.study.columns, work)

    def link_arrays(self) -> Arrays:
        """Give an array for each field of `Link`, counted in the rows that links come from."""
        links = self.network.links
        ends = np.stack([links.i, links.j], axis=1)
        study = self.study
        with Work(self.n_jobs) as work:
            counts = count_arrays(study.table, study.evidence, ends, work)
            groups = Groups.of_rows(ends)
            information = total_correlations(study.evidence, groups, work, study.shown_cuts)
        tests = {"p": links.p, "q": links.q, "kept": links.kept}
        return {**counts, **tests, "mutual_information": information}

    def information(self, pairs: Array) -> Array:
        """Give the mutual information of each row (i, j)."""
        with Work(self.n_jobs) as work:
            groups = Groups.of_rows(pairs)
            return total_correlations(self.study.columns, groups, work, self.study.shown_cuts)

    def signed_strengths(self, variables: list[int]) -> Array:
        """Give I / √(H·H) among some variables, negative for those that avoid each other."""
        with Work(self.n_jobs) as work:
            return signed_strengths(self.study.columns, variables, work)
