"""The `financial-pdf` scenario: its parts, put together."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import get_args

from skillgrow.kit import Block, Case, CaseResult, CaseSet, InputError, Scenario, suggest
from skillgrow.scenarios.financial_pdf import truth
from skillgrow.scenarios.financial_pdf.grading.judge import PdfJudge
from skillgrow.scenarios.financial_pdf.grading.scorer import PdfScorer
from skillgrow.scenarios.financial_pdf.learning.proposer import RuleLearner
from skillgrow.scenarios.financial_pdf.parsers.cases import load_parsed_cases
from skillgrow.scenarios.financial_pdf.quality.gates import Gates, load_gates
from skillgrow.scenarios.financial_pdf.quality.scorecard import scorecard
from skillgrow.scenarios.financial_pdf.reading.file import Reader
from skillgrow.scenarios.financial_pdf.runner import PdfRunner
from skillgrow.scenarios.financial_pdf.teacher import PdfTeacher
from skillgrow.scenarios.financial_pdf.truth import truth_of
from skillgrow.scenarios.financial_pdf.truth.typed import typed_amount
from skillgrow.scenarios.financial_pdf.view import view_result

_OPTIONS = ("reader", "scorecard", "truth")


class FinancialPdf(Scenario):
    budget = 50_000
    """An execution takes milliseconds and costs nothing, and each new item takes a pass over the cases."""

    def runner(self) -> PdfRunner:
        options = self.setup.options
        for key in options.keys() - _OPTIONS:
            raise InputError(f'unknown option "{key}".', file="skillgrow.toml", hint=suggest(key, _OPTIONS))
        reader = options.get("reader", "pymupdf")
        if reader not in get_args(Reader):
            hint = suggest(str(reader), get_args(Reader))
            raise InputError(f'there is no reader "{reader}".', file="skillgrow.toml", hint=hint)
        return PdfRunner(self.setup.cache, reader)

    def scorer(self) -> PdfScorer:
        return PdfScorer(self._gates)

    def judge(self) -> PdfJudge:
        return PdfJudge(self.runner())

    def proposer(self) -> RuleLearner:
        return RuleLearner(self.runner())

    def teacher(self) -> PdfTeacher:
        return PdfTeacher(self.setup, self.runner().reader)

    def check_case(self, case: Case) -> None:
        truth_of(case)
        if not case.files:
            raise InputError(
                "it names no file.", file=f'case "{case.id}"', hint="List its PDF under `files`."
            )

    def read_value(self, case: Case, place: Sequence[str | Mapping[str, str]], text: str) -> str | None:
        unit = self.unit(case, place)
        return None if unit is None else f"{typed_amount(text, self.setup.decimal, unit):f}"

    def unit(self, case: Case, place: Sequence[str | Mapping[str, str]]) -> int | None:
        """None unless the place is the amount of one entry of the truth."""
        if len(place) < 2 or place[-1] != "expected" or not isinstance(wanted := place[-2], Mapping):
            return None
        entries = (entry.model_dump(mode="json") for entry in truth_of(case).entries)
        return next(
            (e["unit"] for e in entries if all(str(e.get(key)) == value for key, value in wanted.items())),
            None,
        )

    def load_cases(self, path: Path) -> CaseSet | None:
        return load_parsed_cases(path, self.setup) or truth.load_cases(path, self.setup)

    def view(self, result: CaseResult) -> Sequence[Block]:
        return view_result(result, self._gates)

    def summarise(self, results: Sequence[CaseResult]) -> Sequence[Block]:
        return scorecard(results, self.setup.options)

    @cached_property
    def _gates(self) -> Gates:
        return load_gates(self.setup.skill)
