"""A benchmark for a Python kernel that checks every call which it times. Copy it beside your bench.py.

    from timed_calls import measure

    measure("softmax_float32", softmax, reference, lambda random: [random.standard_normal((64, 512), "f4")])

The kernel is called as `kernel(*inputs, out)`, fills `out`, and must have finished when it returns. Each
call gets new inputs and a poisoned output. The outputs go to $SKILLGROW_REPORTS, where
`skillgrow operator measure` compares them with the reference's. It serves as the check too.
"""

import os
import statistics
from pathlib import Path
from time import perf_counter

import numpy as np


def measure(name, kernel, reference, make_inputs, calls=5):
    """Print the median time of `calls` calls, after one to warm up. `make_inputs` takes a NumPy generator."""
    random = np.random.default_rng(int(os.environ.get("SKILLGROW_SEED", 0)))
    reports = Path(os.environ.get("SKILLGROW_REPORTS", "."))
    like = np.asarray(reference(*make_inputs(random)))
    times = []
    for call in range(calls + 1):
        inputs = make_inputs(random)
        given = [array.copy() for array in inputs]
        out = np.full_like(like, np.nan) if like.dtype.kind in "fc" else random.integers(0, 99, like.shape)
        out = out.astype(like.dtype)
        start = perf_counter()
        kernel(*given, out)
        times.append(perf_counter() - start)
        actual = out.copy()
        if any(now.tobytes() != before.tobytes() for now, before in zip(given, inputs, strict=True)):
            raise SystemExit(f"{name}: the kernel changed its inputs")
        np.save(reports / f"{name}-{call}.actual.npy", actual)
        np.save(reports / f"{name}-{call}.expected.npy", reference(*inputs))
    print(f"{name}: {statistics.median(times[1:]) * 1e6:.3f} us")
