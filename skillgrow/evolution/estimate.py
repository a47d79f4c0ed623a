"""What a run is likely to cost, before it spends anything."""

from typing import TYPE_CHECKING, NamedTuple

from pydantic import Field

from skillgrow.config.project import BudgetConfig
from skillgrow.records import Record
from skillgrow.records.base import Sentence
from skillgrow.wording import phrase

if TYPE_CHECKING:
    from skillgrow.project.parts import Parts

_PAID_BUDGET = 80


class Estimate(Record):
    train: int = 0
    holdout: int = 0
    traces: int = 0
    gate: str = "none"
    executions: int
    """The most that the run may use."""
    tokens: int | None
    dollars: float | None
    seconds: float | None
    """Each is None where neither the runner nor an earlier run gives a rate."""
    billed: bool = False
    """Whether executions cost money. Then no figure in `dollars` means unknown, not free."""
    asks_first: bool = Field(default=False, exclude=True)
    """Whether the runner has a price of its own, so that the command line asks before it spends."""
    cautions: tuple[Sentence, ...] = ()


class Rates(NamedTuple):
    """For one execution, with its share of grading, judging and proposing. 0 is not known."""

    tokens: float
    dollars: float
    seconds: float


def rates(parts: "Parts") -> Rates:
    """From this skill's latest run, else from the runner's own price."""
    subject = parts.subject
    runs = subject.store.runs
    finished = (run for run in runs.all(subject.name) if run.outcome and run.progress.executions)
    last = next((runs.report(run.id) for run in finished), None)
    if last is None:
        return Rates(0, parts.price, 0)
    dollars = 0 if last.usage.unpriced_tokens else last.usage.cost / last.executions
    seconds = sum(last.seconds.values()) / last.executions
    return Rates(last.usage.tokens / last.executions, dollars or parts.price, seconds)


def estimate(parts: "Parts", limits: BudgetConfig) -> Estimate:
    executions, rate = limits.executions or 0, rates(parts)

    def capped(amount: float, limit: float | None) -> float | None:
        return min(amount, limit) if amount and limit else amount or limit

    tokens = capped(rate.tokens * executions, limits.tokens)
    unpriced = parts.billed and executions and not rate.dollars
    return Estimate(
        executions=executions,
        tokens=round(tokens) if tokens else None,
        dollars=capped(rate.dollars * executions, limits.dollars),
        seconds=capped(rate.seconds * executions, limits.seconds),
        billed=parts.billed,
        asks_first=bool(parts.price),
        cautions=(unknown_price(executions),) if unpriced else (),
    )


def unknown_price(executions: int) -> str:
    return phrase(
        "The model's price is unknown, so the cost of up to {n:execution} is too. "
        "Set input_price and output_price in skillgrow.toml to see it.",
        n=executions,
    )


def budget_for(parts: "Parts", cases: int, executions: int | None) -> BudgetConfig:
    """The skill's configured limits, with the executions that were asked for or a default."""
    configured = parts.subject.config.budget
    executions = executions or configured.executions or _default_executions(parts, cases)
    return configured.model_copy(update={"executions": executions})


def _default_executions(parts: "Parts", cases: int) -> int:
    scenario, runner = parts.subject.scenario, parts.runner
    if parts.billed:
        return _PAID_BUDGET
    if scenario and scenario.budget:
        return max(scenario.budget, 8 * cases)
    if runner and runner.deterministic:
        return max(500, 60 * cases)
    return max(300, min(25 * cases, 1500), 4 * cases)
