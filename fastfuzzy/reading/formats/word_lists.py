"""Baskets as Python and textbooks write them: `['milk', 'tea']`, or `T1 = {milk, tea}`."""

import re

from ...core.patterns import regex

_LIST = regex(r"(?:\b(\w++) *[=:] *)?[\[{]([^][{}]*+)[]}]")
_ITEM = regex(r"""'([^']*)'|"([^"]*)"|([^,，\s][^,，\n]*)""")
_AROUND = regex(r"\s*+(?:\w+ *= *)?\[?[\s,;]*+\]?\s*")


def rows_in_lists(text: str) -> str | None:
    """Give a line with tabs for each list, or None if the text holds more than lists of words."""
    lists = _LIST.findall(text)
    has_words = any(re.search(r"[^\W\d]", items) for _, items in lists)
    if len(lists) < 2 or not has_words or not _AROUND.fullmatch(_LIST.sub("", text)):
        return None
    rows = ([name, *map("".join, _ITEM.findall(items))] for name, items in lists)
    return "\n".join("\t".join(filter(None, row)) for row in rows)
