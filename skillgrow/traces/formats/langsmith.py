"""LangSmith's runs: whole, nested under `child_runs`, or each as a post and a later patch."""

import ast
import json
from collections.abc import Iterator
from typing import Any

from skillgrow.traces.formats.messages import ToolUse, utterances
from skillgrow.traces.formats.operations import ModelCall, Operation, OperationReader
from skillgrow.traces.values import Json, decoded, first, mapping, mappings, text_of, word

_LITERAL_CHARS = 100_000


class LangSmith(OperationReader[Json]):
    format = "langsmith"

    @staticmethod
    def claims(record: Json) -> bool:
        return any("run_type" in run or "dotted_order" in run for run in _listed(record)[:1])

    def read(self, record: Json) -> None:
        for run in _listed(record):
            self._collect_run(run, word(run.get("trace_id")))

    def _collect_run(self, run: Json, trace: str) -> None:
        own = {key: value for key, value in run.items() if key != "child_runs" and value is not None}
        self.collect(trace, own, len(str(own)))
        for child in mappings(run.get("child_runs")):
            self._collect_run(child, trace)

    def operations(self, records: list[Json]) -> Iterator[Operation]:
        runs: dict[str, Json] = {}
        for record in records:
            runs.setdefault(word(record.get("id")), {}).update(record)
        for run in sorted(runs.values(), key=lambda run: word(first(run, "dotted_order", "start_time"))):
            if run.get("run_type") == "tool":
                yield _tool_use(run)
            elif run.get("run_type") == "llm":
                yield _model_call(run)
            else:
                yield None


def _listed(record: Json) -> list[Json]:
    return mappings(record.get("runs")) or [record]


def _tool_use(run: Json) -> ToolUse:
    inputs, outputs = mapping(run.get("inputs")), run.get("outputs")
    output = mapping(outputs).get("output", outputs)
    message = mapping(mapping(output).get("kwargs", output))
    return ToolUse(
        word(message.get("tool_call_id")),
        word(run.get("name")),
        _arguments(inputs["input"]) if list(inputs) == ["input"] else inputs,
        text_of(run.get("error") or message.get("content", output)),
        bool(run.get("error")) or message.get("status") == "error",
    )


def _arguments(stored: Any) -> Any:
    """LangChain records a tool's arguments as Python prints them."""
    if isinstance(stored, str) and stored.startswith("{'") and len(stored) < _LITERAL_CHARS:
        try:
            return json.loads(json.dumps(ast.literal_eval(stored)))
        except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
            return stored
    return decoded(stored)


def _model_call(run: Json) -> ModelCall:
    inputs, outputs = mapping(run.get("inputs")), mapping(run.get("outputs"))
    reported = mapping(outputs.get("llm_output")).get("token_usage") or first(
        outputs, "usage", "usage_metadata"
    )
    return ModelCall(
        utterances(first(inputs, "prompts", "input") or inputs, "user"),
        utterances(outputs.get("output") or outputs, "assistant"),
        mapping(reported) or {"input": run.get("prompt_tokens"), "output": run.get("completion_tokens")},
        run.get("total_cost"),
        text_of(run.get("error")) or None,
    )
