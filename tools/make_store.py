"""Add a small project of the current store format to tests/stores/: `python -m tools.make_store`.

It holds a little of everything that a store keeps. Beside it goes a JSON file of what it held when it was
made, which every later release must still find in it.
"""

import os
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from skillgrow import Case, Task, evolve
from skillgrow.cases.splits import Ledger
from skillgrow.project.project import Project
from skillgrow.project.review import Note, apply_version, reject_version
from skillgrow.records import Step, Trajectory
from skillgrow.store.database import MIGRATIONS

FOLDER = Path(__file__).parents[1] / "tests" / "stores"

_WORDS = ("alpha", "beta", "伽马")
_SKILL = "---\r\nname: words\r\ndescription: Knows some words.\r\n---\r\nKnown words:\r\n"


def contents(root: Path) -> Any:
    """All that a user can get out of the project's store, as JSON values."""
    with Project(root) as project:
        subject, store = project.skill("words"), project.store
        versions = subject.live.versions
        held = {
            "versions": versions.all(),
            "events": versions.events(),
            "files": {
                version.version: {
                    path: [entry.kind, entry.mode, entry.data.decode()]
                    for path, entry in versions.tree(version).entries.items()
                }
                for version in versions.all()
            },
            "reports": {run.id: store.runs.report(run.id) for run in store.runs.all()},
            "results": [
                {
                    row.case: store.evaluations.result(done.id, row.case)
                    for row in store.evaluations.rows(done.id)
                }
                for done in store.evaluations.all("words")
            ],
            "traces": list(store.traces.of("words")),
            "splits": Ledger.read(subject.ledger_path),
        }
        return to_jsonable_python(held, bytes_mode="base64")


def _fill(root: Path) -> None:
    skill = root / "skills" / "words"
    (skill / "references" / "empty").mkdir(parents=True)
    (skill / "SKILL.md").write_bytes(_SKILL.encode())
    (skill / "run.sh").write_text("#!/bin/sh\n")
    (skill / "run.sh").chmod(0o750)
    (root / "skillgrow.toml").touch()
    with Project(root) as project:
        subject = project.skill("words")
        _learn(root, "alpha")
        apply_version(subject, "v2", Note("Looks right."))
        (skill / "references" / "notes.md").write_text("Edited by hand.\n")
        _learn(root, "beta")
        reject_version(subject, "v4", Note("Prefer Chinese words.", share=True))
        subject.live.rollback("v2", note="Drop the notes.")
        _learn(root, "伽马")
        steps = (Step(kind="user", text="Is delta a word?"), Step(kind="tool", tool="Read", failed=True))
        project.store.traces.add("words", Trajectory(id="delta", format="skillgrow", steps=steps))


def _learn(root: Path, word: str) -> None:
    def knows(skill: Path, task: Task) -> bool:
        return str(task.input) in (skill / "SKILL.md").read_text(encoding="utf-8")

    cases = [Case(id=f"c{number}", input=_WORDS[number % 3], expected=True) for number in range(6)]
    patches = [
        {"reason": f"Learn {text}.", "edits": [{"op": "append", "path": "SKILL.md", "text": text}]}
        for text in (word, "nothing")
    ]
    evolve("words", cases, runner=knows, proposer=lambda *_: patches, deterministic=True, root=root)


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    disposable = Path(member.name).parts[:1] == ("workspaces",) or member.name.endswith(".lock")
    member.uname = member.gname = ""
    return None if disposable else member


def main() -> None:
    os.environ["LOGNAME"] = "maintainer"
    name = f"format-{len(MIGRATIONS)}"
    with tempfile.TemporaryDirectory() as scratch:
        _fill(Path(scratch))
        held = contents(Path(scratch))
        with tarfile.open(FOLDER / f"{name}.tar.gz", "x:gz") as archive:
            archive.add(scratch, ".", filter=_anonymous)
    (FOLDER / f"{name}.json").write_bytes(to_json(held) + b"\n")


if __name__ == "__main__":
    main()
