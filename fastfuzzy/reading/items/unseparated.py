"""Lists that need no separator, since each item shows where it ends."""

import re
from collections.abc import Sequence

from ...core.patterns import regex

_LETTER = "[A-Z]"
_ENCLOSED = "(?<=[【《])[^【《》】]+(?=[》】])"
_ALL_ENCLOSED = regex(r"(?:[【《][^【《》】]+[》】][\s,，、;；]*)+")
_FEWEST_ANSWERS = 5  # Blood groups are four.


def item_pattern(cells: Sequence[str]) -> str | None:
    """Give what matches one item of `【桂枝】【白芍】`, or of the ticked options `ABD`."""
    if all(map(_ALL_ENCLOSED.fullmatch, cells)):
        n_lists = sum(len(re.findall(_ENCLOSED, cell)) > 1 for cell in cells)
        return _ENCLOSED if 3 * n_lists > len(cells) else None
    if len(set(cells)) >= _FEWEST_ANSWERS and all(map(_are_options, cells)):
        return _LETTER if max(map(len, cells)) > 2 else None
    return None


def _are_options(cell: str) -> bool:
    return bool(re.fullmatch(f"{_LETTER}+", cell)) and list(cell) == sorted(set(cell))
