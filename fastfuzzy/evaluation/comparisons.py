"""Weights from pairwise comparisons: the analytic hierarchy process."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.cells import amount_of, text_of
from ..core.errors import InputError, listed, one_of
from ..core.table import Name
from ..core.types import Data
from ..inputs.arrays import unmasked
from ..inputs.frames import is_pandas, with_named_rows
from .options import AHP_METHODS, DEFAULT_AHP_METHOD, AhpMethod
from .priorities import Priorities

# Saaty's, for 1 to 15 factors
_RANDOM_INDEX = (0, 0, 0.58, 0.90, 1.12, 1.24, 1.32, 1.41, 1.45, 1.49, 1.51, 1.48, 1.56, 1.57, 1.59)
_ROUNDING = 0.05  # 0.33 may stand for 1/3.


def _eigenvector(matrix: Array) -> Array:
    values, vectors = np.linalg.eig(matrix)
    return np.abs(vectors[:, values.real.argmax()].real)


def _geometric_mean(matrix: Array) -> Array:
    return np.exp(np.log(matrix).mean(axis=1))


def _arithmetic_mean(matrix: Array) -> Array:
    return (matrix / matrix.sum(axis=0)).mean(axis=1)


_METHODS: dict[AhpMethod, Callable[[Array], Array]] = {
    "eigenvector": _eigenvector,
    "geometric": _geometric_mean,
    "arithmetic": _arithmetic_mean,
}


def ahp(
    comparisons: Data,
    names: Sequence[Name] | None = None,
    *,
    method: AhpMethod = DEFAULT_AHP_METHOD,
) -> Priorities:
    """Give weights from a matrix in which cell (i, j) says how many times i outweighs j.

    Args:
        comparisons: A square matrix of up to 15 factors. A cell may be text, such as "1/3". A NaN
            stands for the reciprocal of its mirror cell.
        names: The factors' names; by default, a frame's own.
        method: "eigenvector" for the principal one; "geometric" for the rows' geometric means; or
            "arithmetic" for the rows' means, once each column sums to 1.

    Examples:
        >>> result = ff.ahp([[1, 2, 4], ["1/2", 1, 2], ["1/4", "1/2", 1]])
        >>> result.weights.round(3), result.consistent
        (array([0.571, 0.286, 0.143]), True)
    """
    one_of("method", method, AHP_METHODS)
    comparisons = _in_order_of_rows(with_named_rows(comparisons))
    if names is None:
        names = getattr(comparisons, "columns", None)
    matrix = _completed(_square(comparisons))
    n = len(matrix)
    if names is not None and not len(names) == len(set(names)) == n:
        raise InputError(f"The comparisons need {n} different names, not: {listed(names, 16)}.")

    vector = _METHODS[method](matrix)
    weights = vector / vector.sum()
    eigenvalue = float(np.mean(matrix @ weights / weights))
    index = max(eigenvalue - n, 0) / (n - 1) if n > 2 else 0.0
    random_index = float(_RANDOM_INDEX[n - 1])
    return Priorities(
        weights=weights,
        names=None if names is None else list(names),
        method=method,
        eigenvalue=eigenvalue,
        consistency_index=index,
        random_index=random_index,
        consistency_ratio=index / random_index if n > 2 else 0.0,
    )


def _in_order_of_rows(frame: Any) -> Any:
    """Put a pandas frame's columns in the order of its rows. Anything else stays as it is."""
    if not (is_pandas(frame) and frame.ndim == 2):
        return frame
    has_same_names = frame.index.is_unique and set(frame.index) == set(frame.columns)
    return frame[list(frame.index)] if has_same_names else frame


def _square(comparisons: Data) -> Array:
    cells = np.array(unmasked(comparisons), object)
    amounts = [amount_of(text_of(cell)) for cell in cells.flat]
    if None in amounts:
        raise InputError(
            "Pairwise comparisons must be numbers in rows of equal length, with any names as the "
            "index."
        )
    if cells.ndim != 2 or len(cells) != cells.shape[1] or not cells.size:
        raise InputError(
            f"Pairwise comparisons are a square matrix, not of shape {cells.shape}. Give it alone, "
            "with no sums or results beside it."
        )
    if len(cells) > len(_RANDOM_INDEX):
        raise InputError(
            f"Consistency can be judged for up to {len(_RANDOM_INDEX)} factors, not {len(cells)}. "
            "Put them into groups, and compare within each."
        )
    return np.array(amounts, float).reshape(cells.shape)


def _completed(matrix: Array) -> Array:
    """Fill each blank from its mirror cell, and check that all are reciprocals."""
    below = np.tri(len(matrix), k=-1, dtype=bool)
    for triangle in below, below.T:
        if (matrix[triangle] == 0).all():  # A MATLAB matrix can have no blanks.
            matrix = np.where(triangle, np.nan, matrix)
    with np.errstate(all="ignore"):
        matrix = np.where(np.isnan(matrix), 1 / matrix.T, matrix)
        np.fill_diagonal(matrix, np.nan_to_num(matrix.diagonal(), nan=1))
        is_right = (matrix > 0) & (np.abs(matrix * matrix.T - 1) <= _ROUNDING)
    if is_right.all():
        return matrix
    i, j = np.argwhere(~is_right)[0]
    place = f"row {i + 1}, column {j + 1}"
    if (matrix.diagonal() == 0.5).all():
        raise InputError(
            "With 0.5 on its diagonal, this is a matrix of fuzzy AHP, which is not offered. "
            "Comparisons are reciprocals, such as 3 and 1/3."
        )
    if i == j:
        raise InputError(
            f"The comparison in {place} is {matrix[i, j]:g}. Comparisons are positive reciprocals, "
            "with 1 on the diagonal."
        )
    if np.isnan(matrix[i, j]):
        raise InputError(f"The comparisons in {place} and in its mirror are both blank. Give one.")
    raise InputError(
        f"The comparisons in {place} and in its mirror are {matrix[i, j]:g} and "
        f"{matrix[j, i]:g}. They must be positive reciprocals, such as 3 and 1/3."
    )
