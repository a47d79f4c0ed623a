import pytest

from skillgrow.errors import HarnessError
from skillgrow.llm import ModelClient
from skillgrow.measure.rubric import RubricGrader
from skillgrow.records import Case, Evidence, Expectation, Output, Step, Trajectory
from tests import model_server as ms

LOAD = Step(kind="tool", tool="load_skill", arguments={"name": "greet"}, text="Version two's own words")
OUTPUT = Output(
    value="We are\nvery sorry.",
    files={"note.txt": b"Refund sent."},
    trajectory=Trajectory(id="t", format="skillgrow", steps=(LOAD,)),
)


def verdict(quote, met=True, absent=False):
    return {"quote": quote, "absent": absent, "reason": "Because.", "met": met}


def rubric(text, **fields):
    return Expectation(type="rubric", value=text, **fields)


@pytest.fixture
def grade_all(server):
    grader = RubricGrader(ModelClient(server.config()))
    rubrics = {"a": rubric("Apologises"), "b": rubric("Refunds", file="note.txt"), "c": rubric("Signs")}
    return lambda: grader(Case(id="a", input="Please apologise."), OUTPUT, rubrics)


@pytest.fixture
def grade(server):
    grader = RubricGrader(ModelClient(server.config()))
    case = Case(id="a", input="Please apologise.")
    return lambda **fields: grader(case, OUTPUT, {"r1": rubric("Apologises", **fields)})["r1"]


def test_a_pass_carries_its_quote_and_the_grader_sees_nothing_of_the_skill(server, grade):
    server.inject(verdict("are very sorry"))
    check = grade(weight=2)
    assert (check.id, check.passed, check.weight) == ("r1", True, 2)
    assert check.evidence == (Evidence(source="answer", quote="are very sorry"),)
    assert "load_skill" in server.requests[0].user
    assert "Version two" not in server.requests[0].text


@pytest.mark.parametrize("quote", ["Our deepest apologies", "Please apologise.", ""])
def test_a_pass_without_a_real_quote_earns_nothing(server, grade, quote):
    server.script = lambda _: verdict(quote)
    assert grade().score == 0
    assert len(server.requests) == 2


def test_a_misquote_can_be_corrected(server, grade):
    server.inject(verdict("so sorry"), verdict("Refund sent."))
    assert grade().evidence[0].source == "file note.txt"


def test_absence_needs_no_quote(server, grade):
    server.script = lambda _: verdict("", met=False, absent=True)
    assert grade().problem == "missing"
    assert grade(negate=True).passed


def test_one_file_can_be_graded_alone(server, grade):
    server.inject(verdict("Refund sent."))
    assert grade(file="note.txt").passed
    assert "very sorry" not in server.requests[0].user
    assert "other.txt was not written" in grade(file="other.txt").message


def test_no_grade_is_never_a_score_of_zero(server, grade):
    server.script = lambda _: ms.empty()
    with pytest.raises(HarnessError, match="no usable grade"):
        grade()


def test_the_fingerprint_follows_model_and_prompt(server, tmp_path):
    (tmp_path / "rubric.md").write_text("Be harsh.")
    clients = [
        ModelClient(server.config()),
        ModelClient(server.config(name="other")),
        ModelClient(server.config(), prompts=tmp_path),
    ]
    assert len({RubricGrader(client).fingerprint for client in clients}) == 3


def test_one_call_grades_every_rubric_in_any_order(server, grade_all):
    grades = {3: verdict("", met=False, absent=True), 1: verdict("very sorry"), 2: verdict("Refund sent")}
    server.inject({"grades": [{"number": number} | each for number, each in grades.items()]})
    checks = grade_all()
    assert {name: check.passed for name, check in checks.items()} == {"a": True, "b": True, "c": False}
    assert (checks["a"].message, checks["b"].evidence[0].source) == ("Because.", "file note.txt")
    assert len(server.requests) == 1


def test_a_grade_that_is_left_out_or_quotes_the_wrong_part_is_asked_for_alone(server, grade_all):
    together = {"grades": [{"number": number} | verdict("very sorry") for number in (1, 2)]}
    server.inject(together, verdict("Refund sent"), verdict("We are"))
    assert all(check.passed for check in grade_all().values())
    assert ["Refunds" in request.user for request in server.requests] == [True, True, False]


def test_unreadable_grades_of_several_rubrics_are_an_error(server, grade_all):
    server.script = lambda _: "All good!"
    with pytest.raises(HarnessError, match="no usable grade"):
        grade_all()


@pytest.mark.parametrize("quote", ["“we are **very** sorry”", "We are ... sorry.", "We are\\nvery"])
def test_a_quote_may_differ_in_layout(server, grade, quote):
    server.inject(verdict(quote))
    assert grade().passed
