"""Ways of filling in a sheet that must give what the plain way gives, or the right question."""

import numpy as np
import pandas as pd
import pytest

import fastfuzzy as ff
from fastfuzzy.core.errors import QuestionError

HERBS = "黄芪 党参 白术 白及 当归 甘草 川芎 陈皮".split()
PLACES = "北京 天津 河北 山西 辽宁 吉林 上海 江苏 浙江 安徽 福建 江西".split()
_rng = np.random.default_rng(0)
LISTS = [_rng.choice(HERBS, 4, replace=False).tolist() for _ in range(40)]
GRADES = _rng.integers(4, size=(40, 4))
NUMBERS = np.round(10 + 80 * _rng.random((len(PLACES), 4)), 1)


def csv(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows)]) + "\n"


def prescriptions(spell):
    return csv("编号,处方", enumerate(map(spell, LISTS), 1))


def lists_of(table):
    return [{table.columns[k] for k in np.flatnonzero(row)} for row in table.to_numpy()]


def answered(words):
    return csv(
        "id,a,b,c,d", ([k, *np.take(words, row, mode="clip")] for k, row in enumerate(GRADES))
    )


def asked(file, *arguments):
    with pytest.raises(QuestionError) as raised:
        ff.read(file, *arguments)
    return raised.value.answers


@pytest.mark.parametrize(
    "form",
    [
        "{}、{}、{}、{}等",
        "{} 10-15 g {} 6 g {} 3~9 g {} 5 g",
        "{}、{}、{}、{}。《伤寒论》",
        "【{}】【{}】【{}】【{}】",
        "①{}②{}③{}④{}",
        "{}、{}，否认发热、口干；{}、{}，无恶寒、咽痛",
        "{}9G、{}9G、{}9G、{}9G ×14付",
        "1. {} + {}；2. {} + {}",
        "{}、{}、{}、{}，留针30min，平补平泻，10次为1疗程，继服7剂",
        "{}、{}、{}和{}",
        "{}10g、{}6g、{}9g及{}3g",
        "{}、{}、{}以及{}等药",
        "{}*10、{}*6、{}*9、{}*3",
        "{}10g/日、{}6g/剂、{}9g、{}3g",
        "{}30%、{}5～20重量份、{}3天、{}2个月",
        "{} 12 U、{} 10 mg tablet、{} 2 puffs q8h、{} 160/4.5 mcg",
        "药用{}、{}、{}、{}",
        "{}、{}、{}、{}；忌生冷",
        "{}、{}、{}、{}。上为末，每服三钱，水一盏。",
        "{}穴、{}、{}、{}",
        "• {}、- {}、{}、{}",
        "{}10g\n用法：先煎\n{}；{}；用法：后下；{}",
        "{}去节，三两、{}洗、{}，破八片、{}六分至一钱",
        "{}、{}、阴虚者加{}、{}",
        "主穴：{}、{}；配穴：{}、{}",
        "晨服：{}、{}；晚服：{}、{}",
        "{}1字、{}5厘、{}1大把、{}2鸡子大",
        "{}半钱匕、{}1钱或2钱、{}3-5颗、{}1方寸匕",
    ],
)
def test_words_around_the_items_are_no_part_of_them(form, write):
    table = ff.read(write(prescriptions(lambda herbs: f'"{form.format(*herbs)}"')))
    assert lists_of(table) == list(map(set, LISTS))


def test_the_same_words_stay_within_names():
    names = [
        "脾胃不和",
        "调和营卫",
        "瞳孔不等",
        "舌质:红",
        "舌苔:黄",
        "高血压3级",
        "心衰2期",
        "扁桃体2度肿大",
        "肝胃不和证候",
    ]
    assert set(ff.read(["、".join(names), "、".join(names[::-1])]).columns) == set(names)
    names += ["否认:脾胃不和", "否认:瞳孔不等", "否认:心衰2期"]
    assert set(ff.read(["、".join(names), "、".join(names[::-1])]).columns) == set(names)
    names = ["salt", "pepper", "salt and pepper", "rolls/buns", "sweet and sour", "ham & eggs"]
    assert set(ff.read([", ".join(names), ", ".join(names[::-1])]).columns) == set(names)


@pytest.mark.parametrize("form", ["c({!r}, {!r})", "({!r}, {!r})", "frozenset({{{!r}, {!r}}})"])
@pytest.mark.parametrize("n_rows", [3, 600])
def test_lists_as_programs_write_them(form, n_rows):
    lists = [[f"a{k % 29}", f"b{k % 31}"] for k in range(n_rows)]
    table = ff.read([form.format(*names) for names in lists])
    assert lists_of(table) == list(map(set, lists))


