import json
import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastfuzzy as ff
from fastfuzzy.core.errors import QuestionError
from fastfuzzy.core.form import Form


def test_units_in_files(cli, case):
    words = "evaluate", case("units-site.csv"), "--grades", case("units-limits.csv")
    found = json.loads(cli(*words, "--format", "json").stdout)
    assert (found["grade"], found["worst_grade"]) == (["I"], ["I"])
    assert found["conversions"] == [{"factor": "TP (mg/L)", "from": "mg/L", "to": "μg/L"}]
    assert "converted from mg/L to μg/L" in cli(*words).stdout
    assert "由 mg/L 换算为" in cli(*words, "--lang", "zh").stdout


@pytest.mark.parametrize(
    ("factor", "column", "times"),
    [
        ("x (mg/L)", "x (μg/L)", 1e3),
        ("x (mg/L)", "x (µg/L)", 1e3),
        ("x (mg/L)", "X[ug/l]", 1e3),
        ("x (mg/L)", "x（ｕｇ／Ｌ）", 1e3),
        ("x (mg/L)", "x【微克/升】", 1e3),
        ("x (mg/L)", "x/(μg·L⁻¹)", 1e3),
        ("x (mg/L)", "x (mg/l)", 1),
        ("x (mg/L)", "x (MG/L)", 1),
        ("x (mg/L)", "x (Mg/L)", 1),
        ("x (mg/L)", "x (ug/mL)", 1),
        ("x (mg/L)", "x (mg/dL)", 0.1),
        ("x (mg N/L)", "x (ug N/L)", 1e3),
        ("x (ng/m3)", "x (μg/m³)", 1e-3),
        ("x (g/cm3)", "x (kg/m^3)", 1e3),
        ("x (MPa)", "x (kPa)", 1e3),
        ("x (mS/cm)", "x (uS/cm)", 1e3),
        ("x (mM)", "x (μmol/L)", 1e3),
        ("x (个/L)", "x (个/mL)", 1e-3),
        ("x (℃)", "x (°C)", 1),
        ("Cr(VI) (mg/L)", "Cr(VI) (ug/L)", 1e3),
        ("苯并(a)芘(μg/m3)", "苯并[a]芘（ng/m3）", 1e3),
        ("汞(Hg)", "汞(mg/L)", 1),
        ("氨氮(NH3-N)", "氨氮(mg/L)", 1),
    ],
)
def test_prefixes_are_converted(factor, column, times):
    result = ff.evaluate({column: 1.25 * times}, limits={factor: [1, 2]})
    assert result.memberships == pytest.approx([0.75, 0.25])
    assert ("converted" in repr(result)) == (times != 1)


@pytest.mark.parametrize(
    ("factor", "column"),
    [
        ("x (mg/L)", "x (mmol/L)"),
        ("x (mg/L)", "x (mg/kg)"),
        ("x (mg/L)", "x (ppm)"),
        ("x (mg/L)", "x (%)"),
        ("x (mg/m3)", "x (mg/Nm3)"),
        ("x (kg/m3)", "x (Mg/m3)"),
        ("x (mm)", "x (mM)"),
        ("x (°C)", "x (°F)"),
        ("x (°C)", "x (K)"),
        ("x (mmHg)", "x (kPa)"),
        ("x (feet)", "x (yards)"),
        ("x (CFU/L)", "x (CFU/100mL)"),
        ("Cr(VI) (mg/L)", "Cr(III) (mg/L)"),
    ],
)
def test_other_conflicts_are_refused(factor, column):
    with pytest.raises(ff.InputError, match="Only units that differ by an SI prefix"):
        ff.evaluate({column: 1}, limits={factor: [1, 2]})


@given(st.integers(1, 9999), st.integers(-6, 2), st.sampled_from([np.float32, np.float64]))
def test_a_value_on_a_converted_limit_meets_it(digits, power, dtype):
    limit = Decimal(digits).scaleb(power)
    sites = pd.DataFrame({"x (ug/L)": np.array([float(limit * 1000)], dtype)})
    for other in 1e9, 0:
        result = ff.evaluate(sites, limits={"x (mg/L)": [float(limit), other]})
        assert result.worst_grade.tolist() == [0]


def test_assumed_units_and_unused_columns_are_named():
    limits = {"TP": [1, 2], "Hg (mg/L)": [1, 2]}
    result = ff.evaluate({"TP (ug/L)": 1, "Hg": 2, "Zn": 3}, {"Hg": 3, "TP": 1}, limits=limits)
    assert result.weights == {"TP": 0.25, "Hg (mg/L)": 0.75}
    assert "names: TP (ug/L), Hg (mg/L)." in result.report().methods.en
    assert "want of limits: Zn." in result.report().methods.en


