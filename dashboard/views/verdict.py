"""The answers to a reviewer's questions: what failed, what changed, is it really better, what broke."""

from collections import Counter

from dashboard import diffs
from dashboard.language import t, word
from dashboard.location import address, link, paged
from dashboard.markup import (
    Content,
    Html,
    badge,
    card,
    cost,
    muted,
    notice,
    splits_explained,
    table,
    tag,
    tone,
    value,
)
from skillgrow.records import Change, Report, Scores
from skillgrow.report.sections import cautions_of
from skillgrow.wording import percent, points


def verdict(report: Report) -> Html:
    """A plain sentence, then the gate's own words and cautions."""
    return tag(
        "div",
        notice(tone(report.verdict), tag("p.lead", _sentence(report)), tag("p", report.reason)),
        (notice("warn", caution) for caution in cautions_of(report)),
    )


def evidence_badge(verdict: str | None) -> Html:
    return tag(f"span.badge.{tone(verdict or '')}", tested(verdict or ""))


def tested(verdict: str) -> str:
    """The gate's verdict, in words that cannot be taken for a person's decision."""
    words = {
        "accepted": t("passed its tests"),
        "needs_review": t("needs your judgement"),
        "rejected": t("failed its tests"),
    }
    return words.get(verdict, word(verdict))


def answers(report: Report) -> Html:
    cards = tag("div.columns.answers", _failed(report), _changed(report), _better(report), _broke(report))
    return tag("div", cards, tag("p.muted.footnote", splits_explained()))


def checks(report: Report) -> Content:
    """Every check that moved, harm first."""
    if not report.changes:
        return None
    ordered = sorted(report.changes, key=lambda c: (c.kind == "fixed", not c.vital, c.split == "train"))
    shown, pager = paged(ordered, 6, "checks")
    kinds = Counter(change.kind for change in ordered)
    columns = ("", t("Case"), t("Split"), t("Check"), t("Expected"), t("Before"), t("After"))
    return (
        tag(
            "h3", t("Checks"), " ", tag("span.muted", ", ".join(f"{n:,} {word(k)}" for k, n in kinds.items()))
        ),
        muted(t("The runner is noisy: a single check can move by chance.")) if _noisy(report) else None,
        table(columns, (_change(report, change) for change in shown)),
        pager,
    )


def harm(report: Report) -> int:
    """How many things got worse, beyond what noise explains."""
    return len(report.worse) if _noisy(report) else sum(change.kind != "fixed" for change in report.changes)


def _noisy(report: Report) -> bool:
    return report.gate in ("noisy", "few_cases")


def _sentence(report: Report) -> str:
    names = {"new": report.version or t("The candidate"), "old": report.baseline}
    if report.verdict == "no_change":
        return t("This run found nothing to change in {old}.", **names)
    if report.verdict == "rejected":
        return t("No candidate was shown to be safely better than {old}.", **names)
    if report.goal == "shorter":
        if report.verdict == "accepted":
            return t("{new} is shorter than {old}, and scores no worse.", **names)
        return t("{new} is shorter than {old}, but it is not proved to score no worse.", **names)
    if report.verdict == "accepted":
        if _noisy(report):
            return t("{new} is better than {old} on unseen cases, by more than chance explains.", **names)
        if (report.holdout.gain or 0) <= 0:
            return t(
                "{new} mends failures of {old} that it was shown, but gains nothing on unseen cases.", **names
            )
        return t("{new} is better than {old}, and breaks no check that passed.", **names)
    if report.gate == "none":
        return t("{new} was never replayed, so nothing shows that it is better than {old}.", **names)
    if harm(report):
        return t("{new} gains on {old} overall, but some things got worse. Weigh them first.", **names)
    if report.doubts:
        return t("{new} scores higher than {old}, but there is reason to doubt the gain.", **names)
    if not any((scores.gain or 0) > 0 for scores in (report.train, report.holdout)):
        return t("{new} has not been shown to be better than {old}.", **names)
    return t("{new} looks better than {old}, but that is not proved on unseen cases.", **names)


