"""Where agents keep a sub-agent's steps when these are not in the session's own file."""

from pathlib import Path

_FOLDER = "subagents"


def files_of(session: Path) -> list[Path]:
    """Claude Code writes SESSION/subagents/ beside SESSION.jsonl. Cursor puts both into SESSION/."""
    name = session.name.partition(".")[0]
    folder = session.parent if session.parent.name == name else session.parent / name
    if not name or not (folder / _FOLDER).is_dir():
        return []
    return sorted(path for path in (folder / _FOLDER).rglob("*.jsonl*") if _is_transcript(path))


def session_of(path: Path) -> Path | None:
    """The session file that a file under a sub-agents' folder belongs to, if that is there."""
    if _FOLDER not in path.parts:
        return None
    for folder in (parent.parent for parent in path.absolute().parents if parent.name == _FOLDER):
        for place in (folder.parent, folder):
            for suffix in (".jsonl", ".jsonl.gz"):
                if (session := place / f"{folder.name}{suffix}").is_file():
                    return session
    return None


def agent_id(path: Path) -> str:
    return path.name.partition(".")[0].removeprefix("agent-")


def _is_transcript(path: Path) -> bool:
    return path.is_file() and not path.name.startswith("._") and path.name != "journal.jsonl"
