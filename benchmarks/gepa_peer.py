"""GEPA, with its default settings, on a simulated world."""

import random
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from gepa.api import optimize
from gepa.core.adapter import EvaluationBatch

from benchmarks.worlds import SKILL


class World(Protocol):
    size: int
    """The number of cases."""

    def execute(self, text: str, case: int) -> float: ...

    def propose(self, failed: Iterable[int]) -> list[str]: ...

    def true_gain(self, text: str) -> float: ...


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
        return EvaluationBatch(outputs=scores, scores=scores, trajectories=batch if capture_traces else None)

    def make_reflective_dataset(self, candidate: Any, eval_batch: Any, components: list[str]) -> Any:
        results = zip(eval_batch.trajectories, eval_batch.scores, strict=True)
        return {"skill": [{"case": case, "score": score} for case, score in results]}

    def propose_new_texts(self, candidate: dict[str, str], dataset: Any, components: list[str]) -> Any:
        lines = self._world.propose(shown["case"] for shown in dataset["skill"] if shown["score"] < 1)
        return {"skill": candidate["skill"] + "".join(f"{line}\n" for line in lines)}


class _Quiet:
    def log(self, message: str) -> None:
        pass


def run_gepa(world: World, budget: int, seed: int, state: Path | None = None) -> GepaRun:
    """It selects on a third of the cases, as we hold out a third, and claims its gain on those."""
    cases = random.Random(seed).sample(range(world.size), world.size)
    third = len(cases) // 3
    adapter: Any = _Adapter(world)
    result: Any = optimize(
        {"skill": SKILL},
        trainset=cases[third:],
        valset=cases[:third],
        adapter=adapter,
        max_metric_calls=budget,
        logger=_Quiet(),
        run_dir=str(state) if state else None,
        seed=seed,
    )
    claimed = result.val_aggregate_scores[result.best_idx] - result.val_aggregate_scores[0]
    return GepaRun(
        result.best_idx != 0, claimed, world.true_gain(result.best_candidate["skill"]), adapter.executions
    )
