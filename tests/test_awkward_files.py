"""Small files in the shapes of real ones. Each is read right, or asks a question that helps."""

import json
import shlex

import numpy as np
import pytest

import fastfuzzy as ff

CAKES = {"oat cake": 4, "plum jam": 3, "rye loaf": 2}


@pytest.fixture
def inspected(cli, case):
    def run(line):
        words = [str(case(word)) if case(word).is_file() else word for word in shlex.split(line)]
        return json.loads(cli("inspect", *words, "--format", "json").stdout)

    return run


def counts(found):
    return {row["variable"]: row["count"] for row in found["frequencies"]}


@pytest.mark.parametrize(
    ("line", "shape", "present"),
    [
        ("order-lines.csv", (5, 3), CAKES),
        ("receipts.csv", (5, 3), CAKES),
        ("receipts.csv --items item", (5, 3), CAKES),
        ("visit-codes.csv", (4, 4), {"401.1": 3, "272.4": 2, "530.81": 2, "493.9": 2}),
        ("hospital-lines.csv", (3, 4), 7),
        ("label-then-items.csv --labels 0", (12, 5), 28),
        ("id-then-codes.txt --id 0", (7, 5), 20),
        ("ten-baskets.csv --layout baskets --no-header", (10, 14), 30),
        ("spaced-header.csv", (4, 3), 8),
        ("two-code-lists.xlsx --items 1", (6, 4), 15),
        ("counts-no-zeros.csv", (6, 3), {"sedge": 5, "rush": 4, "moss": 3}),
        ("doses-in-cells.csv", (12, 4), dict.fromkeys(["黄芪", "党参", "白术", "甘草"], 11)),
        ("yes1-no2-unknown9.csv --yes 1 --na 9", (8, 3), {"wheeze": 3, "itch": 2, "ache": 2}),
        ("sas-zeros.csv", (8, 3), {"q1": 3, "q2": 3, "q3": 2}),
        ("doesnt-apply.csv", (20, 3), None),
        ("income-bands.csv", (12, 5), None),
        ("names-and-remarks.csv", (24, 3), None),
        ("formulas.json", (3, 3), 7),
        ("shop.arff", (4, 3), 8),
        ("checklist.dta", (4, 2), 5),
        ("hidden-sheet.xlsx", (29, 3), None),
        ("text-named.xls", (29, 3), None),
        ("big5.csv --encoding big5", (90, 8), 270),
        ("multi-choice.csv", (6, 3), {"口干": 4, "乏力": 3, "头晕": 3}),
        ("name-colon-dose.csv", (4, 3), {"mint": 3, "sage": 3, "dill": 3}),
        ("half-units.csv --items 处方", (3, 4), {"当归": 3, "川芎": 2, "白芍": 3, "茯神": 1}),
        ("plus-signs.csv --items 症状 --labels 证型", (3, 5), 8),
        (
            "directions.csv --items 处方",
            (4, 8),
            {"附子": 4, "大黄": 4, "阿胶": 3, "三七粉": 3, "车前子": 3}
            | {"生龙骨": 1, "生牡蛎": 1, "炒麦芽": 1},
        ),
        (
            "spaces-and-course.csv --items 处方",
            (4, 4),
            {"黄芪": 4, "党参": 4, "白术": 4, "茯苓": 2},
        ),
        ("padded-names.csv --items 处方", (2, 4), {"黄芪": 2, "党参": 2, "白术": 2, "炙甘草": 2}),
        (
            "short-names.csv --items 处方 --synonyms short-names-synonyms.txt",
            (2, 4),
            {"龙骨": 2, "牡蛎": 2, "焦三仙": 1, "黄芪": 1},
        ),
    ],
)
def test_discrete_files(line, shape, present, inspected):
    found = inspected(line)
    assert (found["n_samples"], found["n_variables"]) == shape
    if present is not None:
        assert (
            counts(found) if isinstance(present, dict) else sum(counts(found).values())
        ) == present


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("label-then-items.csv", "--labels 0"),
        ("id-then-codes.txt", "--id 0"),
        ("ten-baskets.csv", "--layout baskets"),
        ("yes1-no2-unknown9.csv", "--yes 1 --na 9"),
        ("big5.csv", "--encoding big5"),
    ],
)
def test_a_question_names_the_option_that_answers_it(name, answer, cli, case):
    assert answer in cli("inspect", case(name), status=2).stderr
    assert cli("inspect", case(name), *answer.split()).stdout


def test_labels_beside_items(case):
    assert ff.read(case("label-then-items.csv"), labels=0).labels.columns == ["Leafcurl", "Pondrot"]
    signs = ff.read(case("plus-signs.csv"), items="症状", labels="证型")
    assert signs.labels.columns == ["少阳", "气虚", "风寒"]


def test_missing_cells(case):
    def missing(name):
        return np.isnan(ff.read(case(name)).to_numpy().astype(float))

    assert missing("sas-zeros.csv").sum(axis=0).tolist() == [1, 1, 1]
    assert missing("doesnt-apply.csv").sum() == 2
    assert np.argwhere(missing("error-cells.xlsx")).tolist() == [[1, 0], [4, 0]]


def test_questions_over_their_options(case):
    assert ff.read(case("question-over-options.csv")).columns == [
        "Do you garden?",
        *"Leeks Beans Kale Peas Chard".split(),
        "Do you compost?",
    ]


def test_names_and_remarks_reach_no_output(cli, case, tmp_path):
    path = case("names-and-remarks.csv")
    assert ff.read(path).rows[:2] == ["P000", "P001"]
    outputs = ["-o", "a.html", "-o", "a.json", "-o", "a.txt", "--table", "samples", "-o", "a.csv"]
    printed = cli("pile", path, *outputs).output + cli("inspect", path).output
    printed += cli("cluster", path, "--ignore", "patient_id").output
    assert "PRIVATE" not in printed + "".join(f.read_text("utf-8") for f in tmp_path.glob("a.*"))
    assert ff.read(path, id="name").rows[0] == "PRIVATE-A"


@pytest.mark.parametrize(
    ("name", "shape", "first_row", "said"),
    [
        ("time-row.tsv", (8, 4), "g0", "rows 1–2"),
        ("numeric-header.csv", (4, 5), "a", ""),
        ("station-code.csv", (8, 1), "1204", "Station Code"),
        ("two-line-footnote.csv", (4, 3), "甲市", "rows 6–8"),
        ("tall-merged-header.xlsx", (6, 4), "2020", "rows 1–4"),
        ("second-table-below.csv", (4, 3), "north", "rows 8–10"),
    ],
)
def test_measurements(name, shape, first_row, said, case, cli):
    table = ff.read(case(name), "measurements")
    assert (table.shape, table.rows[0]) == (shape, first_row)
    assert said in cli("cluster", case(name)).stdout


def test_remarks_are_no_grade(case):
    form = ff.read_form(case("remarks.csv"))
    assert ff.evaluate(form).memberships == pytest.approx([0.38, 0.38, 0.24])
    assert "Left out remarks" in form.notes[0].en
