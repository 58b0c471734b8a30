"""Arrow's columns as cells. Buffers are read directly, since `to_numpy()` would import pandas."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.table import Name
from ..grid import Cells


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
        return Cells(name, values, None, np.isnan(values) if may_be_blank else None)
    if types.is_string_view(column.type):
        column = column.cast("large_string")
    if types.is_string(column.type) or types.is_large_string(column.type):
        return coded_cells(name, column.dictionary_encode(null_encoding="encode"))
    return Cells.of(name, column.to_pylist())


def coded_cells(name: Name, column: Any) -> Cells:
    """Convert text that Arrow has just given a dictionary."""
    if hasattr(column, "chunks"):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    texts = [text or "" for text in column.dictionary.to_pylist()]
    return Cells.coded(name, np.from_dlpack(column.indices), texts)


def arrow_numbers(column: Any) -> Array:
    """Give a column of numbers as an array, with NaN for nulls."""
    column = column.cast("uint8") if column.type == "bool" else column
    chunks = [_chunk_numbers(chunk) for chunk in getattr(column, "chunks", [column])]
    return chunks[0] if len(chunks) == 1 else np.concatenate(chunks or [np.zeros(0)])


def _chunk_numbers(chunk: Any) -> Array:
    if not chunk.null_count:
        return np.from_dlpack(chunk)
    validity, data = chunk.buffers()
    rows = slice(chunk.offset, chunk.offset + len(chunk))
    values = np.frombuffer(data, chunk.type.to_pandas_dtype(), rows.stop)[rows]
    is_valid = np.unpackbits(np.frombuffer(validity, np.uint8), bitorder="little")[rows].view(bool)
    return np.where(is_valid, values, np.float32("nan"))
