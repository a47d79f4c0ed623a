"""The profiler's tables: columns found by the rules' headings, and rows streamed in bounded memory."""

import csv
import io
import itertools
import re
import warnings
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from skillgrow.kit import InputError, detect_delimiter, detect_encoding

TIMES = frozenset({"duration", "computing", "communication", "free", "bubble"})
"""The fields that are read as microseconds. All others are text."""

_SAMPLE_BYTES = 1 << 16
_CHUNK_ROWS = 1 << 17
_TITLE_ROWS = 30
_ABSENT = ("", "N/A", "NA", "n/a", "nan", "NaN", "null", "NULL", "None", "-")
_MICROSECONDS = {"ns": 1e-3, "us": 1.0, "μs": 1.0, "ms": 1e3, "s": 1e6}
_UNIT = re.compile(r"[\s_(\[（]+(ns|us|μs|ms|s)[)\]）]?$")
_GROUPING = r"[\s'’]"


class MissingColumn(InputError):
    """The rules know no heading for a field. Unlike other InputErrors, this is the skill's fault."""


def split_heading(heading: str) -> tuple[str, float]:
    """A heading's letters and digits, and the microseconds in its unit."""
    text = heading.strip().casefold()
    unit = _UNIT.search(text)
    bare = text[: unit.start()] if unit else text
    return re.sub(r"[\W_]", "", bare), _MICROSECONDS[unit[1]] if unit else 1.0


def match_columns(header: Sequence[str], headings: Mapping[Any, Sequence[str]]) -> dict[str, int]:
    """Each field's position. Where a table has several of a field's headings, the first rule wins."""
    keys = [split_heading(cell)[0] for cell in header]
    found: dict[str, int] = {}
    for field, names in headings.items():
        for key, _ in map(split_heading, names):
            if key in keys:
                found.setdefault(field, keys.index(key))
    return found


def require(fields: Collection[str], columns: Collection[str], header: Sequence[str], path: Path) -> None:
    if missing := [field for field in fields if field not in columns]:
        raise MissingColumn(
            f"no column is known for {', '.join(missing)}. Its headings are: {', '.join(header)[:400]}.",
            file=path,
            hint="If a profiler release renamed it, add the heading to the skill's rules/columns.yaml, "
            "or add this file as a case and run `skillgrow evolve`.",
        )


@dataclass(frozen=True)
class ProfileTable:
    """A CSV file of which only the beginning has been read."""

    path: Path
    encoding: str
    delimiter: str
    padded: bool
    """Whether a space follows the delimiter."""
    title_rows: int
    header: list[str]
    sample: list[list[str]]
    columns: dict[str, int]

    def frames(self, fields: Collection[str]) -> Iterator[pd.DataFrame]:
        """The fields that the table has, and `cut_short`, indexed by the row number that an editor shows."""
        wanted = {self.columns[field]: field for field in fields if field in self.columns}
        times = [position for position, field in wanted.items() if field in TIMES]
        decimal, last = self._decimal_mark(times), self._last_filled_column()
        positions = {*wanted} if last is None else {*wanted, last}
        # Letting pandas infer types is much faster than naming them, but it only knows a decimal point.
        for chunk in self._chunks(sorted(positions), as_text=decimal != "."):
            chunk.index += self.title_rows + 2
            frame = pd.DataFrame(
                {
                    field: self._microseconds(chunk[at], at, decimal)
                    if at in times
                    else chunk[at].astype(str)
                    for at, field in wanted.items()
                }
            )
            frame["cut_short"] = False if last is None else chunk[last] == ""
            yield frame

    def _chunks(self, positions: list[int], as_text: bool) -> Iterator[pd.DataFrame]:
        try:
            with pd.read_csv(
                self.path,
                encoding=self.encoding,
                sep=self.delimiter,
                skiprows=self.title_rows,
                header=0,
                names=range(len(self.header)),
                index_col=False,
                usecols=positions,
                dtype=str if as_text else None,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=self.padded,
                chunksize=_CHUNK_ROWS,
            ) as reader:
                while (chunk := _next_chunk(reader)) is not None:
                    yield chunk
        except UnicodeError as error:
            raise InputError(
                f"it begins as {self.encoding}, but does not stay so.",
                file=self.path,
                hint="Save it as UTF-8.",
            ) from error
        except pd.errors.ParserError as error:
            raise InputError(
                f"this is not a readable table ({str(error).strip()}).",
                file=self.path,
                hint="The file may have been cut off while it was written or copied. Export it again.",
            ) from error

    def _last_filled_column(self) -> int | None:
        """The last column, if whole rows always fill it: a row that leaves it empty has then lost a cell."""
        last = max(position for position, heading in enumerate(self.header) if heading)
        return last if all(row[last] for row in self.sample if len(row) > last and any(row)) else None

    def _decimal_mark(self, times: Collection[int]) -> str:
        """The last mark in a time. The profiler prints three decimals, so 1,234 alone is no thousand."""
        cells = [row[at] for row in self.sample for at in times if at < len(row)]
        marks = {found[1] for cell in cells if (found := re.search(r"([.,])\d+$", cell))}
        if len(marks) < 2:
            return marks.pop() if marks else "."
        sure = {found[1] for cell in cells if (found := re.search(r"([.,])(\d{1,2}|\d{4,})$", cell))}
        sure |= {found[1] for cell in cells if (found := re.search(r"[.,]\d{3}([.,])\d+$", cell))}
        if len(sure) != 1:
            raise InputError(
                "its times use both a point and a comma, so the decimal mark is ambiguous.",
                file=self.path,
                hint="Use the file as the profiler wrote it, or save it without thousands separators.",
            )
        return sure.pop()

    def _microseconds(self, cells: "pd.Series[Any]", position: int, decimal: str) -> "pd.Series[float]":
        heading = self.header[position]
        if cells.dtype.kind in "iuf":
            numbers, unreadable = cells.astype(float), pd.Series(False, cells.index)
        else:
            text = cells.astype(str).str.strip()
            numbers = _parse_numbers(text, decimal)
            # Files that were joined end to end repeat their header.
            unreadable = numbers.isna() & ~text.isin([*_ABSENT, heading])
        unreadable |= (numbers < 0) | np.isinf(numbers)
        if unreadable.any():
            row = cells.index[unreadable][0]
            raise InputError(
                f'"{cells[row]}" under {heading} is not a time.',
                file=self.path,
                place=f"row {row}",
                hint="Mend or remove that row, or export the profile again.",
            )
        return numbers * split_heading(heading)[1]


