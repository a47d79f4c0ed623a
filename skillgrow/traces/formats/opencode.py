"""OpenCode: its database, a session from `opencode export`, or the events of `opencode run --format json`."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from skillgrow.traces.run import Reader
from skillgrow.traces.values import Json, decoded, mapping, mappings, number, text_of, word

_TOP_SESSIONS = """SELECT id FROM session WHERE parent_id IS NULL OR parent_id NOT IN (SELECT id FROM session)
    ORDER BY time_created, id"""
_CHILDREN = "SELECT id FROM session WHERE parent_id = ? ORDER BY time_created, id"
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
_PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id"


def sessions_in(database: Path) -> Iterator[Json]:
    """Each session in the shape of an export. The file also holds logins, whose tables are never read."""
    # Without a write-ahead log nobody has it open, and "immutable" keeps SQLite from making files beside it.
    mode = "mode=ro" if Path(f"{database}-wal").exists() else "immutable=1"
    with closing(sqlite3.connect(f"{database.absolute().as_uri()}?{mode}", uri=True)) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        if {"session", "message", "part"} <= tables:
            for (session,) in connection.execute(_TOP_SESSIONS).fetchall():
                yield _export(connection, session)


def _export(connection: sqlite3.Connection, session: str) -> Json:
    messages = [
        {"info": decoded(info), "parts": [decoded(part) for (part,) in connection.execute(_PARTS, (name,))]}
        for name, info in connection.execute(_MESSAGES, (session,))
    ]
    children = [_export(connection, child) for (child,) in connection.execute(_CHILDREN, (session,))]
    return {"info": {"id": session}, "messages": messages, "children": children}


class OpenCode(Reader):
    format = "opencode"

    @staticmethod
    def claims(record: Json) -> bool:
        if "type" in record:
            return "sessionID" in record and ("part" in record or "error" in record)
        return "info" in record and any(
            "parts" in message for message in mappings(record.get("messages"))[:1]
        )

    def read(self, record: Json) -> None:
        if "type" in record:
            self.begin(record.get("sessionID"))
            self._read_part("assistant", mapping(record.get("part")))
            self._read_totals(mapping(record.get("part")) or record)
            return
        self.begin(mapping(record.get("info")).get("id"))
        for self.position, message in enumerate(mappings(record.get("messages")), 1):
            info = mapping(message.get("info"))
            for part in mappings(message.get("parts")):
                self._read_part("user" if info.get("role") == "user" else "assistant", part)
            self._read_totals(info)
        for child in mappings(record.get("children")):
            self.adopt_document(child, word(mapping(child.get("info")).get("id")))
        self.end()

    def _read_part(self, kind: str, part: Json) -> None:
        # A fork gives its copies new ids, but keeps their times.
        started = mapping(mapping(part.get("state")).get("time")).get("start")
        self.event = f"{word(part.get('callID'))} {started}" if started else ""
        if part.get("type") == "text":
            self.say("system" if part.get("synthetic") else kind, word(part.get("text")))
        elif part.get("type") == "tool":
            state = mapping(part.get("state"))
            details = mapping(state.get("metadata"))
            text = text_of(state.get("error") or state.get("output"))
            if code := number(details.get("exit")):
                text = f"Exit code {code:g}\n{text}"
            call = self.call("", part.get("tool"), state.get("input"))
            self.result("", text, state.get("status") == "error")
            self.run.delegations[word(details.get("sessionId"))] = call

    def _read_totals(self, info: Json) -> None:
        tokens = mapping(info.get("tokens"))
        cache = mapping(tokens.get("cache"))
        self.spend(
            tokens | {"cacheRead": cache.get("read"), "cacheWrite": cache.get("write")}, info.get("cost")
        )
        self.spend({"output": tokens.get("reasoning")})
        if error := mapping(info.get("error")):
            self.error(f"{word(error.get('name'))}: {text_of(mapping(error.get('data')).get('message'))}")
