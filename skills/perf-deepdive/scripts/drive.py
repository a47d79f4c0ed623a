"""Run a workload under CinderX, in the interpreter being measured. It needs only cinderx and pyperf.

    python drive.py WORKLOAD.py FUNCTION time NAME OUT.json     add one process to a pyperf result
    python drive.py WORKLOAD.py FUNCTION profile LOOPS          run it LOOPS times and print profile.json

The workload defines `bench()`, which does one unit of work, and FUNCTION, which is compiled.
"""

import dis
import hashlib
import json
import os
import runpy
import sys
import time
import timeit
from pathlib import Path

WARM_UP_LOOPS = 20
SECONDS_A_VALUE = 0.05


def count_calls(bench, function):
    """How often one unit of work calls the function. It is counted while still interpreted."""
    calls = 0

    def note(frame, event, _):
        nonlocal calls
        calls += event == "call" and frame.f_code is function.__code__

    sys.setprofile(note)
    bench()
    sys.setprofile(None)
    return calls


def warm_and_compile(bench, function):
    import cinderx.jit

    # The JIT reads the interpreter's specialised bytecode, so it must have had time to specialise.
    for _ in range(WARM_UP_LOOPS):
        bench()
    cinderx.jit.force_compile(function)
    if not cinderx.jit.is_jit_compiled(function):
        sys.exit(f"CinderX did not compile {function.__qualname__}.")


def measure(workload, bench, name, out):
    from importlib.metadata import version

    import pyperf

    settings = [f"{key}={value}" for key, value in sorted(os.environ.items()) if "CINDERX" in key]
    options = sys.orig_argv[1 : -len(sys.argv)]
    runner = pyperf.Runner(
        metadata={
            "cinderx_version": version("cinderx"),
            "python_options": " ".join(options + settings) or "none",
            "benchmark_hash": hashlib.sha256(Path(workload).read_bytes()).hexdigest()[:12],
        }
    )
    loops = max(1, round(SECONDS_A_VALUE / min(timeit.repeat(bench, number=1))))
    runner.parse_args(["--worker", "--values=3", "--warmups=1", f"--loops={loops}", f"--append={out}"])
    runner.bench_func(name, bench)


def profile(bench, function, calls_a_loop, loops):
    wall_seconds = timeit.timeit(bench, number=loops)
    record = {
        "function": f"{function.__module__}:{function.__qualname__}",
        "bytecode": [instruction.opname for instruction in dis.get_instructions(function)],
        "calls": calls_a_loop * loops,
        "wall_seconds": wall_seconds,
        "process_seconds": time.process_time(),
    }
    print(json.dumps(record))


def main(workload, function_name, mode, *arguments):
    sys.path.insert(0, str(Path(workload).parent))
    namespace = runpy.run_path(workload, run_name=Path(workload).stem)
    first, *rest = function_name.split(".")
    if missing := {"bench", first} - namespace.keys():
        sys.exit(f"{workload} does not define {' or '.join(sorted(missing))}.")
    bench, function = namespace["bench"], namespace[first]
    for attribute in rest:
        function = getattr(function, attribute)
    calls_a_loop = count_calls(bench, function)
    if not calls_a_loop:
        sys.exit(f"bench() never calls {function_name}.")
    warm_and_compile(bench, function)
    if mode == "time":
        measure(workload, bench, *arguments)
    else:
        profile(bench, function, calls_a_loop, int(*arguments))


if __name__ == "__main__":
    main(*sys.argv[1:])
