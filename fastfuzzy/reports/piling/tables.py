"""The tables of a piling."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...core.groups import Groups
from ...core.report import P_VALUE, Column, Fields, Heading, Sheet, Text, records_sheet, sentences
from ...piling.piles import EXPLAINED_BY_LENGTH, TOO_LITTLE_EVIDENCE, Pile
from ...piling.result import Piling
from ..reporter import Tables
from .shortfall import found_little

PPV = Text("PPV", "阳性预测值")
BASELINE = Text("Baseline", "基线")
THRESHOLD = Text("Threshold t", "阈值 t")
_MAIN = Text("Main piles", "主要组合")
_PILES = Text("Piles", "核心组合")
_EXPLORATORY = Text("Exploratory piles (possibly chance)", "探索性组合（可能出于偶然）")
_REASONS = {
    TOO_LITTLE_EVIDENCE: Text(TOO_LITTLE_EVIDENCE, "证据不足"),
    EXPLAINED_BY_LENGTH: Text(EXPLAINED_BY_LENGTH, "可由条目数解释"),
}
_MOST_SAMPLES = 1_000_000


def leading_sheets(result: Piling) -> list[Sheet]:
    """List the piles, from those that a reader should see first. The rest are for files only."""
    main = _pile_sheet(result, "main", _MAIN, result.main, "")
    piles = _pile_sheet(result, "piles", _PILES, result.piles, "")
    if result.parameters.patent:
        sheets = [piles, replace(main, shown=0)]
    else:
        sheets = [main, replace(piles, shown=0)]
    if result.merged is not None:
        title = Text("Merged piles (new formulas)", "新方组合")
        sheets.insert(1, _pile_sheet(result, "merged", title, result.merged, "M"))
    if found_little(result) and _has_exploratory(result):
        sheets.append(replace(_exploratory_sheet(result), shown=5))
    return sheets[:1] + [
        replace(sheet, note=None) if sheet.shown else sheet for sheet in sheets[1:]
    ]


def further(result: Piling) -> Tables:
    """Offer the exploratory piles, the search and the samples."""
    offered: Tables = {}
    if not found_little(result) and _has_exploratory(result):
        offered["exploratory"] = partial(_exploratory_sheet, result)
    if result.exploratory_merged is not None and result.parameters.fdr is not None:
        title = Text("Exploratory merged piles (possibly chance)", "探索性新方组合（可能出于偶然）")
        key = "exploratory_merged"
        offered[key] = partial(_pile_sheet, result, key, title, result.exploratory_merged, "EM")
    if result.curve:
        offered["search"] = partial(_search, result)
    if result.n_samples <= _MOST_SAMPLES:
        offered["samples"] = partial(_samples, result)
    return offered


def _has_exploratory(result: Piling) -> bool:
    return result.parameters.fdr is not None and result.exploratory is not None


def _exploratory_sheet(result: Piling) -> Sheet:
    return _pile_sheet(result, "exploratory", _EXPLORATORY, result.exploratory or [], "E")


def _numbers(n: int, prefix: str) -> Sequence[str | int]:
    numbers = range(1, n + 1)
    return [f"{prefix}{k}" for k in numbers] if prefix else numbers


def _pile_sheet(result: Piling, key: str, title: Text, piles: list[Pile], prefix: str) -> Sheet:
    """List piles with the figures that this run has."""
    is_exploratory = key.startswith("exploratory")

    def column(field: str, title: Text, format: str = "", *, detail: bool = False) -> Column:
        return Column(field, title, [getattr(pile, field) for pile in piles], format, detail)

    def interval_end(field: str, title: Text, end: int) -> Column:
        ends = [pile.interval and pile.interval[end] for pile in piles]
        return Column(field, title, ends, ".3f", detail=True)

    columns = [
        Column("pile", "#", _numbers(len(piles), prefix)),
        column("members", Text("Members", "成员")),
        column("support", Text("Support", "支持数")),
    ]
    if result.n_patients < result.n_samples:
        columns.append(column("patients", Text("Patients", "患者数")))
    if key == "main":
        columns.append(column("majority", Text("Over half", "过半数")))
    columns.append(column("total_correlation", Text("Association (bits)", "关联度（比特）"), ".3f"))
    if result.curve:  # The label of a pile that may be chance would only invite reading.
        columns += [
            column("label", Text("Label", "标签"), detail=is_exploratory),
            column("sensitivity", PPV, ".3f", detail=is_exploratory),
            interval_end("interval_low", Text("95% from", "95% 下限"), 0),
            interval_end("interval_high", Text("95% to", "95% 上限"), 1),
            column("prevalence", Text("Prevalence", "标签占比"), ".3f", detail=True),
            column("lift", Text("Lift", "提升度"), ".1f", detail=is_exploratory),
            column("label_p", Text("Label p", "标签 p"), P_VALUE, detail=is_exploratory),
            column("recall", Text("Sensitivity", "敏感性"), ".3f", detail=True),
            column("specificity", Text("Specificity", "特异度"), ".3f", detail=True),
        ]
    if result.parameters.fdr is not None:
        columns += [
            column("p", Text("Weakest p", "最弱连接 p"), P_VALUE, detail=True),
            column("q", Text("Weakest q", "最弱连接 q"), P_VALUE, detail=not is_exploratory),
        ]
    if result.parameters.resamples and not key.endswith("merged"):
        columns.append(column("stability", Text("Stability", "稳定性"), ".2f"))
    if is_exploratory:
        columns.append(
            Column("reason", Text("Why", "原因"), [_REASONS[str(p.reason)] for p in piles])
        )
    return Sheet(key, title, columns, _pile_note(result, key), shown=15)


def _pile_note(result: Piling, key: str) -> Text:
    support = Text(
        "Support counts the samples with every member.", "支持数是具备全部成员的样本数。"
    )
    if key == "main":
        support = Text(
            "Support counts the samples with every member, and Over half those with most of them.",
            "支持数是具备全部成员的样本数；过半数是具备半数以上成员的样本数。",
        )
        if any(pile.support == 0 for pile in result.main):
            loose = Text(
                "A main pile takes in related variables, so no one sample need have them all.",
                "主要组合会吸收相关变量，因此未必有样本具备其全部成员。",
            )
            unlabelled = Text(
                "It then has no label: see those of the piles inside it.",
                "此时它没有标签，请参看其所含核心组合的标签。",
            )
            support = sentences(support, loose, unlabelled if result.curve else None)
    labels = Text(
        "PPV is the share of the support with the label, and lift that over the label's share of "
        "all samples. A label with p above 0.05 may be chance.",
        "阳性预测值是支持样本中具有该标签的比例，提升度是它与该标签总体占比之比。"
        "p 大于 0.05 的标签可能出于偶然。",
    )
    return sentences(support, labels if result.curve else None)


def _search(result: Piling) -> Sheet:
    fields: Fields = {
        "threshold": Heading(THRESHOLD),
        "z": Heading("z"),
        "n_piles": Heading(Text("Piles", "组合数")),
        "sensitivity": Heading(PPV, ".3f"),
        "held_out_sensitivity": Heading(Text("Held-out PPV", "留出阳性预测值"), ".3f"),
        "standard_error": Heading(Text("Standard error", "标准误"), ".3f"),
        "baseline": Heading(BASELINE, ".3f"),
    }
    return records_sheet("search", Text("Other thresholds", "不同阈值的结果"), result.curve, fields)


def _samples(result: Piling) -> Sheet:
    def held(presence: Any, prefix: str = "") -> list[tuple[str | int, ...]]:
        names = _numbers(presence.shape[1], prefix)
        return Groups(np.diff(presence.indptr), presence.indices).named(names)

    columns = [
        Column("sample", Text("Sample", "样本"), result.table.rows),
        Column("piles", _PILES, held(result.presence())),
        Column("main", _MAIN, held(result.presence(main=True))),
    ]
    if found_little(result) and result.exploratory:
        title = Text("Exploratory piles", "探索性组合")
        columns.append(Column("exploratory", title, held(result.presence(exploratory=True), "E")))
    return Sheet("samples", Text("Piles of each sample", "各样本的组合"), columns)
