"""The manifest of a check: what was checked, by hash, and which run came before."""

from datetime import UTC, datetime
from pathlib import Path

from pydantic import ValidationError

from skillgrow.kit import Record, digest, file_digest, read_bytes, write_atomic
from skillgrow.scenarios.financial_pdf.profile import layout
from skillgrow.scenarios.financial_pdf.quality.findings import Assessment, Decision


class Manifest(Record):
    run: str = ""
    """The hash of the other fields, so that an edit to them shows."""
    parent_run: str | None
    created: str
    decision: Decision
    policy_version: int
    gates_sha256: str
    input_sha256: str | None
    artifacts: dict[str, str]
    """The SHA-256 of each file that was checked."""

    def sealed(self) -> "Manifest":
        return self.model_copy(update={"run": "q-" + digest(self.model_dump(exclude={"run"}))[:16]})


def new_manifest(
    folder: Path, assessment: Assessment, gates_sha256: str, input_sha256: str | None
) -> Manifest:
    parent = _read(folder)
    return Manifest(
        parent_run=parent.run if parent else None,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        decision=assessment.decision,
        policy_version=assessment.policy_version,
        gates_sha256=gates_sha256,
        input_sha256=input_sha256,
        artifacts=_hashes(folder),
    ).sealed()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    """The parent's manifest is kept, so that the chain of runs can be followed."""
    if parent := _read(folder):
        write_atomic(folder / layout.EARLIER_RUNS / f"{parent.run}.json", parent.model_dump_json(indent=2))
    write_atomic(folder / layout.MANIFEST, manifest.model_dump_json(indent=2))


def alterations(folder: Path) -> list[str]:
    """How the folder differs from its last manifest. Another tool's has none before its first check."""
    manifest = _read(folder)
    if manifest is None:
        expected = (folder / layout.MANIFEST).exists() or (folder / layout.EXTRACTION).exists()
        return [f"{layout.MANIFEST} is missing or was altered."] if expected else []
    now, then = _hashes(folder), manifest.artifacts
    return [
        f"{name} was {'removed' if name not in now else 'altered' if name in then else 'added'} "
        f"after run {manifest.run}."
        for name in layout.ARTIFACTS
        if now.get(name) != then.get(name)
    ]


def _hashes(folder: Path) -> dict[str, str]:
    return {name: file_digest(folder / name) for name in layout.ARTIFACTS if (folder / name).is_file()}


def _read(folder: Path) -> Manifest | None:
    if not (folder / layout.MANIFEST).is_file():
        return None
    try:
        manifest = Manifest.model_validate_json(read_bytes(folder / layout.MANIFEST))
    except ValidationError:
        return None
    return manifest if manifest == manifest.sealed() else None
