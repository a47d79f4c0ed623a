"""Kernel times in the CSV listings of nsys and ncu, and in Ascend's op_statistic.csv.

The tools print log lines, other reports and the program's own output around a listing, so its header is
looked for line by line.
"""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from skillgrow.kit import InputError
from skillgrow.scenarios.ascend_profile.streams import open_text
from skillgrow.scenarios.ascend_profile.tables import split_heading

Kind = Literal["op_statistic", "nsys summary", "nsys trace", "ncu", "ncu raw"]
KINDS: tuple[Kind, ...] = get_args(Kind)
"""Where one run has several, the earliest is read."""

_RAW_TIME = "gputimedurationsum"
_SIGNATURES: tuple[tuple[Kind, set[str]], ...] = (
    ("op_statistic", {"optype", "count", "totaltime"}),
    ("nsys summary", {"totaltime", "instances", "name"}),
    ("nsys summary", {"totaltime", "instances", "category", "operation"}),
    ("nsys trace", {"start", "duration", "corrid", "name"}),
    ("ncu", {"kernelname", "metricname", "metricunit", "metricvalue"}),
    ("ncu raw", {"kernelname", _RAW_TIME}),
)
_HEADER_WORDS = re.compile(r"total time|corrid|kernel name", re.IGNORECASE)
_NCU_TIMES = ("Duration", "gpu__time_duration.sum")
_NCU_UNITS = {"ns": 1e-3, "us": 1.0, "ms": 1e3, "s": 1e6}
_NEXT_REPORT = re.compile(r"Processing \[|\s*\*\* |\[\d+/\d+\] ")
_LONGEST_LINE = 1 << 17


class Listed(NamedTuple):
    """One launch, or the sum of a kernel's launches."""

    name: str
    core: str
    calls: int
    duration: float
    longest: float


@dataclass(frozen=True)
class Listing:
    file: Path
    kind: Kind
    delimiter: str
    line: int
    """The header's, counted from 1."""
    header: list[str]

    def rows(self) -> Iterator[Listed]:
        records = self._records()
        if self.kind == "ncu":
            return self._metrics(records)
        return self._raw_metrics(records) if self.kind == "ncu raw" else self._kernels(records)

    def _records(self) -> Iterator[tuple[int, dict[str, str]]]:
        keys = [split_heading(cell)[0] for cell in self.header]
        width = max(index for index, key in enumerate(keys, 1) if key)
        with open_text(self.file) as stream:
            for number, line in enumerate(stream, 1):
                if number <= self.line:
                    continue
                cells = _cells(line, self.delimiter)
                if cells == self.header:
                    continue
                if _NEXT_REPORT.match(line) or (len(cells) > 3 and "Total Time" in line):
                    return
                if not any(cells[1:]) or cells[0].lower() in ("total", "sum", "合计", "总计"):
                    continue
                if len(cells) < width and not self.kind.startswith("ncu"):
                    raise self._bad(number, "the row lacks a cell")
                yield number, dict(zip(keys, cells, strict=False))

    def _kernels(self, records: Iterable[tuple[int, dict[str, str]]]) -> Iterator[Listed]:
        units = dict(map(split_heading, self.header))
        time = "duration" if self.kind == "nsys trace" else "totaltime"
        for line, row in records:
            name = row.get("optype") or row.get("name") or row.get("operation", "")
            if not name or name.startswith("[CUDA mem"):
                continue
            duration = self._number(row[time], units[time], line)
            calls = int(self._number(row.get("count") or row.get("instances") or "1", None, line))
            most = next((key for key in ("max", "maximum", "maxtime") if row.get(key)), None)
            longest = duration / (calls or 1)
            if most:
                longest = self._number(row[most], units[time if most == "maximum" else most], line)
            core = row.get("coretype", "") if self.kind == "op_statistic" else "GPU"
            yield Listed(name, core, calls, duration, longest)

    def _metrics(self, records: Iterable[tuple[int, dict[str, str]]]) -> Iterator[Listed]:
        """A launch has a row for each metric, and may have its time under both names."""
        last = None
        for line, row in records:
            launch = row.get("processid"), row.get("id", line)
            if row.get("metricname") in _NCU_TIMES and launch != last:
                last, unit = launch, self._ncu_unit(row.get("metricunit", ""), line)
                duration = self._number(row.get("metricvalue", ""), unit, line)
                yield Listed(row["kernelname"], "GPU", 1, duration, duration)

    def _raw_metrics(self, records: Iterable[tuple[int, dict[str, str]]]) -> Iterator[Listed]:
        """`--page raw` has a row for each launch, under a row of units."""
        unit = ""
        for line, row in records:
            if _RAW_TIME in row and not row.get("kernelname"):
                unit = row[_RAW_TIME]
            elif _RAW_TIME in row:
                duration = self._number(row[_RAW_TIME], self._ncu_unit(unit, line), line)
                yield Listed(row["kernelname"], "GPU", 1, duration, duration)

    def _ncu_unit(self, unit: str, line: int) -> float:
        if (short := unit.replace("second", "s")) not in _NCU_UNITS:
            raise self._bad(line, f'"{unit}" is not a unit of time')
        return _NCU_UNITS[short]

    def _number(self, cell: str, unit: float | None, line: int) -> float:
        """Microseconds, or a count where there is no unit. ncu groups digits as the user's locale does.

        Counts and nanoseconds are whole, so there a mark before three digits groups them.
        """
        text = re.sub(r"[\s'’]", "", cell)
        grouping = "[.,]" if unit in (None, _NCU_UNITS["ns"]) else "," if self.delimiter == "," else None
        if grouping and re.fullmatch(rf"[1-9]\d{{0,2}}({grouping})\d{{3}}(\1\d{{3}})*", text):
            text = re.sub("[.,]", "", text)
        text = re.sub(r"[.,](?=.*[.,])", "", text).replace(",", ".")
        if not re.fullmatch(r"\d+\.?\d*([eE][-+]?\d{1,2})?", text):
            raise self._bad(line, f'"{cell}" is not a {"time" if unit else "count"}')
        return float(text) * (unit or 1)

    def _bad(self, line: int, cause: str) -> InputError:
        hint = "Mend or remove that line, or export the profile again."
        return InputError(f"{cause}.", file=self.file, place=f"line {line}", hint=hint)


def find_listing(file: Path, lines: Iterable[str]) -> Listing | None:
    found: dict[Kind, Listing] = {}
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t" if _HEADER_WORDS.search(line) else "":
            header = _cells(line, delimiter)
            keys = {split_heading(cell)[0] for cell in header}
            for kind in (kind for kind, signature in _SIGNATURES if signature <= keys):
                found.setdefault(kind, Listing(file, kind, delimiter, number, header))
    return next((found[kind] for kind in KINDS if kind in found), None)


def _cells(line: str, delimiter: str) -> list[str]:
    row = next(csv.reader([line[:_LONGEST_LINE]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in row]
