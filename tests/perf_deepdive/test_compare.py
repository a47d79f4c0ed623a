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


@pytest.mark.parametrize(
    "data",
    [b"", b"[]", b'{"version": "1.0"}', gzip.compress(b"{}" * 99)[:-9]],
    ids=["empty", "list", "no benchmarks", "cut gzip"],
)
def test_a_file_that_is_no_result_is_refused_in_words(tmp_path, data):
    (tmp_path / "bad.json").write_bytes(data)
    with pytest.raises(
        InputError, match=r"bad\.json.*(not valid JSON|no benchmark result|cannot be unpacked)"
    ):
        screen(tmp_path / "bad.json", tmp_path / "bad.json", 3)


def compared(tmp_path, base, head):
    for name, document in (("a.json", base), ("b.json", head)):
        (tmp_path / name).write_text(json.dumps(document))
    return screen(tmp_path / "a.json", tmp_path / "b.json", 3)


def test_google_benchmark_repetitions_are_samples_and_its_aggregates_stand_in_for_them(tmp_path):
    def row(name, time, unit="ns", **more):
        return {"name": name, "real_time": time, "cpu_time": 1, "time_unit": unit, **more}

    def aggregate(kind, time):
        about = {"run_type": "aggregate", "run_name": "sort", "aggregate_name": kind, "repetitions": 5}
        return row(f"sort_{kind}", time, "us", **about)

    base = [row("sort", 1990), row("sort", 2000), row("sort", 2010), row("sort_mean", 7), row("read", 5)]
    head = [aggregate("mean", 1), aggregate("stddev", 0.01), row("read", 0, error_occurred=True)]
    result = compared(tmp_path, {"benchmarks": base}, {"benchmarks": head})
    (sort,) = result.benchmarks
    assert (sort.speedup, sort.base_samples, sort.head_samples) == pytest.approx((2, 3, 5))
    assert (sort.deep_dive, result.skipped) == (True, {"read": "in head it failed or was skipped"})


def test_pytest_benchmarks_of_one_name_stay_apart_and_are_tested_from_their_statistics(tmp_path):
    def result(mean):
        rows = [
            {"name": "t", "fullname": f"{file}::t", "stats": {"mean": mean, "stddev": spread, "rounds": 9}}
            for file, spread in (("steady.py", 0.01), ("noisy.py", 1))
        ]
        return {"benchmarks": rows}

    rows = compared(tmp_path, result(1.2), result(1)).benchmarks
    assert {row.name: row.significant for row in rows} == {"steady.py::t": True, "noisy.py::t": False}


def test_kernelbench_times_are_milliseconds_and_a_wrong_kernel_has_none(tmp_path):
    def sample(mean, correct=True):
        return [{"correctness": correct, "runtime_stats": {"mean": mean, "std": 0.1, "num_trials": 100}}]

    base, head = {"1": sample(4), "2": sample(4), "3": None}, {"1": sample(2), "2": sample(1, False)}
    result = compared(tmp_path, base, head)
    assert [(row.name, row.head_mean, row.speedup) for row in result.benchmarks] == [("1", 0.002, 2)]
    assert result.skipped == {"2": "in head it is not correct", "3": "in base it has no time"}
    with pytest.raises(InputError, match="two results of one tool"):
        compared(tmp_path, base, {"benchmarks": [{"name": "1", "real_time": 1}]})


@needs_shared
def test_published_results_of_the_other_tools_give_the_expected_speedups():
    folder = DATA / "profiles"
    table = csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t")
    rows = [row for row in table if row["speedup"]]
    assert rows
    for (base, head), group in groupby(rows, lambda row: (row["file"], row["against"])):
        ours = {row.name: row for row in screen(folder / base, folder / head, 3).benchmarks}
        for row in group:
            assert ours[row["name"]].speedup == pytest.approx(float(row["speedup"]), abs=1e-4)
            assert ours[row["name"]].base_samples == int(row["count"])
