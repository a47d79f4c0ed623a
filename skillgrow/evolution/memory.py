"""The changes that people have turned down, known by what they do, on any baseline."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from skillgrow.errors import InputError
from skillgrow.patch.apply import RULE_SUFFIXES, Refused, apply_edit
from skillgrow.records import Event, Patch, Rejection, Report, TurnedDown, Version
from skillgrow.skill import Tree
from skillgrow.store.runs import Runs
from skillgrow.store.versions import Versions
from skillgrow.wording import phrase

Effect = tuple[str, str, str]
"""`+` or `-`, where (a rule file, or "" for prose), and what."""

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|(?<=[。！？；])")
_WORD = re.compile(r"[\u3400-\u9fff]|\w+|[<>=]")
_REWORDED_WORDS, _REWORDED_SHARE = 8, 0.8


@dataclass(frozen=True)
class _Change:
    decision: TurnedDown
    effects: frozenset[Effect]
    patches: Sequence[Patch]

    @property
    def why(self) -> str:
        """Without the note, which may speak of the holdout and so must not reach a proposer."""
        version = self.decision.version
        if self.decision.action == "rolled_back":
            return phrase("it was in {version}, which was rolled back", version=version)
        if self.decision.action == "dropped":
            return phrase("a reviewer dropped it from {version}", version=version)
        return phrase("a reviewer rejected {version}, which did the same", version=version)


@dataclass
class Memory:
    changes: Sequence[_Change] = ()
    met: dict[TurnedDown, None] = field(default_factory=dict)
    """The decisions that have kept a patch out of this run."""

    @classmethod
    def recall(cls, versions: Versions, runs: Runs) -> "Memory":
        return cls(list(_turned_down(versions, runs)))

    def rejections(self) -> list[Rejection]:
        return [Rejection(patch=patch, why=change.why) for change in self.changes for patch in change.patches]

    def check(self, before: Tree, after: Tree) -> None:
        """Raises Refused where the step from one tree to the other does again what was turned down."""
        done = effects(before, after) if self.changes else frozenset()
        for change in self.changes:
            if any(_same(effect, old) for effect in done for old in change.effects):
                self.met[change.decision] = None
                raise Refused(change.why)


def effects(before: Tree, after: Tree) -> frozenset[Effect]:
    """What a change adds or, in a file where it adds nothing, what it removes."""
    found: set[Effect] = set()
    for path in before.changed(after):
        old, new = _contents(before, path), _contents(after, path)
        where = path if path.lower().endswith(RULE_SUFFIXES) else ""
        sign, items = ("+", new - old) if new - old else ("-", old - new)
        found |= {(sign, where, item) for item in items}
    return frozenset(found)


def _contents(tree: Tree, path: str) -> set[str]:
    """A rule file's values with their places, or the sentences of any other file."""
    if path not in tree.entries or tree.entries[path].kind != "file":
        return set()
    try:
        text = tree.text(path)
        if path.lower().endswith(RULE_SUFFIXES):
            from skillgrow.patch.rules import parse_rules

            return set(_values(parse_rules(text, path), ""))
    except InputError:
        return set()
    lines = (line.lstrip("0123456789.) ") for line in text.splitlines() if not line.startswith("#"))
    sentences = (sentence for line in lines for sentence in _SENTENCE_END.split(line))
    return {" ".join(_WORD.findall(sentence.casefold())) for sentence in sentences} - {""}


def _values(node: Any, place: str) -> Iterator[str]:
    if isinstance(node, dict):
        for key, value in node.items():
            yield from _values(value, f"{place}/{key}")
    else:
        for item in node if isinstance(node, list) else [node]:
            yield f"{place} {json.dumps(item, sort_keys=True, default=str, ensure_ascii=False)}"


def _same(one: Effect, other: Effect) -> bool:
    """Equal, or a long sentence with a word or two changed."""
    if one[:2] != other[:2] or one[1]:
        return one == other
    words, others = set(one[2].split()), set(other[2].split())
    reworded = len(words) >= _REWORDED_WORDS and len(words & others) > _REWORDED_SHARE * len(words | others)
    return one == other or reworded


def _turned_down(versions: Versions, runs: Runs) -> Iterator[_Change]:
    known = {version.version: version for version in versions.all()}
    events = versions.events()
    for decision in _decisions(known, events):
        version = known[decision.version]
        if version.parent:
            done = effects(versions.tree(known[version.parent]), versions.tree(version))
            report = runs.finished_report(version.run) if version.run else None
            yield _Change(decision, done, [trial.patch for trial in report.edits] if report else [])
    applied = {event.version for event in events if event.action == "applied"}
    for run in runs.all(versions.skill):
        report = runs.finished_report(run.id) if run.kind == "revise" else None
        if report and report.source and report.source not in applied:
            decision = TurnedDown(version=report.source, action="dropped")
            yield _Change(decision, _dropped_effects(report, versions), report.dropped)


def _decisions(known: dict[str, Version], events: Sequence[Event]) -> list[TurnedDown]:
    """The rejections that stand, and the evolved versions that were rolled back and have not returned."""
    standing: dict[str, TurnedDown] = {}
    live: set[str] = set()
    for event in events:
        if event.action == "rejected":
            standing[event.version] = TurnedDown(version=event.version, action="rejected", note=event.note)
        elif event.action in ("seen", "edited", "applied", "rolled_back"):
            was_live, live = live, _lineage(known, event.version)
            standing = {name: decision for name, decision in standing.items() if name not in live}
            for name in was_live - live if event.action == "rolled_back" else ():
                if known[name].run:
                    standing[name] = TurnedDown(version=name, action="rolled_back", note=event.note)
    return [
        decision
        for name, decision in sorted(standing.items())
        if decision.action != "rejected" or known[name].state == "rejected"
    ]


def _lineage(known: dict[str, Version], name: str | None) -> set[str]:
    found = set()
    while name:
        found.add(name)
        name = known[name].parent
    return found


def _dropped_effects(report: Report, versions: Versions) -> frozenset[Effect]:
    """What the dropped edits would do to the version that was revised without them."""
    before = after = versions.tree(versions.get(report.version or report.baseline))
    for edit in (edit for patch in report.dropped for edit in patch.edits):
        with suppress(Refused):
            after = apply_edit(after, edit)
    return effects(before, after)
