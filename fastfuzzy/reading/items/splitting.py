"""Cutting cells into items. All cells are cut at once, and each different piece is cleaned once."""

import re
from collections.abc import Sequence

import numpy as np

from ...core.groups import Groups
from ..cells import LIST_MARK, text_of
from ..plan import Splitting
from .doses import (
    CLOSING,
    GAP,
    HAN,
    NOTHING,
    OPENING,
    is_quantity,
    names_before_numbers,
    names_in,
    outside_brackets,
    unpadded,
)

SEPARATORS = (*",，、;；|┋\t\n。", LIST_MARK)
_END_OF_CELL = "\x03"
_SEPARATOR = re.compile(f"[{''.join(SEPARATORS)}]")
_WRITTEN_LIST = re.compile(r"""[\[{](\s*(?:['"].*['"]|[^][{}]*,[^][{}]*|\d+|)\s*)[]}]""")
# A plus joins names, unless it ends one: B+, C++, Na+, CD4+T.
_PLUS = re.compile(
    rf"\s[+＋]\s|(?<=[{HAN}{CLOSING}g])[+＋](?=[{HAN}])|(?<=[a-z]{{3}})\+(?=[A-Za-z][a-z]{{2}})"
)
_CODES = re.compile(r"[\d\s]+")


def has_separator(cell: str) -> bool:
    """Tell whether a cell holds a separator other than space, outside brackets."""
    visible = outside_brackets(cell)
    return bool(
        _SEPARATOR.search(visible) or _PLUS.search(visible) or _WRITTEN_LIST.fullmatch(cell)
    )


def cut(cells: Sequence[str], separators: Sequence[str]) -> tuple[Groups, list[str]]:
    """Cut cells at separators outside brackets. Gives each cell's pieces, as places in a list."""
    if not separators:
        return Groups.of_rows(np.arange(len(cells))[:, None]), list(cells)
    import pyarrow as pa
    from pyarrow import compute

    marked = _marked(cells, separators).encode()
    ends = pa.py_buffer(np.array([0, len(marked)], np.int64))
    whole = pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(marked))
    coded = compute.split_pattern(whole, LIST_MARK).values.dictionary_encode()
    codes = np.from_dlpack(coded.indices)
    pieces = coded.dictionary.to_pylist()
    is_end = codes == 0  # The text starts with that mark, which makes it the first piece.
    sizes = np.diff(np.flatnonzero(is_end), append=len(codes)) - 1
    return Groups(sizes, codes[~is_end] - 1), pieces[1:]


def _marked(cells: Sequence[str], separators: Sequence[str]) -> str:
    """Join all cells, with one mark in place of every separator."""
    between = f"{LIST_MARK}{_END_OF_CELL}{LIST_MARK}"
    text = between.join(cells)
    used = [mark for mark in separators if mark != LIST_MARK and mark in text]
    if any(opener in text for opener in OPENING):
        pattern = "|".join(map(re.escape, used)) or "(?!)"
        enclosed = re.compile(f"[{OPENING}][^{CLOSING}{_END_OF_CELL}]*?(?:{pattern}|[{OPENING}])")
        if enclosed.search(text) or "['" in text or '["' in text:
            outside = re.compile(pattern)
            text = between.join(_marked_outside_brackets(cell, outside) for cell in cells)
            used = []
    for mark in used:
        text = text.replace(mark, LIST_MARK)
    return f"{_END_OF_CELL}{LIST_MARK}{text}"


def _marked_outside_brackets(cell: str, separator: re.Pattern[str]) -> str:
    if written := _WRITTEN_LIST.fullmatch(cell):  # As pandas saves a column of lists
        quoted = re.findall(r"""'([^']*)'|"([^"]*)\"""", written[1])
        return LIST_MARK.join(map("".join, quoted) if quoted else written[1].split(","))
    return LIST_MARK.join(_split_outside_brackets(cell, separator))


def _split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    parts = []
    start = 0
    for match in separator.finditer(outside_brackets(text)):
        parts.append(text[start : match.start()])
        start = match.end()
    return [*parts, text[start:]]


def names_of(piece: str, splitting: Splitting) -> list[str]:
    """Give the items in one piece of a list."""
    parts = [text_of(piece)]
    if splitting.is_padded:
        parts = [unpadded(part) for part in parts]
    if splitting.on_plus and ("+" in piece or "＋" in piece):
        parts = _split_outside_brackets(parts[0], _PLUS)
    if splitting.on_gaps and len(piece.split()) > 1:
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
    lists, pieces = cut(cells, splitting.separators)
    names = [names_of(piece, splitting) for piece in pieces]
    return [[name for k in places for name in names[k]] for places in lists]
