"""The real Claude Code and Codex, with an empty home folder, no login, and a ModelServer as their model.

    @pytest.mark.parametrize("agent", AGENTS, ids=str)
    def test_something(agent, tmp_path):
        with ModelServer(lambda request: "done" if request.results else agent.shell("ls")) as server:
            agent.ask("List the files.", server, home=tmp_path / "home", cwd=tmp_path)

.ci/setup.d/agents.sh installs them and sets AGENT_BIN. Without that, a test that uses one is skipped.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.model_server import Answer, call


class RealAgent:
    type: str
    """Its name in skillgrow.toml."""
    program: str

    def __str__(self):
        return self.type

    def environment(self, server, home):
        """All of a process's environment. The server is the proxy too, so no other host can be reached."""
        programs = os.environ.get("AGENT_BIN")
        if not programs or not shutil.which(self.program, path=programs):
            pytest.skip("needs .ci/setup.d/agents.sh")
        # Codex refuses to make its helper programs in a home that lies inside the temporary folder.
        (home / "tmp").mkdir(parents=True, exist_ok=True)
        node = Path(shutil.which("node") or sys.executable).parent
        return {
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "PATH": os.pathsep.join([programs, str(Path(sys.executable).parent), str(node), os.defpath]),
            "LANG": "C.UTF-8",
            "HTTPS_PROXY": server.url.removesuffix("/v1"),
            "NO_PROXY": "127.0.0.1",
        }

    def run(self, arguments, server, home, cwd, stdin=""):
        """Any command, such as ["claude", "plugin", "list"], in that environment."""
        env = self.environment(server, home) | self.variables(server)
        return subprocess.run(
            arguments, cwd=cwd, env=env, input=stdin, capture_output=True, text=True, timeout=900
        )

    def ask(self, prompt, server, home, cwd, options=()):
        """One task, as a user would give it, with the shell allowed. Standard output has its events."""
        return self.run([self.program, *self.headless(server), *options], server, home, cwd, stdin=prompt)


class ClaudeCode(RealAgent):
    type, program = "claude-code", "claude"

    def variables(self, server):
        return {
            "ANTHROPIC_BASE_URL": server.url.removesuffix("/v1"),
            "ANTHROPIC_API_KEY": "none",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def headless(self, server):
        return ["--print", "--output-format", "stream-json", "--verbose", "--allowedTools", "Bash,Skill"]

    def shell(self, command):
        """The model's reply that runs a command. Its output is then in `request.results`."""
        return call("Bash", command=command)

    def load(self, skill):
        return call("Skill", skill=skill)

    def delegate(self, task):
        return call("Agent", description="Help", prompt=task, run_in_background=False)


class Codex(RealAgent):
    type, program = "codex", "codex"

    def variables(self, server):
        return {}

    def headless(self, server):
        provider = "model_providers.mock"
        settings = ["model_provider=mock", f"{provider}.name=mock", f"{provider}.base_url={server.url}"]
        # With plugins on, it asks outside hosts for their catalogue. A later option can turn them on.
        settings += ["analytics.enabled=false", "features.plugins=false"]
        options = [word for setting in settings for word in ("-c", setting)]
        return ["exec", "--json", "--skip-git-repo-check", "--sandbox", "danger-full-access", *options]

    def shell(self, command):
        return Answer(
            calls=[("exec", f"text((await tools.exec_command({{cmd: {json.dumps(command)}}})).output)")]
        )

    def load(self, skill):
        return self.shell(f"cat .agents/skills/{skill}/SKILL.md")

    def delegate(self, task):
        spawn = {"task_name": "help", "message": task, "fork_turns": "all"}
        return Answer(calls=[("collaboration.spawn_agent", spawn), ("collaboration.wait_agent", {})])


AGENTS = (ClaudeCode(), Codex())