def test_names_and_bare_doses_run_together(write):
    file = write(prescriptions(lambda herbs: "{}30{}6{}4.5{}12".format(*herbs)))
    assert lists_of(ff.read(file, items="处方")) == list(map(set, LISTS))


def test_and_before_the_last_item():
    assert ff.read(["nausea and rash", "nausea, rash"]).columns == ["nausea", "rash"]
    cells = ["cough, fever and rash", "rash, fever, and cough", "cough, rash, fever, etc."]
    assert ff.read(cells).to_numpy().tolist() == [[1, 1, 1]] * 3


@pytest.mark.parametrize("mark", ["/", "-", ".", "\\", "<br>"])
def test_an_unusual_separator_is_asked_about(mark, write):
    file = write(prescriptions(mark.join))
    assert lists_of(ff.read(file, **asked(file)[0])) == list(map(set, LISTS))


def test_a_slash_parts_labels_that_also_come_alone(write):
    def labels(cells):
        rows = zip(map("、".join, LISTS), cells, strict=False)
        return ff.read(write(csv("处方,证型", rows)), labels="证型").labels.columns

    assert labels(["气虚", "血瘀", "痰湿", "气虚/血瘀", "血瘀/痰湿"]) == ["气虚", "痰湿", "血瘀"]
    assert labels(["HIV/AIDS", "flu", "ME/CFS", "flu"]) == ["HIV/AIDS", "ME/CFS", "flu"]


def test_a_formula_that_is_entered_again_counts_once_toward_links(write):
    rows = [[f"方{k % 30}汤", "、".join(herbs)] for k, herbs in enumerate(LISTS)]
    file = write(csv("方剂名称,组成", rows))
    assert ff.pile(ff.read(file)).n_patients == ff.pile(ff.read(file, id=0)).n_patients == 30


def test_blank_lists_are_counted_and_can_be_left_out(write):
    file = write(prescriptions("、".join) + "41,\n42,\n")
    assert "2 samples have nothing in 处方" in ff.read(file).notes[-1].en
    assert len(ff.read(file, where="处方!=").rows) == len(LISTS)


@pytest.mark.parametrize(
    "words",
    [
        ["未选中", "选中"],
        ["☐", "☑"],
        ["A.无", "B.轻度", "C.中度", "D.重度"],
        ["0分", "1分", "2分", "3分"],
        ["Not at all", "Several days", "More than half the days", "Nearly every day"],
    ],
)
def test_scales_in_words(words, write):
    table = ff.read(write(answered(words)))
    assert (table.to_numpy() == np.minimum(GRADES, len(words) - 1)).all()


@pytest.mark.parametrize("words", [["正常", "异常"], ["No", "Sí"], ["none", "a bit", "a lot"]])
def test_unknown_answers_that_most_columns_share_are_asked_about(words, write):
    file = write(answered(words))
    answers = asked(file)
    assert (ff.read(file, **answers[0]).to_numpy() == (GRADES > 0)).all()
    assert ff.read(file, **answers[-1]).shape == (len(GRADES), 4 * len(words))


def test_the_answer_for_a_stray_word_keeps_the_marks_of_other_columns(write):
    rows = [["Yes", "Often"], ["No", "Never"], ["Yes", "Sometimes"], ["No", "Often"]] * 2
    file = write(csv("a,b", [*rows, ["Nope", "Often"]]))
    assert ff.read(file, **asked(file)[-1]).to_numpy().sum(axis=0).tolist() == [4, 7]


def test_the_commonest_species_of_a_table_of_counts_stay(write):
    rng = np.random.default_rng(0)
    counts = rng.integers(1, 300, (60, 6)) * (rng.random((60, 6)) < [0.8, 0.7, 0.1, 0.1, 0.1, 0.1])
    depths = rng.integers(100, 400, 60)
    table = ff.read(write(csv("depth,a,b,c,d,e,f", np.column_stack([depths, counts]))))
    assert ((table.to_numpy() > 0) == (counts > 0)).all()
    assert list(table.left_out) == ["depth"]


@pytest.mark.parametrize("source", ["file", "frame"])
def test_scores_are_left_out_whatever_their_headings(source, write):
    ticks = pd.DataFrame(np.random.default_rng(0).integers(2, size=(60, 8)), columns=HERBS)
    others = pd.DataFrame({"sex": GRADES[:, 0].repeat(2)[:60] % 2, "pain": np.arange(60) * 7 % 4})
    scores = {"first": ticks.iloc[:, :4], "second": ticks.iloc[:, 4:], "everything": ticks}
    frame = others.join(ticks).assign(**{name: own.sum(axis=1) for name, own in scores.items()})
    table = ff.read(frame if source == "frame" else write(frame.to_csv(index=False)))
    assert table.columns == ["sex", "pain", *HERBS]


