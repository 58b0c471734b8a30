"""What cells and columns mean, and what is said when a file is bad."""

import json
import pickle
import shlex
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from numpy.testing import assert_array_equal

import fastfuzzy as ff
from fastfuzzy.reading.formats import workbooks
from fastfuzzy.reading.formats.arrow import arrow_buffer

nan = np.nan


def columns(table):
    return dict(zip(table.columns, table.to_numpy().T.tolist(), strict=True))


def test_blanks_and_missing_cells(write):
    table = ff.read(write("mark,zeros,words,grade\n1,1,NA,轻\n,,1,\n1,0,?,重\n,1,--,无\n"))
    expected = {
        "mark": [1, 0, 1, 0],
        "zeros": [1, nan, 0, 1],
        "words": [nan, 1, nan, nan],
        "grade": [1, nan, 3, 0],
    }
    np.testing.assert_equal(columns(table), expected)


def test_a_rare_blank_among_grades_is_missing_and_a_usual_one_is_absent(write):
    rows = [f"{k % 3 + 1 if k else ''},{k % 3 or ''},0" for k in range(12)]
    assert_array_equal(
        ff.read(write("\n".join(["rare,usual,other", *rows]))).values[0], [nan, 0, 0]
    )


def test_categories_repeated_names_and_continuous_columns(write):
    path = write(
        "sex,pain,pain,age,case\nM,1,0,31.5,1\nF,0,1,45,0\nM,2,1,70,1\n,0,0,0,1\nF,0,0,52,0\n"
    )
    table = ff.read(path)
    assert table.columns == ["sex=F", "sex=M", "pain", "pain (2)", "case"]
    assert_array_equal(table.values[:, 0], [0, 1, 0, nan, 1])
    assert "age (continuous" in table.notes[1].en
    assert columns(ff.read(path, bins=2))["age"] == [0, 0, 1, 0, 1]
    assert columns(ff.read(path, binarize=True))["age"] == [1, 1, 1, 0, 1]
    assert columns(ff.read(path, binarize=50, columns="age,case")) == {
        "age": [0, 0, 1, 0, 1],
        "case": [1, 0, 1, 1, 0],
    }
    assert ff.read(path, ignore=["SEX", "pain:age"]).columns == ["case"]


