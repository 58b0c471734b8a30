"""The first rows of a file, by which its shape is judged, and the titles above its table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...core.cells import is_word, same_name, text_of
from ...core.errors import InputError, option
from ...core.report import Text
from ...core.table import Choice
from ..formats.content import Rows
from ..headings import is_usual_heading
from ..options import Options

AS_GIVEN = Text("as given", "按指定")
_MOST_ROWS = 200
_MOST_CELLS = 10_000
MOST_TITLES = 12


class Line(NamedTuple):
    """A row that is not empty."""

    number: int  # From 1
    cells: list[str]

    @property
    def n_filled(self) -> int:
        """The number of cells that are not empty."""
        return filled(self.cells)


def filled(row: Sequence[str]) -> int:
    """Count the cells that are not empty."""
    return len(row) - row.count("")


def padded(row: Sequence[str], width: int) -> list[str]:
    """Fill a row out with empty cells."""
    return list(row) + [""] * (width - len(row))


def continued(cells: Iterable[str]) -> list[str]:
    """Let each empty cell repeat the one before it, as a merged cell would."""
    spread = list(cells)
    for k in range(1, len(spread)):
        spread[k] = spread[k] or spread[k - 1]
    return spread


def usual_width(rows: Iterable[Sequence[str]]) -> int:
    """Give the commonest number of cells in a row."""
    widths = Counter(map(len, rows))
    return max(widths, key=widths.__getitem__)


def head_of(rows: Rows) -> list[Line]:
    """Take enough rows to judge a table by."""
    head: list[Line] = []
    n_cells = 0
    for number, row in enumerate(rows.cells, 1):
        cells = list(map(text_of, row))
        if any(cells):
            head.append(Line(number, cells))
            n_cells += len(cells)
        if len(head) >= _MOST_ROWS or (n_cells > _MOST_CELLS and len(head) > 2 * MOST_TITLES):
            break
    if not head:
        raise InputError("It holds no data.")
    return head


def without_comments(head: list[Line], rows: Rows, options: Options) -> list[Line]:
    """Skip leading lines such as `# exported today`."""
    if not options.skipping.finds_titles:
        return head
    for k, line in enumerate(head):
        is_prose = rows.delimiter == " " or line.n_filled == 1
        if not (is_prose and re.match("[#%] ", " ".join(line.cells))):
            return head[k:]
    raise InputError("It holds only comments.")


def without_titles(head: list[Line], rows: Rows, options: Options) -> list[Line]:
    """Skip leading rows of words that are much narrower than the table, or set off from it."""
    head = without_comments(head, rows, options)
    if not options.skipping.finds_titles:
        return head
    widest = max(line.n_filled for line in head)
    usual = usual_width(line.cells for line in head)
    start = 0
    for k, (line, following) in enumerate(pairwise(head[: MOST_TITLES + 1])):
        is_prose = rows.delimiter == " " and abs(len(line.cells) - usual) > 1
        if not any(map(is_word, line.cells)) or (line.n_filled == widest and not is_prose):
            break
        is_set_off = following.number > line.number + 1 and line.n_filled < following.n_filled
        is_set_off &= line.cells[0] != "" or line.n_filled == 1  # A header may lack its corner.
        is_narrow = 2 * line.n_filled <= widest and (widest > 2 or line.cells[0] != "")
        if is_set_off or is_prose or (is_narrow and k == start and not _heads(line, following)):
            start = k + 1
    return head[start:]


def _heads(line: Line, following: Line) -> bool:
    """Tell the upper row of a header: it has words further right, and no gap below."""
    return line.n_filled > 1 and any(line.cells[2:]) and following.number == line.number + 1


def skipped_titles(head: list[Line], first: Line) -> list[Choice]:
    """Name the rows above `first`, if there are any."""
    numbers = [line.number for line in head if line.number < first.number]
    if not numbers:
        return []
    where = rows_text(numbers)
    reading = Text(f"Skipped {where.en}: above the table.", f"已跳过{where.zh}：位于表格上方。")
    return [Choice(reading, option(skip_rows=first.number - 1), is_noted=True)]


def rows_text(numbers: Sequence[int]) -> Text:
    """Name a run of rows."""
    if numbers[0] == numbers[-1]:
        return Text(f"row {numbers[0]}", f"第 {numbers[0]} 行")
    return Text(f"rows {numbers[0]}–{numbers[-1]}", f"第 {numbers[0]}–{numbers[-1]} 行")


def outrun_header(width: int, options: Options) -> InputError:
    """Say that most rows are longer than their header."""
    lists = "Put quotation marks round each list, or make it the last column. "
    return InputError(
        f"Most rows have more cells than the header's {width}. "
        f"{lists if options.may_be_discrete else ''}If headings are missing, add them, or pass "
        f"over the header with {option(skip_rows=...)}."
    )


def names_a_column(row: Iterable[str], options: Options) -> bool:
    """Tell whether a row holds a column name that is usual, or that an option gives."""
    given = [*options.set_aside, *options.columns, *options.items]
    wanted = {same_name(part) for name in given for part in (name, *re.split("[,:]", str(name)))}
    return any(
        is_word(cell) and (is_usual_heading(cell) or same_name(cell) in wanted) for cell in row
    )