def test_free_text_that_repeats_is_no_patient(write):
    notes = [f"This is the long story of herb number {k} and of its many uses" for k in range(39)]
    rows = zip([*notes, notes[0]], map("、".join, LISTS), strict=True)
    assert ff.read(write(csv("", rows)), items=1, header=False).groups is None


@pytest.mark.parametrize("heading", ["gradyear", "Year of diagnosis", "发表年份"])
def test_years_are_no_grades(heading, write):
    rows = ([*row, 2006 + k % 4] for k, row in enumerate(GRADES))
    assert ff.read(write(csv(f"a,b,c,d,{heading}", rows))).columns == list("abcd")


def test_a_box_is_ticked_by_its_own_text(write):
    headings = ["Pies? - Apple", "Pies? - Pecan", "Pies? - None"]
    ticks = GRADES[:, :3] > 1
    rows = ([k, *np.where(row, ["Apple", "Pecan", "None"], "")] for k, row in enumerate(ticks))
    table = ff.read(write(csv(",".join(["id", *headings]), rows)))
    assert (table.columns, table.to_numpy().tolist()) == (headings, ticks.tolist())


@pytest.mark.parametrize("form", ["{}\t{}", "{},{}"])
def test_a_name_before_each_list_is_no_item(form, write):
    names = [first + second for first in "头腰胁腹膝" for second in "痛胀酸麻冷热重痒"]
    lists = [[] if k % 3 == 2 else herbs for k, herbs in enumerate(LISTS)]
    mark = " " if "\t" in form else ","
    text = "".join(
        form.format(name, mark.join(herbs)) + "\n" for name, herbs in zip(names, lists, strict=True)
    )
    assert lists_of(ff.read(write(text))) == list(map(set, lists))


@pytest.mark.parametrize(
    "header",
    [
        "id,age,sex,dx1,dx2,dx3,dx4",
        "编号,年龄,性别,君药,臣药,佐药,使药",
        "住院号,年龄,性别,主要诊断,其他诊断1,其他诊断2,其他诊断3",
        "",
    ],
)
def test_age_and_sex_are_no_items(header, write):
    rows = ([k + 1, 30 + k % 17, "男女"[k % 2], *herbs] for k, herbs in enumerate(LISTS))
    file = write(csv(header, rows))
    for source in [file, pd.read_csv(file)] if header else [file]:
        assert lists_of(ff.read(source)) == list(map(set, LISTS))


def test_ticked_options_are_an_item_each(write):
    answers = ["".join(np.array(list("ABCD"))[row > 0]) or "A" for row in GRADES]
    assert lists_of(ff.read(write(csv("id,q1", enumerate(answers))))) == list(map(set, answers))


def test_blood_groups_are_no_options(write):
    rows = ([["A", "B", "AB", "O"][row[0]], *row[1:]] for row in GRADES)
    assert "blood=AB" in ff.read(write(csv("blood,b,c,d", rows))).columns


@pytest.mark.parametrize(
    ("heading", "staff"),
    [
        ("Seen by", ["Okafor", "Wong"]),
        ("Surgeon", ["Okafor", "Wong"]),
        ("调查员", ["李秀英", "王建国"]),
        ("x", ["Dr Okafor", "Dr. Wong"]),
        ("经治", ["李秀英", "王建国"]),
        ("x", ["李医生", "王主任"]),
    ],
)
def test_staff_are_no_variables(heading, staff, write):
    rows = ([*row, staff[k % 2]] for k, row in enumerate(GRADES))
    table = ff.read(write(csv(f"a,b,c,d,{heading}", rows)))
    assert (table.columns, table.groups) == (list("abcd"), None)


def test_ranks_are_no_staff(write):
    rows = ([["主治医师", "住院医师"][k % 2], *row] for k, row in enumerate(GRADES))
    assert "职称=主治医师" in ff.read(write(csv("职称,a,b,c,d", rows))).columns


@pytest.mark.parametrize("options", [{}, {"layout": "baskets"}])
def test_codes_under_a_spreadsheets_letters(options, write):
    codes = [[51 + HERBS.index(herb) for herb in own[: 2 + k % 3]] for k, own in enumerate(LISTS)]
    rows = ([k, *own, "", ""][:5] for k, own in enumerate(codes, 1))
    table = ff.read(write(csv("A,B,C,D,E", rows)), **options)
    assert lists_of(table) == [set(map(str, own)) for own in codes]


