"""Figures in a judgement, each of which must be followed by its source: `12.4% [E1.gap_percent]`."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from skillgrow.errors import InputError
from skillgrow.files.text import decode
from skillgrow.wording import phrase
from skillgrow.workflow.readings import Gap, StageReading, select
from skillgrow.workflow.run_files import RunFiles

# ASCII classes, so that a figure is still seen where Chinese text touches it.
_NUMBER = r"(?<![\w.])(?P<number>[-+−]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?)"
_CITATION = re.compile(_NUMBER + r"[^\d\[\]\n]{0,30}\[(?P<source>[^\[\]\s]+[./][^\[\]\s]+)\]", re.ASCII)
_UNIT = r"[%％×倍]|(?:x|times|percent|[nuµμm]?s|seconds|[kKMG]i?B|bytes|cycles|instructions)\b"
_FIGURE = re.compile(_NUMBER + rf"(?!\.?\d)(?P<unit> ?(?:{_UNIT}))?", re.ASCII)
_VERBATIM = re.compile(r"`[^`]*`")
_SMALL = 1000
_NOT_CLAIMS = ("evidence", "missing", "sends_back")


def cited_sources(text: object) -> list[str]:
    return [match["source"] for match in _CITATION.finditer(str(text))]


def citation_gaps(
    judgement: dict[str, Any], visible: Mapping[str, StageReading], files: RunFiles
) -> list[Gap]:
    """Check each figure against the stages that this judgement may lean on, its own included."""
    gaps = []
    for text in _texts({key: value for key, value in judgement.items() if key not in _NOT_CLAIMS}):
        for match in _CITATION.finditer(text):
            if problem := _mismatch(match["number"], match["source"], visible, files):
                gaps.append(Gap(cause="invented_figure", message=f'"{match[0]}": {problem}'))
        for figure in _uncited(_CITATION.sub(" ", text)):
            gaps.append(
                Gap(cause="uncited_figure", message=phrase('"{figure}" cites no source', figure=figure))
            )
    return gaps


def _uncited(text: str) -> Iterator[str]:
    """With no unit, a small whole number is a count, and any number in backticks is a name: `3.14`."""
    verbatim = [range(*match.span()) for match in _VERBATIM.finditer(text)]
    for match in _FIGURE.finditer(text):
        count = "." not in match["number"] and abs(_decimal(match["number"])) < _SMALL
        if match["unit"] or not (count or any(match.start() in span for span in verbatim)):
            yield match[0]


def _texts(node: Any) -> Iterator[str]:
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _texts(child)
    else:
        yield " ".join(str(node).split())


def _mismatch(written: str, source: str, visible: Mapping[str, StageReading], files: RunFiles) -> str | None:
    if any(source in reading.hashes and source != reading.judgement_file for reading in visible.values()):
        found = any(_rounds_to(number, written) for number in _numbers_in(files[source], source))
        return None if found else "that file has no such number"
    stage, _, path = source.partition(".")
    if stage not in visible:
        return "that source is not a fact or an evidence file of this stage, or of one that it needs"
    figures = [value for _, value in select(visible[stage].documents.get("facts"), path)]
    if len(figures) != 1 or isinstance(figures[0], bool) or not isinstance(figures[0], int | float):
        return "the evidence has no such figure"
    return None if _rounds_to(Decimal(str(figures[0])), written) else f"the evidence says {figures[0]}"


def _numbers_in(data: bytes, name: str) -> Iterator[Decimal]:
    try:
        text, _ = decode(data, Path(name))
    except InputError:
        return
    # "1,234" is one number in a log and two in a CSV file.
    for reading in (text, text.replace(",", " ")):
        yield from (_decimal(match["number"]) for match in _FIGURE.finditer(reading))


def _rounds_to(actual: Decimal, written: str) -> bool:
    """Whether a figure is right to the digits that it shows."""
    figure = _decimal(written)
    last_digit = Decimal(10) ** -len(written.partition(".")[2])
    return actual.is_finite() and abs(actual - figure) <= last_digit / 2


def _decimal(written: str) -> Decimal:
    return Decimal(written.replace(",", "").replace("−", "-"))
