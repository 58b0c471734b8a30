"""The cells of a basket's row that are no items: its id, and what else is known of the sample."""

import re
from collections import Counter
from contextlib import suppress

from ...core.cells import form_of, is_mark, is_word
from ...core.errors import InputError
from ...core.patterns import regex
from ...core.table import Name
from ..grid import kept_apart, positions
from ..headings import suggests
from ..items.doses import HAN
from ..items.splitting import has_separator
from ..options import NONE, Options
from .basket_signs import STRAY_SHARE, is_series
from .head import filled, outrun_header
from .privacy import are_chinese_names

_LEVEL = regex(r"[^\W\d_]+_?\d")
_TERM = regex(f"[a-z]+|[{HAN}]")
_SEXES = {"男", "女", "M", "F", "male", "female", "Male", "Female"}
_ENOUGH_ROWS = 20  # For a column's items not to keep to it by chance

Sides = dict[int, Name]
"""The cells of a row that are no items, by position, with the names of their columns."""


def sides_of(header: list[str] | None, body: list[list[str]], options: Options) -> Sides:
    """Find the cells that are no items, whether or not the rest turn out to be baskets."""
    sides = _named_sides(header, body, options)
    if _may_start_with_ids(body, options) and _starts_with_ids(header, body, sides):
        sides[0] = header[0] if header else 0
    if sides or header is not None:
        return sides
    return {0: 0} if _starts_with_people(body) or _starts_with_names(body, options) else {}


def unlike_the_items(
    header: list[str] | None, body: list[list[str]], sides: Sides, options: Options
) -> Sides:
    """Find columns such as age and sex, which share neither a cell nor a heading with the items."""
    names = _names_of(header, body)
    columns = {k: own for k in range(len(names)) if k not in sides and (own := _cells_at(body, k))}
    uses = {k: Counter(row[k] for row in body if k < len(row) and row[k]) for k in columns}
    n_columns = Counter(cell for own in columns.values() for cell in own)
    wandering = {cell for cell, n in n_columns.items() if n > 1 and _is_item_like(cell)}
    of_items = [k for k, own in uses.items() if _shares(own, wandering)]
    if not of_items:
        return {}
    items = {cell for k in of_items for cell in columns[k]}
    terms = {term for k in of_items for term in _terms(names[k])}

    is_outrun = header is not None and 2 * sum(any(row[len(header) :]) for row in body) > len(body)
    if header and is_outrun and len(header) > 2 and not is_series(header):
        last = len(header) - 1
        if of_items[0] >= last:  # The last heading stands for all that follow.
            return {k: names[k] for k in columns if k < last}
        if not options.layout and set(_terms(header[last])).isdisjoint(_terms(names[of_items[0]])):
            raise outrun_header(len(header), options)

    def is_beside(k: int) -> bool:
        is_trait = columns[k] <= _SEXES or not any(map(_is_item_like, columns[k]))
        is_full = 2 * uses[k].total() > len(body)
        is_category = is_full and len(body) >= _ENOUGH_ROWS and options.layout is None
        if isinstance(names[k], int) or not names[k]:
            is_name = is_category and 5 * len(columns[k]) > 4 * len(body)
            return (is_trait or is_name) and k < of_items[0]
        return (is_trait or is_category) and terms.isdisjoint(_terms(names[k]))

    return {k: names[k] for k, own in uses.items() if not _shares(own, items) and is_beside(k)}


def _shares(uses: Counter[str], cells: set[str]) -> bool:
    return sum(n for cell, n in uses.items() if cell in cells) > STRAY_SHARE * uses.total()


def _names_of(header: list[str] | None, body: list[list[str]]) -> list[Name]:
    names = kept_apart(header or [])
    return [*names, *range(len(names), max(map(len, body)))]


def _cells_at(body: list[list[str]], position: int) -> set[str]:
    return {row[position] for row in body if position < len(row)} - {""}


def _is_item_like(cell: str) -> bool:
    return is_word(cell) and not is_mark(cell)


def _terms(heading: Name) -> list[str]:
    return _TERM.findall(str(heading).lower())


def _beside_series(header: list[str], body: list[list[str]]) -> list[int]:
    """Give the columns with no number, except one that holds more of the same: a main diagnosis."""
    numbered = [k for k, name in enumerate(header) if name[-1:].isdigit()]
    items = set(filter(_is_item_like, (cell for k in numbered for cell in _cells_at(body, k))))
    others = {k: _cells_at(body, k) for k, name in enumerate(header) if name and k not in numbered}
    return [k for k, own in others.items() if 2 * len(own & items) <= len(own)]


def _named_sides(header: list[str] | None, body: list[list[str]], options: Options) -> Sides:
    """Find the columns that an option or their heading sets apart from the items."""
    names = _names_of(header, body)
    found = [k for k, name in enumerate(names) if _heads_no_items(name)]
    if header is not None and is_series(header):
        found += _beside_series(header, body)
    sides = {k: names[k] for k in found}
    for wanted in *options.set_aside, *options.filtered_on:
        if re.fullmatch(r"-\d+", wanted):  # Counted from each row's own end
            sides[int(wanted)] = int(wanted)
            continue
        with suppress(InputError):  # It is reported, with its option, when the plan looks it up.
            sides |= {k: names[k] for k in positions(wanted, names, "id")}
    return sides


def _heads_no_items(name: Name) -> bool:
    is_other = suggests(name, "id", "name", "person", "contact", "remark", "time", "amount")
    return is_other and not suggests(name, "items")


def _may_start_with_ids(body: list[list[str]], options: Options) -> bool:
    """Ids that are not to name the rows are still no items, unless the layout is given too."""
    if options.id == NONE and options.layout is None:
        return len({row[0] for row in body}) == len(body)
    return options.id is None


def _starts_with_ids(header: list[str] | None, body: list[list[str]], sides: Sides) -> bool:
    if 0 in sides:
        return False
    if header is not None and suggests(header[0], "none"):
        return True
    firsts = [row[0] for row in body]
    others = {cell for row in body for cell in row[1:]} - {""}
    forms = set(map(form_of, firsts))
    n_different = len(set(firsts))
    # A2,B1,C3 are the levels of several factors, unless the first is new in every row.
    are_levels = n_different < len(firsts) and all(map(_LEVEL.fullmatch, {*firsts, *others}))
    is_serial = len(forms) == 1 and n_different > 1 and not are_levels
    if is_serial and others and not forms & set(map(form_of, others)):
        return any(filled(row) != 2 for row in body) or n_different == len(firsts)
    counts = any(firsts == [str(k + start) for k in range(len(body))] for start in (0, 1))
    return counts and len(body) > 4


def _starts_with_people(body: list[list[str]]) -> bool:
    firsts = {row[0] for row in body}
    others = {cell for row in body for cell in row[1:]}
    return firsts.isdisjoint(others) and are_chinese_names(sorted(firsts))


def _starts_with_names(body: list[list[str]], options: Options) -> bool:
    """Tell first cells that never come again, before items that do."""
    firsts = {row[0] for row in body}
    if options.id is not None or len(firsts) < max(len(body), _ENOUGH_ROWS):
        return False
    uses = Counter(
        word for row in body for cell in row[1:] for word in {cell, *cell.split()} if word
    )
    n_recurring = sum(n for n in uses.values() if n > 1)
    are_single = not any(has_separator(first) or " " in first for first in firsts)
    return are_single and firsts.isdisjoint(uses) and 3 * n_recurring > uses.total()
