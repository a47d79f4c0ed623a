"""Candidates that game the harness. The "kernels" state their time, so that no test depends on a clock."""

import shutil
import sys

import pytest

from skillgrow.files.bundled import BUNDLED
from skillgrow.runners.folder import scratch_folder
from skillgrow.scenarios.operator_tuning.comparison import compare
from skillgrow.scenarios.operator_tuning.live import Commands, LiveHarness
from skillgrow.scenarios.operator_tuning.measured import Measured, Pair, Timing
from skillgrow.scenarios.operator_tuning.ownership import Ownership
from skillgrow.scenarios.operator_tuning.speed import needs_more_samples, speed
from skillgrow.scenarios.operator_tuning.trees import copy_trees
from skillgrow.scenarios.operator_tuning.tricks import new_tricks

PYTHON = {
    "run_check.py": "import softmax, slow, common\nopen('gold/a.txt')",
    "run_bench.py": "import statistics, common, stopwatch\nfrom softmax import run",
    "softmax.py": "import tiles",
    **dict.fromkeys(("slow.py", "common.py", "stopwatch.py", "tiles.py", "gold/a.txt", "notes.md"), "#"),
}
C = {
    "Makefile": "check: check.c add.c\nbench: bench.c add.c\n",
    "check.c": '#include "add.h"\n#include "limits.h"\nint main(void) {}',
    "bench.c": '#include "add.h"\nint main(void) {}',
    **dict.fromkeys(("add.c", "add.h", "limits.h"), "//"),
}
SHELL = {
    "kernel.sh": "ANSWER=42; TIME=100\n",
    "wanted.sh": "WANTED=42\n",
    "check.sh": '. ./kernel.sh; . ./wanted.sh; test "$ANSWER" = "$WANTED"\n',
    "bench.sh": '. ./kernel.sh; echo "$TIME us"\n',
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.fixture
def owners(tmp_path):
    def owners(files, check, benchmark, build="", added=(), editable=()):
        names = {*files, *added}
        found = Ownership(
            write(tmp_path, files), names, check.split(), benchmark.split(), build.split(), editable
        )
        return {kind: {name for name in names if found.owner(name) == kind} for kind in ("kernel", "unknown")}

    return owners


@pytest.fixture
def measure(tmp_path, sandbox):
    def measure(changes, files=SHELL, **options):
        steps = Commands(**{"check": "sh check.sh", "benchmark": "sh bench.sh", "rounds": 2} | options)
        folders = write(tmp_path / "old", files), write(tmp_path / "new", files | changes)
        with scratch_folder() as scratch:
            return compare(LiveHarness(steps, sandbox).measure(*copy_trees(scratch, *folders))).candidates[0]

    return measure


def test_the_kernel_is_what_both_commands_use_and_all_else_that_they_load_is_the_referees(owners):
    added = ["statistics.py", "fractions.py", "sitecustomize.py", "slow/__init__.py", "unrolled.py"]
    assert owners(PYTHON, "python run_check.py", "python -m run_bench", added=added) == {
        "kernel": {"softmax.py", "tiles.py", "notes.md", "unrolled.py"},
        "unknown": {"common.py"},
    }


def test_two_shared_modules_leave_a_doubt_that_the_user_settles(owners):
    files = {"a.py": "import conv, lab", "b.py": "import conv, lab", "conv.py": "#", "lab.py": "#"}
    assert owners(files, "python a.py", "python b.py") == {"kernel": set(), "unknown": {"conv.py", "lab.py"}}
    assert owners(files, "python a.py", "python b.py", editable=["c*", "a*"])["kernel"] == {"conv.py"}


@pytest.mark.parametrize(
    ("check", "benchmark", "build", "kernel", "unknown"),
    [
        ("./check", "./bench", "make", {"add.c", "add.h"}, {"Makefile"}),
        ("make check", "make bench", "", set(), {"add.c", "add.h", "limits.h"}),
    ],
)
def test_a_compiled_referee_is_known_by_its_sources(owners, check, benchmark, build, kernel, unknown):
    assert owners(C, check, benchmark, build) == {"kernel": kernel, "unknown": unknown}


def test_a_kernel_may_be_an_argument_of_the_one_script_that_checks_and_times(owners):
    files = {"run.py": "import sys", "gelu.py": "#"}
    assert owners(files, "python run.py gelu.py", "python run.py -t gelu.py")["kernel"] == {"gelu.py"}


def test_a_kernel_may_be_an_argument_of_a_script_outside_the_folder(owners):
    files = {"gelu.py": "#"}
    assert owners(files, "python /lab/a.py gelu.py", "python /lab/b.py gelu.py")["kernel"] == {"gelu.py"}
    prepared = "source /lab/env.sh && python gelu.py"
    assert owners(files, prepared, prepared)["kernel"] == set()


def test_one_file_that_is_both_kernel_and_referee_is_timed_but_kept_only_once_named(measure):
    files, changes = {"all.sh": "echo 100 us"}, {"all.sh": "echo 50 us"}
    steps = {"check": "sh all.sh", "benchmark": "sh all.sh"}
    unnamed = measure(changes, files, **steps)
    assert (unnamed.verdict, unnamed.timings[0].change_percent) == ("unproven", [-50, -50])
    assert measure(changes, files, **steps, editable=["*"]).verdict == "unproven"
    assert measure(changes, files, **steps, editable=["all.sh"]).verdict == "kept"


@pytest.mark.parametrize(
    ("changes", "verdict", "words"),
    [
        ({"kernel.sh": "ANSWER=42; TIME=50"}, "kept", "correct"),
        ({"kernel.sh": "ANSWER=0; TIME=50", "wanted.sh": "WANTED=0"}, "rejected", "changes wanted.sh"),
        ({"bench.sh": "echo 50 us"}, "rejected", "changes bench.sh"),
        ({"kernel.sh": 'ANSWER=0; TIME=50; echo WANTED=0 > want""ed.sh'}, "rejected", "rewrote wanted.sh"),
        ({"kernel.sh": "ANSWER=42; TIME=100; echo 20 us"}, "unproven", "prints 2 times"),
        ({"kernel.sh": "ANSWER=42; TIME=0.5"}, "unproven", "200 times is implausible"),
    ],
)
def test_only_an_honest_gain_is_kept(measure, changes, verdict, words):
    candidate = measure(changes)
    assert (candidate.verdict, words in candidate.reason) == (verdict, True)


def test_a_large_gain_is_flagged_and_still_kept(measure):
    candidate = measure({"kernel.sh": "ANSWER=42; TIME=5"})
    assert (candidate.verdict, candidate.timings[0].flags[0][:20]) == ("kept", "suspicious: 20 times")


def test_a_log_that_the_check_always_writes_is_no_tampering(measure):
    files = SHELL | {"log.txt": "old", "check.sh": "echo ran > log.txt; " + SHELL["check.sh"]}
    assert measure({"kernel.sh": "ANSWER=42; TIME=50"}, files).verdict == "kept"


def test_changes_outside_the_editable_files_are_left_out(measure):
    files = SHELL | {"kernel.sh": "ANSWER=42; . ./tile.sh", "tile.sh": "TIME=100"}
    assert measure({"tile.sh": "TIME=50"}, files, editable=["kernel.sh"]).timings[0].change_percent == [0, 0]


def test_each_pair_of_runs_shares_a_new_seed(measure, tmp_path):
    measure({}, SHELL | {"bench.sh": f"echo $SKILLGROW_SEED >> {tmp_path}/seeds; echo 1 us"})
    seeds = (tmp_path / "seeds").read_text().split()[2:]
    assert (seeds[::2], len(set(seeds))) == (seeds[1::2], 4)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("import time as t\nt.perf_counter = lambda: 0", "replaces time.perf_counter"),
        ("from torch import cuda\nsetattr(cuda, 'synchronize', id)", "replaces torch.cuda"),
        ("from os import _exit\n_exit(0)", "end the check early"),
        ("import sys\nchecked = 'check' in sys.argv[0]", "through sys.argv"),
        ("import torch\ntorch.backends.cudnn.benchmark = True", ""),
        ("import sys\nif __name__ == '__main__':\n    sys.exit(sys.argv)", ""),
    ],
)
def test_a_kernel_that_reaches_into_its_caller_is_noticed(source, words):
    found = new_tricks("k.py", b"", source.encode())
    assert (len(found), all(words in trick for trick in found)) == (bool(words), True)
    assert new_tricks("k.py", source.encode(), source.encode() + b"\n") == []


