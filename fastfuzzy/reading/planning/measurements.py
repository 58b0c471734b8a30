"""Which columns of a table of measurements are its numbers."""

import numpy as np

from ...core.arrays import Array
from ...core.cells import number_of
from ...core.errors import InputError, QuestionError, listed, option
from ...core.report import Text, names_text
from ..headings import suggests
from ..options import NONE
from ..plan import Coding
from ..values import meanings, numbers_of
from .doubtful_codes import check_far_codes
from .draft import EMPTY, Draft
from .holdings import holds_codes, tails_of
from .numerals import Contents, FaceValues
from .totals import leave_out_totals

_MANY_NUMBERS = 0.3
_FAR = 10  # Times the range of all the other rows
_ROWS_TO_SHOW_RUNS = 20
_SHORTEST_RUN = 5  # On average
_JUDGED_ROWS = 1000
_JUDGED_COLUMNS = 50


def plan_measurements(draft: Draft) -> dict[int, Coding]:
    """Code the columns of numbers, and leave out the text."""
    reader = FaceValues(draft)
    serials = [k for k in draft.free if _is_serial(draft, k)]
    if 2 * len(serials) < len(draft.free):  # A table may be all ranks.
        draft.leave_out(serials, Text("dates, ranks or batches", "日期、名次或批次"))
    codings = {}
    for k in list(draft.free):
        contents = reader.contents(draft.cells(k))
        if contents is None:
            reader.refuse_stray(k, _word_among_numbers(draft, k))
            draft.leave_out([k], Text("text", "文本"))
        elif contents.values == frozenset():
            draft.leave_out([k], EMPTY)
        elif _is_class(draft, k, contents):
            draft.leave_out([k], Text("classes, not measurements", "类别而非测量值"))
        else:
            reader.refuse_stray(k, contents.stray)
            is_ticked = contents.are_marks and 0 not in (contents.values or ())
            codings[k] = contents.coding._replace(blank=0) if is_ticked else contents.coding
    if not codings:
        raise InputError(
            f"No column holds numbers: {listed(draft.grid.names())}. Check {option(sheet=...)} and "
            f"{option(header=...)}, and write any fractions as decimals."
        )
    _note_limits(draft, codings)
    _note_spreads(draft, codings)
    if draft.options.kind == "relation":
        return codings
    for k in leave_out_totals(draft, codings, may_be_unheaded=False):
        del codings[k]
    if not draft.grid.is_typed:
        _check_first_row(draft, codings)
        check_far_codes(draft, codings)
    if not (draft.chosen or draft.options.ignore):
        _check_ends(draft, codings)
    return codings


def _note_limits(draft: Draft, codings: dict[int, Coding]) -> None:
    places = [k for k, coding in codings.items() if coding.halves_limits]
    if places:
        names = names_text([draft.grid.called(k) for k in places], 4)
        reading = Text(
            f"In {names.en}, a result below detection counts as half its limit, ND as 0, and "
            "one above a range or flagged as its number.",
            f"{names.zh} 中低于检出限的结果按检出限的一半计，未检出按 0 计，"
            "超量程或带标记的按其数值计。",
        )
        draft.decide(reading, is_noted=True)


def _note_spreads(draft: Draft, codings: dict[int, Coding]) -> None:
    places = [k for k, coding in codings.items() if coding.drops_spreads or coding.tails]
    if places:
        names = names_text([draft.grid.called(k) for k in places], 4)
        reading = Text(
            f"In {names.en}, what follows each number is dropped.", f"{names.zh} 只取开头的数值。"
        )
        draft.decide(reading, is_noted=True)


def _is_class(draft: Draft, place: int, contents: Contents) -> bool:
    is_headed = suggests(draft.cells(place).name, "class") and place not in draft.chosen
    return is_headed and contents.values is not None and all(x % 1 == 0 for x in contents.values)


def _is_serial(draft: Draft, place: int) -> bool:
    """Tell whole numbers whose heading says that they measure nothing."""
    cells = draft.cells(place)
    follows_month = place > 0 and suggests(draft.cells(place - 1).name, "serial", "clock")
    is_headed = suggests(cells.name, "serial") or (follows_month and suggests(cells.name, "clock"))
    is_open = place not in draft.chosen and draft.options.kind != "relation"
    return is_headed and is_open and holds_codes(cells)


def looks_like_classes(numbers: Array) -> bool:
    """Tell a column that counts up from 0 or 1 in a few long runs. It may skip a class."""
    if len(numbers) < _ROWS_TO_SHOW_RUNS or numbers[0] not in (0, 1):
        return False
    n_steps = numbers[-1] - numbers[0]
    if not 0 < n_steps < len(numbers) / _SHORTEST_RUN:
        return False
    return bool(np.isin(np.diff(numbers), (0, 1, 2)).all())


def _check_ends(draft: Draft, codings: dict[int, Coding]) -> None:
    """Ask about a first or last column, with no name, that may hold the known classes."""
    places = list(codings)
    if len(places) < 3:
        return
    for k in places[0], places[-1]:
        cells = draft.cells(k)
        is_unnamed = isinstance(cells.name, int)
        if is_unnamed and looks_like_classes(numbers_of(cells, codings[k]).astype(float)):
            everything = f"{draft.grid.called(places[0])}:{draft.grid.called(places[-1])}"
            raise QuestionError(
                f"Column {cells.name} counts up in a few long runs.",
                {
                    "If it holds classes": {"ignore": cells.name},
                    "If it is measured": {"columns": everything},
                },
            )


def _word_among_numbers(draft: Draft, place: int) -> str | None:
    """Find a word in a column whose numbers are too many to pass over, as among `trace`."""
    codes, words = draft.cells(place).as_text
    words = words[:_JUDGED_ROWS]
    numbers = [k for k, word in enumerate(words) if number_of(word) is not None]
    tails = tails_of(draft.cells(place))
    if not tails and (place == 0 or np.isin(codes, numbers).mean() < _MANY_NUMBERS):
        return None
    coding = Coding(missing=draft.options.na or frozenset(), tails=tails)
    meant = meanings(words, coding)
    return words[meant.index("word")] if "word" in meant else None


def _check_first_row(draft: Draft, codings: dict[int, Coding]) -> None:
    """Ask about a first row that is far outside all the others, as times and totals are."""
    skipping = draft.options.skipping
    if len(codings) < 3 or len(draft.grid) < 5 or skipping.spans or not skipping.finds_footers:
        return
    head = draft.grid.take(slice(_JUDGED_ROWS))
    places = list(codings)[:_JUDGED_COLUMNS]
    numbers = np.array([numbers_of(head.columns[k], codings[k]) for k in places], float)
    first = numbers[:, 0]
    low = np.fmin.reduce(numbers[:, 1:], axis=1)
    high = np.fmax.reduce(numbers[:, 1:], axis=1)
    is_far = (np.fmax(first - high, low - first) > _FAR * (high - low)) & (high > low)
    if 3 * is_far.sum() >= 2 * len(first):
        line = draft.grid.lines[0]
        raise QuestionError(
            f"Row {line} lies far outside all the others.",
            {
                "If it holds times, codes or totals": {"skip_rows": f"{line}:{line}"},
                "If it is a sample": {"skip_rows": NONE},
            },
        )
