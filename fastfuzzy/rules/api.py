"""`association_rules` and its result."""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.errors import InputError, whole
from ..core.exact import fraction
from ..core.figures import Bars, Figure, only_first
from ..core.progress import Progress
from ..core.report import Report, Sheet, Text, counted, records_sheet, sentences
from ..core.table import Name, Table
from ..core.work import Work
from ..counting.columns import Columns
from ..counting.encoding import encode
from ..inputs.api import as_discrete
from ..writing.result import Result
from .lattice import Lattice, frequent_levels

_COUNTS = {"count": (Text("Count", "频次"), ""), "support": (Text("Support", "支持度"), ".3f")}
_CONFIDENCE = Text("Confidence", "置信度")
_MOST_BARS = 20


class Rule(NamedTuple):
    """Samples that have all of `antecedent` tend to have all of `consequent`."""

    antecedent: tuple[Name, ...]
    consequent: tuple[Name, ...]
    count: int  # type: ignore[assignment]
    support: float
    confidence: float
    lift: float


class Itemset(NamedTuple):
    """Items that many samples have together."""

    items: tuple[Name, ...]
    count: int  # type: ignore[assignment]
    support: float


class Rules(Result):
    """Association rules, in `rules`, and the frequent `itemsets` that they come from."""

    def __init__(
        self, table: Table, lattice: Lattice, sides: Array, parameters: dict[str, Any]
    ) -> None:
        self.n_samples, self.n_variables = table.shape
        self.parameters = parameters
        self._notes = table.notes
        self._names = table.columns
        self._lattice = lattice
        self._sides = sides

    @cached_property
    def rules(self) -> list[Rule]:
        """The rules, by falling count and then confidence."""
        count, given, then = self._lattice.counts[self._sides]
        order = np.lexsort([given, -count])
        count, given, then = count[order], given[order], then[order]
        used, sides = np.unique(self._sides[1:, order], return_inverse=True)
        names = self._lattice.itemsets[used].named(self._names)
        figures = (
            count,
            count / self.n_samples,
            count / given,
            count * self.n_samples / (given * then),
        )
        fields = (
            *([names[k] for k in side] for side in sides.reshape(2, -1).tolist()),
            *(figure.tolist() for figure in figures),
        )
        rows = zip(*fields, strict=True)
        return [tuple.__new__(Rule, row) for row in rows]  # Twice as quick as Rule(*row)

    @cached_property
    def itemsets(self) -> list[Itemset]:
        """The frequent itemsets, by falling count."""
        order = np.argsort(-self._lattice.counts, kind="stable")
        names = self._lattice.itemsets[order].named(self._names)
        counts = self._lattice.counts[order]
        return list(map(Itemset, names, counts.tolist(), (counts / self.n_samples).tolist()))

    def _criteria(self) -> Text:
        support, confidence, length = self.parameters.values()
        return Text(
            f"Rules have a support of at least {support:.3g}, a confidence of at least "
            f"{confidence:.3g}{f' and at most {length} items' if length else ''}.",
            f"规则的支持度不低于 {support:.3g}，置信度不低于 {confidence:.3g}"
            f"{f'，至多 {length} 项' if length else ''}。",
        )

    def listing(self, most: int | None = None) -> Sheet:
        """List the rules, or the first of them."""
        fields = {
            "antecedent": (Text("If", "前项"), ""),
            "consequent": (Text("Then", "后项"), ""),
            **_COUNTS,
            "confidence": (_CONFIDENCE, ".3f"),
            "lift": (Text("Lift", "提升度"), ".2f"),
        }
        lift = Text(
            "A lift near 1 means that the rule only reflects how common its items are.",
            "提升度接近 1 说明规则仅反映各项本身常见。",
        )
        rules, n = self.rules[:most], len(self.rules)
        cut = Text(
            f"These are the commonest {most} of {n:,}; fastfuzzy rules lists them all.",
            f"此处为 {n:,} 条中频次最高的 {most} 条，全部规则可用 fastfuzzy rules 列出。",
        )
        note = sentences(self._criteria(), lift, cut if len(rules) < n else None)
        return records_sheet("rules", Text("Association rules", "关联规则"), rules, fields, note)

    def report(self) -> Report:
        n_rules, n_sets = len(self.rules), len(self._lattice.counts)
        found = Text(
            f"Found {counted(n_rules, 'rule')} in {counted(n_sets, 'frequent itemset')}.",
            f"在 {n_sets:,} 个频繁项集中得到 {n_rules:,} 条关联规则。",
        )
        advice = Text(
            "Try a lower --min-support or --min-confidence.",
            "可降低 --min-support 或 --min-confidence。",
        )
        methods = Text(
            f"Frequent itemsets and association rules were mined from {self.n_samples:,} samples "
            "by the Apriori algorithm.",
            f"采用 Apriori 算法从 {self.n_samples:,} 例样本中挖掘频繁项集与关联规则。",
        )
        findings = [*self._notes, sentences(found, None if n_rules else advice)]
        title = Text("Association rules", "关联规则")
        return Report(title, findings, [self.listing()], sentences(methods, self._criteria()))

    def appendix(self) -> list[Sheet]:
        fields = {"items": (Text("Items", "项集"), ""), **_COUNTS}
        return [
            records_sheet("itemsets", Text("Frequent itemsets", "频繁项集"), self.itemsets, fields)
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "n_samples": self.n_samples,
            "n_variables": self.n_variables,
            "parameters": self.parameters,
            "rules": [rule._asdict() for rule in self.rules],
            "itemsets": [itemset._asdict() for itemset in self.itemsets],
        }

    def figures(self) -> dict[str, Figure]:
        leading = self.rules[:_MOST_BARS]
        names = [" → ".join(" + ".join(map(str, side)) for side in rule[:2]) for rule in leading]
        title = Text("The commonest rules", "高频关联规则")
        caption = Text("The confidence of each rule.", "各规则的置信度。")
        part = only_first(len(leading), len(self.rules), Text("rules", "规则"))
        values = np.array([[rule.confidence] for rule in leading])
        return (
            {"rules": Bars(title, caption, names, [_CONFIDENCE], values, _CONFIDENCE, omitted=part)}
            if names
            else {}
        )


