"""A user's table of items, and spellings that may be one item."""

import random
from pathlib import Path

import pandas as pd
import pytest

import fastfuzzy as ff
from fastfuzzy.core.errors import InputError
from fastfuzzy.inspection.spellings import similar_spellings
from fastfuzzy.reading.items.synonyms import read_synonyms

LISTS = ["桂枝、白芍、炙甘草", "黄芪、干姜、炙甘草", "桂枝、大黄、水"]
HERBS = """常用中药性味归经表
序号,药名,拼音,四气,五味,归经,功效,用量,主治
1,桂枝,guizhi,性温,味辛、甘,归心、肺、膀胱经,解表，温经,3-10g,风寒感冒
2,白 芍,baishao,微寒,苦、酸,肝经 脾经,养血，调经,6-15g,血虚萎黄
3,甘草,gancao,平,甘,心肺,补气,2-10g,脾胃虚弱
4,黄芪,huangqi,微温,甘,肺，脾,补气,9-30g,气虚乏力
5,乾姜,ganjiang,热,辛甘,脾胃,温经,3-10g,脘腹冷痛
6,大黄（酒洗）,dahuang,寒,苦,入胃、大肠二经,泻下,3-15g,实热便秘
"""


def described(table):
    return {
        each.name: dict(zip(table.columns, map(set, each.of_items.named(each.values)), strict=True))
        for each in table.properties
    }


@pytest.mark.parametrize("name", ["herbs.csv", "herbs.xlsx"])
def test_table_of_herbs(tmp_path, name):
    path = tmp_path / name
    if name.endswith("csv"):
        path.write_text(HERBS, encoding="gbk")
    else:
        rows = [dict(enumerate(line.split(","))) for line in HERBS.splitlines()]
        pd.DataFrame(rows).to_excel(path, header=False, index=False)
    table = ff.read(LISTS, properties=path, synonyms={"乾姜": "干姜"})
    found = described(table)
    assert list(found) == ["四气", "五味", "归经", "功效"]
    assert found["四气"]["桂枝"] == {"温"}
    assert found["四气"]["白芍"] == {"微寒"}
    assert found["五味"]["桂枝"] == found["五味"]["干姜"] == {"辛", "甘"}
    assert found["五味"]["炙甘草"] == set()
    assert found["归经"]["桂枝"] == {"心", "肺", "膀胱"}
    assert found["归经"]["干姜"] == {"脾", "胃"}
    assert found["归经"]["大黄"] == {"胃", "大肠"}
    assert found["功效"]["白芍"] == {"养血", "调经"}
    assert "5 of 7 items" in repr(table)
    assert "commonest: 炙甘草, 水." in repr(table)
    assert all(name in repr(table) for name in ("序号", "拼音", "用量", "主治"))


def test_properties_in_memory():
    given = {
        "Mint": {"taste": "pungent, sweet", "action": "clears heat"},
        "date": {"taste": ["Sweet"], "action": None},
    }
    expected = {
        "taste": {"date": {"sweet"}, "mint": {"pungent", "sweet"}},
        "action": {"date": set(), "mint": {"clears heat"}},
    }
    for source in given, pd.DataFrame(given).T:
        table = ff.read(["mint, date, tea", "mint, date"], properties=source, commonest=2)
        assert described(table) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("药名,四气\n桂枝,温\n白芍,寒\n桂枝,热\n", "桂枝 is listed more than once"),
        ("药名,四气\n桂枝,温\n白芍,寒\n桂枝,热\n白芍,凉\n", "and so for 白芍"),
        ("药名,四气\n麻黄,温\n石膏,寒\n", "names any of the items"),
        ("桂枝,温\n白芍,寒\n大黄,寒\n", "Put a header"),
        ("药名,归经\n桂枝,心\n,肺\n白芍,肝\n", "has a value but no item"),
        ("药名,用量\n桂枝,3g\n白芍,6g\n", "用量 .doses"),
    ],
)
def test_properties_refused(tmp_path, text, message):
    (tmp_path / "herbs.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        ff.read(LISTS, properties=tmp_path / "herbs.csv")


@pytest.mark.parametrize(
    "pair",
    "熟地=熟地黄|山萸肉=山茱萸|麸炒白术=白术|麦门冬=麦冬|艾叶炭=艾叶|旋复花=旋覆花"
    "|Night-Sweats=night sweat"
    "|berries=berry|diarrhoea=diarrhea|haedache=headache|ｃｏｕｇｈ=cough".split("|"),
)
def test_spellings_suggested(pair):
    names = pair.split("=")
    assert similar_spellings(names, [1, 20]) == [tuple(names)]
    assert similar_spellings(names, [1, 20], lambda i, j: False) == []


@pytest.mark.parametrize(
    "pair",
    "不恶寒,恶寒|有汗,无汗|身有汗,身无汗|左胁痛,右胁痛|11,111|S1,s1|症状1,症状11|sex=male,sex=males"
    "|afebrile,febrile|hypotension,hypertension|CD4+,CD4-|vitamin a,vitamin c".split("|"),
)
def test_spellings_not_suggested(pair):
    assert similar_spellings(pair.split(","), [1, 20]) == []


def test_suggestions_can_be_used_together(tmp_path):
    rng = random.Random(0)
    names = sorted(
        {
            "".join(rng.choices(letters, k=rng.randint(2, 9)))
            for letters in ["炒生地黄肉不", "abAs ,."] * 2000
        }
    )
    names = [name for name in names if name == name.strip()]
    pairs = similar_spellings(names, [rng.randint(1, 50) for _ in names])
    assert not {other for other, _ in pairs} & {standard for _, standard in pairs}
    (tmp_path / "s.txt").write_text("".join(f"{a} = {b}\n" for a, b in pairs), encoding="utf-8")
    meant = {names[0] for names in read_synonyms(tmp_path / "s.txt").values()}
    assert meant == {standard for _, standard in pairs}


def test_classical_terms_that_are_run_together_are_taken_apart(write):
    text = "药名,五味,归经,功效\n桂枝,辛甘,心肺膀胱,发汗解肌\n白芍,苦微酸,入肝脾大肠三经,养血调经\n"
    found = ff.inspect(ff.read(["桂枝、白芍", "桂枝"], properties=Path(write(text))))

    def counts(name):
        return dict(found.to_frame(f"property_{name}").iloc[:, :2].to_numpy().tolist())

    assert counts("五味") == {"辛": 2, "甘": 2, "苦": 1, "微酸": 1}
    assert counts("归经") == {"心": 2, "肺": 2, "膀胱": 2, "肝": 1, "脾": 1, "大肠": 1}
    assert counts("功效") == {"发汗解肌": 2, "养血调经": 1}
