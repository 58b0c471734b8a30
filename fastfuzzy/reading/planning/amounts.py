"""Wide tables of counts or doses, in which any amount is present."""

from collections.abc import Iterable

import numpy as np

from fastfuzzy_kernels.information import MAX_GRADES

from ...core.report import Text, names_text
from ..column import Cells
from ..plan import Coding
from ..values import numbers_of
from .doubtful_codes import SHORT_SCALE, UNKNOWN_CODES
from .draft import Draft
from .numerals import Contents

MANY_BLANKS = 0.2
_ENOUGH_COUNTS = 2  # Columns of small amounts, to show what the others hold


def amounts_among_blanks(draft: Draft, numeric: dict[int, Contents]) -> dict[int, Coding]:
    """Where there are many blanks and no zero, every number is present: a count, or a dose."""
    with_blanks = [own for own in numeric.values() if own.n_blank]
    if not with_blanks or draft.options.binarize is not None or draft.options.bins is not None:
        return {}
    share = sum(own.n_blank for own in numeric.values()) / (len(numeric) * len(draft.grid))
    are_mostly_gappy = 2 * len(with_blanks) >= len(numeric)
    are_doses = are_mostly_gappy and _are_doses(numeric.values(), len(draft.grid))
    if not (share >= MANY_BLANKS or are_doses):
        return {}
    if not all(is_positive(draft.cells(k), own) for k, own in numeric.items()):
        return {}
    codings = {}
    for k, own in numeric.items():
        if not own.n_blank and (not own.is_graded or own.values == frozenset({1, 2})):
            continue  # An age, or a sex
        is_short = own.is_graded and max(own.values or ()) <= 2 * SHORT_SCALE and not are_doses
        codings[k] = own.coding._replace(blank=0, above=None if is_short and own.n_blank else 0)
    reading = Text(
        "It has many blanks and no zero, so every number is present and every blank absent.",
        "表中多空格而无 0，故数字均记为出现，空格记为未出现。",
    )
    draft.decide(reading, is_noted=True, binarize=True)
    return codings


def large_counts(
    draft: Draft, numeric: dict[int, Contents], continuous: list[int]
) -> dict[int, Coding]:
    """Keep the commonest species or herbs of a table of amounts, which have too many to grade."""
    n_small = sum(map(_has_gaps, numeric.values())) if continuous else 0
    if n_small < _ENOUGH_COUNTS:
        return {}
    large = [k for k in continuous if _starts_at_zero(draft.cells(k), numeric[k])]
    if not large or 3 * (n_small + len(large)) < len(numeric):
        return {}
    names = names_text([draft.grid.called(k) for k in large], 4)
    reading = Text(
        f"In {names.en}, the amounts are too many to be grades, so any above 0 is present.",
        f"{names.zh} 的取值过多，不能作为等级，故大于 0 均记为出现。",
    )
    draft.decide(reading, is_noted=True)
    return {k: numeric[k].coding._replace(above=0) for k in large}


def _has_gaps(contents: Contents) -> bool:
    """Tell a few counts or doses, such as 0, 2, 3 and 15, from a scale."""
    values = contents.values or frozenset()
    return contents.is_graded and min(values) == 0 and max(values) > max(2 * len(values), 6)


def _starts_at_zero(cells: Cells, contents: Contents) -> bool:
    return bool(np.nanmin(numbers_of(cells, contents.coding)) == 0)


def _are_doses(columns: Iterable[Contents], n_rows: int) -> bool:
    """Tell a few round amounts that come again from the grades of a scale, which have no gaps."""
    sets = [own.values for own in columns]
    if any(values is None or len(values) > min(MAX_GRADES, n_rows / 2) for values in sets):
        return False
    pooled = frozenset().union(*filter(None, sets)) - UNKNOWN_CODES
    return max(pooled, default=0) > 2 * len(pooled) > 4


def is_positive(cells: Cells, contents: Contents) -> bool:
    """Tell a column with nothing at or below 0."""
    if contents.values is not None:
        return min(contents.values) > 0
    return not (numbers_of(cells, contents.coding) <= 0).any()
