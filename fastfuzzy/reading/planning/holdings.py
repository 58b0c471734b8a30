"""What a column holds, as its first values show: flags, words, dates, codes or ids."""

import re
from collections import Counter
from functools import lru_cache

from ...core.cells import MISSING_WORDS, form_of, is_date, is_mark, is_word, number_of, with_tail
from ..column import Cells
from ..headings import suggests


def holds_flags(cells: Cells) -> bool:
    """Tell a column that only says yes or no, or gives grades in words."""
    return _are_flags(tuple(cells.sample[:8]))


@lru_cache(maxsize=256)
def _are_flags(words: tuple[str, ...]) -> bool:
    digits = "0", "1", "0.0", "1.0"
    return all(word in digits or word in MISSING_WORDS or is_mark(word) for word in words)


def holds_words(cells: Cells) -> bool:
    """Tell a column of text from one of numbers or marks."""
    return cells.words is not None and 2 * sum(map(is_word, cells.sample)) > len(cells.sample)


def tails_of(cells: Cells) -> frozenset[str]:
    """Give the unit that follows a column's decimals, or else its letters of significance."""
    if not holds_words(cells):
        return frozenset()
    tailed = [parts for word in cells.sample if (parts := with_tail(word))]
    if 2 * len(tailed) <= len(cells.sample) or all(number % 1 == 0 for number, _ in tailed):
        return frozenset()
    tails = Counter(tail for _, tail in tailed)
    if all(re.fullmatch("[a-fA-F]+", tail) for tail in tails):
        return frozenset(tails)
    return frozenset([max(tails, key=tails.__getitem__)])


def holds_dates(cells: Cells) -> bool:
    """Tell a column of dates or times."""
    return cells.words is not None and 2 * sum(map(is_date, cells.sample)) > len(cells.sample)


def holds_codes(cells: Cells) -> bool:
    """Tell whole numbers, or words such as P007 that differ only in their figures."""
    words = [word for word in cells.sample if word not in MISSING_WORDS]
    numbers = [number_of(word) for word in words]
    if all(number is not None for number in numbers):
        return all(number is not None and number % 1 == 0 for number in numbers)
    return len(set(map(form_of, words))) == 1 < len(words) and not holds_dates(cells)


def is_headed_as_id(cells: Cells) -> bool:
    """Tell a column whose heading speaks of ids, unless its values belie it."""
    if cells.is_index or suggests(cells.name, "none"):
        return True
    if not suggests(cells.name, "id") or cells.name == "NO":  # That is a gas, unless it counts.
        return False
    if len(cells) > 2 and holds_flags(cells):  # As "case" may
        return False
    if holds_words(cells):
        return 3 * sum(word.count(",") > 1 for word in cells.sample) <= len(cells.sample)
    return not any((number_of(word) or 0) % 1 for word in cells.sample)


def is_plainly_an_id(cells: Cells) -> bool:
    """Tell words such as P007 that are all different, or are headed as ids."""
    are_codes = holds_words(cells) and holds_codes(cells) and not cells.levels
    return are_codes and (cells.is_distinct or suggests(cells.name, "id"))
