import json
from pathlib import Path

import numpy as np
import pytest
from rich.cells import cell_len

import fastfuzzy as ff

from . import examples
from .examples import as_csv


def as_json(cli, *words):
    return json.loads(cli(*words, "--format", "json").stdout)


def test_the_demo_writes_a_study_piles_it_and_overwrites_nothing(cli, study):
    shown = cli("demo").output
    for words in (
        "synthetic",
        "4,215 samples × 248 variables, with 13 labels",
        "held out",
        "held out",
        "dropped 78 links",
    ):
        assert words in shown
    assert (np.load("symptoms.npy") == study.symptoms).all()
    assert cli("demo").output == shown
    Path("labels.csv").write_text("mine")
    assert "will not be overwritten" in cli("demo", status=2).stderr
    assert Path("labels.csv").read_text() == "mine"


def test_pile_gives_what_the_library_does(cli, study):
    cli("demo", "d")
    options = [
        "-z",
        "4,6",
        "-t",
        "15/4215",
        "--stability",
        5,
        "--merge",
        "--fdr",
        0.01,
        "--min-size",
        3,
        "--seed",
        2,
    ]
    found = as_json(cli, "pile", "d/symptoms.npy", "--labels", "d/labels.csv", *options)
    expected = ff.pile(
        study.symptoms,
        [4, 6],
        study.labels,
        "15/4215",
        stability=5,
        merge=True,
        fdr=0.01,
        min_size=3,
        seed=2,
    )
    assert found == json.loads(json.dumps(expected.to_dict()))
    assert {
        "n_samples",
        "n_variables",
        "parameters",
        "sensitivity",
        "held_out_sensitivity",
        "exploratory",
    } < found.keys()
    assert {"members", "support", "label", "sensitivity"} < found["piles"][0].keys()
    table = cli("pile", "d/symptoms.npy", "--format", "csv")
    assert table.stdout.startswith("pile,members,support,")
    assert "Read symptoms.npy" in table.stderr


def test_chinese_names_line_up(cli, write):
    lines = cli(
        "pile", write("桂枝,芍药,炙甘草\n" * 30 + "ma huang,杏仁\n" * 20 + "茯苓\n" * 30)
    ).stdout.splitlines()
    rule = next(k for k, line in enumerate(lines) if line.startswith("---"))
    assert {cell_len(line) for line in lines[rule - 1 : rule + 3]} == {len(lines[rule])}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["vector.npy"], "shape is (4,)"),
        (["reals.npy"], "--bins"),
        (["cut.npy"], "cut off"),
        (["absent.npy"], "no such file"),
        (["."], "folder"),
        (["good.npy", "--labels", "vector.npy"], "labels for 4 samples, but the data has 5"),
        (["good.npy", "--labels", "absent.csv"], "absent.csv: there is no such file or column"),
        (["good.npy", "-z", "0"], "at least 1"),
        (["good.npy", "-o", "good.npy"], "is an input"),
        (["good.npy", "-o", "piles.docx"], "extension"),
        (["good.npy", "-o", "absent/piles.csv"], "no folder"),
        (["good.npy", "-o", "piles.csv", "-o", "piles.png"], "nothing to draw"),
        (["good.npy", "--table", "pile"], "Did you mean 'piles'"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(cli, words, message):
    np.save("good.npy", np.eye(5))
    np.save("vector.npy", np.arange(4))
    np.save("reals.npy", np.random.default_rng(0).random((30, 3)))
    Path("cut.npy").write_bytes(Path("good.npy").read_bytes()[:-9])
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = cli("pile", *words, status=2)
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
    assert message in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("closure", "R⁸ = R⁴ = t(R)"),
        ("tree", "1, 3  0.8  yes"),
        ("direct", "0.6  (4, 5)"),
        ("netting", "3  *  -  3"),
    ],
)
def test_the_working(cli, write, method, words):
    command = [
        "cluster",
        write(as_csv(examples.UNITS)),
        "--similarity",
        "cityblock",
        "--scale",
        "none",
        "-c",
        0.1,
    ]
    command += ["--steps", "--method", method]
    assert words in cli(*command).stdout
    found = as_json(cli, *command)
    assert found["clusters"] == [[1, 3], [2], [4, 5]]
    np.testing.assert_allclose(found["steps"]["R"], examples.R)


def test_large_working_goes_to_a_file(cli, write):
    import pandas as pd

    path = write(as_csv(np.random.default_rng(0).random((30, 2))))
    shown = cli("cluster", path, "--steps", "--method", "closure", "-o", "steps.xlsx").stdout
    assert "belong in an output file" in shown
    assert "R²" not in shown
    assert pd.read_excel("steps.xlsx", "R²", engine="openpyxl").shape == (30, 31)


def test_centroids_and_the_entropy_partition(cli, write):
    found = as_json(
        cli,
        "cluster",
        write("1\n2\n4.5\n6\n8\n"),
        "--scale",
        "none",
        "--method",
        "centroid",
        "--steps",
    )
    assert [row["distance"] for row in found["steps"]["merges"]][:3] == [1, 1.5, 2.75]
    baskets = write("a,b\nx,y,z\na,b,x,y\nz\nx,y\n")
    found = as_json(
        cli, "cluster", baskets, "--transpose", "--similarity", "mutual-information", "--level", 1
    )
    assert found["clusters"] == [["a", "b"], ["x", "y"], ["z"]]


