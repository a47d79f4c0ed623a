"""What a check or a benchmark prints."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from skillgrow.kit import InputError, parse_json
from skillgrow.scenarios.operator_tuning.reports import read_report
from skillgrow.scenarios.operator_tuning.timing_reports import MICROSECONDS, as_samples

_CASE = r"(?:(.+?)(?:\s*[:=]\s*|\s+))??"
_NUMBER = r"(\d*\.?\d+(?:[eE][-+]?\d+)?)"
_TIME_LINE = re.compile(rf"{_CASE}{_NUMBER}\s*(ns|[uµμ]s|ms|s)")


def printed_json(text: str) -> Any:
    """All of an output as JSON, or else its last line, after a log."""
    for part in (text, text.strip().rpartition("\n")[2]):
        try:
            return parse_json(part, Path("output"))
        except InputError:
            continue
    return None


def printed_times(text: str) -> dict[str, list[float]]:
    """Microseconds by case: from a JSON timing report, lines of `name: 12.5 us`, or bare numbers."""
    document = printed_json(text)
    times: dict[str, list[float]] = defaultdict(list)
    reported = read_report(document, Path("benchmark")).timings
    for metric in ("device", "latency"):
        for timing in reported:
            if timing.metric == metric:
                times.setdefault(timing.case, list(timing.orders[0]))
    if not times:
        for found in filter(None, (_TIME_LINE.fullmatch(line.strip()) for line in text.splitlines())):
            times[found[1] or ""] += as_samples(found[2], MICROSECONDS.get(found[3], 1))
    if not times:
        times[""] += as_samples(text.split(), 1) or as_samples(document, 1)
    return {case: samples for case, samples in times.items() if samples}
