import pytest

from skillgrow.llm import ModelClient
from skillgrow.patch.apply import apply_edit
from skillgrow.patch.briefing import new_text
from skillgrow.patch.model import ModelProposer
from skillgrow.protocols import Context
from skillgrow.records import (
    Add,
    Append,
    Case,
    CaseResult,
    Check,
    Diagnosis,
    Output,
    Patch,
    Rejection,
    Replace,
)
from skillgrow.skill import Tree
from tests import model_server as ms

BODY = """\
# Greetings

## Style

- Greet every guest in French,
  whatever they speak.
- Keep to one short line.

## Example

```
# Not a heading
```"""
DIAGNOSIS = Diagnosis(
    category="format", cause="language", summary="It answers in English.", cases=("a",), skill_lines=(10,)
)
OTHER = DIAGNOSIS.model_copy(update={"cause": "length", "cases": ("b",)})
FIRST_RULE = "instead of: Greet every guest in French, whatever they speak."


def missed(label, *given):
    return Diagnosis(
        category="missing_knowledge",
        cause="wrong_label",
        cases=("a",),
        details={"label": label, "given": list(given)},
    )


def result(name, task, expected=None, passed=False, **output):
    check = Check(id="expected", score=passed, expected=expected)
    return CaseResult(
        case=Case(id=name, input=task, expected=expected), output=Output(**output), checks=[check]
    )


def fields(request):
    return request.body["response_format"]["json_schema"]["schema"]["properties"]


@pytest.fixture
def skill(make_skill):
    files = {
        "rules/words.yaml": "words: [salut]",
        "scripts/run.py": "print('unwritable')",
        "references/a.md": "",
    }
    return make_skill(body=BODY, files=files)


@pytest.fixture
def propose(server, skill):
    proposer = ModelProposer(ModelClient(server.config()), "zh")
    return lambda diagnoses=(DIAGNOSIS,), **context: proposer(skill, diagnoses, Context(**context))


def applied(skill, *patches):
    tree = Tree.read(skill)
    for patch in patches:
        for edit in patch.edits:
            tree = apply_edit(tree, edit)
    return tree.text("SKILL.md")


def test_each_cause_gets_its_own_patch_and_other_wordings_come_last(server, skill, propose):
    style = {"place": "end of section: Style"}
    server.inject(
        {"rule": "Never greet a guest in English.", "other_wording": "Use French.", "title": "Ban English"}
        | style,
        {"rule": "- Be brief."} | style,
    )
    first, second, reworded = propose([DIAGNOSIS, OTHER])
    assert (first.reason, second.reason) == ("Ban English", "- Be brief.")
    assert [p.diagnoses for p in (first, second, reworded)] == [(DIAGNOSIS.id,), (OTHER.id,), (DIAGNOSIS.id,)]
    assert "line.\n- Never greet a guest in English.\n- Be brief.\n\n## Example" in applied(
        skill, first, second
    )
    assert "line.\n- Be brief.\n- Use French.\n\n## Example" in applied(skill, second, reworded)
    assert len({request.system for request in server.requests}) == 1
    assert "Simplified Chinese" in server.requests[0].system


def test_places_are_offered_and_an_invented_one_is_the_end(server, propose):
    server.inject({"rule": "Use French.", "place": "/rules/greet.yaml#0"})
    [patch] = propose(writable=["SKILL.md", "references/**"])
    assert patch.edits == (Append(path="SKILL.md", text="\nUse French."),)
    assert "edits" not in fields(server.requests[0])
    assert fields(server.requests[0])["place"]["enum"] == [
        "end of SKILL.md",
        "end of references/a.md",
        "end of section: Greetings",
        "end of section: Style",
        FIRST_RULE,
    ]


def test_two_causes_cannot_rewrite_one_passage(server, skill, propose):
    server.inject({"rule": "Use Breton.", "place": FIRST_RULE}, {"rule": "Be warm.", "place": FIRST_RULE})
    text = applied(skill, *propose([DIAGNOSIS, OTHER]))
    assert "## Style\n\n- Use Breton.\n- Keep" in text
    assert text.endswith("```\n\nBe warm.\n")


def test_the_description_is_offered_for_a_skill_that_loads_wrongly(server, skill, propose):
    server.inject({"rule": 'Use for: "hello".', "place": "instead of the description"})
    [patch] = propose([DIAGNOSIS.model_copy(update={"category": "triggering"})])
    assert 'name: greet\ndescription: "Use for: \\"hello\\"."\n---' in applied(skill, patch)


def test_a_rule_for_a_label_is_built_from_what_its_tasks_share(server, propose):
    server.inject({"gists": ["Sundown", "It is dusk", "after dark"], "topic": "Evenings."})
    results = [
        result("a", "It is dusk", "bonsoir"),
        result("b", "Night falls", "bonsoir", True),
        result("c", "Noon", "bonjour", True),
    ]
    first, second = propose([missed("bonsoir")], results=results)
    assert new_text(first) == 'If the input is about "sundown" or "after dark", reply bonsoir.'
    assert new_text(second).startswith('If the input is about evenings (such as "sundown" or')
    assert first.reason == 'Say when the answer is "bonsoir"'
    [request] = server.requests
    shown = [text for text in ("dusk", "Night", "Noon", "bonsoir", "French") if text in request.text]
    assert shown == ["dusk", "Night"]


