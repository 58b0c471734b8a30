"""The rows under a header that are no data: empty ones, totals, notes, and further tables."""

import math
from dataclasses import replace

import numpy as np

from ...core.arrays import Array
from ...core.cells import is_word, number_of
from ...core.errors import InputError, option
from ...core.patterns import regex
from ...core.report import Text
from ...core.table import Choice
from ..column import Cells
from ..grid import Grid
from ..headings import suggests
from ..options import Options
from .head import filled, rows_text

NO_ROWS = "It has column names, but no rows of data under them."
_NOTE = regex(
    r"(?i)(notes?|sources?|(数据|资料)?来源|备?注|说明)\s*\d?\s*[:：]|[*※λ]|C\.?[IR]\.? ?="
)
_MOST_GAPS = 50
_MOST_SUMMED = 12
_MOST_NAMES = 2000  # Of rows, in a table that was laid out by hand
_HEADER_AGAIN = Text("the header again", "表头重复")
_TOTALS = Text("totals", "合计行")
_SUBTOTALS = Text("subtotals", "小计行")
_LOOSE_ROUNDING = 0.05  # Where the row is named as a mean or a total
_ROUNDING = 0.002  # The share by which a printed total may miss its sum


def trimmed(grid: Grid, options: Options) -> Grid:
    """Keep the rows of data, and name the others."""
    n_filled = np.full(len(grid), len(grid.columns), np.min_scalar_type(len(grid.columns)))
    for cells in grid.columns:
        if cells.n_blank:
            n_filled -= cells.is_blank()
    kept = np.arange(len(grid), dtype=np.int32)
    if not n_filled.all():
        kept = kept[n_filled > 0]
    choices = list(grid.choices)
    gone: list[int] = []
    for guess in (_repeated_headers, _second_table, _totals, _notes, _totals, _subtotals):
        if options.skipping.finds_footers and len(kept) > 2:
            dropped, reason = guess(grid, kept, n_filled)
            if len(dropped):
                lines = np.asarray(grid.lines)[dropped].tolist()
                choices.append(_skipped(lines, reason))
                gone += lines
                kept = np.setdiff1d(kept, dropped, assume_unique=True)
    if not len(kept):
        raise InputError(NO_ROWS)
    if len(kept) < len(grid):
        grid = grid.take(kept)
    return replace(grid, choices=tuple(choices), trimmed=tuple(gone))


def _skipped(lines: list[int], reason: Text) -> Choice:
    where = rows_text(lines)
    spans = f"{lines[0]}:{lines[-1]}"
    if reason in (_HEADER_AGAIN, _SUBTOTALS) and len(lines) > 1:
        where = Text(f"{where.en} in part", f"{where.zh}中的部分行")
        spans = ",".join(f"{line}:{line}" for line in lines)
    reading = Text(f"Skipped {where.en}: {reason.en}.", f"已跳过{where.zh}：{reason.zh}。")
    return Choice(reading, option(skip_rows=spans), is_noted=True)


def _texts(grid: Grid, row: int) -> list[str]:
    return [cells.text_at(row) for cells in grid.columns]


def _repeated_headers(grid: Grid, kept: Array, n_filled: Array) -> tuple[Array, Text]:
    """Find the header where files were put end to end."""
    named = [cells for cells in grid.columns if not suggests(cells.name, "none")]
    for cells in named:
        if cells.words is None or cells.name not in cells.words:
            return kept[:0], _HEADER_AGAIN
        kept = kept[cells.values[kept] == cells.words.index(str(cells.name))]
    is_only_marks = all(len(cells.sample) == 1 for cells in named)
    return kept[:0] if is_only_marks else kept, _HEADER_AGAIN


def _second_table(grid: Grid, kept: Array, n_filled: Array) -> tuple[Array, Text]:
    """Find where, after a gap, words stand over the columns that held values."""
    reason = Text("another table", "另一张表")
    gaps = np.flatnonzero(n_filled[kept[0] : kept[-1]] == 0) + kept[0]
    for start in np.unique(kept.searchsorted(gaps.astype(kept.dtype)))[:_MOST_GAPS].tolist():
        above = [_texts(grid, row) for row in kept[max(0, start - 5) : start]]
        of_values = [
            k
            for k, cells in enumerate(zip(*above, strict=True))
            if any(cells) and not any(map(is_word, cells))
        ]
        if _is_captioned(grid, kept[start : start + 2], above):
            return kept[start:], reason
        n_top_rows = 2 if n_filled[kept[start]] == 1 else 1  # A header, perhaps under a title
        for row in kept[start : min(start + n_top_rows, len(kept) - 1)]:
            cells = _texts(grid, row)
            if cells[0] == grid.columns[0].name != "":
                return kept[start:], reason
            over_values = [cells[k] for k in of_values if cells[k]]
            if n_filled[row] > 1 and 2 * sum(map(is_word, over_values)) > len(over_values):
                return kept[start:], reason
    return kept[:0], reason


