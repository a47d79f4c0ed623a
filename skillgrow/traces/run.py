"""What every reader does: collect one run's steps, pairing each call with its result."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from skillgrow.traces.values import Json, first, mapping, number, word

SUB_AGENT = "sub-agent"

_TEXT_CHARS = 40_000
_INJECTED_OPENINGS = (
    *("Base directory for this skill:", "# AGENTS.md instructions", "This session is being continued from"),
    *("Caveat: The messages below", "Observation:", "OBSERVATION:", "EXECUTION RESULT of"),
)
_INJECTED_TAGS = (
    *("skill", "skill-context name=[^>]*", "environment_context", "session_context", "user_instructions"),
    *("system-reminder", "task-notification", "subagent_notification", "turn_aborted"),
    *(r"local-command-\w+", r"ide_\w+", r"bash-\w+"),
)
_INJECTED = re.compile(
    rf"\s*(?:{'|'.join(map(re.escape, _INJECTED_OPENINGS))}|<(?:{'|'.join(_INJECTED_TAGS)})>)"
)
"""How a message begins that the agent's program wrote in the user's place."""
_CALL_LIKE = re.compile(r"(?:tool|function).?(?:call|use|invocation)$", re.I)
_NOT_A_TASK = re.compile(r"/(?:[\w:-]+|model \S+)|\[Request interrupted by user.*")


@dataclass
class Recording:
    """A Trajectory in the making. `facts` holds its other fields, by their names."""

    facts: Json
    steps: list[Json] = field(default_factory=list)
    usage: Json = field(default_factory=lambda: {"input_tokens": 0, "output_tokens": 0, "cost": 0.0})
    delegations: dict[str, Json] = field(default_factory=dict)
    """The call that started each sub-agent, by the sub-agent's id."""
    unread_call: str = ""
    """The type of a block that looks like a call, in a shape that the reader does not know."""

    def adopt(self, child: "Recording", agent: str) -> None:
        """Put a sub-agent's steps after the call that started it, or else before the closing messages."""
        calls = [index for index, step in enumerate(self.steps) if step["kind"] == "tool"]
        brief = child.steps[0].get("text") if child.steps else None
        starts = [index for index in calls if self.steps[index] is self.delegations.get(agent)]
        starts += [i for i in calls if brief and mapping(self.steps[i]["arguments"]).get("prompt") == brief]
        after = next(iter(starts + calls[-1:]), len(self.steps) - 1)
        # A sub-agent that was forked from the session starts with a copy of it.
        known = {step.get("event") for step in self.steps} - {None}
        steps = [step for step in child.steps if step.get("event") not in known]
        for step in steps:
            step.update(speaker=SUB_AGENT, position=self.steps[after].get("position") if self.steps else None)
            if step["kind"] == "user":
                step["kind"] = "system"
        self.steps[after + 1 : after + 1] = steps
        self.delegations |= child.delegations
        self.usage = {key: amount + child.usage[key] for key, amount in self.usage.items()}
        for fact in ("unparseable_lines", "foreign_lines"):
            self.facts[fact] = self.facts.get(fact, 0) + child.facts.get(fact, 0)


