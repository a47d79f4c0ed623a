"""Report files: reading every kind, and writing our own.

A report is JSON, JSON Lines, YAML, CSV or XLSX, and is recognised by its keys.

precision  a status, mismatch counts or error sizes for each case, nested in any way; msprobe's table.
           A failed case overrides a summary's PASS, and a case's figures override its own. A summary's FAIL
           over passing cases leaves precision unknown
timing     keys with a unit, such as `median_us`, by implementation and batch; records with `baseline`,
           `candidate` and perhaps a `unit`; the report of `measure`

Total device time is compared where both sides have it, else latency. A "primary" kernel's time counts only
when it is the call's one kernel.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from skillgrow.kit import (
    Cell,
    InputError,
    files_under,
    parse_json,
    read_document,
    read_sheets,
    read_text,
    validate,
    write_atomic,
)
from skillgrow.scenarios.operator_tuning import timing_reports
from skillgrow.scenarios.operator_tuning.comparison import TuningReport
from skillgrow.scenarios.operator_tuning.measured import Measured, PrecisionCase
from skillgrow.scenarios.operator_tuning.pipes import limiting_pipe
from skillgrow.scenarios.operator_tuning.places import Node, walk, words
from skillgrow.scenarios.operator_tuning.precision import Rule, compare_arrays
from skillgrow.scenarios.operator_tuning.precision_reports import precision_cases

_TABLES = {".csv", ".tsv", ".xlsx"}
_DOCUMENTS = {".json", ".jsonl", ".yaml", ".yml"}
_ACTUAL, _EXPECTED = ".actual.npy", ".expected.npy"
_PROFILER_COLUMN = re.compile(r"sub_block_id|task_duration_us|accelerator_core|core_type")
"""A table with one of these lists kernels or cores. Its columns of times are not rival implementations."""
_SUM_ROW = {"total", "sum", "average", "合计", "总计"}
_NUMERAL = re.compile(r"-?\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)


def read_reports(paths: Sequence[Path], rule: Rule = "close") -> Measured:
    """Everything that the files, and the reports in the folders, say about one operator."""
    measured, operators = Measured(), {}
    for file in dict.fromkeys(file for path in paths for file in report_files(path)):
        if file.name.endswith((_ACTUAL, _EXPECTED)):
            measured += Measured(precision=[_compare_files(file, rule)])
        elif file.name.lower().startswith("pipeutilization"):
            measured += _pipes(file)
        else:
            document = _load(file)
            measured += read_report(document, file, rule)
            if isinstance(document, dict) and isinstance(document.get("operator"), str):
                operators[document["operator"].lower()] = file
    if len(operators) > 1:
        raise InputError(
            f"these reports are about different operators ({', '.join(sorted(operators))}).",
            hint="Give the files or the folder of one operator.",
        )
    return measured


def report_files(path: Path) -> Iterator[Path]:
    """A profiler's raw output is large and holds no report, so it is passed over."""
    if not path.is_dir():
        yield path
        return
    for file in sorted(files_under(path)):
        folders = file.relative_to(path).parts[:-1]
        raw = any(name.startswith(("PROF_", ".")) or name.endswith("_ascend_pt") for name in folders)
        is_report = file.suffix.lower() in _TABLES | _DOCUMENTS or file.name.endswith(_EXPECTED)
        if is_report and not raw and file.is_file():
            yield file


def read_report(document: Any, file: Path, rule: Rule = "close") -> Measured:
    if isinstance(document, dict) and {"measured", "comparison"} <= document.keys():
        return validate(Measured, document["measured"], file)
    places = list(walk(document, file))
    records = [index for index, place in enumerate(places) if timing_reports.is_paired(place)]
    if not records:
        return Measured(
            precision=list(precision_cases(places, rule)), timings=list(timing_reports.timings(places))
        )
    pairs, precision, seen = [], [], Counter[object]()
    for start, end in itertools.pairwise([*records, len(places)]):
        place = places[start]
        name = str(place.node.get("name") or "candidate")
        seen[name, str(place.node.get("case"))] += 1
        if (repeat := seen[name, str(place.node.get("case"))]) > 1:
            name += f" ({repeat})"
        pairs.append(timing_reports.pair(place, name))
        inside = [other for other in places[start:end] if other.trail[: len(place.trail)] == place.trail]
        precision += [case.model_copy(update={"variant": name}) for case in precision_cases(inside, rule)]
    return Measured(precision=precision, pairs=pairs)


