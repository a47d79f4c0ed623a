"""From a failed trace to a draft case, and from a draft to a case that counts."""

import io
import json
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from pydantic import JsonValue

from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.files.validation import validate
from skillgrow.files.writing import write_atomic
from skillgrow.records import Case, Step, Trajectory

_MOST_FILES = 10
_FILE = re.compile(
    r"(?<![\w./~%$*{}:-])[~\w./-]*\w\.(?:csv|tsv|xlsx?|docx?|pptx?|pdf|jsonl?|ya?ml|toml|xml|txt|md|html|db"
    r"|sqlite|parquet|nc|nml|png|jpe?g|mp[34]|wav|zip|py|[jt]s|log)(?![\w/])",
    re.A,
)
_WRITERS = re.compile("write|create|file_change|patch", re.I)
_WRITTEN = re.compile(r"""(?:(?<![<=>-])>|-o|--out\w*|Add File:|save\(|to_csv\(|to_excel\()[ ="']*$""")
_LISTS_FOLDER = re.compile(r"""\bls(?: -\w+)*["']""")
_NOT_THE_TASKS = re.compile(r"skills/|^scripts/|(?:SKILL|AGENTS|CLAUDE)\.md")
_HEADER = """\
# A draft: it is not run until you confirm it with `skillgrow traces confirm`.
# The files and checks are guesses from the trace. Keep, correct or delete them.
"""


def draft_path(folder: Path, case_id: str) -> Path:
    return folder / f"{re.sub(r'[^0-9A-Za-z_一-鿿-]+', '-', case_id)}.yaml"


def write_draft(trace: Trajectory, folder: Path, files: Sequence[Path] | None = None) -> Path:
    """Write a draft into a skill's case folder. A file that is already there is left as it is.

    Without `files`, the task's input files are guessed from the steps.
    """
    path = draft_path(folder, trace.id)
    if path.exists():
        return path
    inputs, outputs = _files_of(trace)
    case: dict[str, Any] = {"id": path.stem, "draft": True, "trace": trace.id}
    if trace.task_id:
        case["group"] = trace.task_id
    case["input"] = trace.task or None
    guessed = [f".inputs/{path.stem}/{name}" for name in inputs]
    case["files"] = guessed if files is None else _copy_inputs(files, path)
    case["checks"] = [{"file_exists": name} for name in outputs] + [
        {"rubric": f"The output does not have this fault: {said}"} for said in trace.feedback
    ]
    later = [step.text for step in trace.steps if step.kind == "user" and step.text != trace.task]
    notes = "".join(
        f"# The user went on: {json.dumps(text[:200], ensure_ascii=False)}\n" for text in later[:5]
    )
    write_atomic(path, _HEADER + re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", " ", notes) + _as_yaml(case))
    return path


def lacking(path: Path) -> list[str]:
    """What a person must still supply before a draft can be confirmed."""
    return list(_gaps(_read(path), path.parent))


def confirm(
    path: Path,
    *,
    input: JsonValue = None,
    expected: JsonValue = None,
    checks: Sequence[JsonValue] | None = None,
    files: Sequence[Path] | None = None,
) -> Case:
    """Make a draft count. What is given replaces what the draft suggests, and files are copied beside it."""
    given = {"input": input, "expected": expected, "checks": None if checks is None else list(checks)}
    data = _read(path) | {key: value for key, value in given.items() if value is not None}
    data.pop("draft", None)
    if files is not None:
        data["files"] = [str(file.absolute()) for file in files]
    validate(Case, data, path)
    if gaps := list(_gaps(data, path.parent)):
        raise InputError(
            f"the draft still lacks {'; '.join(gaps)}.",
            file=path,
            hint="Edit the file, or pass --input, --expected, --contains or --file.",
        )
    if files is not None:
        data["files"] = _copy_inputs(files, path)
    write_atomic(path, _as_yaml({key: value for key, value in data.items() if value not in (None, [])}))
    return validate(Case, data, path)


def _read(path: Path) -> dict[str, Any]:
    data = read_document(path)
    if not isinstance(data, dict):
        raise InputError("this is not one case.", file=path, hint="Name a file that `traces draft` wrote.")
    return {"id": path.stem} | {key: value for key, value in data.items() if value is not None}


def _gaps(data: dict[str, Any], folder: Path) -> Iterator[str]:
    if data.get("input") in (None, ""):
        yield "the prompt, which the trace does not record"
    if not any(
        data.get(key) not in (None, []) for key in ("expected", "checks", "should_trigger", "expect_error")
    ):
        yield "an expected answer or a check"
    if absent := [
        Path(str(name)).name for name in data.get("files", ()) if not (folder / str(name)).exists()
    ]:
        yield f"the input files {', '.join(absent)}"


def _copy_inputs(files: Sequence[Path], case_file: Path) -> list[str]:
    """The folder is hidden, so that an input in JSON or YAML is never taken for a case."""
    if len({file.name for file in files}) < len(files):
        raise InputError("two input files have the same name.", file=case_file, hint="Rename one.")
    names = [f".inputs/{case_file.stem}/{file.name}" for file in files]
    for file, name in zip(files, names, strict=True):
        target = case_file.parent / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if file.is_dir() and file.resolve() != target.resolve():
            shutil.copytree(file, target, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".inputs"))
        elif file.resolve() != target.resolve():
            shutil.copyfile(file, target)
    return names


def _files_of(trace: Trajectory) -> tuple[list[str], list[str]]:
    """The names of the files that the agent read before it wrote them, and of the results that it wrote."""
    written: dict[str, bool] = {}
    listing = ""
    for step in trace.steps:
        if step.kind != "tool" or step.failed:
            continue
        for name, is_written in _mentions(step):
            # What the task names, and a listing of the folder did not show, was still to be made.
            is_new = bool(listing) and name in trace.task and name not in listing
            written.setdefault(name, is_written or is_new)
        if _LISTS_FOLDER.search(str(step.arguments)):
            listing += step.text
    outputs = [name for name in written if written[name] and (name in trace.task or not name.endswith(".py"))]
    return [name for name in written if not written[name]][:_MOST_FILES], outputs[:_MOST_FILES]


def _mentions(step: Step) -> Iterator[tuple[str, bool]]:
    arguments = step.arguments if isinstance(step.arguments, dict) else {"input": step.arguments}
    for key, value in arguments.items():
        text = str(value) if key != "description" else ""
        is_target = bool(_WRITERS.search(step.tool or "")) and key in ("path", "file_path", "changes")
        for match in _FILE.finditer(text):
            before, after = (
                text[max(match.start() - 16, 0) : match.start()],
                text[match.end() : match.end() + 6],
            )
            if not _NOT_THE_TASKS.search(match[0]):
                is_written = is_target or _WRITTEN.search(before) or re.match(r"""["'], ?["']w""", after)
                yield PurePosixPath(match[0]).name, bool(is_written)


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
