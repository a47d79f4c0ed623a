"""What every reader does: collect one run's steps, pairing each call with its result."""

import re
from abc import ABC, abstractmethod
from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Any, ClassVar

from skillgrow.traces.values import Json, first, mapping, number, word

_TEXT_CHARS = 40_000
_INJECTED = re.compile(
    r"\s*(?:Base directory for this skill:|# AGENTS\.md instructions|This session is being continued from"
    r"|Caveat: The messages below|Observation:|OBSERVATION:|EXECUTION RESULT of"
    r"|<(?:skill|environment_context|user_instructions|system-reminder"
    r"|local-command-\w+|task-notification|turn_aborted|subagent_notification|ide_\w+|bash-\w+)>)"
)
_NOT_A_TASK = re.compile(r"/(?:[\w:-]+|model \S+)|\[Request interrupted by user.*")


@dataclass
class Run:
    """A Trajectory in the making. `facts` holds its other fields, by their names."""

    facts: Json
    steps: list[Json] = field(default_factory=list)
    usage: Json = field(default_factory=lambda: {"input_tokens": 0, "output_tokens": 0, "cost": 0.0})


class Reader(ABC):
    """Reads one file's records in order. Runs that are complete wait in `finished`."""

    format: ClassVar[str]

    def __init__(self) -> None:
        self.finished: list[Run] = []
        self.run = Run({"format": self.format})
        self.position = 0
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
            self.run, self.size = Run({"format": self.format}), 0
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
        self._add({"kind": kind, "text": _clipped(text), "speaker": speaker}, len(text))

    def error(self, text: str) -> None:
        """Add an error of the runtime or the provider, unless it repeats the last step."""
        text = _clipped(text or "error")
        if not (
            self.run.steps and self.run.steps[-1].get("text") == text and self.run.steps[-1].get("failed")
        ):
            self._add({"kind": "system", "text": text, "failed": True}, len(text))

    def call(self, call_id: Any, tool: Any, arguments: Any, speaker: str | None = None) -> None:
        step = {"kind": "tool", "tool": word(tool) or "unknown", "arguments": arguments, "speaker": speaker}
        self._waiting[word(call_id)].append(step)
        self._add(step, len(str(arguments)))

    def result(self, call_id: Any, text: str, failed: bool = False) -> None:
        """Give a result to the oldest call of that id which has none. An orphan is dropped."""
        if waiting := self._waiting.get(word(call_id)):
            waiting.popleft().update(text=_clipped(text), failed=failed)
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

    def _add(self, step: Json, size: int) -> None:
        step["position"] = self.position
        self.run.steps.append(step)
        self.size += size + 1000


def _tokens(value: Any) -> int:
    return int(min(number(value) or 0, 1e15))


def _clipped(text: str) -> str:
    """The start and end of a very long text. It is cut between words, so that no half of a secret stays."""
    if len(text) <= _TEXT_CHARS:
        return text
    head = text[: _TEXT_CHARS // 2].rsplit(None, 1)[:1]
    tail = text[-_TEXT_CHARS // 2 :].split(None, 1)[-1:]
    return "\n".join([*head, f"[… {len(text) - _TEXT_CHARS:,} characters left out …]", *tail])
