"""The most strongly associated pairs of variables."""

from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from .core.arrays import Array
from .core.errors import whole
from .core.figures import Figure, HeatMap, only_first
from .core.groups import Groups
from .core.progress import Progress
from .core.report import Fields, Report, Text, counted, records_sheet
from .core.table import Name, Table
from .core.work import Work
from .counting.columns import Columns
from .counting.encoding import encode
from .counting.pairs import Scoring, describe, fisher, shortlists, two_by_two
from .counting.tally import member_entropies, total_correlations
from .inputs.api import as_discrete
from .writing.result import Result

_MOST_IN_HEAT_MAP = 40
_DIRECTIONS = {
    "negative": Text("negative", "负相关"),
    "none": Text("none", "无方向"),
    "positive": Text("positive", "正相关"),
}


class Pair(NamedTuple):
    """Two variables, counted over the `n` samples in which both are known."""

    first: Name
    second: Name
    both: int
    first_count: int
    second_count: int
    n: int
    direction: str
    mutual_information: float
    coefficient: float
    """The mutual information over the entropy of `second`."""
    symmetric: float
    """The mutual information over the geometric mean of both entropies."""
    p: float
    """Fisher's exact test, one-sided in the pair's direction."""


class Associations(Result):
    """The pairs of variables with the most mutual information, in `pairs`."""

    def __init__(self, table: Table, columns: Columns, pairs: list[Pair], ends: Array) -> None:
        self.n_samples, self.n_variables = table.shape
        self.pairs = pairs
        self._table, self._columns, self._ends = replace(table, values=None), columns, ends

    def report(self) -> Report:
        n_pairs = self.n_variables * (self.n_variables - 1) // 2
        line = 0.05 / max(2 * n_pairs, 1)
        fields: Fields = {
            "first": (Text("First", "变量一"), ""),
            "second": (Text("Second", "变量二"), ""),
            "both": (Text("Both", "同现"), ""),
            "first_count": (Text("n first", "频次一"), ""),
            "second_count": (Text("n second", "频次二"), ""),
            "n": ("n", ""),
            "direction": (Text("Direction", "方向"), ""),
            "mutual_information": (Text("MI (bits)", "互信息"), ".4f"),
            "coefficient": (Text("Coefficient", "关联度系数"), ".3f"),
            "symmetric": (Text("Symmetric", "对称系数"), ".3f"),
            "p": ("p", ".2g"),
        }
        note = Text(
            "The coefficient is MI over the second variable's entropy. p is one-sided and not "
            f"adjusted: among {counted(n_pairs, 'pair')}, Bonferroni's 0.05 line is {line:.2g}.",
            f"关联度系数为互信息除以变量二的熵。p 为单侧且未经校正；在 {n_pairs:,} 个变量对中，"
            f"Bonferroni 校正的 0.05 界值为 {line:.2g}。",
        )
        title = Text("Most associated pairs", "关联度最高的变量对")
        sheet = records_sheet("pairs", title, self.pairs, fields, note)
        directions = [_DIRECTIONS[pair.direction] for pair in self.pairs]
        columns = [
            replace(c, values=directions)
            if c.key == "direction"
            else replace(c, detail=c.key in ("n", "symmetric"))
            for c in sheet.columns
        ]
        positive = sum(pair.direction == "positive" for pair in self.pairs)
        found = Text(
            f"Of the {counted(len(self.pairs), 'pair')} with the most mutual information, "
            f"{positive:,} are positive. Their p-values say which may be chance.",
            f"互信息最大的 {len(self.pairs):,} 个变量对中，有 {positive:,} 对为正相关。",
        )
        methods = Text(
            "Pairs of variables were ranked by mutual information, in bits, over the samples in "
            "which both were known, and tested by Fisher's exact test, one-sided in the observed "
            "direction. For the direction and the test, graded variables were cut into two even "
            "halves.",
            "按互信息（比特）对变量对排序，仅使用两变量均未缺失的样本，并按观察到的方向作单侧 "
            "Fisher 精确检验。判断方向及检验时，等级变量按最均衡的切点二分。",
        )
        return Report(
            title, [*self._table.notes, found], [replace(sheet, columns=columns)], methods
        )

    def to_dict(self) -> dict[str, Any]:
        pairs = [pair._asdict() for pair in self.pairs]
        return {"n_samples": self.n_samples, "n_variables": self.n_variables, "pairs": pairs}

    def figures(self) -> dict[str, Figure]:
        leading = list(dict.fromkeys(self._ends.ravel().tolist()))[:_MOST_IN_HEAT_MAP]
        if not leading:
            return {}
        with Work() as work:
            return {"heatmap": signed_information(self._table, self._columns, leading, work)}


