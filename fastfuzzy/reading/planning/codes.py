"""What the codes of a wide table mean. The table as a whole decides, and not each column."""

from typing import NamedTuple

import numpy as np

from fastfuzzy_kernels.information import MAX_GRADES

from ...core.cells import ends_heading, natural_order, number_of, same_word
from ...core.errors import InputError, QuestionError, listed, option
from ...core.report import Text, names_text
from ..column import Cells
from ..headings import suggests
from ..plan import Coding
from ..values import known_words, numbers_of
from .amounts import MANY_BLANKS, amounts_among_blanks, is_positive, large_counts
from .doubtful_codes import check_codes
from .draft import EMPTY, Draft
from .given_codes import by_given_order, by_given_yes
from .holdings import holds_dates
from .numerals import Contents, FaceValues
from .shared_answers import check_answers
from .totals import leave_out_totals

_SCORES = [
    tuple(map(form.format, range(MAX_GRADES))) for form in ("{}分", "{}级", "Grade {}", "grade {}")
]
_NO_CATEGORY = "none", "no", "never", "absent", "无", "没有", "否", "从不"


class OnlyContinuousError(QuestionError):
    """The table holds measurements."""


class Variables(NamedTuple):
    """The coding of each column that gives variables, and the columns that are continuous."""

    codings: dict[int, Coding]
    continuous: list[int]


def plan_variables(draft: Draft) -> Variables:
    """Decide the coding of each free column, or leave it out."""
    reader = FaceValues(draft)
    order = list(draft.free)
    contents = {k: reader.contents(draft.cells(k)) for k in order}
    codings = by_given_yes(draft, order)
    codings |= by_given_order(draft, [k for k in order if k not in codings])
    boxes = [k for k in order if _is_box(draft.cells(k))]  # Its text may be "None", or "No".
    numeric = {k: own for k, own in contents.items() if own is not None and k not in codings}
    numeric = {k: own for k, own in numeric.items() if k not in boxes}
    for k in [k for k, own in numeric.items() if own.values == frozenset()]:
        draft.leave_out([k], EMPTY)
        del numeric[k]

    as_written = {k: own.coding for k, own in numeric.items()}
    exceeds_one = any(own.values is None or max(own.values) > 1 for own in numeric.values())
    for k in leave_out_totals(draft, as_written, may_be_unheaded=exceeds_one):
        del numeric[k]
    amounts = amounts_among_blanks(draft, numeric)
    not_amounts = {k: own for k, own in numeric.items() if k not in amounts}
    either_or = check_codes(draft, {k: own for k, own in not_amounts.items() if own.is_graded})
    unanswered = _unanswered(draft, numeric)
    continuous = []
    for k in draft.free:
        if k in codings:
            continue
        if k not in numeric or k in either_or:
            coding = _scores(draft, k) or _categories(draft, k)
        else:
            coding = amounts.get(k) or _grades(draft, k, numeric[k])
            if coding is None:
                continuous.append(k)
            elif numeric[k].n_blank == unanswered > 0:  # It has no blanks but in those rows.
                coding = coding._replace(blank=np.nan)
        if coding is not None:
            reader.refuse_stray(k, numeric[k].stray if k in numeric else None)
            codings[k] = coding

    codings |= large_counts(draft, numeric, continuous)
    continuous = [k for k in continuous if k not in codings]
    hint = f"{option(bins=...)}, {option(binarize=...)}"
    draft.leave_out(continuous, Text(f"continuous; see {hint}", f"连续变量，可用 {hint}"))
    draft.leave_out(set(draft.free) - set(codings), Text("text of many values", "取值过多的文本"))
    if not codings:
        raise _no_variables(draft, continuous)
    check_answers(draft, codings)
    if draft.options.yes is None:
        codings = {k: _without_noes(coding) for k, coding in codings.items()}
    for k in _lacking_zero(not_amounts, codings):
        codings[k] = codings[k]._replace(starts_at_zero=True)
    _note_assumptions(draft, codings, not_amounts)
    return Variables({k: codings[k] for k in order if k in codings}, continuous)


