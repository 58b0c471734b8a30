"""Codes that may not mean what they seem: 1 and 2 for yes and no, and 9 for unknown."""

import numpy as np

from ...core.cells import text_of
from ...core.errors import QuestionError, listed
from ..options import NONE
from ..plan import Coding
from ..values import numbers_of
from .draft import Draft
from .numerals import Contents

SHORT_SCALE = 5  # The top grade of a scale beside which 9 stands out
_LONG_SCALE = 10
UNKNOWN_CODES = frozenset({9, 99, 999, 9999, -9, -99, -999, -9999})
_RELATED_CODES = UNKNOWN_CODES | {7, 8, 77, 88, 97, 98, 777, 888, 998, -1, -2, -3, -7, -8, -88, -98}
_EITHER_OR = frozenset({0, 1}), frozenset({1, 2})
_FAR_CODES = frozenset(
    sign * code for sign in (1, -1) for code in (999, 999.9, 9999, 9999.9, 99999, 999999, 32766)
) | {-99, -99.9, -99.99}
_FAR = 3  # Times the largest of the other values
RARE_CODE = 0.2  # The share of a column up to which -1 may mean "unknown"


def check_codes(draft: Draft, scales: dict[int, Contents]) -> set[int]:
    """Ask about 1 and 2, and about a stray 9. Gives the columns of 1 and 2 that are categories."""
    options = draft.options
    values = {k: own.values or frozenset() for k, own in scales.items() if not own.are_marks}
    strays = _strays(values) if options.na is None and options.binarize is None else {}
    strays = {k: own for k, own in strays.items() if not _is_signed(draft, k, scales[k])}
    values = {k: own - strays.get(k, frozenset()) for k, own in values.items()}
    ones_and_twos = {k for k, own in values.items() if own == frozenset({1, 2})}
    longer = [own for own in values.values() if min(own, default=0) >= 1 and max(own) > 2]
    is_decided = not options.finds_presence or options.yes or options.binarize is not None
    if is_decided or len(longer) >= len(ones_and_twos):  # Then they are the low end of a scale.
        ones_and_twos = set()
    n_alike = len(ones_and_twos) + sum(own in ({1}, {2}) for own in values.values())
    is_doubtful = bool(ones_and_twos) and 2 * n_alike > len(scales)

    codes = ",".join(map(text_of, sorted(frozenset().union(*strays.values()))))
    na = {"na": codes} if strays else {}
    beside = f", with a stray {codes}" if strays else ""
    if is_doubtful:
        raise QuestionError(
            f"Its columns are coded 1 and 2{beside}.",
            {"If 1 is yes": {"yes": 1, **na}, "If 2 is yes": {"yes": 2, **na}},
        )
    if strays:
        names = listed(map(draft.grid.called, strays), 4)
        raise QuestionError(
            f"A stray {codes} stands beside a short scale, in {names}.",
            {"If it means unknown": na, "If it is a grade": {"na": NONE}},
        )
    return ones_and_twos


def check_far_codes(draft: Draft, codings: dict[int, Coding]) -> None:
    """Ask about a code such as -999 that lies far outside a column of measurements."""
    if draft.options.na is not None:
        return
    found: dict[str, set[float]] = {}
    for k, coding in codings.items():
        numbers = numbers_of(draft.cells(k), coding)
        ends = {np.fmin.reduce(numbers).item(), np.fmax.reduce(numbers).item()} & _FAR_CODES
        for code in ends:
            others = np.abs(numbers[~np.isin(numbers, list(ends))].astype(float))
            largest = np.fmax.reduce(others, initial=0)
            if 0 < _FAR * largest < abs(code):
                found.setdefault(draft.grid.called(k), set()).add(code)
    if found:
        codes = ",".join(map(text_of, sorted(set().union(*found.values()))))
        raise QuestionError(
            f"{codes} lies far from the other values, in {listed(found, 4)}.",
            {"If it means unknown": {"na": codes}, "If it was measured": {"na": NONE}},
        )


def _is_signed(draft: Draft, place: int, contents: Contents) -> bool:
    """Tell worse, same and better from 0/1 with gaps: -1 is no rarity there."""
    if contents.values != frozenset({-1, 0, 1}):
        return False
    return bool((numbers_of(draft.cells(place), contents.coding) == -1).mean() > RARE_CODE)


def _strays(values: dict[int, frozenset[float]]) -> dict[int, frozenset[float]]:
    """Find the codes for "unknown", unless the table's scale is long enough to reach them."""
    outside = {
        k: frozenset(x for x in own if not 0 <= x <= SHORT_SCALE) for k, own in values.items()
    }
    n_long = sum(not own <= _RELATED_CODES for own in outside.values())
    strays = {}
    for k, own in outside.items():
        inside = values[k] - own
        # A scale has no gap, and seldom just one step below 0.
        is_apart = len(own) == 1 < len(inside) and (min(own) < 0 or inside in _EITHER_OR)
        is_suspect = own & UNKNOWN_CODES or is_apart
        if is_suspect and own <= _RELATED_CODES and 2 * n_long < len(values):
            strays[k] = own
        elif (far := own & UNKNOWN_CODES - {9}) and all(0 <= x <= _LONG_SCALE for x in own - far):
            strays[k] = far
    return strays
