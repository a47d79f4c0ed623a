"""The profiler's SQLite files, opened so that nothing in their folder is written."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from skillgrow.kit import InputError


def is_database(path: Path) -> bool:
    return path.suffix.lower() in {".db", ".sqlite", ".sqlite3"}


@contextmanager
def open_database(path: Path) -> Iterator[sqlite3.Connection]:
    """Even in read-only mode SQLite writes beside a database in WAL mode, so it is opened as immutable.

    That would miss what is still in the log. A database with a log is therefore read from a copy.
    """
    log = path.with_name(f"{path.name}-wal")
    try:
        with ExitStack() as stack:
            address = f"{path.resolve().as_uri()}?mode=ro&immutable=1"
            if log.is_file() and log.stat().st_size:
                scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                for file in (path, log):
                    shutil.copyfile(file, scratch / file.name)
                address = (scratch / path.name).as_uri()
            yield stack.enter_context(closing(sqlite3.connect(address, uri=True)))
    except (sqlite3.Error, OSError) as error:
        raise InputError(
            f"this is not a readable profiler database ({error}).",
            file=path,
            hint="Check that it was copied whole, or export the profile again.",
        ) from error


def table_names(database: sqlite3.Connection) -> set[str]:
    return {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
