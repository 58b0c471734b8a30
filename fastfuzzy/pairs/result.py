"""The result of `associations`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from ..core.arrays import Array
from ..core.records import as_records
from ..core.result import TableResult
from ..core.table import Name
from ..core.work import Work
from ..counting.columns import Columns
from .measuring import signed_strengths


class Pair(NamedTuple):
    """Two variables, counted over the `n` samples in which both are known."""

    first: Name
    second: Name
    both: int
    first_count: int
    second_count: int
    n: int
    direction: Literal["negative", "none", "positive"]
    mutual_information: float
    coefficient: float
    """The mutual information over the entropy of `second`."""
    symmetric: float
    """The mutual information over the geometric mean of both entropies."""
    p: float
    """Fisher's exact test, one-sided in the pair's direction, on each patient's first row."""
    lift: float
    """How many times more often both are present than if they were independent."""


@dataclass(frozen=True, eq=False, repr=False)
class Associations(TableResult):
    """The pairs of variables with the most mutual information.

    Attributes:
        ends: The column numbers of each pair.
        arrays: An array for each field of `Pair`.
    """

    subject = "pairs"

    columns: Columns
    ends: Array
    arrays: dict[str, Array]

    @cached_property
    def pairs(self) -> list[Pair]:
        """The pairs, from the strongest."""
        return as_records(Pair, self.arrays)

    def signed_strengths(self, variables: list[int]) -> Array:
        """Give I / √(H·H) among some columns, negative for those that avoid each other."""
        with Work() as work:
            return signed_strengths(self.columns, variables, work)
