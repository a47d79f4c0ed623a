"""GEPA, with its default settings, on a simulated world."""

import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gepa.api import optimize
from gepa.core.adapter import EvaluationBatch

from benchmarks.worlds import SKILL, World


@dataclass(frozen=True)
class GepaRun:
    promoted: bool
    claimed: float
    true: float
    executions: int


class _Adapter:
    def __init__(self, world: World) -> None:
        self._world, self.executions = world, 0

    def evaluate(self, batch: list[int], candidate: dict[str, str], capture_traces: bool = False) -> Any:
        self.executions += len(batch)
        scores = [self._world.execute(candidate["skill"], case) for case in batch]
        return EvaluationBatch(outputs=scores, scores=scores, trajectories=scores if capture_traces else None)

    def make_reflective_dataset(self, candidate: Any, eval_batch: Any, components: list[str]) -> Any:
        return {name: [{"score": score} for score in eval_batch.scores] for name in components}

    def propose_new_texts(self, candidate: dict[str, str], dataset: Any, components: list[str]) -> Any:
        return {"skill": f"{candidate['skill']}{self._world.propose()}\n"}


class _Quiet:
    def log(self, message: str) -> None:
        pass


def run_gepa(world: World, seed: int, state: Path | None = None) -> GepaRun:
    """It selects on a third of the cases, as we hold out a third, and claims its gain on those."""
    cases = random.Random(seed).sample(range(world.setting.cases), world.setting.cases)
    third = len(cases) // 3
    adapter: Any = _Adapter(world)
    result: Any = optimize(
        {"skill": SKILL},
        trainset=cases[third:],
        valset=cases[:third],
        adapter=adapter,
        max_metric_calls=world.setting.budget,
        logger=_Quiet(),
        run_dir=str(state) if state else None,
        seed=seed,
    )
    claimed = result.val_aggregate_scores[result.best_idx] - result.val_aggregate_scores[0]
    return GepaRun(
        result.best_idx != 0, claimed, world.true_gain(result.best_candidate["skill"]), adapter.executions
    )
