import numpy as np
import pandas as pd
import pytest
import skfuzzy
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist
from sklearn.datasets import load_digits, load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score

import fastfuzzy as ff

from . import naive

IRIS = load_iris().data


def test_iris_as_published():
    result = ff.cmeans(IRIS, 3, tol=1e-9)
    centres = [
        [5.003966, 3.414089, 1.482816, 0.2535463],
        [5.888932, 2.761069, 4.363952, 1.3973150],
        [6.775011, 3.052382, 5.646782, 2.0535467],
    ]
    assert_allclose(result.centers, centres, atol=2e-6)
    assert result.validity[1:6] == pytest.approx(
        (60.50571, 0.7833975, 0.6750962, 0.3954916, 0.136908), rel=3e-6
    )
    spreads = np.square(result.centers - IRIS.mean(axis=0)).sum(axis=1)
    assert result.validity.fukuyama_sugeno == pytest.approx(
        result.objective - (result.memberships**2 @ spreads).sum()
    )
    assert result.converged
    assert (np.diff(result.history) < 1e-9).all()


@pytest.mark.parametrize(("m", "x"), [(2, 2.145227), (1.25, 2.155968), (3, 2.078164)])
def test_the_butterfly(m, x):
    xs = [-3, -3, -3, -2, -2, -2, -1, 0, 1, 2, 2, 2, 3, 3, 3]
    ys = [-2, 0, 2, -1, 0, 1, 0, 0, 0, -1, 0, 1, -2, 0, 2]
    assert_allclose(
        ff.cmeans(np.transpose([xs, ys]), 2, m, tol=1e-10).centers, [[-x, 0], [x, 0]], atol=1e-6
    )


@pytest.mark.parametrize("m", [1.2, 1.7, 2, 3.5])
def test_equals_scikit_fuzzy_from_the_same_start(m):
    start = IRIS[[0, 60, 120]] + 0.01
    centres, memberships, *_ = skfuzzy.cmeans(
        IRIS.T, 3, m, 0, 8, init=naive.memberships(IRIS, start, m).T
    )
    result = ff.cmeans(IRIS, m=m, init=start, max_iter=8, tol=0)
    assert_allclose(result.centers, centres, atol=1e-10)
    assert_allclose(result.memberships, memberships.T, atol=1e-10)
    assert (result.n_iter, result.converged) == (8, False)


