"""The coding agent whose shell runs this command: its session, and the cases that it has read there."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import JsonValue

from skillgrow.records import Case, Trajectory
from skillgrow.traces import subagents
from skillgrow.traces.places import session_places

SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")
AGENT_VARIABLES = ("SKILLGROW_AGENT", "CLAUDECODE", *SESSION_VARIABLES)
"""Claude Code and Codex set theirs in every shell that they start. Any other agent can set the first."""

PLUGIN_SKILL = "improve-skill"

_Passage = tuple[str, ...]

_WORD = re.compile(r"\w+")
_PASSAGE_WORDS = 4


def is_agent() -> bool:
    return any(os.environ.get(name) for name in AGENT_VARIABLES)


def without_plugin_work(trace: Trajectory) -> Trajectory:
    """The calling session up to where it loaded our plugin's skill, and then only what the user said.

    The rest is the work of improving the skill, which a judge would take for part of the failure.
    """
    if trace.session not in _session_ids():
        return trace
    active = [None, *(step.skill for step in trace.steps)]
    loads = [index for index in range(len(trace.steps)) if active[index] != active[index + 1] == PLUGIN_SKILL]
    if not loads:
        return trace
    said = (step for step in trace.steps[loads[-1] :] if step.kind == "user")
    return trace.model_copy(update={"steps": (*trace.steps[: loads[-1]], *said)})


def session_records() -> Iterator[JsonValue]:
    """The transcript of the session that runs this command, with its sub-agents'. Empty if it is unknown."""
    if not (ids := _session_ids()):
        return
    sessions = [file for place in session_places() for file in place.files if file.stem.endswith(ids)]
    for session in sessions:
        yield from _records([session, *subagents.files_of(session)])


def _session_ids() -> tuple[str, ...]:
    return tuple(filter(None, map(os.environ.get, SESSION_VARIABLES)))


def quoted_in(records: Iterable[JsonValue], cases: Sequence[Case], known: Sequence[JsonValue]) -> list[Case]:
    """The cases of whose input the records hold more than half, leaving aside what is `known` anyway.

    Passages of a few words are matched, so quoting, wrapped lines and line numbers do not hide a case.
    """
    own = {case.id: _input_passages(case) for case in cases}
    sizes = {len(passage) for passages in own.values() for passage in passages}
    wanted = {passage for passages in own.values() for passage in passages}
    wanted.difference_update(*(_passages(_words(text), sizes) for text in known))
    found: set[_Passage] = set()
    for record in records:
        found |= wanted.intersection(_passages(_words(record), sizes))
    return [case for case in cases if 2 * len(own[case.id] & found) > len(own[case.id] & wanted)]


def _input_passages(case: Case) -> set[_Passage]:
    texts = filter(None, map(_words, _texts(case.input)))
    return {passage for words in texts for passage in _passages(words, {min(len(words), _PASSAGE_WORDS)})}


def _passages(words: Sequence[str], sizes: set[int]) -> Iterator[_Passage]:
    for size in sizes:
        yield from zip(*(words[start:] for start in range(size)), strict=False)


def _words(value: JsonValue) -> list[str]:
    # A tool that prints JSON leaves its line breaks escaped.
    return _WORD.findall(" ".join(_texts(value)).replace("\\n", " ").casefold())


def _texts(value: JsonValue) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
    elif isinstance(value, str):
        yield value


def _records(files: Sequence[Path]) -> Iterator[JsonValue]:
    for file in files:
        with file.open(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                with suppress(json.JSONDecodeError):  # The agent may be writing its last line.
                    yield json.loads(line)
