"""The traces that a judge may read: those named and those imported, less any of a holdout task."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from skillgrow import traces
from skillgrow.errors import InputError
from skillgrow.project.project import Subject
from skillgrow.project.suite import Suite
from skillgrow.records import Trajectory

_MOST = 2000


@dataclass
class Transcripts:
    traces: list[Trajectory] = field(default_factory=list)
    withheld: int = 0
    problems: list[str] = field(default_factory=list)


def gather_transcripts(
    subject: Subject, suite: Suite, paths: Sequence[Path], imported: bool = True
) -> Transcripts:
    found, holdout, seen = Transcripts(), suite.of("holdout"), set[str]()
    stored = subject.store.traces
    named = traces.read_traces(paths, lambda error: found.problems.append(str(error))) if paths else ()
    labelled = (stored.labelled(subject.name, subject.redactor.hide(trace)) for trace in named)
    for trace in chain(labelled, stored.of(subject.name) if imported else ()):
        # A file that has grown since its import has another digest, and the same id.
        if trace.id in seen or trace.digest in seen:
            continue
        seen.update(filter(None, (trace.id, trace.digest)))
        if len(found.traces) == _MOST:
            found.problems.append(f"Only the first {_MOST:,} traces are read; name fewer to choose which.")
            break
        if any(traces.is_of_case(trace, case) for case in holdout):
            found.withheld += 1
        else:
            found.traces.append(trace)
    if paths and not seen:
        raise InputError("\n".join(found.problems) or f"{paths[0]}: there is no trace here.")
    return found
