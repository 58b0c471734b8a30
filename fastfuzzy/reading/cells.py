"""What one cell, or one column name, means."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import Any

HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: " ", 0xA0: " "}

MISSING_WORDS = frozenset(
    "NA N/A n/a na NaN nan NAN NULL null <NA> ? ？ -- --- —— . / unknown Unknown UNK "
    "缺失 不详 未知 未测 #N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL!".split()
)
DASHES = frozenset("- － – — −".split())
TICKS = frozenset("√ ✓ ✔ ☑ ✅ ●".split())
CROSSES = frozenset("x × ✗ ✘ ○".split())
_GRADE_WORDS = (
    "no n false f absent none neg negative unchecked (-) 否 无 無 没有 不是 阴性",
    "yes y true t present pos positive 是 有 阳性 checked + (+) * mild 轻 轻度 " + " ".join(TICKS),
    "++ moderate 中 中度",
    "+++ severe 重 重度",
    "++++",
)
MARKS = {word: grade for grade, words in enumerate(_GRADE_WORDS) for word in words.split()}

_NUMBER = {
    decimal: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group} \u202f']\d{{3}})+)(?:[{decimal}]\d*)?"
        rf"|[{decimal}]\d+)(?:[eE][+-]?\d+)?(?:%| ?[g克])?"
    )
    for decimal, group in (".,", ",.")
}
_GROUPING = {
    ".": str.maketrans("", "", ", \u202f'%g克"),
    ",": str.maketrans(",", ".", ". \u202f'%g克"),
}

_ID_NAME = re.compile(
    r"(?i:id|no\.?|#|nr|index|row|tid|patient|subject|case|sample|record|visit|(.*[ _.-])?name"
    r"|.*[ _.-](id|no\.?)|id[ _.-].*|mrn|u?subjid|participant|respondent"
    r"|(patient|subject|case|sample|record|hospital|user|order|p)[ _]?(id|no|number))"
    r"|.*[a-z\u4e00-\u9fff]I[Dd]|.*(编号|序号|編號|序號|姓名|名称|名稱)"
    r"|(病例|病历|病案|住院|门诊|就诊|处方|患者|样本|订单|登记|学)号|方名|方剂名|病例|编码|患者|病人|样本"
)
_PATIENT_NAME = re.compile(
    r"(?i)patient|subj|participant|respondent|^mrn$|^p_?id$|患者|病人|姓名|病[例历案]"
)
_NO_NAME = re.compile(r"(Unnamed: ?\d+|__index_level_\d+__)?")
_LIST_NAME = re.compile(
    r"(?i:(item|herb|drug|symptom|product|good|basket|ingredient|label|syndrome|prescription)s?"
    r"|formula|class|diagnosis|disease|target|outcome|y)"
    r"|处方|组成|药物组成|方剂组成|药物|中药|药名|药物名称|中药名称|症状|商品|证型|证候|诊断|标签|类别"
)
_AMOUNT_NAME = re.compile(
    r"(?i:dose|dosage|amount|quantity|present|value)[ _]?\d*|([剂用数]量|有无|是否)\d*([(（].*)?"
)
TOTAL_ROW = re.compile(
    r"(?i:(grand )?totals?|sum|mean|average|percent(age)?)[:：]?"
    r"|合计|总计|总和|平均值?|均值|百分比|频[率次数]|构成比"
)


def text_of(cell: Any) -> str:
    """Give a cell as a spreadsheet would show it, without surrounding space."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip().strip("\ufeff\u200b"))
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e16:
        return str(int(cell))
    return str(cell)


def number_of(text: str, decimal: str = ".") -> float | None:
    """Read a number written with the given decimal mark, and perhaps with thousands set off."""
    text = text if text.isascii() else text.translate(HALF_WIDTH).replace("−", "-")
    if _NUMBER[decimal].fullmatch(text):
        return float(text.translate(_GROUPING[decimal])) / (100 if text.endswith("%") else 1)
    return math.inf if text.lower().lstrip("+-") in ("inf", "infinity", "∞") else None


def amount_of(text: str) -> float | None:
    """Read `0.25`, `0,25`, `25%` or `1/4`. A blank or missing cell is NaN; anything else, None."""
    if not text or text in MISSING_WORDS or text in DASHES:
        return math.nan
    top, slash, bottom = text.partition("/")
    parts = [part.strip() for part in (top, bottom if slash else "1")]
    above, below = (number_of(p, "," if re.fullmatch(r"\d+,\d+", p) else ".") for p in parts)
    return above / below if above is not None and below else None


def mark_of(text: str) -> str:
    """Give the spelling under which `MARKS` and `CROSSES` know a word."""
    return text.translate(HALF_WIDTH).lower().rstrip("\ufe0f")


def is_mark(text: str) -> bool:
    """Tell a word for yes, no or a grade."""
    return mark_of(text) in MARKS or mark_of(text) in CROSSES


@lru_cache(maxsize=4096)
def is_word(text: str) -> bool:
    """Tell text from a blank, a number, a mark and a missing value."""
    if not text or text in MISSING_WORDS or text in DASHES or is_mark(text):
        return False
    is_fraction = re.fullmatch(r"\d+/\d+", text)
    return not is_fraction and number_of(text) is None and number_of(text, ",") is None


def is_id_name(name: str) -> bool:
    """Tell a column name that speaks of ids or of the rows' names."""
    return bool(_ID_NAME.fullmatch(name)) and not is_list_name(name)


def is_patient_name(name: str) -> bool:
    """Tell a column name that speaks of who a row is about."""
    return bool(_PATIENT_NAME.search(name))


def is_no_name(name: str) -> bool:
    """Tell an empty column name, or one that pandas wrote for it."""
    return bool(_NO_NAME.fullmatch(name))


def is_list_name(name: str) -> bool:
    """Tell a usual name for a column of items or labels."""
    return bool(_LIST_NAME.fullmatch(name))


def is_amount_name(name: str) -> bool:
    """Tell a usual name for the column beside an item that gives its dose, or says yes or no."""
    return bool(_AMOUNT_NAME.fullmatch(name))


def same_name(name: str) -> str:
    """Give the form in which two spellings of a column's name compare equal."""
    return "".join(name.translate(HALF_WIDTH).casefold().split())


def same_word(word: str) -> str:
    """Give the form in which `Cough` and `cough.` are one. Short codes keep their case."""
    plain = " ".join(word.translate(HALF_WIDTH).split()).rstrip(".") or word
    return plain.casefold() if len(plain) > 2 else plain
