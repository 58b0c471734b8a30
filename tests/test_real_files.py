"""Real files as their owners saved them. These skip unless FASTFUZZY_DATA names their folder."""

import json

import numpy as np
import pytest
from scipy.io import loadmat

import fastfuzzy as ff

from .examples import WATER_LIMITS


@pytest.mark.parametrize(
    ("pattern", "options", "shape", "ones", "n_labels"),
    [
        ("tcm-lung/*", {"items": "SymptomID", "labels": "SyndromeID"}, (4484, 974), 35_757, 50),
        ("tcm-lung/*", {"items": "HerbID"}, (4484, 379), None, None),
        ("tcm-ptm/pre_herbs.txt", {}, (33_765, 811), 241_247, None),
        ("groceries/*", {}, (9835, 169), 43_367, None),
        ("goods-order/*", {}, (9835, 169), 43_367, None),
        ("disease-symptom/*", {"labels": "prognosis"}, (4920, 132), None, 41),
        ("diabetes/*", {"labels": "class"}, (520, 16), None, 2),
        ("rainfall/data.txt", {"kind": "measurements", "transpose": True}, (12, 10), None, None),
        ("water-hubei/*", {"kind": "any"}, (54, 11), None, None),
    ],
)
def test_the_right_reading(real, pattern, options, shape, ones, n_labels):
    table = ff.read(real(pattern), **options)
    assert table.shape == shape
    assert ones is None or table.values.sum() == ones
    assert (table.labels and table.labels.shape[1]) == n_labels


def test_groceries_and_goods_order_are_one_matrix(real):
    first, second = (
        ff.read(real(pattern)).to_numpy().T for pattern in ("groceries/*", "goods-order/*")
    )
    assert sorted(map(bytes, first)) == sorted(map(bytes, second))


def test_labels_line_for_line(real):
    table = ff.read(real("tcm-ptm/pre_herbs.txt"), labels=real("tcm-ptm/pre_symptoms.txt"))
    assert table.labels.to_frame().iloc[0]["133"] == 1


def test_classical_formulas_are_found(real):
    result = ff.pile(ff.read(real("tcm-shanghan/*")))
    assert (result.n_samples, result.n_variables) == (290, pytest.approx(200, abs=5))
    assert (result.n_links, len(result.piles), len(result.main)) == (69, 36, 26)
    supports = {frozenset(pile.members): pile.support for pile in result.main}
    known = {
        "桂枝 芍药 甘草 生姜 大枣": 22,
        "大黄 厚朴 枳实": 10,
        "柴胡 黄芩 半夏 人参": 6,
        "茯苓 猪苓 泽泻": 4,
        "水蛭 虻虫 桃仁 大黄": 4,
    }
    assert {herbs: supports[frozenset(herbs.split())] for herbs in known} == known


def test_a_small_study_gives_real_piles(real):
    table = ff.read(real("tcm-classical/*"), items="处方（处理）", labels="证型")
    assert table.shape[0] == 57
    assert table.to_frame()["当归"].sum() >= 27
    assert not [name for name in table.columns if set(name) & set("()（）克钱0123456789")]
    result = ff.pile(table)
    assert len(result.piles) == 4
    assert {("川芎", "当归"), ("人参", "白术")} <= {pile.members for pile in result.piles}


@pytest.mark.parametrize(
    ("items", "figures"), [("SymptomID", (0.15, 0.09)), ("HerbID", (0.27, 0.14))]
)
def test_lung_visits(real, items, figures):
    result = ff.pile(ff.read(real("tcm-lung/*"), items=items, labels="SyndromeID"))
    assert (result.held_out_sensitivity, result.baseline) == pytest.approx(figures, abs=0.01)
    assert "mostly does not tell the label" in repr(result)
    if items == "SymptomID":
        assert (result.n_links, len(result.piles), len(result.main)) == (85, 50, 34)


def test_rainfall_stations(real, cli):
    table = ff.read(real("rainfall/data.txt"), "measurements", transpose=True)
    np.testing.assert_allclose(
        ff.similarity(table, "lattice", "none"), loadmat(real("rainfall/data1.mat"))["r"]
    )
    for words in (
        [real("rainfall/data.txt"), "--transpose", "--scale", "none", "--similarity", "lattice"],
        [real("rainfall/data1.mat"), "--similarity", "precomputed"],
    ):
        found = json.loads(cli("cluster", *words, "--level", 0.998, "--format", "json").stdout)
        assert found["clusters"] == [[1, 5], [2, 3, 6, 8, 9, 10, 11], [4, 7], [12]]
    assert (
        "R¹⁶ = R⁸ = t(R)"
        in cli("relation", "closure", real("rainfall/data1.mat"), "--steps").stdout
    )


def test_water_quality(real, cli, write):
    import pandas as pd

    path = real("water-hubei/*")
    found = json.loads(
        cli("evaluate", path, "--grades", write(WATER_LIMITS), "--format", "json").stdout
    )
    published = pd.read_excel(path, engine="openpyxl")
    assert found["objects"] == published["断面名称"].tolist()
    assert (published["水质类别"] == found["worst_grade"]).sum() == 52
