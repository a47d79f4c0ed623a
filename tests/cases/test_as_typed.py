"""A case means what its author typed, and nothing is dropped in silence."""

import csv
import datetime

import pytest

from skillgrow.cases import load_cases
from skillgrow.files.text import decode
from tests.cases.files import workbook, write

HEADER = ("id", "input", "expected")


@pytest.mark.parametrize(
    ("typed", "right", "wrong"),
    [
        ("expected: 007", "007", "7"),
        ("expected: 0x1F", "0x1F", "31"),
        ("expected: NO", "NO", "false"),
        ("expected: 3.10", "3.10", "3.1"),
        ("expected: 12e3", "12e3", "12000"),
        ("expected: 12.50", 12.5, 12.51),
        ("expected: 2025-01-15 10:30:00", "2025-01-15 10:30:00", "2025-01-15T10:30:00"),
        ("expected: {zip: 02134}", '{"zip": "02134"}', '{"zip": 2134}'),
        ("expected: {version: 3.10}", '{"version": "3.10"}', '{"version": "3.1"}'),
        ("expected: {total: 12.50}", '{"total": 12.5}', '{"total": 12}'),
        ("expected: {count: '7'}", '{"count": "7"}', '{"count": 7}'),
        ("checks: {contains: 3.10}", "Python 3.10", "Python 3.12"),
        ("checks: {contains: [True, 1_000]}", "True 1_000", "true 1000"),
        ("checks: {equals: 1.10, path: $.v}", '{"v": "1.10"}', '{"v": "1.1"}'),
        ("checks: {number: 0.30, tolerance: 0.010, weight: 2.0}", "0.305", "0.32"),
        ("checks: {json_schema: {minimum: 0.10}}", "0.2", "0.05"),
    ],
)
def test_a_yaml_value_is_graded_as_typed(tmp_path, passes, typed, right, wrong):
    [case] = load_cases(write(tmp_path, {"c.yaml": f"input: x\n{typed}\n"})).cases
    assert (passes(case, right), passes(case, wrong)) == ([True], [False])


def test_names_and_inputs_keep_their_spelling_while_data_keeps_its_numbers(tmp_path):
    text = (
        "{id: 1.10, group: 01, input: 1.50}\n---\n{id: 1.1, input: {price: 1.50}, expected: 2.50, tags: 2024}"
    )
    first, second = load_cases(write(tmp_path, {"c.yaml": text})).cases
    assert (first.id, first.group, first.input) == ("1.10", "01", "1.50")
    assert (second.id, second.input, second.expected, second.tags) == ("1.1", {"price": 1.5}, 2.5, ("2024",))


@pytest.mark.parametrize(
    ("cell", "shown"),
    [
        ((0.125, "0.00%"), "12.50%"),
        ((2134, "00000"), "02134"),
        ((1234.5, '"$"#,##0.00'), "$1,234.50"),
        ((datetime.datetime(2025, 1, 15), "dd/mm/yyyy"), "15/01/2025"),
        ((datetime.time(9, 5), "hh:mm"), "09:05"),
        ((datetime.timedelta(hours=30), "[h]:mm"), "30:00"),
        (4006381333931, "4006381333931"),
        (0.1 + 0.2, "0.3"),
    ],
)
def test_a_workbook_cell_is_what_it_shows(tmp_path, cell, shown):
    found = load_cases(workbook(tmp_path / "c.xlsx", {"Cases": [HEADER, ("a", "x", cell)]}))
    assert (found.cases[0].expected, found.warnings) == (shown, ())


