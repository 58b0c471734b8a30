"""The columns of a form that have a set meaning, and so are no grades."""

import re
from itertools import pairwise

from ..core.cells import same_name
from ..core.errors import InputError
from ..core.table import Name
from ..reading.column import Cells
from ..reading.planning.head import continued

_GROUP = "group|parent|dimension|上级(因素|指标)?|一级(因素|指标)|分组|准则层?|维度"
_KEYS = {
    "factor": "factor|indicator|criterion|(评价|二级)?(因素|指标|因子)|项目|指标层|因素层",
    "group": _GROUP,
    "group weight": f"({_GROUP}|一级)[_-]?(weights?|权[重值数]).*",
    "weight": r"(w[ij]?|(local|global|relative|factor)?[_-]?weights?|importance)([(\[].*)?"
    "|.*权[重值数].*",
    "object": "object|(评价)?对象",
    "unit": "units?|单位",
    "total": "total|sum|n|count|respondents|votes|合计|总计|总和|总数"
    "|(总|专家|调查)?(人数|票数)|样本量|(total)?responses",
    "summary": "(mean|average|total)?score|mean|median|s\\.?d\\.?|rank(ing)?|verdict|result"
    "|(综合|平均|总)?(得分|评分)|平均[分值]|均值|总分|标准差|排[名序]|名次|评价结果",
}


def key_of(name: Name) -> str | None:
    """Give what a heading alone says of its column."""
    spelled = same_name(str(name))
    return next((key for key, pattern in _KEYS.items() if re.fullmatch(pattern, spelled)), None)


def keys_of(columns: list[Cells]) -> dict[Name, str | None]:
    """Give each column's meaning, if it has one."""
    # In a matrix of comparisons the columns are the factors, whatever they are called.
    factors = set(columns[0].texts()) if columns else set()
    keys = {cells.name: None if cells.name in factors else key_of(cells.name) for cells in columns}

    for before, cells in pairwise(columns):  # Anywhere else, Average is a grade.
        if keys[before.name] == "total" and same_name(str(cells.name)) == "average":
            keys[cells.name] = "summary"

    def having(key: str) -> list[Cells]:
        return [cells for cells in columns if keys[cells.name] == key]

    if having("group") and having("weight") and not having("group weight"):
        first = having("weight")[0]
        is_before_factors = any(columns.index(first) < columns.index(c) for c in having("factor"))
        may_be_of_groups = is_before_factors or len(having("weight")) > 1
        if may_be_of_groups and _is_one_for_each(having("group")[0], first):
            keys[first.name] = "group weight"
    _check_one_weight(having("weight"), has_groups=bool(having("group")))
    for overall in having("weight")[1:]:
        keys[overall.name] = "summary"
    return keys


def _is_one_for_each(groups: Cells, weights: Cells) -> bool:
    owners = continued(groups.texts())
    stated = {pair for pair in zip(owners, weights.texts(), strict=True) if pair[1]}
    return len(stated) == len(set(owners))


def _check_one_weight(weights: list[Cells], *, has_groups: bool) -> None:
    """Within groups, a second column holds the weights in the whole, which follow from the rest."""
    if len(weights) > 1 and not has_groups:
        raise InputError(
            f"Both {weights[0].name} and {weights[1].name} hold weights. Keep one; or, if one is "
            "of groups, head their names `group` or 一级指标."
        )
