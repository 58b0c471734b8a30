"""Any table, in any layout and container, is read back as it was, or a question leads to it."""

import csv
import json
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

import fastfuzzy as ff
from fastfuzzy.core.errors import QuestionError
from fastfuzzy.reading.formats import arrow, text
from fastfuzzy.reading.items import splitting

VOCABULARIES = [
    "人参 当归 甘草 白术 黄芪 柴胡 半夏 三七 五味子 茯苓".split(),
    "oat cake,plum jam,rye loaf,tea,whole milk,eggs,salt,dried figs,rice,soap".split(","),
]
IDLE = {
    "date": lambda k: f"2031-0{k % 9 + 1}-1{k % 7}",
    "name": lambda k: f"Secret {'Abcdefgh'[k % 8].upper()}{'xyz'[k % 3]}{'o' * (k // 24)}",
    "remarks": lambda k: f"Secret thing number {k}" if k % 3 else "",
}
MARKS = [("1", "0"), ("Yes", "No"), ("1", ""), ("√", ""), ("1", "2"), ("12", "")]


def write_csv(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


def write_workbook(path, rows):
    with xlsxwriter.Workbook(path, {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for k, row in enumerate(rows):
            sheet.write_row(k, 0, row)
    return path


def as_frame(folder, rows):
    return pd.read_csv(write_csv(folder / "a.csv", rows))


def write_parquet(folder, rows):
    as_frame(folder, rows).to_parquet(folder / "a.parquet")
    return folder / "a.parquet"


def write_json(folder, rows):
    records = [json.dumps(dict(zip(rows[0], row, strict=True))) for row in rows[1:]]
    (folder / "a.jsonl").write_text("\n".join(records))
    return folder / "a.jsonl"


CONTAINERS = {
    "csv": lambda folder, rows: write_csv(folder / "a.csv", rows),
    "tabs": lambda folder, rows: write_csv(folder / "a.txt", rows, delimiter="\t"),
    "xlsx": lambda folder, rows: write_workbook(folder / "a.xlsx", rows),
    "pandas": as_frame,
    "polars": lambda folder, rows: pl.from_pandas(as_frame(folder, rows)),
    "parquet": write_parquet,
    "json": write_json,
}


def wide(baskets, names, rng):
    yes, no = MARKS[rng.integers(len(MARKS))]
    return names, [[[yes if name in basket else no for name in names]] for basket in baskets]


def lists(baskets, names, rng):
    separator = rng.choice(["、", ", ", ";", "|", " + ", "┋"])
    dose = rng.choice(["", " 10g", ":6"])
    heading = rng.choice(["herbs", "what was given"])
    return [heading], [[[separator.join(name + dose for name in own)]] for own in baskets]


def long(baskets, names, rng):
    extras = [["qty", "unit"], ["weight"], []][rng.integers(3)]
    heading = rng.choice(["item", "what"])
    lines = [
        [[name, str(rng.integers(1, 4)), "g"][: 1 + len(extras)] for name in own] for own in baskets
    ]
    return [heading, *extras], lines


def cells(baskets, names, rng):
    width = max(map(len, baskets))
    padded = [[[*own, *[""] * (width - len(own))]] for own in baskets]
    return [f"item{k + 1}" for k in range(width)], padded


def readings(source, options, depth=0):
    """Yield the table, or if there is a question, the table that each of its answers gives."""
    try:
        yield ff.read(source, **options)
    except QuestionError as question:
        for answer in question.answers if depth < 3 else ():
            yield from readings(source, options | answer, depth + 1)
    except ff.InputError:
        if not options:
            raise


def as_baskets(table):
    rows = np.nan_to_num(table.to_numpy()) > 0
    return {
        str(name): {table.columns[k] for k in np.flatnonzero(row)}
        for name, row in zip(table.rows, rows, strict=True)
    }


@pytest.mark.parametrize("layout", [wide, lists, long, cells])
@settings(max_examples=50)
@given(
    seed=st.integers(0, 10**6),
    n_rows=st.sampled_from([3, 4, 6, 10, 11, 30, 300]),
    names=st.sampled_from(VOCABULARIES),
    container=st.sampled_from(list(CONTAINERS)),
    idle=st.sets(st.sampled_from(list(IDLE))),
    is_shuffled=st.booleans(),
    is_large=st.booleans(),
)
def test_a_table_comes_back(layout, seed, n_rows, names, container, idle, is_shuffled, is_large):
    rng = np.random.default_rng(seed)
    names = names[: rng.integers(4, 11)]
    baskets = [
        rng.permutation(names)[: rng.integers(2, len(names))].tolist() for _ in range(n_rows)
    ]
    start, prefix = rng.choice([1, 501]), rng.choice(["", "P"])
    ids = [f"{prefix}{start + k}" for k in range(n_rows)]
    header, by_sample = layout(baskets, names, rng)
    rows = [
        [ids[k], *(IDLE[column](k) for column in sorted(idle)), *line]
        for k, lines in enumerate(by_sample)
        for line in lines
    ]
    rows = [rows[k] for k in rng.permutation(len(rows))] if is_shuffled else rows
    header = [rng.choice(["id", "编号", "Order No."]), *sorted(idle), *header]

    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        if is_large:
            patch.setattr(text, "LARGE", 0)
            patch.setattr(arrow, "_LONG", 2)
            patch.setattr(arrow, "_LONG_TEXT", 20)
            patch.setattr(splitting, "_MANY_CELLS", 2)
        source = CONTAINERS[container](Path(folder), [list(map(str, header)), *rows])
        tables = list(readings(source, {}))
    assert dict(zip(ids, map(set, baskets), strict=True)) in map(as_baskets, tables)
    assert "Secret" not in repr([(table.columns, table.rows, table) for table in tables])


@settings(max_examples=150)
@given(
    seed=st.integers(0, 10**6),
    n_rows=st.sampled_from([3, 5, 9, 10, 11, 300]),
    names=st.sampled_from(VOCABULARIES),
)
def test_bare_baskets_come_back(seed, n_rows, names):
    rng = np.random.default_rng(seed)
    baskets = [rng.permutation(names)[: rng.integers(1, 6)].tolist() for _ in range(n_rows)]
    baskets[-1] = baskets[0][::-1] + [name for name in names[:2] if name not in baskets[0]]
    with tempfile.TemporaryDirectory() as folder:
        tables = list(readings(write_csv(Path(folder, "a.csv"), baskets), {}))
    assert list(map(set, baskets)) in [list(as_baskets(table).values()) for table in tables]


def test_labelled_codes_of_statistical_files(tmp_path):
    frame = pd.DataFrame(
        {"cough": [1, 2, 9, 1], "sex": [1, 1, 2, 2], "pain": [0, 3, 1, 2]}, dtype=float
    )
    labels = {
        "cough": {1: "Yes", 2: "No"},
        "sex": {1: "male", 2: "female"},
        "pain": dict(enumerate(["not at all", "a little", "some", "a lot"])),
    }
    path = tmp_path / "survey.sav"
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"cough": [9]})
    np.testing.assert_equal(
        ff.read(path).to_frame().to_dict("list"),
        {
            "cough": [1, 0, np.nan, 1],
            "sex=female": [0, 0, 1, 1],
            "sex=male": [1, 1, 0, 0],
            "pain": [0, 3, 1, 2],
        },
    )
    pyreadstat.write_xport(frame[["pain"]].assign(itch=1.0), tmp_path / "survey.xpt")
    assert ff.read(tmp_path / "survey.xpt").to_numpy()[:, 0].tolist() == [0, 3, 1, 2]
