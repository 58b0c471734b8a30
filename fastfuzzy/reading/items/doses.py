"""The names in a piece of a prescription, without its doses, notes and directions."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...core.cells import DASHES, HALF_WIDTH, MISSING_WORDS
from ...core.patterns import regex

OPENING = r"(（\[［【{｛〔〖"
CLOSING = r")）\]］】}｝〕〗"
HAN = "\u3400-\u9fff"
NOTHING = MISSING_WORDS | DASHES | {"", "...", "…", "……"}
_HIDDEN = "\0"

_INNERMOST = regex(f"[{OPENING}][^{OPENING}{CLOSING}]*[{CLOSING}]")
_HAS_HAN = regex(f"[{HAN}]")
_FIGURE = r"\d+(?:\.\d+)?(?:/\d+(?:\.\d+)?)?"
_DIGIT = "[一二三四五六七八九]"
_NUMERAL = rf"(?:{_DIGIT}百(?:{_DIGIT}?十)?{_DIGIT}?|{_DIGIT}?十{_DIGIT}?|{_DIGIT}{{1,2}}|[半两百])"
_TO = r"\s*[-~〜—–至到或]\s*"
_WEIGHTS = "千克|毫克|毫升|[钱錢]匕?|[克两兩枚]"
_MEASURES = "(?:[分斤升合斗铢个片只条粒茎根段把握撮匙寸尺张对支袋包具厘字盏颗]|方寸匕)"
# These are doses only after a figure, and at the end of an item: 1大把, 7朵, 2鸡子大.
_ODD_MEASURES = (
    rf"[大小方数]?(?:{_WEIGHTS}|{_MEASURES}|[块株挺荚料裹头瓣束杯截石份滴朵叶丛碗尾匕掬])半?许?"
    rf"|[{HAN}]{{0,2}}[子豆指枣][大许]"
)
_LATIN = (
    r"(?:[mkµμ]?g|mcg|m[lL]|I?U|iu|units?|puffs?|mEq|mmol|grams?"
    rf"|(?<=[{HAN}]\d)G|(?<=[{HAN}]\d\d)G)(?![A-Za-z\d])"
)
_EACH = r"/(?:[日天剂付次]|(?:d|day|dose|kg)\b)|(?i: (?:oral )?(?:tab|tablet|cap|capsule)s?\b)"
_DIRECTION = "(?:[先后後包另久同][煎下炖]|烊化|[冲兑吞泡焗]服|[打捣]碎|研[末粉]|[绵布]裹|煎汤代水)"
PREPARATION = f"(?:{_DIRECTION}|去[皮心节核芦尖毛足翅]+|[酒醋盐蜜姜]?[炙炒洗]|[切擘碎炮熬])"
_WITH_DIRECTION = regex(rf"[\^<]?{_DIRECTION}>?")
# The first group holds herbs whose names would pass for amounts. Words such as 十分 and 两寸 also
# start symptoms, so an amount in words and those measures is a dose only at the end of an item.
_DOSE = regex(
    rf"(三七|百合)|[-:各约]?\s*(?:"
    rf"(?<![A-Z\d])(?<!\d\.){_FIGURE}(?:\s*(?:g|克)?{_TO}{_FIGURE})?\s*"
    rf"(?:{_LATIN}|{_WEIGHTS}|{_MEASURES}(?![钟以月]))(?:半(?![夏枝边])|\s*[*×x]\s*\d+|{_EACH})?\.?"
    rf"|(?<![A-Za-z\d.]){_FIGURE}(?:{_TO}{_FIGURE})?(?:{_ODD_MEASURES})$"
    rf"|{_NUMERAL}(?:(?:{_WEIGHTS}|{_MEASURES})?{_TO}{_NUMERAL})?"
    rf"(?:{_WEIGHTS}|{_MEASURES}(?=半?\s*{PREPARATION}*$))"
    rf"(?:{_NUMERAL}(?:{_WEIGHTS}|{_MEASURES}))*(?:半(?![夏枝边]))?"
    rf"|(?<=[{HAN}]{{2}})[两钱]半(?![夏枝边])"
    rf"|(?:等分|等份|适量|少许|不[拘以]多少)\s*$)"
)
_HOW_OFTEN = (
    r"q\d+h|qd|od|bi?d|tid|tds|qid|qds|qn|qhs|prn|po|nocte|mane"
    r"|(?:once |twice )?(?:daily|nightly|weekly|a day)"
)
_WHEN = "at (?:night|bedtime)|in the (?:morning|evening)|as needed|(?:with|before|after) meals"
_NO_ITEM = (
    "无|以上[都均皆](?:没有|无|不是)"
    "|(?i:none( reported| of the above)?|nil( known)?|none known"
    "|no (symptoms|comorbidities|known .*))"
)
_HOW_TAKEN = (
    rf"(?i:(?:{_HOW_OFTEN}|{_WHEN})\b ?)+|(?:共|每?日|[×x*])?\s*(?:\d+|{_NUMERAL})\s*[剂付帖].*"
    r"|水煎.*|(?:早晚)?分?(?:.次)?温?服|[继续]服|每?[日周].次.*|代煎|[为作]引|忌.*|留针.*"
    "|平补平泻|[补泻]法|.*疗程"
)
_WHEN_LAST = regex(r"(?i)(?<=\w)(?: (?:bi?d|tid|tds|qid|qds|qd|qhs|prn|nocte|mane|as needed))+$")
_ANOTHER = regex(r"(?:and|plus)\b|[&+/]")
THOUSANDS_MARK = regex(rf",(?<=\d,)(?=\d{{3}}(?:,\d{{3}})? ?{_LATIN})")
"""The comma of `1,000 mg`."""
_NO_NAME = regex(
    rf"{PREPARATION}+|{_NO_ITEM}|{_HOW_TAKEN}|[各或至破包]|(?:出自|—*)《.*》|\d+岁|\d\d?[.)]"
)
_FORMULA_NAME = regex(
    r"^[^:]*(?:[汤散丸饮方]|加减|加味|组成|[主配取选]穴|[主次兼]症|[君臣佐使]药):"
)
_DENIED = regex(r"(?i).+(?:\((?:-|—|无|否|阴性|no)\)|[:=]\s*(?:0|0\.0+|-|无|否|阴性|no))")
_AFFIRMED = regex(r"(?i)(?<=.)\s*(?:\((?:\++|yes)\)|[:=]\s*(?:\++|有|是|阳性|yes))$")
_COUNTED = regex(rf"^\d\d?[.)]\s*(?=[{HAN}A-Za-z])|^[-*] |^[•·] ?|^\d+ ?[x×] | [x×] ?\d+$")
_SIDE = regex(r"(?i)(?<=.) ?\((?:(?:bi|uni)lateral(?:ly)?|left|right|both(?: sides)?)\)$")
_WRITE_IN = regex(r"(?i)(other|其[他它])\s*[:〖(].*")
_AFTER_COLON = regex(rf"(?:(?<=[{HAN}]) |(?<=\D)\s*[:=]\s*){_FIGURE}$")
_PADDED = regex(rf"(?<![{HAN}])[{HAN}](?:\s+[{HAN}](?![{HAN}]))+")
_LONE_PREFIX = regex(rf"(?<![{HAN}])([生熟炒炙制製焦煅炮法土川怀淮云杭北南广])\s+(?=[{HAN}])")
GAP = regex(rf"(?<!^\d)\s+(?=(?:\d\d?\.)?[{HAN}])(?!(?:{_WEIGHTS}|{_MEASURES})(?![{HAN}]))")
"""Space before a Chinese word that is no unit."""
_IN_GRAMS = regex(rf"([{HAN}]+)\d+(?:\.\d+)?[g克]")
_COURSE = regex(rf"(?<=[{HAN}gG])\s*[×x*共]?\d+[剂付帖]$")
# A figure before 级 or the like is part of a name: 高血压3级.
_NUMBERED = regex(
    rf"(\D*[{HAN}])\s*[*×x-]?\s*{_FIGURE}(?:{_TO}{_FIGURE})?"
    rf"|(\D*[{HAN}]{{2}}){_FIGURE}(?:{_TO}{_FIGURE})?(?:%|(?![级型期号度类次])[{HAN}]{{1,3}})"
)
_RUN_ON = regex(rf"(?:[{HAN}]+{_FIGURE}){{2,}}")
DIRECTIONS = regex(
    rf"[。；;\n]\s*(?:(?:[上右](?:[药件为锉剉研]|㕮咀|{_NUMERAL}味)|每服|共[为研]).*"
    r"|(?:[用制]法|煎?服法|功[效用]|主治)[:：][^；;\n]*)"
)
"""Sentences after a list, which say how it is made, taken or used."""
DENIALS = regex(
    rf"(?:否认|未见|不伴|\b[Dd]enies )(?![:：])[^，。；;\n]*"
    rf"|(?<=[，。；])无(?!花果|名异|患子)[{HAN}]{{2,}}、[^，。；\n]*"
)
"""A clause of case notes, which denies all that it lists."""
_AND_SO_ON = regex(rf"(?<=[{HAN}]{{2}})(?<![不中相平均对])等(?:药物?|症状?)?$|^等+$|(?:^| )etc\.?$")


def outside_brackets(text: str) -> str:
    """Blank out every closed bracket, nested ones too, keeping all positions."""
    while True:
        text, n = _INNERMOST.subn(lambda match: _HIDDEN * len(match[0]), text)
        if not n:
            return text


def names_in(piece: str) -> list[str]:
    """Give the names in a piece of a list: `川芎（6克）阿胶` has two."""
    if (dosed := _IN_GRAMS.fullmatch(piece)) and (names := _names_alone(dosed[1])):
        return list(names)
    return _names_in(piece)


@lru_cache(maxsize=2**12)
def _names_alone(piece: str) -> tuple[str, ...]:
    return tuple(_names_in(piece + "1g"))  # A herb comes with many doses, and is cleaned once.


def _names_in(piece: str) -> list[str]:
    text = _FORMULA_NAME.sub("", piece.translate(HALF_WIDTH).strip())
    if _NO_NAME.fullmatch(text) or _DENIED.fullmatch(text):
        return []
    if write_in := _WRITE_IN.fullmatch(text):  # What follows is free text, and may name people.
        return [write_in[1]]
    text = _COUNTED.sub("", _SIDE.sub("", _AFFIRMED.sub("", text)))
    text = _WITH_DIRECTION.sub("()", _COURSE.sub("", text))
    visible = outside_brackets(text)
    # In Latin script, brackets with no figure are part of a name: "liquor (appetizer)".
    is_name = not _HAS_HAN.search(text) and not re.search(rf"[{OPENING}][^{CLOSING}]*\d", text)
    if not (is_name and visible.strip(_HIDDEN)):
        text = re.sub(f"[{OPENING}].*|[{CLOSING}]", _HIDDEN, visible)
    parts = [
        " ".join(part.split())
        for run in re.split(f"[{_HIDDEN}①-⑳]", text)
        for part in _DOSE.sub(lambda match: match[1] or _HIDDEN, run).split(_HIDDEN)
    ]
    if not _HAS_HAN.search(text):
        parts = _before_directions(parts, text)
    names = [_AND_SO_ON.sub("", _AFTER_COLON.sub("", part)).strip(" :") for part in parts]
    return [name for name in names if name not in NOTHING and not _NO_NAME.fullmatch(name)]


def _before_directions(parts: list[str], text: str) -> list[str]:
    """In Latin script, what follows a drug's dose says how it is taken."""
    if any(parts[:-1]) and _DOSE.search(text) and not _ANOTHER.match(parts[-1]):
        parts = parts[:-1]
    return [_WHEN_LAST.sub("", part) for part in parts]


