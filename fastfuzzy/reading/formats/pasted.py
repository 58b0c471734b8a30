"""A matrix as people paste it from MATLAB, NumPy or R: its source, or what is printed."""

from decimal import Decimal

from ...core.patterns import regex
from .source_code import rows_in_code
from .word_lists import rows_in_lists

CODE_START = regex(r"\s*(?:\w+ *(?:[=＝:：]|<-)|[\[{(（［])")
_BARE = regex(r"(?:[-+/\d.eE]+ [-+/\d .eE]+;\n)++[-+/\d .eE;]*\s*")
_PRINTED = regex(
    r"\s*(?:>>.*\s+)?\w+ *=(?: *\d+[×x]\d+.*)?\n\s*(?:(?P<factor>[\d.]+e[-+]\d+) \*\n)?"
    r"(?P<blocks>(?s:.*?))(?:>>\s*)?"
)
_BLOCK_HEAD = regex(r"(?m)^ *(?:Columns? \d.*|列 \d.*|\d[\d 至]*列 *)$")
_R_HEAD = regex(r"\s*\[,1\][][,\d ]*\n(?: *\[\d+,\].*\s*)+$")
_R_PLACES = regex(r"\[(?:,\d+|\d+,)\]")
_NUMBER = regex(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+|/[1-9]\d*)?|NaN")


def as_plain_rows(text: str, name: str | int | None) -> str:
    """Give a pasted matrix as lines of numbers, and any other text as it is."""
    if _BARE.fullmatch(text):
        return text.replace(";", "")
    if printed := _PRINTED.fullmatch(text):
        return _from_window(printed["blocks"], Decimal(printed["factor"] or 1)) or text
    if _R_HEAD.match(text):
        return _R_PLACES.sub("", text).lstrip()
    if not (CODE_START.match(text) or "[" in text or "matrix}" in text):
        return text
    return rows_in_code(text, name) or rows_in_lists(text) or text


def _from_window(printed: str, factor: Decimal) -> str | None:
    """Join the blocks of columns, and apply the common factor."""
    blocks = [block.strip().split("\n") for block in _BLOCK_HEAD.split(printed) if block.strip()]
    if len(set(map(len, blocks))) != 1:
        return None
    rows = [" ".join(parts).split() for parts in zip(*blocks, strict=True)]
    if not all(_NUMBER.fullmatch(cell) for row in rows for cell in row):
        return None
    return "\n".join(" ".join(f"{_value(cell) * factor:f}" for cell in row) for row in rows)


def _value(cell: str) -> Decimal:
    numerator, _, denominator = cell.partition("/")
    return Decimal(numerator) / Decimal(denominator or 1)
