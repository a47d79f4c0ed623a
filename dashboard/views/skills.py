"""Skills: where each skill stands, and what waits for a decision."""

from collections.abc import Sequence

from dashboard.actions import EXPECTED_ERRORS, explained
from dashboard.language import moment, t, word
from dashboard.location import address, link, paged
from dashboard.markup import Content, Html, badge, bars, brief, card, empty, muted, notice, show, tag
from dashboard.records import command, evaluations_of, versions_of
from dashboard.views.verdict import gate_badge
from skillgrow.project.project import Subject
from skillgrow.records import Version
from skillgrow.wording import percent

_VERSIONS, _WAITING, _CAUSES = 8, 3, 6


def page(subject: Subject) -> None:
    project = subject.project

    def urgency(name: str) -> tuple[bool, bool, str]:
        states = {version.state for version in project.store.versions(name).all()}
        return "pending" not in states, not states, name

    names, pager = paged(sorted(project.skills(), key=urgency), 10)
    show((_skill(project.skill(name)) for name in names), pager)


def _skill(subject: Subject) -> Html:
    title = tag("h2", subject.name)
    try:
        versions, description = versions_of(subject), subject.skill.description
    except EXPECTED_ERRORS as error:
        return tag("div.skill", title, notice("bad", explained(error)))
    about = muted(brief(description, 200))
    if not versions:
        start = empty(t("This skill has not been run yet. Start with:"), command("evolve", subject))
        return tag("div.skill", title, about, start)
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
            card(t("Commonest causes of failure"), _causes(subject)),
        ),
    )


def _waiting(subject: Subject, versions: Sequence[Version]) -> Content:
    pending = [version for version in reversed(versions) if version.state == "pending"]
    if not pending:
        return muted(t("Nothing waits. To look for the next version:")), tag(
            "pre", command("evolve", subject)
        )
    entries = [
        (
            tag(
                "p.row",
                tag("span.big", version.version),
                gate_badge(version),
                tag("span.spring"),
                link(
                    address("review", skill=subject.name, version=version.version), t("Review"), kind="button"
                ),
            ),
            tag("p", version.summary),
        )
        for version in pending[:_WAITING]
    ]
    more = len(pending) - _WAITING
    return entries, link(
        address("versions", skill=subject.name), t("and {n} more", n=more)
    ) if more > 0 else None


def _scores(subject: Subject, versions: Sequence[Version]) -> Content:
    evaluations = evaluations_of(subject, versions)
    measured = [v for v in versions if v.version in evaluations and v.state not in ("rejected", "stale")]
    if not measured:
        return muted(t("No version has been scored. To score the live one:")), tag(
            "pre", command("replay", subject)
        )
    rows = []
    for version in (v for v in measured if v.live or v in measured[-_VERSIONS:]):
        found = evaluations[version.version]
        label = link(address("cases", skill=subject.name, new=version.version), version.version)
        held = t("holdout {score}", score=percent(found.holdout))
        figure = tag("b", percent(found.score)), " ", tag("span.muted", held)
        rows.append(((label, " ", badge(version.state)), found.score or 0, figure))
    uneven = len({evaluations[version.version].cases for version in measured}) > 1
    return bars(rows, "good"), muted(t("Not every version ran the same cases.")) if uneven else None


def _causes(subject: Subject) -> Content:
    run = next((run for run in subject.project.store.runs.all(subject.name) if run.outcome), None)
    if run is None or run.outcome is None:
        return muted(t("No run has finished yet."))
    causes = list(run.outcome.causes.items())[:_CAUSES]
    source = link(
        address("runs", skill=subject.name, run=run.id), t("In the run of {time}", time=moment(run.started))
    )
    rows = ((word(cause), n / causes[0][1], t("{n:case}", n=n)) for cause, n in causes)
    return bars(rows, "warn") if causes else muted(t("No failure was diagnosed.")), muted(source)
