"""Collected files, kept for as long as they and the way they were made stay the same."""

from collections.abc import Collection, Sequence
from pathlib import Path

from pydantic import Field

from skillgrow.files.documents import read_document
from skillgrow.files.hashing import digest, file_digest
from skillgrow.files.validation import validate
from skillgrow.files.writing import write_atomic
from skillgrow.records import Record


class _Made(Record):
    recipe: str
    sha256: str


class _Ledger(Record):
    files: dict[str, _Made] = Field(default_factory=dict)


class Artifacts:
    """The ledger of a run's folder. A recipe is any JSON-like value that says how files are made."""

    def __init__(self, folder: Path, redo: Collection[str] = ()) -> None:
        """`redo` names files that must be made again whatever their state."""
        self._folder = folder
        self._path = folder / "artifacts.json"
        self._redo = set(redo)
        data = read_document(self._path) if self._path.is_file() else {}
        self._made = dict(validate(_Ledger, data, self._path).files)

    def match(self, names: Sequence[str], recipe: object) -> bool:
        """Whether all of these files were made by this recipe, and have not changed since."""
        return all(
            name not in self._redo
            and (self._folder / name).is_file()
            and self._made.get(name) == self._entry(name, recipe)
            for name in names
        )

    def foreign(self, names: Sequence[str]) -> list[str]:
        """Those that someone else wrote or changed, and that a collector must therefore not overwrite."""
        present = [name for name in names if (self._folder / name).is_file()]
        return [
            n for n in present if n not in self._made or self._made[n].sha256 != file_digest(self._folder / n)
        ]

    def save(self, contents: dict[str, str], recipe: object) -> None:
        """Empty content means that the file could not be made: an older one must not stand in for it."""
        for name, text in contents.items():
            if text:
                write_atomic(self._folder / name, text)
                self._made[name] = self._entry(name, recipe)
            else:
                (self._folder / name).unlink(missing_ok=True)
                self._made.pop(name, None)
            self._redo.discard(name)
        write_atomic(self._path, _Ledger(files=self._made).model_dump_json(indent=2))

    def _entry(self, name: str, recipe: object) -> _Made:
        return _Made(recipe=digest(recipe), sha256=file_digest(self._folder / name))
