import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mlxtend import frequent_patterns
from scipy import sparse, stats

import fastfuzzy as ff

from . import naive
from .naive_piling import Rows
from .tables import discrete_table, tables


@given(tables)
def test_pairs_equal_the_definition(table):
    information, present = naive.information(table), naive.presence(table)
    pairs = ff.associations(table).pairs
    every = itertools.combinations(range(table.shape[1]), 2)
    assert {pair[:2] for pair in pairs} == {pair for pair in every if information[pair] > 1e-12}
    for pair in pairs:
        i, j = pair[:2]
        known = ~np.isnan(table[:, [i, j]]).any(axis=1)
        a, b = present[known, i], present[known, j]
        assert pair[2:6] == ((a & b).sum(), a.sum(), b.sum(), known.sum())
        assert pair.mutual_information == pytest.approx(information[i, j])
        assert pair.coefficient == pytest.approx(information[i, j] / naive.entropy(table[known, j]))
        x, y = (Rows.of(table).upper[known, v] for v in (i, j))
        cells = [[(x & y).sum(), (x & ~y).sum()], [(~x & y).sum(), (~x & ~y).sum()]]
        is_negative = cells[0][0] * cells[1][1] < cells[0][1] * cells[1][0]
        assert (pair.direction == "negative") == is_negative
        assert pair.p == pytest.approx(
            stats.fisher_exact(cells, "less" if is_negative else "greater")[1]
        )


@pytest.mark.parametrize("top", [1, 40, 300])
def test_the_top_pairs_are_exact_around_a_hub(top):
    rng = np.random.default_rng(0)
    table = rng.random((500, 200)) < 0.3
    table[:, 1:90] = np.where(rng.random((500, 89)) < 0.5, table[:, [0]], table[:, 1:90])
    expected = np.sort(ff.mutual_information(table)[np.triu_indices(200, 1)])[::-1][:top]
    assert [pair.mutual_information for pair in ff.associations(table, top).pairs] == list(expected)


@given(
    st.integers(0, 10**6),
    st.sampled_from([0.05, 0.2, 0.4]),
    st.sampled_from([0, 0.5, 0.9]),
    st.sampled_from([None, 1, 3]),
)
def test_rules_equal_mlxtend(seed, support, confidence, length):
    table = discrete_table(seed, 127, 8).astype(bool)
    result = ff.association_rules(table, support, confidence, max_length=length)
    itemsets = frequent_patterns.apriori(pd.DataFrame(table), support, max_len=length)
    assert {frozenset(s.items): s.support for s in result.itemsets} == dict(
        zip(itemsets.itemsets, itemsets.support, strict=True)
    )
    if len(itemsets):
        with np.errstate(all="ignore"):
            theirs = frequent_patterns.association_rules(itemsets, min_threshold=confidence - 1e-12)
        ours = {(frozenset(r.antecedent), frozenset(r.consequent)): r[3:] for r in result.rules}
        assert len(ours) == len(theirs) == len(result.rules)
        for row in theirs.itertuples():
            assert ours[row.antecedents, row.consequents] == pytest.approx(
                (row.support, row.confidence, row.lift)
            )
        order = [(-rule.count, -rule.confidence) for rule in result.rules]
        assert order == sorted(order)


def test_thresholds_are_inclusive_and_exact():
    baskets = [["a", "b"]] * 7 + [["a"]] * 18
    assert 0.28 * 25 > 7  # Which is why floats will not do.
    rules = ff.association_rules(baskets, 0.28, 0.28).rules
    assert [rule[:3] for rule in rules] == [(("b",), ("a",), 7), (("a",), ("b",), 7)]
    assert not ff.association_rules(baskets, 0.281).rules


def test_wide_sparse_tables_give_what_dense_ones_do():
    table = np.random.default_rng(0).random((3000, 1500)) < 0.004
    listed, dense = (
        ff.association_rules(t, "2/3000", 0.2) for t in (sparse.csr_array(table), table)
    )
    assert listed.rules == dense.rules != []


@pytest.mark.parametrize(
    ("n_items", "what"), [(60, "frequent itemsets"), (15, "rules"), (2000, "frequent itemsets")]
)
def test_an_explosion_fails_with_advice(n_items, what):
    with pytest.raises(ff.InputError, match=f"more than 1,000,000 {what}.*max_length=3"):
        ff.association_rules(np.ones((10, n_items), bool))


def test_the_heat_map_has_the_sign_of_each_pair():
    first = np.array([1, 1, 0, 0])
    table = np.column_stack([first, first, 1 - first])
    figure = ff.associations(table).figure()
    order = np.argsort(figure.rows)
    expected = [[np.nan, 1, -1], [1, np.nan, -1], [-1, -1, np.nan]]
    np.testing.assert_allclose(figure.values[np.ix_(order, order)], expected)


def test_bonferroni_s_line_allows_for_both_directions():
    note = ff.associations(np.eye(5, dtype=bool)).sheet().note.en
    assert "among 10 pairs, each with two sides, Bonferroni's 0.05 line is 0.0025." in note


def test_a_frequency_is_a_share_of_the_known_cells():
    cells = np.ma.masked_equal([[1, 1], [0, -1], [1, -1], [0, 0]], -1)
    table = ff.inspect(cells).to_frame()
    assert table[["count", "share", "missing"]].values.tolist() == [[2, 0.5, 0], [1, 0.5, 2]]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_patients_visits_are_tested_once(form):
    once = (np.random.default_rng(0).random((30, 6)) < 0.4).astype(np.uint8)
    visits = ff.read(form(np.repeat(once, 6, axis=0)), groups=np.repeat(np.arange(30), 6))
    expected = {pair[:2]: (6 * pair.both, pair.p) for pair in ff.associations(once).pairs}
    result = ff.associations(visits)
    assert {pair[:2]: (pair.both, pair.p) for pair in result.pairs} == expected
    assert "first row" in result.report().methods.en
