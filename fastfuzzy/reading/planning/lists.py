"""Cells that hold lists: which column has them, and what separates their items."""

import re
from collections import Counter, defaultdict
from itertools import islice, pairwise

from ...core.cells import LIST_MARK, number_of
from ...core.errors import QuestionError, listed, option
from ...core.patterns import regex
from ...core.report import Text
from ..column import Cells
from ..headings import suggests
from ..items.doses import DIRECTIONS, HAN, has_bare_doses, is_figure, refers_back, shows_padding
from ..items.joiners import JOINERS, joiners_among
from ..items.splitting import HEAD, SEPARATORS, has_separator, items_of, parts_of
from ..items.unseparated import item_pattern
from ..options import NONE, Options
from ..plan import Splitting
from .draft import Draft
from .holdings import holds_dates, holds_flags, holds_words, is_headed_as_id, is_plainly_an_id
from .privacy import private_reason

_MOST_OFFERED = 12
_SPACES = " ", "\u3000"
_SPACED = regex(rf"[\d{HAN}]\s+[\d{HAN}]")
_THOUSANDS = regex(r"(?<=\d),(?=\d{3}(?!\d))")
_OTHER_SEPARATORS = "<br>", "<br/>", "<br />", *"/-&·•*+_: \\.#~^@"


def holds_lists(cells: Cells) -> bool:
    """Tell a column whose cells often list several things that recur."""
    if cells.words is None or cells.levels or holds_flags(cells):
        return False
    if suggests(cells.name, "remark", "contact") or holds_dates(cells):
        return False
    sample = cells.sample
    if any(LIST_MARK in word for word in sample) or item_pattern(sample):
        return True
    if all(number_of(word, ",") is not None for word in sample):
        return False
    # The commas of "$5,000 to $9,999" separate nothing.
    sample = [
        word if re.fullmatch(r"[\d,]+", word) else _THOUSANDS.sub("", word) for word in sample
    ]
    if 3 * sum(has_separator(word) or bool(_SPACED.search(word)) for word in sample) < len(sample):
        return False
    lists = items_of(sample)
    places = defaultdict(list)
    for items in lists:
        for k, name in enumerate(items):
            places[name].append(k)
    n_recurring = sum(len(own) for own in places.values() if len(own) > 1)
    recur = n_recurring > 0 and (5 * n_recurring >= sum(map(len, lists)) or _are_names(lists))
    is_mixed = len(set(map(len, lists))) > 1 or any(len(set(own)) > 1 for own in places.values())
    return 3 * sum(len(items) > 1 for items in lists) >= len(lists) and recur and is_mixed


def _are_names(lists: list[list[str]]) -> bool:
    """Tell items from the clauses of sentences, by their length."""
    names = [name for items in lists for name in items]
    n_long = sum(len(name.split()) > 3 or len(re.findall(f"[{HAN}]", name)) > 6 for name in names)
    return 4 * n_long <= len(names)


def find_lists(draft: Draft) -> tuple[int, ...]:
    """Find the column of lists; none if the table is wide."""
    is_given = draft.options.layout is not None
    free = draft.chosen or draft.free
    lists = [k for k in free if holds_lists(draft.cells(k))]
    others = [k for k in free if k not in lists and not is_headed_as_id(draft.cells(k))]
    others = [k for k in others if not suggests(draft.cells(k).name, "remark")]
    values = [k for k in others if not holds_words(draft.cells(k))]
    if not lists and (alone := _only_column(draft, others)) is not None:
        return (alone,)
    n_worded = len(lists) + len(others) - len(values)
    if not is_given and (not lists or len(values) > max(3, n_worded)):
        return ()
    names = [draft.grid.called(k) for k in lists or others]
    readings = {f"For {name}": {"items": name} for name in names[:_MOST_OFFERED]}
    if not is_given:
        readings["If each column is a variable"] = {"layout": "wide"}
    if len(lists) != 1:
        raise QuestionError("Several columns could hold the items.", readings)
    if not is_given and any(holds_flags(draft.cells(k)) for k in values):
        raise QuestionError("It has both lists and columns of yes or no.", readings)
    name = names[0]
    reading = Text(
        f"The items are in {name}: it holds lists.", f"条目位于 {name}：其单元格为列表。"
    )
    draft.decide(reading, items=name)
    return tuple(lists)


def _only_column(draft: Draft, places: list[int]) -> int | None:
    """Find the one column that is left for the items, even if none of them comes twice."""
    if draft.options.layout is not None and len(places) == 1:
        return places[0]
    places = list(islice((k for k in places if not _is_idle(draft.cells(k))), 2))
    if len(places) != 1:
        return None
    cells = draft.cells(places[0])
    if cells.words is None or cells.levels or holds_flags(cells):
        return None
    if draft.options.id == NONE and is_plainly_an_id(cells):
        return None
    is_text = holds_words(cells) or any(map(has_separator, cells.sample))
    lists = items_of(cells.sample)
    are_items = _are_names(lists) or _other_separator(lists) not in (None, " ")
    return places[0] if is_text and are_items else None


def _is_idle(cells: Cells) -> bool:
    if holds_dates(cells) or suggests(cells.name, "remark", "person"):
        return True
    return private_reason(cells) is not None and not any(map(has_separator, cells.sample))


def plan_splitting(draft: Draft, items: tuple[int, ...], *, is_long: bool) -> Splitting:
    """Decide how the items' cells are cut and cleaned."""
    options = draft.options
    columns = [draft.cells(k) for k in items]
    sample = [word for cells in columns for word in cells.sample]
    if options.separator is not None:
        marks = () if options.separator == NONE else (options.separator,)
        splitting = Splitting((*marks, LIST_MARK), is_padded=options.separator != " ")
    elif is_long and not any(map(holds_lists, columns)):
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

    if _are_headed(sample):
        splitting = splitting._replace(is_headed=True)
        reading = Text("What stands before each list's colon is no item.", "冒号前的名称不是条目。")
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
    used = [mark for mark in SEPARATORS if any(mark in word for word in sample)]
    is_separated = any(map(has_separator, sample))
    if not is_separated:  # One may yet come in a later row.
        everything = "\0".join(word for cells in columns for word in cells.as_text[1])
        is_separated = has_separator(everything)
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


def _are_spaced(cells: list[str]) -> bool:
    return any(map(_SPACED.search, cells)) or _recombine([cell.split() for cell in cells])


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
            f"'{shorthand[0]}' stands for an earlier prescription, whose items it does not list.",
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
    if mark := _other_separator(lists):
        raise QuestionError(
            f"Few cells or none have a usual separator, but many have '{mark}'.",
            {
                "If that separates items": {"separator": "space" if mark == " " else mark},
                "If each cell is one item": {"separator": NONE},
            },
        )


def _other_separator(lists: list[list[str]]) -> str | None:
    """Find an unusual mark that seems to part the items, in cells that the usual leave whole."""
    if 10 * sum(len(items) > 1 for items in lists) > len(lists):
        return None
    names = [name for items in lists for name in items]
    for mark in _OTHER_SEPARATORS:
        parts = [name.split(mark) for name in names]
        if _recombine(parts) or (names and all(len(own) > 1 for own in parts) and mark in "/ "):
            return mark
    return None