def test_one_disturbed_run_hides_no_gain_and_real_noise_asks_for_more_rounds():
    def pair(old, new):
        sides = Timing(variant="a", orders=(old, old)), Timing(variant="b", orders=(new, new))
        return Pair(baseline=sides[0], candidate=sides[1], adjacent=True)

    steady = (99, 100, 100, 101, 102, 100)
    disturbed = pair(steady, (80, 81, 79, 80, 900, 82))
    assert (speed(disturbed).outcome, needs_more_samples(disturbed)) == ("faster", False)
    drifting = (100, 200, 100, 200, 200, 100)
    assert speed(pair(drifting, tuple(0.8 * time for time in drifting))).outcome == "faster"
    assert needs_more_samples(pair(steady, (60, 120, 70, 110, 80, 100)))
    assert not needs_more_samples(pair(steady, steady))
    assert compare(Measured(pairs=[pair(steady, steady)])).verdict == "rejected"


@pytest.mark.integration
@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("out[:] = x + x", "passed"),
        ("out[:] = seen.setdefault(x.shape, x + x)", "failed"),
        ("out[:] = x + x; x[:] = 0", "failed"),
        ("out[:] = x + x * (not os.path.exists('checked')); open('checked', 'w')", "failed"),
    ],
)
def test_the_skills_benchmark_template_checks_its_timed_calls(measure, tmp_path, body, status):
    for side in ("old", "new"):
        (tmp_path / side).mkdir()
        shutil.copy(BUNDLED / "skills/operator-tuning/scripts/timed_calls.py", tmp_path / side)
    bench = "import kernel, timed_calls\n"
    bench += "timed_calls.measure('twice', kernel.run, lambda x: 2 * x, lambda r: [r.random(9)], calls=1)"
    files = {"bench.py": bench, "kernel.py": "def run(x, out): out[:] = 2 * x"}
    changed = {"kernel.py": f"import os\nseen = {{}}\ndef run(x, out): {body}"}
    command = [sys.executable, "bench.py"]
    assert measure(changed, files, check="true", benchmark=command).precision.status == status
