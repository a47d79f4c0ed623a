"""The ranked list of what to do about the gap, each entry marked with how far the evidence bears it."""

from typing import Any, Literal

from skillgrow.kit import Record, workflow
from skillgrow.scenarios.perf_deepdive.code_facts import OUTSIDE
from skillgrow.scenarios.perf_deepdive.dumps import FRAME, UNASSIGNED
from skillgrow.scenarios.perf_deepdive.study import Facts

_LEADS = 5
_PLACES = {
    FRAME: "time in the function's entry and exit",
    UNASSIGNED: "time in code with no HIR origin, such as spills",
}


class Option(Record):
    name: str
    standing: Literal["confirmed", "proposed", "lead"]
    """Confirmed: tried, repeated and costed. Proposed: a strategy of E7. Lead: a place where time goes."""
    action: str
    gain_percent: float | None = None
    """Of the slower side's time: measured by the repeat if confirmed, an estimate from samples for a lead."""
    cost: str | None = None


def rank_options(
    table: workflow.EvidenceTable, facts: dict[str, Facts], judgements: dict[str, Any]
) -> list[Option]:
    """Nothing is taken from a stage that has not passed."""
    passed = {row.stage for row in table.rows if row.status == "passed"}
    if "E7" not in passed:
        return _leads(facts) if {"S0", "S1", "E1", "E2", "E4"} <= passed else []
    costed = workflow.select(judgements, "E9.options.*") if "E9" in passed else []
    costs = {item["strategy"]: str(item["cost"]) for _, item in costed}
    options = [
        Option(
            name=str(item["id"]),
            standing="confirmed" if item["id"] in costs else "proposed",
            action=str(item["action"]),
            gain_percent=facts["E8b"]["trials"][item["id"]]["gain_percent"] if item["id"] in costs else None,
            cost=costs.get(item["id"]),
        )
        for _, item in workflow.select(judgements, "E7.strategies.*")
    ]
    return sorted(options, key=lambda option: -(option.gain_percent or 0))


def _leads(facts: dict[str, Facts]) -> list[Option]:
    """Where the slower side spends more, as a share of all its time."""
    slower, sections = facts["E1"]["slower"], facts["E4"]["time_ns"]
    scale = (100 if slower == "head" else -100) / sum(time[slower] for time in sections.values())
    places = [
        *((name, _PLACES.get(name, f"time in {name} nodes"), time) for name, time in sections.items()),
        *((name, f"calls to {name}", time) for name, time in facts["E4"]["outside_ns"].items()),
    ]
    leads = [
        Option(
            name=name, standing="lead", action=f"Look at {slower}'s {place}.", gain_percent=round(share, 1)
        )
        for name, place, time in places
        if name != OUTSIDE and (share := scale * time["difference"]) >= 1
    ]
    return sorted(leads, key=lambda lead: -(lead.gain_percent or 0))[:_LEADS]
