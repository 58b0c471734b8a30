"""What a reader of an evaluation sees first."""

from typing import TYPE_CHECKING

from ...core.report import Report, Text, sentences
from .findings import measurements, method, verdict
from .tables import sheets

if TYPE_CHECKING:
    from ...evaluation.result import Evaluation

_RULE = Text(
    "The verdict is the grade of largest membership. Missing factors were left out, and the other "
    "weights renormalised.",
    "按最大隶属度原则定级；缺失的因素不参与，其余权重重新归一化。",
)


def summary(result: "Evaluation") -> Report:
    """Put the method and the verdicts in plain words, and B and the weights in tables."""
    measured = measurements(result)
    how = method(result)
    return Report(
        title=Text("Fuzzy comprehensive evaluation", "模糊综合评价"),
        findings=[*result.evidence.notes, *measured, how, verdict(result)],
        sheets=sheets(result),
        methods=sentences(*measured, how, _RULE),
    )
