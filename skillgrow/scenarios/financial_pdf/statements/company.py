"""Whose report it is, and of what kind."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import find_all, found
from skillgrow.scenarios.financial_pdf.statements.lines import phrases
from skillgrow.scenarios.financial_pdf.statements.scan import Run, Scan


def company(scanned: Scan, rules: Rules) -> str | None:
    """The name that stands most often above the statements and in the running headers."""
    texts = Counter(phrase.text.strip() for line in scanned.front for phrase in phrases(line, 1.2))
    names: Counter[str] = Counter()
    for text, count in texts.items():
        for match in find_all(rules.statements.company, text):
            names[match["name"]] += count
    return max(names, key=names.__getitem__, default=None)


def document_type(
    scanned: Scan, runs: Sequence[Run], rules: Rules
) -> Literal["annual_report", "interim_report", "unknown"]:
    if not runs:
        return "unknown"
    if lengths := [months for run in runs if (months := run.layouts[0].months)]:
        return "annual_report" if max(lengths) >= 12 else "interim_report"
    text = wording(rules.labels).fold(" ".join(word.text for line in scanned.front for word in line))
    return "interim_report" if found(rules.statements.interim, text) else "annual_report"
