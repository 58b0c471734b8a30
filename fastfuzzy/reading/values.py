"""A column's cells as numbers, under a coding."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from ..core.arrays import Array
from ..core.cells import (
    CROSSES,
    DASHES,
    MARKS,
    MISSING_WORDS,
    PLAIN_NUMBER,
    SAS_ZERO,
    amount_of,
    code_of,
    mark_of,
    mean_of,
    number_of,
    qualified_number,
    with_tail,
)
from .column import MOST_LISTED, Cells
from .plan import Coding

Meaning = float | Literal["blank", "word"]


def meanings(words: Sequence[str], coding: Coding) -> list[Meaning]:
    """Give each word's number, NaN if it is missing, or else what it is."""
    if len(words) <= MOST_LISTED:  # The columns of a table mostly share a few words.
        return [_remembered(word, coding) for word in words]
    is_plain = coding.decimal == "." and not coding.missing and coding.yes is None
    return [
        float(word) if is_plain and PLAIN_NUMBER.fullmatch(word) else _meaning(word, coding)
        for word in words
    ]


def known_words(words: Sequence[str], coding: Coding) -> list[str]:
    """Give the words that do not mean "missing"."""
    meant = meanings(words, coding)
    return [word for word, meaning in zip(words, meant, strict=True) if meaning == meaning]


def _meaning(word: str, coding: Coding) -> Meaning:
    if not word:
        return "blank"
    if coding.yes is not None and code_of(word) in coding.yes:
        return 1.0
    if word == "/":
        return coding.slash
    if word in MISSING_WORDS or (coding.missing and code_of(word) in coding.missing):
        return math.nan
    if coding.yes is not None:
        return 0.0
    if word in coding.levels:
        return float(coding.levels.index(word))
    if (number := number_of(word, coding.decimal)) is not None:
        return number
    if coding.halves_limits and (number := qualified_number(word, coding.decimal)) is not None:
        return number
    if coding.drops_spreads and (number := mean_of(word, coding.decimal)) is not None:
        return number
    if coding.tails and (parts := with_tail(word)) and parts[1] in coding.tails:
        return parts[0]
    if coding.has_fractions and word not in DASHES and (number := amount_of(word)) is not None:
        return number
    if word in DASHES:
        return "blank" if coding.dash is None else coding.dash
    return coding.cross if mark_of(word) in CROSSES else MARKS.get(mark_of(word), "word")


_remembered = lru_cache(maxsize=2**12)(_meaning)


def numbers_of(cells: Cells, coding: Coding) -> Array:
    """Give a column's numbers, in the smallest type that suits them."""
    if cells.words is not None:
        return _of_words(cells.values, cells.words, coding)
    if coding.yes is not None:
        codes, words = cells.as_text
        numbers = _of_words(codes, words, coding._replace(blank=math.nan)).astype(float)
    else:
        numbers = _graded(_without_codes(cells.values, coding), coding)
    if cells.blanks is not None and not math.isnan(coding.blank):
        numbers = np.where(cells.blanks, coding.blank, numbers)
    return numbers


def _of_words(codes: Array, words: Sequence[str], coding: Coding) -> Array:
    by_word = _by_few_words if len(words) <= MOST_LISTED else _by_word
    return by_word(tuple(words), coding).take(codes)


def _by_word(words: tuple[str, ...], coding: Coding) -> Array:
    meant = meanings(words, coding)
    numbers = np.array([math.nan if isinstance(each, str) else each for each in meant], float)
    numbers = _graded(numbers, coding)
    numbers[[each == "blank" for each in meant]] = coding.blank
    return narrowed(numbers)


_by_few_words = lru_cache(maxsize=256)(_by_word)


def _without_codes(numbers: Array, coding: Coding) -> Array:
    codes = [number for code in coding.missing if (number := number_of(code)) is not None]
    if numbers.dtype == np.float64 and (is_zero := numbers == SAS_ZERO).any():
        numbers = np.where(is_zero, 0, numbers)
    return np.where(np.isin(numbers, codes), np.nan, numbers) if codes else numbers


def _graded(numbers: Array, coding: Coding) -> Array:
    if coding.above is not None:
        return np.where(np.isnan(numbers), np.nan, numbers > coding.above)
    if coding.cuts:
        return np.where(np.isnan(numbers), np.nan, np.searchsorted(coding.cuts, numbers))
    return numbers


def narrowed(numbers: Array) -> Array:
    """Hold grades in a byte each, or with gaps among them in four. Other numbers are left."""
    if numbers.dtype == np.uint8:
        return numbers
    with np.errstate(invalid="ignore"):
        small = numbers.astype(np.uint8)
    is_same = small == numbers
    if is_same.all():
        return small
    return numbers.astype(np.float32) if (is_same | np.isnan(numbers)).all() else numbers
