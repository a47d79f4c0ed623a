"""Is "better" true? Seeded runs on simulated skills, through the public API, beside GEPA.

    python -m benchmarks.noise [table | robustness | pull-request] [--runs N]

See worlds.py for the simulation. "True gain" is over all cases, and counts a run that was not accepted
as 0. "Bias" is the reported gain minus the true one, over every finalist, accepted or not.
"""

import argparse
import random
import tempfile
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean

from benchmarks.seeded import seeded
from benchmarks.worlds import SKILL, Effects, Setting, World, evolve_world, finalist_text
from skillgrow import Case, Output
from skillgrow.evolution.replay import run_replay
from skillgrow.measure.user_checks import FunctionScorer
from skillgrow.project.parts import Parts
from skillgrow.project.project import Project
from skillgrow.project.session import Observer
from skillgrow.project.suite import load_suite
from skillgrow.runners.function import FunctionRunner

TARGETS: dict[Effects, str] = {
    "null": "accepted in at most 5%",
    "needle": "accepted in at least 90%",
    "mixed": "true gain at least +22",
    "local": "none",
}
VARIATIONS = {
    "8 cases, 300 executions": Setting("null", cases=8, budget=300),
    "24 cases, 600 executions": Setting("null", cases=24, budget=600),
    "300 cases": Setting("null", cases=300),
    "continuous scores": Setting("null", scores="continuous"),
    "90% of cases deterministic": Setting("null", scores="mostly deterministic"),
    "wrongly declared deterministic": Setting("null", declared_deterministic=True),
    "both of the last two": Setting("null", scores="mostly deterministic", declared_deterministic=True),
}


@dataclass(frozen=True)
class Run:
    verdict: str
    true: float
    reported: float | None


def run_ours(setting: Setting, seed: int) -> Run:
    world = World(setting, seed)
    with tempfile.TemporaryDirectory() as root:
        result = evolve_world(world, Path(root), seed)
    return Run(result.verdict, world.true_gain(finalist_text(result)), result.gain)


def table(runs: int) -> None:
    from benchmarks.gepa_peer import run_gepa

    for effects, target in TARGETS.items():
        ours = seeded(partial(run_ours, Setting(effects)), runs)
        theirs = [run_gepa(World(Setting(effects), seed), 1500, seed) for seed in range(runs)]
        finalists = [(run.reported, run.true) for run in ours if run.reported is not None]
        print(
            f"{effects} (target: {target})\n"
            f"  SkillGrow  accepted {_verdicts(ours)} of {runs}, "
            f"true gain {100 * fmean(run.true * (run.verdict == 'accepted') for run in ours):+.1f}, "
            f"bias {100 * fmean(reported - true for reported, true in finalists):+.1f} (target: within 3)\n"
            f"  GEPA       promoted {sum(run.promoted for run in theirs)} of {runs}, "
            f"true gain {100 * fmean(run.true for run in theirs):+.1f}, "
            f"bias {100 * fmean(run.claimed - run.true for run in theirs):+.1f}",
            flush=True,
        )


def robustness(runs: int) -> None:
    for name, setting in VARIATIONS.items():
        null = seeded(partial(run_ours, setting), runs)
        needle = seeded(partial(run_ours, replace(setting, effects="needle")), runs // 4)
        print(
            f"{name}: null accepted {_verdicts(null)} of {runs}; needle accepted {_verdicts(needle)}, "
            f"needs_review {_verdicts(needle, 'needs_review')} of {runs // 4}",
            flush=True,
        )


def pull_request(runs: int) -> None:
    for name, scale in (
        ("an edit that does nothing (target: at most 5%)", 1.0),
        ("a loss of 15 points", 0.75),
    ):
        failed = sum(seeded(partial(_against, scale), runs))
        print(f"replay --against fails on {name}: {failed} of {runs}", flush=True)


def _against(scale: float, seed: int) -> bool:
    world, chance = World(Setting("null"), seed), random.Random(seed)

    def score(case: Case, output: Output) -> object:
        return output.value

    with tempfile.TemporaryDirectory() as root, Project(Path(root)) as project:
        file = Path(root, "skills", "simulated", "SKILL.md")
        file.parent.mkdir(parents=True)
        file.write_text(SKILL)
        subject = project.skill("simulated")
        subject.live.sync()
        file.write_text(f"{SKILL}Edited.\n")
        runner = FunctionRunner(
            lambda skill, task: (
                world.execute(SKILL, int(task.id))
                * ((skill / "SKILL.md").read_text() == SKILL or chance.random() < scale)
            )
        )
        suite = load_suite(subject, [Case(id=str(number)) for number in range(60)])
        return (
            run_replay(Parts(subject, runner, FunctionScorer(score)), suite, None, "v1", Observer()).exit_code
            == 1
        )


def _verdicts(runs: list[Run], verdict: str = "accepted") -> int:
    return sum(run.verdict == verdict for run in runs)


if __name__ == "__main__":
    parts = {"table": table, "robustness": robustness, "pull-request": pull_request}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("--runs", type=int, default=200)
    arguments = parser.parse_args()
    for part in [arguments.part] if arguments.part else parts:
        parts[part](arguments.runs)
