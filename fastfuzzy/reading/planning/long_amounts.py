"""The column of a long table that says whether each row's item is there."""

import re

from ...core.cells import MISSING_WORDS, code_of, is_word, says_absent
from ...core.errors import InputError, QuestionError, listed, option
from ...core.report import Text
from ..column import Cells
from ..headings import suggests
from ..options import NONE
from .draft import Draft
from .holdings import holds_flags, holds_words
from .long_ids import Key

FEW_VALUES = 16
ENOUGH_MEASURES = 3


def find_amount(draft: Draft, key: Key, item: int, others: list[int]) -> int | None:
    """Find the column whose 0, or "no", says that a row's item is absent."""
    if draft.amounts or draft.options.amount == NONE:
        return next(iter(draft.amounts), None)
    others = [k for k in others if not suggests(draft.cells(k).name, "of event")]
    headed = [k for k in others if suggests(draft.cells(k).name, "amount")]
    lists_every_item = key.n_pairs(item) == key.n_samples * (key.codes(item).max() + 1)
    with_zeros = [
        k for k in headed or find_measures(draft, key, item, others) if _has_zero(draft.cells(k))
    ]
    if not with_zeros:
        # If every sample lists every item, only an answer beside it can tell the samples apart.
        answers = (k for k in headed + others if key.varies(k) and not key.follows(k, item))
        return next(answers, None) if lists_every_item else None
    name = draft.grid.called(with_zeros[0])
    if not (headed or (lists_every_item and len(with_zeros) == 1)):
        raise QuestionError(
            f"It has one item a row, and {name} is 0 or 'no' beside some of them.",
            {"If those are absent": {"amount": name}, "If they still count": {"amount": NONE}},
        )
    return with_zeros[0]


def find_measures(draft: Draft, key: Key, item: int, others: list[int]) -> list[int]:
    """Find the first few columns of values that vary within a sample, and not by its item."""
    found: list[int] = []
    for k in others:
        cells = draft.cells(k)
        is_other = suggests(cells.name, "amount", "id", "code", "time", "occasion")
        if k == item or is_other or holds_words(cells) or len(found) == ENOUGH_MEASURES:
            continue
        if key.varies(k) and (holds_flags(cells) or not key.follows(k, item)):
            found.append(k)
    return found


def absent_amounts(draft: Draft, place: int) -> frozenset[str]:
    """Give the amounts that mean "absent". Ask if they are codes or words that do not say."""
    cells = draft.cells(place)
    name = draft.grid.called(place)
    if yes := draft.options.yes:
        words = cells.as_text[1]
        absent = {word for word in words if code_of(word) not in yes}
        if len(absent) == len(words):
            raise InputError(f"{option(yes=','.join(sorted(yes)))}: {name} has no such code.")
    else:
        absent = _absent_at_face_value(cells, name, draft.options.na or frozenset())
    if absent:
        english = listed([word or "blank" for word in sorted(absent)], 4)
        chinese = listed([word or "空" for word in sorted(absent)], 4, "、")
        reading = Text(
            f"An item is absent where {name} is {english}.",
            f"{name} 为 {chinese} 的条目记为未出现。",
        )
        draft.decide(reading, is_noted=True, amount=name)
    return frozenset(absent)


def _absent_at_face_value(cells: Cells, name: str, missing: frozenset[str]) -> set[str]:
    words = set(cells.as_text[1])
    unknown = {word for word in words if word in MISSING_WORDS or code_of(word) in missing}
    answers = sorted(words - unknown - {""})
    absent = set(filter(says_absent, answers))
    is_worded = any(is_word(word) and not re.search(r"\d", word) for word in answers)
    is_silent = not absent and not _is_ticked(cells) and len(answers) > 1
    if (is_worded or is_silent) and len(answers) <= FEW_VALUES:
        cases = {f"If {word} means present": {"amount": name, "yes": word} for word in answers[:4]}
        raise QuestionError(
            f"It has one item a row, and {name} does not say which of them are absent.",
            cases | {"If they all count": {"amount": NONE}},
        )
    if holds_flags(cells):  # Among doses, a blank is only one that was not written down.
        absent |= words - set(answers)
    return absent


def _is_ticked(cells: Cells) -> bool:
    """Tell a column that is blank, or else says "yes"."""
    return cells.n_blank > 0 and holds_flags(cells)


def _has_zero(cells: Cells) -> bool:
    if cells.words is None:
        return bool((cells.values <= 0).any()) or _is_ticked(cells)
    return any(map(says_absent, cells.words)) or _is_ticked(cells)
