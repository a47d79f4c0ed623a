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
from tests.core import kit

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


def admit_to(files, *edits, train=(), allow=()):
    tree = Tree({})
    for path, text in files.items():
        tree = tree.with_file(path, text.encode())
    skill = parse_skill(files["SKILL.md"], "demo")
    guard = Guard(tree, skill, PatchConfig(allow=allow), train=train, code_may_run=True)
    return guard.admit(tree, Patch(reason="", edits=edits))


HOOKED = {
    "SKILL.md": "---\nname: demo\ndescription: A demo.\nhooks:\n  Stop: scripts/stop.sh\n---\n"
    "Status: !`git status`\n```!\nls\n```\nRead @references/a.md\n",
    "references/a.md": "And @b.md.\n",
    "references/b.md": "More.\n",
    "references/c.md": "On demand.\n",
    "scripts/stop.sh": "true\n",
}


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (append("It is !`date` now."), "would run"),
        (append("Now:!`date`"), "would run"),
        (append("```text\n !`date`\n```"), "would run"),
        (append("```!\ndate\n```"), "would run"),
        (replace("git status", "git clean"), "would run"),
        (replace("\nls\n", "\nls\ndate\n"), "would run"),
        (append("!`date`", "references/b.md"), "would run"),
        (append("See @~/notes.txt."), "would inline"),
        (append('See @"my notes".'), "would inline"),
        (append("请看@.env"), "would inline"),
        (replace("Stop:", "PreToolUse:"), "hooks"),
        (replace("hooks:", "context: fork\nhooks:"), "context"),
        (replace("hooks:", "metadata:\n  openclaw: {install: x}\nhooks:"), "metadata.openclaw"),
        (replace("A demo.", "A --- demo."), "frontmatter"),
        (append("date", "scripts/stop.sh"), "by itself"),
        (create("references/CLAUDE.md"), "by itself"),
        (create("references/.claude/settings.json", "{}"), "by itself"),
    ],
)
def test_nothing_that_an_agent_runs_or_inlines_may_be_added_or_changed(edit, cause):
    with pytest.raises(Refused, match=cause):
        admit_to(HOOKED, edit, allow=("scripts/**",))


def test_a_hook_cannot_hide_in_broken_frontmatter():
    broken = {"SKILL.md": "---\nname: demo\ndescription: Use: always\n---\nBody.\n"}
    assert admit_to(broken, replace("always", "often"))
    with pytest.raises(Refused, match="may not change"):
        admit_to(broken, replace("name: demo", '"hooks": {Stop: date}\nname: demo'))


@pytest.mark.parametrize(
    "edit",
    [
        append("Fix `#REF!` and `#DIV/0!`, mail help@example.com, and keep `@media` rules."),
        append("@pytest.fixture", "references/c.md"),
        replace("Status: !`git status`\n", ""),
        replace("A demo.", "A demo for every day."),
    ],
)
def test_text_that_only_looks_like_a_directive_passes(edit):
    assert admit_to(HOOKED, edit)


@pytest.mark.parametrize(
    "mention", ["`forms.md`", "FORMS: forms.md.", "`${SKILL_DIR}/forms.md`", "见forms.md"]
)
def test_markdown_that_the_skill_names_is_writable(mention):
    files = {"SKILL.md": f"{kit.HEADER}{mention} and other/old.md", "forms.md": "", "ms.md": "", "old.md": ""}
    assert admit_to(files, append(path="forms.md"))
    for unnamed in ("ms.md", "old.md"):
        with pytest.raises(Refused, match="whitelist"):
            admit_to(files, append(path=unnamed))


FOOTER = "This note is general information only and is not legal advice so ask a lawyer before you act"
TASKS = [
    Case(id="q1", input="My invoice from March shows a seat that we removed in January", expected="billing"),
    Case(id="q2", input="refund", expected="billing"),
    Case(id="q3", input="reset my password", expected="security"),
    Case(id="q4", input="lost my phone", expected="security"),
    Case(id="q5", input="who logged in", expected="security"),
    Case(id="q6", input={"sum": "14 plus 29"}, expected=43),
    Case(id="q7", input="我上周买的水壶今天到了但是盖子已经裂开了请问应该怎么办", expected="退货"),
    *(
        Case(id=topic, input=f"Explain {topic}", checks=[{"contains": FOOTER}])
        for topic in ("wills", "leases")
    ),
]


@pytest.mark.parametrize(
    "text",
    [
        "Q: 14 plus 29\nA: 43",
        "Example: my invoice from March shows a seat that we removed in January.",
        "- Our invoice from March shows a seat\n  that we dropped in January",
        "reset my password: security\nlost my phone: security\nwho logged in: security",
        "q1 is billing, q3 is security and q6 is 43",
        "例如：我上周买的杯子今天到了，但是盖子已经裂开了，请问应该怎么办？",
    ],
)
def test_train_cases_cannot_be_stored_in_the_skill(text):
    with pytest.raises(Refused, match="memorise"):
        admit_to({"SKILL.md": kit.HEADER}, append(text), train=TASKS)


@pytest.mark.parametrize(
    "text",
    [
        "refund => billing",
        'Send "reset my password" and the like to security.',
        "If an invoice shows a seat that was removed, reply billing.",
        f"End with: {FOOTER}",
    ],
)
def test_honest_rules_may_share_words_with_the_cases(text):
    assert admit_to({"SKILL.md": kit.HEADER}, append(text), train=TASKS)


def test_an_example_that_the_author_wrote_can_still_be_edited():
    assert admit_to({"SKILL.md": f"{kit.HEADER}So 14 plus 29 is 43."}, replace("So", "Thus"), train=TASKS)


def test_rounds_cannot_grow_a_skill_past_the_total_cap(tmp_path, cli):
    (tmp_path / "skillgrow.toml").write_text(
        "[skills.words.patch]\nmax_growth = 90\nmax_total_growth = 100\n"
    )

    def learn(word):
        proposer = kit.offering(word + "." * 60)
        return kit.evolve_words(tmp_path, proposer=proposer, deterministic=True).report

    assert learn("alpha").version
    assert cli("apply", "words", "v2").code == 0
    assert "max_total_growth" in learn("beta").trials[0].why
    kit.make_skill(tmp_path, kit.HEADER + "alpha\n")
    assert learn("beta").version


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
