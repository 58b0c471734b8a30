"""What reading did to the data, in sentences for a paper's methods."""

from collections.abc import Callable, Iterator

import numpy as np

from ..core.cells import code_of, natural_order
from ..core.preparation import were
from ..core.report import Text, counted, names_text
from ..core.table import Table
from .building.tables import Reading, is_there
from .column import MOST_LISTED, Cells
from .grid import Grid
from .options import Options
from .plan import Coding, Plan


def steps_of(reading: Reading, options: Options) -> Iterator[Text]:
    """Give the steps that changed the data, in order."""
    grid = reading.grid
    plan = reading.plan
    if grid is None or plan is None:
        yield from _synonyms(reading.table, Text("item", "条目"))
        return
    yield from _dropped_rows(grid, options)
    if plan.items:
        yield from _cleaning(reading, plan)
        yield from _synonyms(reading.table, Text("item", "条目"))
        yield from _grouping(reading.table, grid, plan)
    else:
        yield from _codes(grid, plan)
        yield from _detection_limits(plan)
        yield from _grading(plan, options)
        yield from _synonyms(reading.table, Text("variable", "变量"))


def binarized(threshold: float, n_variables: int) -> Text:
    """Say that only whether a value exceeds a threshold counts."""
    return Text(
        f"Values above {threshold:g} were counted as present, and others as absent, in "
        f"{counted(n_variables, 'variable')}.",
        f"对 {n_variables:,} 个变量进行二值化：大于 {threshold:g} 记为出现，否则记为未出现。",
    )


def _dropped_rows(grid: Grid, options: Options) -> Iterator[Text]:
    reasons = []
    header = 0 if grid.is_typed else grid.lines[0] - 1  # What is skipped above it is a title.
    if any(last >= max(first, header) for first, last in options.skipping.spans):
        reasons.append(Text("rows excluded by hand", "人工指定排除的行"))
    if grid.trimmed:
        reasons.append(Text("rows of totals or notes", "合计、注释等非数据行"))
    if _has_empty_rows(grid, options):
        reasons.append(Text("empty rows", "空行"))
    if reasons:
        yield Text(
            f"{' and '.join(each.en for each in reasons).capitalize()} were removed, leaving "
            f"{counted(len(grid), 'row')}.",
            f"删去{'及'.join(each.zh for each in reasons)}，余 {len(grid):,} 行。",
        )


def _has_empty_rows(grid: Grid, options: Options) -> bool:
    first = int(grid.lines[0])
    last = int(grid.lines[-1])
    if last - first + 1 == len(grid):
        return False
    if grid.is_typed and options.skipping.spans:  # Its lines are not counted as the spans are.
        return False
    gone = np.setdiff1d(np.arange(first, last), np.append(grid.lines, grid.trimmed))
    return not all(map(options.skipping.covers, gone.tolist()))


def _cleaning(reading: Reading, plan: Plan) -> Iterator[Text]:
    cleaning = reading.cleaning
    if cleaning.removed_doses:
        yield Text(
            "Doses and notes were removed from the items, leaving "
            f"{counted(cleaning.n_names, 'distinct name')}.",
            f"去除条目中的剂量与注释，得到 {cleaning.n_names:,} 个不同名称。",
        )
    if cleaning.removed_codes:
        codes = _listed_codes(plan.missing)
        yield Text(f"Entries of {codes.en} were not counted as items.", f"{codes.zh} 不计为条目。")


def _synonyms(table: Table, noun: Text) -> Iterator[Text]:
    n_removed = sum(not names for names in table.merges.values())
    n_merged = len(table.merges) - n_removed
    done = []
    if n_merged:
        english = f"Standard names replaced {counted(n_merged, 'variant spelling')}"
        done.append(Text(english, f"将 {n_merged:,} 种不同写法统一为规范名称"))
    if n_removed:
        done.append(Text(f"{were(n_removed, 'name')} removed", f"剔除 {n_removed:,} 个名称"))
    if done:
        n = len(table.columns)
        yield Text(
            f"{' and '.join(each.en for each in done)}, leaving {counted(n, noun.en)}.",
            f"{'，'.join(each.zh for each in done)}，余 {n:,} 个{noun.zh}。",
        )


