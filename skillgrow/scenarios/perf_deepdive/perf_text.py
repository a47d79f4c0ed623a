"""The text that Linux perf prints: `perf script`, `perf stat` and `perf evlist`."""

import re
from collections import Counter
from typing import NamedTuple

# An optional "comm pid time: period event:" prefix, the address, then perhaps a symbol and its file.
_SAMPLE = re.compile(
    r"(?:.*\d: .*?\S: )?\s*(?P<address>[0-9a-f]{4,16})"
    r"(?: +(?P<symbol>\S.*?))?(?: \([^()]*\))?"
)
# An offset, or the mark of a compiler's clone, which would keep two builds' symbols from matching.
_SYMBOL_SUFFIX = re.compile(r"(?:\.(?:lto_priv|constprop|isra|part|llvm|cold)(?:\.\d+)?|\+0x[0-9a-f]+)+$")
_STAT_FIELDS = re.compile(r"(?P<count><not \w+>|[\d.]+(?:,\d+(?=;))?)[,;][^,;]*[,;](?P<event>[^,;]+)[,;]")
_STAT_COLUMNS = re.compile(
    r"\s+(?P<count><not \w+>|\d[\d,.'\u202f\xa0]*) +(?:(?:msec|ns|Joules) +)?"
    r"(?P<event>[A-Za-z]\S*) *(?:$|[#(])"
)
_EVENT = re.compile(r"[\w-]+(?:/\S*/\w*)?(?::\w+)?")


class PerfSample(NamedTuple):
    address: int
    symbol: str


def read_samples(text: str) -> Counter[PerfSample]:
    """Where each sample fell. Of a call chain, whose frames begin with a tab, only the first counts."""
    samples: Counter[PerfSample] = Counter()
    in_chain = False
    for line in text.splitlines():
        caller, in_chain = in_chain and line.startswith("\t"), line.startswith("\t")
        if not caller and (match := _SAMPLE.fullmatch(line.rstrip())):
            symbol = _SYMBOL_SUFFIX.sub("", match["symbol"] or "[unknown]")
            samples[PerfSample(int(match["address"], 16), symbol)] += 1
    return samples


def read_counters(text: str) -> dict[str, float | None]:
    """Counts by event, from the plain or the `-x` form. A counter that was unavailable is None."""
    counters: dict[str, float | None] = {}
    for line in text.splitlines():
        if match := _STAT_FIELDS.match(line) or _STAT_COLUMNS.match(line):
            name, count = _event_name(match["event"]), _count(match["count"])
            # A hybrid CPU reports an event once for each kind of core.
            known = counters.get(name)
            counters[name] = known if count is None else count + (known or 0)
    return counters


def _event_name(event: str) -> str:
    """`cpu_core/cycles/u`, `cpu-cycles` and `cycles:u` are all `cycles`."""
    name = (event.split("/")[1] if "/" in event else event).partition(":")[0].replace("_", "-")
    return {"cpu-cycles": "cycles", "inst-retired": "instructions"}.get(name, name)


def _count(text: str) -> float | None:
    """perf groups digits as the locale does, and never prints three decimals."""
    if text.startswith("<"):
        return None
    digits = int(re.sub(r"\D", "", text) or 0)
    decimals = re.search(r"[.,](\d{1,2})$", text)
    return digits / 10.0 ** len(decimals[1]) if decimals else digits


def read_events(text: str) -> list[str]:
    """The events that were really sampled. perf falls back to a timer, silently, where it has no counters."""
    names = (line.strip() for line in text.splitlines())
    return [name for name in names if _EVENT.fullmatch(name) and not name.startswith("dummy")]
