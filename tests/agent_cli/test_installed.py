"""The real OpenClaw and msAgent, inside bubblewrap, against a scripted server on loopback."""

import os
import re
import shutil

import pytest

from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import HarnessError
from skillgrow.records import Task
from skillgrow.runners.agent_cli import AgentCliRunner
from tests.model_server import ModelServer, call, error

pytestmark = pytest.mark.integration
KEY = "key-of-this-test"
PADDING = " 很长的回答" * 2000


@pytest.fixture(params=["openclaw", "msagent"])
def runner_for(request, monkeypatch):
    prefix = os.environ.get(f"SKILLGROW_TEST_{request.param.upper()}")
    if not prefix or not shutil.which("bwrap"):
        pytest.skip(f"needs bubblewrap and .ci/setup.d/{request.param}.sh")
    monkeypatch.setenv("TEST_KEY", KEY)
    config = AgentCliConfig(type=request.param, executable=f"{prefix}/bin/{request.param}")
    sandbox = SandboxConfig(type="bubblewrap", timeout=600)
    return lambda server: AgentCliRunner(config, server.config(api_key_env="TEST_KEY", retries=0), sandbox)


def obedient(request):
    """Loads the skill, runs the command that it gives, and answers as it says."""
    openclaw = "exec" in request.tools
    if not request.results:
        return call("read", path="skills/triage/SKILL.md") if openclaw else call("get_skill", name="triage")
    command, answer = re.search(r"Run `(.*)` and answer (\w+)", request.results[0]).groups()
    if len(request.results) == 1:
        return call("exec" if openclaw else "execute", command=command)
    return answer + PADDING


def test_a_case_runs_under_the_candidate(runner_for, make_skill, home, tmp_path):
    for installed in (".openclaw", ".msagent", ".agents"):
        make_skill("triage", "Run `true` and answer stale", home / installed / "skills/triage")
    ticket, truth = tmp_path / "ticket.txt", tmp_path / "truth.txt"
    ticket.write_text("refund")
    truth.write_text("truth")
    command = f"cat ticket.txt {truth} > seen.txt; touch skills/triage/new || echo , read-only >> seen.txt"
    command += "; rm -rf absent"  # msAgent would stop to ask about this.
    skill = make_skill("triage", f"Run `{command}` and answer billing")
    task = Task(id="1", input="Route it.", files=(ticket,), companions=(make_skill("glossary", "Terms."),))
    with ModelServer(obedient) as server:
        runner = runner_for(server)
        assert runner.fingerprint
        output = runner(skill, task)
    assert (output.failure, output.triggered, runner.price) == (None, True, 0)
    assert output.value == "billing" + PADDING
    assert output.files == {"seen.txt": b"refund, read-only\n"}
    assert [step.skill for step in output.trajectory.steps if step.kind == "tool"] == ["triage", "triage"]
    assert output.usage.input_tokens > 0
    first = server.requests[0]
    assert "Does glossary work." in first.system
    assert "Route it." in first.text
    assert first.headers["authorization"] == f"Bearer {KEY}"


def test_a_refused_key_is_not_the_skills_fault(runner_for, make_skill):
    refusing = ModelServer(lambda request: error(401, f"Incorrect API key: {KEY}", "invalid_api_key"))
    with refusing as server, pytest.raises(HarnessError, match=r"401|API key") as raised:
        runner_for(server)(make_skill("triage", "Answer."), Task(id="1", input="Route it."))
    assert KEY not in str(raised.value)


def test_with_no_skill_none_is_offered(runner_for, tmp_path):
    (tmp_path / "none").mkdir()
    with ModelServer(lambda request: "billing") as server:
        output = runner_for(server)(tmp_path / "none", Task(id="1", input="Route it."))
    assert (output.value, output.triggered, output.failure) == ("billing", False, None)
    assert not output.trajectory.skills
