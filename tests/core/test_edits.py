import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgrow.patch.apply import Refused, apply_edit
from skillgrow.patch.rules import parse_rules
from skillgrow.records import Patch
from skillgrow.skill import Tree

RULES = """\
# Labels, by item.
labels:
    revenue:   # the top line
    -   'Net sales'
    -   Turnover  # British

    # None yet.
    cost: []  # soon
    tax: [Tax,  税]
limit: 0.10   # a share
notes:
"""


def edited(content, path="r.yaml", **edit):
    data = content if isinstance(content, bytes) else content.encode()
    [typed] = Patch(reason="", edits=[{"path": path, **edit}]).edits
    result = apply_edit(Tree({}).with_file(path, data), typed).entries[path].data
    return result if isinstance(content, bytes) else result.decode()


@pytest.mark.parametrize(
    ("op", "pointer", "value", "old", "new"),
    [
        ("add", "/labels/revenue", "营业收入", "# British\n", "# British\n    - 营业收入\n"),
        ("add", "/labels/revenue/-", "a: b", "# British\n", "# British\n    - 'a: b'\n"),
        ("add", "/labels/revenue/1", "Sales", "    -   Turnover", "    - Sales\n    -   Turnover"),
        ("add", "/labels/cost", "Cost", "cost: []  # soon\n", "cost:  # soon\n      - Cost\n"),
        ("add", "/labels/tax", "a, b", "税]", "税, 'a, b']"),
        ("add", "/labels/rd/-", "R&D", "税]\n", "税]\n    rd:\n      - R&D\n"),
        ("add", "/notes", "First", "notes:\n", "notes:\n  - First\n"),
        ("set", "/limit", 0.25, "0.10", "0.25"),
        ("set", "/a/b", "1", "notes:\n", "notes:\na:\n  b: '1'\n"),
        ("set", "/labels/tax", ["x"], "[Tax,  税]", "[x]"),
        ("remove", "/labels/revenue", "Net sales", "    -   'Net sales'\n", ""),
        ("remove", "/labels/tax/1", None, ",  税", ""),
        ("remove", "/limit", None, "limit: 0.10   # a share\n", ""),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_rule_edit_changes_nothing_else(op, pointer, value, old, new, newline):
    result = edited(RULES.replace("\n", newline), op=op, pointer=pointer, value=value)
    assert result == RULES.replace(old, new).replace("\n", newline)


def test_json_keeps_its_layout():
    text = '{\n\t"a": [\n\t\t1\n\t],\n\t"b": {}\n}\n'
    assert edited(text, "r.json", op="add", pointer="/a", value="二") == text.replace("1", '1,\n\t\t"二"')
    assert edited(text, "r.json", op="set", pointer="/b/c", value=None) == text.replace("{}", '{"c": null}')


def test_a_file_of_comments_can_gain_its_first_rule():
    assert edited("# Empty.\n", op="set", pointer="/a", value=[1]) == "# Empty.\na:\n  - 1\n"


def test_a_value_shared_through_an_alias_is_refused():
    with pytest.raises(Refused, match="alias"):
        edited("a: &x [1]\nb: *x\n", op="add", pointer="/a", value=2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_text_edits_keep_the_encoding_and_line_ends(encoding):
    original = "第一行\r\n第二行".encode(encoding)
    assert edited(original, "a.md", op="append", text="三\n四") == "第一行\r\n第二行\r\n三\r\n四\r\n".encode(
        encoding
    )
    assert edited(original, "a.md", op="replace", old="一行\n第二", new="末") == "第末行".encode(encoding)


SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(max_size=6)
    | st.sampled_from(["no", "- a", "#", "1e3"])
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text("ab: ", max_size=3), inner, max_size=2)
    ),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    VALUES,
    st.sampled_from(["/limit", "/notes", "/labels/revenue", "/labels/tax/0", "/labels/revenue/0", "/new"]),
)
def test_any_value_can_be_set_anywhere(value, pointer):
    found = parse_rules(edited(RULES, op="set", pointer=pointer, value=value), "r.yaml")
    for part in pointer.split("/")[1:]:
        found = found[int(part) if part.isdigit() else part]
    assert json.dumps(found, sort_keys=True) == json.dumps(value, sort_keys=True)
