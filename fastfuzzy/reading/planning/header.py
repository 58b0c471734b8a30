"""Which of a table's first rows are its header, and the names that they give."""

import re
from collections import Counter
from itertools import pairwise, zip_longest

from ...core.cells import DASHES, form_of, is_mark, is_word, number_of
from ...core.errors import QuestionError
from ...core.patterns import regex
from ...core.report import Text
from ..headings import suggests
from ..items.doses import unpadded
from ..options import Options
from .head import AS_GIVEN, continued, filled, names_a_column, padded

_LIMIT = regex(r"[≥≤≧≦⩾⩽<>＜＞=]+ ?[\d.]+|[\d.]+ ?[-~～–—] ?[\d.]+")
_MOST_ROWS = 5
_JUDGED_CELLS = 30
_UNIT = regex(r"[(（\[].*|.*[/%℃°].*|[a-zμµ]{1,3}|[万亿千]?[元吨人户米克岁]")
# Survey tools write "Response" under a question.
_NO_NAMES = ("", "Response", "Open-Ended Response", *DASHES)


class _Body:
    """The cells below the first rows, which show what each column holds."""

    def __init__(self, rows: list[list[str]]) -> None:
        start = min(_MOST_ROWS - 1, len(rows) // 2) if len(rows) > 3 else 1
        self.columns = _filled_columns(rows[start:])
        self.of_values = [k for k, cells in enumerate(self.columns) if _are_values(cells)]

    def n_names(self, row: list[str]) -> int:
        """Count the words that stand over columns of values. Above numbers, x and y are words."""
        cells = [(row[k], self.columns[k]) for k in self.of_values if k < len(row)]
        return sum(
            is_word(cell) or (is_mark(cell) and not any(map(is_mark, column)))
            for cell, column in cells
        )

    def is_described_by(self, row: list[str]) -> bool:
        return 2 * self.n_names(row) > sum(k < len(row) and row[k] != "" for k in self.of_values)


def _filled_columns(rows: list[list[str]]) -> list[list[str]]:
    return [list(filter(None, cells)) for cells in zip_longest(*rows)]


def _are_values(cells: list[str]) -> bool:
    judged = cells[:_JUDGED_CELLS]
    return 3 * sum(map(is_word, judged)) < len(judged)


def header_reason(rows: list[list[str]], options: Options) -> Text | None:
    """Say why the first row is a header, if it is one."""
    if options.header is not None:
        return AS_GIVEN if options.header else None
    first = rows[0]
    body = _Body(rows)
    if body.is_described_by(first):
        return Text("it has words over columns of values", "数值列上方是文字")
    below = _filled_columns(rows[1:])
    is_new = not any(_fits(cell, cells) for cell, cells in zip(first, below, strict=False))
    if names_a_column(first, options) and (is_new or body.n_names(first) or _is_axis(first[1:])):
        return Text("it has a known column name", "含有常见的列名")
    if _named_row(rows, options):
        return Text("it stands over a row of known column names", "其下一行含有常见的列名")
    named = list(filter(None, first))
    has_row_names = len(below) > 1 and len(set(below[0])) == len(rows) - 1
    if first[0] == "" and has_row_names and len(named) >= len(below) - 1:
        return Text("its corner is empty, above the rows' names", "左上角为空，其下为行名")
    if _counts_columns(first):
        return Text("it counts the columns, or years", "是列的序号或年份")
    if is_new and len(set(named)) == len(named) > 2 and _is_binary(below[1:]):
        return Text("the rows below have only two values", "以下各行只有两种取值")
    repeats = [len(set(cells)) < len(cells) for cells in below[1:]]
    if is_new and not body.of_values and (all(repeats) or _is_serial(below[0])) and repeats:
        return Text("nothing in it comes again", "其内容在下文不再出现")
    if is_word(first[0]) and _is_axis(first[1:]) and len(rows) > 3:
        return _numbers_over_measurements(rows)
    return None


def _named_row(rows: list[list[str]], options: Options) -> int:
    """Find a row of column names below sparser rows that group them; 0 if there is none."""
    for k in range(1, min(_MOST_ROWS, len(rows) - 1)):
        if filled(rows[k]) <= filled(rows[k - 1]):
            break
        recurs = any(cell and cell in row for row in rows[k + 1 :] for cell in rows[k])
        if names_a_column(rows[k], options) and not recurs:
            return k
    return 0


def _fits(cell: str, column: list[str]) -> bool:
    """Tell a cell that is like those below it: in its words, or as one more in their series."""
    if not cell or not column:
        return False
    words = set(re.findall(r"\w+", " ".join(column)))
    is_in_series = is_word(cell) and _is_serial([cell, *column])
    own = set(re.findall(r"\w+", cell))
    return cell in column or is_in_series or (len(own) > 1 and own <= words)


def _is_serial(cells: list[str]) -> bool:
    return len(set(cells)) > 1 and len(set(map(form_of, cells))) == 1


def _counts_columns(row: list[str]) -> bool:
    """Tell a header of numbers: 0, 1, 2…, a run of years, or the R, 1, 2, 3… of a relation."""
    past_corner = row[1:] if is_word(row[0]) else row
    cells = list(filter(None, past_corner))
    if len(cells) < 3 or not all(cell.isdecimal() for cell in cells):
        return False
    start = int(cells[0])
    steps = {int(later) - int(earlier) for earlier, later in pairwise(cells)}
    if 1900 < start < 2100:
        return steps in ({1}, {-1}, {5}, {10})
    return steps == {1} and (start == 0 or row[0] in ("R", "r"))


def _is_axis(cells: list[str]) -> bool:
    """Tell numbers that rise or fall all along, as times and wavelengths do."""
    numbers = [number for cell in cells if cell and (number := number_of(cell)) is not None]
    steps = {(later > earlier) - (later < earlier) for earlier, later in pairwise(numbers)}
    return len(numbers) == len(cells) - cells.count("") >= 3 and steps in ({1}, {-1})


def _numbers_over_measurements(rows: list[list[str]]) -> Text | None:
    def is_whole(row: list[str]) -> bool:
        return not any("." in cell for cell in row[1:])

    if is_whole(rows[0]) and not any(map(is_whole, rows[1:])):
        return Text("it has an axis of whole numbers, over decimals", "是递变的整数，其下为小数")
    ends = [abs(number_of(row[-1]) or 0) for row in rows]
    stands_out = ends[0] > 2 * max(ends[1:]) or not any(_is_axis(row[1:]) for row in rows[1:])
    first = rows[0]
    is_long = len(first) > 5 or (len(first) == 5 and first[1] == "0")
    if is_long and is_whole(first) and stands_out:
        raise QuestionError(
            "The numbers in its first row rise or fall all along, unlike the other rows'.",
            {"If they name the columns": {"header": True}, "If they are data": {"header": False}},
        )
    return None


def _is_binary(columns: list[list[str]]) -> bool:
    return len({cell for cells in columns for cell in cells}) in (1, 2) and len(columns[0]) > 2


def has_merged_top(rows: list[list[str]]) -> bool:
    """Tell words that each span several columns, which numbers such as years then tell apart."""
    if len(rows) < 4 or rows[1][0] or not all(is_word(row[0]) for row in rows[2:]):
        return False
    return _numbers_under_spans(rows[0], rows[1])


def _numbers_under_spans(upper: list[str], lower: list[str]) -> bool:
    pairs = [(above, below) for above, below in zip_longest(upper, lower, fillvalue="") if below]
    are_whole = all(below.isdecimal() for _, below in pairs)
    n_spans = sum(is_word(above) for above, _ in pairs)
    return are_whole and 0 < 2 * n_spans <= len(pairs) and is_word(pairs[0][0])


def header_height(rows: list[list[str]], options: Options) -> int:
    """Count the rows of a header: its names, and any groups, units or times."""
    if not options.skipping.finds_footers:
        return 1
    body = _Body(rows)

    def continues(row: list[str]) -> bool:
        is_rule = set(row) <= DASHES | {""} and not any(DASHES & set(c) for c in body.columns)
        is_times = suggests(row[0], "time") and _is_axis(row[1:])
        is_words = body.is_described_by(row) and (body.n_names(row) > 1 or not row[0])
        is_limits = bool(row[0]) and 2 * sum(map(bool, map(_LIMIT.fullmatch, row))) >= filled(row)
        return is_rule or is_times or (is_words and not is_limits)

    height = max(_named_row(rows, options) + 1, 2 if has_merged_top(rows) else 1)
    while height < min(_MOST_ROWS, len(rows) - 2) and continues(rows[height]):
        height += 1
    return height


def column_names(rows: list[list[str]]) -> list[str]:
    """Name each column from the header's most telling row, helped out by the others."""
    if len(rows) == 1:
        return list(map(_tidied, rows[0]))
    width = max(map(len, rows))
    rows = [padded(list(map(_tidied, row)), width) for row in rows]
    main = max(range(len(rows)), key=lambda k: (_variety(rows[k]), not _are_units(rows[k]), k))
    if _numbers_under_spans(rows[0], rows[1]):
        main = 1
    # A column with nothing in that row takes the nearest cell above, or else below.
    others = [*reversed(rows[:main]), *rows[main + 1 :]]
    names = [
        next((row[k] for row in (rows[main], *others) if row[k] not in _NO_NAMES), "")
        for k in range(width)
    ]
    for row in others:
        is_above = row in rows[:main]
        uses = Counter(names)
        for k, part in enumerate(continued(row) if is_above else row):
            if uses[names[k]] > 1 and names[k] and part not in (*_NO_NAMES, names[k]):
                names[k] = f"{part} {names[k]}" if is_above else f"{names[k]} {part}"
    return names


def column_units(rows: list[list[str]]) -> list[str]:
    """Give the header's row of units, if it has one, without brackets."""
    for row in rows[1:]:
        if _are_units(row[1:]) or row[0].lower() in ("unit", "units", "单位"):
            return [cell.strip("()（）[] ") if cell not in _NO_NAMES else "" for cell in row]
    return []


def _variety(row: list[str]) -> int:
    return len({cell for cell in row if is_word(cell) or is_mark(cell)})


def _are_units(row: list[str]) -> bool:
    cells = list(filter(None, row))
    return 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) > len(cells)


def _tidied(cell: str) -> str:
    return " ".join(unpadded(cell).split())
