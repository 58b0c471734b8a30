"""Pairwise comparisons in words."""

from typing import TYPE_CHECKING

from ...core.report import Text

if TYPE_CHECKING:
    from ...evaluation.weights import Priorities


def consistency(result: "Priorities") -> Text:
    """Give the consistency ratio, and say if it is too high."""
    ratio = f"{result.consistency_ratio:.4f}"
    if result.consistent:
        return Text(f"The consistency ratio is {ratio}.", f"一致性比率 CR = {ratio}。")
    return Text(
        f"The consistency ratio is {ratio}: revise these inconsistent comparisons.",
        f"一致性比率 CR = {ratio}，未通过一致性检验，应修改判断矩阵。",
    )