@pytest.mark.parametrize(
    "text",
    [
        "site,x,y\nÅre,1.5,1234.25\nCafé,-2,0.5\nZürich,3e2,7\n",
        "site;x;y\nÅre;1,5;1.234,25\nCafé;-2;0,5\nZürich;300;7\n",
        'site,x,y\nÅre,"1,5","1 234,25"\nCafé,-2,"0,5"\nZürich,300,7\n',
        'site\tx\ty\nÅre\t1.5\t"1,234.25"\nCafé\t-2\t.5\nZürich\t300\t7\n',
        "site   x    y\nÅre    1,5  1234,25\nCafé   -2   0,5\nZürich 300  7\n",
        '"x" "y"\n"Åre" 1.5 1234.25\n"Café" -2 0.5\n"Zürich" 300 7\n',
        "Survey\nExported:,today\n\nsite,x,y\n,mg,kg\nÅre,1.5,1234.25\nCafé,-2,0.5\nZürich,300,7\nTotal,299.5,1241.75\n",
        "site,x,y\nÅre,1.5,1234.25\nCafé,-2,0.5\nZürich,300,7\n\nSource: our own survey\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_measurements(text, encoding, write):
    table = ff.read(write(text, encoding=encoding), "measurements")
    assert (table.rows, columns(table)) == (
        ["Åre", "Café", "Zürich"],
        {"x": [1.5, -2, 300], "y": [1234.25, 0.5, 7]},
    )


def test_options_settle_what_a_file_leaves_open(write):
    path = write("a;b\n1,234;1\n2,500;2\n")
    assert ff.read(path, "measurements", decimal=",").values[0, 0] == 1.234
    assert ff.read(path, "measurements", decimal=".").values[0, 0] == 1234
    assert ff.read(write("2019,2020\n5,6\n7,9\n"), "measurements", header=True).columns == [
        "2019",
        "2020",
    ]
    assert ff.read(write("感冒,發熱\n頭痛\n", encoding="big5"), encoding="big5").columns == [
        "感冒",
        "發熱",
        "頭痛",
    ]
    assert ff.read(write("1,2\n2,3\n7,1\n"), layout="baskets").columns == ["1", "2", "3", "7"]
    assert ff.read(write("who,what\na,x\nb,y\na,y\n"), layout="long").to_numpy().tolist() == [
        [1, 1],
        [0, 1],
    ]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "is empty"),
        ("\n,,\n", {}, "holds no data"),
        ("cough,fever\n", {"layout": "wide"}, "no rows of data"),
        ("a,b,c\n1,0,1\n0,1,1\n1,0", {}, "Row 4 has 2 cells, where the table has 3"),
        ("a,b\n1,0\n0,1,1\n1,0\n", {}, "Row 3 has 3 cells"),
        ('a,b\n"1,0\n0,1\n1,0\n', {}, "Row 2 opens a quotation mark"),
        ("a,b\n1,0\n0,1\n1,O\n0,0\n1,1\n", {}, "row 4, column b, 'O'.*na=.*ignore="),
        ("a,b\n0.5,1.5\n0.25,2\n", {}, "bins=3.*binarize=True"),
        (
            "a,b\n1,0\n",
            {"labels": "c"},
            'labels="c": there is no such file or column. The columns are: a, b',
        ),
        ('id,herbs,signs\n1,"a,b","x,y"\n2,"b,c","y,z"\n', {}, "herbs.*signs.*layout="),
        (
            "id,ward,age\n1,a,30\n1,b,30\n1,a,30\n2,a,41\n",
            {},
            'layout="long", items="ward".*layout="wide"',
        ),
        (
            "a;b\n1,234;1\n2,500;2\n",
            {"kind": "measurements"},
            "row 2, column a, '1,234'.*decimal=",
        ),
        ("a,b\n1.5,2\n2.5,\n3,4\n", {"kind": "measurements"}, "row 3, column b.*missing=.drop"),
        (
            "a,b\n1.5,2\n2,trace\n3,trace\n4,3\n",
            {"kind": "measurements"},
            "row 3, column b, 'trace'",
        ),
        ("a,b\n1,0\n", {"encoding": "klingon"}, "encoding=.klingon"),
        ("\0\1\2\xff" * 9, {}, "not text"),
    ],
)
def test_errors_name_the_file_the_place_and_the_option(text, options, message, write):
    with pytest.raises(ff.InputError, match=f"^table.csv: .*{message}"):
        ff.read(write(text), **options)


@pytest.mark.parametrize("suffix", [".npy", ".npz", ".xlsx", ".parquet", ".mat"])
def test_a_cut_off_file(suffix, tmp_path):
    from scipy.io import savemat

    path, frame = tmp_path / f"data{suffix}", pd.DataFrame(np.eye(40)).add_prefix("s")
    writers = {
        ".xlsx": frame.to_excel,
        ".parquet": frame.to_parquet,
        ".mat": lambda p: savemat(p, {"X": np.eye(40)}),
    }
    writers.get(suffix, lambda p: (np.save if suffix == ".npy" else np.savez)(p, np.eye(40)))(path)
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(ff.InputError, match="cut off"):
        ff.read(path)


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


def test_pickles_are_never_loaded(write):
    np.save("objects.npy", np.array([[Trap()]]))
    np.savez("objects.npz", np.array([[Trap()]]))
    Path("plain.npy").write_bytes(pickle.dumps(Trap()))
    for name in "objects.npy", "objects.npz", "plain.npy":
        with pytest.raises(ff.InputError, match="pickled"):
            ff.read(name)
    assert not Path("sprung").exists()


def test_several_arrays_or_sheets(write):
    np.savez("two.npz", a=np.eye(3), b=np.ones((2, 4)))
    with pytest.raises(ff.InputError, match=r"a \(3 × 3\).*b \(2 × 4\), use sheet=.b"):
        ff.read("two.npz")
    assert ff.read("two.npz", sheet="b").shape == (2, 4)
    assert ff.read("two.npz", "relation").shape == (3, 3)
    pd.DataFrame(np.eye(3)).to_excel("book.xlsx", sheet_name="Visits")
    with pytest.raises(ff.InputError, match=r"no such sheet. It has: Visits"):
        ff.read("book.xlsx", sheet="Herbs")


