import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import fastfuzzy as ff

METHODS = ["eigenvector", "geometric", "arithmetic"]
THREE = [[1, 1 / 2, 3], [2, 1, 5], [1 / 3, 1 / 5, 1]]
RI = [0.58, 0.90, 1.12, 1.24, 1.32, 1.41, 1.45, 1.49, 1.51, 1.48, 1.56, 1.57, 1.59]


@pytest.mark.parametrize(
    ("method", "proportions"),
    [
        ("geometric", np.cbrt([3 / 2, 10, 1 / 15])),
        ("arithmetic", [0.3 + 5 / 17 + 3 / 9, 0.6 + 10 / 17 + 5 / 9, 0.1 + 2 / 17 + 1 / 9]),
    ],
)
def test_means_worked_by_hand(method, proportions):
    found = ff.ahp(THREE, method=method)
    assert_allclose(found.weights, proportions / np.sum(proportions))
    assert found.eigenvalue == pytest.approx(3.0037, abs=5e-5)


@given(st.integers(0, 10**6), st.integers(3, 15))
def test_the_eigenvector_against_powers(seed, n):
    logs = np.triu(np.random.default_rng(seed).uniform(-2, 2, (n, n)), 1)
    matrix = np.exp(logs - logs.T)
    weights = np.ones(n)
    for _ in range(500):
        weights = matrix @ weights / (matrix @ weights).sum()
    found = ff.ahp(matrix)
    assert_allclose(found.weights, weights)
    ratio = ((matrix @ weights).sum() - n) / (n - 1) / RI[n - 3]
    assert found.consistency_ratio == pytest.approx(ratio)


@given(st.integers(1, 15), st.sampled_from(METHODS))
def test_consistent_comparisons_give_back_their_weights(n, method):
    weights = np.random.default_rng(n).dirichlet(np.ones(n))
    found = ff.ahp(weights[:, None] / weights, method=method)
    assert_allclose(found.weights, weights)
    assert found.consistency_ratio == pytest.approx(0, abs=1e-9)


def test_a_frame_of_text_with_columns_in_another_order():
    frame = pd.DataFrame([["1", "1/2", "3"], [None, 1, 5], [None, None, 1]], [*"abc"], [*"abc"])
    found = ff.ahp(frame[[*"cab"]])
    assert found.names == [*"abc"]
    assert_allclose(found.weights, ff.ahp(THREE).weights)


@pytest.mark.parametrize(
    ("comparisons", "message"),
    [
        (np.ones((16, 16)), "up to 15 factors, not 16"),
        ([[1, 3], [3, 1]], "are 3 and 3"),
        ([[1, 3], [-3, 1]], "positive reciprocals"),
        ([[2, 1], [1, 1]], "diagonal"),
        ([[1, None], [None, 1]], "both blank"),
        ([[1, 2, 3], [0.5, 1, 2]], "square"),
        ([[1, 2], [1]], "equal length"),
        (3, "square"),
    ],
)
def test_bad_comparisons(comparisons, message):
    with pytest.raises(ff.InputError, match=message):
        ff.ahp(comparisons)


def test_the_command_in_every_form(cli, case):
    matrix = case("ahp-matlab.txt")
    assert "λmax = 3.0037, CI = 0.0018, RI = 0.58" in cli("ahp", matrix).stdout
    assert "和积法" in cli("ahp", matrix, "--method", "arithmetic", "--lang", "zh").stdout
    cli("ahp", matrix, *(f"-ow.{form}" for form in ("csv", "json", "html", "xlsx", "svg")))
    weights = json.loads(Path("w.json").read_text("utf-8"))["weights"]
    assert weights == pytest.approx([0.309, 0.582, 0.109], abs=5e-4)
    again = cli("evaluate", case("relation-matlab.txt"), "--weights", "w.csv", "--format", "json")
    assert list(json.loads(again.stdout)["weights"].values()) == pytest.approx(weights)


def test_the_command_tells_of_inconsistency(cli, write):
    printed = cli("ahp", write(",a,b,c\na,1,9,1/9\nb,,1,9\nc,,,1\n")).stdout
    assert "revise these inconsistent" in printed
    assert "below 0.1" not in printed
