"""What a reader of a clustering sees first, and what its JSON holds."""

from typing import Any

from ...clustering.comparison import Comparison
from ...clustering.options import LINKAGES, READY
from ...clustering.result import Clustering, Level
from ...core.report import Report, Text
from ..relations import MOST_PRINTED
from .findings import findings, methods
from .tables import class_sheet, level_sheet, sample_sheet
from .working import working

_FUZZY = Text("Fuzzy equivalence clustering", "模糊聚类分析")
_HIERARCHICAL = Text("Hierarchical clustering", "系统聚类分析")


def summary(result: Clustering) -> Report:
    """Put the working first, if it is asked for and small enough to print."""
    steps = working(result) if result.steps and result.n_samples <= MOST_PRINTED else []
    return Report(
        title=_HIERARCHICAL if result.method in LINKAGES else _FUZZY,
        findings=findings(result),
        sheets=[*steps, class_sheet(result), level_sheet(result), sample_sheet(result)],
        methods=methods(result),
        main="samples",
    )


def data(result: Clustering) -> dict[str, Any]:
    """Give what the JSON holds."""
    plain = {
        "n_samples": result.n_samples,
        "n_variables": result.n_variables,
        "parameters": _parameters(result),
        "level": result.level,
        "clusters": result.clusters,
        "labels": result.labels,
        "levels": [dict(zip(Level._fields, row, strict=True)) for row in result.level_rows()],
    }
    if result.hierarchy.heights is not None:
        plain["distances"] = result.hierarchy.heights
    if result.steps:
        plain["steps"] = {
            sheet.key: sheet.records() if sheet.matrix is None else sheet.matrix
            for sheet in working(result)
        }
    return plain


def _parameters(result: Clustering) -> dict[str, Any]:
    source = result.source
    if not isinstance(source, Comparison):
        return {"similarity": [READY], "method": result.method}
    scales = list(source.scales.values())
    return {
        "similarity": source.options.similarities,
        "method": result.method,
        "scale": scales if len(source.scaled) > 1 else scales[0],
        "c": source.options.c,
    }
