"""An agent CLI as a Runner."""

import json
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import InputError
from skillgrow.files.hashing import digest, source_digest
from skillgrow.llm import PING
from skillgrow.llm.faults import may_be_notice, notice_error
from skillgrow.llm.prices import priced
from skillgrow.protocols import Concurrency
from skillgrow.records import Output, Task, Usage
from skillgrow.runners.agent_cli import outcome
from skillgrow.runners.agent_cli.claude_code import ClaudeCodePreset
from skillgrow.runners.agent_cli.codex import CodexPreset
from skillgrow.runners.agent_cli.launch import HOME, Launch
from skillgrow.runners.agent_cli.msagent import MsAgentPreset
from skillgrow.runners.agent_cli.openclaw import OpenClawPreset
from skillgrow.runners.agent_cli.preset import Ending, Placed, Preset, SkillMention
from skillgrow.runners.agent_cli.program import InstalledAgent, find_program
from skillgrow.runners.folder import collect_files, execution_folder, scratch_folder
from skillgrow.sandboxes import SHELL_HINT, open_sandbox, sandbox_fingerprint
from skillgrow.sandboxes.fingerprint import files_named, path_fingerprint
from skillgrow.skill import SKILL_FILE, Scope, Tree, read_skill
from skillgrow.wording import phrase

_PRESETS: dict[str, Preset] = {
    "claude-code": ClaudeCodePreset(),
    "codex": CodexPreset(),
    "openclaw": OpenClawPreset(),
    "msagent": MsAgentPreset(),
}
_TYPICAL_PRICE = 0.30
_TYPICAL_TOKENS = (100_000, 3_000)
# Among the `login` files, these steer the agent. The others hold tokens, which are renewed.
_SETTINGS_FILE = re.compile(r"(settings[^/]*|config\.toml|\.md)$")


