"""The built-in agent as a Runner."""

import logging
from pathlib import Path

from pydantic import BaseModel

from skillgrow.config.agent import AgentConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.errors import InputError
from skillgrow.files.hashing import digest, source_digest
from skillgrow.files.text import read_bytes
from skillgrow.llm import ModelClient, as_text, file_text, quoted
from skillgrow.llm.messages import EXPLANATIONS
from skillgrow.llm.prices import priced
from skillgrow.protocols import Concurrency
from skillgrow.records import Output, Task
from skillgrow.redaction import Redactor
from skillgrow.runners.agent.conversation import Conversation, Turn
from skillgrow.runners.agent.equipment import ALL_TOOLS, Equipment
from skillgrow.runners.agent.needs import command_needed
from skillgrow.runners.agent.shelf import Shelf
from skillgrow.runners.folder import collect_files, execution_folder
from skillgrow.sandboxes import SHELL_HINT, sandbox_fingerprint
from skillgrow.wording import joined, phrase

_log = logging.getLogger(__name__)

_TYPICAL_TOKENS = {"chat": (2_000, 500), "agent": (15_000, 1_500)}
_AGENT_CLI_PRICE = 0.15
_INLINED_BYTES = 4_000
_AGENT_CLI_HINT = phrase('Set the runner\'s type to "claude-code" or "codex", which have a shell.')
_NO_SHELL_HINT = phrase(
    'If the cases need no shell, set tools = ["read", "write"] in a runner of type "agent".'
)


class _Choice(BaseModel):
    skill: str | None


class AgentRunner:
    deterministic = False
    concurrency: Concurrency = "threads"

    def __init__(
        self,
        config: AgentConfig,
        model: ModelConfig,
        sandbox: SandboxConfig,
        root: Path,
        redactor: Redactor | None = None,
    ) -> None:
        self._equipment = Equipment(config, model, sandbox, root, redactor)
        shell_allowed = self._equipment.sandbox.isolates or "shell" in sandbox.allow_unsandboxed
        if config.tools is None:
            self._tools: tuple[str, ...] = ALL_TOOLS if shell_allowed else ("read", "write")
        elif "shell" in config.tools and not shell_allowed:
            raise InputError(phrase("a model's shell needs a real sandbox during replay."), hint=SHELL_HINT)
        else:
            self._tools = config.tools
        self.billed = model.billed

    @property
    def price(self) -> float:
        """A rough guess at the dollars that one execution costs. It is 0 where that is free or unknown."""
        model = self._equipment.model
        if model.agent and not model.has_prices:
            return _AGENT_CLI_PRICE
        return priced(model, *_TYPICAL_TOKENS[self._equipment.config.type]).cost

    @property
    def fingerprint(self) -> str:
        equipment = self._equipment
        return digest(
            source_digest(Path(__file__).parent),
            equipment.client.fingerprint,
            equipment.config.model_dump(include={"type", "max_steps"}),
            self._tools,
            sandbox_fingerprint(equipment.sandbox, [equipment.model.api_key_env]),
            equipment.prompts,
            equipment.servers and equipment.servers.fingerprint,
        )

    def check_fit(self, skill: Path) -> None:
        """Refuse a skill that runs commands if the agent has no shell, unless the settings ask for that.

        Its cases could pass only with made-up results, and a search would reward whatever makes them up.
        """
        config, main = self._equipment.config, Shelf(skill).main
        command = command_needed(main) if main else None
        if command is None or (self._equipment.has_tools and "shell" in self._tools):
            return
        cause = phrase("the skill runs `{command}`, but the agent has no shell.", command=command)
        if config.type == "chat" or config.tools is not None:
            _log.warning("%s: %s Whatever it reports of that command is made up.", skill.name, cause)
            return
        remedy = _AGENT_CLI_HINT if self._equipment.model.agent else SHELL_HINT
        raise InputError(cause, file=skill, hint=joined([remedy, _NO_SHELL_HINT]))

    def __call__(self, skill: Path, task: Task) -> Output:
        client, shelf = self._equipment.client.fork(), Shelf(skill, task.companions)
        output = self._with_tools(client, shelf, task) if self._equipment.has_tools else None
        # That attempt may be the one at which the endpoint declined tools.
        if output is None or not self._equipment.has_tools:
            output = self._in_one_turn(client, shelf, task)
        if output.failure == EXPLANATIONS["filtered"]:
            _check_task_passes_filter(client, _request(task, can_read=self._equipment.has_tools))
        return output.model_copy(update={"usage": client.usage})

    def _with_tools(self, client: ModelClient, shelf: Shelf, task: Task) -> Output:
        name = shelf.main_name
        with execution_folder(task) as folder:
            opening = Turn(text=_request(task, can_read=True), loaded=None if task.discover else name)
            conversation = Conversation([opening])
            with self._equipment.agent(client, shelf, folder, self._tools, discover=task.discover) as agent:
                failure = agent.work(conversation)
            return _output(conversation, shelf, failure, collect_files(folder, task))

    def _in_one_turn(self, client: ModelClient, shelf: Shelf, task: Task) -> Output:
        request = _request(task, can_read=False)
        if task.discover and shelf.skills:
            question = f"{shelf.catalogue(with_main=True)}\n\n{quoted('Task', request)}"
            choice = client.structured(self._equipment.prompts["choose"], question, _Choice)
            used = [installed for name, installed in shelf.skills.items() if choice and name == choice.skill]
        else:
            used = list(shelf.skills.values())
        conversation = Conversation([Turn(text=request, loaded=used[0].skill.name if used else None)])
        failure = self._equipment.chat(client, [installed.in_full for installed in used]).work(conversation)
        return _output(conversation, shelf, failure, {})


def _request(task: Task, *, can_read: bool) -> str:
    """Short files are quoted even to a model that could read them: it saves a step, and some never call."""
    sections = [] if task.input is None else [as_text(task.input)]
    if can_read and task.files:
        sections.append(f"In the working folder: {', '.join(path.name for path in task.files)}")
    for path in task.files:
        if can_read and path.stat().st_size > _INLINED_BYTES // len(task.files):
            continue
        if path.is_file() and (text := file_text(read_bytes(path))) is not None:
            sections.append(quoted(path.name, text))
        elif not can_read:
            raise InputError(
                phrase("a model without tools can be given only text files."),
                file=path,
                hint=phrase('Use the runner type "agent", with a model that takes tools.'),
            )
    return "\n\n".join(sections) or "Begin."


def _output(conversation: Conversation, shelf: Shelf, failure: str | None, files: dict[str, bytes]) -> Output:
    return Output(
        value=conversation.answer,
        files=files,
        failure=failure,
        triggered=shelf.main_name in {entry.loaded for entry in conversation.entries if entry.loaded},
        trajectory=conversation.trajectory(shelf.skills),
    )


def _check_task_passes_filter(client: ModelClient, request: str) -> None:
    """A task that is filtered even with no skill is an error, and no failure of the skill."""
    if client.chat([{"role": "user", "content": request}]).problem == "filtered":
        raise InputError(
            phrase("the provider's content filter refuses this case's task, even with no skill."),
            hint=phrase("Reword the case, or relax the filter."),
        )
