"""Langfuse: a downloaded trace, a trace from its API, or a list of observations."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from skillgrow.traces.formats.messages import ToolUse, utterances
from skillgrow.traces.formats.operations import ModelCall, Operation, OperationReader
from skillgrow.traces.values import Json, decoded, first, mapping, mappings, text_of, word


class Langfuse(OperationReader[Json]):
    format = "langfuse"

    @staticmethod
    def claims(record: Json) -> bool:
        return any(map(_is_observation, _observations(record)[:1]))

    def read(self, record: Json) -> None:
        observations = list(filter(_is_observation, _observations(record)))
        for observation in observations:
            self.collect(word(observation["traceId"]), observation, len(str(observation)))
        if observations and "observations" in (trace := mapping(record.get("trace")) or record):
            ends = {"type": "TRACE", "input": trace.get("input"), "output": trace.get("output")}
            self.collect(word(observations[0]["traceId"]), ends, 0)

    def operations(self, records: list[Json]) -> Iterator[Operation]:
        by_id = {word(record.get("id")): record for record in records}
        trace = next((record for record in records if record["type"] == "TRACE"), {})
        # A generation round other operations holds the last answer, which must not come before them.
        parents = {word(record.get("parentObservationId")) for record in records}
        asked = utterances(_value(trace.get("input")), "user")
        if task := next((message.text for message in reversed(asked) if message.role == "user"), ""):
            self.run.facts["task"] = task
        for name, record in sorted(by_id.items(), key=lambda item: word(item[1].get("startTime"))):
            if record["type"] == "TOOL":
                yield _tool_use(record)
            elif record["type"] == "GENERATION":
                yield _model_call(record, is_wrapper=name in parents)
            elif record is not trace:
                yield None
        yield ModelCall(outputs=utterances(_value(trace.get("output")), "assistant")[-1:])


def _observations(record: Json) -> list[Json]:
    """A download lists each twice, and only one of the lists need hold the inputs and outputs."""
    listed = mappings(first(record, "observations", "data"))
    return listed or mappings(mapping(record.get("trace")).get("observations")) or [record]


def _is_observation(record: Json) -> bool:
    return "traceId" in record and "startTime" in record and word(record.get("type")).isupper()


def _value(stored: Any) -> Any:
    """Inputs and outputs are JSON inside a string, and so a text may have quotes round it."""
    if isinstance(stored, str) and stored.startswith('"'):
        with suppress(ValueError):
            stored = json.loads(stored)
    return decoded(stored)


def _error(record: Json) -> str | None:
    return word(record.get("statusMessage")) if record.get("level") == "ERROR" else None


def _tool_use(record: Json) -> ToolUse:
    attributes = mapping(mapping(_value(record.get("metadata"))).get("attributes"))
    return ToolUse(
        word(first(attributes, "ai.toolCall.id", "gen_ai.tool.call.id")),
        word(first(attributes, "ai.toolCall.name", "gen_ai.tool.name") or record.get("name")),
        _value(record.get("input")),
        _error(record) or text_of(_value(record.get("output"))),
        _error(record) is not None,
    )


def _model_call(record: Json, is_wrapper: bool) -> ModelCall:
    return ModelCall(
        utterances(_value(record.get("input")), "user"),
        [] if is_wrapper else utterances(_value(record.get("output")), "assistant"),
        mapping(record.get("usageDetails") or record.get("usage")),
        first(record, "totalCost", "calculatedTotalCost"),
        _error(record),
    )