def test_the_label_that_was_given_by_mistake_gets_its_rule_once(server, propose):
    server.inject({"topic": "evenings"}, {"topic": "daytime"}, {"topic": "bedtime"})
    results = [
        result("a", "Dusk", "bonsoir"),
        result("b", "Late", "nuit"),
        result("c", "Noon", "bonjour", True),
    ]
    first, second = propose(
        [missed("bonsoir", "bonjour", "nuit"), missed("nuit", "bonjour")], results=results
    )
    assert new_text(first).splitlines()[1] == "If the input is about daytime, reply bonjour."
    assert new_text(second) == "If the input is about bedtime, reply nuit."
    assert "Noon" in server.requests[1].user


def test_a_label_that_a_rule_did_not_mend_is_asked_about_in_full(server, propose):
    server.inject({"topic": "dusk"}, {"rule": "After six, say bonsoir.", "other_wording": "Mind the hour."})
    tried = Patch(reason="", edits=(Append(path="SKILL.md", text="At night, say bonsoir."),))
    patches = propose([missed("bonsoir")], rejected=[Rejection(patch=tried, why="It fixed nothing.")])
    assert [*map(new_text, patches)] == [
        "If the input is about dusk, reply bonsoir.",
        "After six, say bonsoir.",
    ]
    assert "At night" in server.requests[1].user


def test_a_chinese_skill_gets_a_chinese_rule(server, make_skill):
    server.inject({"gists": ["退款", "发票"], "topic": "费用"})
    skill = make_skill(name="desk", body="阅读工单，只回答队列的名称。")
    patch, _ = ModelProposer(ModelClient(server.config()))(skill, [missed("账务")], Context())
    assert patch.edits[0].text.strip() == '如果输入涉及"退款"或"发票"，回答 账务。'


def test_rule_files_take_typed_edits(server, propose):
    add = {"op": "add", "path": "rules/words.yaml", "pointer": "/words", "value": "coucou", "old": None}
    server.inject({"edits": [add], "title": "Add a word"})
    [patch] = propose(writable=["SKILL.md", "rules/**"])
    assert patch.edits == (Add(path="rules/words.yaml", pointer="/words", value="coucou"),)
    assert '"enum": ["rules/words.yaml"]' in server.requests[0].system


def test_whole_patches_are_still_read(server, propose):
    delete = {"op": "replace", "path": "SKILL.md", "old": "in French", "new": "", "text": None}
    server.script = lambda _: {"patches": [{"reason": "Why.", "diagnoses": ["D1"], "edits": [delete]}]}
    [patch] = propose([DIAGNOSIS, OTHER])
    assert patch.edits == (Replace(path="SKILL.md", old="in French", new=""),)
    assert (patch.reason, patch.diagnoses) == ("Why.", (DIAGNOSIS.id, OTHER.id))


def test_the_model_is_told_what_it_needs(server, propose):
    server.inject({"rule": ""})
    tried = Patch(reason="", edits=(Append(path="SKILL.md", text="Be nice."),))
    propose(
        results=[result("a", "Hi Bo", "Salut Bo"), result("b", "Hi Al", passed=True)],
        rejected=[Rejection(patch=tried, why="It fixed nothing.")],
        notes=["Keep it short."],
        writable=["SKILL.md", "rules/**"],
    )
    [request] = server.requests
    facts = (
        "French",
        "[salut]",
        "in English",
        "Salut Bo",
        "Hi Al",
        "Be nice",
        "fixed nothing",
        "Keep it short",
    )
    assert [fact for fact in facts if fact not in request.user] == []
    assert "unwritable" not in request.user


def test_a_crash_shows_its_last_line_and_its_source(server, propose):
    server.inject({"rule": ""})
    log = "working\n" * 900 + '  File "/elsewhere/scripts/run.py", line 1, in <module>\nKeyError: 7\n'
    propose(results=[result("a", "Hi", log=log, exit_code=1)])
    assert "KeyError: 7" in server.requests[0].user
    assert "print('unwritable')" in server.requests[0].user


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ({"rule": "Forbidden words."}, "The guard says no."),
        ({"rule": "be NICE"}, "tried already: It fixed nothing."),
        ({"rule": "Keep to one short line."}, "says that already"),
        ({"edits": [{"op": "replace", "path": "SKILL.md", "old": "x"}]}, 'the op "replace" needs "new"'),
    ],
)
def test_a_refused_reply_goes_back_with_the_reason(server, propose, reply, reason):
    server.inject(reply, {"rule": "Use French."})
    tried = Patch(reason="", edits=(Append(path="SKILL.md", text="Be nice."),))
    [patch] = propose(
        rejected=[Rejection(patch=tried, why="It fixed nothing.")],
        refusal=lambda patch: "The guard says no." if "Forbidden" in str(patch) else None,
    )
    assert patch.edits[0].text.strip() == "Use French."
    assert [reason in request.user for request in server.requests] == [False, True]


def test_a_model_that_never_mends_is_asked_three_times(server, propose):
    server.script = lambda _: {"rule": "Keep to one short line."}
    assert propose() == []
    assert len(server.requests) == 3


@pytest.mark.parametrize("fault", ["agent", "environment", "expectation"])
def test_only_a_fault_of_the_skill_leads_to_a_patch(server, propose, fault):
    assert propose([DIAGNOSIS.model_copy(update={"fault": fault})]) == []
    assert not server.requests


@pytest.mark.parametrize("answer", [ms.refusal(), ms.empty(), ms.truncated(), ms.overflow(), "Try harder."])
def test_a_poor_reply_proposes_nothing(server, propose, answer):
    server.script = lambda _: answer
    assert propose() == []
