"""Statement titles: which statement a line names, and whose."""

from collections.abc import Sequence
from typing import NamedTuple

from skillgrow.scenarios.financial_pdf.extraction import Scope, Span
from skillgrow.scenarios.financial_pdf.rules.labels import has_han, wording
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.rules.patterns import found, matches_whole, remove
from skillgrow.scenarios.financial_pdf.statements.lines import TextLine, phrases, span_of

NOTES = "notes"
"""What the title of the notes names. It ends the statement before it and begins none."""

_LONGEST = 130


class Title(NamedTuple):
    statement: str
    scope: Scope
    span: Span
    lines: int = 1


class Titles:
    """Recognises titles by one set of rules."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules.statements
        self._wording = wording(rules.labels)
        statements = self._rules.statements
        self._listed = {
            self.core(title): name for name, statement in statements.items() for title in statement.titles
        }
        self._patterns = {name: each.patterns for name, each in statements.items()} | {
            NOTES: self._rules.notes
        }
        self._any = tuple(pattern for patterns in self._patterns.values() for pattern in patterns)

    def core(self, text: str) -> str:
        """A title as rules list it: without its qualifiers."""
        return self._core(self._wording.key(text))

    def statement_of(self, text: str) -> str | None:
        if len(text) > _LONGEST or text[-1:] in ".。,，;；" or text[:1].islower():
            return None
        for core in map(self._core, self._wording.keys(text)):
            if core and core in self._listed:
                return self._listed[core]
            if matches_whole(self._any, core):
                return next(
                    name for name, patterns in self._patterns.items() if matches_whole(patterns, core)
                )
        return None

    def scope_of(self, text: str) -> Scope:
        folded = self._wording.fold(text)
        if found(self._rules.consolidated, folded):
            return "consolidated"
        return "parent" if found(self._rules.parent, folded) else "unstated"

    def at(self, lines: Sequence[TextLine], index: int) -> Title | None:
        """The title that begins on a line. It may wrap, or share the line with a date or a unit."""
        line = lines[index]
        if len(line.words) > 24 or line.has_amount:
            return None
        wrapped = [line]
        for below in lines[index + 1 : index + 3]:
            if not _is_next_line(wrapped[-1], below):
                break
            wrapped.append(below)
        options = [([w for each in wrapped[:n] for w in each.words], n) for n in range(len(wrapped), 0, -1)]
        if len(parts := phrases(line.words, 1.5)) > 1 and not line.figures:
            options += [([part], 1) for part in parts]
        for words, count in options:
            text = " ".join([word.text for word in words]).strip()
            if statement := self.statement_of(text):
                if count > 1 and statement == self.statement_of(line.text):
                    words, count = line.words, 1
                return Title(statement, self.scope_of(text), span_of(words, line.page), count)
        return None

    def _core(self, key: str) -> str:
        return " ".join(remove(self._rules.qualifiers, key).split())


def _is_next_line(line: TextLine, below: TextLine) -> bool:
    """Whether a short line may run on to the one below: they are close, and in type of one size."""
    return (
        len(line.words) < 10
        and len(below.words) < 8
        and abs(line.height - below.height) < 0.5
        and below.y - line.y < 1.5 * line.height
        and not has_han(line.text)
        and not below.figures
    )
