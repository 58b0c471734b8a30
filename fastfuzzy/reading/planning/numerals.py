"""What each column's cells are at face value: numbers, marks or text."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fastfuzzy_kernels.information import MAX_GRADES

from ...core.cells import (
    CROSSES,
    DASHES,
    MARKS,
    SAS_ZERO,
    TICKS,
    code_of,
    is_mark,
    is_word,
    mark_of,
    mean_of,
    number_of,
    qualified_number,
)
from ...core.errors import QuestionError
from ..column import MOST_LISTED, Cells
from ..plan import Coding
from ..values import Meaning, meanings
from .draft import Draft
from .holdings import tails_of

_MOSTLY = 0.7
_OPPOSITES = {"y", "n"}, {"t", "f"}


class Contents(NamedTuple):
    """A column of numbers or marks."""

    coding: Coding
    values: frozenset[float] | None  # None if they are many
    n_blank: int
    are_marks: bool = False
    stray: str | None = None  # A word among them

    @property
    def is_graded(self) -> bool:
        """Whether they are a few whole numbers."""
        values = self.values
        return values is not None and len(values) <= MAX_GRADES and all(x % 1 == 0 for x in values)


class FaceValues:
    """Reads the free columns of a draft, whose other columns settle what one alone leaves open."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        is_relation = draft.options.kind == "relation"
        self._coding = Coding(missing=draft.options.na or frozenset(), has_fractions=is_relation)
        self._known: dict[tuple[str, ...], Contents] = {}
        self._worded = [cells for k in draft.free if (cells := draft.cells(k)).words is not None]

    @cached_property
    def _has_ticks(self) -> bool:
        return any(mark_of(word) in TICKS for cells in self._worded for word in cells.sample[:8])

    @cached_property
    def _decimal_marks(self) -> set[str]:
        """The decimal marks that some column can only be read with."""
        marks: set[str] = set()
        for cells in self._worded:
            numerals = [word for word in cells.sample if word[-1].isdigit()]
            able = [mark for mark in ".," if all(number_of(w, mark) is not None for w in numerals)]
            marks.update(able if len(able) == 1 else ())
        return marks

    def contents(self, cells: Cells) -> Contents | None:
        """Describe a column, or give None if it is text."""
        if cells.words is None:
            return Contents(self._coding, self._of_numbers(cells), cells.n_blank)
        vocabulary = tuple(cells.words[: MOST_LISTED + 1])
        if vocabulary not in self._known:
            contents = self._of_words(cells)
            if contents is None or contents.n_blank or contents.stray:
                return contents
            if len(vocabulary) > MOST_LISTED:
                return contents
            self._known[vocabulary] = contents  # Many columns have the same words and no others.
        return self._known[vocabulary]

    def _of_words(self, cells: Cells) -> Contents | None:
        assert cells.words is not None
        is_text = len(cells.words) > MOST_LISTED and all(map(is_word, cells.sample))
        if is_text and not tails_of(cells):
            return None
        letters = {
            word.lower()
            for word in cells.sample
            if len(word) == 1 and word.isascii() and word.isalpha()
        }
        letters -= self._coding.missing
        if len(letters) > 1 and letters not in _OPPOSITES:  # Then n and t are only initials.
            return None
        coding, n_marks = self._coding_of(cells)
        meant = meanings(cells.words, coding)
        values = frozenset(m for m in meant if not isinstance(m, str) and not math.isnan(m))
        n_blank = 0
        stray = None
        if "blank" in meant or "word" in meant:
            counts = np.bincount(cells.values, minlength=len(meant)).tolist()
            uses = Counter[Meaning]()
            for meaning, count in zip(meant, counts, strict=True):
                uses[meaning] += count
            n_blank = uses["blank"]
            n_words = uses["word"]
            n_read = sum(uses[value] for value in values)
            # M beside F, or 高 beside 中, is a category, however rare.
            if n_words and (n_marks == len(values) == 1 or n_read < _MOSTLY * (n_read + n_words)):
                return None
            stray = cells.words[meant.index("word")] if n_words else None
        stray = stray or self._mark_among_numbers(cells)
        if math.inf in values:
            stray = cells.words[meant.index(math.inf)]
            values -= {math.inf}
        listed = values if len(values) <= MOST_LISTED else None
        return Contents(coding, listed, n_blank, are_marks=n_marks > 0, stray=stray)

    def _mark_among_numbers(self, cells: Cells) -> str | None:
        """Find an `x` or 无 among measurements, where it means neither 1 nor 0 for certain."""
        options = self._draft.options
        if options.may_be_discrete and options.bins is None:
            return None
        marks = self._marks(word for word in cells.words or () if not word[-1:].isdigit())
        is_measured = marks and any(number_of(word) not in (None, 0, 1) for word in cells.sample)
        return marks[0] if is_measured else None

    def _marks(self, words: Iterable[str]) -> list[str]:
        return [
            word for word in words if is_mark(word) and code_of(word) not in self._coding.missing
        ]

    def _of_numbers(self, cells: Cells) -> frozenset[float] | None:
        if cells.numbers is None:
            return None
        values = frozenset(0.0 if x == SAS_ZERO else x for x in cells.numbers.tolist())
        return values - set(map(number_of, self._coding.missing))

    def _coding_of(self, cells: Cells) -> tuple[Coding, int]:
        """Give a column's coding, and the number of its different marks."""
        marks = list(map(mark_of, self._marks(cells.sample[:16])))
        coding = self._coding
        if marks and CROSSES.intersection(marks):  # Alone it means "yes"; beside any other, "no".
            has_other = self._has_ticks or any(MARKS.get(mark) for mark in marks)
            coding = coding._replace(cross=0 if has_other else 1)
        if marks and DASHES.intersection(cells.sample):
            coding = coding._replace(dash=0)
        if self._is_slash_for_no(cells):
            coding = coding._replace(slash=0)
        if not self._draft.options.may_be_discrete and self._has_limits(cells):
            coding = coding._replace(halves_limits=True)
        if not self._draft.options.may_be_discrete and any(map(mean_of, cells.sample)):
            coding = coding._replace(drops_spreads=True)
        if not self._draft.options.may_be_discrete:
            coding = coding._replace(tails=tails_of(cells))
        if (decimal := self._decimal(cells)) != ".":
            coding = coding._replace(decimal=decimal)
        return coding, len(marks)

    def _is_slash_for_no(self, cells: Cells) -> bool:
        if "/" not in cells.sample or "/" in self._coding.missing:
            return False
        others = [word for word in cells.sample if word != "/"]
        is_presence = all(word == "1" or MARKS.get(mark_of(word)) for word in others)
        return bool(others) and is_presence and self._draft.options.may_be_discrete

    def _has_limits(self, cells: Cells) -> bool:
        """Tell limits of detection from sizes such as 1L and 2L, which have no number beside."""
        words = cells.words or ()
        below = [word for word in words if not word[-1:].isdigit() or not word[0].isdigit()]
        below = [word for word in below if qualified_number(word) is not None]
        is_all_litres = len(below) == len(cells.sample) > 1 and all(w[-1] == "L" for w in below)
        return bool(below) and not is_all_litres

    def _decimal(self, cells: Cells) -> str:
        if self._draft.options.decimal:
            return self._draft.options.decimal
        words = [word for word in cells.words or () if "," in word or "." in word][:2000]
        by_point = [number_of(word) for word in words]
        by_comma = [number_of(word, ",") for word in words]
        if by_point == by_comma or by_point.count(None) != by_comma.count(None):
            return "." if by_point.count(None) <= by_comma.count(None) else ","
        word = next(w for w, a, b in zip(words, by_point, by_comma, strict=True) if a != b)
        marks = self._decimal_marks
        if "," not in marks and (marks or "," not in word):
            return "."
        if marks == {","} and "," in word:
            return ","
        raise QuestionError(
            f"In {self._where(cells, word)}, '{word}' can be read in two ways.",
            {"For a decimal point": {"decimal": "."}, "For a decimal comma": {"decimal": ","}},
        )

    def _where(self, cells: Cells, word: str) -> str:
        return self._draft.grid.where(cells, _first_row(cells, word))

    def refuse_stray(self, place: int, word: str | None) -> None:
        """Ask about a word among a column's values."""
        if word is None:
            return
        cells = self._draft.cells(place)
        remedies = {
            "To count it as missing": {"na": word},
            "To leave the column out": {"ignore": self._draft.grid.called(place)},
        }
        lines = np.asarray(self._draft.grid.lines[: _first_row(cells, word) + 1])
        if len(after_gaps := lines[1:][np.diff(lines) > 1]):
            remedies["If the table ends at its first gap"] = {"skip_rows": f"{after_gaps[0]}:"}
        if _marks_of_presence([cells]) and self._draft.options.may_be_discrete:
            present = _marks_of_presence(self._worded)  # The option holds for every column.
            remedies["If it means present"] = {"yes": ",".join([word, *present])}
            remedies["If it means absent"] = {"yes": ",".join(present)}
        raise QuestionError(
            f"In {self._where(cells, word)}, '{word}' is not a value like the others.", remedies
        )


def _first_row(cells: Cells, word: str) -> int:
    codes, words = cells.as_text
    return int((codes == words.index(word)).argmax())


def _marks_of_presence(columns: list[Cells]) -> list[str]:
    words = dict.fromkeys(word for cells in columns for word in cells.sample)
    return [word for word in words if MARKS.get(mark_of(word))]