@pytest.mark.parametrize("heading", ["ae_term", "what"])
def test_a_log_of_graded_events_is_a_question(heading, write):
    rows = (
        [f"S{k}", event, ["Mild", "Severe"][j % 2], "NY"[(j + k) % 2]]
        for k, own in enumerate(LISTS)
        for j, event in enumerate(own)
    )
    file = write(csv(f"subject_id,{heading},severity,serious", rows))
    assert {"layout": "long", "items": heading} in asked(file)


@pytest.mark.parametrize("tails", [["万"], [" mg/L"], ["°C"], ["a", "bc", ""]])
def test_numbers_with_units_or_letters_are_measurements(tails, write):
    rows = ([f"{row[0]}{tails[k % len(tails)]}", *row[1:]] for k, row in enumerate(NUMBERS))
    assert (ff.read(write(csv("a,b,c,d", rows)), "measurements").to_numpy() == NUMBERS).all()


def test_units_in_cells_are_compared(write):
    sites = write("site,TP\na,20.5 μg/L\nb,150.5 μg/L\nc,15.5 μg/L\n")
    result = ff.evaluate(ff.read(sites, "measurements"), limits={"TP (mg/L)": [0.1, 0.2]})
    assert result.memberships[:, 0] == pytest.approx([1, 0.495, 1])
    assert {"ignore": "n"} in asked(write("x,n\n1.5,2.5万\n7,3.5万\n2,1.2亿\n"), "measurements")


@pytest.mark.parametrize("form", ["{k}: {items}", "{{{items}}}", "T{k} = {{{items}}}", "{herbs},"])
def test_lists_as_textbooks_and_programs_write_them(form, write):
    lines = (form.format(k=k, herbs=own, items=", ".join(own)) for k, own in enumerate(LISTS))
    assert lists_of(ff.read(write("\n".join(lines)))) == list(map(set, LISTS))


@pytest.mark.parametrize("mark", " 、,")
def test_a_name_above_each_list_is_refused(mark, write):
    file = write("".join(f"处方{k}\n{mark.join(own)}\n\n" for k, own in enumerate(LISTS)))
    with pytest.raises(ff.InputError, match="several lines each"):
        ff.read(file)
    assert "处方9" in ff.read(file, layout="baskets").columns


def test_ages_are_no_grades(write):
    rows = ([*row, 18 + k % 5] for k, row in enumerate(GRADES))
    assert ff.read(write(csv("a,b,c,d,Age (years)", rows))).columns == list("abcd")


@pytest.mark.parametrize("options", [{}, {"items": "处方"}])
def test_a_last_list_needs_no_quotation_marks(options, write):
    rows = ([k, f"案{k}号", ["气虚", "血瘀"][k % 2], *own] for k, own in enumerate(LISTS[:12]))
    table = ff.read(write(csv("编号,出处,证型,处方", rows)), **options)
    assert lists_of(table) == list(map(set, LISTS[:12]))


@pytest.mark.parametrize("options", [{}, {"items": "处方"}])
def test_a_list_that_pushes_other_columns_along_is_refused(options, write):
    rows = ([k, *own, ["气虚", "血瘀"][k % 2]] for k, own in enumerate(LISTS))
    with pytest.raises(ff.InputError, match="more cells than the header's 3"):
        ff.read(write(csv("编号,处方,证型", rows)), **options)


@pytest.mark.parametrize("mark", ["x", "×", "*", "无", "+", "n"])
def test_a_mark_among_measurements_is_a_question(mark, write):
    file = write(csv("a,b,c,d", [*NUMBERS, [mark, 1, 2, 3], ["-", 1, 2, 3]]))
    assert {"na": mark} in asked(file, "measurements")
    table = ff.read(file, "measurements", na=mark, missing="keep")
    assert np.isnan(table.to_numpy()[-2:, 0]).all()


def test_a_total_may_have_a_part_withheld(write):
    rows = [[round(row.sum(), 1), *row] for row in NUMBERS]
    rows[3][2] = ""
    table = ff.read(write(csv("total,a,b,c,d", rows)), "measurements", missing="drop")
    assert table.columns == list("abcd")


def test_a_table_under_the_same_corner_is_another(write):
    first = csv("site,a,b,c,d", ([PLACES[k], *row] for k, row in enumerate(NUMBERS)))
    text = first + ",,,,\ncosts,,,,\nsite,,,,\nx,1,2,3,4\n"
    assert ff.read(write(text), "measurements").shape == (12, 4)
    assert {"skip_rows": "15:"} in asked(
        write(first + "\nx,1,2,3,4\ny,none left,2,3,4"), "measurements"
    )


