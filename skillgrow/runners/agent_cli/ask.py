"""An agent CLI as a plain model, for people who have a subscription and no API key."""

from pathlib import Path

from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import InputError
from skillgrow.records import Usage
from skillgrow.runners.agent_cli import outcome
from skillgrow.runners.agent_cli.claude_code import ClaudeCode
from skillgrow.runners.agent_cli.codex import Codex
from skillgrow.runners.agent_cli.launch import Launch
from skillgrow.runners.agent_cli.program import find_program
from skillgrow.runners.folder import scratch_folder

_AGENTS = {"claude-code": ClaudeCode(), "codex": Codex()}
_LOGIN_VARIABLES = ("CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "USER", "APPDATA")
_NETWORK_VARIABLES = (
    "HTTPS_PROXY",
    "https_proxy",
    "NO_PROXY",
    "no_proxy",
    "NODE_EXTRA_CA_CERTS",
    "SSL_CERT_FILE",
)


def ask_agent(model: ModelConfig, prompt: str) -> tuple[str, Usage]:
    """One turn with the tools off, in an empty folder, under the login in the user's own home."""
    if model.agent not in _AGENTS:
        raise InputError(
            f'"{model.agent}" cannot answer in place of a model.',
            hint='Set agent to "claude-code" or "codex", or give the base_url of an endpoint.',
        )
    agent = _AGENTS[model.agent]
    config = AgentCliConfig.model_validate({"type": model.agent})
    sandbox = SandboxConfig(timeout=model.timeout, env=_LOGIN_VARIABLES + _NETWORK_VARIABLES)
    home = dict.fromkeys(("HOME", "USERPROFILE"), str(Path.home()))
    with scratch_folder() as folder:
        launch = Launch(
            config, model, sandbox, find_program(agent.program), folder, env=home, has_tools=False
        )
        ending = agent.run(launch, prompt)
    trajectory = outcome.read_trajectory(launch, ending)
    if ending.answer is None or trajectory is None:
        raise outcome.broken(launch, ending)
    return launch.scrub(ending.answer), outcome.usage_of(launch, trajectory)
