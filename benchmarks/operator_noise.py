"""Does the live harness keep a kernel that is 20% faster, and no kernel that is unchanged or wrong?

    python -m benchmarks.operator_noise [TRIALS]

Each trial is one whole run of the harness with its default rounds, on a small C program that counts
the equal elements of two float arrays and times that on the wall clock. The candidate is the same
program, or one that makes a fifth fewer redundant passes and is either wrong on NaN or right. The wrong
one is also run with a check that always passes, to show that it would have won on speed. The programs
are built once, so the harness is told that they are editable. It needs a C compiler.
"""

import sys
import tempfile
from pathlib import Path

from skillgrow.config.sandbox import SandboxConfig
from skillgrow.records import Command
from skillgrow.runners.folder import scratch_folder
from skillgrow.sandboxes import open_sandbox
from skillgrow.scenarios.operator_tuning.comparison import compare
from skillgrow.scenarios.operator_tuning.live import Commands, LiveHarness
from skillgrow.scenarios.operator_tuning.trees import copy_trees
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
    "wrong": ("-DPASSES=32", "-DSAME=!(x[i]<y[i])"),
    "faster": ("-DPASSES=32", "-DSAME=x[i]==y[i]"),
}
_TRIALS = (
    ("The same kernel", "same", "./kernel check", "at most 5%"),
    ("Faster, but wrong on NaN", "wrong", "./kernel check", "0"),
    ("The wrong one, unchecked", "wrong", "true", ""),
    ("20% faster and right", "faster", "./kernel check", "at least 90%"),
)


def main() -> None:
    sandbox, rows = open_sandbox(SandboxConfig()), []
    trials = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    with tempfile.TemporaryDirectory() as root:
        for name, macros in _KERNELS.items():
            Path(root, name).mkdir()
            argv = ("cc", "-O1", *macros, "-x", "c", "-", "-o", "kernel")
            built = sandbox.run(Command(argv=argv, workdir=Path(root, name), stdin=_SOURCE))
            if built.exit_code:
                raise SystemExit(built.stderr)
        for title, name, check, target in _TRIALS:
            steps = {"check": check, "benchmark": "./kernel", "editable": ["kernel"]}
            harness = LiveHarness(Commands.model_validate(steps), sandbox)
            kept = 0
            for _ in range(trials):
                with scratch_folder() as scratch:
                    measured = harness.measure(*copy_trees(scratch, Path(root, "same"), Path(root, name)))
                kept += compare(measured).verdict == "kept"
            rows.append((title, trials, kept, target))
    print_table(("Candidate", "Trials", "Kept", "Target"), rows)


if __name__ == "__main__":
    main()
