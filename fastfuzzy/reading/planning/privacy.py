"""Columns that must reach no output unless an option names them: people, and free text."""

import re

import numpy as np

from ...core.cells import is_word, same_word
from ...core.patterns import regex
from ...core.report import Text
from ..column import Cells
from ..headings import suggests

_SURNAMES = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余于杜叶程魏"
    "苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付方邹熊白孟秦邱侯江尹薛闫段雷龙黎史陶贺毛郝顾龚邵"
    "万覃武钱戴严欧莫孔向常汤康易乔赖文施洪辛柯庄傅萧阎温鲁倪聂章岳俞張劉陳楊黃趙吳孫馬鄭謝許"
)
_PLAIN_SURNAMES = frozenset("王李张刘杨赵吴徐孙郭")  # Few other words start with them.
_FULL_NAME = regex(r"(?:[^\W\d_]+\.?,? ){1,3}[^\W\d_]+(?:[-'][^\W\d_]+)?")
_PLACE = regex(
    r"(?i:.*\b(river|lake|creek|bay|station|site|city|county|park|north|south|east|west|new|san"
    r"|saint|united)\b.*)|.*[省市县区州站河湖江山口桥镇村汤散丸饮方证虚热寒湿]"
)
_CONTACT = regex(r"\S+@\S+\.\w+|\d{17}[\dXx]|1[3-9]\d{9}|[A-Za-z' -]+\^[A-Za-z' ^-]+")
_CHINESE_NAME = regex(r"[\w\s.#-]*?([\u3400-\u9fff]{2,3})[\d\s_-]*", re.ASCII)
_TITLED = regex(
    r"(?:Dr|Mrs?|Ms|Miss|Prof)(?:\. ?| )[A-Z].*|\w{1,3}(?:医[生师]|大夫|主任|教授|先生|女士)"
)
_MANY_SURNAMES = 5
PEOPLE = Text("may be people's names", "可能是人名")
_DETAILS = Text("personal details", "个人信息")
_FREE_TEXT = Text("free text", "自由文本")


def private_reason(cells: Cells) -> Text | None:
    """Say why a column is kept out of outputs, if it is."""
    if suggests(cells.name, "contact") and not _is_short_scale(cells):
        return _DETAILS
    if suggests(cells.name, "remark"):
        return _FREE_TEXT
    if cells.words is None:
        return None
    if _share(cells.sample, _CONTACT) > 0.8:
        return _DETAILS
    words = [word for word in cells.sample if is_word(word)]
    if 2 * len(words) <= len(cells.sample):
        return None
    if _are_people(cells, words) or are_chinese_names(words):
        return PEOPLE
    if _has_prose(cells):
        return _FREE_TEXT
    return None


def _is_short_scale(cells: Cells) -> bool:
    return all(len(word) < 3 or not (is_word(word) or word.isdecimal()) for word in cells.sample)


def _share(words: list[str], pattern: re.Pattern[str]) -> float:
    return sum(bool(pattern.fullmatch(word)) for word in words) / max(len(words), 1)


def are_chinese_names(words: list[str]) -> bool:
    """Tell names, perhaps beside a number, whatever their heading: many surnames lead them."""
    names = [match[1] for word in words if (match := _CHINESE_NAME.fullmatch(word))]
    surnames = [name[0] for name in names if name[0] in _SURNAMES]
    is_varied = len(set(surnames)) >= _MANY_SURNAMES
    return is_varied and len(surnames) > 0.9 * len(words) and _share(names, _PLACE) <= 0.3


def _are_people(cells: Cells, words: list[str]) -> bool:
    names = [
        word
        for word in words
        if not re.search(r"\d", word) and not re.fullmatch(r"[A-Za-z]{1,2}", word)
    ]
    if not names or suggests(cells.name, "place", "items"):
        return False
    if suggests(cells.name, "person") or _are_titled(names):
        return True
    if _share(names, _PLACE) > 0.3:
        return False
    n_chinese = sum(1 < len(name) < 5 and name[0] in _SURNAMES for name in names)
    n_western = sum(bool(_FULL_NAME.fullmatch(name)) and name.istitle() for name in names)
    if same_word(str(cells.name)) == "name":  # Only Chinese words can show that they are no names.
        return any(name[0] < "\u3400" for name in names) or 2 * n_chinese > len(names)
    if n_chinese == len(words) and len({name[0] for name in names} & _PLAIN_SURNAMES) > 1:
        return True
    is_varied = len(words) > 16 or 2 * len(words) > len(cells) - cells.n_blank
    is_varied = is_varied or suggests(cells.name, "none")
    return is_varied and max(n_chinese, n_western) > 0.8 * len(words) and len(words) > 2


def _are_titled(names: list[str]) -> bool:
    """Tell Dr Wong and 王医生, but not ranks such as 主治医师."""
    people = [name for name in names if name[0] < "\u3400" or name[0] in _SURNAMES]
    return 2 * sum(map(bool, map(_TITLED.fullmatch, people))) > len(names)


def _has_prose(cells: Cells) -> bool:
    """Tell a column with a sentence that is written only once. An answer's wording comes again."""
    assert cells.words is not None
    long = [k for k, word in enumerate(cells.words[:1000]) if _is_sentence(word)]
    if not long or suggests(cells.name, "place", "name", "id"):
        return False
    is_once = np.bincount(cells.values)[long] == 1
    return bool(2 * is_once.sum() > len(long))


def _is_sentence(word: str) -> bool:
    return len(word.split()) > 5 or len(re.findall("[\u3400-\u9fff]", word)) > 14
