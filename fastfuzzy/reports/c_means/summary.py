"""The report of a c-means result."""

from ...c_means.result import CMeans
from ...core.report import Report
from .findings import findings
from .methods import methods, title
from .tables import sheets


def summarise(result: CMeans) -> Report:
    """Give the parameters, the centres, the validity and the memberships."""
    main = "memberships" if result.predicted is None else "predicted"
    return Report(title(result), findings(result), sheets(result), methods(result), main)
