"""Spans in one shape, from OTLP JSON, Tempo, Jaeger JSON, or an SDK's or Phoenix's dump."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from skillgrow.traces.values import Json, first, mapping, mappings, number, text_of, word

_NESTING = (
    "resourceSpans",
    "resource_spans",
    "batches",
    "scopeSpans",
    "scope_spans",
    "instrumentationLibrarySpans",
    "data",
    "spans",
)


@dataclass(frozen=True)
class TraceSpan:
    trace: str
    name: str
    start: float
    attributes: Json
    error: str | None
    """The message of an error status, which may be empty."""


def spans_in(record: Json) -> Iterator[TraceSpan]:
    if "operationName" in record or ("attributes" in record and "name" in record):
        yield _span(record)
        return
    for key in _NESTING:
        for child in mappings(record.get(key)):
            yield from spans_in(child)
    if tempo := mapping(record.get("trace")):
        yield from spans_in(tempo)


def nested(attributes: Json, prefix: str) -> list[Json]:
    """The list that was flattened into `prefix.0.key`, `prefix.1.key`, and so on."""
    items: dict[int, Json] = {}
    for key, value in attributes.items():
        if key.startswith(prefix + "."):
            index, _, rest = key[len(prefix) + 1 :].partition(".")
            if index.isdecimal():
                items.setdefault(int(index[:9]), {})[rest] = value
    return [items[index] for index in sorted(items)]


def _span(span: Json) -> TraceSpan:
    attributes = _attributes(first(span, "attributes", "tags"))
    if "span_kind" in span:
        attributes.setdefault("openinference.span.kind", span["span_kind"])
    status = mapping(span.get("status"))
    code = (
        first(status, "code", "status_code") or span.get("status_code") or attributes.get("otel.status_code")
    )
    error = None
    if code == 2 or word(code).upper().endswith("ERROR") or attributes.get("error") is True:
        events = [_attributes(event.get("attributes")) for event in mappings(span.get("events"))]
        said = [first(status, "message", "description"), attributes.get("otel.status_description")]
        error = text_of(next(filter(None, said + [event.get("exception.message") for event in events]), ""))
    return TraceSpan(
        trace=word(first(mapping(span.get("context")) | span, "traceId", "traceID", "trace_id")),
        name=word(first(span, "name", "operationName")),
        start=_time(first(span, "startTimeUnixNano", "start_time_unix_nano", "startTime", "start_time")),
        attributes=attributes,
        error=error,
    )


def _attributes(attributes: Any) -> Json:
    if isinstance(attributes, dict):
        return dict(attributes)
    return {word(pair.get("key")): _value(pair.get("value")) for pair in mappings(attributes)}


def _value(value: Any) -> Any:
    """OTLP wraps each value in an object that names its type."""
    if not isinstance(value, dict) or len(value) != 1:
        return value
    ((kind, inner),) = value.items()
    if kind == "arrayValue":
        return [_value(item) for item in mappings(mapping(inner).get("values"))]
    return _attributes(mapping(inner).get("values")) if kind == "kvlistValue" else inner


def _time(value: Any) -> float:
    try:
        return number(value) or datetime.fromisoformat(value).timestamp()
    except (TypeError, ValueError, OverflowError):
        return 0
