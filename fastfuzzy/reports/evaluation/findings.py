"""An evaluation in words."""

from collections import Counter
from itertools import compress

import numpy as np

from ...core.report import Text, counted, names_text, sentences
from ...core.table import Name
from ...evaluation.measurements import Measured
from ...evaluation.result import Evaluation
from ...evaluation.weighting import Weighting
from ...relations.operators import OPERATORS
from .priorities import consistency, derivation

_MOST_NAMED = 8
_MOST_UNUSED = 40
_SOURCES = {
    "given": Text("Memberships were given.", "隶属度为直接给定。"),
    "votes": Text(
        "Memberships are each factor's shares of the votes.", "隶属度为各因素的得票比例。"
    ),
    "limits": Text(
        "Memberships fall linearly between neighbouring grade limits.",
        "隶属度在相邻等级限值之间线性变化。",
    ),
}
_HOW = {
    "given": Text("Weights were given.", "权重为给定值。"),
    "equal": Text("Weights are equal.", "各因素等权。"),
    "entropy": Text("Weights are by the entropy method.", "权重由熵权法确定。"),
    "exceedance": Text(
        "Each object's weights are by exceedance: the value over the mean of its factor's limits, "
        "or the inverse where higher is better, normalised.",
        "各对象的权重由超标倍数法确定：实测值除以该因素各级限值的均值（越大越好的因素取倒数），再归一化。",
    ),
}
_BY_OBJECT = Text("Weights were given object by object.", "权重按对象分别给定。")
_RESCALED = Text("They were rescaled to sum to 1.", "已归一化为和为 1。")
_WORST = Text(
    "Averaging can hide one bad factor, so the worst factor's own grade stands beside each.",
    "加权平均可能掩盖个别很差的因素，故同时列出最差因素及其单因子等级。",
)


def _gaps(evidence: Measured) -> list[Text]:
    if evidence.known.all():
        return []
    is_missing = ~evidence.known
    factors = names_text(list(compress(evidence.factors, np.asarray(is_missing.any(axis=1)))))
    first = np.flatnonzero(is_missing.any(axis=0))[: _MOST_NAMED + 1].tolist()
    objects = names_text([evidence.objects[k] for k in first], _MOST_NAMED)
    return [
        Text(
            f"Values of {factors.en} are missing, for {objects.en}. Those verdicts, and worst "
            "grades, rest on the other factors alone.",
            f"{objects.zh} 缺少 {factors.zh} 的数值，其评价结果与最差等级仅依据其余因素。",
        )
    ]


def measurements(result: Evaluation) -> list[Text]:
    """Say which units were converted, which were assumed, and which columns were not used."""
    evidence = result.evidence
    if not isinstance(evidence, Measured):
        return []
    converted: dict[tuple[str, str], list[Name]] = {}
    assumed = []
    for match in evidence.matches:
        if match.power:
            converted.setdefault((match.limits_unit, match.measured_unit), []).append(match.factor)
        elif bool(match.limits_unit) != bool(match.measured_unit):
            unit = f" ({match.measured_unit})" if match.measured_unit else ""
            assumed.append(f"{match.factor}{unit}")
    found = _gaps(evidence)
    for (source, target), factors in converted.items():
        names = names_text(factors, len(factors))
        found.append(
            Text(
                f"The limits of {names.en} were converted from {source} to {target}.",
                f"{names.zh} 的限值已由 {source} 换算为实测值的单位 {target}。",
            )
        )
    if assumed:
        names = names_text(assumed)
        found.append(
            Text(
                "Limits and measurements were taken to share the unit that only one of them "
                f"names: {names.en}.",
                f"限值与实测值仅一方的名称注明单位，按单位相同处理：{names.zh}。",
            )
        )
    if evidence.unused:
        names = names_text(evidence.unused, _MOST_UNUSED)
        found.append(
            Text(f"Left out, for want of limits: {names.en}.", f"没有限值，未纳入：{names.zh}。")
        )
    return found


def method(result: Evaluation) -> Text:
    """Say where R and the weights came from, and how they were combined."""
    weighting = result.weighting
    formula = f"{result.operator}, b = {OPERATORS[result.operator]}"
    return sentences(
        _SOURCES[result.evidence.source],
        *_origin(weighting),
        _RESCALED if weighting.is_rescaled else None,
        *map(consistency, weighting.priorities),
        Text(f"The operator is {formula}.", f"合成算子为 {formula}。"),
    )


def _origin(weighting: Weighting) -> list[Text]:
    if weighting.priorities:
        return list(dict.fromkeys(derivation(each.method) for each in weighting.priorities))
    if weighting.how == "given" and weighting.is_by_object:
        return [_BY_OBJECT]
    found = [_HOW[weighting.how]]
    if n := weighting.n_level:
        found.append(
            Text(
                f"For {counted(n, 'object')}, every value is 0, so the weights are equal.",
                f"{n:,} 个对象的实测值全为 0，取等权。",
            )
        )
    if n := weighting.n_unbounded:
        found.append(
            Text(
                f"For {counted(n, 'object')}, a value of 0 where higher is better takes all the "
                "weight.",
                f"{n:,} 个对象中越大越好的因素实测值为 0，该因素占全部权重。",
            )
        )
    return found


def verdict(result: Evaluation) -> Text:
    """Give one object's grade, or count the objects of each."""
    if not result.evidence.is_single:
        return _tally(result)
    if isinstance(result.grade, tuple):
        tie = [str(grade) for grade in result.grade]
        return Text(
            f"The verdict is a tie: {' and '.join(tie)}.", f"评价结果并列：{'、'.join(tie)}。"
        )
    return Text(f"The verdict is grade {result.grade}.", f"评价等级为 {result.grade}。")


def _tally(result: Evaluation) -> Text:
    counts = Counter(result.verdicts.tolist())
    tally = [f"{grade}: {counts[grade]:,}" for grade in result.grades if counts[grade]]
    n_ties = sum(n for grade, n in counts.items() if isinstance(grade, tuple))
    parts = [Text(count, count) for count in tally]
    if n_ties:
        parts.append(Text(f"tied: {n_ties:,}", f"并列: {n_ties:,}"))
    verdicts = Text(
        f"Verdicts: {', '.join(part.en for part in parts)}.",
        f"各等级的对象数：{'，'.join(part.zh for part in parts)}。",
    )
    unknown = Text(
        f"{counted(counts[None], 'object has', 'objects have')} no known factor that has weight.",
        f"{counts[None]:,} 个对象有权重的因素全部缺失。",
    )
    return sentences(
        verdicts,
        unknown if counts[None] else None,
        _WORST if result.worst_grade is not None else None,
    )
