import json

import pytest

from skillgrow.errors import InputError
from skillgrow.scenarios.operator_tuning.comparison import compare
from skillgrow.scenarios.operator_tuning.reports import read_reports
from tests.shared import DATA, needs_shared

OPERATORS = DATA / "ascend" / "operators"


@pytest.fixture
def judge(tmp_path):
    def judge(content, name="report.json", **options):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return compare(read_reports([tmp_path]), **options)

    return judge


def record(baseline, candidate, **fields):
    return {"name": "tiled", "baseline": baseline, "candidate": candidate, "correct": True} | fields


def test_each_record_is_decided_on_its_own(judge):
    kept, slower, wrong = judge(
        [
            record([280.171, 275.311], [258.990, 259.710]),
            record([277.131, 281.791], [290.332, 285.931]),
            record([280, 280], [28, 28], correct=False),
        ]
    ).candidates
    assert (kept.verdict, slower.verdict, wrong.verdict) == ("kept", "rejected", "rejected")
    assert kept.timings[0].change_percent == [-7.56, -5.67]
    assert kept.timings[0].flags == ["no noise estimate"]


@pytest.mark.parametrize(
    ("entry", "verdict"),
    [
        (record([100, 100], [80, 101]), "rejected"),
        (record([100, 100], [100, 100]), "rejected"),
        (record([100, 100], [80, 80], correct=None), "unproven"),
        (record([100, 100], [80, 80], correct="false"), "rejected"),
        (record([100, 100], [80, 80], results=[{"status": "FAIL", "case": "tail"}]), "rejected"),
        (record([[100, 101, 99]] * 2, [[90, 91, 89]] * 2), "kept"),
        (record([[100, 120, 80]] * 2, [[90, 110, 70]] * 2), "rejected"),
        (record({"forward": 9, "reverse": 9}, {"forward": 8, "reverse": 8}), "kept"),
    ],
)
def test_a_gain_must_be_correct_in_both_orders_and_beyond_the_noise(judge, entry, verdict):
    assert judge(entry).verdict == verdict


def test_a_gain_on_one_case_does_not_pay_for_a_loss_on_another(judge):
    report = judge([record([9, 9], [1, 1], case="large"), record([9, 9], [10, 10], case="small")])
    assert report.candidates[0].reason == "It is slower on 1 of 2 cases."


def test_a_gain_under_the_minimum_is_not_kept(judge):
    assert judge(record([100, 100], [99, 99]), min_gain=2).verdict == "rejected"


@pytest.mark.parametrize("times", [[1], [1, 2, 3], [0, 1], [1, "fast"], [[], [1]], [float("nan"), 1]])
def test_a_malformed_record_is_named(judge, times):
    with pytest.raises(InputError, match=r'record "tiled": "candidate" must be \[forward, reverse\]'):
        judge(record([1, 1], times))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", {"profiler": {"torch": {"8": {"median_us": 20}}, "mine": {"8": {"median_us": 12.5}}}}),
        ("a.json", {"data": {"b8": {"mine": {"mean_ms": 0.0125}, "torch_npu": {"mean_ms": 0.02}}}}),
        (
            "a.json",
            {"unit": "ns", "timings": {"torch": {"8": {"median": 2e4}}, "mine": {"8": {"median": 12500}}}},
        ),
        ("a.json", [{"impl": i, "batch": 8, "latency_us": t} for i, t in (("torch", 20), ("mine", 12.5))]),
        ("a.csv", "batch,mine_us,torch_us\n8.0,12.5,20\nTotal,12.5,20\n"),
        ("a.csv", "batch,mine_median_us,torch_median_us\n8,12.5,20\n"),
        ("a.csv", "Timings\n\nBatch;Variant;Median (us)\n8;torch;20,0\n8;mine;12,5\n"),
    ],
)
def test_timing_reports_of_every_shape_say_the_same(judge, name, content):
    report = judge(content, name)
    (candidate,) = report.candidates
    assert (report.baseline, candidate.name, candidate.verdict) == ("torch", "mine", "unproven")
    assert [(timing.case, timing.change_percent) for timing in candidate.timings] == [("batch 8", [-37.5])]


def test_all_kernels_of_a_call_count_and_not_the_primary_one(judge):
    row = {
        "torch_primary_us": 60,
        "torch_kernels_per_call": 2,
        "mine_primary_us": 9,
        "mine_kernels_per_call": 50,
    }
    assert judge(row).candidates[0].timings[0].outcome == "incomparable"
    (timing,) = judge(row | {"torch_all_device_us": 100, "mine_all_device_us": 450}).candidates[0].timings
    assert (timing.outcome, timing.flags[0]) == ("slower", "kernel counts differ: 50 a call against 2")


