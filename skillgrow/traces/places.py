"""Where agents keep their sessions. Nothing here opens a file."""

import os
from dataclasses import dataclass
from pathlib import Path

from skillgrow.traces import subagents


@dataclass(frozen=True)
class SessionFolder:
    agent: str
    folder: Path
    files: tuple[Path, ...]


@dataclass(frozen=True)
class _Home:
    agent: str
    variable: str
    """The environment variable that takes the place of `default`."""
    default: str
    patterns: tuple[str, ...]
    inside: str = ""


_HOMES = (
    _Home("Claude Code", "CLAUDE_CONFIG_DIR", ".claude", ("*/*.jsonl",), "projects"),
    _Home(
        "Codex", "CODEX_HOME", ".codex", ("sessions/**/rollout-*.jsonl", "archived_sessions/rollout-*.jsonl")
    ),
    _Home("Gemini CLI", "GEMINI_CLI_HOME", "", ("*/chats/*.json", "*/chats/*.jsonl"), ".gemini/tmp"),
    _Home("Qwen Code", "QWEN_HOME", ".qwen", ("*/chats/*.jsonl",), "projects"),
    _Home("Copilot CLI", "COPILOT_HOME", ".copilot", ("*/events.jsonl", "*.jsonl"), "session-state"),
    _Home("Cursor", "CURSOR_CONFIG_DIR", ".cursor", ("*/agent-transcripts/**/*.jsonl",), "projects"),
    _Home("OpenCode", "XDG_DATA_HOME", ".local/share", ("opencode*.db",), "opencode"),
    _Home("OpenClaw", "OPENCLAW_STATE_DIR", ".openclaw", ("*/sessions/*.jsonl",), "agents"),
)


def session_places() -> list[SessionFolder]:
    """One for each agent, with the session files that are there, if any."""
    places = []
    for home in _HOMES:
        folder = Path(os.environ.get(home.variable) or Path.home() / home.default, home.inside).absolute()
        found = sorted(path for pattern in home.patterns for path in folder.glob(pattern))
        files = tuple(path for path in found if path.is_file() and not subagents.session_of(path))
        places.append(SessionFolder(home.agent, folder, files))
    return places


def stamp_of(session: Path) -> str:
    """Changes whenever the session does, be it only in a sub-agent's file or a database's log."""
    files = [session, Path(f"{session}-wal"), *subagents.files_of(session)]
    states = [file.stat() for file in files if file.exists()]
    return (
        f"{sum(state.st_size for state in states)} {max((state.st_mtime_ns for state in states), default=0)}"
    )
