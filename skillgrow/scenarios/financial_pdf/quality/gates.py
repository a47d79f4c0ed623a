"""A skill's gates/: the identities and the policy. No patch can write there, so none can weaken them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, get_args

from pydantic import Field, model_validator

from skillgrow.kit import BUNDLED, Record, digest, read_document, validate
from skillgrow.scenarios.financial_pdf.quality.findings import Kind

_BUNDLED_GATES = BUNDLED / "skills" / "financial-pdf" / "gates"

_NotAccepted = Literal["degraded", "needs_review", "rejected"]


class Sum(Record):
    """`total` is the sum of `parts`. gates/identities.yaml explains each field."""

    name: str
    total: str
    parts: tuple[str, ...] = Field(min_length=1, max_length=8)
    either_sign: tuple[str, ...] = ()
    optional: tuple[str, ...] = Field(default=(), max_length=4)
    between: str | None = None


class Bound(Record):
    part: str
    whole: str


class Identities(Record):
    sums: tuple[Sum, ...] = ()
    bounds: tuple[Bound, ...] = ()
    always_printed: dict[str, tuple[str, ...]] = Field(default_factory=dict)


class Outcome(Record):
    failed: _NotAccepted
    unknown: _NotAccepted


class Policy(Record):
    version: int
    evidence_coverage: float = Field(gt=0, le=1)
    outcomes: dict[Kind, Outcome]

    @model_validator(mode="after")
    def _complete_and_ranked(self) -> Self:
        if missing := [kind for kind in get_args(Kind) if kind not in self.outcomes]:
            raise ValueError(f'"outcomes" lacks {", ".join(missing)}')
        if "rejected" in (self.outcomes["judge"].failed, self.outcomes["judge"].unknown):
            raise ValueError("the judge cannot reject; only a deterministic check can")
        return self


@dataclass(frozen=True)
class Gates:
    identities: Identities
    policy: Policy

    @property
    def digest(self) -> str:
        return digest(self.identities.model_dump(), self.policy.model_dump())


def load_gates(skill: Path | None) -> Gates:
    """The skill's gates. The bundled skill supplies a file that it lacks."""

    def find(name: str) -> Path:
        return own if skill and (own := skill / "gates" / name).is_file() else _BUNDLED_GATES / name

    identities, policy = find("identities.yaml"), find("policy.yaml")
    return Gates(
        validate(Identities, read_document(identities), identities),
        validate(Policy, read_document(policy), policy),
    )
