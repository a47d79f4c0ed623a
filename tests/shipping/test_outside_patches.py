"""`evolve --patches`, and what is kept from, or recorded about, whoever writes them."""

import json

import pytest

from skillgrow.project.host import PLUGIN_SKILL, quoted_in, without_plugin_work
from skillgrow.records import Case, Change, Report, Step, Trajectory
from skillgrow.report.blind import blinded, named_cases
from skillgrow.wording import joined, phrase
from tests.core.kit import FUNCTIONS, HEADER, WORDS, append, make_project
from tests.model_server import ModelServer

HELD = ("held0", "held1", "held2")


@pytest.fixture
def skill(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    folder = make_project(tmp_path)
    cases = [{"id": f"t{n}", "input": f"{word} #{n}", "split": "train"} for n, word in enumerate(WORDS)]
    cases += [{"id": f"held{n}", "input": f"{w} #secret{n}", "split": "holdout"} for n, w in enumerate(WORDS)]
    write_cases(tmp_path, [case | {"expected": "yes"} for case in cases])
    (tmp_path / "patches.json").write_text(json.dumps([append(word) for word in (*WORDS, "idle")]))
    return folder


def write_cases(root, cases):
    (root / "replay_cases/words/cases.yaml").write_text(json.dumps(cases))


def ledger(root):
    return json.loads((root / "replay_cases/words.splits.json").read_text())


def exposed_by_patches(cli, root, *options):
    done = cli("evolve", "words", "--patches", "patches.json", "--dry-run", *options)
    assert done.code == 0, done.err
    return ledger(root)["exposed"]


def test_the_patches_are_searched_and_no_view_on_the_way_holds_a_held_out_case(cli, skill, monkeypatch):
    monkeypatch.setenv("SKILLGROW_AGENT", "1")
    views = [
        cli("diagnose", "words", "--json"),
        cli("evolve", "words", "--patches", "patches.json", "--json"),
        cli("show", "--blind"),
        cli("show", "--blind", "--markdown"),
        cli("prove", "words", "v2", "--blind", "--json"),
        cli("revise", "words", "v2", "--drop", "1", "--blind", "--json"),
        cli("compare", "words", "v1", "v2", "--blind", "--json"),
    ]
    for view in views:
        assert view.code == 0, view.err
        assert not [word for word in (*HELD, "secret") if word in view.out + view.err]
    report = views[1].json
    assert (report["verdict"], report["holdout"]["gain"]) == ("accepted", 1)
    assert "+alpha" in report["diff"] and "idle" not in report["diff"]
    assert {change["case"] for change in report["changes"]} == {"t0", "t1", "t2"}
    assert any("written outside this run" in caution for caution in report["cautions"])
    assert (skill / "SKILL.md").read_text() == HEADER
    assert exposed_by_patches(cli, skill.parents[1]) == []
    assert "held0" in cli("show", report["run"]).out
    assert exposed_by_patches(cli, skill.parents[1]) == list(HELD)


@pytest.mark.parametrize(
    ("command", "exposed"),
    [
        ("cases list words", HELD),
        ("replay words", HELD),
        ("compare words live edited", HELD),
        ("evolve words", HELD),
        ("correct words held1", ["held1"]),
    ],
)
def test_what_an_agent_was_shown_is_exposed_only_once_it_brings_patches(
    cli, skill, tmp_path, monkeypatch, command, exposed
):
    (tmp_path / "edited").mkdir()
    (tmp_path / "edited/SKILL.md").write_text(HEADER + "alpha\n")
    monkeypatch.setenv("CLAUDECODE", "1")
    cli(*command.split())
    assert list(ledger(tmp_path)["contents"].values()).count("holdout") == 3
    assert exposed_by_patches(cli, tmp_path) == list(exposed)
    assert list(ledger(tmp_path)["contents"].values()).count("holdout") == 3 - len(exposed)


def test_a_person_may_read_every_case_and_the_author_may_admit_to_some(cli, skill, tmp_path):
    cli("cases", "list", "words")
    assert exposed_by_patches(cli, tmp_path) == []
    assert exposed_by_patches(cli, tmp_path, "--seen", "held2") == ["held2"]
    assert exposed_by_patches(cli, tmp_path, "--seen", "all") == list(HELD)
    mistyped = cli("evolve", "words", "--patches", "patches.json", "--seen", "held")
    assert mistyped.code == 2 and "held0" not in mistyped.err


def test_a_case_from_a_transcript_or_in_the_agents_own_is_exposed(cli, skill, tmp_path, monkeypatch):
    cases = json.loads((tmp_path / "replay_cases/words/cases.yaml").read_text())
    cases[3]["trace"] = "some-session"
    write_cases(tmp_path, cases)
    sessions = tmp_path / "home/.claude/projects/here"
    sessions.mkdir(parents=True)
    (sessions / "mine.jsonl").write_text(json.dumps({"content": "7\tinput: 'Beta #secret1'"}) + '\n{"cut')
    (sessions / "other.jsonl").write_text(json.dumps({"content": "gamma #secret2"}))
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "mine")
    assert exposed_by_patches(cli, tmp_path) == ["held0", "held1"]


