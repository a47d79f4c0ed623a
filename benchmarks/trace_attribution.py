"""How often does a judge name the step that people labelled as decisive?

    python -m benchmarks.trace_attribution [--model NAME --base-url URL --api-key-env VARIABLE]

The sets are those listed in ../shared/data/trajectories/attribution/labels.tsv: failed runs from Who&When
and AgentRx, labelled by their publishers. A judge gets one run at a time, as `traces import` reads it, so
it sees neither the labels nor the benchmark's answer. The run's system prompt, if it has one, stands in
for SKILL.md. The judge's answer is the first step that its first diagnosis cites. It must equal the label:
the upstream scorer's substring match is not used, and no answer counts as a miss.

With no options the judging model of the current project is measured too, if there is one.
"""

import csv
import math
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import typer

from skillgrow.config.model import ModelConfig
from skillgrow.judge.model import ModelJudge
from skillgrow.judge.traces.judge import TraceJudge
from skillgrow.llm import ModelClient
from skillgrow.project.project import Project
from skillgrow.protocols import Judge
from skillgrow.records import Failure, Trajectory
from skillgrow.terminal import print_table, say
from skillgrow.traces import read_trace

_DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "trajectories"

_Guess = Callable[[Trajectory], int | None]
"""The number of a message in the source, counted from 1."""


def _ask(judge: Judge, trace: Trajectory) -> int | None:
    policy = next((step.text for step in trace.steps if step.kind == "system"), "Solve the task.")
    with tempfile.TemporaryDirectory() as folder:
        text = f"---\nname: agent\ndescription: What the agent was told.\n---\n{policy}\n"
        Path(folder, "SKILL.md").write_text(text, encoding="utf-8")
        diagnoses = judge(Path(folder), [Failure(trace=trace)])
    cited = (e.step for diagnosis in diagnoses for e in diagnosis.evidence if e.step is not None)
    return next((trace.steps[step].position for step in cited), None)


_BASELINES: dict[str, _Guess] = {
    "always step 1, counted from 0": lambda trace: 2,
    "the agent's first step": lambda trace: next(
        (step.position for step in trace.steps if step.kind in ("assistant", "tool")), None
    ),
    "the last step": lambda trace: trace.steps[-1].position,
    "the first tool error": lambda trace: next((step.position for step in trace.steps if step.failed), None),
}


def _labelled() -> dict[str, list[tuple[Trajectory, int]]]:
    sets = defaultdict(list)
    with (_DATA / "attribution" / "labels.tsv").open(encoding="utf-8") as stream:
        for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE):
            sets[row["set"]].append(
                (read_trace(_DATA / row["file"]), int(row["step"]) + 1 - int(row["step_base"]))
            )
    return sets


def _wilson(hits: int, runs: int, z: float = 1.96) -> tuple[float, float]:
    centre = hits + z * z / 2
    half = z * math.sqrt(hits * (runs - hits) / runs + z * z / 4)
    return max(centre - half, 0) / (runs + z * z), (centre + half) / (runs + z * z)


def _score(guess: _Guess, runs: list[tuple[Trajectory, int]]) -> str:
    hits = sum(guess(trace) == label for trace, label in runs)
    low, high = _wilson(hits, len(runs))
    return f"{hits}/{len(runs)} = {hits / len(runs):.1%} ({low:.0%} to {high:.0%})"


def _configured_model() -> ModelConfig | None:
    project = Project.find()
    return (project.config.models.judge or project.config.models.default) if project else None


def main(model: str = "", base_url: str | None = None, api_key_env: str | None = None) -> None:
    if not _DATA.is_dir():
        sys.exit("This benchmark needs ../shared/data/trajectories.")
    guesses = _BASELINES | {"the model-free judge": partial(_ask, TraceJudge())}
    named = ModelConfig(name=model, base_url=base_url, api_key_env=api_key_env) if model or base_url else None
    if config := named or _configured_model():
        guesses[f"the model judge, {config.name or config.agent}"] = partial(
            _ask, ModelJudge(ModelClient(config))
        )
    sets = _labelled()
    rows = [[name, *(_score(guess, runs) for runs in sets.values())] for name, guess in guesses.items()]
    print_table(["method", *sets], rows, "Decisive step named exactly, with a 95% interval")
    say('On all 184 runs of Who&When the published best is 14.2%, and "always step 1" gets 19.0%.')


if __name__ == "__main__":
    typer.run(main)
