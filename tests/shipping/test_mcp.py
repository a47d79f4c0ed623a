"""The SDK's own client against `skillgrow mcp`."""

import json
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters, stdio_client

from skillgrow.mcp_server.server import build_server
from tests.core.kit import FUNCTIONS, HEADER, WORDS, append, make_project, make_skill

SLOW = """
import time
quick = run
def run(skill, task):
    time.sleep(0.3)
    return quick(skill, task)
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    make_project(folder)
    monkeypatch.chdir(folder)
    return folder


def converse(talk, server=None):
    async def connected():
        with anyio.fail_after(300):
            async with Client(server or build_server()) as client:
                await talk(client)

    anyio.run(connected)


async def call(client, tool, progress=None, **arguments):
    result = await client.call_tool(tool, arguments, progress_callback=progress)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


def test_a_client_lists_the_tools_and_completes_a_compare(root):
    make_skill(root / "edited", HEADER + "\n".join(WORDS))
    shares = []

    async def heard(progress, total, message):
        shares.append(progress / total)

    async def talk(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert {"diagnose", "evolve", "compare", "report", "estimate"} <= tools.keys()
        assert [name for name, tool in tools.items() if tool.annotations.destructive_hint] == [
            "apply",
            "rollback",
        ]
        done = await call(
            client, "compare", heard, skill="words", a="live", b="edited/skills/words", budget=60
        )
        assert (done["outcome"], done["gain"]) == ("better", 1)
        assert await call(client, "report") == done

    command = StdioServerParameters(
        command=sys.executable, args=["-m", "skillgrow", "mcp", str(root)], cwd="/"
    )
    with (root / "log").open("w") as log:
        converse(talk, stdio_client(command, errlog=log))
    assert shares and shares == sorted(set(shares))
    assert "chatter" in (root / "log").read_text()


@pytest.mark.integration
def test_only_the_protocol_is_on_standard_output(root):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "diagnose", "arguments": {"skill": "words"}}},
    ]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-m", "skillgrow", "mcp"], text=True, **pipes) as server:
        for message in messages:
            print(json.dumps(message | {"jsonrpc": "2.0"}), file=server.stdin, flush=True)
            if "id" in message:
                assert "result" in json.loads(server.stdout.readline())
        rest, log = server.communicate()
    assert (rest, server.returncode) == ("", 0) and "chatter" in log


def test_the_client_proposes_and_is_given_no_held_out_case(root):
    skill = root / "skills/words/SKILL.md"

    async def talk(client):
        cost = await call(client, "estimate", skill="words", operation="evolve", budget=90)
        once = await call(client, "estimate", skill="words", operation="diagnose")
        found = await call(client, "diagnose", skill="words")
        assert (cost["executions"], once["executions"], found["cases"]) == (90, cost["train"], cost["train"])
        groups = json.loads((root / "replay_cases/words.splits.json").read_text())["groups"]
        admitted, *held = (name for name, split in groups.items() if split == "holdout")
        patches = [append(word) for word in WORDS]
        done = await call(client, "evolve", skill="words", budget=90, patches=patches, seen=[admitted])
        assert (done["verdict"], done["holdout"]["cases"]) == ("accepted", cost["holdout"] - 1)
        told = json.dumps([found, done, await call(client, "report"), await call(client, "list_skills")])
        assert held and not [name for name in held if f'"{name}"' in told or f"#{name[1:]}" in told]
        assert skill.read_text() == HEADER
        assert await call(client, "apply", skill="words", version="v2") == {"live": "v2"}
        assert "alpha" in skill.read_text()
        await call(client, "rollback", skill="words")
        assert skill.read_text() == HEADER

    converse(talk)


def test_paths_stay_inside_the_project(root, tmp_path):
    outside = make_skill(tmp_path / "outside")
    (root / "link").symlink_to(outside)
    (root / "logs").mkdir()
    (root / "logs/run.jsonl").symlink_to(outside / "SKILL.md")
    (root / "runs").mkdir()
    (root / "runs/more").symlink_to("../logs")

    async def talk(client):
        for path in (str(outside), "../outside/skills/words/SKILL.md", "link"):
            assert "out of the project" in await refusal(
                client, "compare", skill="words", a="live", b=path, budget=9
            )
        for folder in ("logs", "runs"):
            assert "out of the project" in await refusal(client, "diagnose", skill="words", traces=[folder])
        assert "there is no skill" in await refusal(client, "diagnose", skill=str(outside))

    converse(talk)


@pytest.mark.parametrize("how", ["cancel", "stop"])
def test_a_run_ends_early_as_interrupted(root, how):
    (root / "parts.py").write_text(FUNCTIONS + SLOW)

    async def talk(client):
        going = anyio.Event()

        async def heard(*_):
            going.set()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(client.call_tool, "evolve", {"skill": "words", "budget": 90}, None, heard)
            await going.wait()
            if how == "cancel":
                tasks.cancel_scope.cancel()
            else:
                await call(client, "stop")
        while (run := (await call(client, "list_skills"))["runs"][0])["state"] == "running":
            await anyio.sleep(0.1)
        assert run["state"] == "interrupted"
        assert "--resume" in await refusal(client, "report")

    converse(talk)
