"""Planning a run whose patches come from outside it."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from skillgrow.evolution.plan import Plan, make_plan
from skillgrow.patch.supplied import SuppliedProposer
from skillgrow.project.exposure import expose_to_author
from skillgrow.project.parts import Parts
from skillgrow.project.project import Subject
from skillgrow.records import Patch


def plan_patches(
    subject: Subject,
    patches: Sequence[Patch],
    seen: Collection[str] = (),
    traces: Sequence[Path] = (),
    budget: int | None = None,
    seed: int = 0,
) -> Plan:
    """A search among these patches alone. `seen` names the cases that their author has read."""
    expose_to_author(subject, seen)
    parts = Parts(subject, given_proposer=SuppliedProposer(patches))
    return replace(make_plan(parts, None, traces, budget, seed), supplied=patches)
