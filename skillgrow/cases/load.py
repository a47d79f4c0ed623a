"""Cases from YAML, JSON, JSON Lines, a table, or a skill's evals/evals.json."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from skillgrow.errors import InputError
from skillgrow.files.documents import parse_json, read_document
from skillgrow.files.tables import read_sheets
from skillgrow.files.text import read_text
from skillgrow.files.validation import validate
from skillgrow.records import Case, CaseSet, Expectation, Unreadable

_DOCUMENTS = (".yaml", ".yml", ".json", ".jsonl")
_TABLES = (".csv", ".tsv", ".xlsx")
_CASE_KEYS = {"input", "files", "expected", "checks", "expectations", "should_trigger"}

_Item = tuple[str, Any]
"""Where a case is in its file, and its data or the error met in reading it."""


def load_cases(path: Path) -> CaseSet:
    """Read a file, or the case files under a folder. A bad case is set aside and the rest are read."""
    if not path.exists():
        raise InputError("there are no cases here.", file=path, hint="Add case files, or pass --cases PATH.")
    loaded = {file: list(_read_file(file)) for file in _case_files(path)}
    inputs = {f for found in loaded.values() for c in found if isinstance(c, Case) for f in c.files}
    cases: dict[str, Case] = {}
    unreadable: list[Unreadable] = []
    for file, found in loaded.items():
        if inputs & {file.resolve(), *file.resolve().parents}:
            continue
        for case in found:
            if isinstance(case, Unreadable):
                unreadable.append(case)
            elif case.id in cases:
                error = InputError(f'the id "{case.id}" is used twice.', file=file, hint="Rename one.")
                unreadable.append(Unreadable(id=f"{case.id} ({file.name})", message=str(error)))
            else:
                cases[case.id] = case
    return CaseSet(cases=tuple(cases.values()), unreadable=tuple(unreadable))


def _case_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        and not file.name.endswith((".splits.json", ".corrections.yaml"))
        and file.is_file()
    ]
    return [f for f in files if f.suffix.lower() in _DOCUMENTS + (_TABLES if f.parent == path else ())]


def _read_file(file: Path) -> Iterator[Case | Unreadable]:
    try:
        items, base = _items(file)
    except InputError as error:
        yield Unreadable(id=file.name, message=str(error))
        return
    for number, (place, data) in enumerate(items, 1):
        fallback = file.stem if not place else f"{file.stem}-{number}"
        try:
            if isinstance(data, InputError):
                raise data
            yield _case(data, fallback, base, file, place)
        except InputError as error:
            name = data.get("id", fallback) if isinstance(data, dict) else fallback
            yield Unreadable(id=str(name), message=str(error))


def _items(file: Path) -> tuple[list[_Item], Path]:
    """A file's cases, and the folder that their paths are relative to."""
    if file.suffix.lower() == ".jsonl":
        return list(_json_lines(file)), file.parent
    if file.suffix.lower() in _TABLES:
        return list(_table_rows(file)), file.parent
    data, base = read_document(file), file.parent
    if isinstance(data, dict) and isinstance(data.get("evals"), list):
        data = [_from_eval(item) for item in data["evals"]]
        base = base.parent if base.name == "evals" else base
    elif isinstance(data, dict) and "cases" in data:
        data = data["cases"]
    if isinstance(data, list):
        return [(f"case {number}", item) for number, item in enumerate(data, 1)], base
    return [("", data)], base


def _json_lines(file: Path) -> Iterator[_Item]:
    for number, line in enumerate(read_text(file).split("\n"), 1):
        try:
            if line.strip():
                yield f"line {number}", parse_json(line, file, number)
        except InputError as error:
            yield f"line {number}", error


def _table_rows(file: Path) -> Iterator[_Item]:
    header: list[str] = []
    for number, row in enumerate(read_sheets(file)[0].rows, 1):
        cells = [str(cell) for cell in row]
        if not header:
            names = [cell.lower().replace(" ", "_") for cell in cells]
            header = _without_remarks(names) if "input" in names else []
        elif any(cells[len(header) :]):
            hint = "Put quotes round text that holds the delimiter."
            yield (
                f"row {number}",
                InputError("it has too many cells.", file=file, place=f"row {number}", hint=hint),
            )
        elif any(cells):
            data = {key: cell for key, cell in zip(header, cells, strict=False) if key and cell}
            yield f"row {number}", data if _CASE_KEYS & data.keys() else None  # Such as a footer.
    if not header:
        raise InputError(
            'no column is headed "input".', file=file, hint="Use the columns id, input, expected."
        )


def _without_remarks(names: list[str]) -> list[str]:
    """Columns of the user's own are passed over, unless one may be a misspelt key or hold the answers."""
    if not {"expected", "checks", "expectations", "should_trigger"} & set(names):
        return names
    return [
        name if get_close_matches(name, [*Case.model_fields, *_CASE_KEYS], cutoff=0.8) else ""
        for name in names
    ]


def _from_eval(item: Any) -> Any:
    """An entry of evals.json. Its expected output is a description, so it is graded as a rubric."""
    if not isinstance(item, dict):
        return item
    stated = item.get("expectations") or item.get("assertions") or [item.get("expected_output")]
    texts = [s.get("text") or s.get("description") if isinstance(s, dict) else s for s in stated]
    case = {
        "input": item.get("prompt"),
        "files": item.get("files") or [],
        "checks": list(filter(None, texts)),
    }
    return case | {key: item[key] for key in ("id", "should_trigger") if key in item}


def _case(data: Any, fallback_id: str, base: Path, file: Path, place: str) -> Case:
    if not isinstance(data, dict) or not (_CASE_KEYS & data.keys() or "id" in data):
        raise InputError(
            "this is not a case.", file=file, place=place, hint="Give it an input, and expected or checks."
        )
    data = {"id": fallback_id} | data
    if "expectations" in data and "checks" not in data:
        data["checks"] = data.pop("expectations")
    for key in ("files", "companions", "tags", "checks"):
        if isinstance(data.get(key), str | dict):
            data[key] = [data[key]]
    case = validate(Case, data, file, place)
    for expectation in case.checks:
        try:
            _compile(expectation)
        except InputError as error:
            raise InputError(str(error), file=file, place=place) from error
    paths = {key: tuple((base / p).resolve() for p in getattr(case, key)) for key in ("files", "companions")}
    for path in (*paths["files"], *paths["companions"]):
        if not path.exists() and not case.draft:
            raise InputError(
                f'"{path.name}" is not in {path.parent}.',
                file=file,
                place=place,
                hint="Paths are relative to the case file.",
            )
    return case.model_copy(update=paths)


def _compile(expectation: Expectation) -> None:
    """Refuse a bad pattern, schema or path now, while the message can still name its file."""
    if expectation.type == "regex":
        from skillgrow.files.patterns import compile_pattern

        compile_pattern(str(expectation.value))
    if expectation.type == "json_schema":
        from skillgrow.files.schemas import check_schema

        check_schema(expectation.value)
    if path := expectation.json_path:
        import jsonpath

        try:
            jsonpath.compile(path)
        except jsonpath.JSONPathError as error:
            raise InputError(
                f'"{path}" is not a JSONPath ({error.message}).', hint="Write it as $.a.b."
            ) from error
