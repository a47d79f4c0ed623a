"""An agent CLI as a Runner."""

import json
from functools import cached_property
from pathlib import Path

from skillgrow.config.agent_cli import AgentCliConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import InputError
from skillgrow.files.hashing import digest, source_digest
from skillgrow.llm.prices import priced
from skillgrow.protocols import Concurrency
from skillgrow.records import Output, Task
from skillgrow.runners.agent_cli import outcome
from skillgrow.runners.agent_cli.claude_code import ClaudeCode
from skillgrow.runners.agent_cli.codex import Codex
from skillgrow.runners.agent_cli.launch import HOME, Launch
from skillgrow.runners.agent_cli.msagent import MsAgent
from skillgrow.runners.agent_cli.openclaw import OpenClaw
from skillgrow.runners.agent_cli.preset import Ending, Preset
from skillgrow.runners.agent_cli.program import Program, find_program
from skillgrow.runners.folder import collect_files, execution_folder, scratch_folder
from skillgrow.skill import SKILL_FILE, Tree, read_skill

_AGENTS: dict[str, Preset] = {
    "claude-code": ClaudeCode(),
    "codex": Codex(),
    "openclaw": OpenClaw(),
    "msagent": MsAgent(),
}
_TYPICAL_PRICE = 0.30
_TYPICAL_TOKENS = (100_000, 3_000)


class AgentCliRunner:
    deterministic = False
    concurrency: Concurrency = "threads"

    def __init__(self, config: AgentCliConfig, model: ModelConfig | None, sandbox: SandboxConfig) -> None:
        self._config, self._agent = config, _AGENTS[config.type]
        # A default model that is another agent CLI was meant for judging and proposing.
        self._model = model if model and model.agent in (None, config.type) else None
        self._sandbox = sandbox.model_copy(update={"network": True})
        if sandbox.type == "process" and "shell" not in sandbox.allow_unsandboxed:
            raise InputError(
                f"{config.type} gives a model a shell, which needs a real sandbox during replay.",
                hint='Set the sandbox\'s type to "bubblewrap" or "docker", '
                'or add "shell" to its allow_unsandboxed.',
            )
        if self._agent.needs_model and not (self._model and self._model.name):
            raise InputError(
                f"{config.type} needs a model.",
                hint="Give its name and base_url under [models.run], or pass --model and --base-url.",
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
        with scratch_folder() as folder:
            launch = self._launch(folder, {})
            version = launch.run("--version")
            if version.exit_code:
                raise outcome.broken(launch, Ending(version, ""))
        return digest(
            source_digest(Path(__file__).parent),
            version.stdout,
            self._config.model_dump(exclude={"price", "login"}),
            self._model and self._model.model_dump(include={"name", "base_url", "temperature", "max_tokens"}),
            self._sandbox.model_dump(exclude={"hidden"}),
        )

    def __call__(self, skill: Path, task: Task) -> Output:
        """A `skill` folder with no SKILL.md stands for no skill."""
        candidate = [skill] if (skill / SKILL_FILE).is_file() else []
        with execution_folder(task) as folder:
            launch = self._launch(folder, self._install([*candidate, *task.companions], folder))
            launch.lend_login()
            name, prompt = launch.skills[0] if candidate else None, _prompt(task)
            mention = self._agent.mention.format(name) if name and not task.discover else ""
            ending = self._agent.run(launch, mention + prompt)
            trajectory = outcome.read_trajectory(launch, ending)
            if trajectory is None:
                raise outcome.broken(launch, ending)
            failure = outcome.failure_of(launch, ending, trajectory)
            if name and failure is None:
                failure = outcome.load_error(name, trajectory)
            if name and failure is None:
                outcome.confirm_candidate(self._agent, launch, name, trajectory)
            ours = {HOME, ".msagent", Path(self._agent.skills_folder).parts[0]}
            files = collect_files(folder, task, ignore=ours)
        steps = trajectory.steps
        if self._agent.inlines_mention and mention:
            steps = tuple(step.model_copy(update={"skill": step.skill or name}) for step in steps)
        return Output(
            value=ending.answer and launch.scrub(ending.answer).strip(),
            files={path: launch.scrub_bytes(content) for path, content in files.items()},
            failure=failure,
            timed_out=ending.completed.limit is not None,
            triggered=name is not None and any(step.skill == name for step in steps),
            trajectory=trajectory.model_copy(update={"task": trajectory.task or prompt, "steps": steps}),
            usage=outcome.usage_of(launch, trajectory),
        )

    def _launch(self, folder: Path, skills: dict[str, Path]) -> Launch:
        name = self._config.executable or self._agent.program
        program = Program(name) if self._sandbox.type == "docker" else find_program(name)
        return Launch(
            self._config, self._model, self._sandbox, program, folder, [*skills], [*skills.values()]
        )

    def _install(self, skills: list[Path], folder: Path) -> dict[str, Path]:
        """Copy each skill to where the agent looks. The candidate comes first, so it keeps its name."""
        installed: dict[str, Path] = {}
        for source in skills:
            name = read_skill(source).name
            if name != Path(name).name or name == "..":
                raise InputError(
                    f'"{name}" cannot be a folder\'s name.', file=source, hint="Rename the skill."
                )
            if name not in installed:
                installed[name] = folder / self._agent.skills_folder / name
                if installed[name].exists():
                    raise InputError(f"the case's files hold a copy of {name}.", hint="Remove that copy.")
                Tree.read(source).without("evals").write(installed[name])
        return installed


def _prompt(task: Task) -> str:
    text = task.input if isinstance(task.input, str) else json.dumps(task.input, ensure_ascii=False)
    sections = [] if task.input is None else [text]
    if task.files:
        sections.append(f"In the working folder: {', '.join(path.name for path in task.files)}")
    return "\n\n".join(sections) or "Begin."
