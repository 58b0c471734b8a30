"""A clustering in words, tables and figures."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..core.figures import Curve, Curves, Dendrogram, Figure, Network, Panel
from ..core.report import ALL_DIGITS, Column, Report, Sheet, Text, counted, names_text, sentences
from ..core.scales import SCALES, described
from ..relations.results import MOST_PRINTED, TOO_LARGE_TO_PRINT
from .names import METHODS, SIMILARITIES
from .relating import Relating
from .working import partition_text, working

if TYPE_CHECKING:
    from .result import Clustering

_MOST_LEAVES = 60
_MOST_TREE_NODES, _MOST_LABELLED_EDGES = 300, 40
_CLASSES = Text("Classes", "类数")
_CRITICAL = Text("F at 0.05", "F 临界值 (0.05)")


def summarise(result: "Clustering") -> Report:
    """Say how the rows were compared and where the hierarchy was cut."""
    is_small = result.n_samples <= MOST_PRINTED
    findings = [
        *result._table.notes,
        _relation(result),
        _choice(result),
        _outliers(result),
        TOO_LARGE_TO_PRINT if result._steps and not is_small else None,
    ]
    classes = [
        Column("class", Text("Class", "类"), range(1, result.n_classes + 1)),
        Column("size", Text("Size", "样本数"), np.bincount(result.labels)),
        Column("members", Text("Members", "成员"), [_few(members) for members in result.clusters]),
    ]
    rows = [
        Column("sample", Text("Sample", "样本"), result._table.rows),
        Column("class", Text("Class", "类"), result.labels + 1),
    ]
    sheets = [
        *(working(result) if result._steps and is_small else ()),
        Sheet("classes", Text("Classes", "分类结果"), classes),
        _levels(result),
        Sheet("samples", Text("Class of each sample", "各样本的类别"), rows, shown=0),
    ]
    shared = Text(
        "Classes are the connected components of the λ-cut of the relation, which are the classes "
        "of its max-min transitive closure.",
        f"以{METHODS[result._method]}聚类：各类即模糊关系 λ 截集的连通分支，"
        "与其最大-最小传递闭包的分类一致。",
    )
    parts = _relation(result), None if result._method == "centroid" else shared, _choice(result)
    title = Text("Fuzzy equivalence clustering", "模糊聚类分析")
    return Report(title, [text for text in findings if text], sheets, sentences(*parts), "samples")


def _few(members: list[str | int]) -> tuple[str | int, ...]:
    return (*members[:200], *["…"] * (len(members) > 200))


def _scaling(source: Relating) -> Text:
    if len(source.scaled) == 1:
        return described(*source.scaled)
    names = names_text([name for name, scale in source.scales.items() if scale == "max"])
    others = Text(
        f"For {names.en}, they were scaled by {SCALES['max']} instead.",
        f"{names.zh} 则改按 {SCALES['max']} 标准化。",
    )
    return sentences(described("range"), others)


def _relation(result: "Clustering") -> Text:
    source = result._source
    if not isinstance(source, Relating):
        return Text("The relation was taken as given.", "直接使用给定的模糊关系。")
    scaled = _scaling(source)
    if constant := result.n_variables - len(source.kept):
        left_out = Text(
            f"Left out {counted(constant, 'constant column')}.", f"{constant} 个常数列未参与。"
        )
        scaled = sentences(scaled, left_out)
    if result._method == "centroid":
        merged = Text(
            "The nearest centroids were merged in turn; λ is 1 − c·(the largest distance so far).",
            "逐次合并重心最近的两类，λ = 1 − c·（迄今最大的距离）。",
        )
        return sentences(scaled, merged)
    entries = [SIMILARITIES[name] for name in source.names]
    given = "" if source.c is None else f", c = {source.c:g}"
    given += f", p = {source.p:g}" * ("minkowski" in source.names)
    listed = "; ".join(f"{n}, r = {e.formula}" for n, e in zip(source.names, entries, strict=True))
    chinese = "；".join(f"{entry.chinese}，r = {entry.formula}" for entry in entries)
    used = Text(f"The similarity is {listed}{given}.", f"相似度采用{chinese}{given}。")
    is_shifted = "correlation" in source.names or (
        any("signed" in entry.takes for entry in entries) and source.rows.min() < 0
    )
    mapping = (
        "(r − min)/(max − min)" if source.signed == "range" else "(r + 1)/2" * bool(is_shifted)
    )
    mapped = Text(f"It was mapped to [0, 1] by {mapping}.", f"再按 {mapping} 映射到 [0, 1]。")
    several = Text("Their closures were intersected.", "取各传递闭包之交。")
    return sentences(scaled, used, mapped if mapping else None, several if entries[1:] else None)


def _cut(result: "Clustering") -> Text:
    k, level = result.n_classes, f"{result._printed_level:{ALL_DIGITS}}"
    classes = counted(k, "class", "classes")
    if np.isnan(result._printed_level):
        return Text(
            f"The cut gives {classes}. No λ gives them, as the next merge is no farther than one "
            "before it.",
            f"分为 {k:,} 类。下一次合并的距离不大于此前的合并，故没有对应的 λ。",
        )
    return Text(f"The cut at λ = {level} gives {classes}.", f"取 λ = {level}，分为 {k:,} 类。")


def _choice(result: "Clustering") -> Text:
    k, hierarchy = result.n_classes, result._hierarchy
    why = None
    if result._is_default and hierarchy.f is None:
        why = Text("It lies above the widest gap between levels.", "该水平与下一水平的间隔最大。")
    elif result._is_default and hierarchy.largest_f(result._cap) is not None:
        why = Text(
            f"It has the largest F among levels of at most {result._cap:,} classes.",
            f"在不超过 {result._cap:,} 类的各水平中，其 F 值最大。",
        )
    elif result._is_default and k > 1:
        why = Text("It is the coarsest level with more than one.", "这是多于一类的最粗水平。")
    return sentences(_cut(result), why)


def _outliers(result: "Clustering") -> Text | None:
    largest, n = int(np.bincount(result.labels).max()), result.n_samples
    if (
        result.n_classes < 2
        or n < 10
        or largest < 0.8 * n
        or n - largest > 3 * (result.n_classes - 1)
    ):
        return None
    return Text(
        f"This is one large class ({largest:,} of {n:,}) and a few outliers, as chains of similar "
        "rows tend to give. For groups that blur into each other, try fastfuzzy cmeans.",
        f"结果是一个大类（{n:,} 个中的 {largest:,} 个）加少数离群样本，这是相似样本连成链所致。"
        "若各类界限模糊，可改用 fastfuzzy cmeans。",
    )


def _levels(result: "Clustering") -> Sheet:
    """List the levels from the coarsest; the terminal shows the first, and the marked ones."""
    hierarchy = result._hierarchy
    levels, n_classes, f, critical = (column[::-1] for column in zip(*result.levels, strict=True))
    best, chosen = hierarchy.largest_f(), result._index
    marks: list[Text | None] = [None] * len(levels)
    if best is not None:
        marks[best] = Text("largest F", "F 最大")
    marks[chosen] = (
        Text("chosen, largest F", "选定，F 最大") if best == chosen else Text("chosen", "选定")
    )
    columns = [
        Column("level", "λ", levels, ALL_DIGITS, rounded=hierarchy.printed_levels[::-1]),
        Column("n_classes", _CLASSES, n_classes),
    ]
    if hierarchy.heights is not None:
        heights = np.append(0, hierarchy.heights)[result.n_samples - np.array(n_classes)]
        columns.append(Column("distance", Text("Distance", "距离"), heights, ".6g"))
    note = None
    if hierarchy.f is not None:
        columns += [Column("f", "F", f, ".6g"), Column("critical", _CRITICAL, critical, ".3f")]
        note = Text(
            "F ranks the levels. It is not a test: pure noise usually passes the critical value.",
            "F 仅用于比较各水平，不能作显著性检验：纯噪声通常也会超过临界值。",
        )
    columns.append(Column("mark", "", marks[::-1]))
    if result.n_samples <= MOST_PRINTED:
        partitions = [partition_text(result, k) for k in reversed(range(len(levels)))]
        columns.append(Column("classes", Text("Partition", "分类"), partitions))
    marked = [len(levels) - 1 - k for k in (chosen, best) if k is not None]
    sheet = Sheet("levels", Text("Levels", "各水平"), columns, note, also_shown=marked)
    return sheet if result.n_samples <= MOST_PRINTED else replace(sheet, shown=12)


def figures(result: "Clustering") -> dict[str, Figure]:
    """Describe the clustering diagram, F by level and the maximum tree."""
    hierarchy, names = result._hierarchy, result._table.rows
    tree = hierarchy.tree
    gaps = np.sort(tree.gaps[-(_MOST_LEAVES - 1) :])
    starts = np.append(0, gaps + 1)
    sizes = np.diff(starts, append=result.n_samples).tolist()
    leaves = [
        f"{names[first]} (+{size - 1:,})" if size > 1 else str(names[first])
        for first, size in zip(tree.order[starts].tolist(), sizes, strict=True)
    ]
    title = Text("Dynamic clustering diagram", "动态聚类图")
    merges = hierarchy.printed_merges()
    joins = np.empty_like(merges)
    joins[tree.gaps] = merges
    is_cut = np.isin(gaps, tree.gaps[result.n_samples - result.n_classes :])
    cut = None if np.isnan(result._printed_level) else float(result._printed_level)
    pooled = Text(
        f"Only {len(leaves)} of the {result.n_samples:,} rows are named: (+n) marks a leaf that "
        "stands for n more.",
        f"{result.n_samples:,} 个样本中仅标出 {len(leaves)} 个：(+n) 表示该叶另含 n 个样本。",
    )
    caption = sentences(
        Text("Classes merge as λ falls.", "各类随 λ 下降逐步合并。"),
        _cut(result) if cut is None else Text("The dashed line is the cut.", "虚线为截集水平。"),
    )
    drawn: dict[str, Figure] = {
        "dendrogram": Dendrogram(
            title,
            caption,
            leaves,
            joins[gaps],
            cut,
            np.append(0, is_cut.cumsum()),
            omitted=pooled if len(leaves) < result.n_samples else None,
        )
    }

    most = max(2 * result._cap, result.n_classes)
    scored = [row for row in result.levels if row.f and row.f < np.inf and row.n_classes <= most]
    if len(scored) > 1:
        _, k, f, critical = np.array(scored, float).T
        part = Text(
            f"Only levels of up to {most:,} classes are shown.", f"仅显示不超过 {most:,} 类的水平。"
        )
        marked = Text("The vertical line marks the cut.", "竖线为选定的水平。")
        is_part = any(row.f and row.n_classes > most for row in result.levels)
        drawn["f"] = Curves(
            Text("F by level", "各水平的 F 值"),
            marked,
            _CLASSES,
            [
                Panel(
                    "F",
                    [Curve("F", k, f), Curve(_CRITICAL, k, critical, dashed=True)],
                    max(*f, *critical) > 30 * min(*f, *critical),
                )
            ],
            result.n_classes,
            omitted=part if is_part else None,
        )
    if result._method != "centroid" and 1 < result.n_samples <= _MOST_TREE_NODES:
        drawn["tree"] = Network(
            Text("Maximum tree", "最大树"),
            Text(
                "The cut removes the dashed edges.",
                "虚线边在截集中被砍去。",
            ),
            [str(name) for name in names],
            tree.edges,
            merges,
            doubtful=np.arange(result.n_samples - 1) >= result.n_samples - result.n_classes,
            label_edges=result.n_samples <= _MOST_LABELLED_EDGES,
        )
    return drawn
