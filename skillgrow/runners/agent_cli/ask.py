"""An agent CLI as a plain model, for people who have a subscription and no API key.

It is sent none of the user's CLAUDE.md, AGENTS.md, hooks, skills or `@path` files. Claude Code runs in its
safe mode, and Codex in an empty home folder with a link to its auth.json.
"""

from pathlib import Path

from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import InputError
from skillgrow.records import Usage
from skillgrow.runners.agent_cli import outcome
from skillgrow.runners.agent_cli.claude_code import ClaudeCodePreset
from skillgrow.runners.agent_cli.codex import CodexPreset, link_login
from skillgrow.runners.agent_cli.launch import NETWORK_VARIABLES, Launch
from skillgrow.runners.agent_cli.program import find_program
from skillgrow.runners.folder import scratch_folder
from skillgrow.wording import phrase

_PRESETS = {"claude-code": ClaudeCodePreset(), "codex": CodexPreset()}
_CLAUDE_LOGIN = ("CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR", "USER", "APPDATA")


def ask_agent(model: ModelConfig, prompt: str) -> tuple[str, Usage]:
    """One turn with the tools off, in an empty folder. Of the user's, the agent has only the login."""
    if model.agent not in _PRESETS:
        raise InputError(
            phrase('"{agent}" cannot answer in place of a model.', agent=model.agent),
            hint=phrase('Set agent to "claude-code" or "codex", or give the base_url of an endpoint.'),
        )
    preset = _PRESETS[model.agent]
    config = AgentCliConfig.model_validate({"type": model.agent})
    is_claude = model.agent == "claude-code"
    sandbox = SandboxConfig(
        timeout=model.timeout, env=NETWORK_VARIABLES + (_CLAUDE_LOGIN if is_claude else ())
    )
    with scratch_folder() as folder:
        launch = Launch(config, model, sandbox, find_program(preset.program), folder, has_tools=False)
        if is_claude:  # Its login may be in the keychain, and its safe mode ignores the rest of the home.
            launch.env = dict.fromkeys(("HOME", "USERPROFILE"), str(Path.home()))
        else:  # Codex has no such mode: it would send the user's AGENTS.md and skills.
            link_login(launch.home)
        ending = preset.run(launch, prompt)
    trajectory = outcome.read_trajectory(launch, ending)
    if ending.answer is None or trajectory is None:
        raise outcome.broken(launch, ending)
    return launch.redactor.hide(ending.answer), outcome.usage_of(launch, ending, trajectory)
