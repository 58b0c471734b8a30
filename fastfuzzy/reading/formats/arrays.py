"""NumPy's and MATLAB's files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import is_sparse
from ...core.errors import InputError, QuestionError
from ...core.report import Text
from ..options import Options
from .content import Opened, chosen

MAPPED_BYTES = 2**28  # A smaller file is copied, so that saving it again cannot change the table.


@contextmanager
def _pickles_refused() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        if "pickle" not in str(error) and "Python objects" not in str(error):
            raise
        raise InputError(
            "It holds pickled Python objects, or is no NumPy file. Pickles can run code, so they "
            "are never loaded. Save plain numbers, as np.save(path, X.astype(float)) does."
        ) from None


def open_npy(path: Path, options: Options) -> Opened:
    """Load or map one array."""
    mode: Any = "r" if path.stat().st_size > MAPPED_BYTES else None
    with _pickles_refused():
        return Opened(np.load(path, mmap_mode=mode, allow_pickle=False), first_row=0)


def open_npz(path: Path, options: Options) -> Opened:
    """Load one of several arrays, or a sparse matrix."""
    with _pickles_refused(), np.load(path, allow_pickle=False) as archive:
        arrays = dict(archive)
    if not {"format", "shape", "data"} <= arrays.keys():
        return _one_of(arrays, options)._replace(first_row=0)
    from scipy.sparse import load_npz

    matrix = load_npz(path).tocsr()
    matrix.check_format()
    return Opened(matrix, Text("sparse", "稀疏矩阵"), first_row=0)


def open_mat(path: Path, options: Options) -> Opened:
    """Load one of MATLAB's variables."""
    from scipy.io import loadmat

    try:
        variables = loadmat(path)
    except NotImplementedError:
        raise InputError("MATLAB's v7.3 format is not read. Use save(…, '-v7').") from None
    arrays = {name: _unboxed(array) for name, array in variables.items() if name[:2] != "__"}
    return _one_of(arrays, options)


def _unboxed(array: Any) -> Any:
    """Take each cell of a cell array out of the array that holds it."""
    if is_sparse(array) or array.dtype.kind != "O":
        return array
    cells = np.empty(array.size, object)
    for k, box in enumerate(array.ravel()):
        items = np.ravel(_unboxed(np.asarray(box))).tolist()
        if items:
            cells[k] = items[0] if len(items) == 1 else items
    return cells.reshape(array.shape)


def _one_of(arrays: dict[str, Any], options: Options) -> Opened:
    if options.sheet is not None:
        name = chosen(list(arrays), options.sheet, "array")
    else:
        tables = [name for name, array in arrays.items() if _could_be_meant(name, array, options)]
        if len(arrays) == 1:
            tables = list(arrays)
        if len(tables) != 1:
            raise QuestionError(
                "It holds several arrays." if arrays else "It holds no array.",
                {
                    f"For {name} ({' × '.join(map(str, arrays[name].shape))})": {"sheet": name}
                    for name in (tables or list(arrays))[:8]
                },
            )
        name = tables[0]
    array = arrays.pop(name)
    if array.dtype.kind == "V":
        what = "It holds a MATLAB table or object" if name == "None" else f"{name} is a structure"
        raise InputError(
            f"{what}, and only matrices and cell arrays are read. Save a table with writetable, "
            "and anything else as a matrix."
        )
    return Opened(
        array, Text(f"array {name}", f"数组 {name}"), stated={"sheet": name}, others=arrays
    )


def _could_be_meant(name: str, array: Any, options: Options) -> bool:
    is_table = array.ndim == 2 and min(array.shape) > 1 and array.dtype.kind in "biuf"
    fits = is_table and (options.kind != "relation" or array.shape[0] == array.shape[1])
    return fits and name not in options.labels