def _unanswered(draft: Draft, numeric: dict[int, Contents]) -> int:
    """Count the wholly blank rows of a table in which some column says no with a 0."""
    has_zero = any(0 in (own.values or ()) for own in numeric.values())
    if not has_zero or not all(own.n_blank for own in numeric.values()):
        return 0
    return int(np.logical_and.reduce([draft.cells(k).is_blank() for k in numeric]).sum())


def _grades(draft: Draft, place: int, contents: Contents) -> Coding | None:
    """Code a column of numbers, or give None if it is continuous."""
    options = draft.options
    coding = contents.coding
    values = contents.values or frozenset()
    has_no_zero = contents.n_blank > 0 and 0 not in values
    if options.binarize is not None and not (contents.values and values <= {0, 1}):
        may_be_amounts = has_no_zero and options.binarize == 0
        is_absent = may_be_amounts and is_positive(draft.cells(place), contents)
        coding = coding._replace(above=options.binarize)
    elif contents.is_graded and not _holds_ages(draft, place, values):
        # Among grades such as 1 to 5, a rare blank is an unanswered question; so is a frame's NaN.
        is_often = not draft.grid.is_typed and contents.n_blank >= MANY_BLANKS * len(draft.grid)
        is_absent = has_no_zero and (len(values) == 1 or contents.are_marks or is_often)
    elif options.bins is None:
        return None
    else:
        numbers = numbers_of(draft.cells(place), coding)
        shares = np.arange(1, options.bins) / options.bins
        cuts = np.quantile(numbers[np.isfinite(numbers)], shares, method="lower")
        return coding._replace(cuts=tuple(np.unique(cuts).tolist()))
    return coding._replace(blank=0) if is_absent else coding


def _holds_ages(draft: Draft, place: int, values: frozenset[float]) -> bool:
    """Tell ages from the codes of age groups. Among students, they are few enough to grade."""
    is_headed = suggests(draft.cells(place).name, "age") and place not in draft.chosen
    return is_headed and max(values, default=0) > MAX_GRADES


def _is_box(cells: Cells) -> bool:
    """Tell a column that repeats the end of its heading where it is ticked."""
    if cells.words is None or len(cells.sample) != 1:
        return False
    return number_of(cells.sample[0]) is None and ends_heading(cells.sample[0], str(cells.name))


def _scores(draft: Draft, place: int) -> Coding | None:
    """Grade a column of scores that are written with their unit: 0分, 1分, 2分."""
    coding = Coding(missing=draft.options.na or frozenset())
    cells = draft.cells(place)
    known = set(filter(None, known_words(cells.sample, coding)))
    scores = {word for word in known if word.lower() not in _NO_CATEGORY}
    for levels in _SCORES:
        if scores and scores <= set(levels):
            has_zero = levels[0] in scores or scores != known
            is_often = cells.n_blank >= MANY_BLANKS * len(cells)
            is_of_events = levels[0].isascii()  # An event that never came is left blank.
            blank = 0 if not has_zero and (is_often or is_of_events) else np.nan
            coding = coding._replace(starts_at_zero=is_of_events and not has_zero, blank=blank)
            return coding._replace(levels=levels, above=draft.options.binarize)
    return None


def _categories(draft: Draft, place: int) -> Coding | None:
    """Give a variable to each value of a column, if it has few and they come again."""
    cells = draft.cells(place)
    if holds_dates(cells) and place not in draft.chosen:
        draft.leave_out([place], Text("dates", "日期"))
        return None
    coding = Coding(missing=draft.options.na or frozenset())
    known = known_words(cells.sample, coding)
    spellings = {same_word(word): word for word in reversed(known)}
    n_filled = len(cells) - cells.n_blank
    is_said_once = len(spellings) == n_filled and not _is_box(cells)
    most = min(MAX_GRADES, max(2, n_filled * 2 / 3))
    if not spellings or is_said_once or len(spellings) > most:
        return None
    is_constant = cells.n_distinct == 1 and not cells.n_blank
    if is_constant and not _is_box(cells) and place not in draft.chosen:
        draft.leave_out([place], Text("the same in every row", "各行相同"))
        return None
    categories = tuple(spellings[key] for key in sorted(spellings, key=natural_order))
    # One word marks presence, so only an explicit NA is missing.
    return coding._replace(categories=categories, blank=0 if len(categories) == 1 else np.nan)


