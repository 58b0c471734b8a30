"""The signs that rows are baskets, and the doubts that are worth a question."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise
from string import ascii_uppercase

from ...core.cells import is_mark, is_word
from ...core.errors import QuestionError
from ...core.report import Text
from ..formats.content import Rows
from ..headings import suggests
from ..items.splitting import has_separator
from ..options import Options
from .head import (
    filled,
)

_RAGGED = Text("the rows differ in length", "各行长短不一")
_SORTED = Text("each has different codes, in order", "各行为递增的编码")
_WANDERING = Text("the same words stand in different columns", "相同的词出现在不同的列")
_NUMBERED = Text("its columns are only numbered", "各列只有序号")
_ONLY_WORDS = Text("it has only words, and no header", "全为文字且无表头")
STRAY_SHARE = 0.05  # The cells of a column of labels that may happen to be the names of items
_ENOUGH_BASKETS = 6  # With fewer, an item may keep to one end by chance.


def basket_reason(rows: list[list[str]], header: list[str] | None, source: Rows) -> Text | None:
    """Say why these rows are baskets, if they are."""
    lists = [list(filter(None, row)) for row in rows]
    several = [items for items in lists if len(items) > 1]
    n_with_repeats = sum(len(set(items)) < len(items) for items in several)
    if not several or 5 * n_with_repeats > len(several):
        return None  # A basket names an item once.
    cells = Counter(cell for items in lists for cell in items)
    places = defaultdict(set)
    for row in rows:
        for k, cell in enumerate(row):
            places[cell].add(k)

    def share(test: Callable[[str], bool]) -> float:
        return sum(n for cell, n in cells.items() if test(cell)) / cells.total()

    is_spaced = source.delimiter == " "
    if share(is_mark) > 0.5 or (not is_spaced and share(has_separator) > 0.2):
        return None
    n_packed = sum(all(row[: filled(row)]) for row in rows)  # With no gap between their cells
    is_packed = 10 * n_packed >= 9 * len(rows)
    n_of_usual_length = max(Counter(map(len, lists)).values())
    is_ragged = is_packed and 5 * n_of_usual_length <= 4 * len(lists)

    if share(is_word) < (0.4 if is_spaced else 0.5):  # Then the items could only be codes.
        is_named = header is not None and filled(header) > 2 and not _is_counted(header)
        if is_named or share(str.isdecimal) <= 0.9 or any(map(is_word, rows[0])):
            return None
        if is_ragged:
            return _RAGGED
        return _SORTED if is_spaced and _are_sorted_codes(lists) else None
    if share(lambda cell: len(places[cell]) > 1 and is_word(cell)) > 0.15 and not _is_pairs(rows):
        return _WANDERING
    if header is not None:
        return _NUMBERED if is_packed and is_series(header) else None
    if is_ragged:
        return _RAGGED
    is_listing = share(is_word) > 0.9 and not first_is_new(rows) and not _is_pairs(rows)
    return _ONLY_WORDS if is_listing else None


def first_is_new(rows: list[list[str]]) -> bool:
    """Tell whether nothing in the first row comes again."""
    return not (set(rows[0]) - {""}) & {cell for row in rows[1:] for cell in row}


def is_series(row: list[str]) -> bool:
    """Tell names such as herb1, herb2, herb3."""
    row = [cell for cell in row if not suggests(cell, "amount")]
    stems = Counter(match[1] for cell in row if (match := re.fullmatch(r"(\D+)\d+", cell)))
    return 2 * max(stems.values(), default=0) > max(filled(row), 2)


def _is_counted(header: list[str]) -> bool:
    """Tell a series, or a spreadsheet's own letters."""
    return is_series(header) or ascii_uppercase.startswith("".join(header))


def _is_pairs(rows: list[list[str]]) -> bool:
    """Tell an id and one item a row."""
    return all(filled(row) == 2 and re.search(r"\d", row[0]) for row in rows)


def _are_sorted_codes(lists: list[list[str]]) -> bool:
    def rises(items: list[str]) -> bool:
        return all(map(str.isdecimal, items)) and items == sorted(items, key=int)

    width = len(lists[0])
    codes = {code for items in lists for code in items}
    recur = 2 * len(codes) < len(lists) * width
    return width > 4 and len(lists) > 4 and recur and all(map(rises, lists))


def check_first_row(header: list[str] | None, lists: list[list[str]], options: Options) -> None:
    """Ask about a full first row that shares nothing, where the other rows share much."""
    if header is not None or options.header is not None or not first_is_new(lists):
        return
    uses = Counter(cell for row in lists for cell in row if cell)
    is_full = filled(lists[0]) >= max(map(filled, lists))
    if is_full and len(lists) > 3 and all(any(uses[cell] > 1 for cell in row) for row in lists[1:]):
        raise QuestionError(
            "Nothing in its first row comes again.",
            {"If that is a header": {"header": True}, "If it is a basket": {"header": False}},
        )


def check_ends(rows: list[list[str]]) -> None:
    """Ask about first or last cells that behave as ids or labels do."""
    lists = [list(filter(None, row)) for row in rows]
    if len(set(map(tuple, lists))) < _ENOUGH_BASKETS or min(map(len, lists)) < 2:
        return
    uses = Counter(cell for items in lists for cell in items)
    for position, name in (0, "first"), (-1, "last"):
        ends = [items[position] for items in lists]
        distinct = set(ends)
        n_elsewhere = sum(uses[cell] for cell in distinct) - len(ends)
        if len(distinct) > 1 and n_elsewhere <= STRAY_SHARE * len(ends):
            how = f"is found {'almost ' if n_elsewhere else ''}nowhere else in a row"
        elif position == 0 and _rise(ends):
            how = "rises from row to row"
        else:
            continue
        readings: dict[str, dict[str, object]] = {}
        repeats = len(distinct) < len(ends)
        if repeats:
            readings["If that is a label"] = {"labels": position}
        # Patients come first in a row, and are too many to cover many rows each.
        may_be_patients = position == 0 and len(distinct) ** 2 >= len(ends)
        if not repeats or may_be_patients:
            readings["If that is an id"] = {"id": position}
        readings["If it is an item"] = {"layout": "baskets"}
        raise QuestionError(f"Each row lists items, but its {name} cell {how}.", readings)


def _rise(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and all(int(a) < int(b) for a, b in pairwise(cells))
