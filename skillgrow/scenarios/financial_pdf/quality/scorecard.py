"""A replay in six dimensions. Real cases, unverified truth and synthetic cases never share a column."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from pydantic import Field, NonNegativeFloat

from skillgrow.kit import Block, CaseResult, Record, TableBlock, percent, phrase, validate
from skillgrow.scenarios.financial_pdf.profile.evidence import extraction_of, is_grounded
from skillgrow.scenarios.financial_pdf.truth import SYNTHETIC, UNVERIFIED

_KINDS = (phrase("Real"), phrase("Unverified truth"), phrase("Synthetic"))
_NAMES = {
    "output_contract": phrase("Output contract"),
    "data_authenticity": phrase("Data authenticity"),
    "table_structure": phrase("Table structure"),
    "financial_accuracy": phrase("Financial accuracy"),
    "abnormal_input": phrase("Abnormal input"),
    "cost": phrase("Cost"),
}
_DIMENSIONS = {"contract": "output_contract", "structure": "table_structure", "truth": "financial_accuracy"}


class _Weights(Record):
    output_contract: NonNegativeFloat = 15
    data_authenticity: NonNegativeFloat = 15
    table_structure: NonNegativeFloat = 20
    financial_accuracy: NonNegativeFloat = 35
    abnormal_input: NonNegativeFloat = 10
    cost: NonNegativeFloat = 5


class _Settings(Record):
    weights: _Weights = _Weights()
    dollars_per_document: float = Field(default=0.05, gt=0)
    """A document that costs this or less gets full marks for cost."""


def scorecard(results: Sequence[CaseResult], options: Mapping[str, Any]) -> list[Block]:
    """A dimension with nothing to measure is left out of the total, not counted as a pass."""
    settings = validate(_Settings, options.get("scorecard", {}), "skillgrow.toml", "options.scorecard")
    weights: dict[str, float] = settings.weights.model_dump()
    marks: dict[str, defaultdict[str, list[float]]] = {kind: defaultdict(list) for kind in _KINDS}
    sizes = Counter[str]()
    for result in results:  # One pass, and no result is held: together they may not fit in memory.
        sizes[kind := _kind(result)] += 1
        for dimension, mark in _marks(result, settings):
            marks[kind][dimension].append(mark)
    kinds = [kind for kind in _KINDS if sizes[kind]]
    if not kinds:
        return []
    cards = [{name: _mean(marks[kind][name]) for name in weights} for kind in kinds]
    rows: list[tuple[str, ...]] = [
        (_NAMES[name], f"{weight:g}", *(percent(card[name]) for card in cards))
        for name, weight in weights.items()
    ]
    rows.append((phrase("Total"), "", *(percent(_total(card, weights)) for card in cards)))
    columns = (
        phrase("Dimension"),
        phrase("Weight"),
        *(phrase("{kind} ({n})", kind=kind, n=sizes[kind]) for kind in kinds),
    )
    return [TableBlock(title=phrase("Scorecard"), columns=columns, rows=tuple(rows))]


def _kind(result: CaseResult) -> str:
    if SYNTHETIC in result.case.tags:
        return "Synthetic"
    return "Unverified truth" if UNVERIFIED in result.case.tags else "Real"


def _marks(result: CaseResult, settings: _Settings) -> Iterator[tuple[str, float]]:
    """What one result adds to each dimension."""
    if result.case.expect_error is not None:
        yield "abnormal_input", result.status == "passed"
    elif result.error is None:
        yield from ((_DIMENSIONS[check.layer], check.score) for check in result.checks)
        if extraction := extraction_of(result):
            yield from (("data_authenticity", is_grounded(fact)) for fact in extraction.facts)
        budget = settings.dollars_per_document
        yield "cost", budget / max(result.output.usage.cost, budget)


def _total(card: Mapping[str, float | None], weights: Mapping[str, float]) -> float | None:
    scored = [(weights[name], score) for name, score in card.items() if score is not None]
    weight = sum(weight for weight, _ in scored)
    return sum(weight * score for weight, score in scored) / weight if weight else None


def _mean(scores: Sequence[float]) -> float | None:
    return fmean(scores) if scores else None
