"""Rows that each list their items, one a cell: where they start, and what stands beside them."""

import re
from collections import Counter
from contextlib import suppress
from itertools import islice, pairwise

import numpy as np

from ...core.cells import LIST_MARK, form_of, is_word, text_of
from ...core.errors import InputError, option
from ...core.patterns import regex
from ...core.report import Text
from ...core.table import Choice, Name
from ..column import Cells
from ..formats.content import Rows
from ..grid import BASKET, Grid, kept_apart, positions
from ..headings import suggests
from ..items.splitting import has_separator
from ..options import NONE, Options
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
from .privacy import are_chinese_names
from .trimming import NO_ROWS

_LEVEL = regex(r"[^\W\d_]+_?\d")

_ENOUGH_ROWS = 20  # For first items not to be all different by chance

Sides = dict[int, Name]
"""The cells of a row that are no items, by position, with the names of their columns."""


def basket_grid(rows: Rows, options: Options) -> Grid | None:
    """Give a grid with each row's items gathered in one column, if the rows are baskets."""
    whole_head = head_of(rows)
    head, header_reason = _start(whole_head, rows, options)
    height = 1 if header_reason else 0
    header = head[0].cells if header_reason else None
    body = [line.cells for line in head[height:]]
    if not body:
        return None
    sides = _named_sides(header, body, options)
    if _may_start_with_ids(body, options) and _starts_with_ids(header, body, sides):
        sides[0] = header[0] if header else 0
    if (
        not sides
        and header is None
        and (_starts_with_people(body) or _starts_with_names(body, options))
    ):
        sides[0] = 0
    lists = [_without(row, sides) for row in body]
    reason = AS_GIVEN if options.layout else basket_reason(lists, header, rows)
    if reason is None:
        return None
    check_first_row(header, lists, options)
    if not options.layout and not sides:
        check_ends(lists)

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
    return None


def _named_sides(header: list[str] | None, body: list[list[str]], options: Options) -> Sides:
    """Find the columns that an option or their heading sets apart from the items."""
    names = kept_apart(header or [])
    names += range(len(names), max(map(len, body)))
    found = [k for k, name in enumerate(names) if _heads_no_items(name)]
    if header is not None and is_series(header):
        found += [k for k, name in enumerate(header) if name and not name[-1].isdigit()]
    sides = {k: names[k] for k in found}
    for wanted in *options.set_aside, *options.filtered_on:
        if re.fullmatch(r"-\d+", wanted):  # Counted from each row's own end
            sides[int(wanted)] = int(wanted)
            continue
        with suppress(InputError):  # It is reported, with its option, when the plan looks it up.
            sides |= {k: names[k] for k in positions(wanted, names, "id")}
    return sides


def _heads_no_items(name: Name) -> bool:
    is_other = suggests(name, "id", "name", "person", "contact", "remark", "time", "amount")
    return is_other and not suggests(name, "items")


def _may_start_with_ids(body: list[list[str]], options: Options) -> bool:
    """Ids that are not to name the rows are still no items, unless the layout is given too."""
    if options.id == NONE and options.layout is None:
        return len({row[0] for row in body}) == len(body)
    return options.id is None


def _starts_with_ids(header: list[str] | None, body: list[list[str]], sides: Sides) -> bool:
    if 0 in sides:
        return False
    if header is not None and suggests(header[0], "none"):
        return True
    firsts = [row[0] for row in body]
    others = {cell for row in body for cell in row[1:]} - {""}
    forms = set(map(form_of, firsts))
    n_different = len(set(firsts))
    # A2,B1,C3 are the levels of several factors, unless the first is new in every row.
    are_levels = n_different < len(firsts) and all(map(_LEVEL.fullmatch, {*firsts, *others}))
    is_serial = len(forms) == 1 and n_different > 1 and not are_levels
    if is_serial and others and not forms & set(map(form_of, others)):
        return any(filled(row) != 2 for row in body) or n_different == len(firsts)
    counts = any(firsts == [str(k + start) for k in range(len(body))] for start in (0, 1))
    return counts and len(body) > 4


def _starts_with_people(body: list[list[str]]) -> bool:
    firsts = {row[0] for row in body}
    others = {cell for row in body for cell in row[1:]}
    return firsts.isdisjoint(others) and are_chinese_names(sorted(firsts))


def _starts_with_names(body: list[list[str]], options: Options) -> bool:
    """Tell first cells that never come again, before items that do."""
    firsts = {row[0] for row in body}
    if options.id is not None or len(firsts) < max(len(body), _ENOUGH_ROWS):
        return False
    uses = Counter(
        word for row in body for cell in row[1:] for word in {cell, *cell.split()} if word
    )
    n_recurring = sum(n for n in uses.values() if n > 1)
    are_single = not any(has_separator(first) or " " in first for first in firsts)
    return are_single and firsts.isdisjoint(uses) and 3 * n_recurring > uses.total()
