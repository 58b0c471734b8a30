"""A matrix as people paste it from MATLAB, NumPy or R: its source, or what is printed."""

from decimal import Decimal

from ...core.errors import QuestionError
from ...core.patterns import regex
from .content import chosen
from .source_code import rows_in_code
from .word_lists import rows_in_lists

CODE_START = regex(r"\s*(?:\w+ *(?:[=＝:：]|<-)|[\[{(（［])")
_BARE = regex(r"(?:[-+/\d.eE]+ [-+/\d .eE]+;\n)++[-+/\d .eE;]*\s*")
_WINDOW_START = regex(r"\s*(?:>>|octave:\d+>|\w+ *=)")
_PROMPT_LINE = regex(r"(?m)^ *(?:>>|octave:\d+>).*\n?")
_TYPED = regex(r"(\w++) *= *\[")
_VARIABLE = regex(r"(?m)^ *(\w+) *=(?: *\d+[×x]\d+.*)? *\n")
_FACTOR = regex(r"\s*([\d.]+e[-+]\d+) \*\n")
_BLOCK_HEAD = regex(r"(?m)^ *(?:Columns? \d.*|列 \d.*|\d[\d 至]*列 *)$")
_R_HEAD = regex(r"\s*\[,1\][][,\d ]*\n(?: *\[\d+,\].*\s*)+$")
_R_PLACES = regex(r"\[(?:,\d+|\d+,)\]")
_NUMBER = regex(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+|/[1-9]\d*)?|NaN")


def as_plain_rows(text: str, name: str | int | None) -> str:
    """Give a pasted matrix as lines of numbers, and any other text as it is."""
    if _BARE.fullmatch(text):
        return text.replace(";", "")
    printed = _printed_matrices(text)
    if printed and (name in printed or printed.keys() >= set(_TYPED.findall(text))):
        return _one_of(printed, name)
    if _R_HEAD.match(text):
        return _R_PLACES.sub("", text).lstrip()
    if not (CODE_START.match(text) or "[" in text or "matrix}" in text):
        return text
    return rows_in_code(text, name) or rows_in_lists(text) or text


def _printed_matrices(text: str) -> dict[str, str]:
    """Give the rows of each variable that a command window shows, as it last stood."""
    if not _WINDOW_START.match(text):
        return {}
    before, *parts = _VARIABLE.split(_PROMPT_LINE.sub("", text))
    shown = {name: _from_window(body) for name, body in zip(parts[::2], parts[1::2], strict=True)}
    return {} if before.strip() else {name: rows for name, rows in shown.items() if rows}


def _one_of(printed: dict[str, str], name: str | int | None) -> str:
    if name is not None:
        return printed[chosen(list(printed), name, "matrix")]
    if len(printed) > 1:
        readings = {f"For {each}": {"sheet": each} for each in printed}
        raise QuestionError("It shows several matrices.", readings)
    return next(iter(printed.values()))


def _from_window(printed: str) -> str | None:
    """Join the blocks of columns, and apply the common factor."""
    factor = Decimal(1)
    if common := _FACTOR.match(printed):
        factor = Decimal(common[1])
        printed = printed[common.end() :]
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
