"""What separates the items of lists, and what in them is no item."""

import re
from collections import Counter
from itertools import chain, pairwise

from ...core.cells import LIST_MARK
from ...core.errors import InputError, QuestionError, listed, option
from ...core.patterns import regex
from ...core.report import Text
from ..column import Cells
from ..items.doses import (
    DENIALS,
    DIRECTIONS,
    HAN,
    THOUSANDS_MARK,
    has_bare_doses,
    is_figure,
    refers_back,
    shows_padding,
)
from ..items.joiners import JOINERS, joiners_among
from ..items.splitting import HEAD, SEPARATORS, has_separator, items_of, parts_of
from ..items.unseparated import item_pattern
from ..options import NONE, Options
from ..plan import Splitting
from .draft import Draft

_FEWEST_TITLES = 6
_SPACES = " ", "\u3000"
SPACED = regex(rf"[\d{HAN}]\s+[\d{HAN}]")
_OTHER_SEPARATORS = "<br>", "<br/>", "<br />", *"/-&·•*+_: \\.#~^@"


def plan_splitting(
    draft: Draft, items: tuple[int, ...], *, is_long: bool, has_lists: bool
) -> Splitting:
    """Decide how the items' cells are cut and cleaned."""
    options = draft.options
    columns = [draft.cells(k) for k in items]
    sample = [word for cells in columns for word in cells.sample]
    if options.separator is not None:
        marks = () if options.separator == NONE else (options.separator,)
        splitting = Splitting((*marks, LIST_MARK), is_padded=options.separator != " ")
    elif not has_lists:
        splitting = Splitting(is_padded=True)
    elif pattern := item_pattern(sample):
        splitting = Splitting(SEPARATORS, pattern)
        first = listed(re.findall(pattern, max(sample, key=len)), 3)
        reading = Text(f"The items run together, as {first}.", f"条目连写，如 {first}。")
        draft.decide(reading, is_noted=True)
    else:
        splitting = _guess_separators(draft, columns, sample)
    if options.raw_items:
        return splitting._replace(is_raw=True, is_padded=False)

    if "," in "".join(sample) and THOUSANDS_MARK.search(_everything(columns)):
        splitting = splitting._replace(has_thousands=True)
    if _are_headed(sample):
        splitting = splitting._replace(is_headed=True)
        reading = Text("What stands before each list's colon is no item.", "冒号前的名称不是条目。")
        draft.decide(reading, is_noted=True)
    denials = (match[0] for word in sample for match in DENIALS.finditer(word))
    if any(map(has_separator, denials)):
        splitting = splitting._replace(has_denials=True)
        raw = option(raw_items=True)
        reading = Text(
            f"A clause that starts with a denial, such as 否认, lists no items (or use {raw}).",
            f"以“否认”“无”等开头的分句不计入条目（或用 {raw}）。",
        )
        draft.decide(reading, is_noted=True)
    if any(map(DIRECTIONS.search, sample)):
        splitting = splitting._replace(has_directions=True)
        reading = Text(
            "The directions after a list are no items.", "列表之后的用法等文字不是条目。"
        )
        draft.decide(reading, is_noted=True)
    parts = (map(str.strip, parts_of(word, splitting.separators)) for word in sample)
    typed = [list(filter(None, own)) for own in parts]
    splitting = splitting._replace(drops_numbers=_alternate(typed))
    if not is_long and has_bare_doses(items_of(sample, splitting)):
        splitting = splitting._replace(has_bare_doses=True)
    if splitting.has_bare_doses or splitting.drops_numbers:
        reading = Text("Numbers after names are taken as doses.", "名称后的数字视为剂量。")
        draft.decide(reading, is_noted=True)
    if is_long:
        return splitting
    lists = items_of(sample, splitting)
    _check_items(lists, options)
    if max(map(len, lists), default=0) == 1 and draft.free:
        as_long = option(layout="long", id=...)
        reading = Text(
            f"Each row has only one item. If several rows make a sample, use {as_long}.",
            f"每行只有一个条目。若多行合为一个样本，请用 {as_long}。",
        )
        draft.decide(reading, is_noted=True)
    if len(draft.grid.columns) == 1 and options.layout is None:
        _check_titles(lists)
    if options.separator is None and LIST_MARK not in "".join(sample):
        return _with_joiners(draft, splitting, lists)
    return splitting


def _with_joiners(draft: Draft, splitting: Splitting, lists: list[list[str]]) -> Splitting:
    joiners = joiners_among([name for items in lists for name in items])
    for joiner in joiners:
        reading = Text(
            f"'{joiner}' also separates items (if not, give {option(separator=...)}).",
            f"“{joiner}”也视为分隔符（若不是，请给出 {option(separator=...)}）。",
        )
        if joiner not in JOINERS:
            word = joiner.replace(":", "…:")
            reading = Text(
                f"'{word}' and its like are no part of a name (or use {option(raw_items=True)}).",
                f"“{word}”之类不计入名称（或用 {option(raw_items=True)}）。",
            )
        draft.decide(reading, is_noted=True)
    return splitting._replace(joiners=joiners)