def _next_chunk(reader: Iterator[pd.DataFrame]) -> pd.DataFrame | None:
    """A column that mixes numbers with N/A is usual here, so pandas need not warn of it."""
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        return next(reader, None)


def _parse_numbers(text: "pd.Series[str]", decimal: str) -> "pd.Series[float]":
    thousands = re.escape("," if decimal == "." else ".")
    plain = text.str.replace(rf"{_GROUPING}|{thousands}(?=\d{{3}}(?!\d))", "", regex=True)
    return pd.to_numeric(plain.str.replace(decimal, "."), errors="coerce").astype(float)


def open_table(path: Path, headings: Mapping[Any, Sequence[str]]) -> ProfileTable:
    text, encoding = _beginning(path)
    # The profiler ends each start time with a tab, which must not pass for the delimiter.
    delimiter = detect_delimiter(text.replace("\t,", ","))
    try:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in itertools.islice(reader, 500)]
    except csv.Error as error:
        raise InputError(f"this is not a table ({error}).", file=path, hint="Export it again.") from error
    if not any(map(any, rows)):
        raise InputError(
            "the file is empty, so the profiler exported nothing.",
            file=path,
            hint="Check that the profiled steps ran on the NPU, then export again (msprof --export=on).",
        )

    def likeness(index: int) -> tuple[int, int]:
        return len(match_columns(rows[index], headings)), sum(map(bool, rows[index]))

    first = max(range(min(len(rows), _TITLE_ROWS)), key=likeness)
    header, sample, padded = rows[first], rows[first + 1 :], f"{delimiter} " in text
    return ProfileTable(
        path, encoding, delimiter, padded, first, header, sample, match_columns(header, headings)
    )


def _beginning(path: Path) -> tuple[str, str]:
    """The first whole lines of a file, and its encoding."""
    try:
        with path.open("rb") as stream:
            data = stream.read(_SAMPLE_BYTES)
    except OSError as error:
        raise InputError(
            f"cannot be read ({error.strerror}).", file=path, hint="Check the path and its permissions."
        ) from error
    encoding = detect_encoding(data)
    if encoding is None:
        raise InputError("this is not text in a known encoding.", file=path, hint="Save it as a UTF-8 CSV.")
    text = data.decode(encoding, "replace")
    if len(data) == _SAMPLE_BYTES:
        text = text[: max(text.rfind("\n"), text.rfind("\r")) + 1] or text
    return text, encoding
