"""Columns beside the grades of a form that their numbers show to be no grades."""

import numpy as np

from ..core.arrays import Array
from ..core.cells import amount_of
from ..core.errors import QuestionError
from ..reading.column import Cells

_WHOLES = 1, 100
_ROUNDING = 0.005  # Of a row's sum


def without_strays(columns: list[Cells]) -> list[Cells]:
    """Drop a last column that sums the others. Ask about one that spoils their equal sums."""
    if len(columns) < 2 or not isinstance(columns[-1].name, str):
        return columns
    amounts = np.array([[amount_of(text) for text in cells.texts()] for cells in columns], float).T
    rows = amounts[np.isfinite(amounts).all(axis=1)]
    if len(rows) < 2:
        return columns
    if len(columns) > 3 and _have_one_sum(rows[:, :-1]) and _is_sum(rows):
        return columns[:-1]
    if _have_one_sum(rows):
        return columns
    every = f"{columns[0].name}:{columns[-1].name}"
    if _have_one_sum(rows.T) and len(rows) == len(amounts):
        raise QuestionError(
            "Its columns have one sum, and its rows do not.",
            {"If the factors are the columns": {"transpose": True}, "If not": {"columns": every}},
        )
    for k in 0, len(columns) - 1:
        if len(columns) > 2 and _have_one_sum(np.delete(rows, k, axis=1)):
            name = columns[k].name
            raise QuestionError(
                f"Without column {name}, every row has the same sum. If it holds weights, head it "
                "`weight`.",
                {"If it is no grade": {"ignore": name}, "If it is one": {"columns": every}},
            )
    return columns


def _is_sum(rows: Array) -> bool:
    return np.allclose(rows[:, :-1].sum(axis=1), rows[:, -1], rtol=_ROUNDING)


def _have_one_sum(rows: Array) -> bool:
    """Tell shares, or the votes of one panel. Two rows may have the same sum by chance."""
    sums = rows.sum(axis=1)
    if any(np.allclose(sums, whole, rtol=_ROUNDING) for whole in _WHOLES):
        return True
    return len(np.unique(rows, axis=0)) > 2 and np.allclose(sums, sums[0])