def association_rules(
    data: Any,
    min_support: float | str = 0.01,
    min_confidence: float | str = 0.5,
    *,
    max_length: int | None = None,
    max_rules: int = 1_000_000,
    present_from: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Rules:
    """Find frequent itemsets and the rules among them.

    Args:
        data: Samples by items, in any form that `pile` takes.
        min_support: The least share of the samples, such as 0.01 or "10/290". Inclusive and exact.
        min_confidence: The least confidence. Inclusive and exact.
        max_length: The most items in a rule, both sides together.
        max_rules: Refuse to list more rules, or more itemsets, than this.
        present_from: The lowest grade that counts as present.
        n_jobs: The number of threads; by default, one for each core.
        progress: True for a status line, or a function of (stage, done, total).
    """
    shares = _share("min_support", min_support), _share("min_confidence", min_confidence)
    length = None if max_length is None else whole("max_length", max_length, 1)
    table = as_discrete(data, finds_presence=present_from is None)
    limit = whole("max_rules", max_rules, 1)
    with Work(n_jobs, progress) as work:
        return mine_rules(table, encode(table, work, present_from), *shares, length, limit, work)


def _share(name: str, value: object) -> Fraction:
    example = "a share from 0 to 1, such as 0.05, 5% or 10/290"
    share = fraction(name, value, example)
    if share > 1:
        raise InputError(f"{name} must be {example}, not {value}.")
    return share


def mine_rules(
    table: Table,
    columns: Columns,
    support: Fraction,
    confidence: Fraction,
    max_length: int | None,
    limit: int,
    work: Work,
) -> Rules:
    """Do what `association_rules` does, for a table that is already encoded."""
    least = max(1, math.ceil(support * columns.n_rows))
    lattice = Lattice.of(frequent_levels(columns, least, max_length or 62, limit, work))
    parameters = {
        "min_support": float(support),
        "min_confidence": float(confidence),
        "max_length": max_length,
    }
    return Rules(table, lattice, lattice.rules(confidence, limit), parameters)
