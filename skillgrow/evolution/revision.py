"""Plans that start from a version's edits: to measure them with some changed, or to go on proving them."""

from collections.abc import Collection, Mapping
from pathlib import Path

from skillgrow.errors import InputError
from skillgrow.evolution.estimate import budget_for
from skillgrow.evolution.plan import Given, Plan, Settings
from skillgrow.files.documents import parse_yaml
from skillgrow.measure.checks import as_text
from skillgrow.project.parts import Parts
from skillgrow.project.project import Subject
from skillgrow.project.suite import load_suite
from skillgrow.records import Add, Append, Create, Edit, Patch, Replace, Report, Set, Trial
from skillgrow.store.runs import RunKind
from skillgrow.wording import phrase


def plan_revision(
    parts: Parts, version: str, drop: Collection[int], reword: Mapping[int, str], budget: int | None = None
) -> Plan:
    """Edits are numbered from 1, as `Report.edits` lists them."""
    name, report = _evolved(parts.subject, version)
    edits = dict(enumerate(report.edits, 1))
    if unknown := sorted({*drop, *reword} - edits.keys()):
        cause = phrase(
            "{version} has no edit {n}. It has {total:edit}.", version=name, n=unknown[0], total=len(edits)
        )
        raise InputError(cause, hint=phrase("`skillgrow show {run}` lists them.", run=report.run))
    if not drop and not reword:
        raise InputError(
            phrase("no edit is dropped or reworded."), hint=phrase("Pass --drop N or --reword N=TEXT.")
        )
    kept = [_reworded(t, reword[n]) if n in reword else t for n, t in edits.items() if n not in drop]
    if not kept:
        hint = phrase("Run `skillgrow reject {skill} {version}` instead.", skill=report.skill, version=name)
        raise InputError(phrase("that would drop every edit."), hint=hint)
    dropped = [edits[number].patch for number in sorted(set(drop))]
    return _plan(parts, "revise", Given(name, report, kept, dropped), budget)


def plan_proof(parts: Parts, version: str, budget: int | None = None) -> Plan:
    name, report = _evolved(parts.subject, version)
    return _plan(parts, "prove", Given(name, report, report.edits), budget)


def wording_of(patch: Patch) -> str | None:
    """The text that `--reword` replaces: that of the patch's main edit. None where it only removes."""
    index = _main_edit(patch)
    return None if index is None else _text(patch.edits[index])


def _plan(parts: Parts, kind: RunKind, given: Given, budget: int | None) -> Plan:
    """The edits go onto the live skill, so a version from an older baseline is brought up to date."""
    subject = parts.subject
    baseline, suite = subject.live.sync(), load_suite(subject, optional=True)
    settings = Settings(budget=budget_for(parts, len(suite.cases), budget), seed=given.report.seed)
    tree = subject.live.tree(baseline)
    return Plan(parts, suite, baseline, tree, settings, given.report.goal, kind=kind, given=given)


def _evolved(subject: Subject, name: str) -> tuple[str, Report]:
    subject.live.sync()
    version = subject.live.versions.get(name)
    if version.run is None:
        cause = phrase(
            "{version} was not made by evolve, so it has no list of edits.", version=version.version
        )
        raise InputError(cause, file=subject.name, hint=phrase("Measure it with `skillgrow compare`."))
    if version.live:
        hint = phrase("Run `skillgrow rollback {skill}` first.", skill=subject.name)
        raise InputError(phrase("{version} is already live.", version=version.version), hint=hint)
    return version.version, subject.store.runs.report(version.run)


def _reworded(trial: Trial, text: str) -> Trial:
    patch, index = trial.patch, _main_edit(trial.patch)
    if index is None or not text.strip():
        cause = phrase(
            "the edit {title} has no text to reword, or the new text is empty.", title=patch.reason
        )
        raise InputError(cause, hint=phrase("Keep it or drop it."))
    edit = patch.edits[index]
    if isinstance(edit, Set | Add):
        value = text if isinstance(edit.value, str) else parse_yaml(text, Path("the new wording"))
        edit = edit.model_copy(update={"value": value})
    else:
        edit = edit.model_copy(update={"new" if isinstance(edit, Replace) else "text": text})
    edits = (*patch.edits[:index], edit, *patch.edits[index + 1 :])
    title = phrase("{title} (reworded)", title=patch.reason)
    reworded = Patch(reason=title, edits=edits, diagnoses=patch.diagnoses)
    return Trial(patch=reworded, outcome="kept", why=phrase("a reviewer reworded it"), mends=trial.mends)


def _main_edit(patch: Patch) -> int | None:
    lengths = [len(_text(edit)) for edit in patch.edits]
    return lengths.index(max(lengths)) if any(lengths) else None


def _text(edit: Edit) -> str:
    if isinstance(edit, Append | Create):
        return edit.text
    if isinstance(edit, Replace):
        return edit.new
    return as_text(edit.value) if isinstance(edit, Set | Add) else ""
