import re

import pytest

from skillgrow.judge.model import ModelJudge
from skillgrow.llm import ModelClient
from skillgrow.records import Case, CaseResult, Check, Evidence, Failure, Output, Step, Trajectory
from tests import model_server as ms

TOKEN = "ghp_" + "a1B2" * 9


def failed(name, check="equals", text="Hello"):
    checks = (Check(id=check, score=0, expected="Bonjour", evidence=(Evidence(source="in.pdf", page=3),)),)
    return Failure(
        result=CaseResult(case=Case(id=name, input="Hi"), output=Output(value=text), checks=checks)
    )


def trace(name, texts, outcome="failed"):
    steps = tuple(Step(kind="tool", tool="shell", arguments={"run": name}, text=text) for text in texts)
    return Failure(trace=Trajectory(id=name, format="atif", task="Book it", steps=steps, outcome=outcome))


def finding(*evidence, **fields):
    base = {"category": "Output format", "cause": "wrong-language", "summary": "English.", "fault": "skill"}
    return base | {"evidence": evidence} | fields


@pytest.fixture
def judge(server, make_skill):
    return lambda failures, **settings: ModelJudge(ModelClient(server.config(**settings)))(
        make_skill(), failures
    )


def test_only_evidence_that_exists_supports_a_diagnosis(server, judge):
    real = finding("[F2.check1]", "F1.step4", "F9.output", skill_lines=[5, 99])
    server.inject({"diagnoses": [finding("F3.check1", cause="invented"), real]})
    [diagnosis] = judge([failed("a"), failed("b")])
    assert (diagnosis.category, diagnosis.cause) == ("output_format", "wrong_language")
    assert diagnosis.cases == ("b",)
    assert diagnosis.skill_lines == (5,)
    assert [(e.source, e.page) for e in diagnosis.evidence] == [("in.pdf", 3)]
    assert "5| Greet in French." in server.requests[0].user


def test_a_few_cases_may_be_blamed_on_their_expectations(server, judge):
    doubt = finding("F3.output", fault="expectation")
    server.inject({"diagnoses": [finding("F1.output", "F2.output"), doubt]})
    diagnoses = judge([failed("a"), failed("b"), failed("c")])
    assert [(d.fault, d.cases) for d in diagnoses] == [("skill", ("a", "b")), ("expectation", ("c",))]


@pytest.mark.parametrize("fault", ["expectation", "agent", "environment"])
def test_a_judge_that_excuses_the_skill_for_everything_stops_no_patch(server, judge, fault):
    server.inject({"diagnoses": [finding("F1.output", "F2.output", fault=fault)]})
    diagnoses = judge([failed("a"), failed("b")])
    assert [(d.fault, d.cases) for d in diagnoses] == [(fault, ("a", "b")), ("skill", ("a", "b"))]


def test_wrong_labels_are_grouped_with_no_call_and_wrong_forms_are_not(server, judge):
    def answered(name, expected, given):
        check = Check(id="expected", score=0, expected=expected)
        case = Case(id=name, input=name, expected=expected)
        return Failure(result=CaseResult(case=case, output=Output(value=given), checks=[check]))

    labels = [answered("a", "Dutch", "French"), answered("b", "French", "x"), answered("c", "Dutch", "\nx")]
    assert [(d.details["label"], d.cases) for d in judge(labels)] == [
        ("Dutch", ("a", "c")),
        ("French", ("b",)),
    ]
    assert not server.requests
    server.inject({"diagnoses": [finding("F1.output", "F2.output")]})
    [diagnosis] = judge([answered("d", "French", "It is french."), answered("e", "Hello, Bo", "Hi, Bo")])
    assert diagnosis.cases == ("d", "e")


def test_a_crash_shows_its_last_line_and_the_lines_that_raised_once(server, make_skill):
    script = "".join(f"step_{number}()\n" for number in range(1, 900))
    log = "working\n" * 900 + "at main (/elsewhere/scripts/run.js:500:3)\nRangeError: too far\n"
    crash = failed("a").result.model_copy(update={"output": Output(log=log, exit_code=1)})
    server.inject({"diagnoses": [finding("F1.log", fault="environment")]})
    judge = ModelJudge(ModelClient(server.config()))
    [diagnosis] = judge(make_skill(files={"scripts/run.js": script}), [Failure(result=crash)] * 2)
    told = server.requests[0].user
    assert "RangeError: too far" in told
    assert "RangeError: too far" in diagnosis.evidence[0].quote
    assert (told.count("step_499()"), told.count("step_100()")) == (1, 0)


@pytest.mark.parametrize("answer", [ms.refusal(), ms.empty(), ms.truncated(), ms.overflow(), "It is bad."])
def test_a_poor_reply_is_an_abstention(server, judge, answer):
    server.script = lambda _: answer
    assert judge([failed("a"), trace("t", ["x" * 1500] * 30)]) == []


def test_one_cause_is_merged_across_batches_and_a_rare_failure_is_seen(server, judge):
    server.script = lambda r: {"diagnoses": [finding(*re.findall(r"F\d+\.check1", r.user))]}
    [diagnosis] = judge([*(failed(f"c{n}") for n in range(60)), failed("rare", check="regex")])
    assert len(diagnosis.cases) == 40
    assert "rare" in diagnosis.cases
    assert "wrong_language" in server.requests[-1].user


def test_the_decisive_step_is_found_in_a_trace_far_longer_than_the_context(server, judge):
    texts = [f"listing {n} " + "ok " * 100 for n in range(900)]
    texts[613] = "ok " * 50 + "booked the WRONG flight" + " ok" * 50

    def script(request):
        seen = re.findall(r"\[F1\.step(\d+)\]:\n```\n[^`]*WRONG", request.user)
        if "one stretch" in request.system:
            return {"reason": "", "step": int(seen[0]) if seen else None}
        return {"diagnoses": [finding(*(f"F1.step{n}" for n in seen))]}

    server.script = script
    [diagnosis] = judge([trace("long", texts)])
    assert [(e.source, e.step) for e in diagnosis.evidence] == [("long", 613)]
    assert max(len(request.user) for request in server.requests) < 64_000


def test_a_passing_trace_is_a_comparison_and_no_failure(server, judge):
    server.inject({"diagnoses": [finding("F1.step0", "F2.step0")]})
    [diagnosis] = judge([trace("good", ["ok"], "passed"), trace("bad", ["no"])])
    assert diagnosis.cases == ("bad",)
    assert '"run": "good"' in server.requests[0].user


def test_secrets_are_redacted_before_they_are_sent(server, judge):
    server.inject({"diagnoses": [finding("F1.output", "F2.step0")]})
    diagnoses = judge([failed("a", text=f"token {TOKEN}"), trace("t", [f"GH={TOKEN}"])])
    assert len(diagnoses[0].evidence) == 2
    assert TOKEN not in server.requests[0].text + str(diagnoses)


def test_a_project_can_override_the_prompt(server, make_skill, tmp_path):
    (tmp_path / "judge.md").write_bytes("请用中文诊断。\r\n".encode("gb18030"))
    server.inject({"diagnoses": []})
    ModelJudge(ModelClient(server.config(), prompts=tmp_path))(make_skill(), [failed("a")])
    assert server.requests[0].system.startswith("请用中文诊断。")
