"""What a model is told before it proposes: the skill's files, what failed, and what was tried."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from skillgrow.llm import as_text, file_text, quoted_within
from skillgrow.protocols import Context
from skillgrow.records import CaseResult, Diagnosis
from skillgrow.traces import redact

_MOST_FILES = 30
_LARGEST_FILE = 1 << 20
_EXAMPLES = 4
_MOST_REJECTIONS = 12


@dataclass(frozen=True)
class Briefing:
    """Sections of labelled texts. Called with a size, it gives the request."""

    files: dict[str, str]
    sections: dict[str, dict[str, str]]

    def __call__(self, size: int) -> str:
        main, *others = self.files.items()
        # Edits must quote SKILL.md exactly, so it is the last thing to be cut.
        files = quoted_within(dict([main]), size // 2)
        if others:
            files += "\n" + quoted_within(dict(others), (size - len(files)) // 2)
        texts = [f"# The skill\n\n{files}"]
        filled = {title: parts for title, parts in self.sections.items() if parts}
        count = sum(map(len, filled.values()))
        for title, parts in filled.items():
            texts.append(f"# {title}\n\n{quoted_within(parts, (size - len(files)) * len(parts) // count)}")
        return "\n\n".join(texts)


def brief(skill: Path, diagnoses: Mapping[str, Diagnosis], context: Context) -> Briefing:
    """The examples are drawn by `context.seed`, so that another call sees the failures from another side."""
    draw = random.Random(context.seed)
    failed = {result.case.id: result for result in context.results if result.status == "failed"}
    explained: dict[str, str] = {}
    for label, diagnosis in diagnoses.items():
        explained[f"Diagnosis {label}"] = _diagnosis(diagnosis)
        explained |= _examples(
            f"{label}, failed run", [failed[c] for c in diagnosis.cases if c in failed], draw
        )
    passed = [result for result in context.results if result.status == "passed"]
    rejected = {
        f"Rejected patch {number}": f"Why: {rejection.why}\n"
        + as_text([edit.model_dump() for edit in rejection.patch.edits])
        for number, rejection in enumerate(context.rejected[-_MOST_REJECTIONS:], 1)
    }
    sections = {
        "What fails": explained,
        "What must keep working": _examples("Passing run", passed, draw),
        "What was tried": rejected,
        "Reviewers' notes": {f"Note {number}": note for number, note in enumerate(context.notes, 1)},
        "Where you may write": {"Writable paths": "\n".join(context.writable or ["SKILL.md"])},
    }
    return Briefing(
        _files(skill, context),
        {title: {name: redact(text) for name, text in parts.items()} for title, parts in sections.items()},
    )


def _files(skill: Path, context: Context) -> dict[str, str]:
    """SKILL.md, the other writable files, and the schemas that rule files must fit."""
    patterns = ["SKILL.md", *context.writable, "schemas/*.json"]
    present = sorted(
        path.relative_to(skill).as_posix()
        for path in skill.rglob("*")
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= _LARGEST_FILE
    )
    names = ["SKILL.md", *(name for pattern in patterns for name in present if fnmatchcase(name, pattern))]
    texts = {
        name: file_text((skill / name).read_bytes()) for name in list(dict.fromkeys(names))[:_MOST_FILES]
    }
    return {f"File {name}": text for name, text in texts.items() if text is not None}


def _diagnosis(diagnosis: Diagnosis) -> str:
    lines = [f"{diagnosis.category} / {diagnosis.cause}, in {len(diagnosis.cases)} runs: {diagnosis.summary}"]
    if diagnosis.suggestion:
        lines.append(f"Suggestion: {diagnosis.suggestion}")
    if diagnosis.skill_lines:
        lines.append(f"Lines of SKILL.md: {', '.join(map(str, diagnosis.skill_lines))}")
    quotes = list(dict.fromkeys(evidence.quote for evidence in diagnosis.evidence if evidence.quote))
    return "\n".join(lines + [f"Evidence: {quote}" for quote in quotes[:_EXAMPLES]])


def _examples(label: str, results: list[CaseResult], draw: random.Random) -> dict[str, str]:
    chosen = draw.sample(results, min(len(results), _EXAMPLES))
    return {f"{label} {number}": _run(result) for number, result in enumerate(chosen, 1)}


def _run(result: CaseResult) -> str:
    output = result.output
    lines = [f"Task: {as_text(result.case.input)}", f"Output: {output.failure or as_text(output.value)}"]
    for check in [check for check in result.checks if not check.passed][:_EXAMPLES]:
        facts = check.model_dump(include={"id", "expected", "message"}, exclude_defaults=True)
        lines.append(f"Failed check: {as_text(facts)}")
    return "\n".join(lines)
