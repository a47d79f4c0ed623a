"""Simulated skills whose true score is known, for measuring what an optimiser finds and what it claims.

Each case passes with its own fixed probability. An edit is a line of text with a hidden effect. A net
gain closes the same share of every case's gap to 1, and a net loss scales every case down.
"""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from skillgrow import Case, Output, Result, Task, evolve

SKILL = "---\nname: simulated\ndescription: A simulated skill.\n---\nAnswer well.\n"
_EDIT = re.compile(r"^Edit (\d+)\.$", re.MULTILINE)

Effects = Literal["null", "needle", "mixed", "local"]


@dataclass(frozen=True)
class Setting:
    effects: Effects
    """null: no edit does anything. needle: 1 in 4 gives +15 points, once. mixed: 25% give +6 and 35% give
    -6, adding up to at most +35. local: 1 in 4 mends a fifth of the cases, and 1 in 4 harms a tenth."""
    cases: int = 60
    scores: Literal["binary", "continuous", "mostly deterministic"] = "binary"
    declared_deterministic: bool = False
    budget: int = 1500


class World:
    def __init__(self, setting: Setting, seed: int) -> None:
        self.setting, self.size, self._seed = setting, setting.cases, seed
        self._random = random.Random(f"world {seed}")
        self._levels = [self._level() for _ in range(setting.cases)]
        self._draws: list[float] = []
        self._known: dict[str, list[float]] = {}

    def propose(self, failed: Iterable[int] = ()) -> list[str]:
        """One edit, whatever failed."""
        self._draws.append(self._random.random())
        return [f"Edit {len(self._draws) - 1}."]

    def execute(self, text: str, case: int) -> float:
        level = self._true_levels(text)[case]
        if self.setting.scores == "continuous":
            return self._random.betavariate(0.01 + 6 * level, 0.01 + 6 * (1 - level))
        return float(self._random.random() < level)

    def true_gain(self, text: str) -> float:
        return fmean(self._true_levels(text)) - fmean(self._levels)

    def _level(self) -> float:
        level = self._random.betavariate(1.5, 1)
        settled = self.setting.scores == "mostly deterministic" and self._random.random() < 0.9
        return float(self._random.random() < level) if settled else level

    def _true_levels(self, text: str) -> list[float]:
        if text not in self._known:
            edits = sorted({int(number) for number in _EDIT.findall(text)})
            self._known[text] = (
                self._local(edits) if self.setting.effects == "local" else self._shifted(edits)
            )
        return self._known[text]

    def _shifted(self, edits: list[int]) -> list[float]:
        draws, mean = [self._draws[edit] for edit in edits], fmean(self._levels)
        shift = {
            "null": 0.0,
            "needle": 0.15 * any(draw < 0.25 for draw in draws),
            "mixed": min(0.35, 0.06 * sum((draw < 0.25) - (0.25 <= draw < 0.6) for draw in draws)),
        }[self.setting.effects]
        if shift > 0 and mean < 1:
            return [level + (1 - level) * min(1, shift / (1 - mean)) for level in self._levels]
        return [level * max(0, 1 + shift / mean) for level in self._levels]

    def _local(self, edits: list[int]) -> list[float]:
        levels = list(self._levels)
        for edit in sorted(edits, key=lambda edit: self._draws[edit]):
            draw, chooser = self._draws[edit], random.Random(f"{self._seed} {edit}")
            for case, level in enumerate(levels):
                if draw < 0.25 and chooser.random() < 0.2:
                    levels[case] = max(level, 0.95)
                elif 0.25 <= draw < 0.5 and chooser.random() < 0.1:
                    levels[case] = level / 2
        return levels


def evolve_world(world: World, root: Path, seed: int, **options: Any) -> Result:
    """One run through the public API."""
    folder = root / "skills" / "simulated"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "SKILL.md").write_text(SKILL)

    def runner(skill: Path, task: Task) -> float:
        return world.execute((skill / "SKILL.md").read_text(), int(task.id))

    def scorer(case: Case, output: Output) -> object:
        return output.value

    def proposer(skill: Path, diagnoses: object) -> list[dict[str, object]]:
        edits = [{"op": "append", "path": "SKILL.md", "text": text} for text in world.propose()]
        return [{"reason": "An idea.", "edits": edits}]

    options = {"runner": runner, "deterministic": world.setting.declared_deterministic, **options}
    cases = [Case(id=str(number)) for number in range(world.setting.cases)]
    return evolve(
        folder,
        cases,
        scorer=scorer,
        proposer=proposer,
        budget=world.setting.budget,
        seed=seed,
        root=root,
        **options,
    )


def finalist_text(result: Result) -> str:
    """The finalist's added lines, whether or not it became a version."""
    return "\n".join(line[1:] for line in result.report.diff.splitlines() if line.startswith("+"))
