"""The device's kernels in a Chrome trace: PyTorch's, or an Ascend timeline. The file is streamed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import ijson

from skillgrow.kit import InputError
from skillgrow.scenarios.ascend_profile.streams import open_text

_CHUNK = 1 << 16
_BARE_NON_NUMBER = re.compile(r"(?<=\":)\s*-?(?:inf|nan|Infinity|NaN)(?=\s*[,}])")
_PROCESSES = {"Ascend Hardware": "kernels", "HCCL": "collectives", "Communication": "collectives"}
_NO_KERNEL = (
    *("EVENT_", "NOTIFY_", "MEM_WAIT", "MEM_WRITE", "WRITE_VALUE", "CAPTURE_"),
    *("MEMCPY", "MEMSET_", "SDMA", "RDMA"),
    *("PROFILING_", "PROFILER_", "MODEL_", "STREAM_", "LABEL_", "PLACE_HOLDER"),
)
"""The waits, copies and control tasks that Ascend lists among its kernels."""
_STEP = "ProfilerStep#"


class Call(NamedTuple):
    name: str
    core: str
    start: float
    duration: float


class _Utf8Json:
    """A text as the UTF-8 that the parser takes, mended where profilers stray from JSON."""

    def __init__(self, stream: TextIO, is_array: bool) -> None:
        self._stream, self._is_array = stream, is_array
        self._held, self._end = "", ""

    def read(self, size: int = -1) -> bytes:
        if not size:
            return b""
        if text := self._stream.read(_CHUNK):
            text = self._held + text
            cut = text.rfind(",") + 1 or len(text)
            text, self._held = text[:cut], text[cut:]
            self._end = text.rstrip()[-1:] or self._end
        else:
            text, self._held = self._held, ""
            # The format lets an array of events stay open.
            if self._is_array:
                text += {",": "{}]", "}": "]"}.get(text.rstrip()[-1:] or self._end, "")
            self._end = ""
        if any(word in text for word in ("inf", "nan", "Infinity", "NaN")):
            text = _BARE_NON_NUMBER.sub("null", text)
        return text.encode()


def is_timeline(beginning: str) -> bool:
    marks = ('"traceEvents"', '"deviceProperties"', '"distributedInfo"', '"ph"')
    return beginning.lstrip().startswith(("{", "[")) and any(mark in beginning for mark in marks)


@dataclass
class Timeline:
    file: Path
    steps: dict[str, tuple[float, float]] = field(default_factory=dict)
    """The start and end of each profiler step. It is filled while the calls are read."""

    def rank(self) -> int | None:
        rank = next(self._items("distributedInfo.rank"), None)
        return rank if isinstance(rank, int) and rank >= 0 else None

    def calls(self) -> Iterator[Call]:
        try:
            yield from self._calls()
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(
                f"an event has a missing or unreadable value ({error}).",
                file=self.file,
                hint="Export the trace again.",
            ) from error

    def _calls(self) -> Iterator[Call]:
        """A process may be named after its first events. Then those are read in a second pass."""
        roles: dict[Any, str] = {}
        unnamed: set[Any] = set()
        named_at: dict[Any, int] = {}
        collectives: set[tuple[str, float]] = set()
        for index, event in enumerate(self._events()):
            if event.get("ph") == "X":
                if event.get("cat") in ("kernel", "Kernel"):
                    yield Call(str(event["name"]), "GPU", float(event["ts"]), float(event["dur"]))
                elif (pid := event.get("pid")) in roles:
                    yield from _ascend_call(event, roles[pid], collectives)
                else:
                    unnamed.add(pid)
                    self._note_step(event)
            elif event.get("name") == "process_name" and (role := _PROCESSES.get(event["args"]["name"])):
                if event["pid"] in unnamed:
                    named_at.setdefault(event["pid"], index)
                roles[event["pid"]] = role
        for index, event in zip(range(max(named_at.values(), default=0)), self._events(), strict=False):
            if event.get("ph") == "X" and index < named_at.get(event.get("pid"), 0):
                yield from _ascend_call(event, roles[event["pid"]], collectives)

    def _note_step(self, event: dict[str, Any]) -> None:
        name = str(event.get("name"))
        if name.startswith(_STEP) and event.get("cat") != "gpu_user_annotation":
            start = float(event["ts"])
            self.steps[name.removeprefix(_STEP)] = start, start + float(event["dur"])

    def _events(self) -> Iterator[Any]:
        return self._items("traceEvents.item", in_array="item")

    def _items(self, prefix: str, in_array: str = "") -> Iterator[Any]:
        with open_text(self.file) as stream:
            is_array = stream.read(_CHUNK).lstrip().startswith("[")
        if is_array and not in_array:
            return
        try:
            with open_text(self.file) as stream:
                yield from ijson.items(_Utf8Json(stream, is_array), in_array if is_array else prefix)
        except ijson.JSONError as error:
            raise InputError(
                f"this is not a whole JSON trace ({str(error).splitlines()[0]}).",
                file=self.file,
                hint="It may have been cut off while it was written or copied. Export it again.",
            ) from error


def _ascend_call(event: dict[str, Any], role: str, collectives: set[tuple[str, float]]) -> Iterator[Call]:
    """A collective may be listed under both processes, and counts once."""
    name, task = event["name"], str((event.get("args") or {}).get("Task Type", ""))
    start = float(event["ts"])
    if name.startswith("hcom"):
        if (name, start) not in collectives:
            collectives.add((name, start))
            yield Call(name, "COMMUNICATION", start, float(event["dur"]))
    elif role == "kernels":
        labels = name.replace(" ", "_"), task.upper().replace(" ", "_")
        if not any(label.startswith(_NO_KERNEL) for label in labels):
            yield Call(
                name, "" if task == "Other" else task.removeprefix("KERNEL_"), start, float(event["dur"])
            )