@pytest.mark.parametrize(("message", "exposed"), [("task.input", ["held1"]), ("'No quota'", [])])
def test_a_case_that_an_error_quoted_is_exposed(cli, skill, tmp_path, message, exposed):
    crash = f"    if 'secret1' in task.input:\n        raise ValueError({message})\n"
    (tmp_path / "parts.py").write_text(FUNCTIONS.replace('    print("chatter")\n', crash))
    assert cli("evolve", "words", "--patches", "patches.json").code == 3
    assert exposed_by_patches(cli, tmp_path) == exposed


def test_only_the_calling_session_loses_the_plugins_work(monkeypatch):
    said = [("user", None), ("tool", "words"), ("tool", PLUGIN_SKILL), ("tool", "words")]
    said += [("system", PLUGIN_SKILL), ("user", PLUGIN_SKILL), ("tool", "words")]
    steps = [Step(kind=kind, skill=name, position=n) for n, (kind, name) in enumerate(said)]
    trace = Trajectory(id="t", format="claude-session", session="mine", steps=steps)
    assert without_plugin_work(trace) == trace
    monkeypatch.setenv("CODEX_THREAD_ID", "mine")
    assert [step.position for step in without_plugin_work(trace).steps] == [0, 1, 2, 3, 5]


def test_a_wrapped_quote_is_found_and_a_shared_template_is_not():
    template = "Read the ticket below and name the team that should take it. "
    read = Case(id="read", input=template + "My card was charged twice for the same order last Tuesday night")
    unread = Case(id="unread", input={"ticket": template + "The app hangs at start"})
    text = f"1\t{template}My card was charged twice for the same order\n2\tlast Tuesday night"
    assert quoted_in([{"output": json.dumps(text)}], [read, unread], [template + "Hello"]) == [read]


@pytest.mark.parametrize("blind", [True, False])
def test_drafts_are_noted_unless_they_are_kept_from_the_agent(cli, skill, tmp_path, monkeypatch, blind):
    monkeypatch.setenv("SKILLGROW_AGENT", "1")
    draft = {"name": "unusual", "kind": "task", "prompt": "An unusual word", "checks": ["It says no."]}
    with ModelServer(lambda request: {"cases": [draft | {"files": []}]}) as server:
        options = ["--model", "scripted", "--base-url", server.url, *(["--blind"] if blind else [])]
        done = cli("cases", "suggest", "words", "--count", "1", *options)
    assert done.code == 0, done.err
    assert ("unusual" in done.out) != blind
    assert list(ledger(tmp_path)["shown"].values()) == ([] if blind else ["unusual"])


def test_a_reason_does_not_name_a_held_out_case_or_its_check():
    def report(case, split):
        harm = phrase("But it {costs}, such as {check} in {case}.", costs="breaks", check="vat", case=case)
        change = Change(case=case, split=split, check="vat", kind="broken", before=1, after=0, expected=19)
        found = {"reason": joined(["Fine.", harm]), "changes": [change], "worse": [case]}
        return Report(run="r", skill="s", baseline="v1", verdict="rejected", **found)

    assert blinded(report("open", "train"), {"open"}) == report("open", "train")
    held = report("hidden", "holdout")
    text = blinded(held, {"open"}).model_dump_json()
    assert "Fine. But it breaks" in text and not [word for word in ("hidden", "vat", "19") if word in text]
    assert named_cases(held.model_copy(update={"changes": (), "worse": ()})) == {"hidden"}
    assert "hidden" not in blinded(held.model_copy(update={"reason": "It breaks hidden."}), set()).reason


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", "no list of patches"),
        ('[{"reason": "x", "edits": []}]', "patch 1: it has no edits"),
        (json.dumps([append("a"), {"reasons": "x", "edits": []}]), 'patch 2: unknown key "reasons"'),
        ('[{"reason": ', "not valid JSON"),
    ],
)
def test_a_bad_file_of_patches_is_refused_before_anything_runs(cli, skill, tmp_path, text, message):
    (tmp_path / "patches.json").write_text(text)
    done = cli("evolve", "words", "--patches", "patches.json")
    assert done.code == 2 and message in done.err and "chatter" not in done.out
