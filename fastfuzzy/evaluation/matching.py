"""Which column measures each factor of the limits, and in what unit."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple
from unicodedata import normalize

from ..core.cells import HALF_WIDTH, same_name
from ..core.errors import InputError, listed
from ..core.table import Name
from .units import is_unit, shift

_BRACKETS = re.compile(r"[(\[【〔]((?:[^()\[\]【】〔〕]|\([^()]*\))*)[)\]】〕]")
_CHEMICAL = re.compile(r"[A-Z][^a-z]*[a-z]?[^a-z]*|as .*|以.*计|.价")


class Match(NamedTuple):
    """A factor and its column. Limits times ten to the `power` are in the column's unit."""

    factor: Name
    column: int
    limits_unit: str = ""
    measured_unit: str = ""
    power: int = 0


class _Heading(NamedTuple):
    """`Cr(VI) (mg/L)` has the stem `cr`, the remark `vi` and the unit `mg/L`."""

    stem: str
    remarks: tuple[str, ...]
    unit: str
    doubtful: frozenset[str]  # If there is no unit, the remarks that may be an unknown one


def _heading(name: Name) -> _Heading:
    text = str(name).translate(HALF_WIDTH)
    remarks = [remark.strip() for remark in _BRACKETS.findall(text)]
    unit = next(filter(is_unit, reversed(remarks)), "")
    stem = same_name(normalize("NFKC", _BRACKETS.sub("", text)))  # SO₂ is SO2.
    return _Heading(
        stem=stem.rstrip("/≤≥"),  # As in TP/(mg/L) and COD≤
        remarks=tuple(same_name(remark) for remark in remarks if remark != unit),
        unit=unit,
        doubtful=frozenset(same_name(r) for r in remarks if not (unit or _CHEMICAL.fullmatch(r))),
    )


_EVER_LOOSER: tuple[Callable[[Name], object], ...] = (
    lambda name: name,
    lambda name: same_name(str(name)),
    lambda name: (_heading(name).stem, _heading(name).remarks),
    lambda name: _heading(name).stem,
    lambda name: re.sub(r"[(\[].*", "", same_name(str(name))),
)


def place_of(name: Name, names: Sequence[Name]) -> int | None:
    """Find the one name that is the same, with or without what it has in brackets."""
    for spell in _EVER_LOOSER:
        wanted = spell(name)
        found = [k for k, other in enumerate(names) if spell(other) == wanted]
        if len(found) == 1:
            return found[0]
    return None


def disagree(name: Name, other: Name) -> bool:
    """Tell `Cr(VI)` from `Cr(III)`, and what may be an unknown unit from any other."""
    ours = _heading(name)
    theirs = _heading(other)
    if ours.remarks and theirs.remarks:
        return ours.remarks != theirs.remarks
    return bool((ours.doubtful and theirs.unit) or (theirs.doubtful and ours.unit))


def match_columns(
    factors: Sequence[Name], columns: Sequence[Name], units: Mapping[Name, str]
) -> list[Match]:
    """Give each factor its column: by name, or by position if the columns have no names."""
    is_unnamed = all(isinstance(name, int) for name in columns)
    if is_unnamed and len(factors) == len(columns) and set(factors) != set(columns):
        return [Match(factor, k) for k, factor in enumerate(factors)]
    return [_match(factor, columns, units.get(factor, "")) for factor in factors]


def _match(factor: Name, columns: Sequence[Name], unit: str) -> Match:
    place = place_of(factor, columns)
    if place is None:
        raise InputError(
            f"The limits name the factor {factor}, but no one column of numbers has that name. The "
            f"columns are: {listed(columns, 16)}. The limits need a row for each factor."
        )
    column = columns[place]
    stated = f"{factor} ({unit.strip('()（）')})" if re.search(r"[\w%‰°℃]", unit) else factor
    limits_unit = _heading(stated).unit
    measured_unit = _heading(column).unit
    power = shift(limits_unit, measured_unit) if limits_unit and measured_unit else 0
    if power is None or disagree(stated, column):
        raise InputError(
            f"The limits are for {stated}, but the measurements are of {column}. Only units that "
            "differ by an SI prefix, as μg/L and mg/L do, are converted. Convert one of them; or, "
            "if they mean the same, write the same in both brackets."
        )
    return Match(factor, place, limits_unit, measured_unit, power)
