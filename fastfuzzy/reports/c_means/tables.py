"""The tables of a c-means result."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...c_means.partition import class_sizes
from ...c_means.result import CMeans
from ...core.arrays import Array
from ...core.report import Column, Fields, Heading, Sheet, Text, matrix_sheet, records_sheet
from ...core.table import Name

MEMBERSHIP = Text("Membership", "隶属度")
MEMBERSHIPS = Text("Memberships", "隶属度")
INDICES: Fields = {
    "c": Heading("c"),
    "objective": Heading("J", ".6g"),
    "partition_coefficient": Heading(Text("Partition coefficient", "划分系数"), ".4f"),
    "modified_partition_coefficient": Heading(Text("Modified", "修正划分系数"), ".4f"),
    "partition_entropy": Heading(Text("Entropy", "划分熵"), ".4f"),
    "xie_beni": Heading("Xie–Beni", ".4g"),
    "fukuyama_sugeno": Heading("Fukuyama–Sugeno", ".6g"),
    "silhouette": Heading(Text("Silhouette", "模糊轮廓系数"), ".4f"),
}
_CLASS = Text("Class", "类")
_SAMPLE = Text("Sample", "样本")
_MOST_CLASSES_SHOWN = 30
_MOST_ROWS_SHOWN = 20
_FIRST_ROWS = 8  # Shown of a longer table


def sheets(result: CMeans) -> list[Sheet]:
    """Give the tables, in the order in which they are printed."""
    found = [
        _centres(result),
        _validity(result),
        _memberships(
            "memberships", MEMBERSHIPS, result.table.rows, result.labels, result.memberships
        ),
    ]
    if result.parameters.min_membership is not None:
        found.append(_cores(result))
    if (new := result.predicted) is not None:
        title = Text("Memberships of the new rows", "新样本的隶属度")
        found.append(_memberships("predicted", title, new.samples, new.labels, new.memberships))
    return found


def _centres(result: CMeans) -> Sheet:
    numbers = range(1, result.c + 1)
    sizes = class_sizes(result.labels, result.c)
    columns = [Column("class", _CLASS, numbers), Column("size", Text("Size", "样本数"), sizes)]
    if result.parameters.min_membership is not None:
        columns.append(Column("core", Text("Core", "核心样本数"), list(map(len, result.cores()))))
    if result.medoids is not None:
        names = [result.table.rows[k] for k in result.medoids.tolist()]
        columns.append(Column("medoid", Text("Medoid", "中心样本"), names))
    title = Text("Centres, in original units", "聚类中心（原始单位）")
    if result.parameters.scale == "row" or result.parameters.metric == "precomputed":
        title = Text("Centres", "聚类中心")
    if result.parameters.metric != "precomputed":
        matrix = matrix_sheet("", "", result.centers, numbers, result.table.columns, format=".5g")
        columns += matrix.columns[1:]
    return Sheet("centers", title, columns, shown=_MOST_CLASSES_SHOWN)


def _validity(result: CMeans) -> Sheet:
    note = Text(
        "Better partitions have a high coefficient and silhouette, and low entropy, Xie–Beni and "
        "Fukuyama–Sugeno.",
        "划分系数与模糊轮廓系数越大，划分熵、Xie–Beni 与 Fukuyama–Sugeno 越小，划分越好。",
    )
    rows = result.candidates or [result.validity]
    sheet = records_sheet("validity", Text("Validity", "有效性指标"), rows, INDICES, note)
    columns = list(sheet.columns)
    if any(candidate.collapsed for candidate in result.candidates):
        marks = [Text("yes", "是") if row.collapsed else None for row in rows]
        columns.append(Column("collapsed", Text("Collapsed", "中心重合"), marks))
    return replace(sheet, columns=columns, shown=_MOST_CLASSES_SHOWN)


def _memberships(
    key: str, title: Text, names: Sequence[Name], labels: Array, memberships: Array
) -> Sheet:
    numbers = range(1, memberships.shape[1] + 1)
    sheet = matrix_sheet(key, title, memberships, names, numbers, format=".3f")
    columns = [
        Column("sample", _SAMPLE, names),
        Column("class", _CLASS, labels + 1),
        *sheet.columns[1:],
    ]
    shown = _MOST_ROWS_SHOWN if len(names) <= _MOST_ROWS_SHOWN else _FIRST_ROWS
    return replace(sheet, columns=columns, shown=shown)


def _cores(result: CMeans) -> Sheet:
    rows = np.concatenate(result.cores())
    labels = result.labels[rows]
    least = result.parameters.min_membership
    columns = [
        Column("class", _CLASS, labels + 1),
        Column("sample", _SAMPLE, [result.table.rows[k] for k in rows.tolist()]),
        Column("membership", MEMBERSHIP, result.memberships[rows, labels], ".3f"),
    ]
    title = Text(f"Cores: membership of {least:g} or more", f"各类核心（隶属度不低于 {least:g}）")
    return Sheet("cores", title, columns, shown=_FIRST_ROWS)
