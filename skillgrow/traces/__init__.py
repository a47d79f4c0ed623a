"""Agents' transcripts, in whatever format they were recorded, as redacted Trajectories."""

from skillgrow.traces.matching import is_of_case
from skillgrow.traces.reading import read_trace, read_traces
from skillgrow.traces.redaction import redact, redact_trajectory

__all__ = ["is_of_case", "read_trace", "read_traces", "redact", "redact_trajectory"]
