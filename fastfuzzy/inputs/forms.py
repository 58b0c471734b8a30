"""The spreadsheets of an evaluation: factors by grades, and weights."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..core.cells import amount_of, code_of, is_word
from ..core.errors import InputError, QuestionError, listed, option
from ..core.form import Form
from ..core.report import Text, counted, sentences
from ..core.table import Name
from ..reading.column import Cells
from ..reading.formats.content import Opened, Rows
from ..reading.grid import Grid
from ..reading.headings import suggests
from ..reading.options import Options
from ..reading.planning.head import continued, head_of, without_titles
from ..reading.planning.outline import table_grid, transposed
from ..reading.planning.trimming import trimmed
from .arrays import array_grid, matrix_table
from .bracketed_weights import with_bracketed_weights
from .comparison_blocks import ask_about_blocks
from .form_keys import key_of, keys_of
from .frames import as_rows, frame_grid, is_frame, is_pandas
from .stray_grades import without_strays

_SCORE_ROW = re.compile("(?i)scores?|分值")
_RATER = re.compile(
    r"(?i)(expert|rater|judge|respondent|专家|评委|评价[人者]|受访者)([ _]?(id|no\.?)|[编序]号)?"
)


class _Parts(NamedTuple):
    """A form's columns: those with a set meaning, the rows' names, and the rest."""

    grid: Grid
    keyed: dict[str, Cells]
    names: Sequence[Name]
    others: list[Cells]
    left_out: list[Name]

    def texts(self, key: str, *, filled_down: bool = False) -> list[str]:
        texts = self.keyed[key].texts() if key in self.keyed else [""] * len(self.names)
        return continued(texts) if filled_down else texts

    def amounts(self, cells: Cells) -> list[float]:
        amounts = []
        for row, text in enumerate(cells.texts()):
            if (amount := amount_of(text.removeprefix("=").replace(":", "/"))) is None:
                is_date = re.match(r"\d{4}-\d\d-\d\d|\d+月\d+日|\d+-[A-Z][a-z]{2}$", text)
                cause = " Excel makes a date of 1/3, unless it is typed as =1/3." if is_date else ""
                raise InputError(f"In {self.grid.where(cells, row)}, '{text}' is no number.{cause}")
            amounts.append(amount)
        return amounts


def form_of(opened: Opened, options: Options, path: Path | None = None) -> Form:
    """Take a table of factors by grades."""
    parts = _parts(opened, options)
    if not options.columns:
        _check_raters(parts)
        _check_last_row(parts)
        parts = parts._replace(others=without_strays(parts.others))
    form = _form(parts, options.na or frozenset())
    name = f" {path.name}" if path else ""
    n_factors = len({*form.factors})
    n_grades = len(form.grades)
    scores = ", with scores" if form.scores else ""
    note = Text(
        f"Read{name}: {counted(n_factors, 'factor')} × {n_grades} grades ({listed(form.grades)})"
        f"{scores}.",
        f"已读入{name}：{n_factors} 个因素 × {n_grades} 个等级。",
    )
    notes = [note]
    if left_out := listed(parts.left_out):
        notes.append(Text(f"Left out {left_out}.", f"未纳入：{left_out}。"))
    notes += [choice.reading for choice in parts.grid.choices if choice.is_noted]
    return with_bracketed_weights(replace(form, notes=(sentences(*notes),)))


def _check_raters(parts: _Parts) -> None:
    if "factor" not in parts.keyed and _RATER.fullmatch(str(parts.grid.columns[0].name)):
        raise InputError(
            "Each row holds one person's answers. Count them into a row for each factor and a "
            "column for each grade."
        )


def _check_last_row(parts: _Parts) -> None:
    *names, last = parts.names
    if last == "" and names and all(names):
        line = parts.grid.lines[-1]
        raise InputError(
            f"Row {line} has no name. Name its factor; or, if it holds results, use "
            f"{option(skip_rows=f'{line}:{line}')}."
        )


def weights_of(
    opened: Opened, options: Options, *, prefers_matrix: bool
) -> tuple[Sequence[Name] | None, list[list[float]]]:
    """Take a list of weights, or a matrix of pairwise comparisons, with any names that it has."""
    rows = opened.content if prefers_matrix and isinstance(opened.content, Rows) else None
    try:
        names, amounts = _weights_of(opened, options, prefers_matrix=prefers_matrix)
    except InputError as error:
        if rows is None:
            raise
        ask_about_blocks(rows)
        if isinstance(error, QuestionError):
            raise
        raise InputError(f"{error} If the matrix is not alone, copy it to a new sheet.") from None
    if rows is not None and amounts and len(amounts) != len(amounts[0]):
        ask_about_blocks(rows)
    return names, amounts


def _weights_of(
    opened: Opened, options: Options, *, prefers_matrix: bool
) -> tuple[Sequence[Name] | None, list[list[float]]]:
    parts = _parts(opened, options)
    names = parts.names
    columns = parts.others
    if prefers_matrix and columns and all(map(is_word, columns[0].texts())):  # A second label
        names = columns[0].texts()
        columns = columns[1:]
    is_square = {cells.name for cells in columns} == set(names)
    if "weight" in parts.keyed and not (is_square and prefers_matrix):
        columns = [parts.keyed["weight"]]
    elif isinstance(names, range) and len(columns) > 1:
        names = [cells.name for cells in columns]
    elif is_square:
        columns.sort(key=lambda cells: names.index(cells.name))
    by_column = [parts.amounts(cells) for cells in columns]
    is_named = all(isinstance(name, str) and amount_of(name) is None for name in names)
    if prefers_matrix and len(set(names)) == 1 < len(names):  # One label for the whole matrix
        is_named = False
    rows = [list(row) for row in zip(*by_column, strict=True)]
    return (names if is_named else None), rows


def _grid(opened: Opened, options: Options) -> Grid:
    content = opened.content
    if is_frame(content) and options.transpose:
        content = as_rows(frame_grid(content.reset_index() if _has_names(content) else content))
    if isinstance(content, Rows):
        content = transposed(content, options) if options.transpose else content
        first = without_titles(head_of(content), content, options)[0].cells
        has_key = options.header is None and any(map(key_of, first))
        return table_grid(content, replace(options, header=True) if has_key else options)
    if isinstance(content, Grid):
        return content
    if is_frame(content):
        return trimmed(frame_grid(content), options)
    table = matrix_table(content, opened.first_row)
    if options.transpose:
        table = matrix_table(table.values.T, opened.first_row)
    return array_grid(table, has_blanks=False)


def _has_names(frame: Any) -> bool:
    return is_pandas(frame) and all(isinstance(name, str) for name in frame.index)


def _holds_names(cells: Cells) -> bool:
    """Tell names from numbers, and from limits such as `≤2` and `6-9`."""
    texts = cells.texts()
    return 2 * sum(amount_of(t) is None and not re.match(r"\W*\d", t) for t in texts) > len(texts)


def _parts(opened: Opened, options: Options) -> _Parts:
    grid = _grid(opened, options)
    ignored = grid.find(options.ignore, "ignore")
    columns = [cells for k, cells in enumerate(grid.columns) if k not in ignored]
    columns = [c for c in columns if c.n_blank < len(c) or not suggests(c.name, "none")]
    keys = keys_of(columns)
    keyed = {key: cells for cells in columns if (key := keys[cells.name])}
    if options.id:
        keyed["factor"] = grid.columns[grid.find([options.id], "id")[0]]
    unkeyed = [cells for cells in columns if not keys[cells.name]]
    ids = [cells for cells in unkeyed if suggests(cells.name, "id", "name", "none")]
    worded = [cells for cells in unkeyed[: len(ids) + 1] if _holds_names(cells)]
    headings = {cells.name for cells in unkeyed}
    mirrors = [cells for cells in unkeyed[:3] if headings.issuperset(cells.texts())]  # Comparisons
    naming = keyed.get("factor") or next(iter(mirrors + worded + ids), None)
    others = [cells for cells in unkeyed if cells is not naming and cells not in ids]
    remarks = [cells for cells in others if suggests(cells.name, "remark") or _holds_text(cells)]
    others = [cells for cells in others if cells not in remarks]
    others = [grid.columns[k] for k in grid.find(options.columns, "columns")] or others
    remarks += [cells for cells in columns if keys[cells.name] == "summary"]
    if all(isinstance(cells.name, int) for cells in others):
        for k, cells in enumerate(others, opened.first_row):
            cells.name = k
    return _Parts(
        grid=grid,
        keyed=keyed,
        names=naming.texts() if naming else grid.row_names,
        others=others,
        left_out=[cells.name for cells in remarks if cells not in others],
    )


def _holds_text(cells: Cells) -> bool:
    """Tell a column that has words, and no figure at all."""
    words = [word for word in cells.sample if amount_of(word) is None]
    return bool(words) and not any(re.search(r"\d", word) for word in cells.sample)


def _form(parts: _Parts, missing: frozenset[str]) -> Form:
    if len(parts.others) < 2:
        raise InputError("It needs a row for each factor, and a column for each of several grades.")
    names = parts.names
    columns = [
        ["" if code_of(t) in missing else t for t in cells.texts()] for cells in parts.others
    ]
    rows = list(zip(*columns, strict=True))
    # Unless groups have rows of their own, a blank group continues the one above.
    parents = parts.texts("group", filled_down=not set(parts.texts("group")) & set(names))
    score_rows = [k for k, name in enumerate(names) if _SCORE_ROW.fullmatch(str(name))]
    groups: dict[Name, list[Name]] = {}
    for k, (name, parent) in enumerate(zip(names, parents, strict=True)):
        if parent and k not in score_rows and name not in groups.setdefault(parent, []):
            groups[parent].append(name)
    kept = [
        k
        for k, name in enumerate(names)
        if k not in score_rows and (any(rows[k]) or name not in groups)
    ]
    objects = parts.texts("object", filled_down=True)
    return Form(
        factors=[names[k] for k in kept],
        grades=[cells.name for cells in parts.others],
        cells=[rows[k] for k in kept],
        objects=[objects[k] for k in kept] if "object" in parts.keyed else None,
        weights=_weights(parts, parents),
        groups=groups,
        units=dict(zip(names, parts.texts("unit"), strict=True)),
        scores=_scores(rows[score_rows[0]]) if score_rows else None,
    )


def _weights(parts: _Parts, parents: Sequence[Name]) -> dict[Name, float]:
    weights: dict[Name, float] = {}
    for key, owners in ("group weight", parents), ("weight", parts.names):
        amounts = parts.amounts(parts.keyed[key]) if key in parts.keyed else []
        for name, weight in zip(owners, amounts, strict=False):
            if not math.isnan(weight) and weights.setdefault(name, weight) != weight:
                raise InputError(
                    f"{name} has two weights. Give each factor and group its own name."
                )
    return weights


def _scores(texts: Sequence[str]) -> list[float]:
    scores = [x for x in map(amount_of, texts) if x is not None and not math.isnan(x)]
    if len(scores) < len(texts):
        raise InputError("The row of scores needs a number under every grade.")
    return scores