class AgentCliRunner:
    deterministic = False
    concurrency: Concurrency = "threads"

    def __init__(self, config: AgentCliConfig, model: ModelConfig | None, sandbox: SandboxConfig) -> None:
        self._config, self._preset = config, _PRESETS[config.type]
        # A default model that is another agent CLI was meant for judging and proposing.
        self._model = model if model and model.agent in (None, config.type) else None
        self._sandbox = sandbox.model_copy(update={"network": True})
        self._true_answers: set[str] = set()
        if sandbox.type == "process" and "shell" not in sandbox.allow_unsandboxed:
            raise InputError(
                phrase("{agent} gives a model a shell, which needs a real sandbox.", agent=config.type),
                hint=SHELL_HINT,
            )
        if self._preset.needs_model and not (self._model and self._model.name):
            raise InputError(
                phrase("{agent} needs a model.", agent=config.type),
                hint=phrase("Give its name and base_url under [models.run], or pass --model and --base-url."),
            )

    @property
    def price(self) -> float:
        """A rough guess at the dollars that one execution costs. It is 0 where that is free or unknown."""
        if self._config.price is not None:
            return self._config.price
        model = self._model
        if model and (model.has_prices or (model.base_url and model.is_local)):
            return priced(model, *_TYPICAL_TOKENS).cost
        return _TYPICAL_PRICE

    @property
    def billed(self) -> bool:
        """An agent may spend a subscription or a key of its own, so only a price of 0 makes it free."""
        has_price = self._config.price is not None or (self._model and self._model.has_prices)
        return self.price > 0 or not has_price

    @cached_property
    def fingerprint(self) -> str:
        config, model = self._config, self._model
        with scratch_folder() as folder:
            launch = self._launch(folder)
            version = launch.run("--version")
            if version.exit_code:
                raise outcome.broken(launch, Ending(version, ""))
        settings = [Path(name).expanduser() for name in config.login if _SETTINGS_FILE.search(name)]
        return digest(
            source_digest(Path(__file__).parent),
            version.stdout,
            config.model_dump(exclude={"price", "login"}),
            [path_fingerprint(path) for path in (*settings, *files_named(config.arguments))],
            model and model.model_dump(include={"name", "base_url", "temperature", "max_tokens"}),
            sandbox_fingerprint(open_sandbox(self._sandbox), [model.api_key_env if model else None]),
        )

    def __call__(self, skill: Path, task: Task) -> Output:
        """A `skill` folder with no SKILL.md stands for no skill."""
        output = self._execute(skill if (skill / SKILL_FILE).is_file() else None, task)
        answer = str(output.value or "")
        only_spoke = output.trajectory and not output.trajectory.tool_calls
        if only_spoke and may_be_notice(answer) and answer not in self._true_answers:
            output = output.model_copy(update={"usage": output.usage + self._ping()})
            self._true_answers.add(answer)
        return output

    def _ping(self) -> Usage:
        output = self._execute(None, Task(id="ping", input=PING))
        if may_be_notice(answer := str(output.value or "")):
            raise notice_error(self._config.type, answer)
        return output.usage

    def _execute(self, skill: Path | None, task: Task) -> Output:
        preset, prompt = self._preset, _prompt(task)
        with execution_folder(task) as folder:
            installed = self._install(skill, task.companions, folder)
            candidate = installed[0] if skill else None
            launch = self._launch(folder, installed)
            launch.lend_login()
            mention = preset.mention(candidate) if candidate and not task.discover else SkillMention()
            ending = preset.run(launch, mention.text + prompt)
            trajectory = outcome.read_trajectory(launch, ending)
            if trajectory is None:
                raise outcome.broken(launch, ending)
            failure = outcome.failure_of(launch, ending, trajectory)
            if candidate and failure is None:
                failure = outcome.load_error(candidate.name, trajectory)
            if candidate and failure is None:
                outcome.confirm_candidate(preset, launch, candidate, trajectory)
            files = collect_files(
                folder, task, ignore={HOME, ".msagent", Path(preset.skills_folder).parts[0]}
            )
        steps = trajectory.steps
        if candidate and mention.loads:
            steps = tuple(step.model_copy(update={"skill": step.skill or candidate.name}) for step in steps)
        return Output(
            value=ending.answer and launch.redactor.hide(ending.answer).strip(),
            files=launch.redactor.hide(files),
            failure=failure,
            timed_out=ending.completed.limit is not None,
            triggered=candidate is not None and any(step.skill == candidate.name for step in steps),
            trajectory=trajectory.model_copy(update={"task": trajectory.task or prompt, "steps": steps}),
            usage=outcome.usage_of(launch, ending, trajectory),
        )

    def _launch(self, folder: Path, installed: Sequence[Placed] = ()) -> Launch:
        name = self._config.executable or self._preset.program
        program = InstalledAgent(name) if self._sandbox.type == "docker" else find_program(name)
        skills = [placed.folder for placed in installed]
        return Launch(self._config, self._model, self._sandbox, program, folder, skills)

    def _install(self, candidate: Path | None, companions: Sequence[Path], folder: Path) -> list[Placed]:
        """Copy each skill to where the agent looks. The candidate comes first, so it keeps its name."""
        installed: dict[str, Placed] = {}
        for source in [candidate, *companions] if candidate else companions:
            skill = read_skill(source)
            name = self._preset.folder_name(skill)
            if name != Path(name).name or name == "..":
                cause = phrase('"{name}" cannot be a folder\'s name.', name=name)
                raise InputError(cause, file=source, hint=phrase("Rename the skill."))
            if name in installed:
                continue
            installed[name] = placed = Placed(skill, folder / self._preset.skills_folder / name)
            if placed.folder.exists():
                cause = phrase("the case's files hold a copy of {name}.", name=name)
                raise InputError(
                    cause,
                    hint=phrase("Remove it, or the agent may load it in place of the version under test."),
                )
            # A companion is the user's own folder, whose ignored files may hold secrets.
            tree = Tree.read(source) if source == candidate else Scope(source).read().tree
            tree.without("evals").write(placed.folder)
        return list(installed.values())


def _prompt(task: Task) -> str:
    text = task.input if isinstance(task.input, str) else json.dumps(task.input, ensure_ascii=False)
    sections = [] if task.input is None else [text]
    if task.files:
        sections.append(f"In the working folder: {', '.join(path.name for path in task.files)}")
    return "\n\n".join(sections) or "Begin."
