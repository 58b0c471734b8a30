"""What one cell means."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import Any

from .patterns import regex

HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: " ", 0xA0: " "}

MISSING_WORDS = frozenset(
    "NA N/A n/a na NaN nan NAN NULL null <NA> ? ？ -- --- —— . / unknown Unknown UNK "
    "缺失 未记录 未提及 不详 未知 未测 不适用 不知道 不清楚 (跳过) #N/A #DIV/0! #VALUE! #REF! "
    "#NAME? #NUM! #NULL! #SPILL! #CALC!".split()
) | {
    spell(phrase)
    for phrase in (
        "not applicable|doesn't apply|does not apply|n.a.|not available|don't know|refused|missing"
        "|not recorded|not reported|no answer|prefer not to say|prefer not to answer"
    ).split("|")
    for spell in (str.lower, str.capitalize, str.title, str.upper)
}
NONE = "none"
"""The value of an option that names no column, code or mark."""
LIST_MARK = "\x02"
"""What follows each item, in a cell that came as a list and not as text."""
DASHES = frozenset("- － – — −".split())
_FRACTIONS = frozenset("½⅓¼⅕⅙⅐⅛⅑⅔¾⅖⅗⅘")  # What Word makes of 1/2
TICKS = frozenset("√ ✓ ✔ ☑ ✅ ● ☒ ■".split())
CROSSES = frozenset("x × ✗ ✘ ○".split())
_GRADE_WORDS = (
    "no n false f absent none neg negative unchecked (-) (空) 否 无 無 没有 不是 阴性 never 从不 "
    "☐ □ 未选中 not_selected not_at_all 完全不会",
    "yes y true t present pos positive 是 有 阳性 checked + (+) * mild 轻 轻度 rarely 很少 偶尔 "
    "选中 selected several_days 好几天 " + " ".join(TICKS),
    "++ moderate 中 中度 sometimes 有时 more_than_half_the_days 一半以上的天数",
    "+++ severe 重 重度 often 经常 nearly_every_day 几乎每天",
    "++++ very_severe 极重 极重度 always 总是",
)
MARKS = {
    word.replace("_", " "): grade
    for grade, words in enumerate(_GRADE_WORDS)
    for word in words.split()
}
_CODE_BEFORE_WORD = regex(r"^[\da-e]\s*[=:.、)-]\s*(?=[^\W\d])")
_QUALIFIED = regex(
    r"[<＜≤]\s*(?P<below>.+)|(?P<limit>.+?)\s*\(?L\)?|[>＞]\s*(?P<above>.+)|(?P<flagged>.+?)\s*[*↑↓]+"
)
_WITH_SPREAD = regex(r"(?P<mean>.+?)\s*(?:±|\+/-)\s*\d[\d.,]*\s*[a-zA-Z*]{0,4}")
_WITH_TAIL = regex(r"(-?\d+(?:\.\d+)?) ?((?:[^\W\d]|[°℃‰])[^\s\d,;、]{0,7}[23]?)")
_UNDETECTED = regex(r"(?i)(n\.?d\.?|未检出|bdl|<lod|<dl)\s*([(（]<?[\d.]+[)）])?")

_NUMBER = {
    decimal: regex(
        rf"[+-]?[$€£¥]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} \u202f']\d{{3}})+)(?:[{decimal}]\d*)?"
        rf"|[{decimal}]\d+)(?:[eE][+-]?\d+)?(?:%| ?[g克元€])?"
    )
    for decimal, group in (".,", ",.")
}
_TIMES_TEN = regex(
    r"(?P<factor>[+-]?\d+(?:[.,]\d+)?) ?[×xX*] ?10"
    r"(?:\^(?P<plain>[+-]?\d+)|(?P<raised>[⁺⁻]?[⁰¹²³⁴-⁹]+))"
)
_LOWERED = str.maketrans("⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "+-0123456789")
_GROUPING = {
    ".": str.maketrans("", "", ", \u202f'%g克元$€£¥"),
    ",": str.maketrans(",", ".", ". \u202f'%g克元$€£¥"),
}

PLAIN_NUMBER = regex(r"-?[0-9]+(\.[0-9]+)?")
_DIGITS = regex("[0-9]+")
_SPACED_CODE = regex(r"^([A-Z]{2,3})[ -](\d\d?)$")  # LI 4 and LI-4 are LI4.
_MOST_DIGITS = 24

_COLLECTIONS = list, tuple, set, frozenset
_DATE = regex(r"\d{1,4}([-/.年])\d{1,2}(\1|月)\d{1,4}日?([ T].*)?|\d\d?:\d\d(:\d\d)?|\d\d-\d\d .*")
SAS_ZERO = 16.0**-65  # What pandas makes of 0 in a SAS transport file: 5.4e-79


def text_of(cell: Any) -> str:
    """Give a cell as a spreadsheet would show it, without surrounding space."""
    if isinstance(cell, str):
        text = unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b"))
        return text.translate(HALF_WIDTH) if text.isdecimal() and not text.isascii() else text
    if isinstance(cell, _COLLECTIONS) or getattr(cell, "ndim", 0) == 1:
        return "".join(text_of(item) + LIST_MARK for item in cell)
    if cell is None or type(cell).__name__ == "NAType" or cell != cell:
        return ""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return str(int(cell))
    return str(cell)


def number_of(text: str, decimal: str = ".") -> float | None:
    """Read a number written with the given decimal mark, and perhaps with thousands set off."""
    text = text if text.isascii() else text.translate(HALF_WIDTH).replace("−", "-")
    if _NUMBER[decimal].fullmatch(text):
        number = float(text.translate(_GROUPING[decimal]))
        if text.endswith("%"):
            number /= 100
        return 0.0 if math.isclose(number, SAS_ZERO, rel_tol=0.01) else number
    if "10" in text and (power := _TIMES_TEN.fullmatch(text)):  # 2.4×10³
        exponent = power["plain"] or power["raised"].translate(_LOWERED)
        return number_of(f"{power['factor']}e{exponent}", decimal)
    return math.inf if text.lower().lstrip("+-") in ("inf", "infinity", "∞") else None


def amount_of(text: str) -> float | None:
    """Read `0.25`, `0,25`, `25%` or `1/4`. A blank or missing cell is NaN; anything else, None."""
    if not text or text in MISSING_WORDS or text in DASHES:
        return math.nan
    if text in _FRACTIONS:
        return unicodedata.numeric(text)
    top, slash, bottom = text.partition("/")
    numerator = _with_either_mark(top.strip())
    denominator = _with_either_mark(bottom.strip()) if slash else 1
    if numerator is None or not denominator:
        return None
    return numerator / denominator


def _with_either_mark(text: str) -> float | None:
    return number_of(text, "," if re.fullmatch(r"\d+,\d+", text) else ".")


def qualified_number(text: str, decimal: str = ".") -> float | None:
    """Read what a laboratory writes beside a number, or in its place.

    `<0.02` and `0.02L` are half of that limit, `ND` is 0, `>2` is just above 2, and `3.5*` is 3.5.
    """
    if _UNDETECTED.fullmatch(text):
        return 0.0
    match = _QUALIFIED.fullmatch(text)
    if match is None or match.lastgroup is None:
        return None
    number = number_of(match[match.lastgroup], decimal)
    if number is None or not 0 < number < math.inf:
        return None
    if match.lastgroup == "above":
        return math.nextafter(number, math.inf)
    return number if match.lastgroup == "flagged" else number / 2


def mean_of(text: str, decimal: str = ".") -> float | None:
    """Read the first number of `3.5±0.2`, which a letter of significance may follow."""
    match = _WITH_SPREAD.fullmatch(text)
    return number_of(match["mean"], decimal) if match else None


def with_tail(text: str) -> tuple[float, str] | None:
    """Part `12.5 cm` or `3.2ab` into its number and what follows."""
    match = _WITH_TAIL.fullmatch(text)
    return (float(match[1]), match[2]) if match else None


def mark_of(text: str) -> str:
    """Give the spelling under which `MARKS` and `CROSSES` know a word."""
    mark = text.translate(HALF_WIDTH).lower().rstrip("\ufe0f")
    word = _CODE_BEFORE_WORD.sub("", mark)  # 1=Yes, B.轻度
    return word if word in MARKS else mark


def is_mark(text: str) -> bool:
    """Tell a word for yes, no or a grade."""
    return mark_of(text) in MARKS or mark_of(text) in CROSSES


@lru_cache(maxsize=4096)
def is_word(text: str) -> bool:
    """Tell text from a blank, a number, a mark and a missing value."""
    if not text or text in MISSING_WORDS or text in DASHES or is_mark(text):
        return False
    if qualified_number(text) is not None and not text.isalnum():
        return False
    if mean_of(text) is not None:
        return False
    is_fraction = text in _FRACTIONS or re.fullmatch(r"\d+/\d+", text)
    return not is_fraction and number_of(text) is None and number_of(text, ",") is None


def says_absent(text: str) -> bool:
    """Tell an amount of nothing, or one that was returned."""
    amount = MARKS.get(mark_of(text), number_of(text))
    return amount is not None and amount <= 0


def is_date(text: str) -> bool:
    """Tell a date or a time of day."""
    return bool(_DATE.fullmatch(text))


def form_of(text: str) -> str:
    """Give what `P007` and `P12` have in common."""
    return re.sub(r"\d+", "0", text)


def code_of(text: str) -> str:
    """Give the form in which `9` and `9.0`, or `Often` and `often`, are one code."""
    number = number_of(text)
    return mark_of(text) if number is None else text_of(number)


def codes(given: object) -> frozenset[str] | None:
    """Take the value of an option: one code, several, several with commas, or "none"."""
    if given is None:
        return None
    several = given if isinstance(given, _COLLECTIONS) else [given]
    texts = [text_of(code) for code in several]
    if texts == [NONE]:
        return frozenset()
    parts = [part.strip() for text in texts for part in text.split(",")]
    return frozenset(map(code_of, [*texts, *parts]))


def natural_order(name: str | int) -> tuple[bool, float, str, str]:
    """Give the key that sorts numbers by size before any text, and `S2` before `S10`."""
    text = str(name)
    if PLAIN_NUMBER.fullmatch(text):
        return False, float(text), text, type(name).__name__
    return True, 0, _DIGITS.sub(lambda digits: digits[0].zfill(_MOST_DIGITS), text), text


def same_name(name: str) -> str:
    """Give the form in which two spellings of a column's name compare equal."""
    return "".join(name.translate(HALF_WIDTH).casefold().split())


def same_word(word: str) -> str:
    """Give the form in which `Cough` and `cough.` are one. Short codes keep their case."""
    plain = " ".join(word.translate(HALF_WIDTH).split()).rstrip(".") or word
    if plain[-1:].isdigit():
        plain = _SPACED_CODE.sub(r"\1\2", plain)
    return plain.casefold() if len(plain) > 2 else plain


def ends_heading(word: str, heading: str) -> bool:
    """Tell a box's own text, as in the column `Which pies? - Apple`, or just `Apple`."""
    before, found, after = same_word(heading).rpartition(same_word(word))
    return bool(found) and not after and (not before or before.rstrip()[-1] in "-:?_/")
