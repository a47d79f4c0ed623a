"""A staged skill that has nothing to do with CPython: an incident review."""

import json

import pytest
from typer.testing import CliRunner

from skillgrow.cli.workflow import app
from skillgrow.errors import InputError
from skillgrow.records import Case, CaseResult, Failure, Output
from skillgrow.workflow import (
    Artifacts,
    WorkflowScorer,
    build_table,
    diagnose_gaps,
    load_workflow,
    stage_blocks,
)

WORKFLOW = """
parameters: {budget: 1}
stages:
  - {id: logs, evidence: ["logs/*.txt"]}
  - id: impact
    needs: [logs]
    facts: impact.json
    gates: [{name: users noticed, cause: no_incident, value: facts.error_percent, above: budget}]
  - id: cause
    title: Why?
    needs: [impact]
    judgement: cause.yaml
    gates:
      - {name: it is backed, value: judgement.verdict, cites: []}
      - {name: each has a kind, value: judgement.causes.*.kind, one_of: [code, config]}
  - id: review
    needs: [cause]
    evidence: [second-look.txt]
    judgement: review.yaml
    gates:
      - {name: a fresh look, cause: not_independent, separate_from: logs}
      - {name: all are fixed, cause: unfixed, value: cause.judgement.causes.*.id, within: judgement.fixed.*}
"""
CAUSES = "\ncauses: [{id: pool, kind: config}]"
RUN = {
    "logs/api.txt": "pool exhausted after 1,250 requests",
    "impact.json": '{"error_percent": 12.345, "lost": null, "paged": true}',
    "cause.yaml": "verdict: 12.3% [impact.error_percent] failed." + CAUSES,
    "second-look.txt": "replayed the traffic",
    "review.yaml": "fixed: [pool]",
}


@pytest.fixture
def skill(tmp_path):
    (tmp_path / "skill" / "gates").mkdir(parents=True)
    (tmp_path / "skill" / "gates" / "workflow.yaml").write_text(WORKFLOW)
    (tmp_path / "skill" / "SKILL.md").write_text("# Review\nSave the logs.\nThen state the cause.\n")
    return tmp_path / "skill"


def run_with(changes):
    return {name: text.encode() for name, text in (RUN | changes).items() if text is not None}


def rows(skill, changes):
    return {row.stage: row for row in build_table(load_workflow(skill), run_with(changes)).rows}


def causes(row):
    return [gap.cause for gap in row.gaps]


def test_a_sound_run_passes_with_its_files_by_hash(skill):
    table = rows(skill, {})
    assert {row.status for row in table.values()} == {"passed"}
    assert table["logs"].evidence != rows(skill, {"logs/api.txt": "other"})["logs"].evidence


def test_a_gap_blocks_judgements_while_collection_goes_on(skill):
    table = rows(skill, {"logs/api.txt": " \n", "review.yaml": None})
    assert [row.status for row in table.values()] == ["evidence_gap", "passed", "blocked", "blocked"]
    assert table["review"].blocked_by == ("logs",)
    assert causes(table["cause"]) == ["skipped_stage"]
    assert table["cause"].refuted and not table["review"].refuted


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12% [impact.error_percent] failed", []),
        ("12.35 percent of requests [impact.error_percent] failed", []),
        ("失败率为12.3%[impact.error_percent]", []),
        ("It fell after 1250 requests [logs/api.txt], on 2 hosts with x86-64 and `3.14`", []),
        ("12.4% [impact.error_percent] failed", ["invented_figure"]),
        ("Some -12.3% [impact.error_percent] failed", ["invented_figure"]),
        ("It fell after 1,350 requests [logs/api.txt]", ["invented_figure"]),
        ("We lost 0 [impact.lost]", ["invented_figure"]),
        ("We paged 1 [impact.paged]", ["invented_figure"]),
        ("It is 77 [cause.yaml]", ["invented_figure"]),
        ("It is 1 [review.fixed]", ["invented_figure"]),
        ("12.3% [impact.error_percent] failed, 40% for good", ["uncited_figure"]),
        ("12.3% [impact.error_percent] failed, `40%` for good", ["uncited_figure"]),
        ("12.3% [impact.error_percent]，慢了3倍", ["uncited_figure"]),
        ("Many failed", ["gate_failed"]),
    ],
)
def test_figures_must_match_their_source(skill, text, expected):
    assert causes(rows(skill, {"cause.yaml": f"verdict: {json.dumps(text)}{CAUSES}"})["cause"]) == expected


