"""The counts that the publishers' files are known to have."""

import csv

import pytest

from skillgrow.traces import read_traces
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
    problems = []
    traces = list(read_traces([FOLDER / row["file"]], problems.append))
    [format] = {trace.format for trace in traces}
    assert not problems and not any(trace.foreign_lines for trace in traces if "real" in row["origin"])
    counts = ("tool_calls", "failed_calls", "unparseable_lines")
    assert (format, *(sum(getattr(trace, count) for trace in traces) for count in counts)) == (
        row["format"],
        int(row["tool_calls"]),
        int(row["failed_calls"]),
        int(row["unparseable_lines"]),
    )
