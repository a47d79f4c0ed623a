import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgrow import Case, InputError
from skillgrow.cases import load_cases
from skillgrow.cases.identity import units_of
from skillgrow.cases.splits import Ledger
from skillgrow.files.documents import read_document
from skillgrow.files.tables import read_sheets, write_table

CLEAN = [("a", "发票金额有误", "billing"), ("b", "cannot log in", "account")]
FORMS = {
    "c.yaml": "cases:\n" + "".join(f"- {{id: {i}, input: {q}, expected: {a}}}\n" for i, q, a in CLEAN),
    "c.json": json.dumps(
        [dict(zip(("id", "input", "expected"), c, strict=True)) for c in CLEAN], ensure_ascii=False
    ),
    "c.jsonl": "\n\n".join(f'{{"id": "{i}", "input": "{q}", "expected": "{a}"}}' for i, q, a in CLEAN),
    "c.csv": "Our cases\n\nID;Input;Expected\n" + "".join(f"{i};{q};{a}\n;;\n" for i, q, a in CLEAN),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("name", FORMS)
def test_every_form_and_encoding_gives_the_same_cases(tmp_path, name, encoding):
    (tmp_path / name).write_bytes(FORMS[name].replace("\n", "\r\n").encode(encoding))
    found = load_cases(tmp_path)
    assert ([(c.id, c.input, c.expected) for c in found.cases], found.unreadable) == (CLEAN, ())


def test_western_text_is_not_taken_for_chinese(tmp_path):
    (tmp_path / "c.yaml").write_bytes("input: Société Générale à Zürich\n".encode("cp1252"))
    assert load_cases(tmp_path).cases[0].input == "Société Générale à Zürich"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": "x", "input": ', "line 2: this is not valid JSON"),
        ('{"id": "x", "expectd": 1}', 'Did you mean "expected"'),
        ('{"id": "x", "files": ["gone.pdf"]}', '"gone.pdf" is not in'),
        ('{"id": "x", "checks": [{"regex": "("}]}', "not a regular expression"),
        ('{"id": "x", "checks": [{"number": "many"}]}', "not a plain number"),
        ('{"id": "x", "checks": [{"json_schema": {"type": 3}}]}', "not a JSON Schema"),
        ('{"id": "x", "checks": [{"json_path": "$[["}]}', "not a JSONPath"),
        ('{"id": "x", "checks": [{"command": "rm -rf"}]}', "list of arguments"),
        ('{"id": "good"}', "used twice"),
        ("3", "not a case"),
    ],
)
def test_a_bad_case_is_named_and_the_rest_load(tmp_path, line, message):
    (tmp_path / "c.jsonl").write_text(f'{{"id": "good"}}\n{line}\n')
    found = load_cases(tmp_path)
    assert [case.id for case in found.cases] == ["good"]
    assert message in found.unreadable[0].message and "c.jsonl" in found.unreadable[0].message


def test_an_input_file_is_not_read_as_a_case(tmp_path):
    (tmp_path / "data.json").write_text('{"rows": []}')
    (tmp_path / "c.yaml").write_text("files: data.json\nexpected: 0\n")
    found = load_cases(tmp_path)
    assert (found.cases[0].files, found.unreadable) == ((tmp_path / "data.json",), ())


def test_evals_json_becomes_rubric_cases(tmp_path):
    (tmp_path / "evals").mkdir()
    (tmp_path / "evals" / "in.txt").write_text("x")
    evals = [
        {"id": 1, "prompt": "Do", "expected_output": "A chart", "files": ["evals/in.txt"]},
        {
            "id": 2,
            "prompt": "Do",
            "expected_output": "A chart",
            "assertions": ["Has axes", {"text": "Has a title"}],
        },
    ]
    (tmp_path / "evals" / "evals.json").write_text(json.dumps({"skill_name": "s", "evals": evals}))
    first, second = load_cases(tmp_path / "evals" / "evals.json").cases
    assert (first.id, first.files[0].name, first.checks[0].type, first.checks[0].value) == (
        "1",
        "in.txt",
        "rubric",
        "A chart",
    )
    assert [check.value for check in second.checks] == ["Has axes", "Has a title"]


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from([*Case.model_fields, "evals", "cases", "type", "regex", "assertions"]), inner
        )
    ),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    JSON.map(json.dumps).map(str.encode) | st.binary(max_size=30),
    st.sampled_from([".json", ".yaml", ".jsonl", ".csv"]),
)
def test_no_file_crashes_the_reader(tmp_path_factory, content, suffix):
    path = tmp_path_factory.getbasetemp() / f"fuzz{suffix}"
    path.write_bytes(content)
    assert all(path.name in bad.message for bad in load_cases(path).unreadable)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 40), min_size=1), st.lists(st.integers(0, 80)))
def test_adding_cases_never_moves_old_ones(first, later):
    def cases(groups):
        return [Case(id=f"c{n}", group=f"g{group}") for n, group in enumerate(groups)]

    before = Ledger().assigned(units_of(cases(first)), 1 / 3)
    after = before.assigned(units_of(cases(first + later)), 1 / 3)
    assert before.groups.items() <= after.groups.items()
    assert list(after.groups.values()).count("holdout") == round(len(after.groups) / 3)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [("a.yaml", BOMB, "aliases"), ("a.yaml", "[" * 99999, "nested"), ("a.json", "[" * 99999, "nested")],
    ids=["aliases", "deep-yaml", "deep-json"],
)
def test_hostile_documents_are_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_document(tmp_path / name)


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.yaml").open("wb") as file:
        file.truncate(17 << 20)
    with pytest.raises(InputError, match="over the limit of 16 MB"):
        read_document(tmp_path / "a.yaml")


@pytest.mark.parametrize(("name", "formula"), [("t.csv", "'=1+1"), ("t.xlsx", "=1+1")])
def test_a_formula_is_written_as_text(tmp_path, name, formula):
    write_table(tmp_path / name, ["a", "b"], [["=1+1", -5]])
    assert [str(cell) for cell in read_sheets(tmp_path / name)[0].rows[1]] == [formula, "-5"]


def test_a_tables_remarks_are_passed_over_and_its_footer_is_no_case(tmp_path):
    (tmp_path / "cases.csv").write_text("id,input,expected,Remarks\nt1,a,b,ask Li\nExported on Monday,,,\n")
    found = load_cases(tmp_path)
    assert found.cases == (Case(id="t1", input="a", expected="b"),)
    assert "row 3: this is not a case" in found.unreadable[0].message


@pytest.mark.parametrize("header", ["input,expected,critcal", "input,group,answer"])
def test_a_column_that_may_matter_is_not_passed_over(tmp_path, header):
    (tmp_path / "cases.csv").write_text(f"{header}\na,b,true\n")
    assert f'unknown key "{header.split(",")[-1]}"' in load_cases(tmp_path).unreadable[0].message
