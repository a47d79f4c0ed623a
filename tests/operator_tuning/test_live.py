from concurrent.futures import ThreadPoolExecutor

import pytest

from skillgrow.errors import InputError
from skillgrow.runners.folder import scratch_folder
from skillgrow.scenarios.operator_tuning.comparison import compare
from skillgrow.scenarios.operator_tuning.live import Commands, LiveHarness
from skillgrow.scenarios.operator_tuning.printed import printed_times
from skillgrow.scenarios.operator_tuning.trees import copy_trees


@pytest.fixture
def measure(sandbox, steps):
    def measure(baseline, candidate, **changed):
        with scratch_folder() as scratch:
            harness = LiveHarness(Commands(**steps | changed), sandbox)
            return compare(harness.measure(*copy_trees(scratch, baseline, candidate)))

    return measure


def test_both_orders_are_timed_and_two_runs_never_overlap(tmp_path, repository, measure):
    old, new, log = repository("old"), repository("new", time=60), tmp_path / "log"
    benchmark = ["sh", "-c", f". ./built; echo $TIME >> {log}; echo $TIME"]
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(lambda _: measure(old, new, benchmark=benchmark), range(2)))
    warm_up, one_round = ["100", "60"], ["100", "60", "60", "100"]
    assert log.read_text().split() == (warm_up + one_round * 2) * 2
    assert [report.verdict for report in reports] == ["kept", "kept"]
    assert not (old / "built").exists()


@pytest.mark.parametrize(("answer", "step"), [(41, "check"), ("(", "build")])
def test_a_faster_candidate_that_is_wrong_or_broken_is_not_timed(repository, measure, answer, step):
    report = measure(repository("old"), repository("new", answer=answer, time=1))
    assert (report.verdict, report.failures[0].name, report.candidates[0].timings) == ("rejected", step, [])


@pytest.mark.parametrize(
    "script",
    [
        """echo checking; echo '{"all_pass": true, "results": [{"status": "PASS", "nan_mismatch": 2}]}'""",
        """echo '[{"case": "tail", "status": "FAIL"}]' > "$SKILLGROW_REPORTS/r.json" """,
        """echo '[{"case": "tail", "status": "PASS"}]'; exit 1""",
        """echo '{' > "$SKILLGROW_REPORTS/r.json" """,
    ],
)
def test_the_exit_code_and_every_report_must_agree_to_pass(repository, measure, script):
    report = measure(repository("old"), repository("new", time=1), check=["sh", "-c", script])
    assert report.candidates[0].precision.status == "failed"


def test_a_candidate_cannot_win_by_dropping_a_case(repository, measure):
    new = repository("new")
    (new / "kernel").write_text("ANSWER=42; case $0 in bench.sh) echo small: 1 us; exit;; esac")
    assert "timed the cases ['small']" in measure(repository("old"), new).failures[0].detail


def test_a_broken_baseline_is_bad_input_and_no_win(repository, measure):
    with pytest.raises(InputError, match="the baseline's benchmark printed no time"):
        measure(repository("old", time="slow"), repository("new"))


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("12.5\n", {"": [12.5]}),
        ("12.5 us\n13 µs\n", {"": [12.5, 13]}),
        ("[1, 2]", {"": [1, 2]}),
        ("warming up\nbatch 8: 2 ms\nsmall = 500ns\n", {"batch 8": [2000], "small": [0.5]}),
        ('log\n[{"case": "a", "primary_us": 1, "all_device_us": 7, "median_us": 9}]', {"a": [7]}),
        ("done 3\n", {}),
    ],
)
def test_what_a_benchmark_may_print(text, times):
    assert printed_times(text) == times
