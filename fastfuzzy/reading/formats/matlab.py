"""A matrix as people paste it from MATLAB or NumPy: its source, or what is printed."""

import re
from decimal import Decimal

from ...core.errors import InputError, QuestionError
from ...core.patterns import regex
from .content import chosen

_NUMBERS = r"[-+/\d\s.,;eE]|NaN"
_LITERAL = regex(rf"(?:\b(?P<name>\w+) *= *)?\[(?P<cells>(?:{_NUMBERS})++)\](?P<turned>\.?')?")
_NUMPY = regex(
    r"\s*(?:\w+ *= *)?(?:[\w.]+\()?\["
    r"(?P<rows>(?:\s*\[(?:[-+\d\s,eE]|\.(?!\.)|nan)++\]\s*,?)++)\s*\]\)?\s*"
)
_BARE = regex(r"(?:[-+/\d.eE]+ [-+/\d .eE]+;\n)++[-+/\d .eE;]*\s*")
_COMMENT = regex(r"%.*")
_CONTINUATION = regex(r"\.\.\..*\n")
_HOUSEKEEPING = regex(r"\b(?:clc|clear|close|format)\b[ \w]*|>>|[;,\s]")
_ASSIGNMENT = regex(r"(?m)^(?:>>|clc\b.*?|clear\b.*?)? *\w+ *= *\[")
_PRINTED = regex(
    r"\s*(?:>>.*\s+)?\w+ *=(?: *\d+[×x]\d+.*)?\n\s*(?:(?P<factor>[\d.]+e[-+]\d+) \*\n)?"
    r"(?P<blocks>(?s:.*?))(?:>>\s*)?"
)
_BLOCK_HEAD = regex(r"(?m)^ *(?:Columns? \d.*|列 \d.*|\d[\d 至]*列 *)$")
_NUMBER = regex(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|NaN")


def as_plain_rows(text: str, name: str | int | None) -> str:
    """Give a pasted matrix as lines of numbers, and any other text as it is."""
    if _BARE.fullmatch(text):
        return text.replace(";", "")
    if printed := _PRINTED.fullmatch(text):
        return _from_window(printed["blocks"], Decimal(printed["factor"] or 1)) or text
    if "[" not in text:  # Spare an ordinary table the search for matrices.
        return text
    if nested := _NUMPY.fullmatch(text):
        rows = (row.replace("\n", " ") for row in re.findall(r"\[([^][]*)\]", nested["rows"]))
        text = f"[{';'.join(rows)}]".replace("nan", "NaN")
    code = _CONTINUATION.sub(" ", _COMMENT.sub("", text))
    literals = list(_LITERAL.finditer(code))
    is_alone = len(literals) == 1 and not _HOUSEKEEPING.sub("", _LITERAL.sub("", code))
    if is_alone:
        return _from_source(literals[0])
    by_name = {literal["name"]: literal for literal in reversed(literals) if literal["name"]}
    if not by_name or not _ASSIGNMENT.search(code):
        return text
    if name is None:
        raise QuestionError(
            "It is MATLAB code, which is not run.",
            {f"For {name} as it is first typed": {"sheet": name} for name in sorted(by_name)},
        )
    return _from_source(by_name[chosen(sorted(by_name), name, "matrix")])


def _from_source(literal: re.Match[str]) -> str:
    lines = re.split(r"[;\n]", literal["cells"].replace(",", " "))
    rows = [line.split() for line in lines if line.strip()]
    if len(set(map(len, rows))) > 1:
        odd = next(k for k, row in enumerate(rows, 1) if len(row) != len(rows[0]))
        raise InputError(f"Row {odd} of the matrix has not the {len(rows[0])} numbers of row 1.")
    return "\n".join(map(" ".join, zip(*rows, strict=True) if literal["turned"] else rows))


def _from_window(printed: str, factor: Decimal) -> str | None:
    """Join the blocks of columns, and apply the common factor."""
    blocks = [block.strip().split("\n") for block in _BLOCK_HEAD.split(printed) if block.strip()]
    if len(set(map(len, blocks))) != 1:
        return None
    rows = [" ".join(parts).split() for parts in zip(*blocks, strict=True)]
    if not all(_NUMBER.fullmatch(cell) for row in rows for cell in row):
        return None
    return "\n".join(" ".join(f"{Decimal(cell) * factor:f}" for cell in row) for row in rows)
