"""Columns that only add up others."""

from ...core.report import Text
from ...core.sums import SUMMED_ROWS, total_columns
from ..headings import suggests
from ..plan import Coding
from ..values import numbers_of
from .draft import Draft


def leave_out_totals(
    draft: Draft, codings: dict[int, Coding], *, may_be_unheaded: bool
) -> list[int]:
    """Give up the columns that add up a run of others. Gives their places."""
    places = list(codings)
    headed = [k for k, place in enumerate(places) if suggests(draft.cells(place).name, "sum")]
    if not headed and not may_be_unheaded:
        return []
    head = [numbers_of(draft.cells(k).take(slice(SUMMED_ROWS)), codings[k]) for k in places]
    found = total_columns(head, headed, may_be_unheaded=may_be_unheaded)
    totals = [places[k] for k in found if places[k] not in draft.chosen]
    draft.leave_out(totals, Text("the total of the others", "其他各列之和"))
    return totals
