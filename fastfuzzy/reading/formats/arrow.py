"""Arrow's columns as cells. Buffers are read directly, since `to_numpy()` would import pandas."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fastfuzzy_kernels.words import SLOTS, number_words

from ...core.arrays import Array, frozen
from ...core.table import Name
from ..column import Cells

_LONG = 1000  # Rows
_LONG_TEXT = 40  # Bytes
_MOST_COPIED = 2**25  # Bytes


def holds_numbers(kind: Any) -> bool:
    """Tell an Arrow type of numbers or booleans."""
    from pyarrow import types

    return bool(types.is_integer(kind) or types.is_floating(kind) or types.is_boolean(kind))


def arrow_cells(name: Name, column: Any, *, null_is_blank: bool = True) -> Cells:
    """Convert an array, or a chunked one."""
    from pyarrow import types

    if types.is_dictionary(column.type):  # Its dictionary may have words that no cell uses.
        column = column.cast(column.type.value_type)
    if holds_numbers(column.type):
        values = arrow_numbers(column)
        may_be_blank = null_is_blank and values.dtype.kind == "f"
        return Cells(name, values, blanks=np.isnan(values) if may_be_blank else None)
    if types.is_string_view(column.type):
        column = column.cast("large_string")
    if types.is_string(column.type) or types.is_large_string(column.type):
        return _text_cells(name, column)
    return Cells.of(name, column.to_pylist())


def _in_one_piece(column: Any) -> Any:
    if not hasattr(column, "chunks"):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def _text_cells(name: Name, column: Any) -> Cells:
    if len(column) < _LONG or column.null_count:
        return coded_cells(name, column.dictionary_encode(null_encoding="encode"))
    column = _in_one_piece(column)
    if column.buffers()[2].size < _LONG_TEXT * len(column):
        return _short_words(name, column) or coded_cells(name, column.dictionary_encode())
    from pyarrow import compute

    coded = compute.utf8_trim_whitespace(column).dictionary_encode()
    return Cells(name, np.from_dlpack(coded.indices), _LongTexts(coded.dictionary))


class _LongTexts(Sequence[str]):
    """Many long texts, such as lists, which stay in Arrow until they are cut up."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: Any) -> Any:
        found = self.array[index]
        return found.to_pylist() if isinstance(index, slice) else found.as_py()

    def __iter__(self) -> Iterator[str]:
        for start in range(0, len(self), _LONG):
            yield from self[start : start + _LONG]

    def __contains__(self, text: object) -> bool:
        return len(self._places(str(text))) > 0

    def index(self, text: Any, start: int = 0, stop: int | None = None) -> int:
        return self._places(text)[0]

    def _places(self, text: str) -> list[int]:
        offsets = _offsets(self.array)
        alike = np.flatnonzero(np.diff(offsets) == len(text.encode()))
        return [k for k in alike.tolist() if self[k] == text]


def arrow_buffer(raw: bytes) -> Any:
    """Give bytes for Arrow's threads to read.

    One that lets go of Python's memory while Python exits aborts the process (arrow#36389). So
    they get a copy, unless there is so much that the work on it outlasts them.
    """
    import pyarrow as pa

    if len(raw) > _MOST_COPIED:
        return pa.py_buffer(raw)
    buffer = pa.allocate_buffer(len(raw))
    memoryview(buffer).cast("B")[:] = raw
    return buffer


def arrow_texts(texts: Sequence[str]) -> Any:
    """Give texts as an Arrow array."""
    import pyarrow as pa

    if isinstance(texts, _LongTexts):
        return texts.array
    encoded = [text.encode() for text in texts]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return pa.LargeStringArray.from_buffers(
        len(texts), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))
    )


def _offsets(texts: Any) -> Array:
    offsets = np.frombuffer(texts.buffers()[1], np.int32 if texts.type == "string" else np.int64)
    return offsets[texts.offset : texts.offset + len(texts) + 1]


def _short_words(name: Name, column: Any) -> Cells | None:
    """Number a long column of a few short words, several times as fast as Arrow would."""
    offsets = frozen(_offsets(column), np.int64)
    raw = b"".join([column.buffers()[2], bytes(8)])
    slots = np.full((2, SLOTS), 2**64 - 1, np.uint64)
    firsts = np.empty(SLOTS, np.int64)
    codes = np.empty(len(column), np.uint8)
    n_words = number_words(offsets, np.frombuffer(raw, np.uint8), slots, firsts, codes)
    words = [raw[offsets[row] : offsets[row + 1]].decode() for row in firsts[:n_words].tolist()]
    return Cells.coded(name, codes, words) if words else None


def coded_cells(name: Name, column: Any) -> Cells:
    """Convert text that Arrow has just given a dictionary."""
    column = _in_one_piece(column)
    texts = [text or "" for text in column.dictionary.to_pylist()]
    return Cells.coded(name, np.from_dlpack(column.indices), texts)


def arrow_numbers(column: Any) -> Array:
    """Give a column of numbers as an array, with NaN for nulls."""
    column = column.cast("uint8") if column.type == "bool" else column
    chunks = getattr(column, "chunks", [column])
    if len(chunks) == 1 and not column.null_count:
        return np.from_dlpack(chunks[0])
    dtype = np.dtype(column.type.to_pandas_dtype())
    with_gaps = np.promote_types(dtype, np.float32)
    numbers = np.empty(len(column), with_gaps if column.null_count else dtype)
    start = 0
    for chunk in filter(len, chunks):
        validity, data = chunk.buffers()
        rows = slice(chunk.offset, chunk.offset + len(chunk))
        part = numbers[start : start + len(chunk)]
        part[:] = np.frombuffer(data, dtype, rows.stop)[rows]
        if chunk.null_count:
            is_null = np.unpackbits(~np.frombuffer(validity, np.uint8), bitorder="little")
            part[is_null[rows].view(bool)] = np.nan
        start += len(chunk)
    return numbers
