"""Finding the columns of a table that are sums of others, as a questionnaire's scores are."""

from collections.abc import Sequence

import numpy as np

from .arrays import Array

SUMMED_ROWS = 200
_ROUNDING = 0.002  # The share by which a printed total may miss its sum
_EXACT = 1e-9
_ENOUGH_ROWS = 12  # For a column with no telling heading not to be a sum by chance


def total_columns(
    columns: Sequence[Array] | Array, headed: Sequence[int], *, may_be_unheaded: bool
) -> list[int]:
    """Find those that add up a run of others: two or more if `headed` as a total, or else three."""
    if not len(columns) or not (headed or may_be_unheaded):
        return []
    values = np.nan_to_num(np.array(columns, float), posinf=0, neginf=0)
    totals = [
        k for k in headed if _adds_up(values, k, _ROUNDING, n_parts=2) or _mostly_adds_up(values, k)
    ]
    if not may_be_unheaded:
        return totals
    highest = values.max(axis=1)
    are_telling = np.count_nonzero(values, axis=1) >= _ENOUGH_ROWS
    suspects = np.flatnonzero(are_telling & (highest > np.median(highest))).tolist()
    return sorted({*totals, *(k for k in suspects if _adds_up(values, k, _EXACT, n_parts=3))})


def _mostly_adds_up(values: Array, column: int) -> bool:
    """Tell a total beside its parts, though some rows have a part withheld or mistyped."""
    has_total = values[column] != 0
    for side in values[:column][::-1], values[column + 1 :]:
        sums = side.cumsum(axis=0)[1:]
        is_right = np.isclose(sums, values[column], rtol=_ROUNDING) & (sums != side[:1])
        if (is_right[:, has_total].sum(axis=1) > max(has_total.sum() / 2, 2)).any():
            return True
    return False


def _adds_up(values: Array, column: int, tolerance: float, n_parts: int) -> bool:
    total = values[column]
    # Runs are sought by one weighted sum for each column, and then compared row by row.
    weights = np.sqrt(np.arange(2, len(total) + 2))
    sizes = values @ weights
    running = np.append(0, np.abs(sizes).cumsum())
    stops = running.searchsorted(running + sizes[column] * (1 - tolerance))
    reached = running[np.minimum(stops, len(values))] - running
    for start in np.flatnonzero(np.isclose(reached, sizes[column], rtol=tolerance)).tolist():
        parts = values[start : stops[start]]
        has_enough = np.count_nonzero(parts.any(axis=1)) >= n_parts
        if has_enough and np.allclose(parts.sum(axis=0), total, rtol=tolerance):
            return True
    return False