def associations(
    data: Any,
    top: int = 1000,
    *,
    present_from: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Associations:
    """List the `top` pairs of variables by mutual information, with counts, direction and p."""
    table = as_discrete(data, finds_presence=present_from is None)
    top = whole("top", top, 1)
    with Work(n_jobs, progress) as work:
        return strongest_pairs(table, encode(table, work, present_from), top, work)


def strongest_pairs(table: Table, columns: Columns, top: int, work: Work) -> Associations:
    """Do what `associations` does, for a table that is already encoded."""
    ends, information = _leading_pairs(columns, top, work)
    counts = _tables(columns, columns.scheme.present, ends, work)
    both, first, second, n = halves = _halves(columns, ends, work)
    signs = _signs(halves)
    p = fisher(np.where(signs < 0, [first - both, first, n - second, n], halves))
    own, other = member_entropies(columns, Groups.of_rows(ends), work).reshape(-1, 2).T
    fields = (
        *([table.columns[v] for v in end] for end in ends.T.tolist()),
        *counts.tolist(),
        np.array(list(_DIRECTIONS))[signs + 1].tolist(),
        information.tolist(),
        np.minimum(information / other, 1).tolist(),
        np.minimum(information / np.sqrt(own * other), 1).tolist(),
        p.tolist(),
    )
    return Associations(table, columns, list(map(Pair._make, zip(*fields, strict=True))), ends)


def _leading_pairs(columns: Columns, top: int, work: Work) -> tuple[Array, Array]:
    """Take the best pairs from the variables' shortlists, lengthening those until none is short."""
    n = columns.scheme.n_variables
    variables = describe(columns, columns.cuts())
    rule = Scoring(positive_only=False).rule([Fraction(0)])
    z = 16 + 4 * top // n
    while True:
        z = max(1, min(z, n - 1))
        scores, partners = (a[0, :, 0] for a in shortlists(columns, variables, [rule], z, work))
        i, place = np.nonzero(partners > np.arange(n)[:, None])
        best = np.argsort(-scores[i, place], kind="stable")[:top]
        i, place = i[best], place[best]
        bar = scores[i[-1], place[-1]] if len(best) == top else 0
        if z >= min(n - 1, top) or not ((scores[:, -1] >= bar) & (partners[:, -1] >= 0)).any():
            return np.stack([i, partners[i, place]], axis=1), scores[i, place]
        z = min(4 * z, top)


def _tables(columns: Columns, planes: Array, ends: Array, work: Work) -> Array:
    return two_by_two(columns, planes, np.zeros(len(ends), int), ends[:, 0], ends[:, 1], work)


def _halves(columns: Columns, ends: Array, work: Work) -> Array:
    return _tables(columns, columns.cuts(), ends, work)


def _signs(tables: Array) -> Array:
    both, first, second, n = tables
    return np.asarray(np.sign(both * n - first * second))


def signed_information(table: Table, columns: Columns, variables: list[int], work: Work) -> HeatMap:
    """Describe the heat map of some variables, in the order given."""
    upper = np.triu_indices(len(variables), 1)
    ends = np.array(variables)[np.stack(upper, axis=1)]
    pairs = Groups.of_rows(ends)
    scale = np.sqrt(member_entropies(columns, pairs, work).reshape(-1, 2).prod(axis=1))
    strength = total_correlations(columns, pairs, work) / np.maximum(scale, 1e-300)
    values = np.full((len(variables), len(variables)), np.nan)
    values[upper] = values[upper[::-1]] = strength * _signs(_halves(columns, ends, work))
    names = [str(table.columns[v]) for v in variables]
    caption = Text(
        "Mutual information over √(H·H), in the order of the table of results. Red pairs go "
        "together; blue pairs avoid each other.",
        "互信息除以 √(H·H)，顺序与结果表一致。红色为正相关，蓝色为负相关。",
    )
    part = only_first(len(names), len(table.columns), Text("variables", "变量"))
    title, legend = Text("Associations", "关联度热图"), Text("Signed association", "带符号的关联度")
    return HeatMap(title, caption, values, names, names, legend, signed=True, omitted=part)
