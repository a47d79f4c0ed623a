"""The coding agent whose shell runs this command, and the cases that its transcript shows it has read."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import JsonValue

from skillgrow.records import Case
from skillgrow.traces import subagents
from skillgrow.traces.places import session_places

SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID")
AGENT_VARIABLES = ("SKILLGROW_AGENT", "CLAUDECODE", *SESSION_VARIABLES)
"""Claude Code and Codex set theirs in every shell that they start. Any other agent can set the first."""

_Passage = tuple[str, ...]

_WORD = re.compile(r"\w+")
_PASSAGE_WORDS = 4


def is_agent() -> bool:
    return any(os.environ.get(name) for name in AGENT_VARIABLES)


def session_files() -> list[Path]:
    """The transcript of the session that runs this command, with its sub-agents'. Empty if it is unknown."""
    ids = tuple(filter(None, map(os.environ.get, SESSION_VARIABLES)))
    if not ids:
        return []
    sessions = [file for place in session_places() for file in place.files if file.stem.endswith(ids)]
    return [file for session in sessions for file in (session, *subagents.files_of(session))]


def quoted_in(files: Sequence[Path], cases: Sequence[Case], known: Sequence[JsonValue]) -> list[Case]:
    """The cases of whose input the transcripts hold more than half, leaving aside what is `known` anyway.

    Passages of a few words are matched, so quoting, wrapped lines and line numbers do not hide a case.
    """
    if not files:
        return []
    own = {case.id: _input_passages(case) for case in cases}
    sizes = {len(passage) for passages in own.values() for passage in passages}
    wanted = {passage for passages in own.values() for passage in passages}
    wanted.difference_update(*(_passages(_words(text), sizes) for text in known))
    found: set[_Passage] = set()
    for record in _records(files):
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
