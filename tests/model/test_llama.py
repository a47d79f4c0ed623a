"""Runner, judge, proposer and the whole loop against a real llama-server. Nothing here needs a good reply."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from typing import Literal

import pytest
from pydantic import BaseModel

from skillgrow.config.agent import AgentConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.judge.model import ModelJudge
from skillgrow.llm import ModelClient
from skillgrow.patch.model import ModelProposer
from skillgrow.protocols import Context
from skillgrow.records import Case, CaseResult, Check, Diagnosis, Failure, Output, Task
from skillgrow.runners.agent import AgentRunner

SERVER, GGUF = os.environ.get("SKILLGROW_TEST_LLAMA_SERVER"), os.environ.get("SKILLGROW_TEST_GGUF")

pytestmark = [
    pytest.mark.integration,
    pytest.mark.skipif(
        not (SERVER and GGUF), reason="source .ci/setup.d/llama.sh for llama-server and a model"
    ),
]


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("llama") / "server.log"
    options = f"--host 127.0.0.1 --port {port} -c 2048 -np 1 -t 1 --seed 1 --jinja".split()
    # A build for any x86-64 has no half-precision instructions, and would take a second for each token.
    options += ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
    command, one_thread = [SERVER, "-m", GGUF, *options], os.environ | {"OMP_NUM_THREADS": "1"}
    with log.open("wb") as stream, subprocess.Popen(command, stderr=stream, env=one_thread) as process:
        try:
            deadline = time.monotonic() + 300
            while not _healthy(port):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _healthy(port):
    try:
        urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5).close()
    except OSError:
        return False
    return True


def model(url, max_tokens):
    return ModelConfig(name="smollm2", base_url=url, max_tokens=max_tokens, temperature=0, timeout=600)


def test_streaming_and_overflow(url):
    client, pieces = ModelClient(model(url, 8)), []
    reply = client.chat([{"role": "user", "content": "Count to fifty."}], on_text=pieces.append)
    assert "".join(pieces) == reply.text
    assert reply.usage.output_tokens > 0
    assert client.chat([{"role": "user", "content": "word " * 3000}]).problem == "overflow"


def test_the_server_holds_a_reply_to_the_schema(url):
    class Colour(BaseModel):
        name: Literal["red", "blue"]

    assert ModelClient(model(url, 100)).structured("Be brief.", "Name a fruit.", Colour) is not None


@pytest.mark.parametrize("discover", [False, True])
@pytest.mark.parametrize("mode", ["agent", "chat"])
def test_the_runner(url, make_skill, tmp_path, mode, discover):
    runner = AgentRunner(AgentConfig(type=mode), model(url, 8), SandboxConfig(), tmp_path)
    output = runner(make_skill(), Task(id="a", input="Say hello.", discover=discover))
    assert output.usage.output_tokens > 0
    assert output.trajectory.task == "Say hello."
    assert output.triggered is True or discover


def test_judge_and_proposer_shrink_to_a_small_context(url, make_skill):
    output = Output(value="Hello there. " * 2000)
    result = CaseResult(case=Case(id="a", input="Hi"), output=output, checks=(Check(id="c", score=0),))
    judge, proposer = ModelClient(model(url, 12)), ModelClient(model(url, 12))
    diagnoses = ModelJudge(judge)(make_skill(), [Failure(result=result)])
    assert all(diagnosis.cases == ("a",) for diagnosis in diagnoses)
    known = Diagnosis(category="format", cause="language", summary="It answers in English.", cases=("a",))
    patches = ModelProposer(proposer)(make_skill(), [known], Context(results=[result]))
    assert all(patch.diagnoses == (known.id,) for patch in patches)
    assert judge.usage.output_tokens > 0 and proposer.usage.output_tokens > 0


def test_the_loop_survives_poor_replies_and_promotes_nothing(url, cli, make_skill, tmp_path):
    skill = make_skill()
    before = (skill / "SKILL.md").read_bytes()
    cases = [
        {"id": f"c{n}", "input": f"Greet guest {n}.", "expected": f"unguessable-{n}-4f9a"} for n in range(3)
    ]
    (tmp_path / "replay_cases" / "greet").mkdir(parents=True)
    (tmp_path / "replay_cases" / "greet" / "cases.json").write_text(json.dumps(cases))
    (tmp_path / "skillgrow.toml").write_text(
        "".join(
            f'[models.{role}]\nname = "smollm2"\nbase_url = "{url}"\nmax_tokens = {length}\ntimeout = 600\n'
            for role, length in (("default", 24), ("run", 4))
        )
    )
    done = cli("evolve", "greet", "--budget", "30", "--yes", "--apply", "--json")
    assert done.code == 0, done.err
    report = done.json
    assert report["verdict"] in {"no_change", "rejected"}
    assert 0 < report["executions"] <= 30
    assert (skill / "SKILL.md").read_bytes() == before
