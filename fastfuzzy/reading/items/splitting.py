"""Cutting cells into items. All cells are cut at once, and each different piece is cleaned once."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np

from ...core.cells import LIST_MARK, text_of
from ...core.groups import Groups
from ...core.patterns import regex
from ..formats.arrow import arrow_texts
from ..plan import Splitting
from .doses import (
    DENIALS,
    DIRECTIONS,
    GAP,
    HAN,
    NOTHING,
    OPENING,
    THOUSANDS_MARK,
    is_quantity,
    names_before_numbers,
    names_in,
    outside_brackets,
    unpadded,
)
from .joiners import unjoined

SEPARATORS = (*",，、;；|┋\t\n。", LIST_MARK)
HEAD = regex(rf"[^{''.join(SEPARATORS)}:：]+[:：]\s*(?=[^\W\d])")
_MANY_CELLS = 500
_OPENER = regex(f"[{OPENING}]")
_SEPARATOR = regex(f"[{''.join(SEPARATORS)}]")
_WRITTEN_LIST = regex(
    r"""[\[{](\s*(?:['"].*['"]|[^][{}]*,[^][{}]*|\d+|)\s*)[]}]"""
    r"""|(?:c|frozenset)?\(\{?(['"].*['"]),?\}?\)"""
)
# A plus joins names, unless it ends one: B+, C++, Na+, CD4+T.
_PLUS = regex(
    rf"(?:^|\s)[+＋](?:\s|$)|(?<=[{HAN}\0g])\s*[+＋]\s*(?=[{HAN}\0])"  # \0 stands for a bracket.
    r"|(?<=[a-z]{3})\+(?=[A-Za-z][a-z]{2})"
)
_CODES = regex(r"[\d\s]+")


def has_separator(cell: str) -> bool:
    """Tell whether a cell holds a separator other than space, outside brackets."""
    visible = outside_brackets(cell)
    return bool(
        _SEPARATOR.search(visible)
        or _PLUS.search(visible.strip("+＋"))
        or _WRITTEN_LIST.fullmatch(cell)
    )


def cut(cells: Sequence[str], splitting: Splitting) -> tuple[Groups, list[str]]:
    """Cut many cells at their commonest separator. Gives each one's pieces, as places in a list.

    A piece may still hold other separators, which `names_of` deals with.
    """
    cells = _lists_alone(cells, splitting)
    separators = splitting.separators
    if len(cells) < _MANY_CELLS or not separators:
        return Groups.of_rows(np.arange(len(cells))[:, None]), list(cells)
    from pyarrow import compute

    commonest = max(separators, key="".join(cells[:_MANY_CELLS]).count)
    lists = compute.split_pattern(arrow_texts(cells), commonest)
    coded = lists.values.dictionary_encode()
    cut_up = Groups(np.diff(np.from_dlpack(lists.offsets)), np.from_dlpack(coded.indices))
    pieces = coded.dictionary.to_pylist()
    is_broken = np.array([bool(_OPENER.search(outside_brackets(piece))) for piece in pieces])
    if not is_broken.any():
        return cut_up, pieces

    # A cell that was cut inside brackets becomes one piece again.
    broken = np.flatnonzero(cut_up.reduce(np.logical_or, is_broken[cut_up.members]))
    mended = Groups.of_rows(len(pieces) + np.arange(len(broken))[:, None])
    places = np.arange(len(cells))
    places[broken] = len(cells) + np.arange(len(broken))
    cut_up = Groups.joined([cut_up, mended])[places]
    pieces += [cells[k] for k in broken.tolist()]
    is_used = (np.bincount(cut_up.members, minlength=len(pieces)) > 0).tolist()
    return cut_up, [piece if is_used[k] else "" for k, piece in enumerate(pieces)]


def _lists_alone(cells: Sequence[str], splitting: Splitting) -> Sequence[str]:
    if splitting.pattern:
        return [LIST_MARK.join(re.findall(splitting.pattern, cell) or [cell]) for cell in cells]
    if splitting.has_denials:
        cells = [DENIALS.sub("", cell) for cell in cells]
    if splitting.has_thousands:
        cells = [THOUSANDS_MARK.sub("", cell) for cell in cells]
    return [DIRECTIONS.sub("", cell) for cell in cells] if splitting.has_directions else cells


def parts_of(piece: str, separators: tuple[str, ...]) -> list[str]:
    """Cut a text at every separator outside brackets."""
    if not separators:
        return [piece]
    if written := _WRITTEN_LIST.fullmatch(piece):  # As pandas and R save a column of lists
        inside = written[2] or written[1]
        quoted = re.findall(r"""'([^']*)'|"([^"]*)\"""", inside)
        return list(map("".join, quoted)) if quoted else inside.split(",")
    parts = piece.split(LIST_MARK)
    return [cut for part in parts for cut in _split_outside_brackets(part, _any_of(separators))]


@cache
def _any_of(separators: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, separators)))


def _split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    if not _OPENER.search(text):
        return separator.split(text)
    parts = []
    start = 0
    for match in separator.finditer(outside_brackets(text)):
        parts.append(text[start : match.start()])
        start = match.end()
    return [*parts, text[start:]]


def names_of(piece: str, splitting: Splitting) -> list[str]:
    """Give the items in one piece of a list."""
    parts = parts_of(piece, splitting.separators)
    names = [name for part in parts for name in _names_in_part(part, splitting)]
    if splitting.joiners:
        return [each for name in names for each in unjoined(name, splitting.joiners)]
    return names


@lru_cache(maxsize=2**14)
def _names_in_part(piece: str, splitting: Splitting) -> list[str]:
    if splitting.is_headed and (head := HEAD.match(piece)):
        piece = piece[head.end() :]
    parts = [text_of(piece)]
    has_spaces = len(piece.split()) > 1
    if splitting.is_padded and has_spaces:
        parts = [unpadded(part) for part in parts]
    if splitting.on_plus and len(parts[0]) > 1 and ("+" in piece or "＋" in piece):
        parts = _split_outside_brackets(parts[0], _PLUS)
    if splitting.on_gaps and has_spaces:
        parts = [word for part in parts for word in _words(part)]
    if splitting.drops_numbers:
        parts = [part for part in parts if not is_quantity(part)]
    if splitting.is_raw:
        return [name for name in map(str.strip, parts) if name not in NOTHING]
    clean = names_before_numbers if splitting.has_bare_doses else names_in
    return [name for part in parts for name in clean(part)]


def _words(part: str) -> list[str]:
    return part.split() if _CODES.fullmatch(part) else _split_outside_brackets(part, GAP)


USUAL = Splitting(SEPARATORS, on_plus=True, on_gaps=True)


def items_of(cells: Sequence[str], splitting: Splitting = USUAL) -> list[list[str]]:
    """Give the items of a few cells."""
    return [names_of(cell, splitting) for cell in _lists_alone(cells, splitting)]