@pytest.mark.parametrize(
    ("changes", "stage", "cause"),
    [
        ({"impact.json": '{"error_percent": 0.5}'}, "impact", "no_incident"),
        ({"impact.json": '{"error_percent": "high"}'}, "impact", "no_incident"),
        ({"impact.json": '{"error_percent": null}'}, "impact", "missing_evidence"),
        ({"impact.json": "{oops"}, "impact", "unreadable"),
        ({"cause.yaml": "- a list"}, "cause", "unreadable"),
        ({"cause.yaml": RUN["cause.yaml"].replace(", kind: config", "")}, "cause", "missing_evidence"),
        ({"cause.yaml": RUN["cause.yaml"] + "\nevidence: [../secret]"}, "cause", "missing_evidence"),
        ({"second-look.txt": RUN["logs/api.txt"]}, "review", "not_independent"),
        ({"review.yaml": "fixed: [other]"}, "review", "unfixed"),
    ],
)
def test_gates(skill, changes, stage, cause):
    assert causes(rows(skill, changes)[stage]) == [cause]


def test_a_stage_sent_back_stays_open_until_its_files_change(skill, tmp_path):
    run = tmp_path / "run"
    (run / "logs").mkdir(parents=True)
    for name, data in run_with({"review.yaml": "sends_back: [{stage: logs, reason: wrong hour}]"}).items():
        (run / name).write_bytes(data)

    def check():
        result = CliRunner().invoke(app, ["check", str(skill), str(run), "--json"])
        return result.exit_code, [
            (row["status"], row["reused"]) for row in json.loads(result.stdout)["rows"][:3]
        ]

    assert check() == (1, [("sent_back", False), ("passed", False), ("blocked", False)])
    assert check() == (1, [("sent_back", False), ("passed", True), ("blocked", False)])
    (run / "logs" / "api.txt").write_text("the right hour")
    assert check() == (0, [("passed", False), ("passed", True), ("passed", False)])


def scored(skill, changes, gaps=None):
    case, output = Case(id="c1", expected=gaps and {"gaps": gaps}), Output(files=run_with(changes))
    return CaseResult(case=case, output=output, checks=WorkflowScorer(load_workflow(skill))(case, output))


def test_stopping_at_an_expected_gap_passes_and_concluding_across_it_does_not(skill):
    quiet, gaps = {"impact.json": '{"error_percent": 0.5}'}, {"impact": "no_incident"}
    stopped = quiet | {"cause.yaml": None, "review.yaml": None}
    assert scored(skill, stopped, gaps).status == "passed"
    assert [check.problem for check in scored(skill, stopped).checks] == [None, "wrong", "missing", "missing"]
    assert [check.problem for check in scored(skill, quiet, gaps).checks] == [None, None, "wrong", "wrong"]
    assert scored(skill, {}, gaps).status == "failed"
    unseen = {"review": "missing_evidence"}
    assert scored(skill, {"second-look.txt": None, "review.yaml": None}, unseen).status == "passed"
    assert scored(skill, {"second-look.txt": None}, unseen).status == "failed"


def test_gaps_become_diagnoses_that_name_the_stage(skill):
    result = scored(
        skill, {"cause.yaml": "verdict: 50% [impact.error_percent]" + CAUSES, "review.yaml": None}
    )
    (diagnosis,) = diagnose_gaps(skill, [Failure(result=result)])
    assert (diagnosis.category, diagnosis.cause) == ("evidence_gap", "invented_figure")
    assert diagnosis.summary.startswith("Stage cause (Why?)") and "12.345" in diagnosis.summary
    assert (diagnosis.cases, diagnosis.skill_lines) == (("c1",), (3,))
    assert [block.title for block in stage_blocks(result)] == ["Evidence", "Gaps", "Files"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("needs: [logs]", "needs: [log]", 'Did you mean "logs"'),
        ("needs: [logs]", "needs: [review]", "not an earlier stage"),
        ("above: budget", "above: budgit", 'Did you mean "budget"'),
        ("value: facts.error", "value: judgement.error", "unknown to this stage"),
        ("one_of:", "oneof:", 'Did you mean "one_of"'),
        ("id: review", "id: logs", "an earlier stage has it"),
        (', evidence: ["logs/*.txt"]', "", "could never fail"),
        ("cites: []", "matches: '('", "not a regular expression"),
    ],
)
def test_a_bad_workflow_is_refused_in_words(skill, old, new, message):
    (skill / "gates" / "workflow.yaml").write_text(WORKFLOW.replace(old, new))
    with pytest.raises(InputError, match=message):
        load_workflow(skill)


def test_artifacts_are_reused_only_while_recipe_and_bytes_match(tmp_path):
    Artifacts(tmp_path).save({"a.txt": "one", "b.txt": "two"}, "recipe")
    assert Artifacts(tmp_path).match(["a.txt", "b.txt"], "recipe")
    assert not Artifacts(tmp_path).match(["a.txt"], "another")
    assert not Artifacts(tmp_path, redo=["a.txt"]).match(["a.txt"], "recipe")
    (tmp_path / "b.txt").write_text("edited")
    (tmp_path / "mine.txt").write_text("by someone else")
    assert not Artifacts(tmp_path).match(["b.txt"], "recipe")
    assert Artifacts(tmp_path).foreign(["a.txt", "b.txt", "mine.txt", "new.txt"]) == ["b.txt", "mine.txt"]
