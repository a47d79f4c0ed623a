import json
import shutil

import pytest

from skillgrow.files.bundled import BUNDLED
from skillgrow.protocols import Context, Setup
from skillgrow.records import Case, CaseResult, Check, Diagnosis, Output, Patch, Rejection, Set, Trial
from skillgrow.scenarios.operator_tuning.lessons import LESSONS, tuning_lessons
from skillgrow.scenarios.operator_tuning.proposer import KernelProposer
from skillgrow.scenarios.operator_tuning.scenario import OperatorTuning
from skillgrow.scenarios.operator_tuning.strategy import SCHEMA, STRATEGY, variables
from tests.model_server import ModelServer

needs_compiler = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
SLOW = [Diagnosis(category="performance", cause="slow")]


@pytest.fixture
def proposed(tmp_path):
    def proposed(rule, value, rejected=()):
        schema = {"properties": {"knob": rule}, "$defs": {"warps": {"enum": [2, 8]}}}
        for name, document in ((SCHEMA, schema), (STRATEGY, {"knob": value})):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(json.dumps(document))
        patches = [Patch(reason="", edits=[Set(path=STRATEGY, pointer="/knob", value=v)]) for v in rejected]
        context = Context(rejected=[Rejection(patch=patch, why="slower") for patch in patches])
        return sorted(patch.edits[0].value for patch in KernelProposer(None)(tmp_path, SLOW, context))

    return proposed


@pytest.mark.parametrize(
    ("rule", "value", "values"),
    [
        ({"type": "integer", "minimum": 0, "exclusiveMaximum": 4}, 1, [0, 2, 3]),
        ({"type": "integer", "minimum": 10, "maximum": 70, "multipleOf": 16}, 16, [32, 48, 64]),
        ({"type": "integer", "minimum": 1, "maximum": 100}, 1, [2, 4, 8, 16, 32, 64, 100]),
        ({"type": "integer", "minimum": 1}, 2, [1, 3, 4, 5, 6, 7, 8]),
        ({"type": "number", "exclusiveMinimum": 0, "maximum": 1}, 0.5, [0.25, 0.75, 1]),
        ({"$ref": "#/$defs/warps"}, 2, [8]),
        ({"oneOf": [{"const": "row"}, {"const": "column"}]}, "row", ["column"]),
        ({"type": ["boolean", "null"]}, False, [True]),
        ({"type": "integer", "minimum": 1, "maximum": 3, "not": {"const": 2}}, 1, [3]),
    ],
)
def test_every_kind_of_setting_is_searched_within_its_schema(proposed, rule, value, values):
    assert proposed(rule, value) == values


def test_a_wide_range_is_narrowed_around_the_best_value(proposed):
    assert {24, 48} < set(proposed({"type": "integer", "minimum": 1, "maximum": 100}, 32, [8, 16, 64]))


def test_a_setting_that_cannot_be_searched_is_named(proposed, caplog):
    assert proposed({"type": "string"}, "-O2") == []
    assert "knob is not searched" in caplog.text


def test_booleans_arrive_as_the_skill_says():
    skill = BUNDLED / "skills" / "operator-tuning"
    assert variables(skill)["STRATEGY_COLLAPSE_AXES"] == "0"
    assert "as 1 or 0" in (skill / STRATEGY).read_text()


def test_a_skills_own_source_is_laid_over_the_repository_and_refereed(tmp_path, sandbox, repository, steps):
    source = tmp_path / "skill" / "scripts" / "src"
    source.mkdir(parents=True)
    scenario = OperatorTuning(
        Setup(cache=tmp_path, sandbox=sandbox, options=steps | {"source": "scripts/src"})
    )
    case = Case(id="one", files=[repository("repo")])

    def checks():
        return [c.passed for c in scenario.scorer()(case, scenario.runner()(tmp_path / "skill", case.task))]

    (source / "kernel").write_text("ANSWER=42; TIME=40")
    assert checks() == [True, True, True]
    (source / "check.sh").write_text("true")
    assert checks() == [False, False, False]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("built")


