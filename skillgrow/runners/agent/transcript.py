"""A person's conversation on disk, one line an entry, so that an interruption loses nothing."""

import os
import re
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from filelock import FileLock, Timeout
from pydantic import ValidationError

from skillgrow.errors import InputError
from skillgrow.records import Record, Trajectory
from skillgrow.runners.agent.conversation import Conversation, Turn
from skillgrow.wording import phrase


class _Head(Record):
    format: Literal[1] = 1
    folder: Path
    started_ns: int


@dataclass(frozen=True)
class Transcript:
    path: Path
    folder: Path
    """Where the agent works."""
    started_ns: int

    @classmethod
    def new(cls, directory: Path, folder: Path) -> Self:
        """Nothing is written until something is said."""
        now = time.time_ns()
        return cls(directory / f"{now:020}-{uuid.uuid4().hex[:6]}.jsonl", folder.resolve(), now)

    @classmethod
    def latest(cls, directory: Path) -> Self:
        path = max((path for path in directory.glob("*.jsonl") if path.stat().st_size), default=None)
        if path is None:
            raise InputError(
                phrase("this skill has no earlier run."), hint=phrase("Start one: skillgrow run SKILL TASK")
            )
        with path.open("rb") as stream, _damage_reported(path):
            head = _Head.model_validate_json(stream.readline())
        return cls(path, head.folder, head.started_ns)

    @contextmanager
    def open(self) -> Iterator[Conversation]:
        """The conversation so far. Whatever is added to it is on disk before the agent goes on."""
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            held = FileLock(self.path.with_suffix(".lock")).acquire(timeout=0)
        except Timeout as error:
            raise InputError(phrase("that run is still going on."), hint=phrase("End it first.")) from error
        with held:
            yield Conversation(self._read(), self._append)

    def inputs(self, trajectory: Trajectory) -> list[Path]:
        """The files in the folder that the run names and that have not changed since it began."""
        texts = [trajectory.task]
        for step in trajectory.steps:
            if isinstance(step.arguments, dict):
                texts += [str(step.arguments.get(key, "")) for key in ("path", "command")]
        words = {word.rstrip(".") for text in texts for word in (text, *re.findall(r"[\w./-]+", text))}
        found = (self.folder / word for word in sorted(words) if os.path.isfile(self.folder / word))  # noqa: PTH113
        return list({path.name: path for path in map(Path.resolve, found) if self._is_input(path)}.values())

    def _is_input(self, path: Path) -> bool:
        """Hidden files are left out, since they hold secrets more often than inputs."""
        return (
            path.is_relative_to(self.folder)
            and not any(part.startswith(".") for part in path.relative_to(self.folder).parts)
            and path.stat().st_mtime_ns <= self.started_ns
        )

    def _read(self) -> list[Turn]:
        if not self.path.exists():
            return []
        data = self.path.read_bytes()
        *lines, torn = data.split(b"\n")
        if torn:
            os.truncate(self.path, len(data) - len(torn))
        with _damage_reported(self.path):
            return [Turn.model_validate_json(line) for line in lines[1:]]

    def _append(self, entry: Turn) -> None:
        with self.path.open("ab") as stream:
            head = [] if stream.tell() else [_Head(folder=self.folder, started_ns=self.started_ns)]
            stream.write("".join(f"{record.model_dump_json()}\n" for record in [*head, entry]).encode())
            stream.flush()
            os.fsync(stream.fileno())


@contextmanager
def _damage_reported(path: Path) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise InputError(
            phrase("this record of a run is damaged, or a newer SkillGrow wrote it."),
            file=path,
            hint=phrase("Start a new run."),
        ) from error
