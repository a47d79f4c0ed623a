"""`evolve` beside GEPA on a labelling task, with one real model as runner, judge, proposer and reflector.

    python -m benchmarks.real_model ../shared/data/tasks/card-desk --base-url http://127.0.0.1:8080/v1

A task is a folder with SKILL.md, cases.csv and unseen.csv. Each optimiser is given cases.csv and a budget
of executions. What it delivers is then scored on unseen.csv, which neither has read. GEPA has its default
adapter and settings, and selects on a third of the cases, as we hold out a third.

Both execute through the `chat` runner at temperature 0. Answers are kept in --work, so a repeat
is counted but takes no time, and a run that has finished there is not run again.
"""

import argparse
import json
import random
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path
from statistics import fmean
from typing import Any

from skillgrow import Case, Task, evolve
from skillgrow.cases import load_cases
from skillgrow.config.agent import AgentConfig
from skillgrow.config.model import ModelConfig
from skillgrow.config.sandbox import SandboxConfig
from skillgrow.files.hashing import digest
from skillgrow.files.writing import write_atomic
from skillgrow.llm import ModelClient
from skillgrow.records import Output
from skillgrow.runners.agent import AgentRunner
from skillgrow.skill import Tree, read_skill

_LONGEST_ANSWER = 16
_LONGEST_ADVICE = 700
_ADVICE_TEMPERATURE = 0.7
_TIMEOUT = 3600


@dataclass(frozen=True)
class Delivered:
    folder: str
    """Of the skill that the optimiser ended with."""
    verdict: str
    executions: int
    advice_tokens: int
    """Read and written by the judge and the proposer, or by the reflector."""


@dataclass(frozen=True)
class Bench:
    task: Path
    work: Path
    model: str
    base_url: str

    def config(self, max_tokens: int, temperature: float) -> ModelConfig:
        return ModelConfig(
            name=self.model,
            base_url=self.base_url,
            max_tokens=max_tokens,
            temperature=temperature,
            context=4000,
            timeout=_TIMEOUT,
        )

    def cases(self, name: str) -> list[Case]:
        return list(load_cases(self.task / name).cases)

    def skill(self, folder: Path, body: str | None = None) -> Path:
        """A copy of the skill, perhaps with another body, and with no case in it."""
        original = read_skill(self.task)
        text = original.text if body is None else original.text.removesuffix(original.body) + body
        write_atomic(folder / original.name / "SKILL.md", text)
        return folder / original.name

    def execute(self, skill: Path, task: Task) -> Output:
        def run() -> str:
            model = self.config(_LONGEST_ANSWER, 0)
            runner = AgentRunner(AgentConfig(type="chat"), model, SandboxConfig(), self.work)
            return runner(skill, task).model_dump_json()

        return Output.model_validate_json(self.kept([self.model, Tree.read(skill).digest, task.input], run))

    def kept(self, key: Sequence[object], compute: Callable[[], str]) -> str:
        file = self.work / "answers" / digest(*key)
        if not file.exists():
            write_atomic(file, compute())
        return file.read_text(encoding="utf-8")

    def unseen_score(self, skill: Path) -> float:
        answers = ((self.execute(skill, case.task), case) for case in self.cases("unseen.csv"))
        return fmean(_answer(output) == case.expected for output, case in answers)


def run_ours(bench: Bench, root: Path, budget: int, seed: int) -> Delivered:
    settings = bench.config(_LONGEST_ADVICE, _ADVICE_TEMPERATURE).model_dump(exclude_defaults=True)
    table = "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items())
    write_atomic(root / "skillgrow.toml", f"[models.default]\n{table}")
    skill = bench.skill(root / "skills")
    run_tokens = []

    def runner(folder: Path, task: Task) -> Output:
        output = bench.execute(folder, task)
        run_tokens.append(output.usage.input_tokens + output.usage.output_tokens)
        return output

    result = evolve(skill, bench.cases("cases.csv"), runner=runner, budget=budget, seed=seed, root=root)
    usage = result.report.usage
    advice_tokens = usage.input_tokens + usage.output_tokens - sum(run_tokens)
    return Delivered(str(result.skill_dir or skill), result.verdict, result.executions, advice_tokens)


def run_gepa(bench: Bench, root: Path, budget: int, seed: int) -> Delivered:
    from gepa.adapters.default_adapter.default_adapter import EvaluationResult
    from gepa.api import optimize

    calls = count()

    def kept_reflection(key: str, reflect: Callable[[], str]) -> str:
        return bench.kept([key, seed, next(calls)], reflect)

    reflector = ModelClient(bench.config(_LONGEST_ADVICE, _ADVICE_TEMPERATURE), memo=kept_reflection)

    def answer(messages: Sequence[Mapping[str, str]]) -> str:
        body, message = (each["content"] for each in messages)
        with tempfile.TemporaryDirectory() as folder:
            return _answer(bench.execute(bench.skill(Path(folder), body), Task(id="task", input=message)))

    def check(case: Mapping[str, Any], response: str) -> EvaluationResult:
        if response == case["answer"]:
            return EvaluationResult(1.0, "The response is correct.")
        return EvaluationResult(0.0, f"The response is incorrect. It must be exactly '{case['answer']}'.")

    cases: list[Any] = [{"input": case.input, "answer": case.expected} for case in bench.cases("cases.csv")]
    random.Random(seed).shuffle(cases)
    third = round(len(cases) / 3)
    models: dict[str, Any] = {
        "task_lm": answer,
        "evaluator": check,
        "reflection_lm": lambda prompt: reflector.chat([{"role": "user", "content": prompt}]).text,
    }
    start = {"skill": read_skill(bench.task).body}
    result: Any = optimize(start, cases[third:], cases[:third], max_metric_calls=budget, seed=seed, **models)
    return Delivered(
        str(bench.skill(root, result.best_candidate["skill"])),
        "promoted" if result.best_idx else "kept the original",
        result.total_metric_calls,
        reflector.usage.input_tokens + reflector.usage.output_tokens,
    )


def _answer(output: Output) -> str:
    return "" if output.failure else str(output.value or "").strip()


_OPTIMISERS = {"skillgrow": run_ours, "gepa": run_gepa}


def delivered(bench: Bench, optimiser: str, budget: int, seed: int) -> Delivered:
    root = bench.work / f"{bench.task.name}-{optimiser}-{budget}-{seed}"
    record = root / "delivered.json"
    if not record.exists():
        if root.exists():
            shutil.rmtree(root)
        write_atomic(record, json.dumps(asdict(_OPTIMISERS[optimiser](bench, root, budget, seed))))
    return Delivered(**json.loads(record.read_bytes()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", type=Path)
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--model", default="smollm3")
    parser.add_argument("--optimisers", nargs="*", choices=list(_OPTIMISERS), default=list(_OPTIMISERS))
    parser.add_argument("--budgets", nargs="+", type=int, default=[80, 200])
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "skillgrow-real-model"))
    given = parser.parse_args()
    bench = Bench(given.task.resolve(), given.work.resolve(), given.model, given.base_url)
    for budget in given.budgets:
        for seed in given.seeds:
            for optimiser in given.optimisers:
                run = delivered(bench, optimiser, budget, seed)
                score = bench.unseen_score(Path(run.folder))
                print(
                    f"{optimiser}, budget {budget}, seed {seed}: {score:.1%} unseen; "
                    f"{run.verdict}; {run.executions} executions; {run.advice_tokens:,} tokens of advice",
                    flush=True,
                )
    print(f"the original: {bench.unseen_score(bench.skill(bench.work / 'original')):.1%} unseen")


if __name__ == "__main__":
    main()
