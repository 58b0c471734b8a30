"""Reading, against the shortest quick script that gives the same table."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.csv
from numpy.testing import assert_allclose
from scipy import sparse

import fastfuzzy as ff

from . import inputs
from .jobs import Case, Peer


def measurements_file():
    path, rng = inputs.scratch_file("measurements.csv"), inputs.rng()
    frame = pd.DataFrame(rng.normal(50, 10, (200_000, 10)).round(4)).add_prefix("x")
    frame.mask(rng.random(frame.shape) < 0.01).to_csv(path, index=False, na_rep="NA")
    return [path]


def drawn_items(rng, shape):
    """Names of two Chinese characters, a few of them common."""
    names = np.array([chr(0x8300 + k // 25) + chr(0x6800 + k % 25) for k in range(500)])
    chances = 1 / np.arange(3, 503)
    return rng.choice(names, shape, p=chances / chances.sum())


def long_file():
    path = inputs.scratch_file("long.csv")
    items = drawn_items(inputs.rng(), 1_200_000)
    pd.DataFrame({"id": np.arange(len(items)) // 12 + 1, "item": items}).to_csv(path, index=False)
    return [path]


def lists_file():
    path, rng = inputs.scratch_file("lists.csv"), inputs.rng()
    doses = rng.choice(["3g", "6g", "9g", "10g", "12g", "15g", "30g"], (100_000, 12))
    cells = map("、".join, np.char.add(drawn_items(rng, doses.shape), doses).tolist())
    pd.DataFrame({"id": range(1, 100_001), "herbs": cells}).to_csv(path, index=False)
    return [path]


def indicator(rows, columns, names):
    return sparse.csr_array((np.ones(len(rows), bool), (rows, columns))), names


def arrow_long(path):
    words = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
    options = pyarrow.csv.ConvertOptions(column_types={"item": words})
    table = pyarrow.csv.read_csv(path, convert_options=options)
    ids, items = table["id"].combine_chunks().dictionary_encode(), table["item"].combine_chunks()
    return indicator(ids.indices.to_numpy(), items.indices.to_numpy(), items.dictionary.to_pylist())


def polars_lists(path):
    herbs = pl.col("herbs")
    pieces = (
        pl.read_csv(path).with_row_index().select("index", herbs.str.split("、")).explode("herbs")
    )
    names = pieces["herbs"].str.strip_chars_end("0123456789.g")
    distinct = names.unique()
    columns = names.cast(pl.Enum(distinct)).to_physical().to_numpy()
    return indicator(pieces["index"].to_numpy(), columns, distinct.to_list())


def same_items(table, theirs):
    matrix, names = theirs
    assert table.columns == sorted(names)
    assert (table.values != matrix[:, np.argsort(names)]).nnz == 0


def read(path, n_jobs):
    return ff.read(path)


def word_frame():
    return [pd.DataFrame(np.where(inputs.study(), "Yes", "No"))]


def same_piles(ours, theirs):
    assert ours.piles == theirs.piles


read_measurements = Case(
    "read",
    "CSV with 1% NA, 200,000 × 10",
    measurements_file,
    lambda path, n_jobs: ff.read(path, "measurements", missing="keep"),
    [Peer("pandas", lambda path: pd.read_csv(path).to_numpy())],
    lambda table, theirs: assert_allclose(table.values, theirs),
    target=1,
    floor=0.2,
)
read_long = Case(
    "read",
    "long, 1,200,000 rows",
    long_file,
    read,
    [Peer("pyarrow + SciPy", arrow_long)],
    same_items,
    target=0.7,
    floor=0.3,
)
read_lists = Case(
    "read",
    "lists with doses, 100,000 × 12",
    lists_file,
    read,
    [Peer("polars + SciPy", polars_lists)],
    same_items,
    target=0.7,
    floor=0.3,
)
pile_words = Case(
    "pile",
    "4,215 × 248, a frame of Yes and No",
    word_frame,
    ff.pile,
    [Peer("ours, after `== 'Yes'`", lambda frame: ff.pile((frame == "Yes").to_numpy(), n_jobs=1))],
    same_piles,
    target=1,
    floor=0.5,
)