def test_minus_one_is_a_question_whose_answers_work(cli, case):
    words = "evaluate", case("minus-one.csv"), "--grades", case("below-detection-limits.csv")
    question = cli(*words, status=2).output
    assert "TP is -1 for object b" in question
    missing, real = re.findall(r"use (--.*?)\.(?:\s|$)", question)
    for advice, grades in (missing, ["I", None]), (real, ["I", "I"]), ("--na none", ["I", "I"]):
        found = json.loads(cli(*words, *advice.split(), "--format", "json").stdout)
        assert found["grade"] == grades


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_advice_keeps_earlier_codes(dtype):
    sites = np.array([[999, 1], [-0.1, 2], [2, -99]], dtype)
    limits = [[1, 2], [1, 2]]
    with pytest.raises(QuestionError) as asked:
        ff.evaluate(sites, limits=limits, na=999)
    missing, real = asked.value.answers
    assert ff.evaluate(sites, limits=limits, **missing).grade.tolist() == [0, 1, 1]
    assert ff.evaluate(sites, limits=limits, na=999, **real).grade.tolist() == [0, (0, 1), (0, 1)]


def test_negative_limits_raise_no_question():
    assert ff.evaluate({"t": -3, "x": 1}, limits={"t": [-2, 5], "x": [1, 2]}).grade == 0


def test_a_column_of_units_in_a_file_of_limits(write):
    limits = ff.read_form(write("factor,unit,I,II\nTP,mg/L,1,2\nTN,mg/L,1,2\n"))
    assert ff.evaluate({"TP (ug/L)": 900, "TN": 0.5}, limits=limits).worst_grade == "I"


def test_units_that_a_form_holds_apart():
    limits = Form(
        ["TP", "pH"], ["I", "II"], [["1", "2"], ["6~9", ""]], units={"TP": "mg/L", "pH": "/"}
    )
    assert ff.evaluate({"TP (ug/L)": 900, "pH": 7}, limits=limits).worst_grade == "I"
    with pytest.raises(ff.InputError, match=r"for TP \(mg/L\)"):
        ff.evaluate({"TP (ppb)": 900, "pH": 7}, limits=limits)


WATER = (
    "factor,I,II,III,IV,V|DO (mg/L),7.5,6,5,3,2|NH3 (mg/L),.15,.5,1,1.5,2|TP (mg/L),.02,.1,.2,.3,.4"
)
TURNED = (
    "factor,V,IV,III,II,I|DO (mg/L),2,3,5,6,7.5|NH3 (mg/L),2,1.5,1,.5,.15|TP (mg/L),.4,.3,.2,.1,.02"
)


@pytest.mark.parametrize("limits", [WATER, TURNED], ids=["best first", "worst first"])
@pytest.mark.parametrize(
    ("text", "words", "worst"),
    [
        ("site,DO,NH3,TP|unit,mg/L,mg/L,μg/L|a,8,0.1,15|b,7,0.2,18", (), ["I", "II"]),
        ("site,DO,NH3,TP|,(mg/L),(mg/L),(μg/L)|a,8,0.1,15|b,7,0.2,18", (), ["I", "II"]),
        ("项目,单位,a,b|DO,mg/L,8,7|NH3,mg/L,0.1,0.2|TP,μg/L,15,18", ["--transpose"], ["I", "II"]),
        ("site,DO,NH3,TP|a,8,ND(0.01),0.01|b,8,>2,0.01|c,8,1.2*,0.01", (), ["I", "beyond V", "IV"]),
        (
            "site,DO,NH3,TP|a,8,.1,.01|b,7,.2,.01|c,9,.1,.01|平均值,8,.13,.01|标准限值,5,1,.2|检出限,.2,.02,.01",
            (),
            ["I", "II", "I"],
        ),
    ],
)
def test_reports_as_laboratories_write_them(text, words, worst, limits, cli, write):
    grades = write(limits.replace("|", "\n"), "limits.csv")
    run = cli(
        "evaluate", write(text.replace("|", "\n")), "--grades", grades, *words, "--format", "json"
    )
    assert json.loads(run.stdout)["worst_grade"] == worst


def test_a_missing_measurement_is_named():
    result = ff.evaluate([[1, 2], [1, np.nan]], limits={"a": [1, 2], "b": [1, 2]})
    assert "Values of b are missing, for 1" in repr(result)


def test_a_head_count_is_no_grade(write):
    form = ff.read_form(write("指标,优,良,差,人数\na,5,3,2,10\nb,1,1,8,10\n"))
    assert ff.evaluate(form).grade == "差"
