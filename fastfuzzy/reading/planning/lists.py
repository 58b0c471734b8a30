"""Which column holds lists of items."""

import re
from collections import defaultdict
from itertools import islice

from ...core.cells import LIST_MARK, number_of
from ...core.errors import QuestionError
from ...core.patterns import regex
from ...core.report import Text
from ..column import Cells
from ..headings import suggests
from ..items.doses import CLOSING, HAN
from ..items.splitting import has_separator, items_of
from ..items.unseparated import item_pattern
from ..options import NONE
from .draft import Draft
from .holdings import holds_dates, holds_flags, holds_words, is_headed_as_id, is_plainly_an_id
from .privacy import private_reason
from .separators import SPACED, other_separator

_MOST_OFFERED = 12
_RUN_ON = regex(rf"{SPACED.pattern}|[{CLOSING}g克两兩钱錢]\s*[{HAN}]{{2}}")  # A name after a dose
_THOUSANDS = regex(r"(?<=\d),(?=\d{3}(?!\d))")


def holds_lists(cells: Cells) -> bool:
    """Tell a column whose cells often list several things that recur."""
    if cells.words is None or cells.levels or holds_flags(cells):
        return False
    if suggests(cells.name, "remark", "contact") or holds_dates(cells):
        return False
    sample = cells.sample
    if any(LIST_MARK in word for word in sample) or item_pattern(sample):
        return True
    if all(number_of(word, ",") is not None for word in sample):
        return False
    # The commas of "$5,000 to $9,999" separate nothing.
    sample = [
        word if re.fullmatch(r"[\d,]+", word) else _THOUSANDS.sub("", word) for word in sample
    ]
    if 3 * sum(has_separator(word) or bool(_RUN_ON.search(word)) for word in sample) < len(sample):
        return False
    lists = items_of(sample)
    places = defaultdict(list)
    for items in lists:
        for k, name in enumerate(items):
            places[name].append(k)
    n_recurring = sum(len(own) for own in places.values() if len(own) > 1)
    recur = n_recurring > 0 and (5 * n_recurring >= sum(map(len, lists)) or _are_names(lists))
    is_mixed = len(set(map(len, lists))) > 1 or any(len(set(own)) > 1 for own in places.values())
    return 3 * sum(len(items) > 1 for items in lists) >= len(lists) and recur and is_mixed


def _are_names(lists: list[list[str]]) -> bool:
    """Tell items from the clauses of sentences, by their length."""
    names = [name for items in lists for name in items]
    n_long = sum(len(name.split()) > 3 or len(re.findall(f"[{HAN}]", name)) > 6 for name in names)
    return 4 * n_long <= len(names)


def find_lists(draft: Draft) -> tuple[int, ...]:
    """Find the column of lists; none if the table is wide."""
    is_given = draft.options.layout is not None
    free = draft.chosen or draft.free
    lists = [k for k in free if holds_lists(draft.cells(k))]
    others = [k for k in free if k not in lists and not is_headed_as_id(draft.cells(k))]
    others = [k for k in others if not suggests(draft.cells(k).name, "remark")]
    values = [k for k in others if not holds_words(draft.cells(k))]
    if not lists and (alone := _only_column(draft, others)) is not None:
        return (alone,)
    n_worded = len(lists) + len(others) - len(values)
    if not is_given and (not lists or len(values) > max(3, n_worded)):
        return ()
    names = [draft.grid.called(k) for k in lists or others]
    readings = {f"For {name}": {"items": name} for name in names[:_MOST_OFFERED]}
    if not is_given:
        readings["If each column is a variable"] = {"layout": "wide"}
    if len(lists) != 1:
        raise QuestionError("Several columns could hold the items.", readings)
    if not is_given and any(holds_flags(draft.cells(k)) for k in values):
        raise QuestionError("It has both lists and columns of yes or no.", readings)
    name = names[0]
    reading = Text(
        f"The items are in {name}: it holds lists.", f"条目位于 {name}：其单元格为列表。"
    )
    draft.decide(reading, items=name)
    return tuple(lists)


def _only_column(draft: Draft, places: list[int]) -> int | None:
    """Find the one column that is left for the items, even if none of them comes twice."""
    if draft.options.layout is not None and len(places) == 1:
        return places[0]
    places = list(islice((k for k in places if not _is_idle(draft.cells(k))), 2))
    if len(places) != 1:
        return None
    cells = draft.cells(places[0])
    if cells.words is None or cells.levels or holds_flags(cells):
        return None
    if draft.options.id == NONE and is_plainly_an_id(cells):
        return None
    is_text = holds_words(cells) or any(map(has_separator, cells.sample))
    lists = items_of(cells.sample)
    are_items = _are_names(lists) or other_separator(lists) not in (None, " ")
    return places[0] if is_text and are_items else None


def _is_idle(cells: Cells) -> bool:
    if holds_dates(cells) or suggests(cells.name, "remark", "person"):
        return True
    return private_reason(cells) is not None and not any(map(has_separator, cells.sample))
