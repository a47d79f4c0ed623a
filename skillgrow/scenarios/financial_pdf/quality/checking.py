"""One profile, from its files to a decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from skillgrow.kit import Setup, file_digest, read_document, validate
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.grading.truth import truth_checks
from skillgrow.scenarios.financial_pdf.parsers.foreign import extract_profile
from skillgrow.scenarios.financial_pdf.parsers.inputs import is_markup
from skillgrow.scenarios.financial_pdf.profile import layout
from skillgrow.scenarios.financial_pdf.profile.read import profile_files, read_profile
from skillgrow.scenarios.financial_pdf.quality.decision import assess
from skillgrow.scenarios.financial_pdf.quality.findings import Assessment, Finding
from skillgrow.scenarios.financial_pdf.quality.gates import Gates, load_gates
from skillgrow.scenarios.financial_pdf.quality.manifest import alterations
from skillgrow.scenarios.financial_pdf.quality.provenance import printed_in_pdf, profile_findings
from skillgrow.scenarios.financial_pdf.quality.truth import truth_findings
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.truth import TruthSource

if TYPE_CHECKING:
    from skillgrow.kit import ModelClient

_EXTRACT_AGAIN = "Extract the document again."


@dataclass(frozen=True)
class Checker:
    rules: Rules
    gates: Gates
    setup: Setup
    truth: TruthSource | None = None
    judge: "ModelClient | None" = None

    @classmethod
    def load(
        cls, skill: Path, setup: Setup, truth: Path | None = None, judge: "ModelClient | None" = None
    ) -> Self:
        source = TruthSource(truth, setup) if truth else None
        return cls(load_rules(skill), load_gates(skill), setup, source, judge)

    def profile(self, folder: Path, pdf: Path | None = None) -> tuple[Assessment, Extraction | None]:
        """Check our own profile or another tool's. A stale or altered one is refused unread."""
        ours = folder / layout.EXTRACTION
        if reasons := alterations(folder):
            hint = _EXTRACT_AGAIN if ours.is_file() else "To check it as it is now, delete its review folder."
            return self.refusal([*reasons, hint]), None
        profile = read_profile(folder.resolve().name, profile_files(folder))
        if not pdf and ours.is_file() and Path(recorded := profile.meta.input_path or "").is_file():
            pdf = Path(recorded)
        stated = (profile.meta.input_sha256 or "").lower().removeprefix("sha256:")
        if pdf and stated and file_digest(pdf) != stated:
            stale = f"The profile is stale: {pdf} is not the file that it was made from."
            return self.refusal([stale, _EXTRACT_AGAIN]), None
        if ours.is_file():
            extraction, findings = validate(Extraction, read_document(ours), ours), []
        else:
            extraction = extract_profile(profile, self.rules)
            findings = profile_findings(folder, profile, extraction)
        return self.assess(extraction, pdf, findings), extraction

    def assess(
        self, extraction: Extraction, source: Path | None, findings: Sequence[Finding] = ()
    ) -> Assessment:
        if source and not is_markup(source) and set(extraction.pages) == {"markup"}:
            findings = [*findings, printed_in_pdf(extraction, source)]
        return assess(
            extraction, self.gates, [*findings, *self._truth(extraction), self._opinion(extraction)]
        )

    def refusal(self, reasons: Sequence[str]) -> Assessment:
        """No policy can soften this."""
        return Assessment(
            decision="rejected", reasons=tuple(reasons), policy_version=self.gates.policy.version
        )

    def _truth(self, extraction: Extraction) -> list[Finding]:
        if self.truth is None:
            return truth_findings(extraction, [])
        truth = self.truth.about(extraction.document)
        if not truth.entries:
            message = f"{self.truth.path} says nothing about {extraction.document}."
            return [Finding(kind="truth", name="silent", status="not_applicable", message=message)]
        return truth_findings(extraction, truth_checks(truth, extraction))

    def _opinion(self, extraction: Extraction) -> Finding:
        if self.judge is None:
            return Finding(
                kind="judge", name="opinion", status="not_applicable", message="No model was asked."
            )
        from skillgrow.scenarios.financial_pdf.quality.opinion import ask_judge

        return ask_judge(extraction, self.judge)
