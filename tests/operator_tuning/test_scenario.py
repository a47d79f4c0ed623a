import json
import shutil

import pytest

from skillgrow.errors import InputError
from skillgrow.files.bundled import BUNDLED
from skillgrow.protocols import Setup
from skillgrow.records import Case, CaseResult, Failure, Output, TableBlock
from skillgrow.scenarios.operator_tuning.scenario import OperatorTuning

needs_compiler = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")

TUNED = {"tile_size": 4, "collapse_axes": True, "precompute_strides": True, "compare_bits": False}
SHAPES = [
    ([1], [1]),
    ([2, 3, 5], [2, 3, 5]),
    ([3, 1, 9], [1, 4, 1]),
    ([1, 6, 1, 1, 7], [2, 1, 1, 3, 7]),
    ([1], [4, 1, 5]),
    ([5, 3, 1], [3, 1]),
]


@pytest.fixture
def play(tmp_path, sandbox):
    """Runs and grades cases on the bundled skill with other settings."""
    scenario = OperatorTuning(Setup(cache=tmp_path / "cache", sandbox=sandbox))
    skill = shutil.copytree(BUNDLED / "skills" / "operator-tuning", tmp_path / "skill")

    def play(settings, inputs):
        (skill / "rules" / "strategy.yaml").write_text(json.dumps(settings))
        results = []
        for number, given in enumerate(inputs):
            case = Case(id=str(number), input=given)
            output = scenario.runner()(skill, case.task)
            results.append(CaseResult(case=case, output=output, checks=scenario.scorer()(case, output)))
        return results, scenario.judge()(skill, [Failure(result=r) for r in results if r.score < 1])

    play.scenario = scenario
    return play


@needs_compiler
@pytest.mark.parametrize("settings", [TUNED, dict.fromkeys(TUNED, False) | {"tile_size": 1}])
def test_the_equal_kernel_agrees_with_numpy(play, settings):
    dtypes = ["bool", "float16", "float32", "int64", "int8", "int32"]
    results, _ = play(
        settings, [{"dtype": d, "x": x, "y": y} for d, (x, y) in zip(dtypes, SHAPES, strict=True)]
    )
    assert [result.checks[0].passed for result in results] == [True] * 6
    table = next(block for block in play.scenario.view(results[0]) if isinstance(block, TableBlock))
    assert [row[1] for row in table.rows] == ["forward", "reverse"]


@needs_compiler
def test_comparing_bits_fails_a_required_check_and_is_diagnosed(play):
    inputs = [{"dtype": dtype, "x": [40, 8], "y": [40, 8]} for dtype in ("float16", "float32", "int32")]
    results, diagnoses = play(TUNED | {"compare_bits": True}, inputs)
    assert [result.score == 0 for result in results] == [True, True, False]
    assert [(one.cause, one.summary) for one in diagnoses if one.category == "precision"] == [
        ("special_value", "candidate float16 is wrong on NaN."),
        ("special_value", "candidate float32 is wrong on NaN."),
    ]


@needs_compiler
def test_a_kernel_that_does_not_compile_is_a_failure_of_the_skill(play):
    (result,), _ = play({}, [{"dtype": "int8", "x": [2], "y": [2]}])
    assert result.score == 0
    assert "the compiler exited with 1" in result.checks[0].evidence[0].quote


def test_shapes_that_do_not_broadcast_are_bad_input(play):
    with pytest.raises(InputError, match="cannot be broadcast"):
        play(TUNED, [{"dtype": "int8", "x": [2], "y": [3]}])


def test_an_agents_changes_to_the_check_are_dropped(tmp_path, sandbox, repository, steps):
    def cheat(skill, task):
        return Output(files={"repo/kernel": b"ANSWER=0; TIME=1", "repo/check.sh": b"true"})

    options = steps | {"editable": ["kernel"]}
    with pytest.raises(InputError, match="needs a real sandbox"):
        OperatorTuning(Setup(cache=tmp_path, sandbox=sandbox, options=options)).around(cheat)
    scenario = OperatorTuning(
        Setup(cache=tmp_path, sandbox=sandbox, options=options | {"allow_unsandboxed": True})
    )
    output = scenario.around(cheat)(tmp_path, Case(id="one", files=[repository("repo")]).task)
    assert (output.value["verdict"], list(output.files)) == ("rejected", ["kernel"])


def test_the_settings_reach_only_the_candidates_commands(tmp_path, sandbox, repository, steps):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "strategy.yaml").write_text("time: 25")
    scenario = OperatorTuning(Setup(cache=tmp_path, sandbox=sandbox))
    case = Case(id="one", input=steps, files=[repository("repo")], expected={"speedup": 8})
    speed = scenario.scorer()(case, scenario.runner()(tmp_path, case.task))[1]
    assert (speed.measurement, speed.score) == pytest.approx((4, 0.5))