def _failed(report: Report) -> Html:
    cases = Counter(cause for cause, _ in sorted({(d.cause, c) for d in report.diagnoses for c in d.cases}))
    causes = (muted(f"{word(cause)}: {n:,}") for cause, n in cases.most_common(4))
    figure = t("{n:train case}", n=report.failing) if report.failing else t("No case")
    return card(t("What failed?"), tag("p.big", figure), causes)


def _changed(report: Report) -> Html:
    files, usage = diffs.parse(report.diff), report.usage
    return card(
        t("What changed?"),
        tag("p.big", t("{n:edit}", n=len(report.edits))),
        muted(t("{n:file}", n=len(files)), " ", diffs.tally(*files)),
        (muted(file.title) for file in files[:3]),
        muted(t("The run used {n:token}, {cost}.", cost=cost(usage), n=usage.tokens))
        if usage.tokens
        else None,
    )


def _better(report: Report) -> Html:
    held, title = report.holdout, t("Is it really better?")
    train = (
        muted(t("Train: {change}", change=_moved(report.train))) if report.train.gain is not None else None
    )
    if held.gain is None:
        return card(title, tag("p.big", t("Not tested")), muted(t("No held-out case was compared.")), train)
    low, high = (held.gain if end is None else end for end in (held.low, held.high))
    proved = low > 0 and (report.verdict == "accepted" or not _noisy(report))
    kind = "good" if proved else "bad" if high < 0 else "warn"
    return card(
        title,
        tag(f"p.big.{kind}", t("{gain} points", gain=points(held.gain))),
        _interval(low, held.gain, high, kind),
        muted(t("95% interval {low} to {high}", low=points(low), high=points(high))),
        muted(t("{n} held out: {change}", n=held.cases, change=_moved(held))),
        train,
    )


def _moved(scores: Scores) -> str:
    return f"{percent(scores.baseline)} → {percent(scores.candidate)}"


def _interval(low: float, gain: float, high: float, kind: str) -> Html:
    start = min(low, 0)
    span = max(high, 0) - start or 1
    return tag(
        f"div.interval.{kind}",
        tag("span.zero", style=f"left:{-start / span:.1%}"),
        tag("span.range", style=f"left:{(low - start) / span:.1%};width:{(high - low) / span:.1%}"),
        tag("span.point", style=f"left:{(gain - start) / span:.1%}"),
    )


def _broke(report: Report) -> Html:
    title, kinds, worse = t("What broke?"), Counter(change.kind for change in report.changes), harm(report)
    if report.gate == "none":
        return card(title, tag("p.big", t("Not tested")))
    if _noisy(report):
        figure = t("{n:case}", n=worse)
        cases = [(link(address("cases", run=report.run, case=case), case), " ") for case in report.worse[:5]]
        detail = muted(t("Reliably worse:"), " ", cases) if worse else muted(t("No case got reliably worse."))
    else:
        figure = t("{n:check}", n=worse)
        detail = muted(
            t(
                "{broken} broken, {wrong} from missing to wrong",
                broken=kinds["broken"],
                wrong=kinds["now_wrong"],
            )
            if worse
            else t("Every check that passed still passes.")
        )
    nothing = t("None found") if _noisy(report) else t("Nothing")
    return card(
        title,
        tag("p.big.bad", figure) if worse else tag("p.big.good", nothing),
        detail,
        None if _noisy(report) else muted(t("{n:check} fixed", n=kinds["fixed"])),
        kind="bad" if worse else "",
    )


def _change(report: Report, change: Change) -> tuple[Content, ...]:
    def side(actual: object, score: float) -> Content:
        if change.was is None and change.now is None:  # A rubric has a grade, and no value.
            return percent(score) if 0 < score < 1 else word("passed" if score else "failed")
        return value(actual), tag("span.muted", f" ({percent(score)})") if 0 < score < 1 else None

    return (
        (badge(change.kind), (" ", tag("span.badge.bad", t("critical"))) if change.vital else None),
        link(address("cases", run=report.run, case=change.case), change.case),
        word(change.split),
        change.check,
        value(change.expected),
        side(change.was, change.before),
        side(change.now, change.after),
    )
