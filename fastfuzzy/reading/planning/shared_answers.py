"""Words that answer many columns alike, so that one of them probably means "absent"."""

from collections import Counter

from ...core.cells import MARKS, mark_of
from ...core.errors import QuestionError, listed
from ..options import NONE
from ..plan import Coding
from .draft import Draft

_ENOUGH_COLUMNS = 3
_MOST_OFFERED = 8


def check_answers(draft: Draft, codings: dict[int, Coding]) -> None:
    """Ask before "normal" or "no" becomes a variable in most columns, and piles with its like."""
    if draft.options.yes is not None or not draft.options.finds_presence:
        return
    scales = Counter(own.categories for own in codings.values() if len(own.categories) > 1)
    if not scales:
        return
    words = max(scales, key=lambda scale: (scales[scale], len(scale)))
    n_columns = sum(n for scale, n in scales.items() if set(scale) <= set(words))
    if n_columns < _ENOUGH_COLUMNS or 2 * n_columns <= len(codings):
        return
    others = [word for word in words if MARKS.get(mark_of(word)) != 0]
    if 0 < len(others) < len(words):
        readings = {"If all but the word for no mean present": {"yes": ",".join(others)}}
    elif len(words) == 2:
        readings = {f"If {word} means present": {"yes": word} for word in words}
    else:
        return
    readings["For a variable of each answer"] = {"yes": NONE}
    raise QuestionError(f"Its columns are answered {listed(words, _MOST_OFFERED)}.", readings)
