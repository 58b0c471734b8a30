"""What a reader of a piling sees first."""

from typing import TYPE_CHECKING

from ...core.report import Report, Text
from .findings import findings
from .methods import methods
from .tables import leading_sheets

if TYPE_CHECKING:
    from ...piling.result import Piling


def summary(result: "Piling") -> Report:
    """Put the findings in plain words, and the piles in tables."""
    return Report(
        title=Text("Entropy piling", "复杂系统熵聚类"),
        findings=findings(result),
        sheets=leading_sheets(result),
        methods=methods(result),
        main="piles",
    )
