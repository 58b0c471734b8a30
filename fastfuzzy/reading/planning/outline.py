"""Cutting a table out of a file's rows: past the titles, and under its header."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from ...core.cells import is_word, text_of
from ...core.errors import InputError, QuestionError, option
from ...core.report import Text
from ...core.table import Choice
from ..column import Cells
from ..formats.content import Rows
from ..formats.text import TextRows
from ..grid import Grid, kept_apart
from ..headings import suggests
from ..options import Options
from .draft import is_gap
from .head import (
    MOST_TITLES,
    Line,
    filled,
    head_of,
    names_a_column,
    outrun_header,
    padded,
    rows_text,
    skipped_titles,
    usual_width,
    without_titles,
)
from .header import column_names, column_units, has_merged_top, header_height, header_reason
from .trimming import NO_ROWS, trimmed


def table_grid(rows: Rows, options: Options) -> Grid:
    """Give the table as columns."""
    whole_head = head_of(rows)
    head = without_titles(whole_head, rows, options)
    top = [line.cells for line in head]
    reason = header_reason(top, options)
    height = header_height(top, options) if reason else 0
    if len(head) <= height or (len(head) == 1 and all(map(is_word, filter(None, top[0])))):
        raise InputError(NO_ROWS)

    header = column_names(top[:height]) if height else None
    body = top[height:]
    width = usual_width(body)
    if header and len(header) == width - 1 and all(row[-1] for row in body):
        header = ["", *header]  # R leaves out the corner above the row names.
    skip = head[height - 1].number if height else head[0].number - 1

    columns = None
    if isinstance(rows.cells, TextRows) and width >= len(header or ()):
        samples = _samples(body, header or [], width, options)
        columns = rows.cells.columns(skip, samples, has_blanks=options.may_be_discrete)
    columns = columns or _ragged_columns(rows, skip, header, options)
    if header is not None:
        names = kept_apart(padded(header, len(columns)))
        for cells, name in zip(columns, names, strict=True):
            cells.name = name
        for cells, unit in zip(columns, column_units(top[:height]), strict=False):
            cells.unit = unit

    n_rows = len(columns[0])
    choices = (*skipped_titles(whole_head, head[0]), header_choice(head[:height], reason))
    grid = Grid(columns, range(skip + 1, skip + 1 + n_rows), range(1, n_rows + 1), choices=choices)
    return trimmed(_without_margins(grid), options)


def header_choice(lines: list[Line], reason: Text | None) -> Choice:
    """Say which rows are the header."""
    if reason is None:
        reading = Text("No header: the first row is like the rest.", "无表头：首行与其余各行相似。")
        return Choice(reading, option(header=False))
    where = rows_text([line.number for line in lines])
    reading = Text(f"The header is {where.en}: {reason.en}.", f"表头为{where.zh}：{reason.zh}。")
    return Choice(reading, option(header=True), is_noted=len(lines) > 1)


def _samples(
    body: list[list[str]], header: list[str], width: int, options: Options
) -> list[Sequence[str]]:
    """Give each column's first cells; or none, for one whose numbers may be codes such as 1.10."""
    samples: list[Sequence[str]] = list(
        zip(*(row for row in body if len(row) == width), strict=True)
    )
    has_positions = any(name.isdecimal() for name in (*options.set_aside, *options.items))
    for k, name in enumerate(padded(header, width)):
        is_named = has_positions or suggests(name, "code") or names_a_column([name], options)
        if is_named and any("." in cell and not is_word(cell) for cell in samples[k]):
            samples[k] = ()
    return samples


def _ragged_columns(
    rows: Rows, skip: int, header: list[str] | None, options: Options
) -> list[Cells]:
    body = list(islice(rows.cells, skip, None))
    widths = {len(row) for row in body if row} | {len(header or body[0])}
    if rows.delimiter and options.kind != "relation" and len(widths) > 1:
        _check_widths(body, header, skip, options)
    by_column = zip_longest(header or (), *body, fillvalue="")
    return [
        Cells.of_numbers(k, cells[1:]) or Cells.of(k, cells[1:])
        for k, cells in enumerate(by_column)
    ]


def _check_widths(
    body: list[list[str]], header: list[str] | None, skip: int, options: Options
) -> None:
    """Refuse a row that has lost or gained cells, unless empty ends are dropped throughout."""
    lines = [Line(skip + k, row) for k, row in enumerate(body, 1) if any(map(str.strip, row))]
    while len(lines) > 1 and lines[-1].n_filled == 1 and is_word(lines[-1].cells[0]):
        lines.pop()  # A footnote
    for k in range(1, len(lines)):
        is_set_off = lines[k].number > lines[k - 1].number + 1
        if is_set_off and all(map(is_word, filter(None, lines[k].cells))):
            del lines[k:]  # It may be another table, which is judged later.
            break
    width = usual_width(line.cells for line in lines)
    if header and filled(header):
        width = max(k for k, name in enumerate(header) if name) + 1
    short = [line for line in lines if len(line.cells) < width]
    long = [line for line in lines if any(line.cells[max(width, len(header or ())) :])]
    if header and 2 * len(long) > len(lines) > 2:
        raise outrun_header(width, options)
    are_few_short = len(short) <= max(1, len(lines) // 5)
    odd = long or short
    if long or (short and are_few_short):
        number = odd[0].number
        readings: dict[str, dict[str, str]] = {
            "To pass over that row": {"skip_rows": f"{number}:{number}"}
        }
        if options.may_be_discrete:
            readings["If each row is a list of items"] = {"layout": "baskets"}
        raise QuestionError(
            f"Row {number} has {len(odd[0].cells)} cells, where the table has {width}. The file "
            "may be cut off, or a cell may hold the delimiter without quotation marks.",
            readings,
        )


def _without_margins(grid: Grid) -> Grid:
    """Drop the empty, unnamed columns on either side, so that positions count from the table."""
    used = [k for k, cells in enumerate(grid.columns) if not is_gap(cells)]
    if not used:
        raise InputError(NO_ROWS)
    columns = grid.columns[used[0] : used[-1] + 1]
    for k, cells in enumerate(columns):
        if isinstance(cells.name, int):
            cells.name = k
    return replace(grid, columns=columns)


def transposed(rows: Rows, options: Options) -> Rows:
    """Swap the rows and columns of the table, without its titles."""
    skip = without_titles(head_of(rows), rows, options)[0].number - 1
    body = [row for row in islice(rows.cells, skip, None) if any(map(text_of, row))]
    top = [list(map(text_of, row)) for row in body[:MOST_TITLES]]
    if has_merged_top(top):
        body = [column_names(top[:2]), *body[2:]]
    return Rows([list(column) for column in zip_longest(*body, fillvalue="")])


def with_whole_lists(rows: Rows, options: Options) -> Rows:
    """Rejoin the lists of a named last column, which were typed with no quotation marks."""
    if len(options.items) != 1 or rows.delimiter is None:
        return rows
    head = [line.cells for line in head_of(rows)]
    header = next((cells for cells in head[:MOST_TITLES] if options.items[0] in cells), None)
    if header is None:
        return rows
    excess = [len(cells) - len(header) for cells in head[head.index(header) + 1 :]]
    if 2 * sum(n > 0 for n in excess) <= len(excess) or set(excess) == {1}:  # R's row names add 1.
        return rows
    if header[-1] != options.items[0]:
        raise outrun_header(len(header), options)
    last = len(header) - 1
    return Rows([[*row[:last], rows.delimiter.join(row[last:])] for row in rows.cells])
