"""From files and folders to Trajectories, holding one run in memory at a time."""

import hashlib
import json
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.files.validation import validate
from skillgrow.records import Trajectory
from skillgrow.traces.attribution import attribute
from skillgrow.traces.formats import READERS, detect, is_foreign
from skillgrow.traces.outcomes import Outcomes
from skillgrow.traces.redaction import redact, redact_data
from skillgrow.traces.run import Reader, Run
from skillgrow.traces.stream import Entry, entries
from skillgrow.traces.values import Json
from skillgrow.wording import count

_RUN_CHARS = 16 * limits.MB
"""A longer run is imported in parts."""
_SAMPLE = 16
_SAMPLES = 64
_TRANSCRIPT = re.compile(r"\.(jsonl?|ndjson|traj|txt|log)(\.gz)?$", re.I)
_PERHAPS_OTHER = re.compile(
    r"\.(txt|log)(\.gz)?$|(^|\.)(reward|label|result|config|ctrf|meta|manifest|metadata|artifacts|prompts"
    r"|tools|sessions|sessions-index|settings)\.json$",
    re.I,
)


class _NotATranscriptError(InputError):
    def __init__(self, path: Path, others: int = 0) -> None:
        also = f" or in {count(others, 'other file')}" if others else ""
        super().__init__(
            f"no transcript was found in it{also}; it may be empty, cut off, or in another format.",
            file=path,
            hint=f"The formats are {', '.join(reader.format for reader in READERS)}.",
        )


def read_trace(path: Path) -> Trajectory:
    """Read a file that holds one run, and nothing beside it."""
    trajectory, *others = islice(_read_file(path, {}), 2)
    if others:
        raise InputError("it holds more than one run.", file=path, hint="Import it, and use a run's id.")
    return trajectory


def read_traces(paths: Iterable[Path], on_problem: Callable[[InputError], None]) -> Iterator[Trajectory]:
    """Read every run in some files and folders. A file that cannot be read is reported and passed over."""
    outcomes = Outcomes()
    reported = set()

    def report(error: InputError) -> None:
        if str(error) not in reported:
            reported.add(str(error))
            on_problem(error)

    for given in paths:
        found, unknown = False, []
        for path in _transcripts_in(given) if given.is_dir() else [given]:
            try:
                facts = outcomes(path)
            except InputError as error:
                report(error)
                facts = {}
            try:
                yield from _read_file(path, facts)
            except _NotATranscriptError:
                if not _PERHAPS_OTHER.search(path.name):
                    unknown.append(path)
                continue
            except InputError as error:
                report(error)
            found = True
        if not found and len(unknown) != 1:
            report(_NotATranscriptError(given))
        elif unknown:
            report(_NotATranscriptError(unknown[0], others=len(unknown) - 1))


def _transcripts_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - {".git", ".venv", ".skillgrow", "node_modules"})
        # An OpenClaw bundle holds its transcript twice.
        repeated = {"session-branch.json"} if "events.jsonl" in names else set()
        for name in sorted(set(names) - repeated):
            if _TRANSCRIPT.search(name) and not name.startswith("._") and Path(parent, name).is_file():
                yield Path(parent, name)


def _read_file(path: Path, facts: Json) -> Iterator[Trajectory]:
    try:
        for run in _runs(path):
            yield _finish(run, path, facts)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"cannot be read ({getattr(error, 'strerror', None) or error}).",
            file=path,
            hint="Check the path and its permissions.",
        ) from error
    except RecursionError as error:
        raise InputError("it is nested too deeply.", file=path, hint="Remove that record.") from error


def _runs(path: Path) -> Iterator[Run]:
    stream = entries(path)
    reader, head = _open_reader(stream, path)
    any_finished = False
    for reader.position, entry in chain(head, stream):
        if isinstance(entry, str):
            reader.read_noise(entry)
        elif is_foreign(entry, reader):
            reader.count("foreign_lines")
        else:
            reader.read(entry)
        if reader.size > _RUN_CHARS:
            reader.cut()
        while reader.finished:
            any_finished = True
            yield reader.finished.pop(0)
    reader.close()
    yield from reader.finished if any_finished or reader.finished else [reader.run]


def _open_reader(stream: Iterator[Entry], path: Path) -> tuple[Reader, list[Entry]]:
    head: list[Entry] = []
    for _ in range(_SAMPLES):
        sample = list(islice(stream, _SAMPLE))
        head += sample
        if reader := detect([entry for _, entry in sample if isinstance(entry, dict)]):
            return reader(), head
    if path.suffix.lower() == ".json" and any(isinstance(entry, str) for _, entry in head):
        read_document(path)  # It names the line at which a broken document goes wrong.
    raise _NotATranscriptError(path)


def _finish(run: Run, path: Path, facts: Json) -> Trajectory:
    """Attribute, name and redact a run. Its id comes from its content, so a second import finds it."""
    attribute(run.steps)
    content = json.dumps([run.facts.get(key) for key in ("session", "task_id", "task")] + run.steps)
    digest = run.facts.get("digest") or hashlib.sha256(content.encode()).hexdigest()
    name = re.sub(r"[^\w-]+", "-", redact(path.name).partition(".")[0])[:32].strip("-") or "trace"
    fields = {"id": f"{name}-{digest[:8]}", "source": str(path)} | run.facts | facts
    fields = redact_data(fields, json.dumps(fields)) | {"digest": digest, "usage": run.usage}
    return validate(Trajectory, fields | {"steps": redact_data(run.steps, content)}, path)