def write_report(file: Path, measured: Measured, comparison: TuningReport) -> None:
    """The verdict with every sample behind it, so that `read_reports` can decide again."""
    write_atomic(file, to_json({"comparison": comparison, "measured": measured}, indent=2))


def _load(file: Path) -> Any:
    if file.suffix.lower() in _TABLES:
        rows = _rows(file)
        return None if rows and any(map(_PROFILER_COLUMN.fullmatch, rows[0])) else rows
    if file.suffix.lower() == ".jsonl":
        lines = enumerate(read_text(file).split("\n"), 1)
        return [parse_json(line, file, number) for number, line in lines if line.strip()]
    return read_document(file)


def _rows(file: Path) -> list[Node]:
    """A table's rows as mappings. Its header is the first row that is as wide as any."""
    mappings: list[Node] = []
    for sheet in read_sheets(file):
        widths = [sum(cell != "" for cell in row) for row in sheet.rows]
        if any(widths):
            first = next(index for index, width in enumerate(widths) if width >= 0.6 * max(widths))
            header = ["_".join(words(str(cell))) for cell in sheet.rows[first]]
            rows = [
                row for row in sheet.rows[first + 1 :] if any(row) and str(row[0]).lower() not in _SUM_ROW
            ]
            mark = _decimal_mark(rows, file)
            mappings += [
                {k: _value(cell, mark) for k, cell in zip(header, row, strict=False) if k} for row in rows
            ]
    return mappings


def _decimal_mark(rows: Sequence[Sequence[Cell]], file: Path) -> str:
    numerals = [cell for row in rows for cell in row if isinstance(cell, str) and _NUMERAL.fullmatch(cell)]
    sure = Counter(
        found[1] or found[2]
        for cell in numerals
        if (
            found := re.search(
                r"^-?\d+([.,])(?:\d{1,2}|\d{4,})$|(?:^-?0|^-?\d{4,}|[.,]\d{3})([.,])\d+$", cell
            )
        )
    )
    if not sure and (unsure := next((cell for cell in numerals if re.fullmatch(r"\d+,\d{3}", cell)), None)):
        raise InputError(
            f'the comma in "{unsure}" may mark decimals or thousands.',
            file=file,
            hint="Save the table with a decimal point and no thousands separator.",
        )
    return sure.most_common(1)[0][0] if sure else "."


def _value(cell: Cell, mark: str) -> object:
    if isinstance(cell, Decimal):
        return str(cell)
    if _NUMERAL.fullmatch(plain := re.sub(r"(?<=\d)[\s'’](?=\d{3})", "", cell)):
        thousands = re.escape("," if mark == "." else ".")
        return re.sub(rf"{thousands}(?=\d{{3}}(?!\d))", "", plain).replace(mark, ".")
    return cell


def _pipes(file: Path) -> Measured:
    info = next(iter(file.parent.glob("OpBasicInfo*.csv")), None)
    kernel = next((str(row.get("op_name", "")) for row in _rows(info)), "") if info else ""
    pipes = limiting_pipe(_rows(file), file, kernel)
    return Measured(pipes=[pipes] if pipes else [])


def _compare_files(file: Path, rule: Rule) -> PrecisionCase:
    name = file.name.removesuffix(_ACTUAL).removesuffix(_EXPECTED)
    actual, expected = file.with_name(name + _ACTUAL), _array(file.with_name(name + _EXPECTED))
    if not actual.exists():
        return PrecisionCase(name=name, status="failed", detail=f"{actual.name} was not written")
    return compare_arrays(name, _array(actual), expected, rule).model_copy(update={"source": actual.name})


def _array(file: Path) -> NDArray[Any]:
    try:
        return np.asarray(np.load(file, allow_pickle=False))
    except (OSError, ValueError, EOFError) as error:
        raise InputError(
            f"this is not a readable array ({error}).", file=file, hint="Write it with numpy.save."
        ) from error
