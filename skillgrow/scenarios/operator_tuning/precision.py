"""The tolerance of each dtype, and the comparison of an output with its reference."""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skillgrow.scenarios.operator_tuning.measured import PrecisionCase

TOLERANCES = {"bfloat16": 2**-7, "float16": 2**-10, "float32": 2**-13, "float64": 2**-30}
"""T: the mean relative error must stay under it. All but float64's are Ascend's convention."""
PEAK_FACTOR = 10
"""The largest relative error must stay under this many T."""

_NEAR_ZERO = 1e-7
_DTYPE = re.compile(r"(?<![a-z])(bfloat16|bf16|(?:float|fp|u?int)\d+|half|float|double|bool)")
_ALIASES = {"bf16": "bfloat16", "half": "float16", "float": "float32", "double": "float64"}


def dtype_in(text: str) -> str:
    """NumPy's name for the first dtype that a text mentions, as in `torch.float32` or `DT_BF16`."""
    found = _DTYPE.search(text.lower())
    return _ALIASES.get(found[1], found[1].replace("fp", "float")) if found else ""


def is_exact(dtype: str) -> bool:
    return dtype.startswith(("int", "uint", "bool"))


def compare_arrays(name: str, actual: NDArray[Any], expected: NDArray[Any]) -> PrecisionCase:
    """NumPy has no bfloat16, so such arrays come as float32 with `bf16` in their name."""
    dtype = "bfloat16" if dtype_in(name) == "bfloat16" else actual.dtype.name
    special = ""
    if actual.shape != expected.shape:
        detail = f"the shape is {list(actual.shape)}, not {list(expected.shape)}"
    elif (actual.dtype.kind in "fc") != (expected.dtype.kind in "fc"):
        detail = f"the dtype is {actual.dtype}, not {expected.dtype}"
    elif actual.dtype.kind in "fc":
        real = dtype if dtype in TOLERANCES else actual.real.dtype.name
        special, detail = _compare_floats(actual, expected, TOLERANCES.get(real, TOLERANCES["float64"]))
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


def _compare_floats(actual: NDArray[Any], expected: NDArray[Any], tolerance: float) -> tuple[str, str]:
    """The special value that is mishandled, and what is wrong."""
    wrong_nan = np.isnan(actual) != np.isnan(expected)
    wrong_inf = (np.isinf(actual) | np.isinf(expected)) & (actual != expected)
    for special, wrong in (("NaN", wrong_nan), ("infinity", wrong_inf)):
        if wrong.any():
            return special, _differences(wrong, actual, expected)
    finite = np.isfinite(expected)
    reference = expected[finite].astype(np.result_type(expected, np.float64))
    error = np.abs(actual[finite] - reference) / (np.abs(reference) + _NEAR_ZERO)
    if not error.size or (error.mean() < tolerance and error.max() < PEAK_FACTOR * tolerance):
        return "", ""
    return "", (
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
