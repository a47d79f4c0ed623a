import json
import posixpath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgrow.config.project import PatchConfig
from skillgrow.patch.apply import Refused
from skillgrow.patch.guard import Guard
from skillgrow.records import Case, Patch, Rejection
from skillgrow.skill import Entry, Tree, parse_skill

SKILL = (
    "---\nname: demo\ndescription: A demo.\nallowed-tools: Read\nmetadata:\n  skillgrow-scenario: one\n---\n"
    "See [the guide](guide.md) and [outside](../outside.md).\nTwice. Twice.\n"
)
SCHEMA = {"properties": {"labels": {"type": "array", "items": {"type": "string"}}}}
PASSAGE = (
    "the quarterly invoice was charged twice to a card that had been cancelled in the spring of last year"
)
TRAIN = [Case(id="acme-2023-10k", input=PASSAGE, expected={"Total net sales": "394328000000", "year": 2023})]


def baseline():
    tree = Tree({})
    files = {
        "SKILL.md": SKILL,
        "guide.md": "Guide.\n",
        "other.md": "Other.\n",
        "rules/labels.yaml": "labels:\n  - one\n",
        "schemas/labels.schema.json": json.dumps(SCHEMA),
        "gates/policy.yaml": "strict: true\n",
        "scripts/run.py": "print()\n",
        "references/notes.md": "Notes.\n",
    }
    for path, text in files.items():
        tree = tree.with_file(path, text.encode())
    links = {
        "references/out": Entry("link", 0o777, b"/tmp"),
        "rules/link.yaml": Entry("link", 0o777, b"../x"),
    }
    return Tree({**tree.entries, **links})


def admit(*edits, allow=(), **options):
    tree = baseline()
    guard = Guard(tree, parse_skill(SKILL, "demo"), PatchConfig(allow=allow), train=TRAIN, **options)
    return guard.admit(tree, Patch(reason="", edits=edits))


def append(text="More.", path="SKILL.md"):
    return {"op": "append", "path": path, "text": text}


def create(path, text="New."):
    return {"op": "create", "path": path, "text": text}


def replace(old, new):
    return {"op": "replace", "path": "SKILL.md", "old": old, "new": new}


def add(value, pointer="/labels"):
    return {"op": "add", "path": "rules/labels.yaml", "pointer": pointer, "value": value}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (append(path="other.md"), "not in the whitelist.*\n.*patch.allow"),
        (append(path="scripts/run.py"), "not in the whitelist"),
        (create("../outside.md"), "relative to the skill"),
        (create("rules/../scripts/new.py"), "relative to the skill"),
        (create("/etc/new.md"), "relative to the skill"),
        (create("rules\\..\\x.md"), "reads? specially"),
        (create("references/.git/config"), "another tool"),
        (create("references/out/new.md"), "through the link"),
        (append(path="rules/link.yaml"), "through the link"),
        (create("skill.md"), "letter case"),
        (create("references/NOTES.md"), "letter case"),
        (create("references/notes.md/inside.md"), "as a folder"),
        (create("references/notes.md"), "exists already"),
        (append(path="references/none.md"), "no such file"),
        (create("rules/helper.py"), "real sandbox"),
        (replace("Never there", "x"), "anchor.*missing"),
        (replace("Twice.", "x"), "anchor.*ambiguous"),
        (add(3), "fails its schema"),
        (append("labels: [", "rules/labels.yaml"), "not valid YAML"),
        (add("x", "/labels/7/deep"), "no place for this add"),
        (replace("description: A demo.\n", ""), "new lint error"),
        (replace("name: demo", "name: other"), "skill's name"),
        (replace("scenario: one", "scenario: two"), "skill's scenario"),
        (replace("allowed-tools: Read", "allowed-tools: Read Bash"), "allowed-tools"),
        (append("word " * 5000), "past the cap.*\n.*max_growth"),
        (append("For acme-2023-10k, use row 3."), "id of the train case"),
        (append("Revenue is 394,328 million."), "amount 394,328"),
        (add("394328000000"), "amount"),
        (append(f"If you read: {PASSAGE.upper()}!"), "long passage"),
        (append("a\0b"), "not text"),
        (replace("See", "See"), "no change"),
        (add("one"), "no change"),
    ],
)
def test_refusals_name_their_cause(edit, cause):
    with pytest.raises(Refused, match=cause):
        admit(edit)


@pytest.mark.parametrize(
    "path", ["schemas/labels.schema.json", "gates/policy.yaml", "Gates/x.md", "evals/e.json"]
)
def test_what_grades_the_skill_is_never_writable(path):
    with pytest.raises(Refused, match="never writable"):
        admit(create(path), allow=("**",))


def test_a_patch_cannot_widen_the_whitelist_by_linking():
    with pytest.raises(Refused, match="not in the whitelist"):
        admit(append("[x](other.md)"), append(path="other.md"))


def test_a_rejected_patch_is_refused():
    rejection = Rejection(patch=Patch(reason="Other words.", edits=[append()]), why="it did harm")
    with pytest.raises(Refused, match=r"already rejected.*it did harm"):
        admit(append(), rejected=[rejection])


def test_scripts_need_both_the_whitelist_and_a_sandbox():
    with pytest.raises(Refused, match="allow_unsandboxed"):
        admit(append("print(1)", "scripts/run.py"), allow=("scripts/**",))
    tree = admit(append("print(1)", "scripts/run.py"), allow=("scripts/**",), code_may_run=True)
    assert tree.text("scripts/run.py") == "print()\nprint(1)\n"


def test_labels_years_and_linked_files_pass():
    tree = admit(
        add("Total net sales"),
        append("Since 2023, read Total net sales.", "guide.md"),
        create("rules/a/b.md"),
    )
    assert baseline().changed(tree) == ["guide.md", "rules/a", "rules/a/b.md", "rules/labels.yaml"]


PIECES = [
    "..",
    ".",
    "",
    "rules",
    "RULES",
    "references",
    "out",
    "scripts",
    "schemas",
    "gates",
    "SKILL.md",
    "skill.md",
]
PIECES += [
    "a.md",
    "run.py",
    "labels.yaml",
    "link.yaml",
    "guide.md",
    "other.md",
    "ｒｕｌｅｓ",
    "a\\..",
    "C:",
    "~",
    "a.md ",
]
PATHS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), min_size=1, max_size=4).map("/".join)
PATHS |= PATHS.map(lambda path: f"references/{path}.md")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.builds(append, path=PATHS) | st.builds(create, PATHS), min_size=1, max_size=2))
def test_no_patch_writes_outside_the_whitelist(edits):
    try:
        tree = admit(*edits)
    except Refused:
        return
    for path in baseline().changed(tree):
        assert posixpath.normpath(path) == path
        assert path in ("SKILL.md", "guide.md") or path.startswith(("rules/", "references/"))
        assert not f"{path}/".startswith(("references/out/", "rules/link.yaml/"))
