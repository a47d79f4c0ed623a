"""`revise`, `prove`, `--goal shorter`, and the memory of what people turned down."""

import shlex

import pytest

from skillgrow import Case, evolve
from tests.core.kit import HEADER, evolve_words, knows, make_project, make_skill, offering, word_cases


@pytest.fixture
def evolved(cli, tmp_path):
    folder = make_project(tmp_path)
    assert cli("evolve", "words", "--json").json["version"] == "v2"
    return folder / "SKILL.md"


def added(report):
    return [line[1:] for line in report["diff"].splitlines() if line[0] == "+" and line[1] != "+"]


def test_revise_drops_and_rewords_and_measures_the_rest(cli, evolved):
    assert "3   Learn gamma" in cli("show").out
    report = cli("revise", "words", "v2", "--drop", 2, "--reword", "3=gamma, too", "--json").json
    assert (report["verdict"], report["version"], added(report)) == (
        "accepted",
        "v3",
        ["alpha", "gamma, too"],
    )
    assert added(cli("revise", "words", "v2", "--drop", 1, 3, "--json").json) == ["beta"]
    assert evolved.read_text() == HEADER


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("v2", "--drop", 4), "no edit 4"),
        (("v2", "--drop", 1, 2, 3), "every edit"),
        (("v1", "--drop", 1), "not made"),
    ],
)
def test_revise_names_what_is_wrong(cli, evolved, arguments, cause):
    done = cli("revise", "words", *arguments)
    assert done.code == 2 and cause in done.err


def test_a_dropped_edit_is_not_proposed_again(cli, evolved):
    cli("revise", "words", "v2", "--drop", 2, "--apply")
    again = cli("evolve", "words", "--json").json
    assert (again["verdict"], again["turned_down"][0]["action"]) == ("no_change", "dropped")


def test_a_rejected_change_stays_out_after_a_hand_edit_until_the_rejection_is_undone(cli, evolved):
    cli("reject", "words", "v2", "--note", "Not these words.")
    evolved.write_text(HEADER + "By hand.\n")
    shown = cli("evolve", "words").out
    assert "no change" in shown and "repeat v2" in shown and "Not these words." in shown
    cli("reject", "words", "v2", "--undo")
    assert cli("evolve", "words", "--json").json["verdict"] == "accepted"


def test_a_rolled_back_change_is_left_out_with_its_note(cli, evolved):
    cli("apply", "words")
    cli("rollback", "words", "--note", "Broke production.")
    report = cli("evolve", "words", "--json").json
    assert report["turned_down"] == [{"version": "v2", "action": "rolled_back", "note": "Broke production."}]
    assert report["version"] is None


def test_a_change_is_known_by_what_it_does(cli, tmp_path):
    rule = "When a ticket asks about alpha in any form, answer that we know the word."
    evolve_words(tmp_path, proposer=offering(f"{rule} Thanks."), deterministic=True)
    cli("reject", "words", "v2")
    variants = (f"- **{rule.upper()}**", rule.replace("ticket", "message"), "beta")
    report = evolve_words(tmp_path, proposer=offering(*variants), deterministic=True).report
    assert [trial.outcome for trial in report.trials] == ["kept", "refused", "refused"]


def test_a_later_rejection_by_the_gate_withdraws_an_acceptance(cli, tmp_path):
    def runner(skill, task):
        return knows(skill, task) if task.id != "vital" else "alpha" not in (skill / "SKILL.md").read_text()

    vital = Case(id="vital", input="x", expected=True, critical=True, split="holdout")
    assert evolve_words(tmp_path, runner=runner, deterministic=True).verdict == "accepted"
    assert evolve_words(tmp_path, [*word_cases(), vital], runner, deterministic=True).verdict == "rejected"
    assert cli("apply", "words").code == 2


def test_the_reported_command_settles_an_unproven_version(cli, tmp_path):
    make_project(tmp_path, cases=30)
    config = tmp_path / "skillgrow.toml"
    config.write_text(config.read_text().replace(", deterministic = true", ""))
    first = cli("evolve", "words", "--budget", 16, "--json").json
    assert first["verdict"] == "needs_review" and first["next"].startswith(
        "skillgrow prove words v2 --budget"
    )
    settled = cli(*shlex.split(first["next"])[1:], "--json").json
    assert (settled["verdict"], settled["version"]) == ("accepted", "v2")
    assert cli("history", "words", "--json").json["versions"][1]["verdict"] == "accepted"


LONG = """
# Words

Greet the user warmly.

## Known
- alpha
- a remark that nothing needs
- beta

## History
This skill was written long ago.

This skill was written long ago.

```
gamma
```
"""


@pytest.mark.parametrize(
    ("options", "verdict"),
    [({"deterministic": True}, "accepted"), ({"budget": 300}, "accepted"), ({"budget": 80}, "needs_review")],
)
def test_shorter_removes_what_no_case_needs(tmp_path, options, verdict):
    folder = make_skill(tmp_path, HEADER + LONG + "\n## Credits\nThanks to all.\n")
    result = evolve(folder, word_cases(12), runner=knows, root=tmp_path, goal="shorter", **options)
    body = (result.skill_dir / "SKILL.md").read_text().split("---\n")[2]
    assert " ".join(body.split()) == "# Words ## Known - alpha - beta ## History ``` gamma ```"
    assert result.verdict == verdict
    assert options.get("deterministic") or "less than 10 points" in result.report.reason


def test_shorter_is_not_accepted_when_a_held_out_case_needed_a_passage(tmp_path):
    folder = make_skill(tmp_path, HEADER + "\n- alpha\n- beta\n")
    cases = [Case(id=f"c{n}", input=f"alpha #{n}", expected="yes", split="train") for n in range(4)]
    cases += [Case(id=f"h{n}", input=f"beta #{n}", expected="yes", split="holdout") for n in range(3)]
    assert evolve(folder, cases, runner=knows, root=tmp_path, goal="shorter").verdict == "rejected"