def test_lowered_figures_match(write):
    assert ff.evaluate({"SO₂": 40}, limits={"SO2": [50, 150]}).memberships[0] == 1


@pytest.mark.parametrize("form", ["{}（三兩）　", "{}9g"])
@pytest.mark.parametrize("options", [{}, {"items": "组成"}])
def test_lists_sorted_by_chapter_are_no_long_table(form, options, write):
    rows = (
        [f"方{k}", PLACES[k // 8], "".join(map(form.format, own))] for k, own in enumerate(LISTS)
    )
    assert lists_of(ff.read(write(csv("方名,六经,组成", rows)), **options)) == list(map(set, LISTS))


def test_counts_with_no_heading_are_no_ids(write):
    rows = (
        [herb, 1 + j, 0.5 + j, f"drug {k}"]
        for k, own in enumerate(LISTS)
        for j, herb in enumerate(own)
    )
    table = ff.read(write(csv("effect,,share,given", rows)), layout="long", items="effect")
    assert lists_of(table) == list(map(set, LISTS))


@pytest.mark.parametrize("zero", ["None", "Grade 0", ""])
def test_graded_events(zero, write):
    table = ff.read(write(answered([zero, "Grade 1", "Grade 2", "Grade 3"])))
    assert (table.to_numpy() == GRADES).all()


def test_a_category_for_no_is_no_variable(write):
    rows = ([["Never", "Former", "Current"][k % 3], *row] for k, row in enumerate(GRADES))
    table = ff.read(write(csv("smoking,a,b,c,d", rows)))
    assert table.columns[:3] == ["smoking=Current", "smoking=Former", "a"]
    assert table.to_numpy()[:3, :2].tolist() == [[0, 0], [0, 1], [1, 0]]


def test_the_side_of_a_point_is_dropped():
    assert ff.read(["PC6(bilateral), HT7 (left)", "PC6, HT7"]).columns == ["HT7", "PC6"]


def test_points_as_english_papers_list_them():
    table = ff.read(["LI4, KI1; Ear: heart", "LI 4. heart, moxa:KI1", "bilateral LI-4, heart"])
    assert table.to_numpy().sum(axis=0).tolist() == [2, 3, 3]
    assert "denies: cough" in ff.read(["cough, fever", "denies: cough, fever"]).columns


def test_one_word_in_every_row_is_no_variable(write):
    rows = ([*row, "微信"] for row in GRADES)
    assert ff.read(write(csv("a,b,c,d,来源", rows))).columns == list("abcd")


def test_a_form_in_memory_can_be_turned():
    votes = [[2, 7], [5, 1], [3, 2]]
    for source in np.array(votes), pd.DataFrame(votes, list("gfp"), list("ab")):
        assert ff.read_form(source, transpose=True).cells == [("2", "5", "3"), ("7", "1", "2")]


@pytest.mark.parametrize(
    "cell",
    [
        "metformin 1,000 mg bd; vitamin D 50,000 IU every other week",
        "metformin 500 mg nocte with food, vitamin D 10 mcg subcut",
        "metformin tds; vitamin D as needed",
        "500 mg metformin; vitamin D",
    ],
)
def test_how_a_drug_is_taken_is_no_drug(cell):
    assert ff.read([cell, "metformin; vitamin D"]).to_numpy().tolist() == [[1, 1], [1, 1]]


def test_a_habit_keeps_how_often():
    assert "smokes daily" in ff.read(["smokes daily; cough", "cough"]).columns


def test_commas_between_bars_or_in_a_write_in():
    assert ff.read(["tea|Matzos, Thin", "tea|jam"]).columns == ["Matzos, Thin", "jam", "tea"]
    assert ff.read(["失眠、其他〖腰酸，怕冷〗", "失眠"]).columns == ["其他", "失眠"]


def test_a_chapter_and_a_name_before_each_basket(write):
    rows = [
        [PLACES[k // 8], f"{PLACES[k % 12]}{'甲乙丙丁'[k // 12]}汤", *own]
        for k, own in enumerate(LISTS)
    ]
    rows[0].append(PLACES[1])
    file = write(csv("", rows))
    assert {"labels": 0} in asked(file)
    assert lists_of(ff.read(file, labels=0))[1:] == list(map(set, LISTS[1:]))
    chosen = ff.read(write(csv("", rows[1:])), layout="baskets", columns="2:5")
    assert lists_of(chosen) == list(map(set, LISTS[1:]))


def test_rows_that_were_never_filled_in_dilute_no_rule(write):
    filled = [[k, *(row > 0).astype(int)] for k, row in enumerate(GRADES)]
    empty = [[k, "", "", "", ""] for k in range(40, 400)]
    whole = ff.association_rules(ff.read(write(csv("id,a,b,c,d", filled))))
    file = write(csv("id,a,b,c,d", filled + empty))
    for data in ff.read(file), pd.read_csv(file):
        assert ff.association_rules(data).rules == whole.rules
    assert ff.pile(ff.read(file), rule_support=2).companions.rules.rules[0] == whole.rules[0]
    assert "counts as absent" in str(ff.association_rules([[1, 1], [0, np.nan], [1, 0]]))
    assert "counts as absent" not in str(whole)


@pytest.mark.parametrize("first", ["≥7.5,≥6,≥5", "7.5-9,6-7.5,5-6"])
def test_a_first_row_of_limits_is_no_header(first, write):
    text = f"项目,Ⅰ类,Ⅱ类,Ⅲ类\n溶氧量,{first}\nCOD,≤2,≤4,≤6\n氨氮,≤0.1,≤0.5,≤1\n总磷,≤1,≤2,≤3\n"
    assert ff.read_form(write(text)).factors == ["溶氧量", "COD", "氨氮", "总磷"]


def test_unnamed_limits_are_turned_to_fit(cli, write):
    limits = write("1 10\n2 20\n3 30\n", "limits.txt")
    verdicts = cli("evaluate", write("2 20\n1 10\n"), "--grades", limits, "--format", "csv").stdout
    assert verdicts.splitlines()[1].startswith("1,0.0,1.0,0.0")


def test_one_blank_name_joins_no_rows(write):
    rows = ([f"D{k}", "" if k == 4 else place, HERBS[k % 3]] for k, place in enumerate(PLACES))
    assert ff.read(write(csv("disease_id,called,herb", rows)), items="herb").shape == (12, 3)


def test_an_event_that_is_not_serious_still_counts(write):
    rows = (
        [f"S{k}", event, "NY"[k % 2 * j % 2]]
        for k, own in enumerate(LISTS)
        for j, event in enumerate(own)
    )
    assert lists_of(ff.read(write(csv("subject,AETERM,AESER", rows)))) == list(map(set, LISTS))


def test_plots_are_no_measurements(write):
    rows = ([*row, 2014 + 7 * k] for k, row in enumerate(NUMBERS))
    assert ff.read(write(csv("a,b,c,d,subplot", rows)), "measurements").columns == list("abcd")


@pytest.mark.parametrize("words", ["无轻中重", "0123", ["None", "Grade 1", "Grade 2", "Grade 3"]])
def test_a_symptom_that_everyone_has(words, write):
    grades = np.maximum(GRADES, [1, 0, 0, 0])
    file = write(csv("a,b,c,d", np.take(list(words), grades)))
    for data in ff.read(file), pd.read_csv(file, keep_default_na=False):
        counts = ff.inspect(data).to_frame().set_index("variable")["count"]
        assert counts[list("abcd")].tolist() == np.count_nonzero(grades, axis=0).tolist()


def test_english_notes_in_brackets():
    assert ff.read(["fever (mild), cough", "fever, cough (at night)"]).columns == ["cough", "fever"]


def test_a_column_of_quoted_lists_is_not_cut_at_spaces(write):
    lines = ['"' + ",".join(own) + '"' for own in LISTS] + ["sweet wormwood leaf"]
    table = ff.read(write("\n".join(lines) + "\n"), header=False)
    assert lists_of(table) == [*map(set, LISTS), {"sweet wormwood leaf"}]


def test_dates_are_no_categories(write):
    rows = ([f"6/{14 + k % 3}/2022", *row] for k, row in enumerate(GRADES))
    assert ff.read(write(csv("seen,a,b,c,d", rows))).columns == list("abcd")


def measured(extra_heading="", extra=(), foot=""):
    rows = [
        [place, *row, *extra[k : k + 1]]
        for k, (place, row) in enumerate(zip(PLACES, NUMBERS.tolist(), strict=True))
    ]
    return csv(f"地区,a,b,c,d{extra_heading}", rows) + foot


def spelled(numbers):
    return ",".join(f"{x:.1f}" for x in numbers) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        measured(",排名", [3, 1, 2, 6, 5, 4, 9, 8, 7, 12, 11, 10]),
        measured(",date", range(20200101, 20200113)),
        measured(",重复", [1, 2, 3] * 4),
        csv("n,a,b,c,d", np.column_stack([[1, 2, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13], NUMBERS])),
        csv("n,a,b,c,d", np.column_stack([np.arange(12) * 5 % 12, NUMBERS])),
        csv("year,month,day,a,b,c,d", ([2020, 1, 3 * k, *row] for k, row in enumerate(NUMBERS))),
        measured(foot=",,45.1,,\n,,7.2,,\n"),
        measured(",样号", range(101, 137, 3)),
        measured(",合计", NUMBERS.sum(axis=1).round(1)),
        measured(",class", ["Positive", "Negative"] * 6),
        measured(foot="各省均值," + spelled(NUMBERS.mean(axis=0))),
        measured(foot="标准差," + spelled(NUMBERS.std(axis=0)) + "变异系数,.3,.4,.5,.2\n"),
        measured().replace("辽宁", "小计,1,2,3,4\n辽宁").replace("浙江", "小计,5,6,7,8\n浙江"),
        csv("a,b,c,d", ([f"{x}±0.{k}ab" for k, x in enumerate(row)] for row in NUMBERS)),
        str(NUMBERS),
        f"X = np.{NUMBERS!r}\n",
    ],
)
def test_only_the_measurements_are_read(text, write):
    assert ff.read(write(text), "measurements").to_numpy().tolist() == NUMBERS.tolist()


def test_years_under_merged_places(write):
    file = write(csv("指标,北京,,天津,\n,2013,2014,2013,2014", np.column_stack([PLACES, NUMBERS])))
    names = ["北京 2013", "北京 2014", "天津 2013", "天津 2014"]
    table = ff.read(file, "measurements")
    assert (table.columns, table.to_numpy().tolist()) == (names, NUMBERS.tolist())
    turned = ff.read(file, "measurements", transpose=True)
    assert (turned.rows, turned.to_numpy().tolist()) == (names, NUMBERS.T.tolist())


def test_places_and_years_name_rows_together(write):
    rows = ([PLACES[k // 3], 2013 + k % 3, *row] for k, row in enumerate(NUMBERS))
    table = ff.read(write(csv("地区,年份,a,b,c,d", rows)), "measurements")
    assert table.rows[2:4] == ["北京 2015", "天津 2013"]


def test_many_columns_with_no_heading_are_asked_about(write):
    file = write(csv("a,b,c,d,,,,", np.hstack([NUMBERS, NUMBERS + 1])))
    shapes = [ff.read(file, "measurements", **each).shape for each in asked(file, "measurements")]
    assert shapes == [(12, 4), (12, 8)]


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("AHP,today\n3\na,b,c\n1,2,4\n0.5,1,2\n0.25,0.5,1\n0.57,0.29,0.14\n3,0\n", "1:2,7:"),
        ("1 2 4\n1/2 1 2\n1/4 1/2 1\n1 3\n1/3 1\n1 5\n1/5 1\n", "4:"),
        (",a,b,c,,\na,1,2,4,,7\nb,0.5,1,2,,3.5\nc,0.25,0.5,1,,1.75\n,1.75,3.5,7,,\n", "5:"),
        ("1 1 1\n1 1 1\n1 1 1\n\n1 2 4\n1/2 1 2\n1/4 1/2 1\n", "1:4,8:"),
    ],
)
def test_each_of_several_matrices_is_offered(text, skipped, cli, write):
    file = write(text)
    assert f"--skip-rows {skipped}" in cli("ahp", file, status=2).stderr
    assert "0.5714" in cli("ahp", file, "--skip-rows", skipped).output


def test_a_matrix_beside_another_table_gets_advice(cli, write):
    file = write("part,code,,a,b\npump,C1,a,1,2\ntank,C2,b,0.5,1\nfan,C3,,,\n")
    assert "Give it alone" in cli("ahp", file, status=2).stderr


def test_past_the_last_limit_the_worst_factor_is_the_farthest():
    limits = {"a": [1, 2], "b": [10, 20], "c": [8, 4]}
    result = ff.evaluate([[2.2, 100, 5], [9, 21, np.nan], [2.2, 21, 1]], limits=limits)
    assert result.worst_factor.tolist() == ["b", "a", "c"]


def test_the_methods_of_an_evaluation_name_results_below_detection(write):
    sites = ff.read(write("site,Hg\nS1,<0.02\nS2,0.3\nS3,0.1\n"), "measurements")
    assert "half its limit" in ff.evaluate(sites, limits={"Hg": [0.1, 0.5]}).report().methods.en


@pytest.mark.parametrize(
    "headings",
    [
        "一级指标,权重,二级指标,权重,综合权重",
        "一级指标,一级指标权重,二级指标,二级指标权重,组合权重",
        "准则层,权重,指标层,权重,总权重",
        "group,weight,factor,weight,global weight",
    ],
)
def test_a_column_of_weights_for_each_level(headings, write):
    rows = "环境,0.6,绿化,0.4,0.24,1,0\n,,噪声,0.6,0.36,0,1\n服务,0.4,态度,1,0.4,0.5,0.5\n"
    result = ff.evaluate(ff.read_form(write(f"{headings},好,差\n{rows}")))
    assert result.memberships == pytest.approx([0.44, 0.56])


def test_neither_of_two_columns_of_weights_is_passed_over(write):
    with pytest.raises(ff.InputError, match="Both 主观权重 and 客观权重"):
        ff.read_form(write("指标,主观权重,客观权重,好,差\na,0.5,0.2,1,0\nb,0.5,0.8,0,1\n"))


def test_signs_after_the_names_of_factors(write):
    limits = ff.read_form(write("项目,I,II\n溶解氧≥,7.5,6\nCOD≤,15,20\n"))
    assert ff.evaluate({"溶解氧": 6, "COD": 20}, limits=limits).grade == "II"


def test_ranks_and_averages_may_be_the_measurements(write):
    assert ff.read(write("a rank,b rank\n1,3\n3,2\n2,1\n"), "measurements").shape == (3, 2)
    table = ff.read(write(measured(foot="年平均气温,1,2,3,4\n")), "measurements")
    assert table.rows[-1] == "年平均气温"


def test_a_far_code_among_measurements_is_asked_about(write):
    file = write(measured(foot="湖北,20,-999,30,40\n"))
    unknown, real = asked(file, "measurements")
    assert len(ff.read(file, "measurements", missing="drop", **unknown).rows) == len(PLACES)
    assert ff.read(file, "measurements", **real).to_numpy().min() == -999
    assert ff.read(write("a,b\n999,1\n800,2\n950,2\n"), "measurements").shape == (3, 2)


@pytest.mark.parametrize("remedy", ["error", "mean", "drop"])
def test_a_triangle_is_not_taken_for_measurements(remedy, cli, write):
    file = write(",Fe,Pb,Cu\nFe,1,,\nPb,0.8,1,\nCu,0.5,0.6,1\n")
    assert "--similarity precomputed" in cli("cluster", file, "--missing", remedy, status=2).stderr


def test_skip_rows_may_be_repeated(cli, write):
    shown = cli("cluster", write(measured()), "--skip-rows", "2:3", "--skip-rows", "12:").output
    assert "8 samples" in shown


def test_weights_in_brackets(write):
    rows = "环境(0.6),绿化（40%）,1,0\n,噪声（60%）,0,1\n服务(0.4),态度（100%）,0.5,0.5\n"
    result = ff.evaluate(ff.read_form(write("一级指标,二级指标,好,差\n" + rows)))
    assert result.memberships == pytest.approx([0.44, 0.56])
    form = ff.read_form(write("factor,good,poor\nL(10%),1,0\nL(90%),0,1\n"))
    assert not form.weights


@pytest.mark.parametrize(
    ("ranges", "limits"),
    [
        ("0-35,35-75,75-115", "35,75,115"),
        ("0~35,36~75,76~115", "35,75,115"),
        ("<35,35-75,>75", "35,75,"),
        ("≥75,35-75,<35", "75,35,"),
        ("115-75,75-35,35-0", "75,35,0"),
    ],
)
def test_grades_as_ranges(ranges, limits, write):
    def memberships(cells):
        form = ff.read_form(write(f"factor,I,II,III\nx,{cells}\n"))
        return ff.evaluate(np.arange(0.0, 130, 5)[:, None], limits=form).memberships

    assert (memberships(ranges) == memberships(limits)).all()


def test_limits_along_the_top_meet_columns_with_units(cli, write):
    sites = write("site,Cd(mg/kg),Hg(mg/kg)\nS1,0.1,0.1\nS2,0.3,0.5\n", "sites.csv")
    limits = write("级别,Cd,Hg\n一级,≤0.2,≤0.15\n二级,≤0.3,≤0.5\n三级,≤1.0,≤1.5\n", "limits.csv")
    assert "一级: 1, 二级: 1" in cli("evaluate", sites, "--grades", limits).output


@pytest.mark.parametrize(("method", "title"), [("tree", "Fuzzy"), ("ward", "Hierarchical")])
def test_a_linkage_is_not_titled_fuzzy(method, title):
    assert ff.cluster(NUMBERS, method=method).report().title.en.startswith(title)
