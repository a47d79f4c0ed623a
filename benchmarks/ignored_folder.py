"""How much a large ignored folder in a skill slows `evolve` and `apply`, start-up included.

    python -m benchmarks.ignored_folder [--megabytes N] [--files N] [--rounds N]

The folder is shaped like an environment, under a name that only .gitignore marks. Its files are sparse: they
take no room, and would take as long to hash or copy as any others. The skill's script reads one of them.
"""

import argparse
import json
import os
import resource
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.commands import command
from skillgrow.limits import MB
from skillgrow.skill.ignore import run_git

_TARGET = 1.5
_CORES = sorted(os.sched_getaffinity(0))
_FILES_A_PACKAGE = 50
_CONFIG = """[skills.words]
runner = { command = ["{python}", "-S", "{skill}/main.py"], deterministic = true }
proposer = { command = ["{python}", "-S", "{project}/propose.py"] }
"""
_SCRIPT = """import os
skill = os.environ["SKILLGROW_SKILL"]
if os.path.exists(skill + "/uses-vendor"):
    open(skill + "/vendor/lib/package0/module0.so").close()
print("alpha" in open(skill + "/SKILL.md").read())
"""
_PATCHES = [{"reason": "Learn alpha.", "edits": [{"op": "append", "path": "SKILL.md", "text": "alpha"}]}]


def make_project(root: Path, megabytes: int, files: int) -> None:
    skill = root / "skills" / "words"
    skill.mkdir(parents=True)
    (root / "replay_cases" / "words").mkdir(parents=True)
    cases = [{"id": f"c{number}", "input": str(number), "expected": "True"} for number in range(12)]
    (root / "replay_cases" / "words" / "cases.json").write_text(json.dumps(cases))
    (root / "skillgrow.toml").write_text(_CONFIG)
    (root / "propose.py").write_text(f"print({json.dumps(_PATCHES)!r})")
    (skill / "main.py").write_text(_SCRIPT)
    (skill / ".gitignore").write_text("vendor/\n")
    run_git(root, "init", "-q")
    if files:
        (skill / "uses-vendor").touch()
    for number in range(files):
        package = skill / "vendor" / "lib" / f"package{number // _FILES_A_PACKAGE}"
        package.mkdir(parents=True, exist_ok=True)
        with (package / f"module{number}.so").open("wb") as file:
            file.truncate(megabytes * MB // files)


def measure(root: Path) -> dict[tuple[str, str], float]:
    """Seconds by command and by clock, from a project with no store."""
    for made in (".skillgrow", "workspaces"):
        shutil.rmtree(root / made, ignore_errors=True)
    (root / "replay_cases" / "words.splits.json").unlink(missing_ok=True)
    skill = root / "skills" / "words" / "SKILL.md"
    skill.write_text("---\nname: words\ndescription: Knows words.\n---\n")
    seconds = {}
    for name in ("evolve", "apply"):
        before = _processor_seconds()
        seconds[name, "wall"] = command("-m", "skillgrow", name, "words", cwd=root, cores=_CORES).seconds
        seconds[name, "CPU"] = _processor_seconds() - before
    if "alpha" not in skill.read_text():
        raise RuntimeError("the patch did not go live")
    return seconds


def _processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main(megabytes: int, files: int, rounds: int) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        plain, heavy = Path(scratch, "plain"), Path(scratch, "heavy")
        make_project(plain, 0, 0)
        make_project(heavy, megabytes, files)
        pairs = [(measure(plain), measure(heavy)) for _ in range(rounds)]
    worst = 0.0
    for key in pairs[0][0]:
        without, beside = (median(pair[side][key] for pair in pairs) for side in (0, 1))
        worst = max(worst, beside / without)
        print(
            f"{key[0]}, {key[1]}: {without:.2f} s without, {beside:.2f} s with: {beside / without:.2f} times"
        )
    print(f"{megabytes:,} MB in {files:,} files, medians of {rounds} (target: at most {_TARGET} times)")
    return int(worst > _TARGET)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1024)
    parser.add_argument("--files", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    sys.exit(main(arguments.megabytes, arguments.files, arguments.rounds))