def _is_captioned(grid: Grid, rows: Array, above: list[list[str]]) -> bool:
    """Tell a lone word over a row of values with no name, where the rows above have names."""
    if len(rows) < 2 or not all(is_word(cells[0]) for cells in above):
        return False
    caption, values = (_texts(grid, row) for row in rows)
    return filled(caption) == 1 and is_word(caption[0]) and not values[0] and filled(values) > 1


def _notes(grid: Grid, kept: Array, n_filled: Array) -> tuple[Array, Text]:
    """Find the last rows that have one cell each, from the first of them that reads as a note."""
    reason = Text("notes", "注释")
    if len(grid.columns) == 1:
        return kept[:0], reason
    start = len(kept)
    while start > max(2, len(kept) - _MOST_GAPS) and n_filled[kept[start - 1]] == 1:
        start -= 1
    for k in range(start, len(kept)):
        cells = _texts(grid, kept[k])
        text = max(cells)
        is_long = len(text.split()) > 3 or text.endswith("。")
        is_set_off = n_filled[kept[k] - 1] == 0 and (" " in text or len(text) > 8)
        is_aside = bool(cells[0]) or suggests(grid.columns[cells.index(text)].name, "none")
        is_prose = is_aside and is_word(text) and (is_set_off or is_long)
        if _NOTE.match(text) or is_prose or (k == start and _are_jottings(grid, kept, start)):
            return kept[k:], reason
    return kept[:0], reason


def _are_jottings(grid: Grid, kept: Array, start: int) -> bool:
    """Tell figures worked out under one column: unlike the rows above, they have no id."""
    first = grid.columns[0]
    if len(grid.columns) < 4 or not suggests(first.name, "id", "name", "place"):
        return False
    is_unnamed = first.is_blank()[kept]
    return bool(is_unnamed[start:].all() and not is_unnamed[:start].any())


def _totals(grid: Grid, kept: Array, n_filled: Array) -> tuple[Array, Text]:
    """Find the rows of totals or means at the foot, and one at the top."""
    stop = len(kept)
    for last in range(len(kept) - 1, 1, -1):
        is_statistic = any(suggests(cell, "statistic") for cell in _texts(grid, kept[last])[:2])
        if not is_statistic and not _is_total(grid, kept[last], kept[:last]):
            break
        # SD may be a place, and N a sample, unless a total stands above or a share below.
        if not is_statistic or stop < len(kept) or _texts(grid, kept[-1])[0] == "%":
            stop = last
    if stop == len(kept) and _is_total(grid, kept[0], kept[1:]):
        return kept[:1], _TOTALS
    return kept[stop:], _TOTALS


def _is_total(grid: Grid, row: int, others: Array) -> bool:
    cells = _texts(grid, row)
    totals = {k: total for k, cell in enumerate(cells) if (total := number_of(cell)) is not None}
    is_named = any(suggests(cell, "total") for cell in cells if is_word(cell))
    if is_named and (totals or filled(cells) == 1):
        return True
    if any(suggests(cell, "summary") for cell in cells[:2]) and _sums_up(grid, totals, others):
        return True
    large = [k for k, total in totals.items() if total > 1][:_MOST_SUMMED]
    n_needed = max(2 if len(totals) == filled(cells) else 3, len(large) / 2)  # Rates do not add up.
    if len(others) < 5 or len(large) < n_needed:
        return False
    some = others[:: len(others) // 50 + 1]
    if _sum(grid.columns[large[0]], some) > 1.01 * totals[large[0]]:
        return False  # Spare a large table its sums.
    adds_up = [
        math.isclose(_sum(grid.columns[k], others), totals[k], rel_tol=_ROUNDING) for k in large
    ]
    return sum(adds_up) >= n_needed


def _sums_up(grid: Grid, figures: dict[int, float], others: Array) -> bool:
    """Tell a row whose figures are mostly the sums or the means of the others."""
    n_right = 0
    for k, figure in figures.items():
        total = _sum(grid.columns[k], others)
        n_right += any(
            math.isclose(figure, right, rel_tol=_LOOSE_ROUNDING)
            for right in (total, total / len(others))
        )
    return 3 * n_right > 2 * len(figures)


def _subtotals(grid: Grid, kept: Array, n_filled: Array) -> tuple[Array, Text]:
    """Find the rows that are named as totals or means, among rows that have their own names."""
    for cells in grid.columns[:2]:
        if cells.words is None or len(cells.words) > _MOST_NAMES or len(grid.columns) < 3:
            continue
        named = [k for k, word in enumerate(cells.words) if suggests(word, "subtotal")]
        is_named = np.isin(cells.values[kept], named)
        # "Average" may also be a category, beside "Good" and "Poor".
        names_rows = 2 * (len(cells.words) - len(named)) > np.count_nonzero(~is_named) > 0
        if named and names_rows and is_named.sum() > 1:
            return kept[is_named], _SUBTOTALS
    return kept[:0], _SUBTOTALS


def _sum(cells: Cells, rows: Array) -> float:
    values = cells.values[rows]
    if cells.words is not None:
        values = np.array([number_of(word) or 0 for word in cells.words])[values]
    return float(np.nansum(values))