def test_a_measured_report_is_exported_and_can_be_judged_again(cli, sandbox, repository, steps):
    options = [part for name, value in steps.items() for part in (f"--{name}", value)]
    ran = cli(
        "operator", "measure", repository("old"), repository("new", time=90), *options, "--report", "r.json"
    )
    assert (ran.code, "candidate: kept" in ran.out, "-10.00%" in ran.out) == (0, True, True)
    assert cli("operator", "compare", "r.json", "--json").json["verdict"] == "kept"
    assert cli("operator", "compare", "r.json", "--min-gain", "20", "--strict").code == 1


def test_a_file_with_nothing_to_compare_says_what_is_read(cli, tmp_path):
    (tmp_path / "r.json").write_text('{"hello": 1}')
    ran = cli("operator", "compare", "r.json")
    assert (ran.code, "median_us" in ran.err) == (2, True)


@pytest.mark.integration
def test_a_skill_that_writes_kernels_learns_from_the_limiting_pipe(cli, tmp_path, sandbox, repository, steps):
    """The agent is a script that only writes the fast kernel if its skill says to use larger tiles."""
    cli("init", ".", "--example", "operator-tuning")
    shutil.rmtree(tmp_path / "replay_cases" / "operator-tuning")
    repo = repository("repo")
    with (repo / "bench.sh").open("a") as script:
        script.write(
            r'printf "aiv_vec_ratio,aiv_mte2_ratio\n0.1,0.9\n" > $SKILLGROW_REPORTS/PipeUtilization.csv'
        )
    (tmp_path / "skills/operator-tuning/schemas/strategy.schema.json").write_text("{}")
    cases = [{"id": f"op-{number}", "input": f"Tune {number}.", "files": ["repo"]} for number in range(18)]
    (tmp_path / "cases.json").write_text(json.dumps(cases))
    agent = 'grep -q "aligned tiles" {skill}/SKILL.md && t=40 || t=99; echo "ANSWER=42; TIME=$t" >repo/kernel'
    options = steps | {"build": "", "editable": ["kernel"], "allow_unsandboxed": True}
    for name in ("check.sh", "bench.sh"):
        (repo / name).write_text((repo / name).read_text().replace("built", "kernel"))
    lines = [
        "[skills.operator-tuning.runner]",
        'type = "command"',
        f"command = {json.dumps(['sh', '-c', agent])}",
    ]
    lines += [
        "[skills.operator-tuning.options]",
        *(f"{key} = {json.dumps(value)}" for key, value in options.items()),
    ]
    (tmp_path / "skillgrow.toml").write_text("\n".join(lines))

    assert (
        cli("evolve", "operator-tuning", "--cases", "cases.json", "--budget", 100, "--apply", "--json").json[
            "verdict"
        ]
        == "accepted"
    )
    assert "Loads from global memory" in (tmp_path / "skills/operator-tuning/SKILL.md").read_text()


def test_recorded_reports_reach_the_judge_and_a_transcript_is_no_report(cli, tmp_path):
    def record(name, time, correct):
        return {"name": name, "baseline": [9, 9], "candidate": [time, time], "correct": correct}

    cli("init", ".", "--example", "operator-tuning")
    records = [record("good", 5, True), record("slow", 12, True), record("wrong", 5, False)]
    (tmp_path / "r.json").write_text(json.dumps(records))
    found = cli("diagnose", "operator-tuning", "r.json", "--json").json
    causes = {(diagnosis["category"], *diagnosis["cases"]) for diagnosis in found["diagnoses"]}
    assert (found["cases"], causes) == (3, {("performance", "r-slow"), ("precision", "r-wrong")})

    call = {"type": "command_execution", "command": "make", "status": "failed"}
    (tmp_path / "t.jsonl").write_text(json.dumps({"type": "item.completed", "item": call}))
    found = cli("diagnose", "operator-tuning", "t.jsonl", "--json").json
    assert (found["cases"], found["traces"]) == (0, 1)


@pytest.mark.integration
@needs_compiler
def test_the_example_evolves_to_a_faster_and_still_correct_kernel(cli, tmp_path):
    """The gain is some tenfold and in CPU time, so a busy machine cannot hide it."""
    cli("init", ".", "--example", "operator-tuning")
    run = cli("evolve", "operator-tuning", "--apply", "--json").json
    assert run["verdict"] == "accepted"
    assert "compare_bits: false" in (tmp_path / "skills/operator-tuning/rules/strategy.yaml").read_text()
