"""Each patch of a candidate, beside the diagnoses that it answers."""

from collections.abc import Sequence

from dashboard import diffs
from dashboard.language import t
from dashboard.location import here, link, paged, param
from dashboard.markup import Content, Html, brief, fold, muted, tag
from dashboard.records import evaluations_of
from dashboard.views.evidence import evidenced
from skillgrow.patch.apply import Refused, apply_edit
from skillgrow.project.project import Subject
from skillgrow.records import Patch, Report, Trial, Version
from skillgrow.skill import Tree

_WHOLE = "all"
_DIAGNOSES = 4


def patches(subject: Subject, report: Report, versions: Sequence[Version]) -> Content:
    kept = [trial for trial in report.trials if trial.outcome == "kept"]
    chosen = next((trial for trial in kept if trial.patch.id == param("patch")), kept[0] if kept else None)
    if param("patch") == _WHOLE:
        chosen = None
    files = diffs.parse(report.diff)
    whole = tag("b", t("The whole diff")), " · ", diffs.tally(*files)
    entries = [link(here(patch=_WHOLE), whole, on=chosen is None)]
    numbers, pager = paged(range(len(kept)), 6, "patches", kept.index(chosen) if chosen else 0)
    for n in numbers:
        label = f"{n + 1}. {brief(kept[n].patch.reason, 70)}"
        entries.append(link(here(patch=kept[n].patch.id), label, on=kept[n] is chosen))
    listing = tag("div", tag("div.list", entries), pager)
    detail = _detail(subject, report, versions, kept, chosen) if chosen else diffs.render(files)
    return tag("h3", t("What changed, and why")), tag("div.patches", listing, detail)


def as_written(patch: Patch) -> Html:
    return tag("pre", "\n".join(edit.model_dump_json(indent=1) for edit in patch.edits))


def _detail(
    subject: Subject, report: Report, versions: Sequence[Version], kept: list[Trial], trial: Trial
) -> Html:
    baseline = next(version for version in versions if version.version == report.baseline)
    tree = subject.project.store.versions(subject.name).tree(baseline)
    earlier = [each.patch for each in kept[: kept.index(trial)]]
    results = evaluations_of(subject, [baseline], report.run).get(baseline.version)
    answered = [diagnosis for diagnosis in report.diagnoses if diagnosis.id in trial.patch.diagnoses]
    why = [evidenced(subject, each, results, not n) for n, each in enumerate(answered[:_DIAGNOSES])]
    rest = [tag("p", each.summary or each.cause) for each in answered[_DIAGNOSES:]]
    return tag(
        "div",
        tag("p", tag("b", trial.patch.reason)),
        tag(
            "div.columns",
            tag(
                "div",
                tag("h4", t("The edit")),
                _diff(tree, earlier, trial.patch),
                muted(t("Kept because {why}.", why=trial.why)),
            ),
            tag(
                "div",
                tag("h4", t("The diagnosis and its evidence")),
                why or muted(t("This patch names no diagnosis.")),
                fold(t("and {n} more", n=len(rest)), rest) if rest else None,
            ),
        ),
    )


def _diff(baseline: Tree, earlier: Sequence[Patch], patch: Patch) -> Html:
    """The patch's own lines: on the baseline alone if it applies there, else after the earlier patches."""
    for first in ((), earlier):
        try:
            before = _applied(baseline, first)
            return diffs.render(diffs.parse(before.diff(_applied(before, [patch]))))
        except Refused:
            continue
    return as_written(patch)


def _applied(tree: Tree, stack: Sequence[Patch]) -> Tree:
    for edit in (edit for patch in stack for edit in patch.edits):
        tree = apply_edit(tree, edit)
    return tree