def test_relations(cli, write):
    path = write(as_csv(examples.R))
    assert as_json(cli, "relation", "compose", path, path)["relation"] == examples.R2.tolist()
    assert as_json(cli, "relation", "power", path, "-n", 4)["relation"] == examples.CLOSURE.tolist()
    assert as_json(cli, "relation", "check", path)["transitive"]["holds"] is False
    cli("relation", "closure", path, "-o", "closed.csv", "-o", "closed.npy")
    for closed in "closed.csv", "closed.npy":
        assert as_json(cli, "relation", "check", closed)["equivalence"] == {
            "holds": True,
            "witness": None,
        }
        assert (
            as_json(cli, "relation", "cut", closed, "--level", 0.6)["relation"]
            == (examples.CLOSURE >= 0.6).tolist()
        )
    assert (
        "1.5 at row 2, column 1" in cli("relation", "check", write("1,0\n1.5,1\n"), status=2).stderr
    )


def test_relations_are_matched_by_name(cli, write):
    first = write(",y,x\nu,0.5,0.7\nv,0.4,0.8\n", "a.csv")
    second = write(",p,q\nx,0.9,0.2\ny,0.1,0.5\n", "b.csv")
    found = as_json(cli, "relation", "compose", first, second)
    assert found == {
        "rows": ["u", "v"],
        "columns": ["p", "q"],
        "relation": [[0.7, 0.5], [0.8, 0.4]],
    }


def test_cmeans_scales_and_says_so(cli, write):
    path = write(
        "site,mm,km,w\na,0,0.1,1\nb,900,0.1,1\nc,100,0.9,1\nd,1000,0.9,5\ne,500,0.1,1\nf,500,0.9,1\n"
    )
    assert "original units" in cli("cmeans", path, "-c", 2, "--ignore", "w").stdout
    found = as_json(
        cli,
        "cmeans",
        path,
        "--weight",
        "w",
        "--init",
        write("km,mm\n0.1,500\n0.9,500\n", "start.csv"),
    )
    assert (found["variables"], found["labels"]) == (["mm", "km"], [0, 0, 1, 1, 0, 1])
    assert found["centers"][1][0] > 700


def test_evaluate_takes_weights_in_every_form(cli, write):
    path = write(
        "factor,A,B,C,D\n"
        + "".join(
            f"{name},{line}\n"
            for name, line in zip("wxyz", as_csv(examples.VOTES).split(), strict=True)
        )
    )
    for weights in (
        "0.1,0.2,0.3,0.4",
        write("factor,weight\nz,4\ny,3\nx,2\nw,1\n", "named.csv"),
        write("1 2 3 4", "row.txt"),
    ):
        found = as_json(cli, "evaluate", path, "--weights", weights, "--operator", "bounded-min")
        assert (found["memberships"], found["grade"]) == (
            pytest.approx([0.5, 0.9, 0.9, 0.2]),
            ["B", "C"],
        )
    pairwise = write(",w,x,y,z\nw,1,1/5,1/3,1\nx,,1,3,5\ny,,,1,3\nz,,,,1\n", "ahp.csv")
    assert "consistency ratio is 0.0161" in cli("evaluate", path, "--weights", pairwise).stdout


BASKETS = "tea,milk\ntea,milk,jam\ntea\nbread,jam\ntea,milk\n"


def test_rules_are_listed_with_their_figures(cli, write):
    found = as_json(cli, "rules", write(BASKETS), "--min-support", "3/5", "--min-confidence", "80%")
    assert found["rules"] == [
        {
            "antecedent": ["milk"],
            "consequent": ["tea"],
            "count": 3,
            "support": 0.6,
            "confidence": 1.0,
            "lift": 1.25,
        }
    ]
    assert [(each["items"], each["count"]) for each in found["itemsets"]] == [
        (["tea"], 4),
        (["milk"], 3),
        (["milk", "tea"], 3),
    ]
    assert "lower --min-support" in cli("rules", "table.csv", "--min-support", 0.9).output


def test_associations_are_listed_from_the_strongest(cli, write):
    (pair,) = as_json(cli, "associations", write(BASKETS), "--top", 1)["pairs"]
    assert (pair["first"], pair["second"], pair["direction"]) == ("bread", "tea", "negative")
    assert (pair["both"], pair["first_count"], pair["second_count"], pair["n"]) == (0, 1, 4, 5)
    assert pair["p"] == pytest.approx(1 / 5)


def test_an_option_is_named_as_the_caller_would_type_it(cli, write):
    refusal = cli("pile", write(BASKETS), "--min-count", -1, status=2).output
    assert "--min-count must be a whole number" in refusal
    with pytest.raises(ff.InputError, match=r"^min_count must be a whole number"):
        ff.pile(np.eye(3), min_count=-1)


@pytest.mark.parametrize(("lang", "said"), [("en", "Wrote"), ("zh", "已写入")])
def test_a_written_file_is_named_in_the_report_s_language(cli, lang, said):
    cli("demo")
    assert f"{said} out.csv" in cli("pile", "symptoms.npy", "--lang", lang, "-o", "out.csv").stderr
