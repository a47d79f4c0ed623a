import gzip
import json
import re
import shutil

import pytest
from typer.testing import CliRunner

import skillgrow
from skillgrow.cases import load_cases
from skillgrow.files.bundled import BUNDLED
from skillgrow.scenarios.perf_deepdive.commands import app
from skillgrow.scenarios.perf_deepdive.dive import dive
from skillgrow.scenarios.perf_deepdive.plan import DivePlan
from skillgrow.workflow import RunFolder, stage_checks
from tools import make_perf_cases

SKILL = BUNDLED / "skills" / "perf-deepdive"
CASES = BUNDLED / "replay_cases" / "perf-deepdive"
COMPLETE = RunFolder(CASES / "runs" / "complete")


def first_gap(report):
    row = next(row for row in report.table.rows if row.status != "passed")
    return row.stage, row.gaps[0].cause


def edited(name, old, new):
    text, count = re.subn(old, new, COMPLETE[name].decode())
    assert count
    return {name: text.encode()}


@pytest.mark.parametrize("ending", [b"\r", b"\r\n"])
def test_logs_say_the_same_whatever_ends_their_lines(ending):
    logs = {
        name: COMPLETE[name].replace(b"\n", ending) for name in COMPLETE if name.endswith((".log", ".txt"))
    }
    report = dive(SKILL, COMPLETE.with_files(logs), DivePlan())
    assert {row.status for row in report.table.rows} == {"passed"}
    assert report.facts == dive(SKILL, COMPLETE, DivePlan()).facts


def test_a_complete_run_ranks_the_confirmed_option_first():
    report = dive(SKILL, COMPLETE, DivePlan())
    assert {row.status for row in report.table.rows} == {"passed"}
    assert [(o.name, o.standing) for o in report.options] == [
        ("sink-box", "confirmed"),
        ("inline-free-list", "proposed"),
    ]
    # The generator planted 70 ns against 100 ns, with 11 ns of it in a Decref that only head has.
    assert report.facts["E1"]["gap_percent"] == pytest.approx(100 * 30 / 70, abs=2)
    assert report.facts["E3"]["located"] == ["Decref", "PrimitiveBox"]
    assert report.facts["E4"]["time_ns"]["Decref"]["difference"] == pytest.approx(11, abs=4)
    assert report.facts["E5"]["differences"]["Decref"]["changes"] == [{"base": "", "head": "decq jne callq"}]
    assert list(report.facts["S1"]["differences"]) == ["python_options"]


@pytest.mark.parametrize(
    ("name", "gap"),
    [
        ("skipped-stage", ("E7", "missing_evidence")),
        ("invented-figure", ("E6", "invented_figure")),
        ("gain-inside-noise", ("E8", "inside_noise")),
        ("trial-as-its-own-check", ("E8b", "not_independent")),
        ("no-counters", ("E6", "missing_evidence")),
    ],
)
def test_the_replay_cases_catch_their_faults(name, gap):
    case = next(case for case in load_cases(CASES / "cases.yaml").cases if case.id == name)
    report = dive(SKILL, RunFolder(*case.files), DivePlan())
    assert first_gap(report) == gap
    assert "confirmed" not in {option.standing for option in report.options}
    assert all(check.passed for check in stage_checks(case, report.table))
    assert not all(check.passed for check in stage_checks(case, dive(SKILL, COMPLETE, DivePlan()).table))


RESAVED = {
    f"repeats/sink-box/{name}.json": gzip.compress(COMPLETE[f"trials/sink-box/{name}.json"])
    for name in ("before", "after")
}


