"""Large Parquet files, read a block of rows at a time by any process that can reach them."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.report import Text
from .discrete import Reading, discrete_reading, group_numbers
from .files import Parquet, damage_explained
from .frames import arrow_numbers, frame_grid
from .grid import Cells
from .labels import column_labels
from .options import Options
from .roles import assign_roles, patient_column

_WHOLE_CELLS = 2**26
_JUDGED_ROWS, _BATCH_ROWS = 2**14, 2**15


def blockwise_reading(parquet: Parquet, options: Options) -> Reading | None:
    """Give a table that stays on disk, if the file is large and its variables are plain grades."""
    import pyarrow as pa

    file, n_rows = parquet.file, parquet.file.metadata.num_rows
    is_small = n_rows * file.metadata.num_columns <= _WHOLE_CELLS
    if is_small or options.transpose or not options.may_be_discrete:
        return None
    first = frame_grid(pa.Table.from_batches([next(file.iter_batches(_JUDGED_ROWS))]))
    head = discrete_reading(first, options).table
    stored = {cells.name: cells for cells in first.columns if cells.words is None}
    if options.binarize is not None or not all(
        name in stored and np.array_equal(stored[name].values, column, equal_nan=True)
        for name, column in zip(head.columns, head.values.T, strict=True)
    ):
        return None

    def whole(names: Sequence[str], option: str) -> list[Cells]:
        return frame_grid(file.read([cells.name for cells in first.find(names, option)])).columns

    dtype = np.result_type(*{stored[name].values.dtype for name in head.columns})
    values = ParquetRows(parquet.path, [str(name) for name in head.columns], n_rows, dtype)
    table = replace(head, values=values, rows=range(n_rows))
    if options.labels:
        labels = column_labels(whole(options.labels, "--labels"), typed=True)
        table = replace(table, labels=labels.table())
    patients = whole([options.group], "--group")[0] if options.group else None
    roles = assign_roles(first, options)
    if patients is None and options.finds_group and roles.all_ids:
        ids = whole([str(cells.name) for cells in roles.all_ids], "--id")
        patients = patient_column(roles._replace(all_ids=ids), None)
    table = replace(table, groups=patients and group_numbers(patients))
    return Reading(table, Text("in blocks", "分块读取"))


class ParquetRows:
    """Some columns of a Parquet file. Reading on from where the last read ended is cheapest."""

    ndim = 2

    def __init__(self, path: Path, names: list[str], n_rows: int, dtype: Any) -> None:
        self.path, self.names = path.resolve(), names
        self.shape, self.dtype = (n_rows, len(names)), np.dtype(dtype)
        self._lock = threading.Lock()
        self._batches: Iterator[Any] = iter(())
        self._batch: Any = None
        self._start = n_rows  # The first row of `_batch`

    def __reduce__(self) -> tuple[Any, ...]:
        return ParquetRows, (self.path, self.names, self.shape[0], self.dtype)

    def __getitem__(self, index: Any) -> Array:
        rows, columns = index if isinstance(index, tuple) else (index, slice(None))
        start, stop, _ = rows.indices(self.shape[0])
        block, at = np.empty((len(self.names), stop - start), self.dtype), 0
        with self._lock, damage_explained(".parquet"):
            for piece in self._pieces(start, stop):
                for k, cells in enumerate(map(arrow_numbers, piece.columns)):
                    block = block.astype(np.promote_types(block.dtype, cells.dtype), copy=False)
                    block[k, at : at + len(piece)] = cells
                at += len(piece)
        return block.T[:, columns]

    def _pieces(self, start: int, stop: int) -> Iterator[Any]:
        if start < stop and not 0 <= start - self._start <= 16 * _BATCH_ROWS:
            self._seek(start)
        while start < stop:
            while start >= self._start + len(self._batch):
                self._start += len(self._batch)
                self._batch = next(self._batches)
            piece = self._batch.slice(start - self._start, stop - start)
            start += len(piece)
            yield piece

    def _seek(self, row: int) -> None:
        from pyarrow.parquet import ParquetFile

        file = ParquetFile(self.path, pre_buffer=False)
        sizes = [file.metadata.row_group(k).num_rows for k in range(file.num_row_groups)]
        starts = np.cumsum([0, *sizes])
        first = int(starts.searchsorted(row, side="right")) - 1
        self._batches = file.iter_batches(_BATCH_ROWS, range(first, len(sizes)), self.names)
        self._start, self._batch = int(starts[first]), next(self._batches)
