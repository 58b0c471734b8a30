import itertools
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats

import fastfuzzy as ff
from fastfuzzy.counting.pairs import fisher
from fastfuzzy.counting.patients import Patients
from fastfuzzy.counting.sparse import SparseColumns
from fastfuzzy.inputs.arrays import matrix_table
from fastfuzzy.piling import search

from . import naive, naive_piling
from .naive_piling import Rows
from .tables import checklists, discrete_table, tables


def members(piles):
    return {pile.members for pile in piles}


def assert_as_defined(result, expected):
    assert {link[:2] for link in result.links} == expected.tests.keys()
    for link in result.links:
        p, q = expected.tests[link[:2]]
        assert (link.p or 0, link.q or 0) == pytest.approx((p or 0, q or 0), rel=1e-7, abs=1e-300)
    assert {link[:2] for link in result.links if link.kept} == expected.links
    assert members(result.piles) == expected.piles
    assert members(result.main) == expected.main()


@settings(max_examples=150)
@given(
    table=tables,
    z=st.integers(1, 13),
    t=st.integers(0, 20),
    score=st.sampled_from(["mi", "coefficient", "symmetric"]),
    penalty=st.sampled_from([1.05, 2, 3]),
    patent=st.booleans(),
    fdr=st.sampled_from([None, 0.0503]),  # No p equals it, as one does 0.05.
    adjust_length=st.booleans(),
    present_from=st.sampled_from([None, None, 2]),
)
def test_equals_the_definition(table, z, t, present_from, **options):
    result = ff.pile(matrix_table(table), z, threshold=t, present_from=present_from, **options)
    rows = Rows.of(table, present_from)
    expected = naive_piling.Piling(rows, z, t, **options)
    assert_as_defined(result, expected)

    def support(pile):
        return rows.present[:, list(pile)].all(axis=1).sum()

    added = naive_piling.cliques(expected.tests) - expected.piles
    assert members(result.exploratory) == {pile for pile in added if support(pile) >= 2}
    measured = table if options["patent"] else rows.halves()
    for pile in result.piles + result.exploratory + result.main:
        assert pile.support == support(pile.members)
        assert pile.total_correlation == pytest.approx(
            naive.total_correlation(measured, pile.members), abs=1e-10
        )
    for pile in result.piles + result.exploratory:
        links = itertools.combinations(pile.members, 2)
        assert (pile.q or 0) == pytest.approx(max(expected.tests[pair][1] or 0 for pair in links))
    for pile in result.main:
        counts = rows.present[:, list(pile.members)].sum(axis=1)
        assert pile.majority == (2 * counts > len(pile.members)).sum()
    order = [(-round(pile.total_correlation, 10), pile.members) for pile in result.piles]
    assert order == sorted(order)


