"""The skill's rule files. Each model here is one file under rules/, and the source of its schema."""

from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from skillgrow.kit import InputError, Record, Sentence, read_document, validate

UNKNOWN = "N/A"

KernelField = Literal[
    "name",
    "op_type",
    "core",
    "duration",
    "task_id",
    "input_shapes",
    "input_dtypes",
    "input_formats",
    "output_shapes",
    "output_formats",
    "hf32",
]
StepField = Literal["step", "row_type", "index", "computing", "communication", "free", "bubble"]
_Share = Annotated[float, Field(gt=0, le=1)]


class Columns(Record):
    kernels: dict[KernelField, list[str]]
    steps: dict[StepField, list[str]]


class Hardware(Record):
    peaks: dict[str, dict[str, PositiveFloat]]
    ranks_per_node: PositiveInt


class Operators(Record):
    matmul: list[str]
    attention: list[str]
    attention_backward: list[str]
    conversion: list[str]
    grouped_matmul: list[str] = Field(default=["GroupedMatmul"])
    inference_attention: list[str] = Field(default=["FusedInferAttentionScore"])
    communication: list[str] = Field(default=["hcom*", "*nccl*", "*MoeDistribute*"])


class Thresholds(Record):
    host_excess: _Share
    compute_excess: _Share
    communication_excess: _Share
    idle_share: _Share
    communication_share: _Share
    link_shortfall: _Share
    link_floor_gb_per_s: float = Field(ge=0)
    link_transfer_mb: float = Field(ge=0)
    hot_spot_share: _Share
    conversion_share: _Share
    ai_cpu_share: _Share
    low_mfu: _Share
    stall_excess: _Share = 0.1


class ProfileFinding(Record):
    """Something worth acting on, with the figures behind it."""

    kind: str
    summary: Sentence
    evidence: Sentence
    suggestion: str


class ProfileRules(Record):
    columns: Columns
    hardware: Hardware
    operators: Operators
    thresholds: Thresholds
    advice: dict[str, str]

    def finding(self, kind: str, summary: str, evidence: str) -> ProfileFinding:
        return ProfileFinding(
            kind=kind, summary=summary, evidence=evidence, suggestion=self.advice.get(kind, "")
        )

    def communicates(self, op_type: str, core: str, name: str) -> bool:
        """Whether a kernel moves data between ranks. Its name decides only where it has no type."""
        label = (name if op_type == UNKNOWN else op_type).lower().removeprefix("void ").partition("(")[0]
        patterns = self.operators.communication
        return core.upper() in ("HCCL", "COMMUNICATION") or any(
            fnmatchcase(label, p.lower()) for p in patterns
        )

    def role(self, op_type: str) -> str | None:
        """Which list of operators.yaml holds a type, whatever its case and version suffix."""
        bare = op_type.lower().rstrip("0123456789").removesuffix("v")
        for role, types in self.operators:
            if role != "communication" and any(known.lower() in (bare, op_type.lower()) for known in types):
                return role
        return None


def load_rules(skill: Path) -> ProfileRules:
    folder = skill / "rules"
    if not folder.is_dir():
        raise InputError(
            "this skill has no rules folder.",
            file=skill,
            hint="Start from the bundled one: skillgrow init DIR --example ascend-profile.",
        )
    documents = {name: read_document(folder / f"{name}.yaml") for name in ProfileRules.model_fields}
    return validate(ProfileRules, documents, folder)
