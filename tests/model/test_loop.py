"""The whole loop, through the real command line and over HTTP."""

import json
import zlib
from collections import deque
from contextlib import suppress
from pathlib import Path

import pytest

from skillgrow.cases import load_cases
from tests import model_server as ms
from tests.model import triage_model

KEY = "sk-test-9f8e7d6c5b4a3210"
SKILL = Path("skills/ticket-triage/SKILL.md")


@pytest.fixture
def project(cli, server, monkeypatch):
    monkeypatch.setenv("TRIAGE_KEY", KEY)
    server.script = triage_model.reply
    assert cli("init", ".", "--example", "ticket-triage").code == 0


def configure(url, **settings):
    table = {"name": "scripted", "base_url": url, "api_key_env": "TRIAGE_KEY"} | settings
    with Path("skillgrow.toml").open("a") as file:
        file.write("\n[models.default]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in table.items()))


def everything_stored():
    """Every file of the project, and whatever is compressed inside one."""
    for path in (path for path in Path().rglob("*") if path.is_file()):
        yield (data := path.read_bytes())
        for start in (index for index, byte in enumerate(data) if byte == 0x78):
            with suppress(zlib.error):
                yield zlib.decompressobj().decompress(data[start : start + 65536])


def test_two_options_evolve_a_plain_skill_and_the_holdout_stays_unseen(project, cli, server):
    done = cli("evolve", "ticket-triage", "--model", "m", "--base-url", server.url, "--apply", "--json")
    assert (done.code, done.json["verdict"], done.json["version"]) == (0, "accepted", "v2"), done.err
    assert done.json["holdout"]["gain"] > 0.5
    assert all(words in SKILL.read_text() for words in triage_model.LESSONS.values())

    replayed = cli("replay", "ticket-triage", "--model", "m", "--base-url", server.url, "--json")
    assert (replayed.code, replayed.json["score"]) == (0, 1)
    inputs = {case.id: case.input for case in load_cases(Path("replay_cases/ticket-triage")).cases}
    told = "\n".join(request.text for request in server.requests if triage_model.role(request) != "run")
    assert {case["split"] for case in replayed.json["cases"] if inputs[case["id"]] in told} == {"train"}


def test_the_loop_passes_through_every_failure_and_never_records_the_key(project, cli, server):
    configure(server.url, timeout=1, retries=6, input_price=1, output_price=2)
    passing = [ms.rate_limited(), ms.server_error()]
    unwritable = {"op": "create", "path": "scripts/route.py", "text": "print('sales')"}
    faults = {
        "run": deque(
            [*passing, ms.timeout(), ms.empty(), ms.refusal(), ms.truncated(), ms.overflow(), f"Your {KEY}"]
        ),
        "judge": deque([*passing, ms.error(400, "No schemas."), ms.overflow(), ms.truncated(), ms.empty()]),
        "propose": deque([*passing, "Sure!", {"patches": [{"reason": "Code.", "edits": [unwritable]}]}]),
    }

    def script(request):
        waiting = faults[triage_model.role(request)] if request.system else None
        return waiting.popleft() if waiting else triage_model.reply(request)

    server.script = script
    done = cli("evolve", "ticket-triage", "--yes", "--json")
    assert (done.code, done.json["verdict"]) == (0, "accepted"), done.err
    assert not any(faults.values())
    assert any("scripts/route.py" in r.user and "refused" in r.user.lower() for r in server.requests)
    assert {request.headers["authorization"] for request in server.requests} == {f"Bearer {KEY}"}
    stored = b"".join(everything_stored())
    assert b"Your [secret TRIAGE_KEY]" in stored
    assert KEY not in done.out + done.err and KEY.encode() not in stored


def test_a_judge_and_proposer_that_refuse_change_nothing(project, cli, server):
    server.script = lambda r: triage_model.reply(r) if triage_model.role(r) == "run" else ms.refusal()
    done = cli("evolve", "ticket-triage", "--model", "m", "--base-url", server.url, "--json")
    assert (done.code, done.json["verdict"], done.json["version"]) == (0, "no_change", None)


@pytest.mark.parametrize(
    "answer",
    [None, ms.error(401, f"Incorrect key {KEY}"), ms.rate_limited(), ms.refusal()],
    ids=["dead", "401", "429", "refusal"],
)
def test_a_dead_or_refusing_endpoint_exits_3(project, cli, server, answer):
    with ms.ModelServer() as dead:
        configure(server.url if answer else dead.url, retries=0)
    server.script = lambda _: answer
    before = SKILL.read_bytes()
    done = cli("evolve", "ticket-triage", "--apply")
    assert done.code == 3
    assert "Traceback" not in done.err and KEY not in done.out + done.err
    assert KEY.encode() not in b"".join(everything_stored())
    assert SKILL.read_bytes() == before


def test_resume_after_an_outage_asks_the_proposer_nothing_twice(project, cli, server):
    configure(server.url, retries=0)
    answered = []

    def script(request):
        if triage_model.role(request) == "propose":
            if answered:
                return ms.server_error()
            answered.append(request.text)
        return triage_model.reply(request)

    server.script = script
    assert cli("evolve", "ticket-triage", "--budget", "300").code == 3
    server.requests.clear()
    server.script = triage_model.reply
    done = cli("evolve", "ticket-triage", "--resume", "--budget", "300", "--json")
    assert done.json["verdict"] == "accepted"
    assert triage_model.role(server.requests[0]) == "propose"
    assert answered[0] not in {request.text for request in server.requests}


def test_a_skills_own_evals_are_graded_by_rubric(cli, server, make_skill):
    evals = {"evals": [{"id": 1, "prompt": "Greet Zoe.", "expectations": ["Is in French", "Names Zoe"]}]}
    skill = make_skill(files={"evals/evals.json": json.dumps(evals)})

    def script(request):
        if not request.format:
            return "Bonjour"
        french = {"number": 1, "quote": "Bonjour", "absent": False, "reason": "So.", "met": True}
        return {"grades": [french, {"number": 2, "quote": "", "absent": True, "reason": "No.", "met": False}]}

    server.script = script
    cli("init", ".")
    done = cli("replay", skill, "--model", "m", "--base-url", server.url, "--json")
    assert (done.code, done.json["score"]) == (1, 0.5)
    assert "evals" not in server.requests[0].text