@settings(max_examples=40)
@given(table=checklists, z=st.integers(3, 8), has_groups=st.booleans(), is_sparse=st.booleans())
def test_the_defaults_equal_the_definition(table, z, has_groups, is_sparse):
    patients = np.random.default_rng(z).integers(len(table), size=len(table))
    first_rows = np.sort(np.unique(patients, return_index=True)[1]) if has_groups else slice(None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SparseColumns, "is_cheaper_than_bits", lambda _: True)
        data = sparse.csr_array(table) if is_sparse else table
        result = ff.pile(data, z, groups=patients if has_groups else None)
    rows = Rows.of(table).take(first_rows)
    t = max(3, -(-len(rows.cells) // 200))
    is_wide = len(rows.varying()) >= 30
    assert (result.parameters.threshold, result.parameters.adjust_length) == (t, is_wide)
    expected = naive_piling.Piling(rows, z, t, adjust_length=is_wide)
    assert_as_defined(result, expected)

    passed_blindly = expected.links | naive_piling.Piling(rows, z, t).links
    for pile in result.exploratory:
        is_length = {*itertools.combinations(pile.members, 2)} <= passed_blindly
        assert pile.reason == ("explained by row length" if is_length else "too little evidence")
    for pile in result.main:
        has = table[:, list(pile.members)].all(axis=1)
        assert pile.support == has.sum()
        assert pile.patients == (len({*patients[has]}) if has_groups else None)


@pytest.mark.parametrize(("n_rows", "t"), [(10, 3), (600, 3), (601, 4), (2800, 14), (9000, 15)])
def test_the_threshold_goes_by_the_patients_and_not_the_labels(n_rows, t):
    table, patients = discrete_table(1, 2 * n_rows, 6), np.arange(2 * n_rows) // 2
    plain = ff.pile(table, groups=patients)
    for seed in range(2):
        labelled = ff.pile(table, groups=patients, labels=patients % 3, seed=seed)
        assert labelled.parameters.threshold == plain.parameters.threshold == t
        assert members(labelled.piles) == members(plain.piles)


@settings(max_examples=25)
@given(
    seed=st.integers(0, 10**6),
    graded=st.booleans(),
    patent=st.booleans(),
    has_groups=st.booleans(),
    penalty=st.sampled_from([1.1, 2]),
)
def test_the_search_equals_separate_runs(seed, graded, patent, has_groups, penalty):
    table = (
        discrete_table(seed, 70, 7, graded, missing=seed % 2) * (np.arange(70) % 3 == 0)[:, None]
    )
    labels = np.random.default_rng(seed).random((70, 3)) < 0.4
    groups = np.arange(70) * 4 // 5 if has_groups else None
    counted = np.diff(groups, prepend=-1) > 0 if has_groups and not patent else np.ones(70, bool)
    options = {"patent": patent, "penalty": penalty, "score": "mi", "fdr": None if patent else 0.21}
    options["adjust_length"] = seed % 3 == 0
    result = ff.pile(table, [2, 4], labels, groups=groups, **options)
    folds = Patients(56, groups).folds(0) if has_groups else Patients(70).folds(0)
    rows = Rows.of(table, counted=counted)
    assert [trial[:2] for trial in result.curve] == [
        (t, z) for t in range(0 if patent else 2, 6) for z in (2, 4)
    ]
    for trial in result.curve:
        expected = naive_piling.held_out(
            rows, labels, folds, counted, trial.z, trial.threshold, **options
        )
        assert trial[4:] == pytest.approx(expected)
        alone = ff.pile(table, trial.z, labels, trial.threshold, groups=groups, **options)
        assert trial[2:4] == pytest.approx((len(alone.piles), alone.sensitivity))


def test_the_search_picks_by_its_rule(study):
    few, labels = study.symptoms[:900], study.labels[:900]
    guarded = ff.pile(few, [1, 3, 6], labels)
    gains = {t.z: t.held_out_sensitivity - t.baseline for t in guarded.curve if t.threshold == 5}
    assert (
        (guarded.parameters.z, guarded.parameters.threshold)
        == (max(gains, key=gains.get), 5)
        != (1, 5)
    )
    assert guarded.is_associated
    literal = ff.pile(few, labels=labels, patent=True)
    assert literal.sensitivity == pytest.approx(max(trial.sensitivity for trial in literal.curve))


def test_a_long_search_is_thinned_and_may_take_several_passes(monkeypatch):
    table, labels = discrete_table(3, 20_000, 8), np.arange(20_000) % 4
    result = ff.pile(table, labels=labels)
    assert (len(result.curve), result.curve[0].threshold, result.curve[-1].threshold) == (
        51,
        2,
        200,
    )
    monkeypatch.setattr(search, "_LIST_ENTRIES", 2000)
    assert ff.pile(table, labels=labels).to_dict() == result.to_dict()


def test_validation_figures(study):
    result = ff.pile(study.symptoms, labels=study.labels, threshold=15)
    for pile in result.piles:
        has = study.symptoms[:, list(pile.members)].all(axis=1)
        labelled = np.array([pile.label in labels for labels in study.labels])
        hits = int((has & labelled).sum())
        assert pile.sensitivity == pytest.approx(hits / has.sum())
        assert pile.prevalence == pytest.approx(labelled.mean())
        assert pile.lift == pytest.approx(hits / has.sum() / labelled.mean())
        tail = stats.hypergeom.sf(hits - 1, len(has), labelled.sum(), has.sum())
        assert pile.label_p == pytest.approx(min(1, 13 * tail), rel=1e-6, abs=0)
        assert pile.recall == pytest.approx(hits / labelled.sum())
        assert pile.specificity == pytest.approx((~has & ~labelled).sum() / (~labelled).sum())
        assert pile.interval == pytest.approx(
            stats.binomtest(hits, pile.support).proportion_ci(method="wilson")
        )
    held = np.array([study.symptoms[:, list(pile.members)].all(axis=1) for pile in result.piles]).T
    assert (result.presence().toarray() == held).all()
    assert result.coverage == held.any(axis=1).mean()


def test_planted_groups_are_found_and_opposites_never_link(study):
    result = ff.pile(study.symptoms)
    found = [set(pile.members) for pile in result.piles]
    assert (len(result.piles), len(result.main)) == (87, 40)
    assert members(result.main) >= set(study.planted)
    assert not any(set(pair) <= pile for pair in study.opposites for pile in found)
    literal = {link[:2] for link in ff.pile(study.symptoms, patent=True).links}
    assert {tuple(sorted(pair)) for pair in study.opposites} <= literal


def test_noise_gives_piles_only_when_taken_literally():
    noises = [np.random.default_rng(seed).random((4215, 248)) < 0.08 for seed in range(20)]
    assert sum(not ff.pile(noise).piles for noise in noises) >= 18
    assert len(ff.pile(noises[0], patent=True).piles) > 500
    assert "cannot be told from chance" in repr(
        next(r for r in map(ff.pile, noises) if not r.piles)
    )


def test_graded_columns_with_a_stray_zero_link():
    rng = np.random.default_rng(0)
    first = rng.integers(1, 4, 300)
    second = np.where(rng.random(300) < 0.95, first, 2)
    first[0] = second[1] = 0
    assert members(ff.pile(np.column_stack([first, second])).piles) == {(0, 1)}


def test_columns_missing_in_the_same_rows_do_not_link():
    table = np.random.default_rng(0).integers(2, size=(600, 2)).astype(float)
    table[:300] = np.nan
    assert not ff.pile(table).piles


@pytest.mark.parametrize("threshold", [15, "15", "15/4215", 15 / 4215, Fraction(15, 4215), "0.35%"])
def test_thresholds_are_exact(threshold):
    for n_both, expected in (15, {(0, 1)}), (14, set()):
        table = np.repeat([[1, 1], [0, 0]], [n_both, 4215 - n_both], axis=0)
        assert members(ff.pile(table, threshold=threshold).piles) == expected


def test_a_share_is_of_the_samples_where_both_are_known():
    table = discrete_table(5, 200, 10, missing=True)
    expected = naive_piling.Piling(Rows.of(table), 6, Fraction(1, 4), share=True).piles
    assert members(ff.pile(table, threshold=0.25).piles) == expected != set()


@given(st.integers(1, 3_000_000), st.floats(0, 1), st.floats(0, 1), st.floats(-4, 12))
def test_fisher_equals_scipy(n, first, second, excess):
    a, b = round(n * first), round(n * second)
    both = int(np.clip(a * b / n + excess * np.sqrt(a * b / n + 1), max(0, a + b - n), min(a, b)))
    expected = stats.hypergeom.sf(both - 1, n, a, b)
    assert fisher(np.array([[both], [a], [b], [n]]))[0] == pytest.approx(
        expected, rel=1e-6, abs=1e-300
    )


def test_filters(study):
    everything = ff.pile(study.symptoms).piles
    chosen = [pile for pile in everything if len(pile.members) > 3 and pile.support >= 60]
    assert ff.pile(study.symptoms, min_size=4, min_support=60).piles == chosen != []
    common = np.flatnonzero(study.symptoms.sum(axis=0) >= 300)
    frame = pd.DataFrame(study.symptoms).iloc[:, common]
    assert ff.pile(study.symptoms, min_count=300).piles == ff.pile(frame).piles


def test_a_group_larger_than_z_allows_is_one_main_pile():
    rng = np.random.default_rng(0)
    table = (rng.random((400, 1)) < 0.3) & (rng.random((400, 12)) < 0.9)
    whole = ff.pile(table, 1000)
    assert (whole.parameters.z, members(whole.piles)) == (11, {tuple(range(12))})
    pair = (rng.random((400, 1)) < 0.1) & (rng.random((400, 2)) < 0.7)
    table = np.hstack([table, pair])
    broken = ff.pile(table, 6)
    assert max(len(pile.members) for pile in broken.piles) <= 7
    assert broken.main[0].members == tuple(range(12))
    assert len(broken.figures()["network"].names) == 14
    assert (
        broken.main[0].support < 50 <= min(p.support for p in ff.pile(table, min_support=50).main)
    )


@pytest.mark.parametrize(("grouped", "t", "half_t"), [(False, None, 3), (True, 21, 10.5)])
def test_stability_equals_runs_on_halves(grouped, t, half_t):
    table = discrete_table(8, 150, 9, graded=grouped)
    groups = np.arange(150) * 2 // 3 if grouped else None
    result = ff.pile(table, 3, threshold=t, stability=40, seed=4, groups=groups)
    patients = Patients.of(150, groups, first_rows_only=True)
    rows = Rows.of(table, counted=patients.counted if grouped else slice(None))
    halves = [patients.half(4, number) for number in range(40)]
    assert {half.sum() for half in halves} == {50 if grouped else 75}
    assert not grouped or {len({*groups[half]}) for half in halves} == {50}
    held = [naive_piling.Piling(rows.take(half), 3, half_t).links for half in halves]
    for pile in result.piles:
        assert pile.stability == np.mean(
            [{*itertools.combinations(pile.members, 2)} <= links for links in held]
        )
    assert any(0 < pile.stability < 1 for pile in result.piles)


def test_groups_stop_repeated_visits_from_leaking():
    rng = np.random.default_rng(0)
    patients = np.arange(150).repeat(8)
    table, labels = (rng.random((150, 40)) < 0.2)[patients], rng.integers(4, size=150)[patients]
    leaky, kept_together = (ff.pile(table, labels=labels, groups=g) for g in (None, patients))
    assert leaky.is_associated
    assert not kept_together.piles
    assert "name their column with groups" in repr(leaky)
    assert "--group" not in repr(kept_together)


def test_the_p_of_a_label_counts_each_patient_once(study):
    once = ff.pile(study.symptoms[:900], labels=study.labels[:900])
    rows = np.arange(900).repeat(3)
    thrice = ff.pile(study.symptoms[rows], labels=[study.labels[k] for k in rows], groups=rows)
    assert [(pile.label_p, pile.support) for pile in once.main] == [
        (pile.label_p, pile.patients) for pile in thrice.main
    ]


@pytest.mark.parametrize("n_rows", [500, 4215])
def test_merged_piles_follow_the_rule(study, n_rows):
    table = study.symptoms[:n_rows]
    result = ff.pile(table, merge=True)
    main = [pile.members for pile in result.main]
    uses = np.bincount(np.concatenate(main))
    held = np.array([table[:, [v for v in pile if uses[v] == 1]].all(axis=1) for pile in main]).T
    expected = naive_piling.Piling(Rows.of(held), 1, 3)

    def unions(links):
        return {tuple(sorted({*main[i], *main[j]})) for i, j in links}

    assert members(result.merged) == unions(expected.links) != set()
    untested = unions(expected.tests.keys() - expected.links)
    supported = {union for union in untested if table[:, list(union)].all(axis=1).sum() >= 2}
    assert members(result.exploratory_merged) == supported
    assert supported or n_rows > 500


@pytest.mark.parametrize("options", [{}, {"patent": True}, {"present_from": 2}, {"penalty": 1.1}])
@pytest.mark.parametrize("n_grades", [1, 3])
def test_sparse_tables_give_what_dense_ones_do(options, n_grades, monkeypatch):
    monkeypatch.setattr("fastfuzzy.counting.sparse._SMALL_BITS", 2**20 * ("patent" in options))
    rng = np.random.default_rng(0)
    table = (rng.random((700, 600)) < 0.004) * rng.integers(1, n_grades + 1, (700, 600))
    table[:, :30] |= (
        np.repeat(rng.random((700, 6)) < 0.04, 5, axis=1) * (rng.random((700, 30)) < 0.9) * n_grades
    )
    options |= {"labels": rng.integers(3, size=700), "stability": 3, "merge": True}
    listed = ff.pile(sparse.csr_array(table), **options)
    assert isinstance(listed.workings.study.columns, SparseColumns)
    dense = ff.pile(table, **options)
    assert listed.to_dict() == dense.to_dict()
    assert (listed.presence() != dense.presence()).nnz == 0


def test_lists_give_the_same_piles_in_any_order(study):
    lists = [[f"s{v}" for v in np.flatnonzero(row)] for row in study.symptoms[:600]]
    assert ff.pile(lists).piles == ff.pile([row[::-1] for row in lists[::-1]]).piles != []


def test_a_result_pickles_and_leaves_its_input_alone(study):
    table = study.symptoms.copy()
    result = ff.pile(table, labels=study.labels)
    assert (table == study.symptoms).all()
    table[:] = 0
    assert (
        pickle.loads(pickle.dumps(result)).to_dict()
        == ff.pile(study.symptoms, labels=study.labels).to_dict()
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"z": 0}, "z must be a whole number of at least 1"),
        ({"z": 2.5}, "z must be"),
        ({"z": [2, 3]}, "needs labels"),
        ({"threshold": -1}, "count such as 15"),
        ({"threshold": 2.5}, "count such as 15"),
        ({"threshold": "9/4"}, "count such as 15"),
        ({"penalty": 1}, "above 1"),
        ({"adjust_length": "no"}, "True, False or 'auto'"),
        ({"fdr": 5}, "at most 1"),
        ({"score": "symetric"}, "Did you mean 'symmetric'"),
        ({"labels": [1, 2]}, "labels for 2 samples, but the data has 4"),
        ({"labels": np.array([0.5, 1, 2, 3])}, "real-valued"),
        ({"groups": [1]}, "groups for 1"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_parameters(options, message):
    with pytest.raises(ff.InputError, match=message):
        ff.pile(np.eye(4), **options)


def test_too_many_exploratory_piles_spare_the_real_ones():
    table = np.random.default_rng(0).random((500, 60)) < 0.3
    table[:, 1] = table[:, 2] = table[:, 0]
    result = ff.pile(table, z=59, max_piles=20)
    assert result.piles[0].members == (0, 1, 2)
    assert result.exploratory is result.to_dict()["exploratory"] is None
    assert "too many exploratory piles" in repr(result)


def test_a_huge_pile_is_drawn_in_part():
    table = np.repeat(np.arange(200)[:, None] % 2, 300, axis=1)
    network = ff.pile(table, z=299).figures()["network"]
    assert len(network.names) == 40
    assert "up to 40 members" in network.omitted.en


def test_the_lowest_value_of_a_type_is_present():
    table = np.array([[-128, -128], [0, 0], [1, 1]] * 20, np.int8)
    assert ff.pile(table).piles[0].support == 40


def test_constant_grades_have_no_bit_column_to_read():
    assert ff.pile(np.array([[2, 2, 0], [2, 2, 1]])).piles == []


def test_sparse_rules_with_an_item_that_everyone_has():
    table = (np.random.default_rng(0).random((3000, 1500)) < 0.003).astype(np.int8)
    table[:, 0], table[5, 7] = 1, 2
    dense, listed = (
        ff.association_rules(data, "5/3000", max_length=2).to_dict()
        for data in (table, sparse.csr_array(table))
    )
    assert len(dense["rules"]) > 1000
    assert listed == dense
