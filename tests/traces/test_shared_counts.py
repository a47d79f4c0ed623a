"""The counts that the publishers' files are known to have."""

import csv

import pytest

from skillgrow.traces import read_trace
from tests.shared import DATA, needs_shared

FOLDER = DATA / "trajectories"


def expected_rows():
    if not FOLDER.is_dir():
        return []
    with (FOLDER / "expected.tsv").open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


@needs_shared
@pytest.mark.parametrize("row", expected_rows(), ids=lambda row: row["file"])
def test_every_count_is_reproduced(row):
    trace = read_trace(FOLDER / row["file"])
    assert (trace.format, trace.tool_calls, trace.failed_calls, trace.unparseable_lines) == (
        row["format"],
        int(row["tool_calls"]),
        int(row["failed_calls"]),
        int(row["unparseable_lines"]),
    )
