import csv
import gzip
import json
from itertools import groupby

import pytest
from typer.testing import CliRunner

from skillgrow.errors import InputError
from skillgrow.scenarios.perf_deepdive.commands import app
from skillgrow.scenarios.perf_deepdive.screen import screen
from tests.shared import DATA, needs_shared


def suite(path, unit="second", **benchmarks):
    entries = [
        {"metadata": {"name": name, "unit": unit}, "runs": [{"values": values} for values in runs]}
        for name, runs in benchmarks.items()
    ]
    path.write_text(json.dumps({"version": "1.0", "benchmarks": entries}))
    return path


@needs_shared
def test_speedups_and_verdicts_match_pyperf():
    folder = DATA / "pyperf"
    table = list(csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t"))
    means, unequal = [], []
    for (base, head), rows in groupby(table, lambda row: (row["base"], row["head"])):
        result = screen(folder / base, folder / head, 3)
        ours = {row.name: row for row in result.benchmarks}
        means.append(round(result.geometric_mean, 4))
        for row in rows:
            found = ours.pop(row["benchmark"])
            assert found.speedup == pytest.approx(float(row["speedup"]), abs=1e-6)
            if row["pyperf_significant"] == "error:unequal-n":
                unequal.append(found.significant)
            else:
                assert str(found.significant) == row["pyperf_significant"], row["benchmark"]
        assert not ours
    assert means[:4] == [1.0673, 1.0660, 1.5525, 1.5029]
    assert set(unequal) == {True, False}


def test_a_gap_that_only_pooling_finds_is_not_worth_a_dive(tmp_path):
    levels = [1.0, 1.2, 0.9, 1.1]
    base = suite(
        tmp_path / "a.json", lucky=[[x] * 20 for x in levels], slow=[[x] for x in levels], gone=[[1.0]]
    )
    head = suite(tmp_path / "b.json", lucky=[[x + 0.06] * 20 for x in levels], slow=[[2.0], [2.1], [2.2]])
    result = json.loads(CliRunner().invoke(app, ["compare", str(base), str(head), "--json"]).stdout)
    assert [
        (row["name"], row["significant"], row["significant_between_processes"], row["deep_dive"])
        for row in result["benchmarks"]
    ] == [("slow", True, True, True), ("lucky", True, False, False)]
    assert result["benchmarks"][0]["speedup"] == pytest.approx(0.5)
    assert result["skipped"] == {"gone": "only base has it"}


def test_one_value_a_side_proves_nothing(tmp_path):
    (row,) = screen(
        suite(tmp_path / "a.json", x=[[1.0]]), suite(tmp_path / "b.json", x=[[2.0]]), 3
    ).benchmarks
    assert (row.significant, row.significant_between_processes, row.deep_dive) == (False, None, False)


def test_time_is_never_compared_with_memory(tmp_path):
    with pytest.raises(InputError, match="same unit"):
        screen(suite(tmp_path / "a.json", x=[[1.0]]), suite(tmp_path / "b.json", "byte", x=[[9]]), 3)


@pytest.mark.parametrize("data", [b"", b"[]", b'{"version": "1.0"}', gzip.compress(b"{}" * 99)[:-9]])
def test_a_file_that_is_no_result_is_refused_in_words(tmp_path, data):
    (tmp_path / "bad.json").write_bytes(data)
    with pytest.raises(InputError, match=r"bad\.json: this is not a pyperf result"):
        screen(tmp_path / "bad.json", tmp_path / "bad.json", 3)