def test_an_unknown_baseline_is_refused_with_the_nearest_name(judge):
    with pytest.raises(InputError, match='Did you mean "mine"'):
        judge({"torch_us": 2, "mine_us": 1}, baseline="mien")


@pytest.mark.parametrize(
    ("case", "status"),
    [
        ({"status": "PASS", "max_abs_diff": 0.0, "inf_classification_mismatch": 3}, "failed"),
        ({"status": "PASS", "mismatch_count": 1}, "failed"),
        ({"status": "PASS", "max_abs_diff": float("nan")}, "failed"),
        ({"status": "PASS", "dtype": "int64", "max_abs_diff": 1}, "failed"),
        ({"status": "PASS", "dtype": "float32", "max_abs_diff": 0.1, "max_rel_diff": 0.004}, "failed"),
        (
            {"status": "PASS", "dtype": "float16", "max_rel_diff": 0.004, "bitwise_mismatch_count": 9},
            "passed",
        ),
        ({"status": "PASS", "max_abs_diff": 0.1, "max_rel_diff": 3, "atol": 0.01, "rtol": 0.01}, "passed"),
        ({"status": "PASS", "max_abs_diff": 0.1, "atol": 0.01}, "failed"),
        ({"status": "PASS", "signed_zero_mismatch_count": 4}, "passed"),
        ({"status": "FAIL", "max_abs_diff": 0.0}, "failed"),
        ({"bitwise_mismatch_count": 2}, "failed"),
        ({"Cosine": 0.7, "MaxAbsErr": 0.5, "Accuracy Reached or Not": "Yes"}, "failed"),
        ({"status": "INFO", "error": "no output"}, "unknown"),
    ],
)
def test_the_figures_of_a_case_override_what_it_and_the_summary_claim(judge, case, status):
    report = judge({"variant": "mine", "all_pass": True, "results": [case]})
    assert report.candidates[0].precision.status == status


def test_reports_of_different_operators_are_not_mixed(judge):
    judge({"operator": "add", "all_pass": True}, "a.json")
    with pytest.raises(InputError, match=r"different operators \(add, mul\)"):
        judge({"operator": "mul", "all_pass": True}, "b.json")


@pytest.mark.parametrize(("ratio", "limiting"), [(0.8, "mte2"), (0.3, None)])
def test_the_limiting_pipe_is_on_the_core_that_works_longest(judge, ratio, limiting):
    text = (
        "block_id,aic_time(us),aic_cube_ratio,aic_mte2_ratio,aiv_time(us),aiv_scalar_ratio,\n"
        f"0,150,0.1,{ratio},NA,NA,\n0,NA,NA,NA,2,0.9,\n"
    )
    (pipes,) = judge(text, "PipeUtilization.csv").pipes
    assert (pipes.core, pipes.limiting) == ("cube", limiting)


def test_a_profilers_own_tables_are_not_taken_for_timing_reports(judge):
    assert not judge(
        "block_id,sub_block_id,aic_time(us),aiv_time(us)\n0,cube0,9,1\n", "Memory.csv"
    ).candidates


@needs_shared
def test_the_div_failures_are_found_and_override_the_summary():
    report = compare(read_reports([OPERATORS / "div/correctness/ascendc_all_correctness.json"]))
    assert len(report.failures) == 36
    assert report.diagnoses[0].special == "infinity"
    assert "positive_div_pos_zero" in report.diagnoses[0].cases
    precision = compare(read_reports([OPERATORS / "div"])).candidates[0].precision
    assert (precision.status, precision.failed) == ("failed", 42)
    assert "says that it passes" in precision.note


@needs_shared
def test_the_matmul_with_the_faster_primary_kernel_is_slower():
    candidate = compare(read_reports([OPERATORS / "matmul"])).candidates[0]
    timing = next(timing for timing in candidate.timings if timing.case == "batch 32")
    assert (timing.baseline_us, timing.candidate_us, timing.outcome) == ([224.6], [9521.267], "slower")


@needs_shared
def test_no_published_pass_is_overruled_without_cause():
    files = [*OPERATORS.glob("*/correctness/*"), *DATA.glob("ascend/precision/*")]
    failed = {file.name for file in files if compare(read_reports([file])).failures}
    assert failed == {"ascendc_all_correctness.json", "ascendc_finite_correctness.json"}
