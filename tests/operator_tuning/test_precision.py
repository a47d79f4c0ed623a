import numpy as np
import pytest

from skillgrow.scenarios.operator_tuning.faults import group_failures
from skillgrow.scenarios.operator_tuning.measured import PrecisionCase
from skillgrow.scenarios.operator_tuning.precision import compare_arrays
from skillgrow.scenarios.operator_tuning.reports import read_reports

NAN, INF = float("nan"), float("inf")


@pytest.mark.parametrize(
    ("actual", "expected", "dtype", "status", "special"),
    [
        ([NAN, INF, -INF, -0.0], [NAN, INF, -INF, 0.0], "float32", "passed", ""),
        ([1, 1], [1, NAN], "float32", "failed", "NaN"),
        ([1, NAN], [1, 1], "float32", "failed", "NaN"),
        ([INF], [-INF], "float16", "failed", "infinity"),
        ([65504], [INF], "float16", "failed", "infinity"),
        ([2**53 + 1], [2**53], "int64", "failed", ""),
        ([2**63 - 1], [2**63 - 1], "int64", "passed", ""),
        ([1.5, 1.501], [1.5, 1.5], "float16", "passed", ""),
        ([1.5, 1.501], [1.5, 1.5], "float32", "failed", ""),
        ([1] * 999 + [1.01], [1] * 1000, "float32", "failed", ""),
        ([[1, 1]], [1, 1], "int8", "failed", ""),
        ([], [], "float32", "passed", ""),
    ],
)
def test_arrays_are_compared_by_their_dtypes_rule(actual, expected, dtype, status, special):
    case = compare_arrays("case", np.array(actual, dtype), np.array(expected, dtype))
    assert (case.status, case.special, bool(case.detail)) == (status, special, status == "failed")


def test_integers_are_not_excused_by_coming_back_as_floats():
    assert compare_arrays("", np.array([2.0**53]), np.array([2**53 + 1])).status == "failed"


def test_saved_arrays_are_paired_by_name(tmp_path):
    for name in ("bf16_near", "near", "lost"):
        np.save(tmp_path / f"{name}.expected.npy", np.float32([1]))
    for name in ("bf16_near", "near"):
        np.save(tmp_path / f"{name}.actual.npy", np.float32([1.004]))
    statuses = {case.name: case.status for case in read_reports([tmp_path]).precision}
    assert statuses == {"bf16_near": "passed", "near": "failed", "lost": "failed"}


def test_failures_are_grouped_by_special_value_shape_and_dtype():
    rows = [
        ("float16", "[8]", "passed", ""),
        ("float16", "[9]", "failed", ""),
        ("float16", "[17]", "failed", ""),
        ("float16", "[8]", "failed", "NaN"),
        ("int64", "[8]", "failed", ""),
    ]
    cases = [PrecisionCase(dtype=d, shape=shape, status=status, special=s) for d, shape, status, s in rows]
    assert [(fault.cause, fault.dtype, fault.shapes) for fault in group_failures(cases)] == [
        ("shape", "float16", ["[9]", "[17]"]),
        ("special_value", "float16", ["[8]"]),
        ("dtype", "int64", ["[8]"]),
    ]
