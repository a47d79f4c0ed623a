"""The tolerance of each dtype, and the comparison of an output with its reference.

close     every error <= rtol·|reference| + atol·size, with CLOSE's figures
relative  error / (|reference| + 1e-7) is under T on average and 10·T at most, with T from TOLERANCES

`close` is the test of numpy.isclose and torch.testing.assert_close. Their fixed atol assumes values near 1,
so here it is scaled by `size`: the root mean square of the reference's row, capped so that a few huge values
excuse nothing. A sum in another order then passes near zero, where `relative` fails it.

The dtype is the one in the case's name, else the reference's. A narrower output fails, but a float64
reference allows float32. A report's own atol and rtol replace the rule. A report with only error sizes is
held to `relative`, unless they show that the miss is near zero.
"""

import re
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from skillgrow.scenarios.operator_tuning.measured import PrecisionCase

Rule = Literal["close", "relative"]

CLOSE = {
    "bfloat16": (1.6e-2, 8e-3),
    "float16": (1.5e-3, 1e-3),
    "float32": (3e-5, 3e-5),
    "float64": (1e-10, 1e-10),
}
"""rtol and atol of numpy.isclose. The atol is a share of the reference's typical size."""
TOLERANCES = {"bfloat16": 2**-7, "float16": 2**-10, "float32": 2**-13, "float64": 2**-30}
"""The relative rule's T, which the mean error must stay under. All but float64's are Ascend's."""
PEAK_FACTOR = 10
"""The largest relative error must stay under this many T."""

_NEAR_ZERO = 1e-7
_DTYPE = re.compile(r"(?<![a-z])(bfloat16|bf16|(?:float|fp|u?int)\d+|half|float|double|bool)")
_FLOAT_TYPE = re.compile(r"(?<![a-z])(?:(?:bfloat|bf)16|(?:float|fp|f)(16|32|64))(?!\d)")
_SHORTEST_ROW = 16
_ALIASES = {"bf16": "bfloat16", "half": "float16", "float": "float32", "double": "float64"}


def dtype_in(text: str) -> str:
    """NumPy's name for the first dtype that a text mentions, as in `torch.float32` or `DT_BF16`."""
    found = _DTYPE.search(text.lower())
    return _ALIASES.get(found[1], found[1].replace("fp", "float")) if found else ""


def is_exact(dtype: str) -> bool:
    return dtype.startswith(("int", "uint", "bool"))


def compare_arrays(
    name: str, actual: NDArray[Any], expected: NDArray[Any], rule: Rule = "close"
) -> PrecisionCase:
    dtype, special = actual.dtype.name, ""
    if actual.shape != expected.shape:
        detail = f"the shape is {list(actual.shape)}, not {list(expected.shape)}"
    elif (actual.dtype.kind in "fc") != (expected.dtype.kind in "fc") or _lost_imaginary(actual, expected):
        detail = f"the dtype is {actual.dtype}, not {expected.dtype}"
    elif actual.dtype.kind in "fc":
        own, wanted = actual.real.dtype.name, _case_dtype(name, actual, expected)
        dtype = wanted if actual.dtype.kind == "f" else dtype
        if own in CLOSE and actual.real.itemsize < _bytes(wanted):
            detail = (
                f"the output is {own}, narrower than the case's {wanted}. A {own} case says so in its name"
            )
        else:
            special, detail = _compare_floats(actual, expected, wanted, rule)
    else:
        # Never by way of a float, which cannot tell 2**53 from 2**53 + 1.
        detail = _differences(actual != expected, actual, expected)
    return PrecisionCase(
        name=name,
        dtype=dtype,
        shape=str(list(expected.shape)),
        status="failed" if detail else "passed",
        special=special,
        detail=detail,
    )


def _lost_imaginary(actual: NDArray[Any], expected: NDArray[Any]) -> bool:
    return expected.dtype.kind == "c" and actual.dtype.kind != "c"


def _bytes(dtype: str) -> int:
    return int(dtype[-2:]) // 8


def _case_dtype(name: str, actual: NDArray[Any], expected: NDArray[Any]) -> str:
    """The dtype in the case's name, or else the reference's. An output cannot choose its own tolerance.

    References are often worked out in float64, so that alone does not rule out a float32 output.
    """
    own = actual.real.dtype.name
    named = [f"float{bits}" if bits else "bfloat16" for bits in _FLOAT_TYPE.findall(name.lower())]
    if named:
        # NumPy has no bfloat16, so such arrays come as float32.
        return own if own in named and named[-1] != "bfloat16" else named[-1]
    if expected.real.itemsize >= 8:
        return "float64" if actual.real.itemsize >= 8 else "float32"
    return str(expected.real.dtype.name)


def _compare_floats(actual: NDArray[Any], expected: NDArray[Any], dtype: str, rule: Rule) -> tuple[str, str]:
    """The special value that is mishandled, and what is wrong."""
    wrong_nan = np.isnan(actual) != np.isnan(expected)
    wrong_inf = (np.isinf(actual) | np.isinf(expected)) & (actual != expected)
    for special, wrong in (("NaN", wrong_nan), ("infinity", wrong_inf)):
        if wrong.any():
            return special, _differences(wrong, actual, expected)
    finite = np.isfinite(expected)
    if not finite.any():
        return "", ""
    wide = np.result_type(actual, expected, np.float64)
    reference = np.where(finite, expected, 0).astype(wide)
    with np.errstate(over="ignore"):
        error, size = np.abs(np.where(finite, actual, 0) - reference), np.abs(reference)
        if rule == "relative":
            return "", _relative_fault(error[finite] / (size[finite] + _NEAR_ZERO), TOLERANCES[dtype])
        rtol, atol = CLOSE[dtype]
        underflow = float(np.finfo(np.float16 if dtype == "float16" else actual.dtype).tiny) * rtol
        wrong = error > rtol * size + atol * _typical_size(size) + underflow
    differences = _differences(wrong, actual, expected)
    return "", differences and f"{differences}, beyond rtol {rtol:g} and atol {atol:g} of the typical size"


def _typical_size(size: NDArray[Any]) -> Any:
    """Each row's root mean square. A sum's rounding error follows its terms, even where they cancel.

    A few huge values must not excuse errors in the rest, so past 1 it stays near the upper quartile.
    """
    if not size.any():
        return 0.0
    by_row = size.ndim > 1 and size.shape[-1] >= _SHORTEST_ROW
    rms = np.sqrt(np.mean(size**2, axis=-1, keepdims=True) if by_row else np.mean(size**2))
    return np.minimum(rms, max(1.0, 4 * float(np.quantile(size[size > 0], 0.75, method="lower"))))


def _relative_fault(error: NDArray[Any], tolerance: float) -> str:
    if error.mean() < tolerance and error.max() < PEAK_FACTOR * tolerance:
        return ""
    return (
        f"the relative error is {error.mean():.3g} on average and {error.max():.3g} at most, "
        f"against limits of {tolerance:.3g} and {PEAK_FACTOR * tolerance:.3g}"
    )


def _differences(wrong: NDArray[np.bool_], actual: NDArray[Any], expected: NDArray[Any]) -> str:
    if not wrong.any():
        return ""
    first = tuple(int(index) for index in np.unravel_index(wrong.argmax(), wrong.shape))
    return (
        f"{int(wrong.sum()):,} of {wrong.size:,} elements differ; "
        f"at {list(first)} it is {actual[first]}, not {expected[first]}"
    )