@given(
    st.integers(0, 10**6),
    st.sampled_from([9, 191, 192, 193, 500]),
    st.integers(1, 9),
    st.integers(1, 9),
    st.sampled_from([1.3, 2, 2.5]),
    st.sampled_from([np.float32, np.float64]),
)
def test_equals_the_definition_at_ragged_sizes(seed, n, depth, c, m, dtype):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(n, depth)).astype(dtype)
    start = rng.normal(size=(c, depth))
    weights = rng.random(n)
    result = ff.cmeans(rows, m=m, init=start, max_iter=1, sample_weight=weights)
    centres = naive.cmeans(rows, start, m, 1, weights)
    tolerance = 1e-3 if dtype == np.float32 else 1e-9
    assert result.centers.dtype == result.memberships.dtype == dtype
    assert_allclose(result.centers, centres, atol=tolerance)
    assert_allclose(result.memberships.sum(axis=1), 1, atol=1e-5)
    if dtype == np.float64:
        losses = naive.memberships(rows, centres, m) ** m * np.square(rows[:, None] - centres).sum(
            axis=2
        )
        assert result.objective == pytest.approx(weights @ losses.sum(axis=1), abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_all_25_blobs_are_found(seed):
    grid = 10.0 * np.argwhere(np.ones((5, 5)))
    rows, truth = make_blobs(2500, centers=grid, cluster_std=0.7, random_state=seed)
    assert adjusted_rand_score(truth, ff.cmeans(rows, 25, seed=seed).labels) == 1


def test_digits_do_not_collapse():
    digits = load_digits()
    result = ff.cmeans(digits.data, 10)
    assert (result.m, result.collapsed) == (1.25, False)
    assert adjusted_rand_score(digits.target, result.labels) > 0.6
    assert "run together" in repr(ff.cmeans(digits.data, 10, 2))


@pytest.mark.parametrize("n_rows", [400, 40_000])
def test_c_is_chosen_by_xie_beni(n_rows):
    rows, truth = make_blobs(n_rows, centers=[[0, 0], [9, 0], [0, 9], [9, 9]], random_state=0)
    result = ff.cmeans(rows, n_init=2, max_iter=20)
    assert [candidate.c for candidate in result.candidates] == list(
        range(2, 21 if n_rows == 400 else 31)
    )
    assert adjusted_rand_score(truth, result.labels) > 0.99


@pytest.mark.parametrize("m", [1.0001, 1.5, 2, 30])
def test_points_on_centres(m):
    rows = np.array([[0.1, 0.7], [3.3, 1.9]]).repeat(3, axis=0)
    result = ff.cmeans(rows, m=m, init=rows[[0, 1, 3]], max_iter=1)
    assert_allclose(
        result.memberships[[0, 5]], [[0.5, 0.5, 0], [0, 0, 1]], atol=1e-9 if m < 3 else 0.2
    )
    assert np.isfinite(ff.cmeans(IRIS, 3, m).memberships).all()


@pytest.mark.parametrize(("factor", "shift"), [(1e-18, 0), (1e18, 0), (1, 1e9)])
def test_size_and_place_do_not_matter(factor, shift):
    assert_allclose(
        ff.cmeans(IRIS * factor + shift, 3).memberships, ff.cmeans(IRIS, 3).memberships, atol=1e-5
    )


def test_weights_count_as_repeats():
    times, start = np.arange(150) % 3, IRIS[[1, 61, 121]]
    weighted = ff.cmeans(IRIS, init=start, sample_weight=times)
    repeated = ff.cmeans(IRIS.repeat(times, 0), init=start)
    assert_allclose(weighted.centers, repeated.centers)
    assert weighted.validity == pytest.approx(repeated.validity)


def test_scaled_centres_come_back_in_the_original_units():
    units = np.array([1, 1000, 0.01, 1])
    plain, mixed = (
        ff.cmeans(np.c_[rows, [7] * 150], 3, scale="range") for rows in (IRIS, IRIS * units)
    )
    assert_allclose(mixed.centers, plain.centers * [*units, 1])
    assert (mixed.centers[:, -1] == 7).all()


def test_new_rows():
    frame = pd.DataFrame(IRIS, columns=list("abcd"))
    result = ff.cmeans(frame, 3, scale="zscore")
    assert_allclose(result.predict(frame[list("dcba")]), result.memberships)
    assert_allclose(result.predict(IRIS[7]), result.memberships[[7]])
    with pytest.raises(ff.InputError, match="there is none for d"):
        result.predict(frame[list("abc")])


def test_a_seed_repeats_and_leaves_the_global_state_alone():
    before = np.random.get_state()[1:3]  # noqa: NPY002
    assert_array_equal(ff.cmeans(IRIS, 6, seed=3).centers, ff.cmeans(IRIS, 6, seed=3).centers)
    np.testing.assert_equal(np.random.get_state()[1:3], before)  # noqa: NPY002


def test_identical_rows():
    few = ff.cmeans(np.repeat([[0, 0], [1, 1], [5, 5]], 10, axis=0))
    assert (few.c, few.m) == (3, 2)
    result = ff.cmeans(np.ones((5, 2)), 2)
    assert (result.collapsed, pdist(result.centers)[0], result.memberships[0, 0]) == (True, 0, 0.5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"m": 1}, "m must be a number above 1"),
        ({"c": 151}, "more classes than there are rows"),
        ({"c": 0}, "at least 1"),
        ({"init": np.ones((2, 4))}, "3 rows of 4 values"),
        ({"sample_weight": -np.ones(150)}, "at least 0"),
        ({"data": np.where(IRIS > 7.8, np.nan, IRIS)}, "row 131, column 0"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ff.InputError, match=message):
        ff.cmeans(**{"data": IRIS, "c": 3} | options)


def test_values_too_small_to_square_are_refused():
    with pytest.raises(ff.InputError, match="too small"):
        ff.cmeans(np.arange(20.0).reshape(10, 2) * 1e-170, 2)
