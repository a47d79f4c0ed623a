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


def summed(terms, dtype=np.float32):
    return np.cumsum(terms.astype(dtype), axis=0)[-1].astype(np.float32)


@pytest.mark.parametrize("scale", [1e-6, 1, 1e4])
def test_a_sum_may_change_its_order_but_not_lose_a_term_or_precision(scale):
    terms = np.random.default_rng(1).standard_normal((2048, 8, 32)).astype(np.float32) * np.float32(scale)
    terms[0, 0, 0] -= terms[:, 0, 0].sum()

    def status(actual, rule="close"):
        return compare_arrays("sum", actual, summed(terms), rule).status

    assert status(summed(terms[::-1])) == "passed"
    assert status(summed(terms[1:])) == "failed"
    assert status(summed((terms.view(np.uint32) & 0xFFFFE000).view(np.float32))) == "failed"
    assert status(summed(terms[::-1]), "relative") == ("passed" if scale < 1 else "failed")


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_a_normalisation_passes_against_a_wider_reference_and_fails_with_a_short_mean(dtype):
    x = np.random.default_rng(2).normal(1, 2, (8, 256)).astype(dtype)

    def normalised(x, columns=256):
        return (x - x[:, :columns].sum(1, keepdims=True) / 256) / x.std(1, keepdims=True)

    name, wide, reference = np.dtype(dtype).name, x.astype(np.float32), normalised(x.astype(np.float64))
    assert compare_arrays(name, normalised(wide).astype(dtype), reference).status == "passed"
    assert compare_arrays(name, normalised(wide, 255).astype(dtype), reference).status == "failed"


def test_one_huge_value_excuses_no_error_in_the_rest():
    expected = np.float32([1e30] + [1] * 99)
    assert compare_arrays("", np.float32([1e30] + [1.01] * 99), expected).status == "failed"


@pytest.mark.parametrize(
    ("name", "actual", "expected", "status"),
    [
        ("gelu_fp32", "float16", "float32", "failed"),
        ("gelu", "float16", "float32", "failed"),
        ("gelu_f64", "float32", "float64", "failed"),
        ("gelu_fp16", "float16", "float64", "passed"),
        ("double_buffer", "float32", "float64", "passed"),
    ],
)
def test_the_case_chooses_the_dtype_and_the_output_does_not(name, actual, expected, status):
    assert compare_arrays(name, np.array([0.1], actual), np.array([0.1], expected)).status == status
