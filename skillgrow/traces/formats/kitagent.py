"""The events.jsonl of KitAgent's runtime."""

from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json, first, text_of, word

_EVENTS = ("run.started", "run.finished", "step.started", "step.finished", "llm.token", "llm.usage")


class KitAgent(Reader):
    format = "kitagent"

    def __init__(self) -> None:
        super().__init__()
        self._tokens: list[str] = []
        self._failures: dict[str, str] = {}
        """A failed call may be retried under its id, so its result waits for the step's end."""
        self._depth = 0
        self._skill = ""

    @staticmethod
    def claims(record: Json) -> bool:
        kind = word(record.get("type"))
        return kind in _EVENTS or kind.startswith("tool.call_")

    def read(self, record: Json) -> None:
        kind, call_id = record.get("type"), word(record.get("tool_use_id"))
        if kind == "llm.token":
            self._tokens.append(word(record.get("token")))
            return
        self._end_message()
        match kind:
            case "run.started":
                self._start(record)
            case "skill.invoked":
                self._skill = word(record.get("skill_name"))
                if self._depth:
                    self._announce_skill()
            case "tool.call_started":
                self.call(call_id, record.get("tool_name"), first(record, "params", "input"))
            case "tool.call_finished":
                self._failures.pop(call_id, None)
                self.result(call_id, text_of(record.get("output")), record.get("is_error") is True)
            case "tool.call_failed":
                parts = (first(record, "error_class", "error_type"), first(record, "error_message", "error"))
                self._failures[call_id] = ": ".join(filter(None, map(text_of, parts)))
            case "llm.usage":
                self.spend(record)
            case "step.finished":
                self._settle_failures()
            case "run.finished":
                self._depth = max(self._depth - 1, 0)
                if record.get("status") == "failed":
                    self.error(text_of(record.get("reason")) or "the run failed")

    def end(self) -> None:
        self._end_message()
        self._settle_failures()
        super().end()

    def _start(self, record: Json) -> None:
        """A run that starts inside another is a sub-agent's."""
        if not self._depth:
            self.begin(record.get("session_id") or record.get("run_id"))
        self.say("system" if self._depth else "user", text_of(record.get("goal")))
        self._announce_skill()
        self._depth += 1

    def _announce_skill(self) -> None:
        if self._skill:
            self.say("system", f"Skill invoked: {self._skill}")
            self.run.steps[-1]["skill"], self._skill = self._skill, ""

    def _end_message(self) -> None:
        self.say("assistant", "".join(self._tokens))
        self._tokens.clear()

    def _settle_failures(self) -> None:
        for call_id, message in self._failures.items():
            self.result(call_id, message, failed=True)
        self._failures.clear()