class Reader(ABC):
    """Reads one file's records in order. Runs that are complete wait in `finished`."""

    format: ClassVar[str]

    def __init__(self) -> None:
        self.finished: list[Recording] = []
        self.run = Recording({"format": self.format})
        self.source = Path()
        self.position = 0
        self.event = ""
        """The agent's own id for the record being read, in formats whose forks repeat it."""
        self.size = 0
        """Roughly how many characters the open run holds."""
        self._waiting: defaultdict[str, deque[Json]] = defaultdict(deque)

    @staticmethod
    @abstractmethod
    def claims(record: Json) -> bool:
        """Whether a record is characteristic of this format."""

    @abstractmethod
    def read(self, record: Json) -> None: ...

    def read_noise(self, line: str) -> None:
        """Take a line that is not a JSON object, such as the agent's standard error."""
        self.count("unparseable_lines")

    def count(self, fact: str) -> None:
        self.run.facts[fact] = self.run.facts.get(fact, 0) + 1

    def begin(self, session: Any) -> None:
        """Note the session that the next records belong to. A new one ends the open run."""
        if session := word(session):
            if self.run.facts.get("session", session) != session:
                self.end()
            self.run.facts["session"] = session

    def end(self) -> None:
        if self.run.steps:
            self.finished.append(self.run)
            self.run, self.size = Recording({"format": self.format}), 0
            self._waiting.clear()

    def cut(self) -> None:
        """End a run that has grown too large to hold, unless a call is about to get its result."""
        if not self.run.steps or self.run.steps[-1]["kind"] != "tool" or "text" in self.run.steps[-1]:
            kept = ("format", "session", "task", "task_id", "skills")
            facts = {key: value for key, value in self.run.facts.items() if key in kept}
            self.end()
            self.run.facts.update(facts)

    def close(self) -> None:
        """The file is at its end."""
        self.end()

    def say(self, kind: str, text: str, speaker: str | None = None) -> None:
        """Add a message. What the runtime put into the user's mouth is a system step."""
        if not text or text.isspace():
            return
        if kind == "user" and _INJECTED.match(text):
            kind = "system"
        if kind == "user" and not _NOT_A_TASK.fullmatch(text):
            self.run.facts.setdefault("task", text)
        self._add({"kind": kind, "text": clipped(text), "speaker": speaker}, len(text))

    def error(self, text: str) -> None:
        """Add an error of the runtime or the provider, unless it repeats the last step."""
        text = clipped(text or "error")
        if not (
            self.run.steps and self.run.steps[-1].get("text") == text and self.run.steps[-1].get("failed")
        ):
            self._add({"kind": "system", "text": text, "failed": True}, len(text))

    def call(self, call_id: Any, tool: Any, arguments: Any, speaker: str | None = None) -> Json:
        step = {"kind": "tool", "tool": word(tool) or "unknown", "arguments": arguments, "speaker": speaker}
        self._waiting[word(call_id)].append(step)
        self._add(step, len(str(arguments)))
        return step

    def awaits(self, call_id: Any) -> Json | None:
        """The oldest call of that id which has no result yet."""
        return next(iter(self._waiting.get(word(call_id), ())), None)

    def pass_over(self, block: Json) -> None:
        """Leave out a block of content. If all calls are left out like this, the file is refused."""
        if _CALL_LIKE.search(kind := word(block.get("type"))):
            self.run.unread_call = kind

    def adopt_document(self, document: Json, agent: str) -> None:
        """Read a sub-agent's run that is embedded in the open one, in the same format."""
        reader = type(self)()
        reader.read(document)
        for child in reader.finished:
            self.run.adopt(child, agent)

    def result(self, call_id: Any, text: str, failed: bool = False) -> None:
        """Give a result to the oldest call of that id which has none. An orphan is dropped."""
        if waiting := self._waiting.get(word(call_id)):
            waiting.popleft().update(text=clipped(text), failed=failed)
            self.size += len(text)

    def spend(self, usage: Any, cost: Any = None, *, total: bool = False) -> None:
        """Add one reply's tokens, or set the run's total, under any provider's spelling."""
        usage = mapping(usage)
        sent = first(usage, "input_tokens", "prompt_tokens", "input", "total_prompt_tokens", "tokens_sent")
        received = first(
            usage,
            "output_tokens",
            "completion_tokens",
            "output",
            "total_completion_tokens",
            "tokens_received",
        )
        cached = ("cache_read_input_tokens", "cache_creation_input_tokens", "cacheRead", "cacheWrite")
        spent = {
            "input_tokens": _tokens(sent) + sum(_tokens(usage[key]) for key in cached if key in usage),
            "output_tokens": _tokens(received),
            "cost": number(cost) or 0.0,
        }
        for key, amount in spent.items():
            if amount:
                self.run.usage[key] = amount if total else self.run.usage[key] + amount

    def spend_by_model(self, usages: Iterable[Any]) -> None:
        """Set the run's total from each model's own, which covers sub-agents too."""
        models = list(map(mapping, usages))
        sent = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
        totals = {
            "input": sum(_tokens(model.get(key)) for model in models for key in sent),
            "output": sum(_tokens(model.get("outputTokens")) for model in models),
        }
        self.spend(totals, total=True)

    def _add(self, step: Json, size: int) -> None:
        step["position"] = self.position
        if self.event:
            step["event"] = self.event
        self.run.steps.append(step)
        self.size += size + 1000


def _tokens(value: Any) -> int:
    return int(min(number(value) or 0, 1e15))


def clipped(text: str) -> str:
    """The start and end of a very long text. It is cut between words, so that no half of a secret stays."""
    if len(text) <= _TEXT_CHARS:
        return text
    head = text[: _TEXT_CHARS // 2].rsplit(None, 1)[:1]
    tail = text[-_TEXT_CHARS // 2 :].split(None, 1)[-1:]
    return "\n".join([*head, f"[… {len(text) - _TEXT_CHARS:,} characters left out …]", *tail])
