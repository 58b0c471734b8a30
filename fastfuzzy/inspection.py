"""What a table holds: its reading, and how often each variable is present."""

from typing import Any

import numpy as np

from .core.figures import Bars, Figure, only_first
from .core.progress import Progress
from .core.report import Column, Report, Sheet, Text
from .core.table import Table
from .core.work import Work
from .counting.columns import Columns
from .counting.encoding import encode, encode_bits
from .counting.tally import entropies
from .inputs.api import as_discrete
from .writing.result import Result

_MOST_BARS = 30


def frequency_sheet(columns: Columns, names: Any) -> Sheet:
    """List the variables from the commonest down."""
    scheme, totals = columns.scheme, columns.totals[0]
    order = np.argsort(-totals[scheme.present], kind="stable")
    present, known = totals[scheme.present][order], totals[scheme.known][order]
    listed = [
        Column("variable", Text("Variable", "变量"), [names[v] for v in order.tolist()]),
        Column("count", Text("Count", "频次"), present),
        Column("share", Text("Share", "频率"), present / np.maximum(known, 1), ".1%"),
        Column(
            "entropy",
            Text("Entropy (bits)", "熵（比特）"),
            entropies(columns, totals)[0][order],
            ".3f",
        ),
    ]
    note = None
    if scheme.chains is not None:
        listed += [
            Column("grades", Text("Grades", "等级数"), scheme.chains[order, -1]),
            Column("missing", Text("Missing", "缺失数"), columns.n_rows - known),
        ]
        note = Text(
            "Count is the samples in which a variable is present; its share is of those where it "
            "is known.",
            "频次为变量出现的样本数；频率以该变量未缺失的样本数为分母。",
        )
    return Sheet("frequencies", Text("Frequencies", "频次统计"), listed, note, shown=30)


def label_sheet(labels: Columns, names: Any) -> Sheet:
    """List the labels from the commonest down."""
    name, count, share, *_ = frequency_sheet(labels, names).columns
    columns = [Column("label", Text("Label", "标签"), name.values), count, share]
    return Sheet("labels", Text("Label frequencies", "标签频次"), columns)


class Inspection(Result):
    """How a table was read, and what each of its columns holds."""

    def __init__(self, table: Table, sheets: list[Sheet]) -> None:
        self.n_samples, self.n_variables = table.shape
        self._notes, self._sheets, self._is_measured = table.notes, sheets, table.is_measured

    def report(self) -> Report:
        findings = list(self._notes)
        methods = Text("Missing cells were left out.", "统计时不计缺失值。")
        if not self._is_measured:
            ones = int(self._sheets[0].columns[1].values.sum())
            mean, density = ones / self.n_samples, ones / self.n_samples / self.n_variables
            findings.append(
                Text(
                    f"{ones:,} cells are present: {mean:.1f} a sample, or {density:.1%} of "
                    "the table.",
                    f"共出现 {ones:,} 次，平均每个样本 {mean:.1f} 项，占全表的 {density:.1%}。",
                )
            )
            methods = Text(
                "A variable's frequency is the number of samples in which it is present.",
                "变量的频次为其出现的样本数。",
            )
        return Report(Text("The data", "数据概况"), findings, self._sheets, methods)

    def to_dict(self) -> dict[str, Any]:
        return {
            "n_samples": self.n_samples,
            "n_variables": self.n_variables,
            **{sheet.key: sheet.records() for sheet in self._sheets},
        }

    def figures(self) -> dict[str, Figure]:
        if self._is_measured:
            return {}
        names, counts = (column.values[:_MOST_BARS] for column in self._sheets[0].columns[:2])
        title, count = Text("The commonest variables", "高频变量"), Text("Samples", "样本数")
        caption = Text("The samples in which each is present.", "各变量出现的样本数。")
        part = only_first(len(names), self.n_variables, Text("variables", "变量"))
        bars = Bars(
            title,
            caption,
            [str(name) for name in names],
            [count],
            counts[:, None],
            count,
            omitted=part,
        )
        return {"frequencies": bars}


def inspect(
    data: Any,
    *,
    labels: Any = None,
    present_from: float | None = None,
    n_jobs: int | None = None,
    progress: Progress = False,
) -> Inspection:
    """Count the samples with each variable and each label; or summarise a table of measurements."""
    table = as_discrete(data, labels=labels, finds_presence=present_from is None, kind="any")
    with Work(n_jobs, progress) as work:
        if table.is_measured:
            sheets = [_measurement_sheet(table)]
        else:
            sheets = [frequency_sheet(encode(table, work, present_from), table.columns)]
        if table.labels is not None:
            sheets.append(label_sheet(encode_bits(table.labels, work), table.labels.columns))
    if table.left_out:
        columns = [
            Column("column", Text("Column", "列"), list(table.left_out)),
            Column("reason", Text("Why", "原因"), list(table.left_out.values())),
        ]
        sheets.append(Sheet("left_out", Text("Columns left out", "未纳入的列"), columns))
    if table.merges:
        sheets.append(_merge_sheet(table))
    if table.choices:
        sheets.append(_plan_sheet(table))
    return Inspection(table, sheets)


def _merge_sheet(table: Table) -> Sheet:
    columns = [
        Column("spelling", Text("As written", "原写法"), list(table.merges)),
        Column("items", Text("Counted as", "记为"), list(table.merges.values())),
    ]
    return Sheet("merges", Text("Spellings merged", "合并的写法"), columns, shown=100)


def _plan_sheet(table: Table) -> Sheet:
    columns = [
        Column("reading", Text("Reading", "判断"), [choice.reading for choice in table.choices]),
        Column(
            "option", Text("To state it", "对应选项"), [choice.option for choice in table.choices]
        ),
    ]
    return Sheet("plan", Text("How it was read", "读入方式"), columns)


def _measurement_sheet(table: Table) -> Sheet:
    values = table.to_numpy()
    columns = [
        Column("variable", Text("Variable", "变量"), table.columns),
        Column("missing", Text("Missing", "缺失数"), np.isnan(values).sum(axis=0)),
        Column("least", Text("Least", "最小值"), np.nanmin(values, axis=0)),
        Column("mean", Text("Mean", "均值"), np.nanmean(values, axis=0), ".4g"),
        Column("greatest", Text("Greatest", "最大值"), np.nanmax(values, axis=0)),
    ]
    return Sheet("measurements", Text("Measurements", "测量值"), columns, shown=30)
