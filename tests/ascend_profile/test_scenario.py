import csv
import json

import pytest

import skillgrow
from skillgrow import Case
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.files.bundled import BUNDLED
from skillgrow.protocols import Setup
from skillgrow.records import CaseResult, TableBlock
from skillgrow.sandboxes import open_sandbox
from skillgrow.scenarios.ascend_profile.rules import load_rules
from skillgrow.scenarios.ascend_profile.scenario import AscendProfile
from tools.make_ascend_example import generate

SKILL = BUNDLED / "skills" / "ascend-profile"
PROFILES = BUNDLED / "replay_cases" / "ascend-profile" / "profiles"


def test_the_example_is_what_its_generator_writes():
    for name, text in generate().items():
        found = (BUNDLED / name).read_text(encoding="utf-8")
        assert json.loads(found) == json.loads(text) if name.endswith(".json") else found == text, name


def test_the_example_learns_what_the_commands_then_use(cli):
    cli("init", ".", "--example", "ascend-profile")
    renamed = PROFILES / "next-release-3"
    before = cli("operator", "totals", renamed)
    assert (before.code, "rules/columns.yaml" in before.err) == (2, True)

    run = cli("evolve", "ascend-profile", "--apply", "--json").json
    assert (run["verdict"], run["holdout"]["candidate"]) == ("accepted", 1)

    assert cli("operator", "totals", renamed, "--json").json["totals"][0]["op_type"] == "MatMulV2"
    assert cli("operator", "ranks", PROFILES / "host-jitter-3", "--json").json["slow_ranks"] == []
    assert "to host dispatch" in cli("operator", "ranks", PROFILES / "slow-host-3").out
    assert "MFU on demo-npu" in cli("operator", "mfu", PROFILES / "new-chip-3", "--chip", "demo-npu").out


def evolved(cli, tmp_path, cases):
    cli("init", ".", "--example", "ascend-profile")
    result = skillgrow.evolve(tmp_path / "skills" / "ascend-profile", cases, root=tmp_path)
    assert result.verdict == "accepted"
    return load_rules(result.skill_dir)


def test_a_heading_is_learnt_from_the_answer_and_not_from_its_look(cli, tmp_path, write):
    cases = [
        Case(
            id=f"kernels-{n}",
            input={"analysis": "totals"},
            files=[write(f"in/{n}.csv", f"Type,Task Duration Budget(us),耗时(us)\nAdd,90,{n}\nMul,90,2\n")],
            expected={"totals": [{"op_type": "Add", "total_us": n}, {"op_type": "Mul", "total_us": 2}]},
        )
        for n in range(1, 4)
    ]
    assert evolved(cli, tmp_path, cases).columns.kernels["duration"][2:] == ["耗时(us)"]


def test_a_wrong_guess_at_a_heading_gives_way_to_the_next(cli, tmp_path, write):
    header = "Type,Index,Computing,Communication(Not Overlapped),Freed Blocks,Idle\n"
    cases = [
        Case(
            id=f"cluster-{n}",
            input={"analysis": "ranks"},
            files=[write(f"in/{n}.csv", f"{header}rank,0,600,400,7,50\nrank,1,600,200,7,25{n}\n")],
            expected={"slow_ranks": [1]},
        )
        for n in range(3)
    ]
    assert evolved(cli, tmp_path, cases).columns.steps["free"] == ["Free", "Idle"]


def test_a_threshold_is_lowered_for_a_rank_that_it_misses(cli, tmp_path, write):
    header = "Type,Index,Computing,Communication(Not Overlapped),Free\n"
    cases = [
        Case(
            id=f"cluster-{n}",
            input={"analysis": "ranks"},
            files=[write(f"in/{n}.csv", f"{header}rank,0,600,400,0\nrank,1,610,390,0\nrank,2,64{n},360,0\n")],
            expected={"slow_ranks": {"2": "compute"}},
        )
        for n in range(3)
    ]
    assert 0.01 < evolved(cli, tmp_path, cases).thresholds.compute_excess < 0.04


@pytest.mark.parametrize(
    ("profile", "asked", "title"),
    [
        ("totals-1", {"analysis": "totals"}, "By operator type"),
        ("mfu-1", {"analysis": "mfu", "chip": "910B2"}, "Matmul and attention"),
        ("slow-host-1", {"analysis": "ranks"}, "A mean step"),
    ],
)
def test_each_analysis_has_a_view(tmp_path, profile, asked, title):
    scenario = AscendProfile(Setup(cache=tmp_path, sandbox=open_sandbox(SandboxConfig())))
    case = Case(id="one", input=asked, files=[PROFILES / profile])
    blocks = scenario.view(CaseResult(case=case, output=scenario.runner()(SKILL, case.task)))
    assert next(block for block in blocks if isinstance(block, TableBlock)).title.startswith(title)


def test_totals_are_exported_but_never_over_the_profile(cli, write, tmp_path):
    profile = write("k.csv", "Type,Duration(us)\nAdd,1.5\nAdd,2\n")
    assert cli("operator", "totals", profile, "--table", "out.csv").code == 0
    with (tmp_path / "out.csv").open() as stream:
        assert [(row["op_type"], row["total_us"]) for row in csv.DictReader(stream)] == [("Add", "3.5")]
    assert cli("operator", "totals", profile, "--table", profile).code == 2


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["mfu", PROFILES / "mfu-1", "--chip", "910B"], 2, "Name one of 910B1"),
        (["mfu", PROFILES / "mfu-1", "--chip", "910B2", "--layout", "XYZ"], 2, "layout"),
        (["mfu", PROFILES / "mfu-1"], 2, "does not record its chip"),
        (["totals", "absent"], 2, "no such file"),
        (["ranks", PROFILES / "mfu-1"], 2, "no step times"),
        (["validate", PROFILES / "mfu-1"], 1, "invalid"),
    ],
)
def test_what_cannot_be_analysed_says_why(cli, arguments, code, words):
    ran = cli("operator", *arguments)
    assert (ran.code, words in ran.out + ran.err) == (code, True)
