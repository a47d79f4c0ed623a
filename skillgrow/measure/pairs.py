"""Two versions' results, side by side."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal

from skillgrow.records import Case, CaseResult, Change, Check

_ORDER = {"broken": 0, "now_wrong": 1, "fixed": 2}
_TINY = 1e-9


@dataclass(frozen=True)
class Pairs:
    """One case, executed equally often on the baseline and on the candidate."""

    case: Case
    before: Sequence[CaseResult]
    after: Sequence[CaseResult]

    def scores(self) -> tuple[list[float], list[float]]:
        return [r.score or 0 for r in self.before], [r.score or 0 for r in self.after]

    @property
    def difference(self) -> float:
        before, after = self.scores()
        return fmean(after) - fmean(before)

    def by_check(self) -> dict[str, tuple[float, float, bool]]:
        """Each of the baseline's checks: its mean score on both sides, and whether it is required.

        A check that an execution did not reach, because it crashed first, scores 0.
        """
        olds, news = _by_id(self.before), _by_id(self.after)
        return {
            name: (
                sum(check.score for check in old) / len(self.before),
                sum(check.score for check in news.get(name, ())) / len(self.after),
                any(check.required for check in old),
            )
            for name, old in olds.items()
        }


def pair_up(before: Iterable[CaseResult | None], after: Iterable[CaseResult | None]) -> list[Pairs]:
    """Match results by position. An unreadable input is left out on both sides.

    One that only the candidate cannot read is the candidate's doing, so it stays in and scores 0.
    """
    found: dict[str, tuple[list[CaseResult], list[CaseResult]]] = {}
    for old, new in zip(before, after, strict=True):
        if old and new and old.error is None:
            olds, news = found.setdefault(old.case.id, ([], []))
            olds.append(old)
            news.append(new)
    return [Pairs(olds[0].case, olds, news) for olds, news in found.values()]


def changes(pairs: Iterable[Pairs]) -> list[Change]:
    """Every check whose result differs, harm first."""
    found = [change for pair in pairs for change in _changes(pair)]
    return sorted(
        found, key=lambda change: (_ORDER[change.kind], not change.vital, change.after - change.before)
    )


def _changes(pair: Pairs) -> Iterator[Change]:
    olds, news = _by_id(pair.before), _by_id(pair.after)
    for name in olds | news:
        old, new = olds.get(name, []), news.get(name, [])
        before = sum(check.score for check in old) / len(pair.before)
        after = sum(check.score for check in new) / len(pair.after)
        kind: Literal["broken", "now_wrong", "fixed"]
        if after < before - _TINY:
            kind = "broken"
        elif after > before + _TINY and (old or pair.difference > 0):
            kind = "fixed"
        elif after < _TINY and new and all(c.wrong for c in new) and not any(c.wrong for c in old):
            kind = "now_wrong"
        else:
            continue
        pick_old, pick_new = (min, max) if kind == "fixed" else (max, min)
        yield Change(
            case=pair.case.id,
            split=pair.case.split or "train",
            check=name,
            kind=kind,
            before=before,
            after=after,
            vital=pair.case.critical or any(check.required for check in (*old, *new)),
            expected=(old or new)[0].expected,
            was=pick_old(old, key=lambda check: check.score).actual if old else None,
            now=pick_new(new, key=lambda check: check.score).actual if new else None,
        )


def _by_id(results: Iterable[CaseResult]) -> dict[str, list[Check]]:
    found: dict[str, list[Check]] = {}
    for result in results:
        for check in result.checks:
            found.setdefault(check.id, []).append(check)
    return found


def wrong_share(results: Iterable[CaseResult]) -> float:
    """The share of values that are wrong, as opposed to right or missing."""
    values = [check for result in results for check in result.checks if check.layer == "truth"]
    return sum(check.wrong for check in values) / len(values) if values else 0.0


def agree(first: CaseResult, second: CaseResult) -> bool:
    def grades(result: CaseResult) -> dict[str, tuple[float, bool]]:
        return {check.id: (round(check.score, 9), check.wrong) for check in result.checks}

    return grades(first) == grades(second)
