"""Matrices pasted from MATLAB, and tables with columns that their makers added."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose

import fastfuzzy as ff
from fastfuzzy.cli.main import main

ROWS = [[1200, 3.5], [1300, 3.1], [4500, 9]]


@pytest.mark.parametrize(
    "text",
    [
        "X=[1200 3.5; 1300 3.1; 4500 9]; % 原始数据 [1 2]",
        "clc; clear all\n% data\nX = [1200, 3.5;  % first\n 1300, ...\n 3.1\n 4500, 9];\n",
        ">> X = [1200 1300 4500; 3.5 3.1 9]'",
        "X =\n\n   1.0e+03 *\n\n    1.2000    0.0035\n    1.3000    0.0031\n    4.5000    0.0090\n",
        ">> X\n\nX =\n\n  1200   3.5000\n  1300   3.1000\n  4500   9.0000\n\n>> ",
        "X =\n\n  Column 1\n\n 1200\n 1300\n 4500\n\n  Column 2\n\n 3.5\n 3.1\n 9\n",
        "X = 3×2\n 1200 3.5\n 1300 3.1\n 4500 9\n",
        "1200 3.5;\n1300 3.1;\n4500 9;\n",
        "X =\n1200 7/2\n1300 31/10\n4500 9\n",
        "X=［1200，3.5；1300，3.1；4500，9］",
        "In [5]: X\nOut[5]: \narray([[1200, 3.5],\n [1300, 3.1],\n [4500, 9]])",
        ">>> print(X)\n[[1200 3.5]\n [1300 3.1]\n [4500 9]]\n>>> ",
        ">>> X = np.array([[1200, 3.5],\n... [1300, 3.1],\n... [4500, 9]])",
        "%{\nX=[1 2; 3 4];\n%}\nX=[1200 3.5; 1300 3.1\n%{\n7 7\n%}\n4500 9];",
        '"""\nX = [[1, 2], [3, 4]]\n"""\nX = [[1200, 3.5], [1300, 3.1], [4500, 9]]',
        r"$$X=\begin{bmatrix}1200 & \frac{7}{2} \\ 1300 & 3.1 \\ 4500 & 9\end{bmatrix}$$",
        ">> clear\n>> X\n\nX =\n\n   1.0e+03 *\n\n 1.2 0.0035\n 1.3 0.0031\n 4.5 0.009\n\n>>",
        "X=[12 0.035; 13 0.031; 45 0.09]*100;",
        "X = 0.5*[2400 7; 2600 6.2; 9000 18]",
        "X=[12000，35；13000，31；45000，90]./10",
        "import numpy as np\nX = np.array([[1200, 7/2],  # a\n [1300, 3.1],\n [4500, 9]], float)",
        "array([[1200. ,    3.5],\n [1300. ,    3.1],\n [4500. ,    9. ]], dtype=float32)",
        "X = np.mat([[1200, 1300, 4500], [3.5, 3.1, 9]]).T\nprint(X)",
        "data = [(1200, 3.5), (1300, 3.1), (4500, 9)]",
        "x1=(1200,3.5)\nx2=(1300,3.1)\nx3=(4500,9)\n",
        "u1: 1200.0, 3.5\nu2: 1300.0, 3.1\nu3: 4500.0, 9\n",
        "(1200, 3.5)\n(1300, 3.1)\n(4500, 9)\n",
        "     [,1] [,2]\n[1,] 1200  3.5\n[2,] 1300  3.1\n[3,] 4500  9.0\n",
        "| a | b |\n|---:|:---|\n| 1200 | 3.5 |\n| 1300 | 3.1 |\n| 4500 | 9 |\n",
    ],
)
@pytest.mark.parametrize("name", ["x.txt", "x.m"])
def test_a_pasted_matrix(write, text, name):
    assert_allclose(ff.read(write(text, name), "measurements").to_numpy(), ROWS)


def test_code_is_never_half_run(write):
    path = write("X=[1200 3.5; 1300 3.1; 4500 9];\nw=[0.5 0.5];\nX=X/10;\n", "x.m")
    with pytest.raises(ff.InputError, match=r'It is code.*sheet="X"'):
        ff.read(path, "measurements")
    assert_allclose(ff.read(path, "measurements", sheet="X").to_numpy(), ROWS)
    with pytest.raises(ff.InputError, match="Row 2 of the matrix"):
        ff.read(write("X=[1 2; 3];"), "measurements")


@pytest.mark.parametrize(
    "text",
    [
        "X = [1 2; 3 4; 5 6] + 1;",
        "The data:\narray([[1, 2, 3],\n [4, 5, 6],\n [7, 8, 9]])",
        "X = np.array([[1, 2, 3],\n [4, 5, 6],\n [7, 8, 9]]) ** 2",
        "X = np.array([[1, 2, ..., 3],\n [4, 5, ..., 6],\n [7, 8, ..., 9]])",
        "X <- matrix(c(1, 2, 3,\n 4, 5, 6,\n 7, 8, 9), 3)",
    ],
)
def test_code_that_works_out_its_matrix_is_refused(write, text):
    with pytest.raises(ff.InputError, match="numbers alone"):
        ff.read(write(text), "measurements")


def test_results_under_comparisons_are_a_note(cli, write):
    path = write("A,a,b,Wi\na,1,3,0.75\nb,1/3,1,0.25\nλmax=2 CI=0,,,\n")
    assert "0.7500" in cli("ahp", path).stdout


@pytest.mark.parametrize("heading", ["Responses", "Answered", "得分", "均值", "排名", "Mean"])
def test_a_summary_is_no_grade(write, heading):
    text = f"指标,优,良,差,{heading}\na,2,5,3,10\nb,4,5,1,10\nc,1,6,3,10\n"
    assert list(ff.read_form(write(text)).grades) == ["优", "良", "差"]


@pytest.mark.parametrize("heading", ["Wi", "组合权重", "权重系数", "Global weight"])
def test_weights_under_other_headings(write, heading):
    form = ff.read_form(write(f"Factor,{heading},Good,Poor\na,0.6,0.3,0.7\nb,0.4,0.4,0.6\n"))
    assert (list(form.grades), form.weights) == (["Good", "Poor"], {"a": 0.6, "b": 0.4})


def test_a_column_that_spoils_the_sums_is_a_question(write):
    path = write("Factor,Good,Fair,Poor,Z\na,0.3,0.4,0.3,0.76\nb,0.4,0.3,0.3,0.82\n")
    with pytest.raises(ff.InputError, match="Without column Z"):
        ff.read_form(path)
    assert len(ff.read_form(path, ignore="Z").grades) == 3
    assert len(ff.read_form(path, columns="Good:Z").grades) == 4


def test_factors_along_the_top_are_a_question(write):
    path = write("等级,a,b\n优,0.2,0.1\n良,0.5,0.4\n差,0.3,0.5\n权重,0.3,0.7\n")
    with pytest.raises(ff.InputError, match="transpose=True"):
        ff.read_form(path)
    result = ff.evaluate(ff.read_form(path, transpose=True))
    assert_allclose(result.memberships, [0.13, 0.43, 0.44])


def test_answers_that_are_not_yet_counted_are_refused(write):
    with pytest.raises(ff.InputError, match="one person's answers"):
        ff.read_form(write("专家,a,b,c\n1,5,4,3\n2,4,4,2\n3,5,3,3\n"))


@pytest.mark.parametrize(
    "rows",
    [
        "a,2人,8人\nb,6人,4人\n",
        "a,2(20%),8(80%)\nb,6(60%),4(40%)\n",
        "a,0.2,0.8\nb,0.6,0.4\n综合评价,0.36,0.64\n",
    ],
)
def test_votes_as_papers_print_them(write, rows):
    assert_allclose(ff.evaluate(ff.read_form(write("指标,好,差\n" + rows))).memberships, [0.4, 0.6])


@pytest.mark.parametrize("rows", ["a,1,1:3\nb,3:1,1\n", "a,1,⅓\nb,3,1\n", "a,-,=1/3\nb,3,-\n"])
def test_comparisons_as_ratios_and_with_no_diagonal(cli, write, rows):
    assert "0.7500" in cli("ahp", write(",a,b\n" + rows)).stdout


def test_a_frame_is_a_whole_form(write):
    path = write(
        "group,group weight,factor,weight,good,poor\n"
        "A,0.8,a,0.9,0.1,0.9\n,,b,0.1,1,0\nB,0.2,c,1,1,0\n,,score,,100,0\n"
    )
    assert_allclose(ff.evaluate(pd.read_csv(path)).score, 35.2)
    summed = pd.DataFrame({"factor": ["a", "b", "Total"], "good": [1, 9, 10], "poor": [1, 1, 2]})
    assert_allclose(ff.evaluate(summed).memberships, [0.7, 0.3])
    with pytest.raises(ff.InputError, match="no rows"):
        ff.evaluate(summed[:0])
    limits = pd.DataFrame({"factor": ["x", "y"], "weight": [0.9, 0.1], "I": 1, "II": 2})
    assert_allclose(ff.evaluate({"x": 1, "y": 2}, limits=limits).memberships, [0.9, 0.1])


def test_each_side_of_a_composition_has_its_own_sheet(cli, write):
    path = write("R=[0.3 0.7;0.6 0.4];\nS=[0.5 0.1;0.2 0.8];\n")
    cli("relation", "compose", path, path, "--sheet", "R", "--sheet", "S", "-o", "rs.npy")
    assert np.load("rs.npy").tolist() == [[0.3, 0.7], [0.5, 0.4]]
    refused = CliRunner().invoke(main, f"relation check {path} --sheet R --sheet S")
    assert "one sheet for each file" in refused.output


@pytest.mark.parametrize(
    "text",
    ["A=[1 2 6; 0 1 4; 0 0 1]", ",a,b,c,\na,1,2,6,\nb,,1,4,\nc,,,1,\n\n,,,,Checked May\n"],
)
def test_a_triangle_beside_zeros_or_above_a_note(cli, write, text):
    assert "0.5876" in cli("ahp", write(text)).stdout


@pytest.mark.parametrize("index", [None, 0])
def test_frames_as_pandas_reads_them(write, index):
    def frame(text):
        return pd.read_csv(write(text), index_col=index)

    sites = frame("site,x,y\na,1,10\nb,2,20\nc,1,20\n")
    limits = frame("grade,x,y\nI,1,10\nII,2,20\n")
    for weights in "factor,weight\ny,0.25\nx,0.75\n", ",x,y\nx,1,3\ny,1/3,1\n":
        result = ff.evaluate(sites, frame(weights), limits=limits)
        assert_allclose(result.memberships[2], [0.75, 0.25])
    with pytest.raises(ff.InputError, match="not a path"):
        ff.evaluate("votes.csv")


@pytest.mark.parametrize(
    "text",
    [
        "a=[1200 3.5];\nb=[1300 3.1];\nc=[4500 9];\nX=[a;b;c];",
        "x=[1200 1300 4500]; y=[3.5 3.1 9];\nX=[x;y]'",
        "x = np.array([1200, 1300, 4500])\ny = [3.5, 3.1, 9]\nX = np.vstack((x, y)).T",
    ],
)
def test_stacked_vectors(write, text):
    with pytest.raises(ff.InputError, match=r'weights\. For X [^.]* use sheet="X"\.$'):
        ff.read(write(text), "measurements")
    assert_allclose(ff.read(write(text), "measurements", sheet="X").to_numpy(), ROWS)


def test_a_scripts_names_keep_their_case_and_may_be_weights(cli, write):
    path = write("A=[0.4 0.6];\na=[1 0];\nP=[1 4; 1/4 1];\nR=[0.2 0.8; 0.7 0.3];\nB=A*R\n", "e.m")
    assert "0.5000  0.5000" in cli("evaluate", path, "--sheet", "R", "--weights", "A").stdout
    assert "0.2000  0.8000" in cli("evaluate", path, "--sheet", "R", "--weights", "a").stdout
    assert "0.3000  0.7000" in cli("evaluate", path, "--sheet", "R", "--weights", "P").stdout


def test_comparisons_beside_the_name_of_their_criterion(cli, write):
    for header in "on,of,B1,B2\n", "":
        assert "B2      0.2500" in cli("ahp", write(header + "cost,B1,1,3\ncost,B2,1/3,1")).stdout


def test_a_window_that_shows_several_matrices(write):
    path = write(">> R\n\nR =\n\n 1 0.5\n 0.5 1\n\n>> S\n\nS =\n\n 1 0.2\n 0.3 1\n\n>> ")
    with pytest.raises(ff.InputError, match="several matrices"):
        ff.read(path, "relation")
    assert ff.read(path, "relation", sheet="S").to_numpy().tolist() == [[1, 0.2], [0.3, 1]]
    worked = write(">> R=[1 0.5; 0.5 1];\n>> B=R*R\n\nB =\n\n 1.25 1\n 1 1.25\n")
    with pytest.raises(ff.InputError, match='sheet="R"'):
        ff.read(worked, "relation")


def test_average_is_a_grade_unless_it_follows_a_total(write):
    votes = "factor,Good,Average,Poor{}\na,3,12,5{}\nb,1,15,4{}\n"
    for more in ["", "", ""], [",Total,average", ",20,6.7", ",20,6.7"]:
        form = ff.read_form(write(votes.format(*more)))
        assert form.grades == ["Good", "Average", "Poor"]


def test_a_last_row_with_no_name_is_refused(write):
    with pytest.raises(ff.InputError, match='skip_rows="4:4"'):
        ff.read_form(write("factor,weight,x,y\na,0.5,1,0\nb,0.5,0,1\n,,0.5,0.5\n"))


def test_matrices_with_no_names_are_numbered(cli, write):
    path = write("[1 2\n1/2 1]\n\n[1 3\n1/3 1]\n")
    assert "--sheet 2" in cli("ahp", path, status=2).stderr
    assert "0.7500" in cli("ahp", path, "--sheet", 2).stdout


def test_samples_in_columns_are_suspected():
    assert "transpose the table" in str(ff.cmeans(np.array(ROWS).T, 2))


def test_a_vector_that_changes_is_not_stacked(write):
    with pytest.raises(ff.InputError, match="no such matrix"):
        ff.read(write("a=[1 2];\nb=[3 4];\nb(1)=9;\nX=[a;b];"), "measurements", sheet="X")


@pytest.mark.parametrize("text", ["1 4/5\n1/2 1", ",a,b\na,1,4/5\nb,1/2,1", "R =\n1 4/5\n1/2 1"])
def test_degrees_as_fractions(write, text):
    assert ff.read(write(text), "relation").to_numpy().tolist() == [[1, 0.8], [0.5, 1]]


def test_comparisons_beside_their_weights(cli, write):
    path = write(",a,b,c,Weight\na,1,2,6,0.588\nb,1/2,1,4,0.323\nc,1/6,1/4,1,0.089\n")
    assert "0.5876" in cli("ahp", path).stdout


def test_those_who_did_not_answer_make_no_pile(write):
    answers = (np.random.default_rng(0).random((200, 4)) < 0.5).astype(float)
    answers[:, :2] = 1
    answers[:5] = np.nan
    frame = pd.DataFrame(answers, columns=["pain", "fatigue", "cough", "fever"])
    for data in frame, ff.read(write(frame.to_csv(index_label="id"))):
        assert ff.pile(data).piles == []


def test_the_row_names_of_r_are_no_measurement(write):
    table = ff.read(write("rownames,x,y\n101,1,2.5\n950,1.1,2\n105,1.2,3\n"), "measurements")
    assert table.columns == ["x", "y"]


def test_a_file_has_every_member_and_every_column(cli, write):
    np.save("rows.npy", np.random.default_rng(0).random((500, 30)))
    cli("cluster", "rows.npy", "-k", 1, "--table", "classes", "-o", "classes.csv")
    assert pd.read_csv("classes.csv")["members"][0].split(", ") == list(map(str, range(500)))
    assert (
        "more columns. Write them all with --table centers"
        in cli("cmeans", "rows.npy", "-c", 2).stdout
    )


def test_the_time_of_a_dose_is_no_drug():
    assert ff.read(["statin 20 mg at night; aspirin 81mg qd"] * 2).columns == ["aspirin", "statin"]


def test_levels_of_factors_start_with_no_id(write):
    rows = np.random.default_rng(0).integers(1, 5, (40, 3))
    text = "".join(f"A{a},B{b},H{h}\n" for a, b, h in rows)
    with pytest.raises(ff.InputError, match='If it is an item, use layout="baskets"'):
        ff.read(write(text))
    assert ff.read(write(text), layout="baskets").to_numpy().sum() == 120


@pytest.mark.parametrize("foot", [",,\n权重,,\n,0.4,0.6\n", "权重,0.4,0.6\n"])
def test_weights_under_a_table_are_no_sample(write, foot):
    table = ff.read(write("工艺,x,y\n甲,1.5,20\n乙,2.5,30\n丙,3.1,25\n" + foot), "measurements")
    assert list(table.rows) == ["甲", "乙", "丙"]


def test_a_prefix_that_is_set_off_stays_with_its_herb():
    assert ff.read(["炒   白术、土   茯苓、白术", "姜、大枣"]).shape == (2, 5)


def test_tabs_and_spaces_may_be_mixed(cli, write):
    assert "0.6337" in cli("ahp", write("1    3    4\n1/3  1\t  1\n1/4  1\t  1\n")).stdout


def test_one_of_several_matrices_is_chosen_as_the_error_says(cli, write):
    path = write("1 2 4\n1/2 1 2\n1/4 1/2 1\n1 3\n1/3 1\n1 5\n1/5 1\n")
    assert "0.5714" in cli("ahp", path, "--skip-rows", "4:").stdout


def test_limits_may_have_their_factors_along_the_top(cli, write):
    sites = write("site,x,y\na,1.5,25\nb,2.5,12\n", "sites.csv")
    down = write("factor,I,II,III\nx,1,2,3\ny,30,20,10\n", "down.csv")
    along = write("grade,x,y\nI,1,30\nII,2,20\nIII,3,10\n", "along.csv")
    found = [cli("evaluate", sites, "--grades", f, "--format", "csv").stdout for f in (down, along)]
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("evaluate e.m --sheet R --weights e.m", "copy this table into a file of its own"),
        ("inspect e.m --properties a.csv --properties b.csv", "it takes one file"),
        ("inspect e.m --synonyms a.txt --synonyms b.txt", "it takes one file"),
    ],
)
def test_second_files(write, words, message):
    write("A=[0.4 0.6];\nR=[0.2 0.8; 0.7 0.3];\nB=A*R\n", "e.m")
    done = CliRunner().invoke(main, words)
    assert (done.exit_code, message in done.output) == (2, True)


def test_classes_that_skip_a_number_or_are_headed_as_codes(write):
    rows = np.random.default_rng(0).random((60, 3)).round(3)
    frame = pd.DataFrame(rows).assign(Region=np.repeat([1, 2, 4], 20))
    with pytest.raises(ff.InputError, match="If it holds classes"):
        ff.read(write(frame.to_csv(header=False, index=False)), "measurements")
    frame.columns = ["x", "y", "z", "Region"]
    assert ff.read(write(frame.to_csv(index=False)), "measurements").columns == ["x", "y", "z"]


def test_single_quotes_are_quotes(write):
    table = ff.read(write("'cough','fever'\n'yes','no'\n'no','no'\n'yes','yes'\n"))
    assert (table.columns, table.to_numpy().sum()) == (["cough", "fever"], 3)


def test_an_ellipsis_is_no_item():
    assert ff.read(["mint, ginger, ...", "mint, …"]).columns == ["ginger", "mint"]


def test_a_fuzzy_ahp_matrix_is_named():
    with pytest.raises(ff.InputError, match="fuzzy AHP"):
        ff.ahp([[0.5, 0.7], [0.3, 0.5]])
