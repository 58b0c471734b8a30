"""What a reader of an evaluation sees first."""

from ...core.report import Report, Text, sentences
from ...evaluation.measurements import Measured
from ...evaluation.result import Evaluation
from .findings import measurements, method, verdict
from .tables import sheets

_RULE = Text(
    "The verdict is the grade of largest membership. Any missing factor is left out, and the other "
    "weights renormalised.",
    "按最大隶属度原则定级；如有缺失的因素则不参与，其余权重重新归一化。",
)


def summary(result: Evaluation) -> Report:
    """Put the method and the verdicts in plain words, and B and the weights in tables."""
    measured = measurements(result)
    how = method(result)
    prepared = result.evidence.preparation if isinstance(result.evidence, Measured) else ()
    return Report(
        title=Text("Fuzzy comprehensive evaluation", "模糊综合评价"),
        findings=[*result.evidence.notes, *measured, how, verdict(result)],
        sheets=sheets(result),
        methods=sentences(*prepared, *measured, how, _RULE),
    )


def data(result: Evaluation) -> dict[str, object]:
    """Give what the JSON holds."""
    evidence = result.evidence
    matches = evidence.matches if isinstance(evidence, Measured) else ()
    data: dict[str, object] = {
        "operator": result.operator,
        "grades": result.grades,
        "weights": {str(name): weight for name, weight in result.weights.items()},
        "consistency_ratios": [each.consistency_ratio for each in result.weighting.priorities],
        "conversions": [
            {"factor": match.factor, "from": match.limits_unit, "to": match.measured_unit}
            for match in matches
            if match.power
        ],
        "objects": None if evidence.is_single else evidence.objects,
        "memberships": result.memberships,
        "grade": result.grade,
        "groups": {str(name): b for name, b in result.groups.items()},
    }
    if result.score is not None:
        data["score"] = result.score
    if result.worst_grade is not None:
        data["worst_grade"] = result.worst_grade
        data["worst_factor"] = result.worst_factor
    return data