def test_a_workbook_past_its_limits_is_refused(write, monkeypatch):
    with xlsxwriter.Workbook("stray.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    with pytest.raises(ff.InputError, match=r"XFD1048576.*stray"):
        ff.read("stray.xlsx")
    with zipfile.ZipFile("packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 2**20)
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 2**19)
    with pytest.raises(ff.InputError, match="unpacks to"):
        ff.read("packed.xlsx")


def test_ids_that_the_labels_lack(write):
    data = write("id,a,b\nP1,1,0\nP2,0,1\nP3,1,1\n")
    with pytest.raises(ff.InputError, match="no row for 1 of the ids in id: P2"):
        ff.read(data, labels=write("id,label\nP3,x\nP1,y\nP9,y\n", "labels.csv"))


def test_a_large_file_with_a_late_surprise(write):
    table = ff.read(
        write("id,a,b\n" + "".join(f"{k:06},1,0\n" for k in range(30_000)) + "last,NA,300\n")
    )
    assert (table.rows[7], table.shape) == ("000007", (30_001, 2))
    assert_array_equal(table.values[-1], [nan, 300])


def test_short_utf8_is_never_taken_for_gbk(write):
    names = ["Raë Nîtô-Geçvété", "当归", "甘草"]
    assert ff.read(write(",".join(names) + "\n当归\n")).columns == names


def test_only_units_are_skipped_below_the_header(write):
    assert ff.read(write("id,a,b\n,-,-\n7,1,0\n8,0,1\n9,1,1\n")).rows == ["7", "8", "9"]
    assert ff.read(write("a,b\n-,-\n+,-\n-,+\n+,+\n")).shape == (4, 2)
    assert ff.read(write('id,herbs\nabout 1,"a,b"\n2,"b,c"\n3,a\n4,c\n')).shape == (4, 3)


@pytest.mark.parametrize(
    "text",
    [
        "R = [1 0.8 0.1; 0.8 1 0.5; 0.1 0.5 1];",
        "1 0.8 0.1;\n0.8 1 0.5;\n0.1 0.5 1\n",
        "R,1,2,3\n1,1,.8,.1\n2,.8,1,.5\n3,.1,.5,1\n",
        ",a,b,c\na,1,,\nb,.8,1,\nc,.1,.5,1\n",
        "1\n0.8,1\n0.1,0.5,1\n",
    ],
)
def test_relations_as_textbooks_and_scripts_write_them(text, write):
    relation = ff.read(write(text), "relation", missing="keep")
    assert ff.power(relation, 1).tolist() == [[1, 0.8, 0.1], [0.8, 1, 0.5], [0.1, 0.5, 1]]


def test_what_only_looks_like_an_id_a_sample_or_a_total(write):
    assert ff.read(write("station,NO,O3\nA,12,40\nB,15,41\nC,90,44\n"), "measurements").shape == (
        3,
        2,
    )
    assert ff.read(write("city,2019,2020,2021\nA,1,2,4\nB,5,7,9\n"), "measurements").rows == [
        "A",
        "B",
    ]
    assert ff.read(
        write("name,a,b\nA,1,2\nB,2,1\nC,3,3\nD,1,1\nE,2,2\nF,9,9\n"), "measurements"
    ).shape == (6, 2)
    assert "lowest value means absent" in ff.read(write("a,b\n1,3\n3,1\n2,2\n")).notes[1].en


def test_lists_that_stand_together_are_no_ids(write):
    table = ff.read(write("编号,given\nP1,a|b\nP2,b|c|d\nP3,a|d\nP4,c|b\nP5,c|b\n"))
    assert table.shape == (5, 4)


def test_letters_are_initials_unless_they_are_a_pair(write):
    table = ff.read(write("shape,bruises\n" + "x,t\nf,f\nx,t\nb,f\nx,f\nf,t\n" * 3))
    assert table.columns == ["shape=b", "shape=f", "shape=x", "bruises"]


def test_one_id_that_comes_twice_makes_no_long_table(write):
    rows = [f"{max(k, 1)},{'mf'[k % 2]}ale,{k % 3 // 2},{k % 5 // 3}" for k in range(30)]
    assert ff.read(write("\n".join(["id,sex,a,b", *rows]))).shape == (30, 4)


def test_sentences_are_no_items(write):
    records = [
        {
            "parts": [{"item": "oats", "g": 5}, {"item": name}],
            "how": f"Stir the {name} in well, salt",
        }
        for name in ("figs", "milk", "nuts")
    ]
    table = ff.read(write(json.dumps(records), "recipes.txt"))
    assert table.columns == ["figs", "milk", "nuts", "oats"]


def test_a_national_total_on_top_and_a_column_of_classes(write):
    cells = np.random.default_rng(0).integers(10, 99, (8, 4))
    rows = [
        ["all", *cells.sum(axis=0), 0.5],
        *([f"s{k}", *row, k / 9] for k, row in enumerate(cells)),
    ]
    lines = ["site,a,b,c,d,rate", *(",".join(map(str, row)) for row in rows)]
    assert ff.read(write("\n".join(lines)), "measurements").shape == (8, 5)
    assert ff.read("table.csv", "measurements", skip_rows="none").shape == (9, 5)
    np.save(
        "x.npy", np.column_stack([np.arange(30) // 10, np.random.default_rng(0).random((30, 3))])
    )
    with pytest.raises(ff.InputError, match=r"If it holds classes, use ignore=0"):
        ff.read("x.npy", "measurements")


def test_a_first_row_far_from_the_others(write):
    path = write(
        "k,a,b,c\nwavelength,400,500,600\n"
        + "".join(f"s{k},0.{k},0.3,0.{9 - k}\n" for k in range(1, 7))
    )
    with pytest.raises(ff.InputError, match='skip_rows="2:2"'):
        ff.read(path, "measurements")
    assert ff.read(path, "measurements", skip_rows="2:2").shape == (6, 3)


def test_visits_within_a_patient_are_a_question(write):
    path = write(
        "patient,date,herb\n"
        + "".join(f"P{k // 4},2031-01-0{k // 2 % 2 + 1},h{k % 7}\n" for k in range(24))
    )
    with pytest.raises(ff.InputError, match=r'id="patient,date".*id="patient"'):
        ff.read(path)
    table = ff.read(path, layout="long", id="patient,date")
    assert (table.shape[0], table.groups.max()) == (12, 5)


def test_amounts_that_may_mean_absent(write):
    path = write("id,item,off\n1,tea,0\n1,jam,5\n2,tea,5\n2,bun,0\n3,jam,0\n")
    with pytest.raises(ff.InputError, match=r'amount="off".*amount="none"'):
        ff.read(path)
    assert [ff.read(path, amount=given).values.sum() for given in ("off", "none")] == [2, 5]


@pytest.mark.parametrize(
    ("heading", "names", "is_kept"),
    [
        ("姓名", "甲某 乙某 丙某 丁某", False),
        ("who", "王小 李小 张小 陈小", False),
        ("name", "Aaa Bbb Ccc Ddd", False),
        ("name", "北京 天津 河北 山西", True),
        ("site", "Aaa Bbb Ccc Ddd", True),
        ("省份", "江苏 江西 黄海 陈州", True),
    ],
)
def test_people_do_not_name_rows_but_places_do(heading, names, is_kept, write):
    rows = [f"{name},{k}.5,1.{k}" for k, name in enumerate(names.split())]
    table = ff.read(write("\n".join([f"{heading},x,y", *rows])), "measurements")
    assert list(table.rows) == (names.split() if is_kept else [1, 2, 3, 4])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("a.docx", "PK", "a Word document"), ("a.rds", "x", "an R file"), ("a.xls", "<html>", "HTML")],
)
def test_other_formats_are_refused_by_name(name, content, message, write):
    with pytest.raises(ff.InputError, match=message):
        ff.read(write(content, name))


def test_a_library_that_fails_is_not_the_file_s_fault(cli, case, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    said = cli("inspect", case("checklist.dta"), status=2).stderr
    assert "could not be loaded" in said
    assert "damaged" not in said


def test_sparse_arff_and_the_forms_of_json(write):
    head = "@RELATION r\n@attribute 'a b' {0,1}\n@attribute c numeric\n% note\n@data\n"
    assert columns(ff.read(write(head + "{0 1}\n{1 1}\n{}\n", "s.arff"))) == {
        "a b": [1, 0, 0],
        "c": [0, 1, 0],
    }
    frame = pd.DataFrame({"a": [1, 0, 1], "b": [0, 0, 1]})
    for orient in "records", "columns", "split":
        assert columns(ff.read(write(frame.to_json(orient=orient), "f.json"))) == frame.to_dict(
            "list"
        )
    assert ff.read(write('{"tea": ["mint", "sage"], "soup": ["dill"]}', "f.json")).shape == (2, 3)


def test_inspect_gives_the_plan_and_its_options_state_it(cli, case):
    path = case("hospital-lines.csv")
    found = json.loads(cli("inspect", path, "--format", "json").stdout)
    stated = shlex.split(" ".join(choice["option"] for choice in found["plan"]))
    assert {"--layout", "long", "--id", "--items", "--header", "--encoding"} <= set(stated)
    again = json.loads(cli("inspect", path, *stated, "--format", "json").stdout)
    assert again["frequencies"] == found["frequencies"]


def test_odd_utf8_is_read_and_cut_gbk_is_refused(write):
    assert ff.read(write("id,x\n1,a┋b┋c┋d\n2,b┋a┋d\n")).columns == ["a", "b", "c", "d"]
    Path("cut.csv").write_bytes("桂枝,白芍,甘草\n麻黄,桂枝,杏仁".encode("gbk")[:-1])
    with pytest.raises(ff.InputError, match="encoding="):
        ff.read("cut.csv")


def test_a_header_with_a_gap_below_and_no_corner(write):
    table = ff.read(write(",a,b\n\n2020,1.5,2\n2021,2.5,3\n2022,3.5,1\n"), "measurements")
    assert table.columns == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("P1,mint,sage\nP2,sage\nP3,dill,mint,sage", ["dill", "mint", "sage"]),
        ("id,a,b\nP1,1,0\nP2,0,1\nP3,1,1", ["a", "b"]),
        ("id,a,b\nP1,1,0\nP1,0,1\nP2,1,1\nP2,0,0", ["a", "b"]),
    ],
)
def test_ids_that_name_no_rows_are_still_no_variables(text, columns, write):
    table = ff.read(write(text), id="none")
    assert table.columns == columns
    assert isinstance(table.rows, range)
    assert table.groups is None
    assert [reason.en for reason in table.left_out.values()] == ["an id"]


