"""From findings to a decision."""

from collections.abc import Sequence

from skillgrow.kit import phrase
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.quality.doubts import doubt_findings, unsupported_findings
from skillgrow.scenarios.financial_pdf.quality.findings import Assessment, Decision, Finding, gravest
from skillgrow.scenarios.financial_pdf.quality.footing import footing_findings
from skillgrow.scenarios.financial_pdf.quality.gates import Gates, Policy
from skillgrow.scenarios.financial_pdf.quality.identities import identity_findings
from skillgrow.scenarios.financial_pdf.quality.inspection import inspect


def assess(extraction: Extraction, gates: Gates, more: Sequence[Finding] = ()) -> Assessment:
    """Decide on what the extraction itself shows, and on `more`: the contract, truth and the judge."""
    sums = identity_findings(extraction, gates)
    sums += footing_findings(extraction, sums)
    unsupported = unsupported_findings(extraction, [*sums, *more])
    return _decide(
        [*doubt_findings(extraction), *inspect(extraction, gates), *sums, *unsupported, *more], gates.policy
    )


def _decide(findings: Sequence[Finding], policy: Policy) -> Assessment:
    """The gravest outcome wins, so no opinion can lift what a deterministic check found."""

    def outcome(finding: Finding) -> Decision:
        outcomes = policy.outcomes[finding.kind]
        return outcomes.failed if finding.status == "failed" else outcomes.unknown

    problems = [finding for finding in findings if finding.open]
    decision = gravest(map(outcome, problems))
    problems.sort(key=lambda finding: outcome(finding) != decision)
    return Assessment(
        decision=decision,
        reasons=tuple(finding.message for finding in problems) or _grounds(findings),
        policy_version=policy.version,
        findings=tuple(findings),
    )


def _grounds(findings: Sequence[Finding]) -> tuple[str, ...]:
    """Why it is accepted. Truth that was given is always accounted for, even if it was about other files."""
    passed = [finding for finding in findings if finding.status == "passed"]
    sums = sum(finding.kind != "truth" and finding.earns is not None for finding in passed)
    truth = [finding.message for finding in findings if finding.kind == "truth" and finding.name != "none"]
    grounds = phrase(
        "All {n} checks that apply passed, {sums} of them sums that must balance.", n=len(passed), sums=sums
    )
    return grounds, *truth
