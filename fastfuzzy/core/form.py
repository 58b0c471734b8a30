"""An evaluation as a spreadsheet states it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .report import Text
from .table import Name


@dataclass(frozen=True)
class Form:
    """Factors by grades. The cells are memberships, votes or grade limits, still as text."""

    factors: Sequence[Name]
    grades: Sequence[Name]
    cells: Sequence[Sequence[str]]
    objects: Sequence[str] | None = None  # For each row, if the form covers several
    weights: Mapping[Name, float] = field(default_factory=dict)
    groups: Mapping[Name, Sequence[Name]] = field(default_factory=dict)
    scores: Sequence[float] | None = None
    notes: tuple[Text, ...] = ()
    units: Mapping[Name, str] = field(default_factory=dict)  # From a column of their own
