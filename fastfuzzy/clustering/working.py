"""The working that a student would hand in, for each of the textbook methods."""

from typing import TYPE_CHECKING

import numpy as np

from ..core.arrays import Array, require_memory
from ..core.groups import Groups
from ..core.report import ALL_DIGITS, Column, Sheet, Text, matrix_sheet
from ..core.work import Work
from ..relations.degrees import tolerance
from ..relations.results import MOST_PRINTED, square_sheet, squaring_sheets
from .relating import Relating

if TYPE_CHECKING:
    from .result import Clustering

_MOST_IN_PARTITIONS = 200


def large_working(result: "Clustering") -> list[Sheet]:
    """Give the working that is too large for the terminal, and so is made only for a file."""
    return working(result) if result._steps and result.n_samples > MOST_PRINTED else []


def working(result: "Clustering") -> list[Sheet]:
    """Give the scaled table and R, and then the steps of the method."""
    source, table, sheets = result._source, result._table, []
    if isinstance(source, Relating):
        columns = [table.columns[k] for k in source.kept.tolist()]
        if all(isinstance(name, int) for name in columns):
            columns = [f"x{k + 1}" for k in source.kept.tolist()]
        for scale, rows in source.scaled.items():
            key = "scaled" if rows is source.rows else f"scaled_{scale}"
            title = Text(f"Scaled table ({scale})", f"标准化数据（{scale}）")
            sheets.append(matrix_sheet(key, title, rows, table.rows, columns))
    if result._method == "centroid":
        return [*sheets, _centroid_merges(result)]
    with Work() as work:
        relation = source.matrix(work) if isinstance(source, Relating) else source
    sheets.append(square_sheet("R", Text("Similarity R", "模糊相似矩阵 R"), relation, table.rows))
    if result._method == "closure":
        return [*sheets, *squaring_sheets(relation, table.rows)]
    if result._method == "netting":
        return [*sheets, _net(result, relation)]
    return [
        *sheets,
        _edges(result) if result._method == "tree" else _direct_merges(result, relation),
    ]


def partition_text(result: "Clustering", index: int) -> str:
    """Write the classes of a level as {1, 3} {2}."""
    classes = result._classes(result._hierarchy.labels(index))
    return " ".join("{" + ", ".join(map(str, members)) + "}" for members in classes)


def _edges(result: "Clustering") -> Sheet:
    tree = result._hierarchy.tree
    columns = [
        Column(
            "edge",
            Text("Edge", "边"),
            Groups.of_rows(np.sort(tree.edges)).named(result._table.rows),
        ),
        Column("r", "r", tree.weights, ALL_DIGITS, rounded=result._hierarchy.printed_merges()),
        Column(
            "kept",
            Text("Kept at λ", "保留"),
            np.arange(len(tree.weights)) < result.n_samples - result.n_classes,
        ),
    ]
    note = Text(
        "Take edges from the largest r down, skipping any that closes a loop. Cut those below λ.",
        "按 r 从大到小取边，跳过会成圈的边；砍去小于 λ 的边即得分类。",
    )
    return Sheet("tree", Text("Maximum tree", "最大树"), columns, note)


def _direct_merges(result: "Clustering", relation: Array) -> Sheet:
    hierarchy, names = result._hierarchy, result._table.rows
    i, j = np.triu_indices(len(relation), 1)
    order = (-relation[i, j]).argsort(kind="stable")
    i, j, falling = i[order], j[order], -relation[i, j][order]
    pairs = []
    for level in hierarchy.levels.tolist():
        some = slice(*falling.searchsorted(-level + tolerance(relation) * np.array([-1, 1])))
        ends = zip(i[some][:100].tolist(), j[some][:100].tolist(), strict=True)
        pairs.append(
            " ".join(f"({names[a]}, {names[b]})" for a, b in ends) + " …" * (len(i[some]) > 100)
        )
    columns = [
        Column("level", "λ", hierarchy.levels, ALL_DIGITS, rounded=hierarchy.printed_levels),
        Column("pairs", Text("Pairs with r = λ", "r = λ 的元素对"), pairs),
    ]
    if len(relation) <= _MOST_IN_PARTITIONS:
        partitions = [partition_text(result, k) for k in range(len(pairs))]
        columns.append(Column("classes", Text("Classes after merging", "归并后的分类"), partitions))
    note = Text("Values of R that merge nothing are passed over.", "不引起归并的 r 值已略去。")
    return Sheet("merges", Text("Direct clustering", "直接聚类"), columns, note)


def _net(result: "Clustering", relation: Array) -> Sheet:
    require_memory(8 * relation.size, "The net", "Leave out --steps.")
    names, is_node = result._table.rows, np.tril(relation >= result.level - tolerance(relation), -1)
    below = np.logical_or.accumulate(is_node[::-1], axis=0)[::-1]
    left = np.logical_or.accumulate(is_node, axis=1)
    signs = np.array(["", "|", "-", "+", "*"], object)
    net = signs[np.where(is_node, 4, np.tril(below + 2 * left, -1))]
    np.fill_diagonal(net, [str(name) for name in names])
    columns = [Column(str(name), str(name), net[:, k]) for k, name in enumerate(names)]
    note = Text(
        "Each * is a 1 of the cut, tied up and across to the diagonal. What is tied is one class.",
        "每个 * 是截矩阵中的 1，由它向对角线引经线与纬线；经纬相连的元素归为一类。",
    )
    level = f"{result._printed_level:{ALL_DIGITS}}"
    title = Text(f"Net at λ = {level}", f"λ = {level} 时的编网")
    return Sheet("net", title, [Column("", "", names), *columns], note)


def _centroid_merges(result: "Clustering") -> Sheet:
    tree, names, n = result._hierarchy.tree, result._table.rows, result.n_samples
    sides = []
    for gap, (a, b) in zip(
        (tree.gaps + 1).tolist(), tree.sizes[tree.children].tolist(), strict=True
    ):
        runs = tree.order[gap - a : gap], tree.order[gap : gap + b]
        most = n if n <= _MOST_IN_PARTITIONS else 10
        sides.append(
            [(*(names[k] for k in np.sort(run[:most])), *["…"] * (len(run) > most)) for run in runs]
        )
    columns = [
        Column("first", Text("Class", "类"), [first for first, _ in sides]),
        Column("second", Text("Joined by", "并入"), [second for _, second in sides]),
        Column("distance", Text("Distance", "距离"), result._hierarchy.heights, ".4g"),
    ]
    return Sheet("merges", Text("Merges of centroids", "重心合并"), columns)
