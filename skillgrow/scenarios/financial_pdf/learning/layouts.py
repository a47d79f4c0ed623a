"""Lessons about what surrounds the rows: titles, unit phrases and column headings.

Each function yields guesses, best first. The proposer keeps one only if it makes expected values readable.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from skillgrow.kit import joined, phrase
from skillgrow.scenarios.financial_pdf.extraction import Span, Table
from skillgrow.scenarios.financial_pdf.grading.locate import Hit
from skillgrow.scenarios.financial_pdf.grading.study import Study
from skillgrow.scenarios.financial_pdf.learning.lesson import Change, Lesson, listing
from skillgrow.scenarios.financial_pdf.names import statement_name
from skillgrow.scenarios.financial_pdf.rules.labels import wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import find_all, found, remove
from skillgrow.scenarios.financial_pdf.statements.periods import mentions
from skillgrow.scenarios.financial_pdf.statements.titles import Titles
from skillgrow.scenarios.financial_pdf.statements.units import currency_in, scale_in
from skillgrow.scenarios.financial_pdf.truth import item_key

_BRACKETED = re.compile(r"\(([^()]+)\)")
_LONGEST = 60


def layout_guesses(study: Study, rules: Rules) -> Iterator[Lesson]:
    """For each table that holds failing values which no label rule could reach."""
    held: dict[int, list[tuple[str, Hit]]] = {}
    for item in study.failing:
        for hit in study.hits(item):
            if not hit.readable or not study.is_at_home(item, hit):
                held.setdefault(id(hit.table), []).append((item, hit))
    for pairs in sorted(held.values(), key=len, reverse=True):
        hits = [hit for _, hit in pairs]
        table = hits[0].table
        # Under a title that is not known, a statement seems to continue the one before it.
        if table.title is None or (table.continues and not any(study.is_at_home(*pair) for pair in pairs)):
            yield from _titles(table, [item for item, _ in pairs], rules)
        elif table.primary:
            yield from _units(table, hits, rules)
            yield from _headings(hits, study.extraction.period, rules)


def _titles(table: Table, items: Sequence[str], rules: Rules) -> Iterator[Lesson]:
    """The title is among the lines above the table: the largest that names no company, period or unit."""
    fold, titles = wording(rules.labels).fold, Titles(rules)
    homes = Counter(
        each.statement for name, each in rules.concepts.concepts.items() if item_key(name) in items
    )
    headings = " ".join(column.heading.text for column in table.columns if column.heading)

    def merit(line: Span) -> tuple[object, ...]:
        text = fold(line.text)
        plain = not mentions(text, rules.periods) and not scale_in(text, rules.units)
        names_company = any(
            len(m[0]) > len(line.text) - 20 for m in find_all(rules.statements.company, line.text)
        )
        return (
            not names_company,
            plain,
            titles.scope_of(line.text) != "unstated",
            round(line.bbox[3] - line.bbox[1]),
        )

    lines = [line for line in reversed(table.caption) if line.text not in headings]
    for line in sorted(lines, key=merit, reverse=True)[:1]:
        if title := titles.core(line.text)[:_LONGEST]:
            statement = homes.most_common(1)[0][0] if homes else item_key(title)
            known = rules.statements.statements.get(statement)
            yield Lesson(
                f"title of {statement}",
                f"it may be headed {listing([title, *(known.titles if known else ())])}.",
                phrase(
                    'Read a table headed "{title}" as the {statement}.',
                    title=title,
                    statement=statement_name(statement),
                ),
                (Change(("statements", "statements", statement, "titles"), title, -1),),
                ("statement_not_found",),
            )


def _units(table: Table, hits: Sequence[Hit], rules: Rules) -> Iterator[Lesson]:
    """The unit phrase is in a bracket, a column heading or a line that names the currency."""
    scale, votes = Counter(hit.scale for hit in hits).most_common(1)[0]
    if scale == table.unit.scale or (votes < 2 and len(hits[0].cells) < 2):
        return
    fold = wording(rules.labels).fold
    lines = [line.text for line in table.caption if not find_all(rules.statements.company, line.text)]
    headings = [column.heading.text for column in table.columns if column.heading and column.year][:1]
    guesses: dict[str, tuple[bool, ...]] = {}
    for line in map(fold, headings + lines[::-1]):
        is_title = table.title is not None and fold(table.title.text) in line
        for text in _BRACKETED.findall(line) or ([] if is_title else [line]):
            words = _without_periods(remove(rules.units.ignore, text), rules)
            monetary = bool(currency_in(words, rules.units) or scale_in(words, rules.units))
            if 1 < len(words) <= _LONGEST and (monetary or not found(rules.periods.report, text)):
                guesses.setdefault(words, (monetary, text is not line or ":" in line, words == text))
    for words in sorted(guesses, key=guesses.__getitem__, reverse=True)[:1]:
        if any(guesses[words]):
            yield Lesson(
                f"unit of {scale:,}",
                f'it may be written "{words}".',
                phrase('Read "{text}" as a unit of {scale}.', text=words, scale=scale),
                (Change(("units", "scales", str(scale)), _literal(words), -1),),
                ("wrong_scale",),
            )


def _headings(hits: Sequence[Hit], report_year: str | None, rules: Rules) -> Iterator[Lesson]:
    """A heading with no year means this year or last; one that lost to a rival for its year is preferred."""
    fold = wording(rules.labels).fold
    meanings: dict[str, tuple[str, str]] = {}
    for entry, column, _ in (cell for hit in hits for cell in hit.cells):
        text = _without_periods(fold(column.heading.text), rules) if column.heading else ""
        if not 1 < len(text) <= _LONGEST:
            continue
        if column.year == entry.period and column.role in ("other", "undecided"):
            meanings[text] = "columns", "preferred"
        elif column.year is None and report_year and int(report_year) - int(entry.period) in (0, 1):
            meanings[text] = "periods", "current" if report_year == entry.period else "prior"
    if meanings:
        told = ", ".join(f'"{text}" as {key}' for text, (_, key) in meanings.items())
        changes = tuple(Change(path, _literal(text), -1) for text, path in meanings.items())
        yield Lesson(
            "column headings",
            f"read {told}.",
            phrase(
                "Read the column headings {headings}.",
                headings=joined(
                    (
                        phrase('"{text}" as {meaning}', text=text, meaning=key)
                        for text, (_, key) in meanings.items()
                    ),
                    ", ",
                ),
            ),
            changes,
            ("wrong_period",),
        )


def _without_periods(text: str, rules: Rules) -> str:
    """The longest part of a text that holds no date, since the next report's dates will differ."""
    spans = [match.span() for match in find_all(rules.periods.dates, text)]
    spans += [(mention.start, mention.end) for mention in mentions(text, rules.periods)]
    marked = "".join("\n" if any(a <= i < b for a, b in spans) else letter for i, letter in enumerate(text))
    return max((part.strip(" ,;") for part in marked.split("\n")), key=len)


def _literal(text: str) -> str:
    return regex.escape(text, literal_spaces=True)
