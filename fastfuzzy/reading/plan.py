"""A plan: what each column of a grid is, as plain data. Columns are given by their places."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..core.report import Text
from ..core.table import Choice
from .options import Layout


class Coding(NamedTuple):
    """What the cells of one column mean. The later steps apply in the order of their fields."""

    decimal: str = "."
    missing: frozenset[str] = frozenset()  # The user's codes, beside the usual words
    cross: int = 1  # Beside ticks, a cross is "no".
    dash: float | None = None  # None where a dash is only a blank
    slash: float = math.nan  # Beside nothing but marks of presence, it is "no".
    halves_limits: bool = False  # Whether `<0.02` is 0.01, and `ND` is 0
    drops_spreads: bool = False  # Whether `3.5±0.2` is 3.5
    has_fractions: bool = False  # Among measurements, 120/80 is none.
    tails: frozenset[str] = frozenset()  # A unit after each number, or letters of significance
    yes: frozenset[str] | None = None  # If given, every other code is "no".
    levels: tuple[str, ...] = ()  # If any, a word's place among them is its grade.
    categories: tuple[str, ...] = ()  # If any, each becomes a variable.
    above: float | None = None  # If given, only whether a number exceeds it counts.
    cuts: tuple[float, ...] = ()  # If any, the upper ends of the grades
    blank: float = math.nan
    starts_at_zero: bool = False  # Whether its scale has a 0 for absent, which no sample has


class Splitting(NamedTuple):
    """How a cell falls into items."""

    separators: tuple[str, ...] = ()
    pattern: str | None = None  # If given, its matches are the items.
    on_plus: bool = False
    on_gaps: bool = False  # Spaces between Chinese names, and between codes
    is_padded: bool = False  # Whether a space may stand inside a name of two characters
    is_headed: bool = False  # Whether a name and a colon stand before the list
    has_directions: bool = False  # Whether sentences may follow the list
    has_denials: bool = False
    has_thousands: bool = False  # Whether a dose may have a comma
    has_bare_doses: bool = False
    drops_numbers: bool = False  # Whether a number on its own is a dose
    is_raw: bool = False
    joiners: tuple[str, ...] = ()  # Words such as 和, which part names that are already clean


@dataclass(frozen=True)
class Plan:
    """Everything that was decided about a grid, with the reasons in `choices`."""

    layout: Layout | Literal["measurements"]
    names: tuple[int, ...] = ()  # What names the rows
    samples: tuple[int, ...] = ()  # What the rows of one sample share, in a long table
    hides_names: bool = False  # Whether a relation is of people, so that its columns are numbered
    groups: tuple[int, ...] = ()
    labels: tuple[int, ...] = ()
    items: tuple[int, ...] = ()
    amount: int | None = None
    absent: frozenset[str] = frozenset()  # The amounts that mean that a row's item is not there
    splitting: Splitting = Splitting()  # noqa: RUF009 (it is a tuple)
    missing: frozenset[str] = frozenset()
    variables: Mapping[int, Coding] = field(default_factory=dict)
    left_out: Mapping[int, Text] = field(default_factory=dict)
    choices: tuple[Choice, ...] = ()
