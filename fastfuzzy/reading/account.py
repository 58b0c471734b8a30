"""The line or two that say what was read, and what was left out or assumed."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ..core.errors import option
from ..core.preparation import were
from ..core.report import Text, counted, names_text, sentences
from ..core.table import Choice, Table
from .building.tables import Reading
from .formats.content import Opened
from .options import Options

_NOTHING = Text("", "")
_MOST_NAMED = 5


def with_account(reading: Reading, options: Options, path: Path | None, opened: Opened) -> Table:
    """Give the table with its notes."""
    table = reading.table
    choices = table.choices
    if opened.kind and opened.stated:
        how = Text(f"It is read as {opened.kind.en}.", f"按{opened.kind.zh}读入。")
        choices = (Choice(how, option(**opened.stated)), *choices)
    assumed = [choice.reading for choice in choices if choice.is_noted]
    more = sentences(
        _passed_over(options),
        _left_out(table),
        *assumed,
        _replaced(table) if options.synonyms else None,
        _missing(table),
        _blank_lists(reading, options),
        *table.notes,
        _unlabelled(table),
    )
    read = _what_was_read(table, options, path, [opened.kind, _layout(reading, options)])
    return replace(table, notes=(read, more) if more.en else (read,), choices=choices)


def _what_was_read(
    table: Table, options: Options, path: Path | None, how: list[Text | None]
) -> Text:
    n_rows, n_columns = table.shape
    name = ""
    if path is not None:
        name = " standard input" if str(path) == "-" else f" {path.name}"
    manner = _NOTHING
    if ways := [way for way in how if way]:
        manner = Text(f" ({'; '.join(w.en for w in ways)})", f"（{'；'.join(w.zh for w in ways)}）")
    size = Text(
        f"{counted(n_rows, 'sample')} × {counted(n_columns, 'variable')}",
        f"{n_rows:,} 个样本 × {n_columns:,} 个变量",
    )
    if options.kind == "relation":
        size = Text(f"{n_rows:,} × {n_columns:,}", f"{n_rows:,} × {n_columns:,}")
    labels = _NOTHING
    if table.labels is not None:
        n_labels = len(table.labels.columns)
        labels = Text(f", with {counted(n_labels, 'label')}", f"，{n_labels:,} 种标签")
    return Text(
        f"Read{name}{manner.en}: {size.en}{labels.en}.",
        f"已读入{name}{manner.zh}：{size.zh}{labels.zh}。",
    )


def _layout(reading: Reading, options: Options) -> Text | None:
    plan = reading.plan
    if plan is None or reading.grid is None:
        return None
    if plan.layout == "measurements":
        return Text("measurements", "测量值") if options.kind == "any" else None
    if plan.layout == "wide":
        return Text("wide", "宽表")
    if plan.layout == "baskets":
        return Text("one list a row", "每行一个列表")
    items = reading.grid.called(*plan.items)
    if plan.layout == "items":
        return Text(f"lists in {items}", f"列表位于 {items}")
    ids = reading.grid.called(*plan.samples)
    return Text(f"one {items} a row, by {ids}", f"每行一个{items}，按 {ids} 汇总")


def _passed_over(options: Options) -> Text | None:
    spans = [_span_text(first, last) for first, last in options.skipping.spans if last >= first]
    if not spans:
        return None
    rows = ", ".join(spans)
    return Text(f"Skipped rows {rows}, as asked.", f"按要求跳过第 {rows} 行。")


def _span_text(first: int, last: float) -> str:
    if first == last:
        return str(first)
    return f"{first}–" if np.isinf(last) else f"{first}–{last}"


def _left_out(table: Table) -> Text | None:
    if not table.left_out:
        return None
    which = left_out_text(table.left_out)
    return Text(f"Left out {which.en}.", f"未纳入：{which.zh}。")


def left_out_text(left_out: dict[str, Text]) -> Text:
    """Name some columns, by their reasons."""
    by_reason: dict[Text, list[str]] = {}
    for name, reason in left_out.items():
        by_reason.setdefault(reason, []).append(name)
    english = []
    chinese = []
    for reason, names in by_reason.items():
        some = names_text(names, _MOST_NAMED)
        if all(str(name).isdecimal() for name in names):  # "Left out 0" would mislead.
            some = Text(f"{'columns' if len(names) > 1 else 'column'} {some.en}", f"列 {some.zh}")
        in_all = _NOTHING
        if len(names) > _MOST_NAMED:
            in_all = Text(f", {len(names):,} in all", f"，共 {len(names):,} 列")
        english.append(f"{some.en} ({reason.en}{in_all.en})")
        chinese.append(f"{some.zh}（{reason.zh}{in_all.zh}）")
    return Text("; ".join(english), "；".join(chinese))


def _replaced(table: Table) -> Text:
    n = len(table.merges)
    return Text(f"{were(n, 'spelling')} replaced.", f"已替换 {n:,} 种写法。")


def _missing(table: Table) -> Text | None:
    values = table.values
    if not table.choices or table.is_measured or not isinstance(values, np.ndarray):
        return None
    if values.dtype.kind != "f":
        return None
    gaps = np.flatnonzero(np.isnan(values).any(axis=0)).tolist()
    if not gaps:
        return None
    names = names_text([table.columns[k] for k in gaps], 4)
    return Text(f"Cells are missing in {names.en}.", f"{names.zh} 有缺失值。")


def _blank_lists(reading: Reading, options: Options) -> Text | None:
    """A blank may be a patient with no symptom, or a prescription that was never entered."""
    grid = reading.grid
    plan = reading.plan
    if grid is None or plan is None or plan.layout != "items" or len(plan.items) > 1:
        return None
    n = grid.columns[plan.items[0]].n_blank
    if not n or options.where:
        return None
    name = grid.called(plan.items[0])
    remedy = option(where=f"{name}!=")
    return Text(
        f"{counted(n, 'sample has', 'samples have')} nothing in {name}, and so no item; "
        f"{remedy} leaves them out.",
        f"{n:,} 个样本的 {name} 为空，按无条目计；可用 {remedy} 剔除。",
    )


def _unlabelled(table: Table) -> Text | None:
    if table.labels is None:
        return None
    n = len(table.rows) - int(np.count_nonzero(table.labels.values.sum(axis=1, dtype=bool)))
    words = Text(
        f"{counted(n, 'sample has', 'samples have')} no label; they count as misses.",
        f"{n:,} 个样本没有标签，按未命中计。",
    )
    return words if n else None
