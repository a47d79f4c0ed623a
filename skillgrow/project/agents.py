"""Setting a project up to use the coding agent that its author already has."""

import os
import shutil
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from skillgrow.config.project import CONFIG_FILE
from skillgrow.errors import InputError
from skillgrow.files.text import read_text
from skillgrow.files.validation import suggest
from skillgrow.files.writing import write_atomic
from skillgrow.project.project import Project, Subject
from skillgrow.wording import phrase

_TOKEN_VARIABLE = "CLAUDE_CODE_OAUTH_TOKEN"
_SECONDS_AN_ANSWER = 300
_SECONDS_A_CASE = 900


class _AgentCli(NamedTuple):
    program: str
    login_file: str
    key_variables: tuple[str, ...]
    address_variable: str
    how_to_log_in: str


_AGENTS = {
    "claude-code": _AgentCli(
        "claude",
        "~/.claude/.credentials.json",
        ("ANTHROPIC_API_KEY",),
        "ANTHROPIC_BASE_URL",
        phrase("Run `claude setup-token`, and export the token as CLAUDE_CODE_OAUTH_TOKEN."),
    ),
    "codex": _AgentCli(
        "codex",
        "~/.codex/auth.json",
        ("CODEX_API_KEY", "OPENAI_API_KEY"),
        "OPENAI_BASE_URL",
        phrase("Run `codex login`."),
    ),
}


def agents_to_offer(root: Path) -> list[str]:
    """The agents on PATH if there is no model. A project's own agent, if a new skill still needs a runner."""
    installed = [name for name, agent in _AGENTS.items() if shutil.which(agent.program)]
    if not installed:
        return []
    with Project(root) as project:
        models = project.config.models
        if not models.model_dump(exclude_none=True):
            return installed
        own = models.default.agent if models.default and not models.run else None
        return [own] if own in installed and _without_runner(project) else []


def check_agent(name: str) -> None:
    if name not in _AGENTS:
        raise InputError(phrase('there is no agent "{name}".', name=name), hint=suggest(name, _AGENTS))
    if not shutil.which(program := _AGENTS[name].program):
        raise InputError(
            phrase("{program} is not on PATH.", program=program),
            hint=phrase("Install it, or leave out --agent."),
        )


def use_agent(root: Path, name: str) -> list[str]:
    """Make it the model of every role, and the runner of each skill that has none. Returns what to tell."""
    with Project(root) as project:
        models = project.config.models
        subjects = _without_runner(project)
    if any(model and model.agent != name for model in (models.default, models.run)):
        raise InputError(
            phrase("this project has another model already."),
            file=root / CONFIG_FILE,
            hint=phrase("Remove its [models.default] and [models.run] tables, or leave out --agent."),
        )
    document = tomlkit.parse(read_text(root / CONFIG_FILE))
    key = models.default.api_key_env if models.default else _key_variable(name)
    if models.default is None:
        model = {"agent": name, "timeout": _SECONDS_AN_ANSWER} | ({"api_key_env": key} if key else {})
        if key and (gateway := os.environ.get(_AGENTS[name].address_variable)):
            model["base_url"] = gateway  # Its key must not go to the provider's own address.
        _table(document, "models", "default").update(model)
    notes: list[str] = [phrase("{agent} will grade, judge and propose.", agent=name)]
    for subject in subjects:
        notes += _add_runner(document, subject, name, has_key=key is not None)
    write_atomic(root / CONFIG_FILE, tomlkit.dumps(document))
    return list(dict.fromkeys(notes))


def _without_runner(project: Project) -> list[Subject]:
    subjects = map(project.skill, project.skills())
    return [
        subject for subject in subjects if subject.config.runner is None and subject.scenario_name is None
    ]


def _add_runner(document: tomlkit.TOMLDocument, subject: Subject, name: str, *, has_key: bool) -> list[str]:
    """The agent gets a shell only inside a real sandbox, or where the settings allow one outside."""
    sandbox, agent = subject.config.sandbox, _AGENTS[name]
    needs_sandbox = sandbox.type == "process" and "shell" not in sandbox.allow_unsandboxed
    if needs_sandbox and not shutil.which("bwrap"):
        return [
            phrase("It will run {skill} in one turn, with no tools.", skill=subject.name),
            phrase(
                'For tools, install bubblewrap or put "shell" in the sandbox\'s allow_unsandboxed. '
                "Then run this command again with --agent."
            ),
        ]
    table = _table(document, "skills", subject.name)
    runner = tomlkit.inline_table()
    runner["type"] = name
    settings = table.setdefault("sandbox", tomlkit.inline_table())
    if needs_sandbox:
        settings["type"] = "bubblewrap"
    settings.setdefault("timeout", _SECONDS_A_CASE)
    notes: list[str] = [
        phrase(
            "It will run {skill}. The commands that it runs can read the copy of your login that it gets.",
            skill=subject.name,
        )
    ]
    if not has_key:
        if name == "claude-code" and (_has_token(name) or not _has_login_file(name)):
            settings["env"] = list(dict.fromkeys([*sandbox.env, _TOKEN_VARIABLE]))
        else:
            runner["login"] = [agent.login_file]
        if not (_has_token(name) or _has_login_file(name)):
            notes.append(agent.how_to_log_in)
    table["runner"] = runner
    return notes


def _key_variable(name: str) -> str | None:
    """The variable with an API key, for someone who has no subscription to use first."""
    if _has_token(name) or _has_login_file(name):
        return None
    return next((variable for variable in _AGENTS[name].key_variables if os.environ.get(variable)), None)


def _has_token(name: str) -> bool:
    return name == "claude-code" and bool(os.environ.get(_TOKEN_VARIABLE))


def _has_login_file(name: str) -> bool:
    return Path(_AGENTS[name].login_file).expanduser().is_file()


def _table(document: tomlkit.TOMLDocument, group: str, name: str) -> MutableMapping[str, Any]:
    tables = document.setdefault(group, tomlkit.table(is_super_table=True))
    table: MutableMapping[str, Any] = tables.setdefault(name, tomlkit.table())
    return table
