"""Harbor's Agent Trajectory Interchange Format."""

from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json, decoded, first, mapping, mappings, text_of, word

_KINDS = {"user": "user", "agent": "assistant"}


class Atif(Reader):
    format = "atif"

    @staticmethod
    def claims(record: Json) -> bool:
        return word(record.get("schema_version")).startswith("ATIF")

    def read(self, record: Json) -> None:
        self.begin(record.get("session_id"))
        for self.position, step in enumerate(mappings(record.get("steps")), 1):
            self._read_step(step)
        for child in mappings(record.get("subagent_trajectories")):
            self.adopt_document(child, word(first(child, "trajectory_id", "session_id")))
        totals = mapping(record.get("final_metrics"))
        self.spend(totals, totals.get("total_cost_usd"), total=True)
        self.end()

    def _read_step(self, step: Json) -> None:
        # A continuation starts with a copy of its context, of which only the task is the user's.
        copied = step.get("is_copied_context") and "task" in self.run.facts
        self.say(
            "system" if copied else _KINDS.get(word(step.get("source")), "system"),
            text_of(step.get("message")),
        )
        self.spend(step.get("metrics"), mapping(step.get("metrics")).get("cost_usd"))
        calls = mappings(step.get("tool_calls"))
        for call in calls:
            self.call(call.get("tool_call_id"), call.get("function_name"), decoded(call.get("arguments")))
        results = mappings(mapping(step.get("observation")).get("results"))
        # Results that name no call belong to the last calls: a terminal shows one screen for several.
        for offset, result in enumerate(results, len(calls) - len(results)):
            text = text_of(result.get("content"))
            call_id = result.get("source_call_id") or (
                calls[offset].get("tool_call_id") if offset >= 0 else None
            )
            if started := self.awaits(call_id):
                for child in mappings(result.get("subagent_trajectory_ref")):
                    self.run.delegations[word(first(child, "trajectory_id", "session_id"))] = started
            if call_id is None:
                self.say("system", text)
            else:
                marks = mapping(step.get("extra")) | mapping(result.get("extra")) | result
                self.result(call_id, text, first(marks, "is_error", "tool_result_is_error") is True)
