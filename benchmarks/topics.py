"""Does `evolve` deliver with few cases and few executions? Seeded runs through the public API, beside GEPA.

    python -m benchmarks.topics [gain | false | variations | compare] [--runs N]

A task has one topic. Five topics lack a rule and rarely pass, five of the same sizes mostly pass, and the
remaining tasks are coin flips. Shown failures, the proposer writes up to four one-line patches for different
topics. Gain is on the population of tasks, and a run of ours that is not `accepted` counts as 0.
"""

import argparse
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from benchmarks.seeded import seeded
from skillgrow import Case, Diagnosis, Task, compare, evolve

SKILL = "---\nname: topics\ndescription: A simulated skill.\n---\nAnswer well.\n"
SIZES = {(12, 80): 10.5, (30, 80): 12, (30, 200): 25, (60, 400): 30}
"""Cases and executions, with the true gain that is the target."""
Patches = Literal["mixed", "idle", "own case", "trade"]
FALSE_TARGETS: dict[Patches, float] = {"idle": 0.05, "own case": 0.05, "trade": 0.15}
_RULE = re.compile(r"Rule (\d+)\.")


@dataclass(frozen=True)
class Setting:
    cases: int
    budget: int
    patches: Patches = "mixed"
    """mixed: 60% mend the topic, 15% also break a passing one, and 25% do nothing. The others are all alike:
    each does nothing, mends only the case that it was written for, or harms a topic of the same size."""
    shares: tuple[float, ...] = (0.16, 0.11, 0.08, 0.06, 0.04)
    low: float = 0.08
    high: float = 0.92
    mended: float = 0.92


class Topics:
    """With n shares, topics below n lack a rule, the next n pass, and topic 2n is the coin flips."""

    def __init__(self, setting: Setting, seed: int) -> None:
        self.setting, self.size, self._random = setting, setting.cases, random.Random(f"topics {seed}")
        self._count = len(setting.shares)
        self._weights = [*setting.shares, *setting.shares, 1 - 2 * sum(setting.shares)]
        self._topics = self._random.choices(range(len(self._weights)), self._weights, k=setting.cases)
        self._rules: list[tuple[int | None, int | None, int | None]] = []
        """The topic that each mends, the topic that it breaks, and the single case that it mends."""

    def propose(self, failed: Iterable[int]) -> list[str]:
        shown = list({self._topics[case]: case for case in failed}.items())
        return [self._rule(*each) for each in self._random.sample(shown, min(4, len(shown)))]

    def execute(self, text: str, case: int) -> float:
        return float(self._random.random() < self._level(text, self._topics[case], case))

    def true_gain(self, text: str) -> float:
        gains = (self._level(text, topic) - self._level("", topic) for topic in range(len(self._weights)))
        return sum(weight * gain for weight, gain in zip(self._weights, gains, strict=True))

    def _rule(self, topic: int, case: int) -> str:
        kind, draw = self.setting.patches, self._random.random()
        mends = (
            topic if topic < self._count and (kind == "trade" or (kind == "mixed" and draw < 0.75)) else None
        )
        breaks = None
        if kind == "trade" and mends is not None:
            breaks = self._count + topic
        elif kind == "mixed" and 0.6 <= draw < 0.75:
            breaks = self._count + self._random.randrange(self._count)
        self._rules.append((mends, breaks, case if kind == "own case" else None))
        return f"Rule {len(self._rules) - 1}."

    def _level(self, text: str, topic: int, case: int = -1) -> float:
        rules, setting = [self._rules[int(number)] for number in _RULE.findall(text)], self.setting
        if any(breaks == topic for _, breaks, _ in rules):
            return setting.low
        if any(mends == topic or own == case for mends, _, own in rules):
            return setting.mended if topic < self._count else setting.high
        return setting.low if topic < self._count else setting.high if topic < 2 * self._count else 0.5


@dataclass(frozen=True)
class Trial:
    verdict: str
    true: float
    reported: float | None
    executions: int


def evolve_topics(world: Topics, root: Path, seed: int) -> Any:
    folder = _skill(root / "skills" / "topics", SKILL)

    def runner(skill: Path, task: Task) -> bool:
        return bool(world.execute((skill / "SKILL.md").read_text(), int(task.id)))

    def proposer(skill: Path, diagnoses: Sequence[Diagnosis]) -> list[dict[str, Any]]:
        rules = world.propose(int(case) for diagnosis in diagnoses for case in diagnosis.cases)
        return [
            {"reason": rule, "edits": [{"op": "append", "path": "SKILL.md", "text": rule}]} for rule in rules
        ]

    cases = [Case(id=str(number), input=f"task {number}", expected=True) for number in range(world.size)]
    return evolve(
        folder, cases, runner=runner, proposer=proposer, budget=world.setting.budget, seed=seed, root=root
    )


