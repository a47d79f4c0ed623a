"""mini-swe-agent: chat messages in which a code block is a command, and the reply has its return code."""

import re

from skillgrow.traces.formats.chat import Chat, messages_in
from skillgrow.traces.values import Json, decoded, mapping, mappings, text_of, word

_COMMAND = re.compile(r"```(?:mswea_bash_command|bash)\s*\n(.*?)\n```|<mswea_bash_command>(.*?)</mswea", re.S)
_RETURN_CODE = re.compile(r"<returncode>(-?\d+)</returncode>")


class MiniSweAgent(Chat):
    format = "mini-swe-agent"

    @staticmethod
    def claims(record: Json) -> bool:
        if word(record.get("trajectory_format")).startswith("mini-swe-agent"):
            return True
        messages = [record] if "role" in record else messages_in(record)[:8]
        return any(_RETURN_CODE.match(text_of(message.get("content"))) for message in messages)

    def read_facts(self, record: Json) -> None:
        super().read_facts(record)
        self.spend({}, mapping(mapping(record.get("info")).get("model_stats")).get("instance_cost"))

    def read_message(self, message: Json) -> None:
        role, text = message.get("role"), text_of(message.get("content"))
        extra = mapping(message.get("extra"))
        if role == "assistant" and not mappings(message.get("tool_calls")):
            self._read_reply(text)
        elif role == "exit":
            if (status := word(extra.get("exit_status"))) not in ("", "Submitted"):
                self.error(f"The run ended with {status}: {text}")
        elif role in ("user", "tool") and "task" in self.run.facts:
            self._read_observation(message, text, extra)
        else:
            super().read_message(message)

    def _read_reply(self, text: str) -> None:
        self.say("assistant", _COMMAND.sub("", text).strip())
        if command := _COMMAND.search(text):
            self.call(len(self.run.steps), "bash", {"command": (command[1] or command[2] or "").strip()})

    def _read_observation(self, message: Json, text: str, extra: Json) -> None:
        """After the task, every "user" is the harness."""
        tagged = _RETURN_CODE.search(text[:2000])
        code = tagged[1] if tagged else word((mapping(decoded(text)) | extra).get("returncode"))
        last = len(self.run.steps) - 1
        if "tool_call_id" in message or (self.run.steps[-1:] and self.run.steps[last]["kind"] == "tool"):
            self.result(message.get("tool_call_id", last), text, code not in ("", "0"))
        else:
            self.say("system", text)