def _are_headed(cells: list[str]) -> bool:
    """Tell lists that each start with whose they are: `张某：柴胡、桂枝`."""
    heads = [match[0] for cell in cells if (match := HEAD.match(cell))]
    are_only_colons = all(len(re.findall("[:：]", cell)) <= 1 for cell in cells)
    return are_only_colons and len(heads) > 0.9 * len(cells) and len(set(heads)) > 2


def _guess_separators(draft: Draft, columns: list[Cells], sample: list[str]) -> Splitting:
    if any(LIST_MARK in word for word in sample):  # A comma within such an item was quoted.
        separators = tuple(mark for mark in SEPARATORS if mark != ",")
        return Splitting(separators, on_plus=True, on_gaps=True, is_padded=True)
    for bar in "|┋":  # A program put it there, so any other mark is part of a name.
        if 2 * sum(bar in word for word in sample) > len(sample):
            reading = Text(f"Items are separated by {bar}.", f"条目以 {bar} 分隔。")
            draft.decide(reading, separator=bar)
            return Splitting((bar, LIST_MARK), is_padded=True)
    used = [mark for mark in SEPARATORS if any(mark in word for word in sample)]
    is_separated = any(map(has_separator, sample))
    if not is_separated:  # One may yet come in a later row.
        is_separated = has_separator(_everything(columns))
    is_padded = is_separated or any(map(shows_padding, sample))
    splitting = Splitting(SEPARATORS, on_plus=True, on_gaps=True, is_padded=is_padded)
    if is_padded or not _are_spaced(sample):
        if len(used) == 1 and used[0].isprintable():
            reading = Text(f"Items are separated by {used[0]}.", f"条目以 {used[0]} 分隔。")
            draft.decide(reading, separator=used[0])
        return splitting
    reading = Text(
        "Items are separated by spaces: there is no other mark.", "条目以空格分隔：没有其他分隔符。"
    )
    draft.decide(reading, separator="space")
    return splitting._replace(separators=(*SEPARATORS, *_SPACES))


def _everything(columns: list[Cells]) -> str:
    return "\0".join(chain.from_iterable(cells.as_text[1] for cells in columns))


def _are_spaced(cells: list[str]) -> bool:
    return any(map(SPACED.search, cells)) or _recombine([cell.split() for cell in cells])


def _recombine(lists: list[list[str]]) -> bool:
    """Tell parts that come again in other company, as items do and the words of a name do not."""
    uses = Counter(part for parts in lists for part in parts)
    has_several = 3 * sum(len(parts) > 1 for parts in lists) >= len(lists)
    return has_several and 2 * sum(n > 1 for n in uses.values()) >= len(uses) > 0


def _alternate(lists: list[list[str]]) -> bool:
    """Tell lists in which most names are followed by a number."""
    figures = [[is_figure(piece) for piece in pieces] for pieces in lists]
    n_figures = sum(map(sum, figures))
    n_names = sum(map(len, figures)) - n_figures
    n_following = sum(now and not before for own in figures for before, now in pairwise(own))
    return n_figures > 0 and n_following >= 0.9 * n_figures and 3 * n_following >= n_names


def _check_items(lists: list[list[str]], options: Options) -> None:
    """Ask if the cut leaves punctuation as an item, or leaves every cell whole."""
    names = [name for items in lists for name in items]
    shorthand = [n for n in dict.fromkeys(names) if refers_back(n) and n not in (options.na or ())]
    if shorthand and options.na != frozenset() and not options.synonyms:
        raise QuestionError(
            f"'{shorthand[0]}' stands for an earlier prescription, whose items it does not list. "
            "It is best written out.",
            {"To count it as no item": {"na": ",".join(shorthand)}, "To keep it": {"na": NONE}},
        )
    if options.separator is not None:
        return
    stray = [name for name in names if not any(character.isalnum() for character in name)]
    if 10 * len(stray) > len(lists):
        raise QuestionError(
            f"'{stray[0]}' would be an item.",
            {"If it separates items": {"separator": stray[0]}, "If it is one": {"raw_items": True}},
        )
    if mark := other_separator(lists):
        raise QuestionError(
            f"Few cells or none have a usual separator, but many have '{mark}'.",
            {
                "If that separates items": {"separator": "space" if mark == " " else mark},
                "If each cell is one item": {"separator": NONE},
            },
        )


def _check_titles(lists: list[list[str]]) -> None:
    """Refuse samples that take several lines, of which the first is a name."""
    uses = Counter(name for items in lists for name in items)
    is_title = [len(items) == 1 and uses[items[0]] == 1 for items in lists]
    are_many = sum(is_title) >= max(_FEWEST_TITLES, len(lists) / 5)
    if are_many and any(is_title[:2]) and not any(map(all, pairwise(is_title))):
        raise InputError(
            "Its samples seem to take several lines each, under a name. Put each on one line, with "
            f"a tab after the name. If every line is a sample, use {option(layout='baskets')}."
        )


def other_separator(lists: list[list[str]]) -> str | None:
    """Find an unusual mark that seems to part the items, in cells that the usual leave whole."""
    if 10 * sum(len(items) > 1 for items in lists) > len(lists):
        return None
    names = [name for items in lists for name in items]
    for mark in _OTHER_SEPARATORS:
        parts = [name.split(mark) for name in names]
        if _recombine(parts) or (names and all(len(own) > 1 for own in parts) and mark in "/ "):
            return mark
    return None