def _lacking_zero(numeric: dict[int, Contents], codings: dict[int, Coding]) -> list[int]:
    """Find the symptoms that everyone has: graded in words, or on most columns' scale from 0."""
    scales = {k: own.values for k, own in numeric.items() if k in codings and own.values}
    lacking = [k for k, values in scales.items() if len(values) > 1 and min(values) > 0]
    tops = [max(values) for values in scales.values() if 0 in values]
    return [
        k
        for k in lacking
        if numeric[k].are_marks or 2 * sum(top >= max(scales[k]) for top in tops) > len(scales)
    ]


def _without_noes(coding: Coding) -> Coding:
    """Give `Rash=None` no variable, which would pile with other things that are absent."""
    kept = tuple(word for word in coding.categories if word.lower() not in _NO_CATEGORY)
    return coding._replace(categories=kept) if kept else coding


def _note_assumptions(
    draft: Draft, codings: dict[int, Coding], numeric: dict[int, Contents]
) -> None:
    def note(places: list[int], template: Text, *, is_noted: bool) -> None:
        if places:
            names = names_text([draft.grid.called(k) for k in places], 4)
            reading = Text(template.en.format(names.en), template.zh.format(names.zh))
            draft.decide(reading, is_noted=is_noted)

    blank_is_absent = []
    lowest_is_absent = []
    for k, coding in codings.items():
        if k not in numeric or coding.categories:
            continue
        values = numeric[k].values or frozenset()
        is_as_written = coding.above is None and not coding.cuts
        if numeric[k].n_blank and coding.blank == 0:
            blank_is_absent.append(k)
        elif is_as_written and len(values) > 1 and 0 not in values and not coding.starts_at_zero:
            lowest_is_absent.append(k)

    template = Text("Blanks mean absent in {}.", "{} 的空格记为未出现。")
    note(blank_is_absent, template, is_noted=True)
    if draft.options.finds_presence:
        others = f"{option(present_from=1)}, {option(yes=...)}"
        template = Text(
            f"There is no 0 in {{}}, so the lowest value means absent (or see {others}).",
            f"{{}} 没有 0，故最小值记为未出现（或用 {others}）。",
        )
        note(lowest_is_absent, template, is_noted=True)
        template = Text("The lowest grade of {} counts as absent.", "{} 的最低等级记为未出现。")
        note([k for k, coding in codings.items() if coding.cuts], template, is_noted=True)
    template = Text("Only the given code is present in {}.", "{} 中仅指定的代码记为出现。")
    note([k for k, coding in codings.items() if coding.yes], template, is_noted=False)
    template = Text(
        "Each value of {} is a variable: they are few, and no scale.",
        "{} 的每个取值各为一个变量：取值少且不成等级。",
    )
    note([k for k, coding in codings.items() if coding.categories], template, is_noted=False)


def _no_variables(draft: Draft, continuous: list[int]) -> InputError:
    if continuous:
        return OnlyContinuousError(
            f"No column holds 0/1 or up to {MAX_GRADES} whole-number grades; these are real-valued "
            f"or continuous: {listed(map(draft.grid.called, continuous), 5)}.",
            {
                "To grade them by quantile": {"bins": 3},
                "To count values above 0 as present": {"binarize": True},
                "If the numbers are item codes": {"layout": "baskets"},
            },
        )
    names = listed(f"{draft.grid.called(k)} ({why.en})" for k, why in draft.left_out.items())
    which = f": {names}" if names else ""
    return InputError(
        f"No column can be a variable{which}. Name a column of lists with "
        f"{option(items=...)}, or give the {option(layout=...)}."
    )
