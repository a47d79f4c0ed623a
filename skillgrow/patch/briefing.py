"""What a model is told before it writes a rule: the skill, one cause of failure, and what was tried.

The skill comes first and is the same for every cause, so that a server can reuse its work on it.
"""

import random
from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from skillgrow.llm import as_text, clip, file_text, quoted_within
from skillgrow.llm.crashes import log_end, raising_source
from skillgrow.patch.copies import words
from skillgrow.protocols import Context
from skillgrow.records import Append, CaseResult, Create, Diagnosis, Patch, Replace
from skillgrow.skill import SKILL_FILE
from skillgrow.traces import redact

Sections = dict[str, dict[str, str]]
"""Labelled texts, under their headings."""

_MOST_FILES = 30
_LARGEST_FILE = 1 << 20
_EXAMPLES = 4
_CONTRASTS = 2
_MOST_REJECTIONS = 6
_LONGEST_CALL = 200


def shown_files(skill: Path, writable: Sequence[str]) -> dict[str, str]:
    """SKILL.md, the other writable files, and the schemas that rule files must fit."""
    present = sorted(
        path.relative_to(skill).as_posix()
        for path in skill.rglob("*")
        if path.is_file() and not path.is_symlink() and path.stat().st_size <= _LARGEST_FILE
    )
    patterns = [SKILL_FILE, *writable, "schemas/*.json"]
    names = dict.fromkeys(name for pattern in patterns for name in present if fnmatchcase(name, pattern))
    texts = {name: file_text((skill / name).read_bytes()) for name in list(names)[:_MOST_FILES]}
    return {name: text for name, text in texts.items() if text is not None}


def render(files: Mapping[str, str], sections: Sections, size: int) -> str:
    """In about `size` characters. SKILL.md is the last thing to be cut."""
    skill = quoted_within({f"File {SKILL_FILE}": files.get(SKILL_FILE, "")}, size // 2)
    if others := {f"File {name}": text for name, text in files.items() if name != SKILL_FILE}:
        skill += "\n" + quoted_within(others, (size - len(skill)) // 2)
    filled = {title: parts for title, parts in sections.items() if parts}
    count = sum(map(len, filled.values()))
    texts = [f"# The skill\n\n{skill}"]
    for title, parts in filled.items():
        safe = {label: redact(text) for label, text in parts.items()}
        texts.append(f"# {title}\n\n{quoted_within(safe, (size - len(skill)) * len(parts) // count)}")
    return "\n\n".join(texts)


def brief(skill: Path, diagnosis: Diagnosis, context: Context) -> Sections:
    """The examples are drawn by `context.seed`, so that another call sees the failures from another side."""
    results = latest_results(context)
    failed = [result for result in results if result.status == "failed" and result.case.id in diagnosis.cases]
    failed = random.Random(context.seed).sample(failed, min(len(failed), _EXAMPLES))
    passed = _nearest(failed, [result for result in results if result.status == "passed"])
    sources = {title: text for r in failed for title, text in raising_source(skill, r.output).items()}
    cause = {"Diagnosis D1": _diagnosis(diagnosis, with_evidence=not failed)}
    return {
        "Reviewers' notes": numbered("Note", context.notes),
        "What was tried": numbered("Change", tried(context, missed_label(diagnosis))),
        "What must keep working": numbered("Passing run", map(_run, passed)),
        "What fails": cause | numbered("Failed run", map(_run, failed)) | sources,
    }


def latest_results(context: Context) -> list[CaseResult]:
    """One for each case: its latest failure, if it has one."""
    ordered = sorted(context.results, key=lambda result: result.status == "failed")
    return list({result.case.id: result for result in ordered}.values())


def missed_label(diagnosis: Diagnosis) -> str | None:
    """The right label, where the diagnosis is that the skill chose another."""
    label = diagnosis.details.get("label") if diagnosis.cause == "wrong_label" else None
    return label if isinstance(label, str) else None


def new_text(patch: Patch) -> str:
    """What a patch writes, as a model would have worded it."""
    texts = []
    for edit in patch.edits:
        if isinstance(edit, Append | Create):
            texts.append(edit.text)
        elif isinstance(edit, Replace):
            texts.append(edit.new.replace(edit.old, "") or f"Delete: {edit.old}")
        else:
            texts.append(as_text(edit.model_dump()))
    return "\n".join(text.strip() for text in texts)


def _nearest(examples: Sequence[CaseResult], others: Sequence[CaseResult]) -> list[CaseResult]:
    """Those whose tasks are most like the examples', since a careless rule would break them first."""
    known = {word for result in examples for word in words(as_text(result.case.input))}

    def likeness(result: CaseResult) -> float:
        own = set(words(as_text(result.case.input)))
        return len(own & known) / (len(own) + 1)

    return sorted(others, key=likeness, reverse=True)[:_CONTRASTS]


def tried(context: Context, label: str | None) -> list[str]:
    """The latest rejections or, given a label, those that name it."""
    texts = [f"{new_text(each.patch)}\nNot kept: {each.why}" for each in context.rejected]
    return [text for text in texts if label is None or label in text][-_MOST_REJECTIONS:]


def numbered(label: str, texts: Iterable[str]) -> dict[str, str]:
    return {f"{label} {number}": text for number, text in enumerate(texts, 1)}


def _diagnosis(diagnosis: Diagnosis, with_evidence: bool) -> str:
    lines = [f"{diagnosis.category} / {diagnosis.cause}, in {len(diagnosis.cases)} runs: {diagnosis.summary}"]
    if diagnosis.suggestion:
        lines.append(f"Suggestion: {diagnosis.suggestion}")
    quotes = dict.fromkeys(e.quote for e in diagnosis.evidence if with_evidence or e.step is not None)
    return "\n".join(lines + [f"Evidence: {quote}" for quote in list(quotes)[:_EXAMPLES] if quote])


def _run(result: CaseResult) -> str:
    """What went wrong comes last, where cutting to size spares it."""
    output = result.output
    lines = [f"Task: {as_text(result.case.input)}"]
    steps = output.trajectory.steps if output.trajectory else ()
    if calls := [clip(f"{s.tool} {as_text(s.arguments)}", _LONGEST_CALL) for s in steps if s.kind == "tool"]:
        lines.append("Tool calls:\n" + clip("\n".join(calls), 8 * _LONGEST_CALL))
    lines.append(f"Output: {output.failure or as_text(output.value)}")
    for name, data in list(output.files.items())[:_CONTRASTS]:
        lines.append(f"Output file {name}: {file_text(data) or '(no text)'}")
    for check in [check for check in result.checks if not check.passed][:_EXAMPLES]:
        facts = check.model_dump(include={"id", "expected", "message"}, exclude_defaults=True)
        lines.append(f"Failed check: {as_text(facts)}")
    if result.status == "failed" and output.log.strip():
        lines.append(f"End of its log:\n{log_end(output.log)}")
    return "\n".join(lines)