def unpadded(piece: str) -> str:
    """Close up a name that was spread out to line up with longer ones: `黄 芪`, `炒  白术`."""
    piece = _PADDED.sub(lambda match: "".join(match[0].split()), piece)
    return _LONE_PREFIX.sub(r"\1", piece)


def shows_padding(cell: str) -> bool:
    """Tell single characters that are spread out before a dose, and so are one name."""
    return any(_DOSE.match(cell, match.end()) for match in _PADDED.finditer(cell))


def refers_back(name: str) -> bool:
    """Tell shorthand for an earlier prescription: `同上`, `上方加黄芪`."""
    return bool(re.fullmatch("同[上前]|守[上前原]?方.*|[上前原]方([加去减继].*)?", name))


def is_figure(piece: str) -> bool:
    """Tell a number or a range on its own."""
    return bool(re.fullmatch(f"{_FIGURE}(?:{_TO}{_FIGURE})?", piece))


def is_quantity(piece: str) -> bool:
    """Tell a number on its own, or a unit."""
    return is_figure(piece) or bool(re.fullmatch(f"{_LATIN}|{_WEIGHTS}|{_MEASURES}", piece))


def has_bare_doses(lists: Sequence[Sequence[str]]) -> bool:
    """Tell `黄芪30、当归10` from `症状1、症状2`, where one name takes many numbers."""
    stems: set[str] = set()
    for names in lists:
        numbered = {name: stem for name in _run_apart(names) if (stem := _stem(name)) != name}
        if len(set(numbered.values())) < len(numbered):
            return False
        stems.update(numbered.values())
    return len(stems) > 1


def names_before_numbers(piece: str) -> list[str]:
    """Give the names in a piece whose doses may have no unit, or an unknown one."""
    return list(map(_stem, _run_apart(names_in(piece))))


def _stem(name: str) -> str:
    match = _NUMBERED.fullmatch(name)
    return match[1] or match[2] if match else name


def _run_apart(names: Sequence[str]) -> Iterator[str]:
    """Cut `黄芪30当归10` in two."""
    for name in names:
        yield from re.findall(rf"[{HAN}]+{_FIGURE}", name) if _RUN_ON.fullmatch(name) else [name]
