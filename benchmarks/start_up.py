"""The CPU time of starting, against the last release's: `python -m benchmarks.start_up`.

Each line runs in a new process, the release's and ours in turn, and the medians are compared.
It exits 1 if the import takes more than a third of the release's time.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tools import released

_ROUNDS = 7
_TARGET = 1 / 3
_IMPORT = "from skillgrow import Case, evolve"
_EVOLVE = f"""{_IMPORT}
from pathlib import Path

Path("words").mkdir()
Path("words/SKILL.md").write_text("---\\nname: words\\ndescription: Knows words.\\n---\\nKnown words:\\n")
result = evolve(
    "words",
    [Case(id=f"c{{n}}", input=f"alpha {{n}}", expected=True) for n in range(8)],
    runner=lambda skill, task: "alpha" in (skill / "SKILL.md").read_text(),
    proposer=lambda *_: [dict(reason="A word.", edits=[dict(op="append", path="SKILL.md", text="alpha")])],
    deterministic=True,
    root=".",
)
assert result.verdict == "accepted"
"""
_WORK = {
    _IMPORT: ["-c", _IMPORT],
    "the same, and an evolution of 8 cases": ["-c", _EVOLVE],
    "skillgrow --help": ["-m", "skillgrow", "--help"],
}


def _cpu_seconds(python: Path, arguments: list[str]) -> float:
    before = os.times()
    with tempfile.TemporaryDirectory() as folder:
        environment = released.with_bytecode()
        subprocess.run([python, *arguments], cwd=folder, env=environment, capture_output=True, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def _medians(pythons: list[Path], arguments: list[str]) -> list[float]:
    """The first round, which writes bytecode, is left out."""
    rounds = [[_cpu_seconds(python, arguments) for python in pythons] for _ in range(_ROUNDS + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def main() -> None:
    if not released.in_history():
        print(f"SKIPPED: commit {released.COMMIT} is not in this clone's history.")
        return
    pythons, ratios = [released.install(), Path(sys.executable)], {}
    for name, arguments in _WORK.items():
        theirs, ours = _medians(pythons, arguments)
        ratios[name] = ours / theirs
        print(f"{name}: {ours:.2f} s against {theirs:.2f} s, ratio {ratios[name]:.2f}", flush=True)
    sys.exit(ratios[_IMPORT] > _TARGET)


if __name__ == "__main__":
    main()
