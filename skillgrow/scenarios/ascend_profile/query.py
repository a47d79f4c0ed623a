"""One SQL question about a profiler database. It can only read, and stops at a limit of rows and time."""

import itertools
import sqlite3
import time
from pathlib import Path

from skillgrow.kit import InputError, Record
from skillgrow.scenarios.ascend_profile.database import open_database
from skillgrow.scenarios.ascend_profile.dump import check_exists, find

_DATABASES = ("ascend_*_profiler*.db", "msprof*.db", "cluster_analysis.db", "analysis.db", "*.sqlite")
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
_LARGEST_VALUE = 1 << 18
_LONGEST_CELL = 4000
_INSTRUCTIONS_BETWEEN_LOOKS = 100
_TABLES = """
    SELECT item.name AS "table", group_concat(field.name, ', ') AS columns
    FROM sqlite_master item, pragma_table_info(item.name) field
    WHERE item.type IN ('table', 'view') GROUP BY item.name
"""

Cell = str | int | float | None


class Answer(Record):
    database: str
    columns: list[str]
    rows: list[list[Cell]]
    truncated: bool
    """There are more rows than the limit."""


def query(path: Path, sql: str | None, rows: int, seconds: float) -> Answer:
    """With no SQL, the answer lists the tables and their columns."""
    file = _database(path)
    with open_database(file) as database:
        database.text_factory = lambda data: data.decode(errors="replace")
        database.execute("SELECT count(*) FROM sqlite_master")
        database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LARGEST_VALUE)
        if sql:
            database.set_authorizer(
                lambda action, *_: sqlite3.SQLITE_OK if action in _READING else sqlite3.SQLITE_DENY
            )
        deadline = time.monotonic() + seconds
        database.set_progress_handler(lambda: time.monotonic() > deadline, _INSTRUCTIONS_BETWEEN_LOOKS)
        try:
            cursor = database.execute(sql or _TABLES)
            found = [list(map(_cell, row)) for row in itertools.islice(cursor, rows + 1)]
        except (sqlite3.Error, UnicodeError) as error:
            raise _refusal(error, file, seconds) from error
        columns = [column[0] for column in cursor.description or ()]
    return Answer(database=str(file), columns=columns, rows=found[:rows], truncated=len(found) > rows)


def _database(path: Path) -> Path:
    check_exists(path)
    files = find(path, _DATABASES) if path.is_dir() else [path]
    if not files:
        raise InputError(
            "it holds no profiler database.",
            file=path,
            hint="Collect with export_type=ExportType.Db in torch_npu, or run msprof --export=on --type=db.",
        )
    if len(files) > 1:
        raise InputError(
            f"it holds {len(files)} databases.", file=path, hint=f"Name one, such as {files[0]}."
        )
    return files[0]


def _cell(value: Cell | bytes) -> Cell:
    text = value.hex() if isinstance(value, bytes) else value
    return text[:_LONGEST_CELL] + "..." if isinstance(text, str) and len(text) > _LONGEST_CELL else text


def _refusal(error: Exception, file: Path, seconds: float) -> InputError:
    code = getattr(error, "sqlite_errorcode", None)
    if code == sqlite3.SQLITE_INTERRUPT:
        cause = f"the query was stopped after {seconds:g} seconds."
        return InputError(cause, file=file, hint="Filter or join on an id, or raise --seconds.")
    hint = "Give one SELECT. With no SQL, the command lists the tables and their columns."
    if code == sqlite3.SQLITE_AUTH or "authoriz" in str(error):
        return InputError("the database can only be read.", file=file, hint=hint)
    return InputError(f"the query failed ({error}).", file=file, hint=hint)
