"""Kernel rows, in one shape from every form of profile."""

import itertools
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pandas as pd

from skillgrow.kit import InputError
from skillgrow.scenarios.ascend_profile.database import is_database, open_database, table_names
from skillgrow.scenarios.ascend_profile.listings import Listed, Listing
from skillgrow.scenarios.ascend_profile.rules import UNKNOWN, ProfileRules
from skillgrow.scenarios.ascend_profile.sources import other_form
from skillgrow.scenarios.ascend_profile.tables import open_table, require
from skillgrow.scenarios.ascend_profile.timelines import Timeline

_CHUNK_ROWS = 50_000
_LISTED_ROWS = 10_000
"""Fewer, since the name of a GPU kernel may take thousands of characters."""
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
    "hf32": "'N/A'",
}
_COMMUNICATION = {
    "name": _TEXT.format("opName"),
    "op_type": _TEXT.format("opType"),
    "core": "'COMMUNICATION'",
    "duration": "(endNs - startNs) / 1000.0",
}


def records_shapes(file: Path, rules: ProfileRules) -> bool:
    """Level 0 writes N/A for every type. It also leaves the shapes out, which no rule could mend."""
    if is_database(file):
        return True
    if other_form(file):
        return False
    table = open_table(file, rules.columns.kernels)
    if "input_shapes" in table.columns or (at := table.columns.get("op_type")) is None:
        return True
    return any(row[at] != UNKNOWN for row in table.sample if at < len(row))


def read_kernels(
    file: Path, rules: ProfileRules, required: Collection[str], optional: Collection[str]
) -> Iterator[pd.DataFrame]:
    """Frames with those fields and `cut_short`, indexed by row. An optional field may be all N/A.

    Where a row may stand for several launches, the frame also has `calls` and `longest`.
    """
    fields = [*required, *optional]
    if is_database(file):
        frames = _database_frames(file, fields)
    elif form := other_form(file):
        frames = _listed_frames(form)
    else:
        table = open_table(file, rules.columns.kernels)
        require(required, table.columns, table.header, file)
        frames = table.frames(fields)
        if file.name.lower().startswith("opbasicinfo"):
            # What `msprof op` calls a type is the kind of core: cube, vector or mix.
            frames = (frame.assign(core=frame["op_type"], op_type=UNKNOWN) for frame in frames)
    for frame in frames:
        yield frame.assign(**{field: UNKNOWN for field in optional if field not in frame})


def _listed_frames(form: Timeline | Listing) -> Iterator[pd.DataFrame]:
    if isinstance(form, Listing):
        rows = form.rows()
    else:
        rows = (Listed(call.name, call.core, 1, call.duration, call.duration) for call in form.calls())
    typed = isinstance(form, Listing) and form.kind == "op_statistic"
    while chunk := list(itertools.islice(rows, _LISTED_ROWS)):
        frame = pd.DataFrame(chunk, columns=["name", "core", "calls", "duration", "longest"])
        yield frame.assign(op_type=frame["name"] if typed else UNKNOWN, cut_short=False)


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
            hint="Give ascend_pytorch_profiler_N.db or msprof_*.db. analysis.db is for `operator ranks`. "
            "From nsys, give the CSV of `nsys stats --report cuda_gpu_kern_sum --format csv`.",
        )
    compute = ", ".join(_COMPUTE[field] for field in fields)
    yield f"SELECT {compute} FROM TASK task JOIN COMPUTE_TASK_INFO info USING (globalTaskId)"
    if "COMMUNICATION_OP" in tables:
        communication = ", ".join(_COMMUNICATION.get(field, "'N/A'") for field in fields)
        yield f"SELECT {communication} FROM COMMUNICATION_OP"
