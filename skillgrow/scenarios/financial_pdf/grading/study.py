"""A train case laid open: its tables, its truth, and where each expected value is printed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import ValidationError

from skillgrow.kit import Case, CaseResult, InputError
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

    def is_at_home(self, item: str, hit: Hit) -> bool:
        """Whether a row is in the statement where the rules look for the item. A new item may be in any."""
        homes = [
            each.statement for name, each in self.rules.concepts.concepts.items() if item_key(name) == item
        ]
        return hit.table.primary and (not homes or hit.table.statement in homes)

    @property
    def document(self) -> DocumentIR | None:
        """From the cache, and not kept. None where the case is another parser's output."""
        try:
            return read_report(self.case.files[0], self.rules, self.runner.cache, self.runner.reader)[0]
        except InputError:
            return None

    @cached_property
    def _every_table(self) -> Sequence[Table]:
        document = self.document
        return extract(document, self.rules, untitled=True).tables if document else ()


def studies(results: Iterable[CaseResult], rules: Rules, runner: PdfRunner) -> Iterator[Study]:
    """Of the results whose output is an extraction, one at a time: each takes about a megabyte."""
    for result in results:
        try:
            extraction = Extraction.model_validate(result.output.value)
        except ValidationError:
            continue
        study = Study(result.case, extraction, rules, runner)
        yield study if study.failing else _slimmed(study)


def _slimmed(study: Study) -> Study:
    """A report that is read rightly only votes and guards against harm, for which its statements suffice."""
    used = {concept.statement for concept in study.rules.concepts.concepts.values()}
    tables = tuple(table for table in study.extraction.tables if table.primary and table.statement in used)
    return Study(
        study.case, study.extraction.model_copy(update={"tables": tables}), study.rules, study.runner
    )
