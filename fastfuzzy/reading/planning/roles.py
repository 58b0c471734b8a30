"""Which columns say who or what a row is: its id, its name and its patient."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from ...core.arrays import Array
from ...core.cells import MISSING_WORDS, number_of
from ...core.errors import QuestionError, option
from ...core.patterns import regex
from ...core.report import Text
from ..column import Cells, joined, sample_ids
from ..headings import suggests
from ..options import NONE
from .draft import AS_ASKED, Draft
from .holdings import (
    holds_codes,
    holds_dates,
    holds_flags,
    holds_words,
    is_headed_as_id,
    is_plainly_an_id,
    tails_of,
)
from .privacy import PEOPLE, private_reason

_AN_ID = Text("an id", "编号")
_ENOUGH_ROWS = 10
_MOST_SPREAD = 1.2  # The range of serial numbers, over their count
_MOST_UNHEADED = 3
_MOST_PARTNERS = 6
_MOST_JOINED = 10_000  # Rows. No one reads the names of more.
_SEVERAL_CODES = regex(r"\d+([,;] ?\d\d?)+")  # But 1,024 is one.


class Identity(NamedTuple):
    """The columns that name the rows, and those that name their patients."""

    names: tuple[int, ...]
    groups: tuple[int, ...]


def identify(draft: Draft, samples: tuple[int, ...] = ()) -> Identity:
    """Set aside the ids and the private columns. `samples` are those of a long table's rows."""
    guessed = [
        k for k in draft.free if k not in draft.chosen and not _is_plain_flag(draft.cells(k))
    ]
    private = {k: why for k in guessed if (why := private_reason(draft.cells(k)))}
    ids = {k: why for k in guessed if k not in private and (why := _id_reason(draft, k))}
    _check_unheaded(draft, list(ids), list(private))
    usable_ids = [] if draft.options.id == NONE else [*draft.ids, *ids]
    groups = draft.groups or _patients(draft, [*usable_ids, *private], samples)
    if draft.ids:
        names = draft.ids
    elif samples:
        names = _sample_names(draft, samples)
    else:
        names = _names(draft, ids, private)
        groups = groups or _patients(draft, [k for k in names if k not in ids], samples)
    draft.take(names)
    for k, why in (ids | private).items():
        draft.leave_out([k], why)
    if draft.chosen:
        draft.leave_out(set(draft.free) - set(draft.chosen), AS_ASKED)
        draft.free = [k for k in dict.fromkeys(draft.chosen) if k in draft.free]
    return Identity(names, groups)


def _check_unheaded(draft: Draft, ids: list[int], private: list[int]) -> None:
    """A few columns with no heading are indexes. More mean that the header is misread."""
    unnamed = [k for k in ids if suggests(draft.cells(k).name, "none")]
    unheaded = [k for k in unnamed if not holds_words(draft.cells(k))]
    if len(unheaded) <= _MOST_UNHEADED or draft.chosen or draft.grid.is_typed:
        return
    used = [k for k in draft.free if k in unheaded or k not in (*ids, *private)]
    raise QuestionError(
        f"{len(unheaded)} columns of values have no heading.",
        {
            "To leave them out": {"ignore": ",".join(map(str, unheaded))},
            "To use them": {"columns": ",".join(map(str, used))},
        },
    )


def _is_plain_flag(cells: Cells) -> bool:
    return len(cells) > 2 and holds_flags(cells) and not suggests(cells.name, "none", "remark")


def _id_reason(draft: Draft, place: int) -> Text | None:
    cells = draft.cells(place)
    if draft.options.id == NONE:  # Numbers may then be a variable.
        return _AN_ID if is_plainly_an_id(cells) else None
    is_coded_name = suggests(cells.name, "name") and holds_words(cells) and holds_codes(cells)
    if is_headed_as_id(cells) or is_coded_name:
        return _AN_ID
    if suggests(cells.name, "code") and holds_codes(cells) and not holds_flags(cells):
        is_category = draft.options.may_be_discrete and 2 * cells.n_distinct <= len(cells)
        return None if is_category else Text("a code", "代码")
    is_first = place == 0 and len(draft.grid.columns) > 1 and draft.options.kind != "relation"
    if (suggests(cells.name, "year") or is_first) and _holds_years(cells):
        return Text("years", "年份")
    return _AN_ID if is_first and _is_row_number(draft, cells) else None


