"""What a reader should conclude."""

import numpy as np

from ...c_means.chance import SIGNIFICANT
from ...c_means.partition import NOISE
from ...c_means.result import CMeans
from ...core.errors import option
from ...core.report import Text, counted, names_text, sentences
from .methods import setting

_LEAST_SHARE_TOLD = 0.005  # Less would be printed as 0%.
_MOST_NAMED = 8


def findings(result: CMeans) -> list[Text]:
    """Give what was read, and then the findings, the gravest first."""
    found = [
        *result.table.notes,
        _one_each(result),
        _one_cloud(result),
        setting(result),
        sentences(_ending(result), _blur(result), _collapse(result), _flat(result)),
        _outliers(result),
        _noise(result),
    ]
    return [text for text in found if text]


def _one_each(result: CMeans) -> Text | None:
    if result.c < result.n_samples:
        return None
    return Text(
        "Each sample is a class of its own. If the samples are the columns, transpose the table.",
        "每个样本自成一类。若样本位于各列，请转置该表。",
    )


def _one_cloud(result: CMeans) -> Text | None:
    if result.chance_p is None or result.chance_p <= SIGNIFICANT:
        return None
    return Text(
        f"These classes cannot be told from one cloud cut into {result.c} "
        f"(p = {result.chance_p:g}): there are none, or they run into each other, or the rows are "
        "too few to show them.",
        f"这些类别与把一整团数据切成 {result.c} 份无法区分（p = {result.chance_p:g}）："
        "或本无类别，或各类相互交叠，或样本太少。",
    )


def _ending(result: CMeans) -> Text:
    n = result.n_iter
    objective = f"{result.objective:.7g}"
    if result.converged:
        return Text(
            f"Converged in {counted(n, 'iteration')}, at J = {objective}.",
            f"迭代 {n} 次后收敛，J = {objective}。",
        )
    more = option(max_iter=...)
    return Text(
        f"Not converged after {counted(n, 'iteration')} (J = {objective}): raise {more}.",
        f"迭代 {n} 次仍未收敛（J = {objective}），请增大 {more}。",
    )


def _blur(result: CMeans) -> Text | None:
    unsure = float((result.memberships.max(axis=1) < 0.5).mean())
    if unsure < _LEAST_SHARE_TOLD or result.classifier.method.has_noise:
        return None
    return Text(
        f"{unsure:.0%} of the samples have no membership of 0.5 or more.",
        f"{unsure:.0%} 的样本对任何一类的隶属度都不足 0.5。",
    )


def _collapse(result: CMeans) -> Text | None:
    if not result.collapsed:
        return None
    if result.classifier.method.is_guided:
        return Text(
            "Two centres coincide: they found the same dense region, so there are fewer than c.",
            "有聚类中心重合：它们找到了同一密集区，故密集区少于 c 个。",
        )
    return Text(
        "Two centres have run together, so there are fewer real classes than c: lower c or m.",
        "有聚类中心重合，实际类数少于 c，请减小 c 或 m。",
    )


def _flat(result: CMeans) -> Text | None:
    is_flat = result.classifier.model.is_flat
    if is_flat is None or not is_flat.any():
        return None
    names = names_text((np.flatnonzero(is_flat) + 1).tolist())
    return Text(
        f"The rows of class {names.en} lie in a plane, or are too few to have a shape. Its "
        "covariance was bounded, and J depends on that bound.",
        f"第 {names.zh} 类的样本共面，或少得不足以确定形状；其协方差已加限制，J 取决于该限制。",
    )


def _outliers(result: CMeans) -> Text | None:
    if not len(result.outliers):
        return None
    names = names_text([result.table.rows[k] for k in result.outliers.tolist()])
    classes = names_text((np.unique(result.labels[result.outliers]) + 1).tolist())
    remedy = option(method="noise")
    return Text(
        f"Outliers have taken class {classes.en}: sample {names.en}, far from all others. To set "
        f"such rows aside, use {remedy}.",
        f"第 {classes.zh} 类只含远离其他样本的离群样本 {names.zh}。可用 {remedy} 将其排除在外。",
    )


def _noise(result: CMeans) -> Text | None:
    if not result.classifier.method.has_noise:
        return None
    rows = np.flatnonzero(result.labels == NOISE)
    if not len(rows):
        return Text("No sample is noise.", "没有样本属于噪声。")
    first = rows[: _MOST_NAMED + 1].tolist()  # One more shows that the list goes on.
    names = names_text([result.table.rows[k] for k in first], _MOST_NAMED)
    return Text(
        f"{counted(len(rows), 'sample is', 'samples are')} noise, shown as class 0: {names.en}.",
        f"{len(rows):,} 个样本属于噪声（记为第 0 类）：{names.zh}。",
    )