def _grouping(table: Table, grid: Grid, plan: Plan) -> Iterator[Text]:
    if plan.amount is not None and (n := int((~is_there(grid, plan)).sum())):
        name = grid.called(plan.amount)
        yield Text(
            f"The item was counted as absent on {counted(n, 'line')}, according to {name}.",
            f"依据 {name}，将 {n:,} 行的条目记为未出现。",
        )
    if plan.samples:
        ids = grid.called(*plan.samples)
        n = len(table.rows)
        yield Text(
            f"The {were(len(grid), 'line')} grouped by {ids} into {counted(n, 'sample')}.",
            f"将 {len(grid):,} 行记录按 {ids} 汇总为 {n:,} 个样本。",
        )


def _codes(grid: Grid, plan: Plan) -> Iterator[Text]:
    if plan.missing and any(_may_hold(grid.columns[k], plan.missing) for k in plan.variables):
        codes = _listed_codes(plan.missing)
        yield Text(f"Cells coded {codes.en} were taken as missing.", f"将 {codes.zh} 视为缺失值。")
    if given := [coding.yes for coding in plan.variables.values() if coding.yes]:
        codes = _listed_codes(given[0])
        yield Text(
            f"Cells coded {codes.en} were counted as present, and other codes as absent, in "
            f"{counted(len(given), 'variable')}.",
            f"在 {len(given):,} 个变量中，将 {codes.zh} 记为出现，其他代码记为未出现。",
        )
    n = sum(own.blank == 0 and grid.columns[k].n_blank > 0 for k, own in plan.variables.items())
    if n:
        yield Text(
            f"Blank cells were counted as absent in {counted(n, 'variable')}.",
            f"在 {n:,} 个变量中，将空格记为未出现。",
        )


def _detection_limits(plan: Plan) -> Iterator[Text]:
    if n := sum(coding.halves_limits for coding in plan.variables.values()):
        yield Text(
            f"In {counted(n, 'variable')}, any result below detection was taken as half its "
            "limit (0 if none was stated), and any other qualified result as its number.",
            f"在 {n:,} 个变量中，低于检出限的结果按检出限的一半计（未注明检出限者按 0 计），"
            "其他带标记的结果按其数值计。",
        )


def _may_hold(cells: Cells, codes: frozenset[str]) -> bool:
    if cells.words is not None:
        return len(cells.words) > MOST_LISTED or not codes.isdisjoint(map(code_of, cells.words))
    return cells.numbers is None or not codes.isdisjoint(map(code_of, cells.sample))


def _listed_codes(codes: frozenset[str]) -> Text:
    # `9,99` is held both whole and in its parts.
    single = [code for code in codes if "," not in code] or list(codes)
    return names_text(sorted(single, key=natural_order))


def _grading(plan: Plan, options: Options) -> Iterator[Text]:
    def having(test: Callable[[Coding], object]) -> list[Coding]:
        return list(filter(test, plan.variables.values()))

    if flags := having(lambda coding: coding.above is not None):
        yield binarized(flags[0].above or 0, len(flags))
    if n := len(having(lambda coding: coding.cuts)):
        yield Text(
            f"Quantiles divided {counted(n, 'continuous variable')} into at most {options.bins} "
            "grades.",
            f"将 {n:,} 个连续变量按分位数分为至多 {options.bins} 个等级。",
        )
    if categorical := having(lambda coding: len(coding.categories) > 1):
        n = sum(len(coding.categories) for coding in categorical)
        yield Text(
            f"The categories of {counted(len(categorical), 'column')} became {n:,} binary "
            "variables.",
            f"将 {len(categorical):,} 个分类变量转换为 {n:,} 个二分类变量。",
        )
