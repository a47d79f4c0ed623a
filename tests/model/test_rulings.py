"""A person overrules the grading model."""

import json

import pytest

from skillgrow.errors import InputError
from skillgrow.records import Check
from skillgrow.store.store import Store


def test_a_ruling_can_be_changed_and_holds_for_one_output(tmp_path):
    store = Store(tmp_path)
    rulings = store.rulings("greet")
    graded = Check(id="r", score=0, problem="wrong", message="Rude.", details={"graded": "one"})
    other = graded.model_copy(update={"details": {"graded": "two"}})
    rulings.add(graded, True, "It is polite.")
    overruled, untouched = rulings.applied([graded, other])
    assert (overruled.passed, untouched) == (True, other)
    assert "It is polite." in overruled.message
    assert rulings.applied([overruled]) == (overruled,)
    assert rulings.agreement() == (1, 0)

    rulings.add(overruled, False)
    assert rulings.applied([overruled]) == (graded,)
    assert rulings.agreement() == (1, 1)
    assert store.rulings("another").agreement() == (0, 0)
    with pytest.raises(InputError, match="not graded by a model"):
        rulings.add(Check(id="equals", score=0), True)
    store.close()


def test_an_overruled_grade_holds_whenever_the_same_output_returns(cli, server, make_skill, tmp_path):
    make_skill()
    cases = tmp_path / "replay_cases/greet/cases.json"
    cases.parent.mkdir(parents=True)
    cases.write_text(json.dumps([{"id": "zoe", "input": "Greet Zoe.", "checks": ["Is warm", "Is short"]}]))
    answer = ["Salut"]

    def script(request):
        grade = {"quote": answer[0], "absent": False, "reason": "So it reads."}
        grades = [grade | {"number": 1, "met": False}, grade | {"number": 2, "met": True}]
        return {"grades": grades} if request.format else answer[0]

    def score():
        arguments = ("replay", "greet", "--no-cache", "--model", "m", "--base-url", server.url, "--json")
        return cli(*arguments).json["score"]

    server.script = script
    cli("init", ".")
    assert "no result" in cli("grade", "greet", "zoe").err
    assert score() == 0.5
    assert "So it reads." in cli("grade", "greet", "zoe").out
    assert "rubric, rubric-2" in cli("grade", "greet", "zoe", "--pass").err
    cli("grade", "greet", "zoe", "rubric-2", "--pass")
    ruled = cli("grade", "greet", "zoe", "rubric", "--pass", "--json").json
    assert ruled["agreement"] == {"reviewed": 2, "agreed": 1}
    assert score() == 1
    answer[0] = "Bof"
    assert score() == 0.5
