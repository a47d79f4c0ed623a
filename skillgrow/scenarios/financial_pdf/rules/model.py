"""What each rule file holds. The skill's `schemas/` are generated from these models."""

from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from skillgrow.kit import InputError, Record, compile_pattern
from skillgrow.scenarios.financial_pdf.rules.named import Named, Rule, RuleFile, Text
from skillgrow.scenarios.financial_pdf.rules.patterns import compiled


def _all_compile(patterns: tuple[str, ...]) -> tuple[str, ...]:
    """Compile the list as it will be run. Only if that fails is the culprit looked for."""
    try:
        compiled(patterns)
    except InputError as error:
        try:
            for pattern in patterns:
                compile_pattern(pattern)
        except InputError as culprit:
            raise ValueError(str(culprit).splitlines()[0]) from culprit
        raise ValueError("these patterns cannot be run as one") from error
    return patterns


def _compiles(pattern: str) -> str:
    return _all_compile((pattern,))[0]


def _bare_or_named(value: Any) -> str:
    if isinstance(value, dict):
        return Named.of(Rule.model_validate(value))
    if not isinstance(value, str) or not value:
        raise ValueError("give a pattern as text, or a rule with a `name` and a `pattern`")
    return value


Pattern = Annotated[str, Field(min_length=1), AfterValidator(_compiles)]
Phrases = tuple[Annotated[str, PlainValidator(_bare_or_named, json_schema_input_type=Text | Rule)], ...]
"""Patterns that are compiled later, as part of a longer list."""
Patterns = Annotated[Phrases, AfterValidator(_all_compile)]


class Keywords(Record):
    """Matches a label by its words. A word also matches a longer one that begins with it."""

    all: tuple[Text, ...] = Field(min_length=1)
    none: tuple[Text, ...] = ()


class Unless(Record):
    """Passes over a row that matches `row` and `heading`, if any one of the other patterns given is found."""

    name: str = ""
    row: Pattern | None = None
    heading: Pattern | None = None
    above: Pattern | None = None
    """In one of the two rows above."""
    below: Pattern | None = None
    """In one of the two rows below, or a heading above one of them."""
    after: Pattern | None = None
    """In an earlier row."""
    before: Pattern | None = None
    """In a later row, and in no earlier one."""
    anywhere: Pattern | None = None
    """In any row of the statement, or its heading."""
    part_of: Pattern | None = None
    """In a subtotal that the row adds up to with its neighbours. One with no label is seen as `total`."""
    beside: Pattern | None = None
    """With `part_of`: in every one of those neighbours."""
    last: bool = False
    """Only the statement's last row is passed over."""


class Under(Record):
    """Matches a row by its heading and its label together, each as a whole."""

    heading: Pattern
    row: Pattern


class Concept(Record):
    """How to find one figure. Labels are tried first, then `under`, patterns, sections and keywords."""

    statement: Text
    like: Text | None = None
    """Another concept, whose rules are tried after this one's own."""
    labels: tuple[Text, ...] = ()
    """Whole labels, the preferred one first. `heading > label` names the heading above the row as well."""
    under: tuple[Under, ...] = ()
    patterns: Patterns = ()
    """Regular expressions for a whole label, the preferred one first."""
    sections: Patterns = ()
    """Regular expressions for a heading whose total has no label."""
    keywords: tuple[Keywords, ...] = ()
    exclude: Patterns = ()
    """A label in which one of these is found is taken only if `labels` lists it."""
    unless: tuple[Unless, ...] = ()
    pick: Literal["first", "last"] = "first"
    """Which of several equally good rows to take."""
    sign: Literal["printed", "positive", "negative"] = "printed"
    per_share: bool = False
    """The statement's scale does not apply to it."""

    def in_full(self, concepts: dict[str, "Concept"]) -> "Concept":
        """With the rules of the concept that it is like."""
        if self.like is None:
            return self
        other = concepts[self.like]
        own = {
            key: value + getattr(other, key) if isinstance(value, tuple) else value
            for key, value in self
            if value != Concept.model_fields[key].default
        }
        return other.model_copy(update=own)


class ConceptRules(RuleFile):
    concepts: dict[Text, Concept] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _likenesses_exist(self) -> Self:
        originals = {name for name, concept in self.concepts.items() if concept.like is None}
        for name, concept in self.concepts.items():
            if concept.like and concept.like not in originals:
                raise ValueError(
                    f'{name} is like "{concept.like}", which is missing or has a `like` of its own'
                )
        return self


class Statement(Record):
    titles: tuple[Text, ...] = ()
    """Whole titles."""
    patterns: Patterns = ()
    """Regular expressions for a whole title, without its qualifiers."""
    stands_in_for: Text | None = None
    """The statement that this one serves as, where that one is not printed beside it."""
    required: bool = False
    """Every full report has one. Where it is not found, scanned pages and untitled tables are read too."""


class StatementRules(RuleFile):
    statements: dict[Text, Statement] = Field(default_factory=dict)
    cues: tuple[Text, ...] = ()
    """A line is tried against the patterns only if it holds one of these, which keeps long reports quick."""
    qualifiers: Patterns = ()
    """Parts of a title that do not say which statement it is."""
    consolidated: Patterns = ()
    parent: Patterns = ()
    summary: Patterns = ()
    """Marks a title as that of a digest, not of the statement itself."""
    supplement: Patterns = ()
    """Marks the lines above a table, or a heading within it, as those of adjusted or partial figures."""
    parent_caption: Patterns = ()
    """Marks a line by the title as saying that the statement is not the group's."""
    notes_reference: Patterns = ()
    """How a statement's page points to the notes."""
    quarterly_cover: Patterns = ()
    """On the cover, marks a report whose columns of twelve months are not a financial year."""
    notes: Patterns = ()
    """The whole title with which the notes begin."""
    furniture: Patterns = ()
    """Running headers and footers."""
    company: Patterns = ()
    """Each has a group named `name`."""
    interim: Patterns = ()