def run_ours(setting: Setting, seed: int) -> Trial:
    world = Topics(setting, seed)
    with tempfile.TemporaryDirectory() as root:
        result = evolve_topics(world, Path(root), seed)
    return Trial(result.verdict, world.true_gain(result.report.diff), result.gain, result.executions)


def run_theirs(setting: Setting, seed: int) -> Trial:
    from benchmarks.gepa_peer import run_gepa

    run = run_gepa(Topics(setting, seed), setting.budget, seed)
    return Trial("accepted" if run.promoted else "rejected", run.true, run.claimed, run.executions)


def gain(runs: int) -> None:
    for size, target in SIZES.items():
        print(
            f"{size[0]} cases, {size[1]} executions (target {target}): {_gains(Setting(*size), runs)}",
            flush=True,
        )


def false(runs: int) -> None:
    for patches, target in FALSE_TARGETS.items():
        for size in SIZES:
            ours, theirs = (
                seeded(partial(run, Setting(*size, patches)), runs) for run in (run_ours, run_theirs)
            )
            print(
                f"{patches}, {size[0]} / {size[1]}: accepted {_accepted(ours):.1%} "
                f"(target: at most {target:.0%}); GEPA promotes {_accepted(theirs):.1%}",
                flush=True,
            )


def variations(runs: int) -> None:
    for size in ((12, 80), (30, 200)):
        usual = Setting(*size)
        for name, setting in {
            "three large topics": replace(usual, shares=(0.22, 0.14, 0.09)),
            "nine small topics": replace(usual, shares=(0.05,) * 9),
            "rules mend only to 0.7": replace(usual, mended=0.7),
            "noisier: 0.2 and 0.8": replace(usual, low=0.2, high=0.8, mended=0.8),
        }.items():
            print(f"{name}, {size[0]} / {size[1]}: {_gains(setting, runs)}", flush=True)


def hand_edits(runs: int) -> None:
    for name, before, after in (
        ("a clear edit", "", "Mend."),
        ("its reverse", "Mend.", ""),
        ("cosmetic", "", "Hi."),
    ):
        results = seeded(partial(_compare, before, after), runs)
        outcomes = dict(Counter(outcome for outcome, _ in results))
        print(f"{name}: {outcomes}, in {fmean(spent for _, spent in results):.0f} executions", flush=True)


def _compare(before: str, after: str, seed: int) -> tuple[str, int]:
    """Eight cases and 60 executions. "Mend." lifts three from 0.08 to 0.92, and one is a coin flip."""
    chance = random.Random(seed)

    def runner(skill: Path, task: Task) -> bool:
        lacking = int(task.id) < 3 and "Mend." not in (skill / "SKILL.md").read_text()
        return chance.random() < (0.08 if lacking else 0.5 if task.id == "7" else 0.92)

    with tempfile.TemporaryDirectory() as root:
        a, b = (
            _skill(Path(root, side, "topics"), SKILL + text) for side, text in (("a", before), ("b", after))
        )
        cases = [Case(id=str(number), expected=True) for number in range(8)]
        result = compare(a, b, cases, runner=runner, budget=60, seed=seed, root=root)
    return result.outcome, result.executions


def _skill(folder: Path, text: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "SKILL.md").write_text(text)
    return folder


def _gains(setting: Setting, runs: int) -> str:
    ours, theirs = (seeded(partial(run, setting), runs) for run in (run_ours, run_theirs))
    kept = fmean(run.true * (run.verdict in ("accepted", "needs_review")) for run in ours)
    bias = fmean(run.reported - run.true for run in ours if run.reported is not None)
    return (
        f"true gain {100 * fmean(run.true * (run.verdict == 'accepted') for run in ours):.1f} "
        f"(accepted {_accepted(ours):.0%}; {100 * kept:.1f} with needs_review; bias {100 * bias:+.1f}; "
        f"{fmean(run.executions for run in ours):.0f} executions); "
        f"GEPA {100 * fmean(run.true for run in theirs):.1f}"
    )


def _accepted(runs: Sequence[Trial]) -> float:
    return fmean(run.verdict == "accepted" for run in runs)


if __name__ == "__main__":
    parts = {"gain": gain, "false": false, "variations": variations, "compare": hand_edits}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", nargs="?", choices=parts)
    parser.add_argument("--runs", type=int, default=200)
    arguments = parser.parse_args()
    for part in [arguments.part] if arguments.part else parts:
        parts[part](arguments.runs)
