"""Does the live harness keep a kernel that is no better, or one that is faster but wrong?

    python -m benchmarks.operator_noise

Each trial is one whole run of the harness with its default rounds, on a small C program that counts
the equal elements of two float arrays and times that on the wall clock. The candidate is the same
program, or one that makes half as many redundant passes and is either wrong on NaN or right. The right
one shows that the harness can keep something. The wrong one is also run with a check that always
passes, to show that it would have won on speed. It needs a C compiler.
"""

import tempfile
from pathlib import Path

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.records import Command
from skillgrow.runners.folder import scratch_folder
from skillgrow.sandboxes import open_sandbox
from skillgrow.scenarios.operator_tuning.comparison import compare
from skillgrow.scenarios.operator_tuning.live import Commands, Harness, copy_trees
from skillgrow.terminal import print_table

_SOURCE = r"""
#include <math.h>
#include <stdio.h>
#include <time.h>

enum { SIZE = 4096 };
static volatile float x[SIZE], y[SIZE];

static int count_equal(void) {
    int count = 0;
    for (int pass = 0; pass < PASSES; pass++) {
        count = 0;
        for (int i = 0; i < SIZE; i++) count += SAME;
    }
    return count;
}

int main(int argc, char **argv) {
    for (int i = 0; i < SIZE; i++) x[i] = y[i] = i % 64 ? i : NAN;
    if (argc > 1) return count_equal() != SIZE - SIZE / 64;
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    count_equal();
    clock_gettime(CLOCK_MONOTONIC, &end);
    printf("%ld ns\n", (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec);
}
"""
_KERNELS = {
    "same": ("-DPASSES=40", "-DSAME=x[i]==y[i]"),
    "wrong": ("-DPASSES=20", "-DSAME=!(x[i]<y[i])"),
    "faster": ("-DPASSES=20", "-DSAME=x[i]==y[i]"),
}
_TRIALS = (
    ("The same kernel", "same", "./kernel check", 200, "at most 16"),
    ("Faster, but wrong on NaN", "wrong", "./kernel check", 200, "0"),
    ("The wrong one, unchecked", "wrong", "true", 20, ""),
    ("Faster and right", "faster", "./kernel check", 20, ""),
)


def main() -> None:
    sandbox, rows = open_sandbox(SandboxConfig()), []
    with tempfile.TemporaryDirectory() as root:
        for name, macros in _KERNELS.items():
            Path(root, name).mkdir()
            argv = ("cc", "-O1", *macros, "-x", "c", "-", "-o", "kernel")
            built = sandbox.run(Command(argv=argv, workdir=Path(root, name), stdin=_SOURCE))
            if built.exit_code:
                raise SystemExit(built.stderr)
        for title, name, check, trials, target in _TRIALS:
            harness = Harness(Commands.model_validate({"check": check, "benchmark": "./kernel"}), sandbox)
            kept = 0
            for _ in range(trials):
                with scratch_folder() as scratch:
                    measured = harness.measure(*copy_trees(scratch, Path(root, "same"), Path(root, name)))
                kept += compare(measured).verdict == "kept"
            rows.append((title, trials, kept, target))
    print_table(("Candidate", "Trials", "Kept", "Target"), rows)


if __name__ == "__main__":
    main()
