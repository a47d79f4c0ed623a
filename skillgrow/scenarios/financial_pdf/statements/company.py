"""Whose report it is."""

from collections import Counter
from collections.abc import Iterable, Iterator

from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Span
from skillgrow.scenarios.financial_pdf.rules.labels import label_key
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import find_all
from skillgrow.scenarios.financial_pdf.statements.lines import phrases, span_of
from skillgrow.scenarios.financial_pdf.statements.units import Place

_FIRST_PAGES = 12


def named_entity(places: Iterable[Place], rules: Rules) -> Span | None:
    """The first company that these lines name."""
    return next(_names(places, rules), None)


def commonest_entity(places: Iterable[Place], rules: Rules) -> Span | None:
    names = list(_names(places, rules))
    counts = Counter(entity_key(name) for name in names)
    return max(names, key=lambda name: counts[entity_key(name)], default=None)


def entity_in_text(document: DocumentIR, rules: Rules) -> Span | None:
    """The company that the first pages name most often on a line of its own, if they name it twice."""
    counts: Counter[str] = Counter()
    pages: dict[str, int] = {}
    for number, skim in enumerate(document.skims[:_FIRST_PAGES], 1):
        for line in {line.strip() for line in skim.text.split("\n") if 8 < len(line) < 70}:
            for match in find_all(rules.statements.company, line):
                counts[match["name"]] += 1
                pages.setdefault(match["name"], number)
    name = max(sorted(counts), key=counts.__getitem__, default="")
    if counts[name] < 2:
        return None
    page = document.page(pages[name])
    return next(
        (each for each in _names(((line, page) for line in page.lines), rules) if each.text == name), None
    )


def entity_key(name: Span) -> str:
    return label_key(name.text).replace(" ", "")


def _names(places: Iterable[Place], rules: Rules) -> Iterator[Span]:
    for words, page in places:
        for phrase in phrases(words, 1.2):
            for part in phrase.text.split("|"):
                for match in find_all(rules.statements.company, part.strip()):
                    yield span_of([phrase._replace(text=match["name"])], page)
