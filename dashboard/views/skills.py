"""Skills: where each skill stands, and what waits for a decision."""

from collections.abc import Sequence

from dashboard.actions import EXPECTED_ERRORS, explained
from dashboard.language import moment, t, word
from dashboard.location import address, link, paged
from dashboard.markup import Content, Html, badge, bars, brief, card, empty, muted, notice, show, tag
from dashboard.records import command, evaluations_of, report_of, rows_of, versions_of
from dashboard.views.verdict import evidence_badge
from skillgrow.project.project import Subject
from skillgrow.records import Version
from skillgrow.store.evaluations import alike
from skillgrow.store.runs import RunSummary
from skillgrow.wording import percent

_VERSIONS, _WAITING, _CAUSES = 8, 3, 6


def page(subject: Subject) -> None:
    project = subject.project

    def urgency(name: str) -> tuple[bool, bool, str]:
        states = {version.state for version in project.store.versions(name).all()}
        return "pending" not in states, not states, name

    names, pager = paged(sorted(project.skills() | project.deleted_skills(), key=urgency), 10)
    show((_skill(project.skill(name)) for name in names), pager)


def _skill(subject: Subject) -> Html:
    title = tag("h2", subject.name)
    try:
        versions, description = versions_of(subject), subject.skill.description
    except EXPECTED_ERRORS as error:
        history = link(address("versions", skill=subject.name), t("See the versions"))
        return tag("div.skill", title, notice("bad", explained(error)), history)
    about = muted(brief(description, 200))
    if not versions:
        start = empty(t("This skill has not been run yet. Start with:"), command("evolve", subject))
        here = link(address("runs", skill=subject.name, start="evolve"), t("Start it here"))
        return tag("div.skill", title, about, start, here)
    live = next(version for version in versions if version.live)
    state = tag("span.badge.good", t("{version} is live", version=live.version))
    return tag(
        "div.skill",
        tag("div.row", title, link(address("versions", skill=subject.name), state)),
        about,
        tag(
            "div.columns",
            card(t("Waiting for review"), _waiting(subject, versions)),
            card(t("Score across versions"), _scores(subject, versions)),
            _causes(subject, live),
        ),
    )


def _waiting(subject: Subject, versions: Sequence[Version]) -> Content:
    pending = [version for version in reversed(versions) if version.state == "pending"]
    if not pending:
        start = link(address("runs", skill=subject.name, start="evolve"), t("Start it here"))
        text = t("Nothing waits. To look for the next version:")
        return muted(text), tag("pre", command("evolve", subject)), start
    entries: list[Content] = []
    for version in pending[:_WAITING]:
        review = link(
            address("review", skill=subject.name, version=version.version), t("Review"), kind="button"
        )
        head = tag("span.big", version.version), evidence_badge(version.verdict), tag("span.spring"), review
        entries += [tag("p.row", head), tag("p", version.summary)]
    if more := pending[_WAITING:]:
        entries.append(link(address("versions", skill=subject.name), t("and {n} more", n=len(more))))
    return entries


def _scores(subject: Subject, versions: Sequence[Version]) -> Content:
    evaluations = evaluations_of(subject, versions)
    measured = [v for v in versions if v.version in evaluations and v.state not in ("rejected", "stale")]
    if not measured:
        text = t("No version has been scored. To score the live one:")
        return muted(text), tag("pre", command("replay", subject))
    shown = [version for version in measured if version.live or version in measured[-_VERSIONS:]]
    rows = []
    for version in shown:
        found = evaluations[version.version]
        label = link(address("cases", skill=subject.name, new=version.version), version.version)
        held = t("holdout {score}", score=percent(found.holdout)) if found.holdout is not None else None
        figure = tag("b", percent(found.score)), " ", tag("span.muted", held)
        rows.append(((label, " ", badge(version.state)), found.score or 0, figure))
    first, *others = (rows_of(subject, evaluations[version.version]) for version in shown)
    uneven = any(len(alike(first, other)) < max(len(first), len(other)) for other in others)
    return (
        bars(rows, "good"),
        muted(t("The holdout is the cases that are kept out of sight while edits are written.")),
        muted(t("Not every version ran the same cases.")) if uneven else None,
    )


def _causes(subject: Subject, live: Version) -> Html:
    """Only a run that started from the live version says why that version fails."""
    title = t("Why {version} fails", version=live.version)
    evaluation = evaluations_of(subject, [live]).get(live.version)
    rows = rows_of(subject, evaluation).values() if evaluation else ()
    failing = sum(row.status == "failed" for row in rows)
    if rows and not failing:
        return card(t("What fails?"), muted(t("{version} fails no case.", version=live.version)))
    for run in subject.store.runs.all(subject.name):
        if run.outcome and run.outcome.causes and _baseline(subject, run.id, run.outcome) == live.version:
            causes = list(run.outcome.causes.items())[:_CAUSES]
            shares = ((word(cause), n / causes[0][1], t("{n:case}", n=n)) for cause, n in causes)
            target = address("runs", skill=subject.name, run=run.id)
            source = link(target, t("In the run of {time}", time=moment(run.started)))
            return card(title, bars(shares, "warn"), muted(source))
    target = address("cases", skill=subject.name, new=live.version, show="failed")
    count = tag("p", link(target, t("It fails {n:case}.", n=failing))) if failing else None
    return card(title, count, muted(t("No run has found the causes yet.")))


def _baseline(subject: Subject, run: str, outcome: RunSummary) -> str:
    return outcome.baseline or report_of(subject, run).baseline
