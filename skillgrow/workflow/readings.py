"""What a run holds for one stage, before any gate is applied."""

import hashlib
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from skillgrow.errors import InputError
from skillgrow.files.documents import parse_json, parse_yaml
from skillgrow.files.text import decode
from skillgrow.files.validation import validate
from skillgrow.records import Record
from skillgrow.records.base import Sentence
from skillgrow.wording import phrase
from skillgrow.workflow.run_files import RunFiles
from skillgrow.workflow.spec import Stage

MISSING_EVIDENCE = "missing_evidence"


class Gap(Record):
    """One reason why a stage has not passed."""

    cause: str
    message: Sentence
    missing: bool = False
    """Something is absent, as opposed to present and wrong."""


class SendBack(Record):
    stage: str
    reason: str


class _Header(Record):
    """The keys that mean the same in every facts or judgement file. The rest are the skill's own."""

    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    verdict: str = ""
    evidence: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    sends_back: tuple[SendBack, ...] = ()


@dataclass
class StageReading:
    judgement_file: str | None
    verdict: str = ""
    documents: dict[str, dict[str, Any]] = field(default_factory=dict)
    """`facts` and `judgement`, where they could be read."""
    hashes: dict[str, str] = field(default_factory=dict)
    sends_back: list[SendBack] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)


def read_stage(stage: Stage, files: RunFiles) -> StageReading:
    reading = StageReading(stage.judgement)
    for pattern in stage.evidence:
        _attach(reading, files, pattern, [name for name in files if fnmatchcase(name, pattern)])
    for part, name in (("facts", stage.facts), ("judgement", stage.judgement)):
        if name and _attach(reading, files, name, [name]):
            try:
                _read_part(reading, files, part, name)
            except InputError as error:
                reading.gaps.append(Gap(cause="unreadable", message=" ".join(str(error).splitlines())))
    return reading


def _attach(reading: StageReading, files: RunFiles, wanted: str, names: list[str]) -> bool:
    """Record the hashes of the files that have content, or a gap when none has."""
    contents = ((name, files.get(name, b"")) for name in sorted(names))
    found = {name: hashlib.sha256(data).hexdigest() for name, data in contents if data.strip()}
    reading.hashes |= found
    if not found:
        reading.gaps.append(_absent(phrase("{file} is missing or empty", file=wanted)))
    return bool(found)


def _read_part(reading: StageReading, files: RunFiles, part: str, name: str) -> None:
    text, _ = decode(files[name], Path(name))
    document = (parse_json if name.endswith(".json") else parse_yaml)(text, Path(name))
    if not document:
        reading.gaps.append(_absent(phrase("{file} says nothing", file=name)))
        return
    if not isinstance(document, dict):
        raise InputError(
            "this file should hold keys and values.", file=name, hint='Begin it with "verdict:".'
        )
    header = validate(_Header, document, name)
    reading.documents[part] = document
    reading.verdict = header.verdict.strip() or reading.verdict
    reading.sends_back += header.sends_back
    reading.gaps += map(_absent, header.missing)
    for evidence in header.evidence:
        _attach(reading, files, evidence, [evidence])


def _absent(message: str) -> Gap:
    return Gap(cause=MISSING_EVIDENCE, message=message, missing=True)


def select(data: Any, path: str) -> list[tuple[str, Any]]:
    """The values at a dotted path, each with its own path. An absent one is None, never left out."""
    found: list[tuple[tuple[str, ...], Any]] = [((), data)]
    for key in path.split("."):
        found = [((*keys, step), child) for keys, node in found for step, child in _children(node, key)]
    return [(".".join(keys), node) for keys, node in found]


def _children(node: Any, key: str) -> list[tuple[str, Any]]:
    if isinstance(node, list):
        node = {str(index): item for index, item in enumerate(node)}
    if not isinstance(node, dict):
        return [(key, None)]
    return list(node.items()) if key == "*" else [(key, node.get(key))]