def test_every_sheet_is_read_or_named(tmp_path):
    sheets = {
        "Notes": [("Ask Li",)],
        "Billing": [HEADER, ("a", "x", "yes"), ("b", "y"), ("c", "=A1", "no")],
        "Refunds": [HEADER[1:], ("z", (datetime.datetime(2025, 1, 15), "mm-dd-yy"))],
        "Empty": [],
    }
    sheets = {name: sheets[name] for name in ("Billing", "Notes", "Refunds", "Empty")}
    found = load_cases(workbook(tmp_path / "c.xlsx", sheets, merged=["C2:C3"]))
    assert {c.id: c.expected for c in found.cases} == {"a": "yes", "b": "yes", "c-Refunds-1": "2025-01-15"}
    assert 'sheet "Billing", row 4: the formula in B4' in found.unreadable[0].message
    assert len(found.warnings) == 2 and '"Notes"' in found.warnings[0] and "region" in found.warnings[1]


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize(
    "text", ["a; b\n" * 9 + "c", "| x | y |\n" * 300 + "z", 'say "hi", ' * 30_000 + "."], ids=len
)
def test_a_cell_may_hold_many_lines_or_a_long_document(tmp_path, delimiter, text):
    with (tmp_path / "c.csv").open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([HEADER, ("long", text, "x"), ("short", "y", "z")])
    assert [case.input for case in load_cases(tmp_path).cases] == [text, "y"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.csv", 'input,expected\na,"b\nc,d\n', "row 2: a quote opens here"),
        ("c.csv", "input,expected,Expected\na,b,c\n", 'two columns are headed "expected"'),
        ("c.json", '{"input": "a", "expected": "b", "expected": "c"}', '"expected" occurs twice'),
        ("c.json", '{"input": "cut \\ud83d", "expected": "b"}', "half of a character"),
        ("c.yaml", "- id:\xa0a\n  input: b\n", "no-break space"),
        ("c.yaml", "cases:\n\t- input: b\n", "with tabs"),
        ("c.ods", "", "Save it as .xlsx"),
    ],
)
def test_what_would_lose_a_value_is_refused(tmp_path, name, text, message):
    found = load_cases(write(tmp_path, {name: text}))
    assert not found.cases and message in found.unreadable[0].message


def test_a_column_named_after_a_check_is_one(tmp_path, passes):
    [case] = load_cases(write(tmp_path, {"c.csv": "Prompt,expected,Contains\nx,a b,c\n"})).cases
    assert passes(case, "a b") == [True, False]


def test_subfolders_and_links_are_read_and_inputs_are_not(tmp_path):
    files = {
        "cases/top.yaml": "{id: top, files: data/used.csv, expected: x}",
        "cases/data/used.csv": "input,expected\nnot,a case\n",
        "cases/data/stray.csv": "day,amount\n1,2\n",
        "cases/march/c.csv": "id,input,expected\nbelow,a,b\n",
        "elsewhere/c.jsonl": '{"id": "linked", "input": "a", "expected": "b"}',
    }
    folder = write(tmp_path, files) / "cases"
    for name, target in {"shared": "../elsewhere", "loop": ".", "gone": "../nowhere"}.items():
        (folder / name).symlink_to(target)
    found = load_cases(folder)
    assert [case.id for case in found.cases] == ["below", "linked", "top"]
    assert [bad.id for bad in found.unreadable] == ["gone"]
    assert len(found.warnings) == 1 and "stray.csv" in found.warnings[0]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("营业收入有误", "gbk"),
        ("發票金額有誤", "big5"),
        ("it’s 5 € à Zürich", "cp1252"),
        ("\x1b[31mred\x1b[0m\x08\x1a", "utf-8"),
    ],
)
@pytest.mark.parametrize("rows", [0, 30_000])
def test_a_few_words_among_much_ascii_are_decoded(tmp_path, text, encoding, rows):
    whole = "c1,look at this order,billing\n" * rows + f"c2,{text},billing\n" + "c3,and this,account\n" * rows
    assert decode(whole.encode(encoding), tmp_path)[0] == whole


@pytest.mark.parametrize("text", ["", "\n", "a", "{}"])
def test_ascii_is_utf8_so_that_an_edit_may_add_any_character(tmp_path, text):
    assert decode(text.encode(), tmp_path) == (text, "utf-8")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.json", '// Ours\n[{"input": "a // b,]", /* why */ "expected": "x",},]'),
        ("c.jsonl", '[\n  {"input": "a // b,]",\n   "expected": "x"}\n]'),
        ("c.yaml", '```yaml\ninput: "a // b,]"\nexpected: x\n```\n'),
        ("c.csv", '```csv\ninput,expected\n"a // b,]",x\n```'),
    ],
)
def test_what_editors_and_chats_add_is_not_refused(tmp_path, name, text):
    found = load_cases(write(tmp_path, {name: text}))
    assert ([(c.input, c.expected) for c in found.cases], found.unreadable) == ([("a // b,]", "x")], ())
