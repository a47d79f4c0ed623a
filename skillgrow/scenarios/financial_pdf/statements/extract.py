"""A document's statements and facts, by a set of rules."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from skillgrow.scenarios.financial_pdf.document import UNREAD, DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Doubt, Extraction, Table
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found
from skillgrow.scenarios.financial_pdf.statements.company import commonest_entity, entity_in_text
from skillgrow.scenarios.financial_pdf.statements.dating import BALANCE, dated
from skillgrow.scenarios.financial_pdf.statements.facts import name_facts
from skillgrow.scenarios.financial_pdf.statements.lines import text_of
from skillgrow.scenarios.financial_pdf.statements.primary import Choice, choose_statements
from skillgrow.scenarios.financial_pdf.statements.resemblance import adopted
from skillgrow.scenarios.financial_pdf.statements.scan import Run, Scan, scan
from skillgrow.scenarios.financial_pdf.statements.screening import has_figures
from skillgrow.scenarios.financial_pdf.statements.seams import rejoined
from skillgrow.scenarios.financial_pdf.statements.shared_unit import with_units
from skillgrow.scenarios.financial_pdf.statements.tables import table_rows
from skillgrow.scenarios.financial_pdf.statements.transpose import periods_across

_SEARCHED_WHOLE = 20
"""In a longer report, a statement that lacks its title is sought only near the others."""
_NEAR = 6


def extract(document: DocumentIR, rules: Rules, *, untitled: bool = False) -> Extraction:
    """Tables under other titles are read too if `untitled` is set, or if a required statement is missing."""
    cover = wording(rules.labels).fold_page(document.skims[0].text[:1500]) if document.pages else ""
    longest = 9 if found(rules.statements.quarterly_cover, cover) else 12
    pages = _with_figures(document, Choice()) if untitled else ()
    scanned, choice = _read(document, rules, pages, longest)
    if shorter := _year_to_date(choice):
        scanned, choice = _read(document, rules, pages, longest := shorter)
    if missing_statements(choice.runs, rules) and not untitled:
        scanned, choice = _read(document, rules, _with_figures(document, choice), longest)
    tables = list(_tables(scanned.runs, choice, rules))
    undecided = [doubt.statement for doubt in choice.doubts if doubt.cause == "two_statements"]
    tables = adopted(tables, missing_statements([*choice.runs, *undecided], rules), document, rules)
    front = wording(rules.labels).fold(" ".join(text_of(words) for words, _ in scanned.front))
    is_interim = longest < 12 or found(rules.statements.interim, front)
    tables, unit_doubts = with_units(dated(tables, rules, is_interim, front), document, rules)
    primary = [table for table in tables if table.primary]
    names = [table.entity for table in primary if table.entity]
    entity = names[0] if names else commonest_entity(scanned.front, rules) or entity_in_text(document, rules)
    tables = [t.model_copy(update={"entity": entity}) if t.primary and not t.entity else t for t in tables]
    missing = missing_statements([*(table.statement for table in primary), *undecided], rules)
    years = [year for table in primary for year in table.years]
    return Extraction(
        document=document.name,
        sha256=document.sha256,
        pages=tuple(skim.source for skim in document.skims),
        company=entity.text if entity else None,
        document_type=_document_type(primary, is_interim),
        period=max(years, default=str(scanned.year) if scanned.year else None),
        tables=tuple(tables),
        facts=name_facts(tables, rules),
        warnings=tuple(f"No {name.replace('_', ' ')} was found." for name in missing),
        doubts=(*choice.doubts, *unit_doubts, *_column_doubts(primary, rules)),
    )


def missing_statements(found_ones: Collection[str | None], rules: Rules) -> list[str]:
    return [
        name for name, each in rules.statements.statements.items() if each.required and name not in found_ones
    ]


def _read(document: DocumentIR, rules: Rules, untitled: Collection[int], longest: int) -> tuple[Scan, Choice]:
    scanned = scan(document, rules, untitled, longest)
    return scanned, choose_statements(document, scanned, rules, longest)


def _with_figures(document: DocumentIR, choice: Choice) -> set[int]:
    """The pages on which a table may stand whose title is not known."""
    legible = {n: skim.text for n, skim in enumerate(document.skims, 1) if skim.source not in UNREAD}
    if len(document.pages) <= _SEARCHED_WHOLE:
        return set(legible)
    starts = [run.first_page for runs in choice.runs.values() for run in runs]
    near = (n for n in legible if not starts or any(abs(n - start) <= _NEAR for start in starts))
    return {n for n in near if has_figures(legible[n])}


def _year_to_date(choice: Choice) -> int | None:
    """The length of the income statement's period, where another adds the trailing twelve months."""
    heads = [runs[0].head for name, runs in choice.runs.items() if name != BALANCE]
    shortest = min((head.months or 12 for head in heads), default=12)
    has_both = any(
        head.months == 12 and any(column.months == shortest for column in head.columns) for head in heads
    )
    return shortest if shortest < 12 and has_both else None


def _tables(runs: Sequence[Run], choice: Choice, rules: Rules) -> Iterator[Table]:
    serves_as = {id(run): statement for statement, chosen in choice.runs.items() for run in chosen}
    counts: dict[int, int] = {}
    for run in runs:
        tables: list[Table] = []
        for layout in run.layouts:
            page = layout.lines[-1].page.number
            counts[page] = counts.get(page, 0) + 1
            columns = [c.model_copy(update={"months": c.months or layout.months}) for c in layout.columns]
            table = Table(
                id=f"p{page}-t{counts[page]}",
                page=page,
                statement=serves_as.get(id(run), run.title.statement if run.title else None),
                title=run.title.span if run.title else None,
                caption=tuple(layout.caption),
                scope=run.title.scope if run.title else "unstated",
                entity=run.entity,
                refers_to_notes=any(run is each for each in choice.refer_to_notes),
                primary=id(run) in serves_as,
                continues=tables[0].id if tables else None,
                unit=layout.unit,
                columns=tuple(columns),
                rows=table_rows(layout, rules),
            )
            if tables:
                tables[-1], table = rejoined(tables[-1], table, rules)
            tables.append(table if layout.is_dated else periods_across(table, rules))
        yield from tables


def _column_doubts(primary: Sequence[Table], rules: Rules) -> Iterator[Doubt]:
    wanted = {concept.statement for concept in rules.concepts.concepts.values()}
    for table in primary:
        is_undecided = any(column.role == "undecided" for column in table.columns)
        if is_undecided and table.statement in wanted and not table.continues:
            yield Doubt(cause="two_columns", statement=table.statement, pages=(table.page,))


def _document_type(
    primary: Sequence[Table], is_interim: bool
) -> Literal["annual_report", "interim_report", "unknown"]:
    if not primary:
        return "unknown"
    lengths = [c.months for table in primary for c in table.columns if c.months and c.role == "amount"]
    return "interim_report" if (max(lengths) < 12 if lengths else is_interim) else "annual_report"
