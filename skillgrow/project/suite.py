"""A skill's cases, loaded, corrected and split."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from skillgrow.cases.drafts import MODEL_DRAFTED
from skillgrow.cases.identity import Unit, content_key, units_of
from skillgrow.cases.splits import Ledger
from skillgrow.errors import InputError
from skillgrow.files.hashing import digest
from skillgrow.project.case_files import CaseFiles, case_files
from skillgrow.project.case_index import CaseIndex, corrections_stamp
from skillgrow.project.cases import give_warnings, read_cases, ready_to_run
from skillgrow.project.project import Subject
from skillgrow.records import Case, CaseSet, Split, Unreadable
from skillgrow.wording import joined, phrase


@dataclass(frozen=True)
class Suite:
    cases: Sequence[Case]
    """The confirmed ones, each with its split. Copies of one case share a group."""
    unreadable: Sequence[Unreadable] = ()
    drafts: Sequence[Case] = ()
    keys: Mapping[str, str] = field(default_factory=dict)
    """Each case's content key, by its id."""
    unseen: Sequence[Case] = ()
    """The held-out cases that can prove a gain: none has been seen, and none has a copy in train."""
    pinned: Collection[str] = ()
    """The ids of the cases whose split the user has chosen."""
    exposed: int = 0
    """How many cases were meant to be held out, and have been seen."""

    def of(self, split: Split) -> list[Case]:
        return [case for case in self.cases if case.split == split]

    @property
    def unseen_groups(self) -> int:
        return len({case.unit for case in self.unseen})

    @property
    def drafted(self) -> int:
        return sum(MODEL_DRAFTED in case.tags for case in self.cases)

    @property
    def digest(self) -> str:
        """Changes with what the cases ask and expect. A report made under another digest is out of date."""
        graded = {"expected", "checks", "should_trigger", "expect_error", "critical"}
        return digest(sorted(self.keys[c.id] + c.model_dump_json(include=graded) for c in self.cases))[:16]

    def with_train(self, cases: Sequence[Case]) -> "Suite":
        moved = {case.id for case in cases}
        split = [c.model_copy(update={"split": "train"}) if c.id in moved else c for c in self.cases]
        return replace(self, cases=split, unseen=[case for case in self.unseen if case.id not in moved])


def load_suite(subject: Subject, given: Sequence[Case] | None = None, *, optional: bool = False) -> Suite:
    """Read the cases unless they are given, and record a split for each new group.

    Where the project's own cases are many, their index is kept.
    """
    files = case_files(subject) if given is None and not subject.overrides.cases else None
    corrections = corrections_stamp(subject) if files and files.many else None
    written = read_cases(subject) if given is None else CaseSet(cases=_checked(given))
    give_warnings(subject, written)
    found = ready_to_run(subject, written)
    cases = [case for case in found.cases if not case.draft]
    drafts = [case for case in found.cases if case.draft]
    if not cases and not optional:
        raise no_cases(subject, Suite(cases, found.unreadable, drafts))
    units = units_of(cases)
    ledger = update_ledger(subject, lambda old: old.assigned(units, subject.config.holdout))
    suite = replace(_split(cases, units, ledger), unreadable=found.unreadable, drafts=drafts)
    if files and corrections:
        CaseIndex.of(files, corrections, written, suite.digest if cases else "").keep(subject)
    return suite


def index_cases(subject: Subject, files: CaseFiles) -> CaseIndex:
    """Read every case, and record no split."""
    corrections = corrections_stamp(subject)
    written = read_cases(subject) if all(path.exists() for path in subject.case_paths) else CaseSet()
    cases = [case for case in ready_to_run(subject, written).cases if not case.draft]
    suite = Suite(cases, keys={case.id: content_key(case) for case in cases})
    index = CaseIndex.of(files, corrections, written, suite.digest if cases else "")
    if files.many:
        index.keep(subject)
    return index


def _split(cases: Sequence[Case], units: Sequence[Unit], ledger: Ledger) -> Suite:
    placed: dict[str, Case] = {}
    keys = {case.id: key for unit in units for case, key in zip(unit.cases, unit.keys, strict=True)}
    for unit in units:
        name = unit.name
        for case in unit.cases:
            group = name if len(unit.cases) > 1 else case.group
            placed[case.id] = case.model_copy(update={"split": ledger.groups[case.unit], "group": group})
    split = [placed[case.id] for case in cases]
    meant = [c for c in cases if placed[c.id].split == "holdout" or c.unit in ledger.exposed]
    return Suite(
        split,
        keys=keys,
        unseen=[c for c in split if c.split == "holdout" and ledger.contents[keys[c.id]] == "holdout"],
        pinned={case.id for case in cases if case.split},
        exposed=sum(ledger.contents[keys[case.id]] != "holdout" for case in meant),
    )


def mark_seen(subject: Subject, suite: Suite, cases: Sequence[Case]) -> None:
    """Call it before these cases can reach a judge or a proposer. They are train cases from then on."""
    update_ledger(subject, lambda ledger: ledger.with_seen(suite.keys[case.id] for case in cases))


def no_cases(subject: Subject, suite: Suite) -> InputError:
    if suite.unreadable:
        return InputError(
            joined([phrase("no case could be read:"), *(bad.message for bad in suite.unreadable[:10])], "\n")
        )
    if suite.drafts:
        hint = phrase(
            "Confirm them with `skillgrow cases confirm {skill}`, or in the dashboard.", skill=subject.name
        )
        return InputError(phrase("every case is still a draft."), file=subject.cases_path, hint=hint)
    hint = phrase(
        "Draft some with `skillgrow cases suggest {skill}`, start from transcripts with "
        "`skillgrow traces import {skill}`, add case files there, or pass --cases PATH.",
        skill=subject.name,
    )
    return InputError(phrase("there are no cases here."), file=subject.cases_path, hint=hint)


def update_ledger(subject: Subject, change: Callable[[Ledger], Ledger]) -> Ledger:
    with subject.store.lock(f"ledger {subject.name}"):
        old = Ledger.read(subject.ledger_path)
        if (new := change(old)) != old:
            new.write(subject.ledger_path)
        return new


def _checked(cases: Sequence[Case]) -> tuple[Case, ...]:
    seen: set[str] = set()
    for case in cases:
        if case.id in seen:
            raise InputError(f'the case id "{case.id}" is used twice.', hint="Rename one.")
        seen.add(case.id)
    return tuple(
        case.model_copy(
            update={key: tuple(p.resolve() for p in getattr(case, key)) for key in ("files", "companions")}
        )
        for case in cases
    )
