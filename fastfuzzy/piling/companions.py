"""The rest of a paper, from the same counts. Each part is made when it is first asked for."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..clustering.api import cluster_items
from ..clustering.result import Clustering
from ..core.errors import InputError, named
from ..core.work import Work
from ..inspection.result import Inspection
from ..pairs.ranking import strongest_pairs
from ..pairs.result import Associations
from ..rules.api import mine_rules, rules_of
from ..rules.limit import TooManyError
from ..rules.options import Options
from ..rules.result import Rules
from .study import Study

MOST_LISTED = 500
MOST_CLUSTERED = 30
_MOST_RULES = 100_000  # With a support of our own choosing


@dataclass(frozen=True)
class Companions:
    """The other analyses of a piled table."""

    study: Study
    n_jobs: int | None

    @cached_property
    def inspection(self) -> Inspection:
        """Frequencies: overall, by label and by property."""
        return Inspection(self.study.table, self.study.columns, self.study.labels)

    @cached_property
    def pairs(self) -> Associations:
        """The 500 strongest pairs."""
        with Work(self.n_jobs) as work:
            return strongest_pairs(self.study.table, self.study.columns, MOST_LISTED, work)

    @cached_property
    def rules(self) -> Rules:
        """Rules and closed itemsets. A default support is doubled until they are few enough."""
        given = self.study.options.rule_support
        if given is not None:
            try:
                return self._mine(given, Options.max_rules)
            except TooManyError:
                raise InputError(
                    f"There are more than {Options.max_rules:,} rules or itemsets. Raise "
                    f"{named('rule_support')}, or lower {named('rule_length')}."
                ) from None
        least = max(5, math.ceil(self.study.columns.n_rows / 100))
        while True:
            try:
                return self._mine(least, _MOST_RULES)
            except TooManyError:
                least *= 2

    def _mine(self, support: float | str, limit: int) -> Rules:
        study = self.study
        confidence = study.options.rule_confidence
        options = Options(support, confidence, study.options.rule_length, limit)
        with Work(self.n_jobs) as work:
            if study.answered is None:
                return mine_rules(study.table, study.columns, study.labels, options, work)
            return rules_of(study.answered, options, study.options.present_from, work)

    @cached_property
    def clustering(self) -> Clustering | None:
        """The 30 commonest variables, by Jaccard and average linkage; None if under three occur."""
        columns = self.study.columns
        counts = columns.present_counts
        commonest = np.argsort(-counts, kind="stable")[:MOST_CLUSTERED]
        variables = np.sort(commonest[counts[commonest] > 0])
        if len(variables) < 3:
            return None
        with Work(self.n_jobs) as work:
            return cluster_items(self.study.table, columns, variables, work)
