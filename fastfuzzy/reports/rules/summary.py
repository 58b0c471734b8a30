"""What a reader of rules sees first, what follows, and what the JSON holds."""

from functools import partial
from typing import Any

from ...core.errors import named
from ...core.report import Report, Text, counted, sentences
from ...rules.result import MOST_CLOSED, Rules
from ..reporter import Tables
from .tables import TITLE, closed_sheet, itemset_sheet, label_rule_sheet, rule_sheet


def summary(result: Rules) -> Report:
    """Count the rules, and list them."""
    n_rules = len(result.splits.whole)
    n_sets = len(result.lattice.counts)
    found = Text(
        f"Found {counted(n_rules, 'rule')} in {counted(n_sets, 'frequent itemset')}.",
        f"在 {n_sets:,} 个频繁项集中得到 {n_rules:,} 条关联规则。",
    )
    sheets = [rule_sheet(result)]
    if result.label_arrays is not None:
        sheets.insert(0, label_rule_sheet(result))
        n_more = len(sheets[0])
        more = Text(f"Found {counted(n_more, 'rule')} to a label.", f"另有 {n_more:,} 条指向标签。")
        found = sentences(found, more)
    advice = Text(
        f"Try a lower {named('min_support')} or {named('min_confidence')}.",
        f"可降低 {named('min_support')} 或 {named('min_confidence')}。",
    )
    if result.options.share(result.n_samples) == 1:
        whole = Text("A support of 1 is every sample.", "支持度 1 表示全部样本。")
        found = sentences(found, whole)
    mined = Text(
        f"Frequent itemsets and association rules were mined from {result.n_samples:,} samples.",
        f"从 {result.n_samples:,} 例样本中挖掘全部频繁项集与关联规则。",
    )
    columns = result.columns
    if (columns.totals[0, columns.scheme.known] < result.n_samples).any():
        as_absent = Text("A missing cell counts as absent.", "缺失值按未出现计。")
        found = sentences(found, as_absent)
        mined = sentences(mined, as_absent)
    if result.table.groups is not None:
        every_row = Text("Every row counts, and not each patient.", "按行计数，而非按患者计数。")
        found = sentences(found, every_row)
        mined = sentences(mined, every_row)
    return Report(
        title=TITLE,
        findings=[*result.table.notes, sentences(found, None if all(map(len, sheets)) else advice)],
        sheets=sheets,
        methods=mined,
        main="rules",
    )


def appendix(result: Rules) -> Tables:
    """Offer the itemsets."""
    return {
        "closed": partial(closed_sheet, result, MOST_CLOSED),
        "itemsets": partial(itemset_sheet, result),
    }


def data(result: Rules) -> dict[str, Any]:
    """Give what the JSON holds."""
    has_labels = result.label_arrays is not None
    return {
        "n_samples": result.n_samples,
        "n_variables": result.n_variables,
        "parameters": {
            "min_support": float(result.options.share(result.n_samples)),
            "min_confidence": float(result.options.confidence),
            "max_length": result.options.max_length,
        },
        "rules": rule_sheet(result).records(),
        "label_rules": label_rule_sheet(result).records() if has_labels else None,
        "itemsets": itemset_sheet(result).records(),
        "closed": closed_sheet(result, MOST_CLOSED).records(),
    }
