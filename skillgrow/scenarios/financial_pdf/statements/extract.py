"""A document's statements and facts, by a set of rules."""

from collections.abc import Iterator, Sequence

from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Extraction, Table, Unit
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.statements.company import company, document_type
from skillgrow.scenarios.financial_pdf.statements.facts import name_facts
from skillgrow.scenarios.financial_pdf.statements.primary import primary_runs
from skillgrow.scenarios.financial_pdf.statements.scan import Run, scan
from skillgrow.scenarios.financial_pdf.statements.tables import table_rows
from skillgrow.scenarios.financial_pdf.statements.transpose import periods_across
from skillgrow.scenarios.financial_pdf.statements.units import completed, presentation_currency


def extract(document: DocumentIR, rules: Rules, *, untitled: bool = False) -> Extraction:
    """Tables under other titles are read too if `untitled` is set, or if a required statement is missing."""
    scanned = scan(document, rules, untitled=untitled)
    primary = primary_runs(scanned, rules)
    missing = [
        name for name, each in rules.statements.statements.items() if each.required and name not in primary
    ]
    if missing and not untitled:
        return extract(document, rules, untitled=True)
    tables = tuple(_tables(document, scanned.runs, primary, rules))
    years = [year for run in primary.values() for year in run.layouts[0].years]
    return Extraction(
        document=document.name,
        sha256=document.sha256,
        pages=tuple(page.source for page in document.pages),
        company=company(scanned, rules),
        document_type=document_type(scanned, list(primary.values()), rules),
        period=max(years, default=str(scanned.year) if scanned.year else None),
        tables=tables,
        facts=name_facts(tables, rules),
        warnings=tuple(f"No {name.replace('_', ' ')} was found." for name in missing),
    )


def _tables(
    document: DocumentIR, runs: Sequence[Run], primary: dict[str, Run], rules: Rules
) -> Iterator[Table]:
    serves_as = {id(run): statement for statement, run in primary.items()}
    shared = _shared_unit(document, list(primary.values()), rules)
    counts: dict[int, int] = {}
    for run in runs:
        first = None
        title = run.title
        for layout in run.layouts:
            page = layout.lines[-1].page.number
            counts[page] = counts.get(page, 0) + 1
            table = Table(
                id=f"p{page}-t{counts[page]}",
                page=page,
                statement=serves_as.get(id(run), title.statement if title else None),
                title=title.span if title else None,
                caption=tuple(layout.caption),
                scope=title.scope if title else "unstated",
                primary=id(run) in serves_as,
                continues=first,
                unit=completed(layout.unit, shared if title else Unit()),
                columns=tuple(layout.columns),
                rows=table_rows(layout, rules),
            )
            first = first or table.id
            yield table if layout.years else periods_across(table, rules)


def _shared_unit(document: DocumentIR, runs: Sequence[Run], rules: Rules) -> Unit:
    """What a statement that states no unit is in: whatever all of its fellows state."""
    units = [run.layouts[0].unit for run in runs]
    stated = [unit for unit in units if unit.phrase]
    currency = next((unit.currency for unit in units if unit.currency), None)
    if runs and currency is None:
        first, last = min(run.first_page for run in runs), max(run.last_page for run in runs)
        currency = presentation_currency(
            document.pages[first - 1 : last], document.pages[last : last + 2], rules
        )
    agreed = stated[0] if len({unit.scale for unit in stated}) == 1 else Unit()
    return Unit(scale=agreed.scale, phrase=agreed.phrase, currency=currency)