@pytest.mark.parametrize(
    ("changes", "gap"),
    [
        (edited("head/pyperf.json", '"second"', '"byte"'), ("S0", "not_comparable")),
        ({"head/pyperf.json": COMPLETE["base/pyperf.json"]}, ("E1", "inside_noise")),
        (edited("head/profile.json", "RETURN_VALUE", "YIELD_VALUE"), ("E2", "different_code")),
        ({"head/samples.txt": COMPLETE["base/samples.txt"]}, ("E2", "missing_evidence")),
        (edited("head/jit.log", "\n    Decref v6", ""), ("E3", "damaged_dump")),
        (edited("head/profile.json", "1000000", "2000000"), ("E4", "not_comparable")),
        (edited("head/jit.log", r"\n# v\d.*", ""), ("E4", "not_aligned")),
        (edited("head/stat.txt", r"\d+,,cycles", "<not supported>,,cycles"), ("E6", "unavailable_counter")),
        (edited("judgements/E6.yaml", "level: isa", "level: python"), ("E6", "shallow_cause")),
        (edited("judgements/E7.yaml", "cause: boxing", "cause: other"), ("E7", "unanswered_cause")),
        (edited("trials/sink-box/after.json", "x86_64", "aarch64"), ("E8", "not_isolated")),
        (RESAVED, ("E8b", "not_independent")),
        (edited("judgements/E9.yaml", "cost: .*", "cost: Hardly any."), ("E9", "unbacked_claim")),
    ],
)
def test_each_gate_can_fail(changes, gap):
    assert first_gap(dive(SKILL, COMPLETE.with_files(changes), DivePlan())) == gap


def test_the_same_hir_on_two_platforms_is_located_by_time():
    run = COMPLETE.with_files(
        {f"base/{name}": COMPLETE[f"head/{name}"] for name in ("jit.log", "samples.txt")}
    )
    assert "DoubleBinaryOp" in dive(SKILL, run, DivePlan()).facts["E3"]["located"]


def test_two_pyperf_results_reach_e1_and_all_else_is_merely_missing():
    run = RunFolder().with_files({name: COMPLETE[name] for name in ("base/pyperf.json", "head/pyperf.json")})
    report = dive(SKILL, run, DivePlan())
    assert first_gap(report) == ("E2", "missing_evidence")
    assert {gap.cause for row in report.table.rows for gap in row.gaps} == {"missing_evidence"}
    assert report.options == ()


def test_facts_left_in_the_folder_are_not_trusted():
    forged = {"facts/E6.json": b'{"counters": {"instructions": {"ratio": 9.99}}}'}
    run = COMPLETE.with_files(forged | edited("judgements/E6.yaml", r"\d\.\d\dx", "9.99x"))
    assert first_gap(dive(SKILL, run, DivePlan())) == ("E6", "invented_figure")


def test_the_command_writes_its_reports_and_exits_1_only_for_a_bad_conclusion(tmp_path):
    run = shutil.copytree(CASES / "runs" / "complete", tmp_path / "深入 run")
    command = ["deepdive", str(run), "--skill", str(SKILL), "--json"]
    assert CliRunner().invoke(app, command).exit_code == 0
    assert CliRunner().invoke(app, [*command, "--noise-band", "50"]).exit_code == 1
    shutil.rmtree(run / "judgements")
    (run / "judgements").mkdir()
    (run / "judgements" / "E6.yaml").write_text("missing: ['![x](http://localhost/x.png) | <b>']")
    result = CliRunner().invoke(app, command)
    assert result.exit_code == 0
    assert json.loads(result.stdout) == json.loads((run / "report.json").read_text())
    assert {option["standing"] for option in json.loads(result.stdout)["options"]} == {"lead"}
    assert r"!\[x\](http://localhost/x.png) \| \<b\>" in (run / "report.md").read_text()


def test_the_example_learns_its_collection_rules_with_no_key(tmp_path):
    skill = shutil.copytree(SKILL, tmp_path / "skills" / "perf-deepdive")
    result = skillgrow.evolve(skill, load_cases(CASES / "cases.yaml").cases, root=tmp_path, seed=0)
    assert result.verdict == "accepted" and result.gain > 0
    rules = (result.skill_dir / "rules" / "collection.yaml").read_text()
    assert "cinderx-*.log" in rules and "counters.csv" in rules


def test_the_cases_are_what_their_generator_writes(tmp_path):
    make_perf_cases.main(tmp_path)
    assert dict(RunFolder(tmp_path)) == dict(RunFolder(CASES))
