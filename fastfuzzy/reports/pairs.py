"""The report of the most associated pairs."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.figures import Figure, HeatMap
from ..core.report import (
    P_VALUE,
    Column,
    Graph,
    Heading,
    Report,
    Sheet,
    Text,
    arrays_sheet,
    counted,
    sentences,
)
from ..core.table import Name
from ..pairs.result import Associations
from .reporter import Reporter

_TITLE = Text("Most associated pairs", "关联度最高的变量对")
FIELDS = {
    "first": Heading(Text("First", "变量一")),
    "second": Heading(Text("Second", "变量二")),
    "both": Heading(Text("Both", "同现")),
    "first_count": Heading(Text("n first", "频次一")),
    "second_count": Heading(Text("n second", "频次二")),
    "n": Heading("n", detail=True),
    "direction": Heading(Text("Direction", "方向")),
    "mutual_information": Heading(Text("MI (bits)", "互信息"), ".4f"),
    "coefficient": Heading(Text("Coefficient", "关联度系数"), ".3f"),
    "symmetric": Heading(Text("Symmetric", "对称系数"), ".3f", detail=True),
    "p": Heading("p", P_VALUE),
    "lift": Heading(Text("Lift", "提升度"), ".2f", detail=True),
}
_DIRECTIONS = {
    "negative": Text("negative", "负相关"),
    "none": Text("none", "无方向"),
    "positive": Text("positive", "正相关"),
}
_METHODS = Text(
    "Pairs of variables were ranked by mutual information, in bits, over the samples in which both "
    "were known, and tested by Fisher's exact test, one-sided in the observed direction. For the "
    "direction and the test, graded variables were cut into two even halves.",
    "按互信息（比特）对变量对排序，仅使用两变量均未缺失的样本，并按观察到的方向作单侧 "
    "Fisher 精确检验。判断方向及检验时，等级变量按最均衡的切点二分。",
)
_MOST_IN_HEAT_MAP = 40


def _first_rows(result: Associations) -> Text | None:
    if result.table.groups is None:
        return None
    return Text(
        "The test used each patient's first row; the other figures count every row.",
        "检验仅使用每位患者的第一行，其余各项统计全部行。",
    )


def pair_sheet(result: Associations) -> Sheet:
    """List the pairs."""
    n_pairs = result.n_variables * (result.n_variables - 1) // 2
    line = 0.05 / max(2 * n_pairs, 1)
    note = Text(
        "The coefficient is MI over the second variable's entropy. p is one-sided and not "
        f"adjusted: among {counted(n_pairs, 'pair')}, each with two sides, Bonferroni's 0.05 line "
        f"is {line:.2g}.",
        f"关联度系数为互信息除以变量二的熵。p 为单侧且未经校正；"
        f"在 {n_pairs:,} 个变量对（各有两侧）中，Bonferroni 校正的 0.05 界值为 {line:.2g}。",
    )
    note = sentences(note, _first_rows(result))
    directions = [_DIRECTIONS[name] for name in result.arrays["direction"]]
    return arrays_sheet("pairs", _TITLE, {**result.arrays, "direction": directions}, FIELDS, note)


def heat_map(strengths: Array, variables: list[int], names: Sequence[Name]) -> HeatMap:
    """Describe the signed strengths among some variables, in the order given."""
    shown = [str(names[variable]) for variable in variables]
    leading = Text(
        f"Of {len(names):,} variables, these are the {len(shown):,} that lead the results.",
        f"共 {len(names):,} 个变量，图中为结果表中最先出现的 {len(shown):,} 个。",
    )
    return HeatMap(
        title=Text("Associations", "关联度热图"),
        caption=Text(
            "Mutual information over √(H·H), in the order of the table of results. Red pairs go "
            "together; blue pairs avoid each other.",
            "互信息除以 √(H·H)，顺序与结果表一致。红色为正相关，蓝色为负相关。",
        ),
        values=strengths,
        rows=shown,
        columns=shown,
        scale=Text("Signed association", "带符号的关联度"),
        signed=True,
        omitted=leading if len(shown) < len(names) else None,
    )


def _summary(result: Associations) -> Report:
    n_listed = len(result.ends)
    n_positive = np.count_nonzero(result.arrays["direction"] == "positive")
    found = Text(
        f"Of the {counted(n_listed, 'pair')} with the most mutual information, "
        f"{n_positive:,} are positive. Their p-values say which may be chance.",
        f"互信息最大的 {n_listed:,} 个变量对中，有 {n_positive:,} 对为正相关。",
    )
    methods = sentences(_METHODS, _first_rows(result))
    return Report(_TITLE, [*result.table.notes, found], [pair_sheet(result)], methods)


def _data(result: Associations) -> dict[str, Any]:
    return {
        "n_samples": result.n_samples,
        "n_variables": result.n_variables,
        "pairs": pair_sheet(result).records(),
    }


def _figures(result: Associations) -> dict[str, Figure]:
    leading = list(dict.fromkeys(result.ends.ravel().tolist()))[:_MOST_IN_HEAT_MAP]
    if not leading:
        return {}
    return {"heatmap": heat_map(result.signed_strengths(leading), leading, result.table.columns)}


def _graph(result: Associations) -> Graph:
    nodes = np.unique(result.ends)
    figures = [
        column for column in pair_sheet(result).columns if column.key not in ("first", "second")
    ]
    return Graph(
        names=[result.table.columns[node] for node in nodes.tolist()],
        ends=nodes.searchsorted(result.ends),
        node_columns=[Column("count", "", result.columns.present_counts[nodes])],
        edge_columns=[Column("weight", "", result.arrays["mutual_information"]), *figures],
    )


REPORTER = Reporter(_summary, _data, figures=_figures, graph=_graph)
