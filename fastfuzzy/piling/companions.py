"""What a paper has beside its piles, from the same counts: the strongest pairs, and short rules."""

import math
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ..core.errors import InputError
from ..core.work import Work
from ..pairs import Associations, strongest_pairs
from ..rules.api import Rules, mine_rules
from .study import Study

MOST_LISTED = 500


class Companions(NamedTuple):
    """The pairs, and the rules unless no support gives a manageable number."""

    pairs: Associations
    rules: Rules | None


def companions(study: Study, work: Work) -> Companions:
    """Rank the pairs, and mine the rules."""
    pairs = strongest_pairs(study.table, study.columns, MOST_LISTED, work)
    return Companions(pairs, _short_rules(study, work))


def _short_rules(study: Study, work: Work) -> Rules | None:
    n_samples = study.columns.n_rows
    least = max(5, math.ceil(n_samples / 100))
    while least <= n_samples:
        support = Fraction(least, n_samples)
        with suppress(InputError):
            return mine_rules(study.table, study.columns, support, Fraction(1, 2), 3, 100_000, work)
        least *= 2
    return None