@needs_compiler
@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("WORK", ""),
        ("static int calls; if (calls++ < 3) WORK", "wrong on a later call"),
        (
            "static char kept[N], calls; if (!calls++) {WORK memcpy(kept, out, N);} memcpy(out, kept, N);",
            "later",
        ),
        ("WORK ((char *)y)[N - 1] ^= 1;", "changes its inputs"),
        ("WORK out[N] = 0;", "outside its output"),
        ('puts("1 1 1 1"); exit(0);', "ended the program"),
    ],
)
def test_every_call_of_the_equal_kernel_is_checked(tmp_path, cache, sandbox, body, words):
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts" / "equal.c").write_text(f"""
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        #define N 200
        #define WORK for (int i = 0; i < N; i++) out[i] = x[i] == y[i];
        void equal(char *dtype, int rank, void *xs, void *ys, char *x, char *y, char *out) {{ {body} }}
    """)
    scenario = OperatorTuning(Setup(cache=cache, sandbox=sandbox))
    case = Case(id="one", input={"dtype": "int8", "x": [200], "y": [200]})
    output = scenario.runner()(tmp_path, case.task)
    required = [check.passed for check in scenario.scorer()(case, output) if check.required]
    assert (all(required), words in json.dumps(output.value)) == (not words, True)


@pytest.mark.integration
@needs_compiler
def test_a_models_changes_to_the_source_are_refereed_and_become_advice(cli, tmp_path):
    """The scripted model offers a kernel that skips repeated calls, and one that works a row at a time."""

    def change(reason, *pairs):
        edits = [{"op": "replace", "path": "scripts/equal.c", "old": old, "new": new} for old, new in pairs]
        return {"reason": reason, "diagnoses": ["D1"], "edits": edits}

    skip = (
        "    Plan plan = plan_for(",
        "    static int calls;\n    if (calls++) return;\n    Plan plan = plan_for(",
    )
    rows = [
        ("column += STRATEGY_TILE_SIZE", "column += width"),
        ("left < STRATEGY_TILE_SIZE ? left : STRATEGY_TILE_SIZE", "left"),
    ]
    patches = [change("Return early once warm", skip), change("Compare a whole row for each address", *rows)]
    cli("init", ".", "--example", "operator-tuning")
    skill = tmp_path / "skills" / "operator-tuning"
    (skill / SCHEMA).write_text("{}")
    with ModelServer(lambda request: {"patches": patches}) as server:
        (tmp_path / "skillgrow.toml").write_text(f"""
            [models.propose]
            name = "scripted"
            base_url = "{server.config().base_url}"
            [skills.operator-tuning]
            patch.allow = ["scripts/equal.c"]
            sandbox.allow_unsandboxed = ["scripts"]
        """)
        ran = cli("evolve", "operator-tuning", "--apply", "--json")
    assert ran.json["verdict"] == "accepted"
    source, lessons = (skill / "scripts/equal.c").read_text(), (skill / LESSONS).read_text()
    assert ("column += width" in source, "calls++" in source) == (True, False)
    assert "Worked: Compare a whole row" in lessons
    assert "Not kept: Return early once warm" in lessons
    assert LESSONS in (skill / "SKILL.md").read_text()


def test_lessons_give_each_outcome_with_its_evidence_and_name_no_case(tmp_path):
    def trial(value, outcome, why):
        patch = Patch(reason=f"Tile by {value}", edits=[Set(path=STRATEGY, pointer="/tile", value=value)])
        return Trial(patch=patch, outcome=outcome, why=why)

    def results(speedup):
        checks = [Check(id="speed", score=0.5, measurement=speedup)]
        return [CaseResult(case=Case(id=f"half-{n}"), output=Output(), checks=checks) for n in (1, 12)]

    (tmp_path / "SKILL.md").write_text("Tune.")
    trials = [
        trial(4, "kept", "it mends half-1, half-12"),
        trial(9, "dropped", "it breaks precision in half-12"),
    ]
    lessons, link = tuning_lessons(tmp_path, trials, results(1)).edits
    assert LESSONS in link.text
    assert lessons.text.splitlines()[-4:] == [
        "## Starting from 1.00 times the baseline's speed, on 2 cases",
        "",
        "- Worked: Tile by 4 (rules/strategy.yaml). Evidence: it mends 2 train cases",
        "- Not kept: Tile by 9 (rules/strategy.yaml). Evidence: it breaks precision in 1 train case",
    ]
