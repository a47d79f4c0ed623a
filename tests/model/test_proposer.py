import pytest

from skillgrow.llm import ModelClient
from skillgrow.patch.model import ModelProposer
from skillgrow.protocols import Context
from skillgrow.records import Add, Append, Case, CaseResult, Check, Diagnosis, Patch, Rejection, Replace
from tests import model_server as ms

DIAGNOSIS = Diagnosis(category="format", cause="language", summary="It answers in English.", cases=("a",))
APPEND = {"op": "append", "path": "SKILL.md", "text": "Never use English."}


def patches(*edits):
    return {"patches": [{"reason": "Why.", "diagnoses": ["D1"], "edits": [edit]} for edit in edits]}


@pytest.fixture
def propose(server, make_skill):
    skill = make_skill(files={"rules/words.yaml": "words: [salut]", "scripts/run.py": "print('unwritable')"})
    proposer = ModelProposer(ModelClient(server.config()))
    return lambda diagnoses=(DIAGNOSIS,), **context: proposer(skill, diagnoses, Context(**context))


def test_patches_are_typed_and_name_their_diagnoses(server, propose):
    delete = {"op": "replace", "path": "SKILL.md", "old": "in French", "new": "", "text": None}
    add = {"op": "add", "path": "rules/words.yaml", "pointer": "/words", "value": "coucou"}
    server.inject(patches(delete, add, add))
    first, second = propose()
    assert first.edits == (Replace(path="SKILL.md", old="in French", new=""),)
    assert second.edits == (Add(path="rules/words.yaml", pointer="/words", value="coucou"),)
    assert first.diagnoses == (DIAGNOSIS.id,)


def test_the_model_is_told_what_it_needs(server, propose):
    server.inject(patches())
    result = CaseResult(
        case=Case(id="a", input="Hi Bo"), checks=(Check(id="c", score=0, expected="Salut Bo"),)
    )
    tried = Patch(reason="", edits=(Append(path="SKILL.md", text="Be nice."),))
    propose(
        results=[result, CaseResult(case=Case(id="b", input="Hi Al"))],
        rejected=[Rejection(patch=tried, why="It fixed nothing.")],
        notes=["Keep it short."],
        writable=["SKILL.md", "rules/**"],
    )
    told = server.requests[0].user
    for fact in (
        "in French",
        "[salut]",
        "in English",
        "Salut Bo",
        "Hi Al",
        "Be nice",
        "fixed nothing",
        "short",
    ):
        assert fact in told
    assert "unwritable" not in told


def test_a_refusal_is_fed_back_once(server, propose):
    script = APPEND | {"path": "scripts/run.py"}
    server.inject(patches(script, {"op": "replace", "path": "SKILL.md", "old": "x"}), patches(APPEND, script))
    [patch] = propose(refusal=lambda p: None if p.edits[0].path == "SKILL.md" else "It is not writable.")
    assert patch.edits == (Append(path="SKILL.md", text="Never use English."),)
    assert len(server.requests) == 2
    assert "It is not writable." in server.requests[1].user
    assert 'the op "replace" needs "new"' in server.requests[1].user


@pytest.mark.parametrize("fault", ["agent", "environment", "expectation"])
def test_only_a_fault_of_the_skill_leads_to_a_patch(server, propose, fault):
    assert propose([DIAGNOSIS.model_copy(update={"fault": fault})]) == []
    assert not server.requests


@pytest.mark.parametrize("answer", [ms.refusal(), ms.empty(), ms.truncated(), ms.overflow(), "Try harder."])
def test_a_poor_reply_proposes_nothing(server, propose, answer):
    server.script = lambda _: answer
    assert propose() == []
