"""Which kernels account for the change in device time between two profiles."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from skillgrow.kit import Record, phrase
from skillgrow.scenarios.ascend_profile.rules import ProfileFinding, ProfileRules
from skillgrow.scenarios.ascend_profile.totals import Totals, short_name, totals

_WORTH_A_FINDING = 0.1
_MOST_KERNELS = 0.8


class KernelChange(Record):
    name: str
    communication: bool
    base_count: float
    head_count: float
    base_us: float
    head_us: float
    change_us: float
    from_calls_us: float
    """What the change in the number of calls would cost at the base's mean time. A new kernel is all this."""
    from_speed_us: float
    share: float | None
    """Of the change in compute time. Negative where it works against it; None for communication."""


class ProfileChanges(Record):
    by: Literal["type", "name"]
    base_compute_us: float
    head_compute_us: float
    base_communication_us: float
    head_communication_us: float
    changes: list[KernelChange]
    """The largest first, either way."""
    findings: list[ProfileFinding]


def changes(
    base: Path, head: Path, rules: ProfileRules, by_name: bool = False, steps: tuple[int, int] = (1, 1)
) -> ProfileChanges:
    """By type where both profiles have types. Each side's figures are divided by its `steps`."""
    old, new = totals([base], rules), totals([head], rules)
    by_type = old.typed and new.typed and not by_name
    before, after = _sums(old, by_type, steps[0]), _sums(new, by_type, steps[1])
    net = new.compute_us / steps[1] - old.compute_us / steps[0]
    rows = [_change(*key, before.get(key, (0, 0)), after.get(key, (0, 0)), net) for key in before | after]
    rows.sort(key=lambda row: (-abs(row.change_us), row.name))
    return ProfileChanges(
        by="type" if by_type else "name",
        base_compute_us=old.compute_us / steps[0],
        head_compute_us=new.compute_us / steps[1],
        base_communication_us=old.communication_us / steps[0],
        head_communication_us=new.communication_us / steps[1],
        changes=rows,
        findings=[*_mismatches(rows, rules), *_causes(rows, rules)],
    )


def _sums(report: Totals, by_type: bool, steps: int) -> dict[tuple[str, bool], tuple[float, float]]:
    """Calls and microseconds, by label and by whether it is communication."""
    sums: dict[tuple[str, bool], tuple[float, float]] = {}
    for row in report.by_name:
        key = row.op_type if by_type else row.name, row.share is None
        calls, time = sums.get(key, (0, 0))
        sums[key] = calls + row.count, time + row.total_us
    return {key: (calls / steps, time / steps) for key, (calls, time) in sums.items()}


def _change(
    name: str, communication: bool, old: tuple[float, float], new: tuple[float, float], net: float
) -> KernelChange:
    change = new[1] - old[1]
    from_calls = (new[0] - old[0]) * old[1] / old[0] if old[0] else change
    return KernelChange(
        name=name,
        communication=communication,
        base_count=old[0],
        head_count=new[0],
        base_us=round(old[1], 6),
        head_us=round(new[1], 6),
        change_us=round(change, 6),
        from_calls_us=round(from_calls, 6),
        from_speed_us=round(change - from_calls, 6),
        share=None if communication or not round(net, 6) else round(change / net, 4),
    )


def _mismatches(rows: list[KernelChange], rules: ProfileRules) -> Iterator[ProfileFinding]:
    ratios = Counter(
        round(row.head_count / row.base_count, 3) for row in rows if row.base_count and row.head_count
    )
    if not ratios:
        summary = phrase("The profiles share no kernel.")
        yield rules.finding("nothing_shared", summary, phrase("{n:kernel} in all", n=len(rows)))
        return
    ratio, kernels = ratios.most_common(1)[0]
    if ratio != 1 and kernels >= max(3, _MOST_KERNELS * ratios.total()):
        summary = phrase("The profiles seem to cover different numbers of steps, which --steps evens out.")
        evidence = phrase(
            "{n} of {total} shared kernels run {ratio:g} times as often",
            n=kernels,
            total=ratios.total(),
            ratio=float(ratio),
        )
        yield rules.finding("unequal_steps", summary, evidence)


def _causes(rows: list[KernelChange], rules: ProfileRules) -> Iterator[ProfileFinding]:
    computing = [row for row in rows if not row.communication]
    moved = sum(abs(row.change_us) for row in computing)
    for row in (row for row in computing if abs(row.change_us) > _WORTH_A_FINDING * moved):
        name, time = short_name(row.name), row.change_us
        if not row.base_count:
            summary = phrase("{name} is new: {time:+,.1f} us.", name=name, time=time)
        elif not row.head_count:
            summary = phrase("{name} is gone: {time:+,.1f} us.", name=name, time=time)
        elif abs(row.from_calls_us) > abs(row.from_speed_us):
            summary = phrase(
                "{name} changes by {time:+,.1f} us, mostly in its number of calls.", name=name, time=time
            )
        else:
            summary = phrase(
                "{name} changes by {time:+,.1f} us, mostly in its time a call.", name=name, time=time
            )
        evidence = phrase(
            "{old_calls:g} calls took {old:,.1f} us, and now {new_calls:g} take {new:,.1f} us",
            old_calls=row.base_count,
            old=row.base_us,
            new_calls=row.head_count,
            new=row.head_us,
        )
        yield rules.finding("changed_kernel", summary, evidence)
