"""Laying a case's fixtures out on disk, so that a runner is given them as ordinary input files."""

import shutil
import tempfile
from pathlib import Path

from skillgrow.errors import InputError
from skillgrow.files.folders import files_under
from skillgrow.files.hashing import digest, file_digest
from skillgrow.records import Case
from skillgrow.records.case import Fixture
from skillgrow.wording import phrase


def laid_out(case: Case, cache: Path) -> Case:
    """The case with its fixtures among its files. They are kept under `cache`, named by their content."""
    if not case.fixtures:
        return case
    try:
        contents = {
            path: content for fixture in case.fixtures for path, content in _contents(fixture).items()
        }
        named = {
            str(path): file_digest(c) if isinstance(c, Path) else digest(c) for path, c in contents.items()
        }
        folder = cache / digest(named)[:24]
        if not all((folder / path).is_file() for path in contents) or not folder.is_dir():
            _write(contents, folder)
    except OSError as error:
        cause = phrase("its input files cannot be copied ({cause}).", cause=error)
        raise InputError(cause, file=phrase('case "{id}"', id=case.id)) from error
    return case.model_copy(update={"files": (*case.files, *sorted(folder.iterdir())), "fixtures": ()})


def _contents(fixture: Fixture) -> dict[Path, Path | str]:
    """For each file to make, the file to copy or the text to write."""
    source, target = fixture.source, Path(fixture.path)
    if source and source.is_dir():
        files = filter(Path.is_file, files_under(source, once=False))
        return {target / path.relative_to(source): path for path in files}
    return {target: source or fixture.content}


def _write(contents: dict[Path, Path | str], folder: Path) -> None:
    """Each file appears whole, so another run that lays out the same fixtures is not disturbed."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        copy = Path(scratch, "copy")
        for path, content in contents.items():
            if isinstance(content, Path):
                shutil.copyfile(content, copy)
            else:
                copy.write_bytes(content.encode())
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            copy.replace(folder / path)
