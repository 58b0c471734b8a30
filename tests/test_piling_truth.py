"""Piling finds nothing where there is nothing, and says what a small study does hold."""

import json

import numpy as np
import pandas as pd
import pytest

import fastfuzzy as ff
from bench import simulations
from fastfuzzy.estimators import EntropyPiling

NULLS = {null.name: null for null in simulations.SIMULATED}


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("Independent given a severity", 300),
        ("Four grades, and a severity", 300),
        ("A severity, and a fifth of the cells missing", 300),
        ("Patients with about three similar visits", 100),
    ],
)
def test_few_runs_have_a_false_link_and_most_would_without_the_guard(name, size):
    null = NULLS[name]
    assert np.count_nonzero(simulations.findings(null, size, 100)) <= 8
    assert simulations.findings(null, size, 10, null.unguarded).all()


@pytest.mark.parametrize(
    "name", ["Independent columns", "Real groups, and 2 unrelated labels", "Independent groups"]
)
def test_few_runs_have_any_other_false_finding(name):
    assert np.count_nonzero(simulations.findings(NULLS[name], 300, 300)) <= 21


@pytest.mark.parametrize("group", [[], ["--group", "患者"]])
def test_random_herbs_in_repeated_visits_give_no_pile(cli, case, group):
    printed = cli("pile", case("repeat-visits.csv"), "--items", "处方", *group).stdout
    assert "Found no pile." in printed
    assert "first row of each of 40 patients" in printed


def test_the_user_can_say_that_rows_are_different_patients(cli, case):
    path = case("repeat-visits.csv")
    found = json.loads(cli("pile", path, "--no-group", "--format", "json").stdout)
    assert found["n_patients"] == 160
    assert found["piles"]
    assert ff.pile(ff.read(path), groups=False).n_patients == 160
    assert ff.pile(pd.read_csv(path)).n_patients == 40
    assert "either" in cli("pile", path, "--no-group", "--group", "患者", status=2).stderr


@pytest.mark.parametrize(
    ("ids", "n_patients"),
    [
        ({"visit": np.arange(120) % 4 + 1}, 120),
        ({"visit": np.arange(120) % 4 + 1, "patient_id": np.arange(120) // 4}, 30),
        ({"序号": np.arange(120), "id": np.arange(120) // 2}, 60),
        ({"doctor_id": np.arange(120) % 20, "patient_id": np.arange(120)}, 120),
    ],
)
def test_which_id_is_the_patient(ids, n_patients):
    frame = pd.DataFrame(np.random.default_rng(0).integers(2, size=(120, 8))).add_prefix("s")
    assert ff.pile(frame.assign(**ids)).n_patients == n_patients


def test_herbs_that_are_used_once_cost_no_power(case):
    result = ff.pile(ff.read(case("herbs-used-once.csv"), items="处方"))
    assert [pile.members for pile in result.main] == [("川芎", "当归")]
    assert "80 occur fewer than t = 3 times" in repr(result)


def test_a_base_formula_is_named(case):
    result = ff.pile(ff.read(case("base-formula.csv"), items="处方"))
    assert not result.piles
    assert sorted(result.base.members) == sorted("黄芪 党参 白术 茯苓 甘草".split())
    assert "occur together in 90 of 120" in repr(result)


def test_a_label_is_commoner_inside_its_pile(case):
    table = ff.read(case("rare-label.csv"), items="症状", labels="证型")
    result = ff.pile(table)
    (pile,) = result.main
    assert (pile.members, pile.label, round(pile.lift, 1)) == (("口苦", "咽干"), "少阳", 4.6)
    assert "repeat another" not in repr(result)
    assert ff.pile(table, patent=True).piles[0].label == "气虚"


def test_a_label_that_everyone_has_is_no_label(study):
    result = ff.pile(study.symptoms[:900], labels=["ill"] * 900)
    assert {pile.label for pile in result.piles} == {None}
    assert (result.sensitivity, result.is_associated) == (None, False)
    assert "No label is commoner" in repr(result)


def test_a_scale_of_eleven_grades(case):
    table = ff.read(case("scale-0-to-10.csv"))
    result = ff.pile(table)
    assert {" ".join(pile.members) for pile in result.main} == {
        "pain fatigue sleep drowsy",
        "distress sad worry",
        "nausea vomiting appetite",
        "dyspnea cough",
    }
    assert "chance" not in repr(result)
    assert result.base is None
    shuffled = ff.pile(np.random.default_rng(0).permuted(table.to_numpy(), axis=0))
    assert not shuffled.piles
    assert max(pile.total_correlation for pile in shuffled.exploratory) < 0.1


def test_a_study_says_when_row_length_explains_its_links():
    table = NULLS["Independent given a severity"].make(np.random.default_rng(0), 2000)["data"]
    result = ff.pile(table)
    assert "Row length explains" in repr(result)
    assert result.exploratory[0].reason == "explained by row length"
    assert "possibly chance" in result.figures()["network"].title.en


def test_exploratory_piles_stay_out_of_a_figure_with_real_ones():
    table = np.random.default_rng(0).random((200, 60)) < 0.2
    table[:, 1] = table[:, 0]
    result = ff.pile(table)
    assert len(result.exploratory) > 50
    assert [list(figure.names) for figure in [result.figures()["network"]]] == [["0", "1"]]
    assert result.figures()["heatmap"].rows == ["0", "1"]


def test_two_variables_by_hand():
    table = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [3, 1, 2, 4], axis=0)
    (pile,) = ff.pile(table, fdr="off").piles
    assert pile.total_correlation == pytest.approx(0.124511, abs=1e-6)
    assert not ff.pile(table, threshold=4, fdr="off").piles


def test_the_estimator_takes_groups_and_main_piles(study):
    main = EntropyPiling(main=True).fit(study.symptoms)
    assert main.transform(study.symptoms).sum(axis=0).tolist() == [
        pile.support for pile in main.result_.main
    ]
    visits = NULLS["Patients with about three similar visits"].make(np.random.default_rng(0), 100)
    assert EntropyPiling().fit(visits["data"]).piles_
    assert not EntropyPiling().fit(visits["data"], groups=visits["groups"]).piles_


def test_a_fold_needs_only_its_share_of_the_least_support():
    table = np.zeros((100, 3), bool)
    table[:40, :2] = True
    table[::2, 2] = True
    result = ff.pile(table, labels=np.arange(100) < 40, min_support=38)
    assert [pile.support for pile in result.piles] == [40]
    assert result.held_out_sensitivity == 1  # No fold learns from as many as 38.


def test_a_main_pile_that_no_sample_has_whole_points_to_its_cliques_for_a_label():
    rng = np.random.default_rng(0)
    is_ill = np.arange(2000) < 600
    table = rng.random((2000, 60)) < 0.05
    table[is_ill, :6] = True
    table[np.arange(2000), rng.integers(6, size=2000)] = False
    result = ff.pile(table, labels=np.where(is_ill, "ill", "well"), z=4)
    assert (result.main[0].support, result.main[0].label) == (0, None)
    assert result.piles[0].label == "ill"
    assert "see those of the piles inside it" in str(result)


def test_a_chain_of_relatives_is_no_main_pile():
    # A base of four, to which each sample adds one of twenty: all twenty are tied to the base.
    table = np.random.default_rng(0).random((4000, 60)) < 0.02
    table[:, :24] = False
    table[:1000, :4] = True
    table[np.arange(1000), 4 + np.arange(1000) % 20] = True
    main = ff.pile(table, adjust_length=False).main
    assert set(main[0].members) >= {0, 1, 2, 3}
    assert main[0].majority == 1000