def _numbers(cells: Cells) -> Array:
    if cells.words is None:
        return cells.values
    return np.array([number_of(word) for word in cells.words], float)[cells.values]


def _holds_years(cells: Cells) -> bool:
    first = [number_of(word.removesuffix("年")) for word in cells.sample]
    if not all(year and 1800 < year < 2100 and year % 1 == 0 for year in first):
        return False
    if suggests(cells.name, "year") or holds_words(cells):
        return True
    steps = set(np.diff(_numbers(cells)).tolist())
    return len(cells) > 2 and (steps <= {1, 5, 10} or steps <= {-1, -5, -10})


def _is_row_number(draft: Draft, cells: Cells) -> bool:
    """Tell a first column that counts the rows. Where few rows leave that in doubt, ask."""
    has_header = isinstance(cells.name, str)
    is_matrix = draft.grid.is_typed and not has_header
    if len(cells) < 3 or is_matrix or holds_words(cells) or len(cells.sample) < 3:
        return False
    if not holds_codes(cells) or not _counts_rows(_numbers(cells).astype(float)):
        return False
    others = [draft.cells(k) for k in draft.free if k != 0]
    if len(cells) >= _ENOUGH_ROWS or all(holds_flags(each) or holds_words(each) for each in others):
        return len(others) > 1 or draft.options.may_be_discrete
    if len(cells) > 3 and len(others) > 1 and draft.options.id is None:
        name = draft.grid.called(0)
        raise QuestionError(
            f"Column {name} counts the rows.",
            {"If it is an id": {"id": name}, "If it is a variable": {"id": NONE}},
        )
    return False


def _counts_rows(numbers: Array) -> bool:
    """Tell 1, 2, 3… In enough rows they may start anywhere, be shuffled, or skip a few."""
    if len(numbers) < _ENOUGH_ROWS:
        return numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())
    is_dense = np.ptp(numbers) < _MOST_SPREAD * len(numbers)
    if not is_dense or (numbers % 1 != 0).any():
        return False
    is_rising = (np.diff(numbers) > 0).all()
    return bool(is_rising or (numbers.min() in (0, 1) and len(np.unique(numbers)) == len(numbers)))


def _names(draft: Draft, ids: dict[int, Text], private: dict[int, Text]) -> tuple[int, ...]:
    """Choose the column that best tells the rows apart: in words, if any does."""
    grid = draft.grid
    texts = [k for k in draft.free if k not in private and k not in ids and k not in draft.chosen]
    texts = [k for k in texts if _may_name_rows(draft, draft.cells(k))]
    ids = {k: why for k, why in ids.items() if not _lists_terms(draft.cells(k))}
    has_own_names = not isinstance(grid.row_names, range)
    if draft.options.id == NONE or not (ids or texts) or (has_own_names and not ids):
        return ()

    def merit(place: int) -> tuple[bool, ...]:
        cells = draft.cells(place)
        is_telling = holds_words(cells) and not holds_dates(cells)
        is_id = place in ids
        if draft.options.may_be_discrete:
            return cells.is_distinct, is_id, not suggests(cells.name, "none")
        return cells.is_distinct, is_telling, is_id

    best = max([*ids, *texts], key=lambda place: (merit(place), draft.cells(place).n_distinct))
    together = _with_partners(draft, best, [k for k in draft.free if k not in private])
    name = grid.called(*together)
    if len(together) > 1:
        reading = Text(f"Columns {name} together name the rows.", f"以 {name} 各列共同作为行名。")
        draft.decide(reading, id=name)
        return together
    why = ids.get(best, Text("it tells them apart best", "最能区分各行"))
    reading = Text(f"Column {name} names the rows: {why.en}.", f"以 {name} 列为行名：{why.zh}。")
    is_number = not holds_words(draft.cells(best)) and not is_headed_as_id(draft.cells(best))
    draft.decide(reading, is_noted=is_number, id=name)
    return (best,)