class UnitRules(RuleFile):
    scales: dict[Annotated[str, Field(pattern="^10*$")], Phrases] = Field(default_factory=dict)
    """Phrases, by the number that they multiply amounts by."""
    ignore: Patterns = ()
    """Parts of a unit phrase that are not about amounts, such as the unit of shares."""
    general: Patterns = ()
    """Marks a line outside a table as stating the unit or currency of all the statements."""
    currencies: dict[Text, Phrases] = Field(default_factory=dict)
    shared_symbols: dict[Text, Text] = Field(default_factory=dict)
    """What a symbol of several currencies means where nothing names one."""
    foreign: Patterns = ()
    """Found near the statements, these leave a shared symbol without its usual meaning."""
    in_prose: dict[Text, int] = Field(default_factory=dict)
    """Multipliers that follow a number in a sentence, as in `$4.2 million`."""
    suffixes: dict[Text, int] = Field(default_factory=dict)
    """Multipliers that are printed in the cell itself."""

    @model_validator(mode="after")
    def _phrases_compile(self) -> Self:
        _all_compile(self.scale_phrases[0])
        _all_compile(self.currency_phrases[0])
        return self

    @cached_property
    def scale_phrases(self) -> tuple[tuple[str, ...], list[int]]:
        """Every pattern, and beside it its scale. Larger scales come first, so `€m` is not read as `€`."""
        pairs = [(int(scale), pattern) for scale, patterns in self.scales.items() for pattern in patterns]
        pairs.sort(key=lambda pair: -pair[0])
        return tuple(pattern for _, pattern in pairs), [scale for scale, _ in pairs]

    @cached_property
    def currency_phrases(self) -> tuple[tuple[str, ...], list[str]]:
        pairs = [(code, pattern) for code, patterns in self.currencies.items() for pattern in patterns]
        return tuple(pattern for _, pattern in pairs), [code for code, _ in pairs]


class Year(Rule):
    pattern: Annotated[str, Field(pattern=r"\(\?P<year>")]
    """With a group named `year`."""
    add: int = 0
    last_digit: bool = False
    """The group is only the year's last digit. The report's own year, or one just before, gives the rest."""


class PeriodRules(RuleFile):
    years: tuple[Year, ...] = ()
    dates: Patterns = ()
    """Each has groups named `month` and `day`."""
    months: tuple[Text, ...] = ()
    """How the name of each month begins, from January on. Spaces part its forms in several languages."""
    numerals: dict[Text, int] = Field(default_factory=dict)
    current: Phrases = ()
    """Headings that mean the report's own year."""
    prior: Phrases = ()
    lengths: dict[Annotated[str, Field(pattern="^[0-9]+$")], Patterns] = Field(default_factory=dict)
    """Phrases, by the number of months that they cover."""
    report: Patterns = ()
    """Marks a line whose year is the report's own."""

    @model_validator(mode="after")
    def _mentions_compile(self) -> Self:
        _all_compile(self.mentions)
        return self

    @cached_property
    def mentions(self) -> tuple[str, ...]:
        """Every pattern that names a year: `years`, then `prior`, then `current`."""
        return (*(year.pattern for year in self.years), *self.prior, *self.current)


class ColumnRules(RuleFile):
    note: Patterns = ()
    percent: Patterns = ()
    change: Patterns = ()
    consolidated: Patterns = ()
    parent: Patterns = ()
    secondary: Patterns = ()
    """Of several columns for one year, those not to take."""
    preferred: Patterns = ()
    """Of several columns for one year, the one to take."""


class LabelRules(RuleFile):
    noise: Patterns = ()
    """Parts of a label or title that are dropped before it is compared."""
    telling_asides: Patterns = ()
    """Found in brackets, these make a label another figure's, so it is never tried without them."""
    references: Patterns = ()
    """A row code or a note reference that stands apart from the label."""
    new_row: Patterns = ()
    """How a line begins that never continues the label above."""
    unfinished: Patterns = ()
    """How a line ends that the next line continues."""
    bare_totals: Patterns = ()
    """Whole labels that say no more than an empty one."""
    riders: Patterns = ("controlling|minority|held for sale|非控|少数",)
    """Rows that are added to a section's subtotal and still belong to the section."""
    trimmings: Patterns = ()
    """Parts of a label that may come and go. Where no row has a listed label, they are overlooked."""
    linking_words: tuple[Text, ...] = ()
    """Words that say nothing about an item, and are never learned as its keywords."""
    same_characters: tuple[Annotated[str, Field(pattern=r"^\S\S( \S\S)*$")], ...] = ()
    """Pairs of characters, set apart by spaces. The first of a pair is read as the second."""

    def __hash__(self) -> int:
        return hash(self.noise)


class Rules(Record):
    """One field for each file in `rules/`."""

    concepts: ConceptRules
    statements: StatementRules
    units: UnitRules
    periods: PeriodRules
    columns: ColumnRules
    labels: LabelRules
