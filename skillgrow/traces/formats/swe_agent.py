"""SWE-agent's .traj files. Nothing marks a failed action, so that is read from the observation."""

import re

from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json, mapping, mappings, text_of, word

_FAILED = re.compile(
    r"^(?:Traceback \(most recent call last\)|Your proposed edit has introduced new syntax error"
    r"|No replacement was performed)",
    re.M,
)


class SweAgent(Reader):
    format = "swe-agent"

    @staticmethod
    def claims(record: Json) -> bool:
        steps = record.get("trajectory")
        return isinstance(steps, list) and ("action" in mapping(steps[0]) if steps else "history" in record)

    def read(self, record: Json) -> None:
        asked = (
            m for m in mappings(record.get("history")) if m.get("role") == "user" and not m.get("is_demo")
        )
        self.say("user", text_of(next(asked, {}).get("content")))
        for self.position, step in enumerate(mappings(record.get("trajectory")), 1):
            action, observation = text_of(step.get("action")).strip(), text_of(step.get("observation"))
            self.say("assistant", text_of(step.get("thought")))
            self.call("", "shell", {"command": action})
            self.result("", observation, bool(_FAILED.search(observation)))
        info = mapping(record.get("info"))
        if "exit_" in (status := word(info.get("exit_status"))):
            self.error(f"The run ended with {status}")
        self.spend(info.get("model_stats"), mapping(info.get("model_stats")).get("instance_cost"))
        self.end()
