"""Agents' transcripts, in whatever format they were recorded, as redacted Trajectories."""

from typing import TYPE_CHECKING

from skillgrow.lazy import lazy_names

__all__ = ["is_of_case", "read_trace", "read_traces", "redact", "redact_trajectory"]

if TYPE_CHECKING:
    from skillgrow.traces.matching import is_of_case
    from skillgrow.traces.reading import read_trace, read_traces
    from skillgrow.traces.redaction import redact, redact_trajectory
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "traces.matching": "is_of_case",
            "traces.reading": "read_trace read_traces",
            "traces.redaction": "redact redact_trajectory",
        },
    )
