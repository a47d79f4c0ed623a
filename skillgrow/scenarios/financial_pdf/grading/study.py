"""A train case laid open: its tables, its truth, and where each expected value is printed."""

import contextlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import ValidationError

from skillgrow.errors import InputError
from skillgrow.records import Case, CaseResult
from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Table
from skillgrow.scenarios.financial_pdf.grading.locate import Hit, by_item, locate
from skillgrow.scenarios.financial_pdf.report import read_report
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.runner import PdfRunner
from skillgrow.scenarios.financial_pdf.statements.extract import extract
from skillgrow.scenarios.financial_pdf.truth import Entry, item_key, truth_of


@dataclass
class Study:
    case: Case
    extraction: Extraction
    rules: Rules
    runner: PdfRunner
    _hits: dict[str, list[Hit]] = field(default_factory=dict)

    @cached_property
    def items(self) -> dict[str, list[Entry]]:
        return by_item(truth_of(self.case))

    @cached_property
    def failing(self) -> dict[str, list[Entry]]:
        """The entries that the extraction misses or gets wrong, by item."""
        facts = {(item_key(fact.concept), fact.year): fact.amount for fact in self.extraction.facts}
        failing = {
            item: [
                e for e in entries if (item, e.period) not in facts or not e.matches(facts[item, e.period])
            ]
            for item, entries in self.items.items()
        }
        return {item: entries for item, entries in failing.items() if entries}

    def hits(self, item: str) -> list[Hit]:
        """In the tables that were extracted; failing that, in any table of the report."""
        if item not in self._hits:
            entries = self.items[item]
            self._hits[item] = locate(entries, self.extraction.tables) or locate(entries, self._every_table)
        return self._hits[item]

    def under(self, rules: Rules) -> "Study":
        """The same case, as other rules read it."""
        return Study(self.case, self.runner.extract(self.case.task, rules), rules, self.runner)

    @cached_property
    def document(self) -> DocumentIR | None:
        """From the cache. None where the case is another parser's output."""
        try:
            return read_report(self.case.files[0], self.rules, self.runner.cache, self.runner.reader)[0]
        except InputError:
            return None

    @cached_property
    def _every_table(self) -> Sequence[Table]:
        return extract(self.document, self.rules, untitled=True).tables if self.document else ()


def studies(results: Iterable[CaseResult], rules: Rules, runner: PdfRunner) -> list[Study]:
    """Of the results whose output is an extraction."""
    opened = []
    for result in results:
        with contextlib.suppress(ValidationError):
            opened.append(Study(result.case, Extraction.model_validate(result.output.value), rules, runner))
    return opened
