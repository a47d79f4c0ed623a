"""Teaching by pointing: a person names a figure in a document, and it becomes that document's truth."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from skillgrow.errors import InputError
from skillgrow.files.folders import files_under
from skillgrow.files.writing import write_atomic
from skillgrow.project.project import Subject
from skillgrow.protocols import Teacher
from skillgrow.records import Figure, Reading
from skillgrow.wording import phrase


@dataclass(frozen=True)
class Classroom:
    """The documents in a skill's folder of cases, and the truth that people give them."""

    subject: Subject
    teacher: Teacher

    def documents(self) -> list[str]:
        """By their paths within the folder of cases."""
        folder, suffixes = self.subject.cases_path, self.teacher.suffixes
        paths = (path for path in files_under(folder, [".*"]) if path.suffix.lower() in suffixes)
        return sorted(path.relative_to(folder).as_posix() for path in paths)

    def add(self, file_name: str, content: bytes) -> str:
        """Copy a document into the folder of cases, unless it is there already. Returns its name there."""
        folder = self.subject.cases_path
        name = PureWindowsPath(file_name).name.lstrip(".")  # This class splits at both kinds of slash.
        if Path(name).suffix.lower() not in self.teacher.suffixes:
            kinds = ", ".join(self.teacher.suffixes)
            raise InputError(phrase("this skill reads only {kinds} files.", kinds=kinds), file=name)
        if folder.is_file():
            raise InputError(
                phrase("the cases are one file, so no document can be added."),
                file=folder,
                hint=phrase("Set `cases` in skillgrow.toml to the folder that holds it."),
            )
        with self.subject.store.lock(f"teaching {self.subject.name}"):
            if same := self._holding(content):
                return same
            if (folder / name).exists():
                raise InputError(
                    phrase("the cases already hold another document of this name."),
                    file=name,
                    hint=phrase("Rename yours, and add it again."),
                )
            self._check_readable(name, content)
            write_atomic(folder / name, content)
        return name

    def path(self, document: str) -> Path:
        return self.subject.cases_path / document

    def read(self, document: str) -> Reading:
        """What the live skill finds in it."""
        return self.teacher.read(self.subject.folder, self.path(document))

    def truth(self, document: str) -> Sequence[tuple[str, str, str]]:
        """The name, period and value of each figure that it is expected to give."""
        return self.teacher.truth(self.subject.cases_path, self.path(document))

    def teach(self, document: str, figures: Sequence[Figure]) -> None:
        for figure in figures:
            if not figure.name.strip():
                raise InputError(phrase("the figure has no name."), hint=phrase("Choose or type one."))
            if not figure.period.strip():
                raise InputError(phrase("the figure has no period."), hint=phrase("Give its year or date."))
        with self.subject.store.lock(f"teaching {self.subject.name}"):
            self.teacher.teach(self.subject.cases_path, self.path(document), figures)

    def forget(self, document: str, name: str, period: str) -> None:
        with self.subject.store.lock(f"teaching {self.subject.name}"):
            self.teacher.forget(self.subject.cases_path, self.path(document), name, period)

    def _holding(self, content: bytes) -> str | None:
        for name in self.documents():
            path = self.path(name)
            if path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content:
                return name
        return None

    def _check_readable(self, name: str, content: bytes) -> None:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, name).write_bytes(content)
            self.teacher.read(self.subject.folder, Path(folder, name))


def teacher_of(subject: Subject) -> Teacher | None:
    return subject.scenario.teacher() if subject.scenario else None


def open_classroom(subject: Subject) -> Classroom:
    if teacher := teacher_of(subject):
        return Classroom(subject, teacher)
    raise InputError(
        phrase(
            "{skill} does not read figures from documents, so it cannot be taught this way.",
            skill=subject.name,
        ),
        hint=phrase("Write its cases as files instead."),
    )


def same_row(reading: Reading, figure: Figure) -> list[Figure]:
    """The other periods' figures in a figure's row."""
    middle = (figure.box[1] + figure.box[3]) / 2
    others: dict[str, list[Figure]] = {}
    for other in reading.figures:
        beside = (other.page, other.label) == (figure.page, figure.label) and other.box[
            1
        ] < middle < other.box[3]
        if beside and other.period not in ("", figure.period):
            others.setdefault(other.period, []).append(other)
    # Of two figures for one period, such as a group's and its parent's, neither is assumed.
    return [figures[0] for figures in others.values() if len(figures) == 1]
