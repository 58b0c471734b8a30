"""A report as text for a terminal."""

import io
from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text as Literal

from ..core.report import Report, Sheet, say
from .display import column_texts, is_numeric, left_out

_MOST_COLUMNS = 21
_LONGEST_CELL = 400
_RULE_UNDER_HEAD = box.Box("    \n    \n -- \n    \n    \n    \n    \n    \n", ascii=True)
# A name must not move the cursor or colour the screen.
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " ")


def harmless(text: str) -> str:
    """Replace control characters."""
    return text.translate(_CONTROLS)


def _literal(text: str) -> Literal:
    return Literal(harmless(text))


def render(report: Report, lang: str, *, width: int, wraps: bool = False) -> str:
    """Give the findings and the terminal's tables. A sentence is one line, unless it `wraps`."""
    buffer = io.StringIO()
    console = Console(
        file=buffer, width=width, color_system=None, force_jupyter=False, legacy_windows=False
    )
    for finding in report.findings:
        console.print(_literal(finding.say(lang)), soft_wrap=not wraps)
    for sheet in report.sheets:
        if sheet.shown and len(sheet):
            console.print()
            for part in _parts(sheet, lang, width):
                is_table = isinstance(part, Table)
                console.width = getattr(part, "min_width", None) or width
                console.print(part, soft_wrap=not (wraps or is_table))
    return "\n".join(line.rstrip() for line in buffer.getvalue().splitlines())


def _later_rows(sheet: Sheet) -> list[int]:
    return sorted({k for k in sheet.also_shown if k >= sheet.shown})


def _parts(sheet: Sheet, lang: str, width: int) -> Iterator[Literal | Table]:
    columns = [column for column in sheet.columns if not column.detail]
    table = Table(box=_RULE_UNDER_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    by_column, least = [], 0
    for column in columns[:_MOST_COLUMNS]:
        texts = column_texts(column, lang, slice(sheet.shown))
        texts += [column_texts(column, lang, slice(k, k + 1))[0] for k in _later_rows(sheet)]
        cells = [
            _literal(text[:_LONGEST_CELL] + "…" * (len(text) > _LONGEST_CELL)) for text in texts
        ]
        title = _literal(say(column.title, lang))
        widest = max(cell.cell_len for cell in [*cells, *title.split(" ")])
        if is_numeric(column):  # Numbers are never folded or cut, however narrow the screen.
            table.add_column(
                title, justify="right", width=max(widest, title.cell_len * (title.cell_len < 13))
            )
            least += (table.columns[-1].width or 0) + 2
        else:
            table.add_column(title, overflow="fold")
            least += min(widest, 16) + 2
        by_column.append(cells)
    for row in zip(*by_column, strict=True):
        table.add_row(*row)
    table.min_width = least if least > width else None

    yield _literal(say(sheet.title, lang))
    yield table
    if len(columns) > _MOST_COLUMNS:
        yield _literal(left_out(sheet.key, 0, len(columns) - _MOST_COLUMNS).say(lang))
    elif len(sheet) > table.row_count:
        yield _literal(left_out(sheet.key, len(sheet) - table.row_count).say(lang))
    if sheet.note:
        yield _literal(sheet.note.say(lang))
