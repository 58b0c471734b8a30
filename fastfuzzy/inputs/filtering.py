"""`where`: keeping some samples, with all that belongs to them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, is_sparse
from ..core.errors import InputError, option
from ..core.missing import without_missing
from ..core.preparation import with_steps
from ..core.report import Text, counted
from ..core.subsets import column_at, with_columns, with_rows
from ..core.table import Table
from ..reading.building.labels import Labels
from ..reading.building.tables import Reading
from ..reading.column import numbered
from ..reading.conditions import Condition
from ..reading.label_files import LabelFile
from ..reading.options import Options
from .criteria import Criterion, criterion_for
from .matching import meeting
from .presence import absent_grades

_CONSTANT = Text("the same in all the samples kept", "在保留的样本中取值相同")
_BLANK = Text("blank", "空")


class _Filter(NamedTuple):
    """All the conditions on one column."""

    criterion: Criterion
    conditions: list[Condition]


def filtered(reading: Reading, options: Options, label_file: LabelFile | None) -> Table:
    """Keep the samples that meet the conditions. Only then are missing measurements remedied."""
    if options.kind == "relation":
        raise InputError(f"{option(where=...)} chooses samples, and a relation has none. Omit it.")
    filters = _filters(reading, options, label_file)
    is_kept = [meeting(each.criterion, each.conditions, options) for each in filters]
    rows = np.flatnonzero(np.all(is_kept, axis=0))
    if not len(rows):
        counts = (
            f"{_wording([each]).en}: {counted(int(own.sum()), 'sample')}"
            for each, own in zip(filters, is_kept, strict=True)
        )
        raise InputError(f"{option(where=...)} leaves no sample ({'; '.join(counts)}). Loosen it.")

    table = _some_samples(reading, rows)
    table = _without_unused_items(table)
    table = _without_constants(table, [each.criterion for each in filters])
    table = _with_account(table, filters, len(reading.table.rows))
    if reading.plan is not None and reading.plan.layout == "long":
        whole = Text("A sample is kept with all its rows.", "入选样本保留其全部行。")
        table = replace(table, notes=(*table.notes, whole))
    if not table.is_measured:
        return table
    lines = table.rows if reading.grid is None else np.asarray(reading.grid.lines)[rows]
    return without_missing(table, "keep" if options.kind == "any" else options.missing, lines)


def without_unanswered(table: Table) -> Table:
    """Leave out the samples of which nothing is known. They would only dilute every share."""
    values = table.values
    if table.is_measured or not isinstance(values, np.ndarray) or values.dtype.kind != "f":
        return table
    suspects = np.flatnonzero(np.isnan(values[:, :1]))
    unanswered = suspects[np.isnan(values[suspects]).all(axis=1)]
    if len(unanswered) in (0, len(values)):
        return table
    rows = np.delete(np.arange(len(values)), unanswered)
    n = len(unanswered)
    note = Text(
        f"Left out {counted(n, 'sample')} in which every variable is missing.",
        f"未纳入所有变量均缺失的 {n:,} 个样本。",
    )
    step = Text(
        f"Samples with no data were excluded ({n:,} of {len(values):,}).",
        f"剔除所有变量均缺失的样本（{len(values):,} 个中的 {n:,} 个）。",
    )
    answered = _some_samples(Reading(table), rows)
    return with_steps(replace(answered, notes=(*table.notes, note)), step)


def _filters(reading: Reading, options: Options, label_file: LabelFile | None) -> list[_Filter]:
    criteria = {
        wanted: criterion_for(wanted, reading, label_file)
        for wanted in dict.fromkeys(options.filtered_on)
    }
    filters: dict[str, _Filter] = {}  # A column's name and its position are one column.
    for condition in options.where:
        criterion = criteria[condition.column]
        filters.setdefault(criterion.name, _Filter(criterion, [])).conditions.append(condition)
    return list(filters.values())


def _some_samples(reading: Reading, rows: Array) -> Table:
    whole = reading.table
    has_own_index = whole.index is not None and len(whole.index) == len(whole.rows)
    return replace(
        with_rows(whole, rows),
        labels=None if whole.labels is None else _some_labels(whole.labels, rows),
        groups=None if whole.groups is None else numbered(whole.groups[rows])[0],
        index=whole.index[rows] if has_own_index and reading.samples is None else None,
        kept=None,
        # Among these rows, the lowest grade that is left would pass for "absent".
        absent={} if whole.is_measured else absent_grades(whole),
    )


def _some_labels(table: Table, rows: Array) -> Table:
    lists = Labels.of_flags(table.values, table.columns).lists[rows]
    used, members = np.unique(lists.members, return_inverse=True)
    return Labels(lists.with_members(members), [table.columns[k] for k in used.tolist()]).table()


def _without_unused_items(table: Table) -> Table:
    is_of_lists = is_sparse(table.values) and not isinstance(table.columns, range)
    if not is_of_lists:
        return table
    return with_columns(table, np.flatnonzero(np.diff(table.values.tocsc().indptr)))


def _without_constants(table: Table, criteria: list[Criterion]) -> Table:
    own = {name for criterion in criteria for name in criterion.variables}
    constant = [k for k, name in enumerate(table.columns) if name in own and _is_constant(table, k)]
    if len(constant) == len(table.columns):
        raise InputError(f"{option(where=...)} leaves no variable. Loosen it.")
    left_out = table.left_out | {str(table.columns[k]): _CONSTANT for k in constant}
    varying = np.delete(np.arange(len(table.columns)), constant)
    return replace(with_columns(table, varying), left_out=left_out)


def _is_constant(table: Table, place: int) -> bool:
    values = column_at(table, place)
    known = values[values == values]
    return bool((known == known[:1]).all())


def _with_account(table: Table, filters: list[_Filter], n_before: int) -> Table:
    n = len(table.rows)
    typed = _wording(filters)
    note = Text(
        f"Kept {n:,} of {counted(n_before, 'sample')}, where {typed.en}.",
        f"按 {typed.zh} 筛选，保留 {n_before:,} 个样本中的 {n:,} 个。",
    )
    public = _wording(filters, hides_people=True)
    step = Text(
        f"Samples were selected where {public.en} ({n:,} of {n_before:,}).",
        f"从 {n_before:,} 个样本中纳入 {n:,} 个（{public.zh}）。",
    )
    return with_steps(replace(table, notes=(*table.notes, note)), step)


def _wording(filters: Sequence[_Filter], *, hides_people: bool = False) -> Text:
    parts = []
    for criterion, conditions in filters:
        name = criterion.name
        column = Text(f"column {name}", f"第 {name} 列") if name.isdecimal() else Text(name, name)
        if hides_people and (criterion.is_private or criterion.is_id):
            parts.append(Text(f"{column.en} met a set condition", f"{column.zh} 符合指定条件"))
            continue
        for sign in dict.fromkeys(each.sign for each in conditions):
            values = [each.value for each in conditions if each.sign == sign]
            parts += _clauses(column, sign, values)
    return Text(" and ".join(part.en for part in parts), " 且 ".join(part.zh for part in parts))


def _clauses(column: Text, sign: str, values: list[str]) -> list[Text]:
    shown = {"!=": "≠", "<=": "≤", ">=": "≥"}.get(sign, sign)
    texts = [Text(value, value) if value else _BLANK for value in dict.fromkeys(values)]
    if sign == "=":
        texts = [Text(" or ".join(t.en for t in texts), " 或 ".join(t.zh for t in texts))]
    return [Text(f"{column.en} {shown} {t.en}", f"{column.zh} {shown} {t.zh}") for t in texts]
