"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from typing import Any, NamedTuple

from ...core.errors import InputError
from ...core.report import Text
from ..options import Options
from .content import Opened, Rows, chosen

MAX_UNPACKED_BYTES = 2**30
MAX_SHEET_CELLS = 200_000_000
_UNUSED_SHEET = re.compile("Sheet[123]")  # Old Excel starts every workbook with three.
_SAVE_AS_CSV = "A .csv file has no such limit."


class _Sheet(NamedTuple):
    cells: Any
    merged: list[Any]

    @property
    def size(self) -> int:
        return int(self.cells.width * self.cells.height)

    @property
    def may_be_cover(self) -> bool:
        return bool(self.cells.width <= 2 and self.cells.height <= 20)


def open_workbook(raw: bytes, options: Options) -> Opened:
    """Give the rows of the sheet that is named, or else of the first that is shown and has data."""
    from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

    if raw.startswith(b"PK"):
        _check_size(raw)
    book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    if options.sheet is not None:
        sheet = _load(book, chosen(book.sheet_names, options.sheet, "sheet"))
    else:
        shown = [
            about.name
            for about in book.sheets_metadata
            if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet
        ]
        sheet = _past_cover(book, shown or book.sheet_names)

    rows = sheet.cells.to_python(skip_empty_area=False, preserve_errors=True)
    for row in rows:
        if CellError in map(type, row):
            row[:] = ["#N/A" if isinstance(cell, CellError) else cell for cell in row]
    for (top, left), (bottom, _) in sheet.merged:  # A cell that spans several rows holds for each.
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    rows = [[] if options.skipping.covers(line) else row for line, row in enumerate(rows, 1)]
    name = sheet.cells.name
    source = Text(f"sheet {name}", f"工作表 {name}")
    has_others = any(own != name and not _UNUSED_SHEET.fullmatch(own) for own in book.sheet_names)
    if options.sheet is None and has_others:
        n_sheets = len(book.sheet_names)
        source = Text(f"{source.en}, one of {n_sheets}", f"{source.zh}，共 {n_sheets} 张")
    return Opened(Rows(rows), source, {"sheet": name})


def _past_cover(book: Any, names: list[str]) -> _Sheet:
    first = _load(book, names[0])
    later = (_load(book, name) for name in names[1:] if first.may_be_cover)
    return next((sheet for sheet in later if sheet.size > 2 * first.size), first)


def _load(book: Any, name: str) -> _Sheet:
    from python_calamine import MergedCellsNotSupported

    try:
        cells = book.get_sheet_by_name(name, load_merged_cells=True)
        return _Sheet(cells, cells.merged_cell_ranges)
    except MergedCellsNotSupported:  # In .ods
        return _Sheet(book.get_sheet_by_name(name, load_merged_cells=False), [])


def _check_size(raw: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise InputError(
                f"It unpacks to {size / 2**30:.1f} GiB, and a workbook's limit is 1 GiB. "
                f"{_SAVE_AS_CSV}"
            )
        for name in archive.namelist():
            if name.startswith("xl/worksheets/sheet"):
                with archive.open(name) as sheet:
                    _check_reach(sheet.read(4096))


def _check_reach(start_of_sheet: bytes) -> None:
    corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', start_of_sheet)
    if corner is None:
        return
    letters, rows = corner.groups()
    width = sum((letter - ord("A") + 1) * 26**k for k, letter in enumerate(reversed(letters)))
    if width * int(rows) > MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet reaches cell {(letters + rows).decode()}, perhaps by a stray entry, and the "
            f"limit is {MAX_SHEET_CELLS:,} cells. {_SAVE_AS_CSV}"
        )
