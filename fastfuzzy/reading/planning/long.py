"""One item a row, told by how values repeat.

An id repeats. Its items differ within it, and come again under other ids. Dates, units and
diagnoses stay the same within it, and an amount is a number beside the item.
"""

from typing import Literal, NamedTuple

from ...core.errors import InputError, QuestionError, option
from ...core.report import Text
from ..column import Cells
from ..headings import suggests
from .draft import Draft
from .holdings import holds_codes, holds_dates, holds_flags, holds_words, is_headed_as_id
from .lists import holds_lists
from .long_amounts import ENOUGH_MEASURES, FEW_VALUES, absent_amounts, find_amount, find_measures
from .long_ids import Key, find_key


class Long(NamedTuple):
    """The columns of a long table."""

    samples: tuple[int, ...]
    items: tuple[int, ...]
    amount: int | None
    absent: frozenset[str]


def find_long(draft: Draft) -> Long | None:
    """Find the samples, items and amounts, if the table has one item a row."""
    is_given = draft.options.layout == "long"
    key = find_key(draft)
    if key is None:
        if is_given:
            raise _too_few_columns()
        return None
    others = [k for k in draft.free if k not in key.places]
    if draft.items:
        if not (is_given or _fits_given_items(draft, key)):
            return None
        items = draft.items
    else:
        item = _find_item(draft, key, others)
        if item is None:
            return None
        items = (item,)
    others = [k for k in others if k not in items]
    _check_occasions(draft, key, others)
    amount = find_amount(draft, key, items[0], others)

    called = draft.grid.called(*items)
    reading = Text(
        f"One item a row: {key.name} repeats, and {called} differs within it.",
        f"每行一个条目：{key.name} 重复出现，{called} 在其内各不相同。",
    )
    draft.decide(reading, layout="long", id=key.name, items=called)
    absent = frozenset() if amount is None else absent_amounts(draft, amount)
    return Long(samples=key.places, items=items, amount=amount, absent=absent)


def _too_few_columns() -> InputError:
    return InputError(f"{option(layout='long')} needs a column of ids and one of items.")


def _fits_given_items(draft: Draft, key: Key) -> bool:
    cells = draft.cells(draft.items[0])
    # This comma is only for lists, even if the same names always stand in the same places.
    are_listed = 2 * sum("、" in word for word in cells.sample) > len(cells.sample)
    if len(draft.items) > 1 or are_listed or holds_lists(cells):
        return False
    if is_headed_as_id(draft.cells(key.places[0])):
        return True
    recur = bool(draft.ids) or 5 * cells.n_distinct <= 4 * len(cells)
    return recur and key.is_unique_within(draft.items[0])


def _find_item(draft: Draft, key: Key, others: list[int]) -> int | None:
    is_given = draft.options.layout == "long"
    possible = [k for k in others if _may_be_items(draft.cells(k), is_alone=len(others) == 1)]
    if not is_given and len(others) > 2:  # Among several columns, only a heading marks codes.
        possible = [k for k in possible if any(_item_merit(draft.cells(k)))]
    varying = [k for k in possible if key.varies(k)]
    unique = [k for k in varying if key.is_unique_within(k)]
    if is_given:
        return _best_item(draft, key, unique or varying or possible or others)
    if not varying or any(holds_lists(draft.cells(k)) for k in others):
        return None

    item = _likeliest(draft, unique or varying)[0]
    verdict = _verdict(draft, key, item, others)
    if verdict == "long":
        return _best_item(draft, key, unique or varying)
    if verdict == "wide":
        return None
    _check_occasions(draft, key, [k for k in others if k != item])
    as_long = {"layout": "long", "items": draft.grid.called(item)}
    raise QuestionError(
        f"The ids in {key.name} repeat.",
        {"If each row is one item": as_long, "If each row is a whole record": {"layout": "wide"}},
    )


def _verdict(
    draft: Draft, key: Key, item: int, others: list[int]
) -> Literal["long", "wide", "ask"]:
    """Weigh one item a row against one visit a row."""
    cells = draft.cells(item)
    is_headed = suggests(cells.name, "items", "code")
    is_worded = holds_words(cells)
    is_unique = key.is_unique_within(item)
    has_ids = is_headed_as_id(draft.cells(key.places[0]))
    if len(others) == 1:
        return "long" if has_ids or is_unique else "wide"
    if not is_headed and not key.repeats_often:
        return "wide"
    if not is_unique and not (is_worded and (is_headed or has_ids)):
        return "wide"

    measures = find_measures(draft, key, item, others)
    is_telling = is_headed or (is_worded and cells.n_distinct > FEW_VALUES)
    n_allowed = 1 if is_unique and is_worded else 0  # An amount
    if len(measures) > n_allowed and not is_telling:
        is_log = is_unique and is_worded and has_ids and len(measures) < ENOUGH_MEASURES
        return "ask" if is_log else "wide"
    n_flags = sum(holds_flags(draft.cells(k)) for k in measures)
    if n_flags > 1 + is_headed and not is_unique:
        return "wide"
    return "long" if is_unique and (is_headed or is_worded) and n_flags < 2 else "ask"


def _may_be_items(cells: Cells, *, is_alone: bool) -> bool:
    if suggests(cells.name, "amount", "time", "occasion", "remark", "person", "contact"):
        return False
    if holds_flags(cells) or holds_dates(cells) or (is_headed_as_id(cells) and cells.is_distinct):
        return False
    if suggests(cells.name, "items") or (holds_words(cells) and is_alone):
        return True
    if holds_words(cells) or suggests(cells.name, "code"):
        return not cells.is_distinct
    return 5 * cells.n_distinct <= 4 * len(cells)


def _item_merit(cells: Cells) -> tuple[bool, ...]:
    """Rank a column as the items: by its heading, and then words before codes."""
    is_worded = holds_words(cells)
    is_named = is_worded and not holds_codes(cells)
    return suggests(cells.name, "items"), is_named, suggests(cells.name, "code"), is_worded


def _likeliest(draft: Draft, places: list[int]) -> list[int]:
    """Give the columns of the highest merit, from the most varied."""
    merits = {k: _item_merit(draft.cells(k)) for k in places}
    best = [k for k in places if merits[k] == max(merits.values())]
    is_plain_number = not any(merits[best[0]])
    return best[:1] if is_plain_number else sorted(best, key=lambda k: -draft.cells(k).n_distinct)


def _best_item(draft: Draft, key: Key, places: list[int]) -> int:
    """Choose an item over its category or its code. Ask between columns that are unrelated."""
    if not places:
        raise _too_few_columns()
    best, *rivals = _likeliest(draft, places)
    if not all(key.follows(k, best) for k in rivals):
        raise QuestionError(
            "It has one item a row, but several columns could hold the items.",
            {f"For {name}": {"items": name} for name in map(draft.grid.called, [best, *rivals])},
        )
    return best


def _check_occasions(draft: Draft, key: Key, others: list[int]) -> None:
    """Ask whether an id that has several visits, each of several rows, is one sample."""
    for k in others:
        cells = draft.cells(k)
        is_occasion = suggests(cells.name, "occasion", "time") or holds_dates(cells)
        if is_occasion and key.varies(k) and not key.is_unique_within(k) and not draft.ids:
            who = key.name
            when = draft.grid.called(k)
            raise QuestionError(
                f"It has one item a row, and one {who} may have several of {when}.",
                {
                    f"For a sample on each {when}": {"layout": "long", "id": f"{who},{when}"},
                    f"For one sample for each {who}": {"layout": "long", "id": who},
                },
            )
