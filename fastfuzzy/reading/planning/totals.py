"""Columns that only add up others."""

import numpy as np

from ...core.arrays import Array
from ...core.report import Text
from ..headings import suggests
from ..plan import Coding
from ..values import numbers_of
from .draft import Draft

_SUMMED_ROWS = 200
_ROUNDING = 0.002  # The share by which a printed total may miss its sum


def leave_out_totals(draft: Draft, codings: dict[int, Coding]) -> list[int]:
    """Give up the columns that are headed as totals, and do add up the ones before them."""

    def head(place: int) -> Array:
        cells = draft.cells(place).take(slice(_SUMMED_ROWS))
        return np.nan_to_num(numbers_of(cells, codings[place]).astype(float))

    totals = []
    for k in codings:
        if suggests(draft.cells(k).name, "sum") and k not in draft.chosen:
            sums = np.cumsum([head(other) for other in reversed(codings) if other < k], axis=0)
            own = head(k)
            if any(np.allclose(some, own, rtol=_ROUNDING) for some in sums[1:]):
                totals.append(k)
    draft.leave_out(totals, Text("the total of the others", "其他各列之和"))
    return totals
