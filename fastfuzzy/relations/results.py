"""Relations, and checks of them, as results that can be written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array, require_memory
from ..core.figures import Figure, HeatMap
from ..core.report import Column, Report, Sheet, Text, Words, matrix_sheet
from ..core.table import Name, Table
from ..core.work import Work
from ..writing.result import Result
from .closure import squarings
from .properties import Check, is_reflexive, is_symmetric, is_transitive

MOST_PRINTED = 20
TOO_LARGE_TO_PRINT = Text(
    f"Matrices of more than {MOST_PRINTED} rows belong in an output file: add -o FILE.xlsx.",
    f"超过 {MOST_PRINTED} 行的矩阵请输出到文件：加上 -o FILE.xlsx。",
)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def square_sheet(key: str, title: Words, matrix: Array, names: Sequence[Name]) -> Sheet:
    """Make a sheet of a square matrix, for the terminal only if it is small."""
    return matrix_sheet(
        key, title, matrix, names, names, shown=MOST_PRINTED * (len(names) <= MOST_PRINTED)
    )


def squaring_sheets(relation: Array, names: Sequence[Name]) -> list[Sheet]:
    """Show R², R⁴ and so on, up to the one that repeats the last."""
    size = relation.nbytes * (len(relation).bit_length() + 1)
    require_memory(size, "The matrices of the working", "Leave out --steps.")
    sheets, last, has_diagonal = [], "R", is_reflexive(relation)
    with Work() as work:
        powers = list(squarings(relation, work))
    for k, matrix in enumerate(powers, 1):
        name = f"R{2**k}".translate(_RAISED)
        title = name if has_diagonal else f"R ∪ … ∪ {name}"
        title += f" = {last} = t(R)" * (k == len(powers))
        sheets.append(square_sheet(f"R{2**k}", title, matrix, names))
        last = title
    return sheets


@dataclass(frozen=True, repr=False)
class NamedRelation(Result):
    """A relation that a command computed."""

    title: Text
    formula: str
    matrix: Array
    rows: Sequence[Name]
    columns: Sequence[Name]
    notes: Sequence[Text]
    steps: Sequence[Sheet] = ()

    def report(self) -> Report:
        sheet = matrix_sheet("relation", self.title, self.matrix, self.rows, self.columns)
        is_hidden = any(not step.shown for step in self.steps)
        findings = [*self.notes, *[TOO_LARGE_TO_PRINT] * is_hidden]
        methods = Text(f"The relation is {self.formula}.", f"所得关系为 {self.formula}。")
        return Report(self.title, findings, [*self.steps, sheet], methods, main="relation")

    def to_dict(self) -> dict[str, Any]:
        steps = {step.key: step.matrix for step in self.steps}
        return {"rows": self.rows, "columns": self.columns, "relation": self.matrix, **steps}

    def figures(self) -> dict[str, Figure]:
        rows, columns = ([str(name) for name in side] for side in (self.rows, self.columns))
        caption, scale = Text(self.formula, self.formula), Text("Degree", "隶属度")
        step = max(self.matrix.shape) // 1500 + 1
        thinned = Text(
            f"Only one row and one column in {step} are shown.",
            f"每 {step} 行、每 {step} 列仅显示其一。",
        )
        values = np.asarray(self.matrix[::step, ::step], float)
        omitted = thinned if step > 1 else None
        return {
            "heatmap": HeatMap(self.title, caption, values, rows, columns, scale, omitted=omitted)
        }


class Properties(Result):
    """Which properties a relation has."""

    def __init__(self, table: Table, n_jobs: int | None = None) -> None:
        reflexive, symmetric = is_reflexive(table), is_symmetric(table)
        transitive = is_transitive(table, n_jobs=n_jobs)
        self._names, self._notes = table.rows, table.notes
        self.checks: dict[Text, Check] = {
            Text("reflexive", "自反"): reflexive,
            Text("symmetric", "对称"): symmetric,
            Text("transitive", "传递"): transitive,
            Text("similarity", "相似关系"): reflexive and symmetric,
            Text("equivalence", "等价关系"): reflexive and symmetric and transitive,
        }

    def report(self) -> Report:
        checks, title = self.checks.values(), Text("Properties", "关系的性质")
        columns = [
            Column("property", Text("Property", "性质"), list(self.checks)),
            Column("holds", Text("Holds", "成立"), [bool(check) for check in checks]),
            Column("witness", Text("Witness", "反例"), [c.explain(self._names) for c in checks]),
        ]
        methods = Text("Transitivity is by max-min composition.", "传递性按最大-最小合成判定。")
        return Report(title, self._notes, [Sheet("properties", title, columns)], methods)

    def to_dict(self) -> dict[str, Any]:
        return {
            name.en: {
                "holds": bool(check),
                "witness": check.witness and [self._names[k] for k in check.witness],
            }
            for name, check in self.checks.items()
        }
