"""Knowing a statement by its rows, where its title is under a seal or was misread."""

from collections.abc import Sequence

from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Table
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found
from skillgrow.scenarios.financial_pdf.statements.entries import entries_of
from skillgrow.scenarios.financial_pdf.statements.facts import choose

_ENOUGH_TO_RESEMBLE = 2
_ENOUGH_TO_ADOPT = 4
"""How many of a statement's concepts the rows must name."""


def adopted(
    tables: Sequence[Table], missing: Sequence[str], document: DocumentIR, rules: Rules
) -> list[Table]:
    """Mark the untitled tables that resemble a missing statement. On a scan, one is taken for it."""
    runs: dict[str, list[Table]] = {}
    for table in tables if missing else ():
        if not table.statement and table.years:
            runs.setdefault(table.continues or table.id, []).append(table)
        elif table.continues and table.caption and not _named([table], str(table.statement), rules):
            runs[table.id] = [table]  # It follows a statement, but has a caption and rows of another kind.
    changes: dict[str, dict[str, object]] = {}
    wanted = list(missing)
    for run in runs.values():
        count, statement = max((_named(run, name, rules), name) for name in missing)
        if count < _ENOUGH_TO_RESEMBLE:
            continue
        change: dict[str, object] = {
            "resembles": statement,
            "statement": None,
            "title": None,
            "primary": False,
        }
        is_scan = document.skims[run[0].page - 1].source == "ocr"
        if is_scan and count >= _ENOUGH_TO_ADOPT and statement in wanted and not _is_partial(run[0], rules):
            wanted.remove(statement)
            change = {"statement": statement, "primary": True}
        if run[0].continues:
            change |= {"continues": None, "title": None}
        changes |= {table.id: change for table in run}
    return [table.model_copy(update=changes[table.id]) if table.id in changes else table for table in tables]


def _named(run: Sequence[Table], statement: str, rules: Rules) -> int:
    words, concepts = wording(rules.labels), rules.concepts.concepts
    entries = [entry for table in run for entry in entries_of(table, words)]
    chosen = (
        choose(c.in_full(concepts), entries, words) for c in concepts.values() if c.statement == statement
    )
    return len({id(each[0]) for each in chosen if each})


def _is_partial(table: Table, rules: Rules) -> bool:
    text = "\n".join(wording(rules.labels).fold(line.text) for line in table.caption)
    marks = rules.statements
    return any(found(patterns, text) for patterns in (marks.parent, marks.supplement, marks.parent_caption))
