"""From files and folders to Trajectories, holding one run in memory at a time."""

import hashlib
import json
import re
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from skillgrow import limits
from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.files.folders import files_under
from skillgrow.files.validation import validate
from skillgrow.records import Trajectory
from skillgrow.traces import subagents
from skillgrow.traces.attribution import attribute
from skillgrow.traces.formats import READERS, detect, is_foreign
from skillgrow.traces.outcomes import Outcomes
from skillgrow.traces.redaction import redact, redact_data
from skillgrow.traces.run import Reader, Recording
from skillgrow.traces.stream import Entry, entries
from skillgrow.traces.values import Json
from skillgrow.wording import count, joined, phrase

_RUN_CHARS = 16 * limits.MB
"""A longer run is imported in parts."""
_SAMPLE = 16
_SAMPLES = 64
_NO_TRANSCRIPTS = (".git", ".venv", ".skillgrow", "node_modules", "._*")
_TRANSCRIPT = re.compile(r"\.(jsonl?|ndjson|traj|txt|log)(\.gz)?$|^opencode.*\.db$", re.I)
_PERHAPS_OTHER = re.compile(
    r"\.(txt|log)(\.gz)?$|(^|\.)(reward|label|result|config|ctrf|meta|manifest|metadata|artifacts|prompts"
    r"|tools|sessions|sessions-index|settings)\.json$",
    re.I,
)


class NotATranscriptError(InputError):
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


def read_traces(
    paths: Iterable[Path], on_problem: Callable[[InputError], None], using: Collection[str] = ()
) -> Iterator[Trajectory]:
    """Read every run in some files and folders, or only those that used a skill of one of these names.

    A file that cannot be read is reported and passed over.
    """
    paths = list(paths)
    named = {path.absolute() for path in paths}
    outcomes = Outcomes()
    reported = set()

    def report(error: InputError) -> None:
        if str(error) not in reported:
            reported.add(str(error))
            on_problem(error)

    for given in paths:
        if not given.is_dir() and subagents.session_of(given) in named:
            continue
        found, unknown = False, []
        for path in _transcripts_in(given) if given.is_dir() else [given]:
            try:
                facts = outcomes(path)
            except InputError as error:
                report(error)
                facts = {}
            try:
                yield from _read_file(path, facts, using)
            except NotATranscriptError:
                if not _PERHAPS_OTHER.search(path.name):
                    unknown.append(path)
                continue
            except InputError as error:
                report(error)
            found = True
        if not found and len(unknown) != 1:
            report(NotATranscriptError(given))
        elif unknown:
            report(NotATranscriptError(unknown[0], others=len(unknown) - 1))


def skipped_lines(trace: Trajectory) -> str:
    """A note on what a file holds beside the transcript, or nothing."""
    kinds = []
    if trace.unparseable_lines:
        kinds.append(phrase("{n:line} of plain text or cut off", n=trace.unparseable_lines))
    if trace.foreign_lines:
        kinds.append(phrase("{n:line} of another format", n=trace.foreign_lines))
    if not kinds:
        return ""
    return phrase("{file}: read, but it also has {lines}.", file=trace.source, lines=joined(kinds, ", "))


def _transcripts_in(folder: Path) -> Iterator[Path]:
    for path in files_under(folder, _NO_TRANSCRIPTS):
        # An OpenClaw bundle holds its transcript twice.
        repeated = path.name == "session-branch.json" and path.with_name("events.jsonl").exists()
        if _TRANSCRIPT.search(path.name) and not repeated and path.is_file():
            session = subagents.session_of(path)
            if session is None or not session.is_relative_to(folder.absolute()):
                yield path


def _read_file(path: Path, facts: Json, using: Collection[str] = ()) -> Iterator[Trajectory]:
    try:
        for run in _with_sub_agents(_runs(path), subagents.files_of(path.absolute())):
            attribute(run.steps)
            if not using or any(step["skill"] in using for step in run.steps):
                yield _finish(run, path, facts)
    except (OSError, EOFError, zlib.error, sqlite3.Error) as error:
        raise InputError(
            f"cannot be read ({getattr(error, 'strerror', None) or error}).",
            file=path,
            hint="Check the path and its permissions.",
        ) from error
    except RecursionError as error:
        raise InputError("it is nested too deeply.", file=path, hint="Remove that record.") from error


def _with_sub_agents(runs: Iterator[Recording], files: list[Path]) -> Iterator[Recording]:
    """A sub-agent joins the run that names it. If none does, it joins the last."""
    if not files:
        yield from runs
        return
    waiting = {subagents.agent_id(file): file for file in files}
    run: Recording | None = next(runs)
    while run:
        following = next(runs, None)
        while ready := sorted(waiting.keys() & run.delegations.keys()) or (
            [] if following else list(waiting)
        ):
            with suppress(NotATranscriptError):  # It was stopped before its first step.
                for child in _runs(waiting.pop(ready[0])):
                    run.adopt(child, ready[0])
        yield run
        run = following


def _runs(path: Path) -> Iterator[Recording]:
    """At least one run. A dialect that only looks like a known format is refused."""
    found = False
    for run in _recordings(path):
        if run.unread_call and not any(step["kind"] == "tool" for step in run.steps):
            raise InputError(
                f'it looks like {run.facts["format"]}, but "{run.unread_call}" blocks are not part of that.',
                file=path,
                hint="Convert it to OpenAI chat messages or to ATIF, so that its tool calls are not lost.",
            )
        found = True
        yield run
    if not found:
        raise NotATranscriptError(path)


def _recordings(path: Path) -> Iterator[Recording]:
    stream = entries(path)
    reader, head = _open_reader(stream, path)
    reader.source = path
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
            yield reader.finished.pop(0)
    reader.close()
    yield from reader.finished


def _open_reader(stream: Iterator[Entry], path: Path) -> tuple[Reader, list[Entry]]:
    head: list[Entry] = []
    for _ in range(_SAMPLES):
        sample = list(islice(stream, _SAMPLE))
        head += sample
        if reader := detect([entry for _, entry in sample if isinstance(entry, dict)]):
            return reader(), head
    if path.suffix.lower() == ".json" and any(isinstance(entry, str) for _, entry in head):
        read_document(path)  # It names the line at which a broken document goes wrong.
    raise NotATranscriptError(path)


def _finish(run: Recording, path: Path, facts: Json) -> Trajectory:
    """Name and redact a run. Its id comes from its content, so a second import finds it."""
    events = [step.pop("event", None) for step in run.steps]
    content = json.dumps([run.facts.get(key) for key in ("session", "task_id", "task")] + run.steps)
    digest = run.facts.get("digest") or hashlib.sha256(content.encode()).hexdigest()
    for step, event in zip(run.steps, events, strict=True):
        step["event"] = event
    name = re.sub(r"[^\w-]+", "-", redact(path.name).partition(".")[0])[:32].strip("-") or "trace"
    fields = {"id": f"{name}-{digest[:8]}", "source": str(path)} | run.facts | facts
    fields = redact_data(fields, json.dumps(fields)) | {"digest": digest, "usage": run.usage}
    return validate(Trajectory, fields | {"steps": redact_data(run.steps, content)}, path)
