import re

import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import fastfuzzy as ff
from fastfuzzy.clustering.names import SIMILARITIES
from fastfuzzy.core.scaling import Scaling
from fastfuzzy.estimators import FuzzyEquivalenceClustering

X = np.random.default_rng(0).uniform(0.1, 1, (12, 5))
FACTORS = [1e170, 1.7e308, 1e-200, 1e-308]
UNITLESS = [name for name in SIMILARITIES if name not in ("abs-exponent", "mutual-information")]


def assert_same_hierarchy(found, expected):
    assert_array_equal(found.labels, expected.labels)
    assert_allclose(np.array(found.levels, float), np.array(expected.levels, float), atol=1e-9)


@pytest.mark.parametrize("scale", ["range", "zscore", "max"])
@pytest.mark.parametrize("factor", FACTORS)
def test_a_column_s_unit_never_matters(scale, factor):
    signed = 2 * X - 1.1
    expected = ff.cluster(signed, scale=scale)
    for factors in factor, [factor, 1, 1, 1, 1]:
        assert_same_hierarchy(ff.cluster(signed * factors, scale=scale), expected)


@pytest.mark.parametrize("name", UNITLESS)
@pytest.mark.parametrize("factor", FACTORS)
def test_unscaled_data_of_any_size(name, factor):
    assert_same_hierarchy(ff.cluster(X * factor, name, "none"), ff.cluster(X, name, "none"))


@pytest.mark.parametrize("factor", [1e170, 1e-200])
def test_centroids_of_any_size(factor):
    found, expected = (ff.cluster(x, scale="none", method="centroid") for x in (X * factor, X))
    assert_same_hierarchy(found, expected)
    assert_allclose(found.to_linkage()[:, 2] / factor, expected.to_linkage()[:, 2])


def test_a_huge_constant_column_hides_nothing():
    rows = np.column_stack([X * 1e-200, np.full(len(X), 1e200)])
    assert_same_hierarchy(ff.cluster(rows, scale="none"), ff.cluster(X, scale="none"))


def test_dask_columns_of_any_size():
    values = da.from_array(X * [1e170, 1e-200, 1, 1, 1], chunks=(5, 2))
    assert_allclose(Scaling.of(values, "zscore").apply(values), stats.zscore(X))


def test_a_filled_gap_keeps_a_column_constant_and_finite():
    rows = np.array([[0.1, 1], [0.1, 1.1], [0.1, 1.6], [np.nan, 1.7]])
    assert_allclose(ff.similarity(rows, missing="mean"), ff.similarity(rows[:, 1]))
    column = np.array([1, 1.1, 1.7, np.nan])
    found = ff.similarity(column * 1e308, missing="mean")
    assert_allclose(found, ff.similarity(column, missing="mean"), atol=1e-12)


@pytest.mark.parametrize("name", [name for name in SIMILARITIES if name != "mutual-information"])
def test_the_default_scale_keeps_the_zero_of_amounts(name):
    by_max = "max-min", "arithmetic-min", "geometric-min", "cosine", "dot"
    scale = "max" if name in by_max else "range"
    assert_array_equal(ff.similarity(X, name), ff.similarity(X, name, scale))
    assert_array_equal(ff.similarity(X - 0.5, name), ff.similarity(X - 0.5, name, "range"))
    estimator = FuzzyEquivalenceClustering(similarity=name).fit(X)
    assert estimator.result_.to_dict()["parameters"]["scale"] == scale


def test_ratios(cli, case):
    printed = cli("cluster", case("ratios.csv"), "--similarity", "max-min", "-k", 2).stdout
    assert re.search(r"chosen.*\{a, b\} \{c, d\}\n", printed)
    assert "scaled by x / max |x|" in printed


def test_each_of_several_similarities_has_its_own_default():
    result = ff.cluster(X, ["cosine", "euclidean"], steps=True)
    assert result.to_dict()["parameters"]["scale"] == ["max", "range"]
    assert "For cosine, they were scaled by x / max |x|" in result.report().methods.en
    assert_allclose(result.to_frame("scaled_max"), X / X.max(axis=0))
