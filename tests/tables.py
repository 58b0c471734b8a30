"""Random discrete tables with every awkward kind of column."""

import numpy as np
from hypothesis import strategies as st

from fastfuzzy.inputs.arrays import has_only_blanks_for_zero, may_hide_codes
from fastfuzzy.reading.options import Options

GRADES = [(0, 1), (0, 1, 2), (1, 2, 3), (0, 2, 7, 30), (-1, 0, 1), (0, 100, 1000)]


def discrete_table(seed, n_rows, n_columns, graded=False, missing=False):
    """Draw a table whose codes leave no doubt, so that it is analysed just as it is."""
    rng = np.random.default_rng(seed)
    while True:
        table = _drawn(rng, n_rows, n_columns, graded, missing)
        if not (has_only_blanks_for_zero(table) or may_hide_codes(table, Options())):
            return table


def _drawn(rng, n_rows, n_columns, graded, missing):
    causes = rng.random((n_rows, 3))
    columns = []
    for _ in range(n_columns):
        kind = rng.random()
        grades = np.array(GRADES[rng.integers(len(GRADES)) if graded else 0], float)
        drive = np.where(rng.random(n_rows) < 0.8, causes[:, rng.integers(3)], rng.random(n_rows))
        drive = 1 - drive if rng.random() < 0.2 else drive
        column = grades[(drive ** rng.uniform(1, 3) * len(grades)).astype(int)]
        if kind < 0.08:
            column[:] = grades[-1] * (kind < 0.04)
        elif kind < 0.2 and columns:
            column = columns[-1].copy()
        if missing and rng.random() < 0.5:
            column[rng.random(n_rows) < rng.choice([0.1, 0.4, 1], p=[0.6, 0.35, 0.05])] = np.nan
        columns.append(column)
    return np.column_stack(columns)


tables = st.builds(
    discrete_table,
    seed=st.integers(0, 10**6),
    n_rows=st.sampled_from([1, 5, 63, 64, 65, 127, 200]),
    n_columns=st.integers(2, 12),
    graded=st.booleans(),
    missing=st.booleans(),
)


def checklist(seed, n_rows, n_columns):
    """Mostly rare 0/1 items, in groups of up to ten, and in rows of very different lengths."""
    rng = np.random.default_rng(seed)
    severity = rng.lognormal(0, 0.7, (n_rows, 1))
    shows = rng.random((n_rows, 8)) < rng.uniform(0.03, 0.3, 8)
    in_group = shows[:, rng.integers(8, size=n_columns)] & (rng.random(n_columns) < 0.7)
    noise = rng.random((n_rows, n_columns)) < severity * rng.uniform(0, 0.2, n_columns)
    table = noise | (in_group & (rng.random(noise.shape) < 0.8))
    table[:, 0] |= seed % 2 == 0
    return table


checklists = st.builds(
    checklist,
    seed=st.integers(0, 10**6),
    n_rows=st.sampled_from([20, 64, 130, 700]),
    n_columns=st.sampled_from([12, 30, 31, 40]),
)
