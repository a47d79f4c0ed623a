"""Draft cases on disk: one YAML file each, which is not run while it says `draft: true`."""

import io
import json
import re
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from skillgrow.cases import load_cases
from skillgrow.cases.trace_files import files_of
from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.files.validation import validate
from skillgrow.files.writing import write_atomic
from skillgrow.records import Case, Trajectory
from skillgrow.wording import joined, phrase

MODEL_DRAFTED = "model-drafted"
"""The tag of a case that a model wrote. It stays after the case is confirmed."""

_HEADER = "# A draft: it is not run until you confirm it with `skillgrow cases confirm`.\n"
_FROM_A_TRACE = "# The files and checks are guesses from the trace. Keep, correct or delete them.\n"
_FROM_A_MODEL = "# A model wrote it. Correct it, or delete this file.\n"
_NOT_IN_A_COMMENT = re.compile("[\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_GRADED_BY = ("expected", "checks", "should_trigger", "expect_error")


def draft_path(folder: Path, case_id: str) -> Path:
    return folder / f"{re.sub(r'[^0-9A-Za-z_一-鿿-]+', '-', case_id)}.yaml"


def draft_files(folder: Path) -> list[Path]:
    """Those that are drafts of one case each. They are not parsed, so a broken one is among them."""
    marked = re.compile(rb"^draft: *true", re.M | re.I)
    return [path for path in sorted(folder.glob("[!.]*.yaml")) if marked.search(path.read_bytes())]


def write_draft(trace: Trajectory, folder: Path, files: Sequence[Path] | None = None) -> Path:
    """Write a draft into a skill's case folder. A file that is already there is left as it is.

    Without `files`, the task's input files are guessed from the steps.
    """
    path = draft_path(folder, trace.id)
    if path.exists():
        return path
    inputs, outputs = files_of(trace)
    case: dict[str, Any] = {"id": path.stem, "draft": True, "trace": trace.id}
    if trace.task_id:
        case["group"] = trace.task_id
    case["input"] = trace.task or None
    guessed = [f".inputs/{path.stem}/{name}" for name in inputs]
    case["files"] = guessed if files is None else _copy_inputs(_distinct(files, path), path)
    case["checks"] = [{"file_exists": name} for name in outputs] + [
        {"rubric": f"The output does not have this fault: {said}"} for said in trace.feedback
    ]
    later = [step.text for step in trace.steps if step.kind == "user" and step.text != trace.task]
    notes = "".join(
        f"# The user went on: {json.dumps(text[:200], ensure_ascii=False)}\n" for text in later[:5]
    )
    write_atomic(path, _HEADER + _FROM_A_TRACE + _NOT_IN_A_COMMENT.sub(" ", notes) + _as_yaml(case))
    return path


def write_suggestion(path: Path, fields: Mapping[str, Any], inputs: Mapping[str, str]) -> None:
    """Write a model's draft, and the texts of its input files by their bare names."""
    files = {f".inputs/{path.stem}/{name}": text for name, text in inputs.items()}
    for name, text in files.items():
        write_atomic(path.parent / name, text)
    case = {"id": path.stem, "draft": True, **fields, "files": list(files)}
    write_atomic(path, _HEADER + _FROM_A_MODEL + _as_yaml(_without_blanks(case)))


def read_draft(path: Path) -> Case:
    """As it is written, with its files' paths relative to its own."""
    return validate(Case, _read(path), path)


def lacking(path: Path) -> list[str]:
    """What a person must still supply before a draft can be confirmed."""
    return list(_gaps(_read(path), path.parent))


def confirm(
    path: Path,
    vet: Callable[[Case], None],
    *,
    input: JsonValue = None,
    expected: JsonValue = None,
    checks: Sequence[JsonValue] | None = None,
    files: Sequence[Path] | None = None,
) -> Case:
    """Make a draft count, unless `vet` raises. What is given replaces what the draft suggests."""
    given = {"input": input, "expected": expected, "checks": None if checks is None else list(checks)}
    data = _read(path) | _stated(given)
    data.pop("draft", None)
    data["expected"] = _answer(data.get("expected"))
    if files is not None:
        data["files"] = [str(file.absolute()) for file in _distinct(files, path)]
    if gaps := list(_gaps(data, path.parent)):
        raise InputError(
            phrase("the draft still lacks {what}.", what=joined(gaps, "; ")),
            file=path,
            hint="Edit the file, or pass --input, --expected, --contains or --file.",
        )
    vet(_loaded(data, path))
    if files is not None:
        data["files"] = _copy_inputs(files, path)
    write_atomic(path, _as_yaml(_without_blanks(data)))
    return read_draft(path)


def reopen(path: Path) -> None:
    """Make a case a draft again."""
    data = _read(path)
    write_atomic(path, _HEADER + _as_yaml({"id": data["id"]} | data | {"draft": True}))


def _loaded(data: dict[str, Any], path: Path) -> Case:
    """The case as a run would read it, from a hidden copy beside the draft."""
    trial = path.with_name(f".{path.name}")
    write_atomic(trial, _as_yaml(_without_blanks(data)))
    try:
        found = load_cases(trial)
    finally:
        trial.unlink()
    if found.unreadable:
        raise InputError(found.unreadable[0].message.replace(trial.name, path.name))
    return found.cases[0]


def _answer(typed: JsonValue) -> JsonValue:
    """An answer that is JSON is kept as data, so that spacing and the order of keys do not count."""
    if not isinstance(typed, str):
        return typed
    try:
        data: JsonValue = json.loads(typed)
        json.dumps(data, allow_nan=False)
    except (ValueError, RecursionError):
        return typed
    return typed if data is None or isinstance(data, str) else data


def _read(path: Path) -> dict[str, Any]:
    data = read_document(path)
    if not isinstance(data, dict) or "cases" in data:
        raise InputError(
            phrase("this file does not hold exactly one case, so it cannot be confirmed as a draft."),
            file=path,
            hint="Remove `draft: true` from its cases by hand.",
        )
    return {"id": path.stem} | _stated(data)


def _stated(data: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in data.items() if value is not None}


def _without_blanks(data: Mapping[str, Any]) -> dict[str, Any]:
    """An empty list is kept only as the expected answer."""
    return {key: value for key, value in _stated(data).items() if value != [] or key == "expected"}


def _gaps(data: dict[str, Any], folder: Path) -> Iterator[str]:
    if data.get("input") in (None, ""):
        yield phrase("the prompt, which the trace does not record")
    if not _without_blanks(data).keys() & _GRADED_BY:
        yield phrase("an expected answer or a check")
    listed = data.get("files", [])
    names = map(str, listed if isinstance(listed, list) else [listed])
    if absent := [Path(name).name for name in names if not (folder / name).exists()]:
        yield phrase("the input files {names}", names=", ".join(absent))


def _distinct(files: Sequence[Path], case_file: Path) -> Sequence[Path]:
    if len({file.name for file in files}) < len(files):
        raise InputError(phrase("two input files have the same name."), file=case_file, hint="Rename one.")
    return files


def _copy_inputs(files: Sequence[Path], case_file: Path) -> list[str]:
    """The folder is hidden, so that an input in JSON or YAML is never taken for a case."""
    names = [f".inputs/{case_file.stem}/{file.name}" for file in files]
    for file, name in zip(files, names, strict=True):
        target = case_file.parent / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if file.is_dir() and file.resolve() != target.resolve():
            shutil.copytree(file, target, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".inputs"))
        elif file.resolve() != target.resolve():
            shutil.copyfile(file, target)
    return names


def _as_yaml(case: dict[str, Any]) -> str:
    from ruamel.yaml import YAML
    from ruamel.yaml.scalarstring import LiteralScalarString

    prompt = case.get("input")
    if isinstance(prompt, str) and "\n" in prompt.strip() and prompt.replace("\n", "").isprintable():
        case = case | {"input": LiteralScalarString(prompt)}
    writer, stream = YAML(), io.StringIO()
    writer.width = 4096
    writer.dump(case, stream)
    return stream.getvalue()
