"""Grading an output in layers: its contract, its structure, and the truth."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from skillgrow.kit import Case, Check, Output, digest, phrase, source_digest
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.grading.truth import truth_checks
from skillgrow.scenarios.financial_pdf.quality.gates import Gates
from skillgrow.scenarios.financial_pdf.quality.identities import identity_checks
from skillgrow.scenarios.financial_pdf.truth import truth_of

CONTRACT = "contract:extraction"
FIGURES = "structure:figures"


@dataclass(frozen=True)
class PdfScorer:
    """Where there is truth, it alone makes the score; the other checks can still fail or be broken."""

    gates: Gates

    @property
    def fingerprint(self) -> str:
        return digest(source_digest(Path(__file__).parents[1]), self.gates.digest)

    def __call__(self, case: Case, output: Output) -> list[Check]:
        try:
            extraction = Extraction.model_validate(output.value)
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"])) or "the output"
            message = phrase(
                "The output is not an extraction ({place}: {problem}).", place=place, problem=problem["msg"]
            )
            return [Check(id=CONTRACT, layer="contract", score=0, required=True, message=message)]
        truth = truth_of(case)
        has_figures = next(extraction.metrics(), None) is not None
        return [
            Check(id=CONTRACT, layer="contract", score=1, weight=0, required=True),
            Check(
                id=FIGURES,
                layer="structure",
                score=has_figures,
                weight=not truth.entries,
                problem=None if has_figures else "missing",
                message="" if has_figures else phrase("No table of figures was found."),
            ),
            *identity_checks(extraction, self.gates, truth),
            *truth_checks(truth, extraction),
        ]
