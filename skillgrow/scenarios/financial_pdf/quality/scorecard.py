"""A replay in six dimensions. Real cases, unverified truth and synthetic cases never share a column."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from pydantic import Field, NonNegativeFloat

from skillgrow.files.validation import validate
from skillgrow.records import Block, CaseResult, Record, TableBlock
from skillgrow.scenarios.financial_pdf.profile.evidence import extraction_of, is_grounded
from skillgrow.scenarios.financial_pdf.truth import SYNTHETIC, UNVERIFIED
from skillgrow.wording import percent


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
    kinds = {
        kind: group
        for kind in ("Real", "Unverified truth", "Synthetic")
        if (group := [result for result in results if _kind(result) == kind])
    }
    if not kinds:
        return []
    cards = [_measure(group, settings) for group in kinds.values()]
    rows = [
        (name.replace("_", " ").capitalize(), f"{weight:g}", *(percent(card[name]) for card in cards))
        for name, weight in weights.items()
    ]
    rows.append(("Total", "", *(percent(_total(card, weights)) for card in cards)))
    columns = ("Dimension", "Weight", *(f"{kind} ({len(group)})" for kind, group in kinds.items()))
    return [TableBlock(title="Scorecard", columns=columns, rows=tuple(rows))]


def _kind(result: CaseResult) -> str:
    if SYNTHETIC in result.case.tags:
        return "Synthetic"
    return "Unverified truth" if UNVERIFIED in result.case.tags else "Real"


def _measure(results: Sequence[CaseResult], settings: _Settings) -> dict[str, float | None]:
    ran = [result for result in results if result.error is None]
    normal = [result for result in ran if result.case.expect_error is None]
    extractions = filter(None, map(extraction_of, normal))
    budget = settings.dollars_per_document

    def checks(layer: str) -> float | None:
        return _mean(check.score for result in normal for check in result.checks if check.layer == layer)

    return {
        "output_contract": checks("contract"),
        "data_authenticity": _mean(is_grounded(fact) for each in extractions for fact in each.facts),
        "table_structure": checks("structure"),
        "financial_accuracy": checks("truth"),
        "abnormal_input": _mean(r.status == "passed" for r in results if r.case.expect_error is not None),
        "cost": _mean(budget / max(result.output.usage.cost, budget) for result in normal),
    }


def _total(card: Mapping[str, float | None], weights: Mapping[str, float]) -> float | None:
    scored = [(weights[name], score) for name, score in card.items() if score is not None]
    weight = sum(weight for weight, _ in scored)
    return sum(weight * score for weight, score in scored) / weight if weight else None


def _mean(scores: Iterable[float]) -> float | None:
    scores = list(scores)
    return fmean(scores) if scores else None
