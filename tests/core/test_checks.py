import pytest

from skillgrow import Case, HarnessError, Output
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import InputError
from skillgrow.measure.grader import Grader
from skillgrow.records import CaseResult
from skillgrow.sandboxes import open_sandbox

SCHEMA = {"type": "object", "required": ["a"]}


@pytest.fixture
def grade(tmp_path):
    def run(output, **fields):
        case, output = Case(id="c", **fields), output if isinstance(output, Output) else Output(value=output)
        return CaseResult(case=case, checks=Grader(tmp_path, open_sandbox(SandboxConfig()))(case, output))

    return run


@pytest.mark.parametrize(
    ("check", "output", "score", "problem"),
    [
        ({"equals": "billing"}, "billing\r\n", 1, None),
        ({"equals": "billing"}, "Billing", 0, "wrong"),
        ({"equals": "billing", "ignore_case": True}, "Billing", 1, None),
        ({"equals": "billing"}, "", 0, "missing"),
        ({"equals": {"a": [1]}}, 'Here:\n```json\n{"a": [1.0]}\n```', 1, None),
        ({"equals": [1]}, [True], 0, "wrong"),
        ({"equals": True}, "True\n", 1, None),
        ({"contains": ["red", "blue"]}, "red car", 0.5, "wrong"),
        ({"contains": "sorry", "negate": True}, "Done.", 1, None),
        ({"regex": r"^\d{3}$"}, "123\n", 1, None),
        ({"number": 1234.5, "tolerance": 0.1}, "In 2 steps: 1,234.6.", 1, None),
        ({"number": -200, "relative_tolerance": 0.01}, "答案是−197", 0, "wrong"),
        ({"number": 3}, "none", 0, "missing"),
        ({"json_schema": SCHEMA}, '{"a": 1}', 1, None),
        ({"json_schema": SCHEMA}, {"b": 1}, 0, "wrong"),
        ({"json_schema": SCHEMA}, "not JSON", 0, "missing"),
        ({"json_path": "$.a[0]"}, {"a": []}, 0, "missing"),
        ({"type": "json_path", "path": "$.a[0]", "value": 2}, '{"a": [2]}', 1, None),
        ({"number": 2, "path": "$.n", "file": "o.json"}, Output(files={"o.json": b'{"n": 2}'}), 1, None),
        ({"file_exists": "out/*.csv"}, Output(files={"out/a.csv": b""}), 1, None),
        ({"file_exists": "a.csv"}, Output(), 0, "missing"),
        ({"exit_code": 2}, Output(exit_code=2), 1, None),
        ({"exit_code": 0}, Output(exit_code=2), 0, "wrong"),
    ],
)
def test_generic_checks(grade, check, output, score, problem):
    [result] = grade(output, checks=[check]).checks
    assert (result.score, result.problem) == (score, problem)


def test_a_negated_check_does_not_give_what_it_forbids_as_expected(grade):
    [result] = grade("support", checks=[{"contains": "support", "negate": True}]).checks
    assert (result.expected, result.actual) == ({"not": "support"}, "support")


def test_weights_and_required_checks(grade):
    checks = [{"contains": "a", "weight": 3}, {"contains": "b"}]
    result = grade("a", checks=checks)
    assert (result.score, [check.id for check in result.checks]) == (0.75, ["contains", "contains-2"])
    assert grade("a", checks=[checks[0], checks[1] | {"required": True}]).score == 0


def test_a_crash_fails_the_case_whatever_it_printed(grade):
    result = grade(Output(value="yes", exit_code=1, log="Traceback"), expected="yes")
    assert (result.score, result.checks[0].evidence[0].quote) == (0, "Traceback")


def test_triggering_is_checked_both_ways(grade):
    assert grade(Output(triggered=True), should_trigger=False).checks[0].problem == "wrong"
    assert grade(Output(triggered=False), should_trigger=True).checks[0].problem == "missing"
    with pytest.raises(HarnessError, match="cannot tell"):
        grade("x", should_trigger=True)


def test_the_users_own_function_and_command(grade, tmp_path):
    (tmp_path / "mine.py").write_text("def half(case, output):\n    return len(output.value) / 4\n")
    (tmp_path / "check.py").write_text(
        "import json, sys\n"
        "print(json.dumps({'score': open('o.txt').read() == json.load(sys.stdin)['output']}))"
    )
    checks = [{"python": "mine.py:half"}, {"command": ["{python}", "{project}/check.py"]}]
    assert [c.score for c in grade(Output(value="ab", files={"o.txt": b"ab"}), checks=checks).checks] == [
        0.5,
        1,
    ]
    assert [c.score for c in grade("ab", checks=checks).checks] == [0.5, 0]
    with pytest.raises(HarnessError, match="from 0 to 1"):
        grade("far too long", checks=checks)


def test_a_runaway_regex_is_stopped(grade, monkeypatch):
    monkeypatch.setattr("skillgrow.limits.REGEX_SECONDS", 0.05)
    with pytest.raises(InputError, match="repeat inside a repeat"):
        grade("a" * 60 + "!", checks=[{"regex": "^(a|aa)+$"}])
