"""Opening a file, by what its first bytes and its name say that it is."""

import re
import sys
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from ...core.errors import InputError
from ...core.report import Text
from ..options import Options
from .arrays import open_mat, open_npy, open_npz
from .content import Opened, Rows, damage_explained
from .parquet import open_parquet
from .records import arff_grid, json_content
from .statistics import READERS, open_statistics
from .text import TextRows, decode
from .workbooks import open_workbook

_OPENERS = {".npy": open_npy, ".npz": open_npz, ".parquet": open_parquet, ".pq": open_parquet}
_WORKBOOK_STARTS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NOT_READ = {
    "a Word document": ".doc .docx .odt .rtf",
    "a PDF": ".pdf",
    "a picture": ".png .jpg .jpeg .gif .tif .tiff .bmp",
    "a compressed archive": ".zip .gz .bz2 .xz .7z .rar .tar .tgz",
    "an HDF5 or NetCDF file": ".h5 .hdf5 .hdf .h5ad .nc",
    "a Python pickle": ".pkl .pickle .joblib",
    "an R file": ".rds .rda .rdata",
    "a database": ".db .sqlite .sqlite3 .mdb .accdb .dbf .sql",
    "an Arrow or Feather file": ".feather .arrow",
    "a YAML file": ".yaml .yml",
    "a Matrix Market file": ".mtx",
    "an Apple Numbers file": ".numbers",
    "a program (name it .txt to have its matrices offered)": ".py .r .ipynb",
}
_WHAT_IS_READ = (
    "which is not read. These are: delimited text, Excel and ODS workbooks, JSON, Parquet, ARFF, "
    "SPSS, Stata, SAS, NumPy and MATLAB files."
)


def open_file(path: Path, options: Options) -> Opened:
    """Open a file, or standard input for `-`."""
    suffix = path.suffix.lower()
    if str(path) == "-":
        return _open_text(_all_of(sys.stdin.buffer), suffix, options)
    if not path.exists():
        raise InputError("There is no such file.")
    if path.is_dir():
        raise InputError("It is a folder, not a file.")
    if path.is_file() and path.stat().st_size == 0:
        raise InputError("The file is empty. Export or copy it again.")
    for name, suffixes in _NOT_READ.items():
        if suffix in suffixes.split():
            raise InputError(f"It is {name}, {_WHAT_IS_READ}")

    with damage_explained(suffix):
        if suffix in _OPENERS:
            return _OPENERS[suffix](path, options)
        if suffix in READERS:
            return open_statistics(path, options)
        raw = path.read_bytes()
        if raw.startswith(_WORKBOOK_STARTS):  # Many an .xls is an .xlsx, or only text.
            return open_workbook(raw, options)
        if suffix == ".mat" and b"\0" in raw[:256]:
            return open_mat(path, options)
        return _open_text(raw, suffix, options)


@lru_cache(maxsize=1)
def _all_of(pipe: BinaryIO) -> bytes:
    """Keep what a pipe held, for a command that reads its input in two ways."""
    return pipe.read()


def _open_text(raw: bytes, suffix: str, options: Options) -> Opened:
    text, encoding = decode(raw, options.encoding)
    start = text[: 2**16].lstrip()
    stated = {"encoding": encoding}
    if re.match(r"(?i)<(\?xml|!doctype|html|table|meta|head)", start) or suffix == ".xml":
        raise InputError(f"It is an HTML or XML page, {_WHAT_IS_READ}")
    if suffix in (".json", ".jsonl", ".ndjson") or re.match(r'(\[\s*)?\{\s*"[^"]*"\s*:', start):
        return Opened(json_content(text), Text("JSON", "JSON"), stated)
    if re.search(r"(?im)^@attribute\s", start):
        return Opened(arff_grid(text), Text("ARFF", "ARFF"), stated)
    rows = TextRows(text, options, raw if encoding == "UTF-8" else None)
    stated["delimiter"] = {" ": "space", "\t": "tab"}.get(rows.delimiter, rows.delimiter)
    return Opened(Rows(rows, rows.delimiter), Text(f"{encoding} text", f"{encoding} 文本"), stated)
