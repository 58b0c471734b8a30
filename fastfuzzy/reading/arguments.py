"""The arguments of `read`, checked and put in the forms that `Options` holds."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, TypeAlias

from fastfuzzy_kernels.information import MAX_GRADES

from ..core.cells import codes
from ..core.errors import InputError, one_of, option, whole, within
from ..core.table import Name
from .conditions import conditions_from
from .items.synonyms import read_synonyms
from .options import (
    DECIMAL_MARKS,
    KINDS,
    LAYOUTS,
    REMEDIES,
    Options,
    Skipping,
)

Columns: TypeAlias = Name | Sequence[Name]
Codes: TypeAlias = str | float | Collection[str | float]
Where: TypeAlias = str | Sequence[str] | Mapping[str, object] | Mapping[int, object]
SkippedRows: TypeAlias = int | str | Sequence[int]

_NAMED_MARKS = {"space": " ", "tab": "\t", "\\t": "\t"}


def options_from(
    kind: str = "discrete", *, skip_rows: SkippedRows | None = None, **given: Any
) -> Options:
    """Check some arguments of `read`. One that is None keeps the default of `Options`."""
    settings = {name: value for name, value in given.items() if value is not None}
    for name, parse in _PARSERS.items():
        if name in settings:
            settings[name] = parse(settings[name])
    options = Options(one_of("kind", kind, KINDS), skipping=Skipping.parse(skip_rows), **settings)
    if options.bins is not None and options.binarize is not None:
        raise InputError(f"Use either {option(bins=...)} or {option(binarize=...)}.")
    if options.layout == "baskets" and options.columns:  # They are those of the items.
        options = replace(options, layout="items", items=options.columns, columns=())
    if options.commonest is not None:  # Then it matters which code means present.
        return replace(options, finds_presence=options.present_from is None)
    return options


def _columns(names: Any) -> list[str]:
    """Take one name or position, or a sequence of them."""
    if isinstance(names, str | Integral):
        return [str(names)]
    return [str(name) for name in names]


def _joined_columns(names: Columns) -> str | None:
    return ",".join(_columns(names)) or None


def _mark(given: str) -> str | None:
    """Take a separator, which may be named because it is hard to type."""
    return _NAMED_MARKS.get(given, given) or None


def _delimiter(given: str) -> str | None:
    mark = _mark(given)
    if mark and len(mark) > 1:
        raise InputError(f"{option(delimiter=given)}: it must be one character, space or tab.")
    return mark


def _bins(given: int) -> int:
    if whole(option(bins=...), given, 2) > MAX_GRADES:
        raise InputError(f"{option(bins=given)}: it can be at most {MAX_GRADES}.")
    return given


def _threshold(given: bool | float) -> float | None:
    if isinstance(given, bool):
        return 0.0 if given else None
    return within(option(binarize=...), given, -math.inf)


# The options that are not listed are taken as they are.
_PARSERS: dict[str, Callable[[Any], object]] = {
    "layout": lambda given: one_of("layout", given, LAYOUTS),
    "items": _columns,
    "id": _joined_columns,
    "amount": _joined_columns,
    "columns": _columns,
    "ignore": _columns,
    "delimiter": _delimiter,
    "decimal": lambda given: one_of("decimal mark", given, DECIMAL_MARKS),
    "na": codes,
    "yes": codes,
    "separator": _mark,
    "synonyms": read_synonyms,
    "bins": _bins,
    "binarize": _threshold,
    "where": conditions_from,
    "commonest": lambda given: whole("commonest", given, 1),
    "missing": lambda given: one_of("remedy for missing cells", given, REMEDIES),
}
