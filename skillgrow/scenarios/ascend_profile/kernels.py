"""Kernel rows, in one shape from kernel_details.csv, op_summary_*.csv or the profiler's database."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pandas as pd

from skillgrow.errors import InputError
from skillgrow.scenarios.ascend_profile.database import is_database, open_database, table_names
from skillgrow.scenarios.ascend_profile.dump import check_exists, find
from skillgrow.scenarios.ascend_profile.rules import Rules
from skillgrow.scenarios.ascend_profile.tables import open_table, require

UNKNOWN = "N/A"
KERNEL_FILES = ("kernel_details*.csv", "op_summary*.csv", "ascend_*_profiler*.db", "msprof*.db")

_CHUNK_ROWS = 50_000
_TEXT = "COALESCE((SELECT value FROM STRING_IDS WHERE id = {}), 'N/A')"
_COMPUTE = {
    "name": _TEXT.format("info.name"),
    "op_type": _TEXT.format("info.opType"),
    "core": f"REPLACE({_TEXT.format('info.taskType')}, 'N/A', '')",
    "duration": "(task.endNs - task.startNs) / 1000.0",
    "task_id": "CAST(task.taskId AS TEXT)",
    "input_shapes": _TEXT.format("info.inputShapes"),
    "input_dtypes": _TEXT.format("info.inputDataTypes"),
    "input_formats": _TEXT.format("info.inputFormats"),
    "output_shapes": _TEXT.format("info.outputShapes"),
    "output_formats": _TEXT.format("info.outputFormats"),
}
_COMMUNICATION = {
    "name": _TEXT.format("opName"),
    "op_type": _TEXT.format("opType"),
    "core": "'COMMUNICATION'",
    "duration": "(endNs - startNs) / 1000.0",
}


def kernel_files(paths: Sequence[Path]) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        check_exists(path)
        if path.is_file() and path.match("op_statistic*.csv"):
            raise InputError(
                "this is the profiler's own summary, and lists no kernels.",
                file=path,
                hint="Give its folder, or the kernel_details.csv or op_summary_*.csv beside it.",
            )
        found = find(path, KERNEL_FILES) if path.is_dir() else [path]
        if not found:
            raise InputError(
                "it holds no kernel_details.csv, op_summary_*.csv or profiler database.",
                file=path,
                hint="`skillgrow operator validate` says what the profile lacks.",
            )
        files += found
    return list(dict.fromkeys(files))


def records_types(file: Path, rules: Rules) -> bool:
    """Level 0 writes N/A for every type. It also leaves the shapes out, which no rule could mend."""
    if is_database(file):
        return True
    table = open_table(file, rules.columns.kernels)
    if "input_shapes" in table.columns or (at := table.columns.get("op_type")) is None:
        return True
    return any(row[at] != UNKNOWN for row in table.sample if at < len(row))


def read_kernels(
    file: Path, rules: Rules, required: Collection[str], optional: Collection[str]
) -> Iterator[pd.DataFrame]:
    """Frames with those fields and `cut_short`, indexed by row. An optional field may be all N/A."""
    fields = [*required, *optional]
    if is_database(file):
        frames = _database_frames(file, fields)
    else:
        table = open_table(file, rules.columns.kernels)
        require(required, table.columns, table.header, file)
        frames = table.frames(fields)
    for frame in frames:
        yield frame.assign(**{field: UNKNOWN for field in optional if field not in frame})


def _database_frames(file: Path, fields: Sequence[str]) -> Iterator[pd.DataFrame]:
    with open_database(file) as database:
        done = 0
        for query in _queries(database, file, fields):
            cursor = database.execute(query)
            while rows := cursor.fetchmany(_CHUNK_ROWS):
                frame = pd.DataFrame(rows, columns=list(fields), index=range(done + 1, done + len(rows) + 1))
                done += len(rows)
                yield frame.astype({"duration": float}).assign(cut_short=False)


def _queries(database: sqlite3.Connection, file: Path, fields: Sequence[str]) -> Iterator[str]:
    tables = table_names(database)
    if not {"TASK", "COMPUTE_TASK_INFO", "STRING_IDS"} <= tables:
        raise InputError(
            "this database holds no kernels: it lacks the tables TASK and COMPUTE_TASK_INFO.",
            file=file,
            hint="Give ascend_pytorch_profiler_N.db or msprof_*.db. analysis.db is for `operator ranks`.",
        )
    compute = ", ".join(_COMPUTE[field] for field in fields)
    yield f"SELECT {compute} FROM TASK task JOIN COMPUTE_TASK_INFO info USING (globalTaskId)"
    if "COMMUNICATION_OP" in tables:
        communication = ", ".join(_COMMUNICATION.get(field, "'N/A'") for field in fields)
        yield f"SELECT {communication} FROM COMMUNICATION_OP"
