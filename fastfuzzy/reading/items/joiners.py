"""Words that join or lead items in one table, and are part of a name in another."""

from collections.abc import Collection, Iterable, Sequence

from ...core.cells import same_word
from ...core.patterns import regex
from .doses import HAN, PREPARATION

_AFTER_NAME = rf"(?:^|(?<=[{HAN}]{{2}}))"
_BEFORE_NAME = rf"(?=[{HAN}]{{2}})"
# An item under such a heading is not simply present.
_QUALIFIER = (
    r"(?i:[无否未史去减停]|既往|过敏|\b(?:not?|den|hist|hx|past|prev|prior|fam|allerg|stop))"
)
JOINERS = {
    "和": regex(rf"{_AFTER_NAME}(?<!不)和{_BEFORE_NAME}"),
    "与": regex(rf"{_AFTER_NAME}与{_BEFORE_NAME}"),
    "及": regex(rf"{_AFTER_NAME}(?<!白)以?及{_BEFORE_NAME}"),
    "and": regex(r"(?:^|\s)and\s"),
    "&": regex("&"),
    ". ": regex(r"(?:(?<=\d)|(?<=\w{3}))\. "),
    "/": regex("/"),
}
_FILLERS = {
    ":": regex(rf"^(?![^:]*{_QUALIFIER})[{HAN}A-Za-z ]+:(?!\s*\d)"),  # 晨服:黄芪
    "药用": regex(rf"^药用{_BEFORE_NAME}"),
    "加": regex(rf"^(?:[{HAN}]{{2,}}(?<![汤散丸饮方]))?(?:加用?|配){_BEFORE_NAME}"),  # 阴虚者加太溪
    "伴": regex(rf"^伴有?{_BEFORE_NAME}"),
    "双侧, bilateral": regex(rf"^(?:双侧{_BEFORE_NAME}|[Bb]ilateral )"),
    "(…)": regex(r"(?<=\w) ?\([^()]*\)$"),  # fever (mild)
    "穴": regex(rf"(?<=[{HAN}]{{2}})穴$"),
    "去皮": regex(rf"(?<=[{HAN}]{{2}}){PREPARATION}+$"),  # And the like: 半夏洗, 大枣擘
}
_PATTERNS = _FILLERS | JOINERS


def joiners_among(names: Collection[str], joiners: Iterable[str] = _PATTERNS) -> tuple[str, ...]:
    """Find those that mostly stand beside names that also come alone."""
    known = set(names)
    alone = set(map(same_word, known))
    found = []
    for joiner in joiners:
        cases = [unjoined(name, [joiner]) for name in filter(_PATTERNS[joiner].search, known)]
        n_of_known = sum(bool(parts) and alone.issuperset(map(same_word, parts)) for parts in cases)
        if 2 * n_of_known > len(cases):
            found.append(joiner)
    return tuple(found)


def unjoined(name: str, joiners: Sequence[str]) -> list[str]:
    """Cut a name at some joiners."""
    parts = [name]
    for joiner in joiners:
        parts = [piece.strip() for part in parts for piece in _PATTERNS[joiner].split(part)]
    return list(filter(None, parts))