def _with_partners(draft: Draft, naming: int, places: list[int]) -> tuple[int, ...]:
    """Add the places and months that tell apart the measurements of one year, or the reverse."""
    own = draft.cells(naming)
    if draft.options.may_be_discrete or own.is_distinct or len(own) > _MOST_JOINED:
        return (naming,)
    others = [
        k for k in places if k != naming and k not in draft.chosen and _may_help_name(draft, k)
    ]
    for n_partners in 1, 2:
        for partners in combinations(others[:_MOST_PARTNERS], n_partners):
            together = tuple(sorted([naming, *partners]))
            if joined([draft.cells(k) for k in together]).is_distinct:
                return together
    return (naming,)


def _may_help_name(draft: Draft, place: int) -> bool:
    cells = draft.cells(place)
    is_serial = suggests(cells.name, "serial") and holds_codes(cells)
    return is_serial or holds_words(cells) or _id_reason(draft, place) is not None


def _lists_terms(cells: Cells) -> bool:
    """Tell the ids of syndromes or the like, which say what a row has and not whose it is."""
    has_several = any(_SEVERAL_CODES.fullmatch(word) for word in cells.sample)
    return not cells.is_distinct and (has_several or suggests(cells.name, "term"))


def _may_name_rows(draft: Draft, cells: Cells) -> bool:
    if not holds_words(cells) or 2 * cells.n_blank > len(cells):
        return False
    if draft.options.may_be_discrete and cells.levels:
        return False
    if draft.options.may_be_discrete:
        is_name = suggests(cells.name, "name", "place") and 3 * cells.n_distinct > 2 * len(cells)
        return (cells.is_distinct and len(cells) > 1) or is_name
    is_of_units = suggests(cells.name, "unit") and not cells.is_distinct
    return 2 * cells.n_distinct > len(cells) and not is_of_units and not tails_of(cells)


def _sample_names(draft: Draft, samples: tuple[int, ...]) -> tuple[int, ...]:
    reasons = {k: why for k in samples if (why := private_reason(draft.cells(k)))}
    draft.left_out |= reasons
    return () if reasons else samples


def _patients(draft: Draft, ids: list[int], samples: tuple[int, ...]) -> tuple[int, ...]:
    """Find the id that repeats over whole records."""
    if not draft.options.finds_group or not draft.options.may_be_discrete:
        return ()
    n_records = len(draft.grid)
    if samples:
        n_records = sample_ids(draft.grid.columns, samples).n_distinct
    ids = [
        k for k in dict.fromkeys([*ids, *samples]) if (k,) != samples and _may_be_patient(draft, k)
    ]
    of_patients = [k for k in ids if suggests(draft.cells(k).name, "patient")]
    # Two patients may share a name, so a code goes first.
    candidates = [k for k in of_patients if holds_codes(draft.cells(k))] or of_patients or ids
    sizes = {k: _n_owners(draft.cells(k)) for k in candidates}
    # A few values that each cover many rows number visits or sites, unless the heading says not.
    repeating = [
        k for k, n in sizes.items() if 1 < n < n_records and (of_patients or n**2 >= n_records)
    ]
    if not repeating:
        return ()
    best = max(repeating, key=sizes.__getitem__)
    name = draft.grid.called(best)
    who = f"value in column {name}" if name.isdecimal() else name
    reading = Text(
        f"Rows with the same {who} are taken as one patient (if not, use {option(groups=False)}).",
        f"{name} 相同的行视为同一患者（若不是，请用 {option(groups=False)}）。",
    )
    draft.decide(reading, is_noted=True, groups=name)
    return (best,)


def _may_be_patient(draft: Draft, place: int) -> bool:
    name = draft.cells(place).name
    if 2 * draft.cells(place).n_blank > len(draft.grid):
        return False
    if place not in draft.ids and _lists_terms(draft.cells(place)):
        return False
    reason = private_reason(draft.cells(place))
    if suggests(name, "none") or (isinstance(name, int) and reason and place not in draft.ids):
        return reason is PEOPLE
    if suggests(name, "provider", "occasion", "remark") and not suggests(name, "patient"):
        return False
    is_person = suggests(name, "id", "person", "name")
    return is_person or place in draft.ids or isinstance(name, int)


def _n_owners(ids: Cells) -> int:
    """Count the different ids. A row with none is a patient of its own."""
    if ids.words is None:
        return ids.n_distinct
    unknown = [k for k, word in enumerate(ids.words) if not word or word in MISSING_WORDS]
    return ids.n_distinct - len(unknown) + int(np.isin(ids.values, unknown).sum())