def test_powers_of_ten_are_numbers(write):
    counts = ["2.4×10³", "2.4×10^3", "2.4*10^3", "2.4 x 10⁻²", "<2×10²", "15"]
    text = "ph,count\n" + "\n".join(f"7.{k},{count}" for k, count in enumerate(counts))
    table = ff.read(write(text), "measurements")
    assert table.to_numpy()[:, 1].tolist() == [2400, 2400, 2400, 0.024, 100, 15]


def test_names_that_repeat_before_baskets_may_be_labels_or_ids(write):
    text = "ann a b c\nann b c\nbob a d e\nbob c d\ncy a e\ncy b d e c\ndee a b\ndee c e"
    with pytest.raises(ff.InputError) as asked:
        ff.read(write(text))
    assert asked.value.answers == [{"labels": 0}, {"id": 0}, {"layout": "baskets"}]
    assert ff.read("table.csv", id=0).groups.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    with pytest.raises(ff.InputError) as asked:
        ff.read(write(text.replace("cy", "ann").replace("dee", "bob")))
    assert {"id": 0} not in asked.value.answers


def test_arrows_threads_hold_none_of_pythons_memory():
    raw = b"a,b\n1,2\n"
    n_references = sys.getrefcount(raw)
    buffer = arrow_buffer(raw)
    n_after = sys.getrefcount(raw)
    assert (buffer.to_pybytes(), n_after) == (raw, n_references)
