"""`association_rules`."""

from dataclasses import replace

from ..core.progress import Progress
from ..core.table import Table
from ..core.types import Data, Labels
from ..core.work import Work
from ..counting.columns import BitColumns, Columns
from ..counting.encoding import encode, encode_labels
from ..inputs.api import as_discrete
from ..inputs.filtering import without_unanswered
from ..inputs.presence import with_cut_off
from .labels import label_rules
from .lattice import frequent_itemsets
from .options import Options
from .result import Rules
from .splits import confident_splits


def association_rules(
    data: Data,
    min_support: float | str = Options.min_support,
    min_confidence: float | str = Options.min_confidence,
    *,
    labels: "Labels | None" = None,
    max_length: int | None = None,
    max_rules: int = Options.max_rules,
    present_from: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Rules:
    """Find frequent itemsets and the rules among them.

    Args:
        data: Samples by items, in any form that `pile` takes.
        min_support: The fewest samples: a count from 2 up, or a share such as 0.01 or "10/290".
            Inclusive and exact.
        min_confidence: The least confidence. Inclusive and exact.
        labels: As in `pile`. Rules that lead to a label are then in `label_rules`.
        max_length: The most items in a rule, both sides together.
        max_rules: Refuse to list more rules, or more itemsets, than this.
        present_from: The lowest grade that counts as present.
        n_jobs: The number of threads; by default, one for each core.
        progress: True for a status line, or a function of (stage, done, total).

    Examples:
        >>> baskets = [["tea", "milk"], ["tea", "milk", "jam"], ["tea"], ["bread"]]
        >>> rule = ff.association_rules(baskets, min_support=0.5, min_confidence=0.9).rules[0]
        >>> rule.antecedent, rule.consequent, rule.count
        (('milk',), ('tea',), 2)
    """
    options = Options(min_support, min_confidence, max_length=max_length, max_rules=max_rules)
    table = as_discrete(data, labels=labels, finds_presence=present_from is None)
    with Work(n_jobs, progress) as work:
        return rules_of(without_unanswered(table), options, present_from, work)


def rules_of(table: Table, options: Options, present_from: float | None, work: Work) -> Rules:
    """Encode a table, and mine it."""
    columns = encode(table, work, present_from)
    table = with_cut_off(table, columns, present_from)
    return mine_rules(table, columns, encode_labels(table, columns, work), options, work)


def mine_rules(
    table: Table, columns: Columns, labels: BitColumns | None, options: Options, work: Work
) -> Rules:
    """Do what `association_rules` does, for a table that is already encoded."""
    lattice = frequent_itemsets(columns, options, work)
    splits = confident_splits(lattice, options)
    to_labels = None
    if labels is not None:
        to_labels = label_rules(table, columns, labels, lattice, options, work)
    return Rules(
        table=replace(table, values=None),
        options=options,
        columns=columns,
        lattice=lattice,
        splits=splits,
        label_arrays=to_labels,
    )
