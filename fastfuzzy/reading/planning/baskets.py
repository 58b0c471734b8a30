"""Rows that each list their items, one a cell: where they start, and what stands beside them."""

from itertools import islice, pairwise

import numpy as np

from ...core.cells import LIST_MARK, is_word, text_of
from ...core.errors import InputError, option
from ...core.report import Text
from ...core.table import Choice
from ..column import Cells
from ..formats.content import Rows
from ..grid import BASKET, Grid
from ..options import Options
from .basket_sides import Sides, sides_of, unlike_the_items
from .basket_signs import basket_reason, check_ends, check_first_row, first_is_new, is_series
from .head import (
    AS_GIVEN,
    Line,
    filled,
    head_of,
    names_a_column,
    skipped_titles,
    without_comments,
    without_titles,
)
from .outline import header_choice
from .trimming import NO_ROWS


def basket_grid(rows: Rows, options: Options) -> Grid | None:
    """Give a grid with each row's items gathered in one column, if the rows are baskets."""
    whole_head = head_of(rows)
    head, header_reason = _start(whole_head, rows, options)
    height = 1 if header_reason else 0
    header = head[0].cells if header_reason else None
    body = [line.cells for line in head[height:]]
    if not body:
        return None
    sides = sides_of(header, body, options)
    lists = [_without(row, sides) for row in body]
    reason = AS_GIVEN if options.layout else basket_reason(lists, header, rows)
    if reason is None:
        return None
    check_first_row(header, lists, options)
    if not options.layout and not sides:
        check_ends(lists)
    sides |= unlike_the_items(header, body, sides, options)

    reading = Text(f"Each row lists its items: {reason.en}.", f"每行列出其条目：{reason.zh}。")
    choices = (
        *skipped_titles(whole_head, head[0]),
        header_choice(head[:1], header_reason),
        Choice(reading, option(layout="baskets")),
    )
    skip = head[0].number - 1 + height
    return _gathered(rows, skip, dict(sorted(sides.items())), choices)


def _gathered(rows: Rows, skip: int, sides: Sides, choices: tuple[Choice, ...]) -> Grid:
    lines = []
    baskets = []
    beside: dict[int, list[str]] = {k: [] for k in sides}
    for number, row in enumerate(islice(rows.cells, skip, None), skip + 1):
        cells = row if rows.delimiter else list(map(text_of, row))
        if not any(map(str.strip, cells)):
            continue
        lines.append(number)
        items = _without(cells, sides) if sides else cells
        baskets.append(LIST_MARK.join(filter(None, items)) + LIST_MARK)
        for k, column in beside.items():
            column.append(_cell_at(cells, k))
    if not lines:
        raise InputError(NO_ROWS)
    columns = [Cells.of(sides[k], cells) for k, cells in beside.items()]
    columns.append(Cells.coded(BASKET, np.arange(len(lines)), baskets))
    row_names = range(1, len(lines) + 1)
    return Grid(columns, np.array(lines), row_names, choices=choices, places=list(sides))


def _cell_at(row: list[str], position: int) -> str:
    if position < 0:
        row = list(filter(None, row))
    return row[position] if -len(row) <= position < len(row) else ""


def _without(row: list[str], sides: Sides) -> list[str]:
    places = [k for k, cell in enumerate(row) if cell]
    from_end = {places[k] for k in sides if -len(places) <= k < 0}
    return [cell for k, cell in enumerate(row) if k not in sides and k not in from_end]


def _start(head: list[Line], rows: Rows, options: Options) -> tuple[list[Line], Text | None]:
    """Give the lines from the first that belongs to the table, and why that one is a header."""
    titled = without_titles(head, rows, options)
    if reason := _header_reason([line.cells for line in titled], options):
        return titled, reason
    head = without_comments(head, rows, options)  # A short basket looks like a title.
    if options.skipping.finds_titles:
        head = head[_n_titles(head) :]
    words = head[0].cells[0].split()
    if head[0].n_filled == 1 and len(words) == max(len(line.cells) for line in head):
        spaced = [Line(head[0].number, words), *head[1:]]
        if len(words) > 1 and (reason := _header_reason([line.cells for line in spaced], options)):
            return spaced, reason
    return head, _header_reason([line.cells for line in head], options)


def _n_titles(head: list[Line]) -> int:
    """Count the first lines, if an empty one sets them off and nothing in them comes again."""
    rows = [line.cells for line in head]
    for k, (line, following) in enumerate(pairwise(head[:5])):
        if line.n_filled > 1 + k or not first_is_new(rows[k:]):
            break
        if following.number > line.number + 1:
            return k + 1
    return 0


def _header_reason(rows: list[list[str]], options: Options) -> Text | None:
    if options.header is not None:
        return AS_GIVEN if options.header else None
    first = rows[0]
    if not first_is_new(rows) and not names_a_column(first[:1], options):
        return None
    if names_a_column(first, options) and not any(first[0] in row for row in rows[1:] if first[0]):
        return Text("it has a known column name", "含有常见的列名")
    counts = list(filter(None, first)) == [str(k) for k in range(filled(first))]
    is_over_words = any(is_word(cell) for row in rows[1:] for cell in row)
    is_full = filled(first) >= max(map(filled, rows)) - 1
    if is_full and (is_series(first) or (counts and is_over_words)):
        return Text("it numbers the columns", "是列的序号")
    is_over_numbers = not is_over_words and any(row[0].isdecimal() for row in rows)
    if is_full and is_over_numbers and "".join(first).isalpha():
        return Text("it has words over numbers", "文字位于数字之上")
    return None
