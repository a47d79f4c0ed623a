"""Whether a profile was collected to its end and parsed.

A `*_ascend_pt` or `*_ascend_ms` folder is invalid if profiler_info[_N].json is missing or damaged, and
unparsed without ASCEND_PROFILER_OUTPUT. A `PROF_*` folder is invalid if a device has no end_info, and
unparsed with neither mindstudio_profiler_output nor a database. Missing data is only a warning, which names
the profiler option that was left out.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from skillgrow.kit import InputError, Record, read_document
from skillgrow.scenarios.ascend_profile.dump import (
    FRAMEWORK_SUFFIXES,
    LEVEL_1,
    OUTPUT_FOLDERS,
    check_exists,
    find,
    profile_of,
)
from skillgrow.scenarios.ascend_profile.kernels import read_kernels, records_shapes
from skillgrow.scenarios.ascend_profile.rules import ProfileRules
from skillgrow.scenarios.ascend_profile.sources import KERNEL_FILES

Status = Literal["complete", "unparsed", "invalid"]
_Level = Literal["warning", "unparsed", "invalid"]

_COLLECT_AGAIN = "Collect it again and let the profiler stop normally, or copy the whole folder."
_EXPORT_AGAIN = "Parse the profile again, or copy the whole folder."
_EXPORT_DATABASE = "Parse it again with export_type=ExportType.Db, or copy the whole folder."


class Reason(Record):
    level: _Level
    evidence: str
    suggestion: str


class CheckedProfile(Record):
    path: str
    kind: Literal["framework", "msprof", "unknown"]
    status: Status
    reasons: list[Reason]


class Validation(Record):
    status: Status
    """That of the worst profile."""
    profiles: list[CheckedProfile]


def validate_profiles(path: Path, rules: ProfileRules) -> Validation:
    check_exists(path)
    if path.is_file():
        path = profile_of(path)
    elif path.absolute().name in OUTPUT_FOLDERS:
        path = path.absolute().parent
    profiles = list(_profiles(path, rules))
    if not profiles:
        reason = Reason(
            level="invalid",
            evidence="It holds no *_ascend_pt, *_ascend_ms or PROF_* profile.",
            suggestion="Give the folder that the profiler wrote. `operator totals` also reads a lone CSV.",
        )
        profiles = [CheckedProfile(path=str(path), kind="unknown", status="invalid", reasons=[reason])]
    return Validation(status=_worst({profile.status for profile in profiles}), profiles=profiles)


def _worst(levels: set[str]) -> Status:
    return "invalid" if "invalid" in levels else "unparsed" if "unparsed" in levels else "complete"


def _profiles(folder: Path, rules: ProfileRules) -> Iterator[CheckedProfile]:
    """Folders get renamed, so a profile is also known by what it holds."""
    name = folder.absolute().name
    kind: Literal["framework", "msprof"]
    if name.endswith(FRAMEWORK_SUFFIXES) or _has(folder, "profiler_info*.json", OUTPUT_FOLDERS[0]):
        kind, reasons = "framework", list(_framework(folder))
    elif name.startswith("PROF_") or _has(folder, "device_*/*_info.*", OUTPUT_FOLDERS[1]):
        kind, reasons = "msprof", list(_msprof(folder))
    else:
        for child in sorted(folder.glob("*")):
            if child.is_dir() and not child.is_symlink():
                yield from _profiles(child, rules)
        return
    reasons += _unreadable_kernels(folder, rules)
    status = _worst({reason.level for reason in reasons})
    yield CheckedProfile(path=str(folder), kind=kind, status=status, reasons=reasons)


def _has(folder: Path, *patterns: str) -> bool:
    return any(any(folder.glob(pattern)) for pattern in patterns)


def _reason(level: _Level, evidence: str, suggestion: str) -> Reason:
    return Reason(level=level, evidence=evidence, suggestion=suggestion)


def _framework(folder: Path) -> Iterator[Reason]:
    infos = sorted(folder.glob("profiler_info*.json"))
    if not infos:
        yield _reason("invalid", "profiler_info.json is missing: collection did not end.", _COLLECT_AGAIN)
    for info in infos:
        try:
            yield from _missing_options(read_document(info))
        except InputError:
            yield _reason("invalid", f"{info.name} is damaged.", _COLLECT_AGAIN)
    output = folder / OUTPUT_FOLDERS[0]
    if not _has(output, "*"):
        suggestion = "Parse it with analyse() of torch_npu.profiler.profiler or mindspore.profiler.profiler."
        yield _reason("unparsed", f"{output.name} is missing or empty.", suggestion)
    elif _has(output, "*.db") and not _has(output, "*.csv"):
        if not _has(output, "*_profiler*.db"):
            yield _reason("warning", "The database export lacks its main *_profiler_*.db.", _EXPORT_DATABASE)
    else:
        for name in ("trace_view.json", "kernel_details.csv"):
            if not (output / name).is_file():
                yield _reason("warning", f"The text export lacks {name}.", _EXPORT_AGAIN)


def _missing_options(info: Any) -> Iterator[Reason]:
    """profiler_info.json records the options that torch_npu was given."""
    config = info.get("config") if isinstance(info, dict) else None
    if not isinstance(config, dict):
        return
    options = {
        key.lstrip("_"): value
        for part in config.values()
        if isinstance(part, dict)
        for key, value in part.items()
    }
    if "NPU" not in str(options.get("activities", "NPU")):
        yield _reason("warning", "The NPU was not profiled.", "Add ProfilerActivity.NPU to activities.")
    if (level := options.get("profiler_level")) in ("Level0", "Level_none"):
        evidence = f"It was collected at {level}, so `mfu` has no shapes and `ranks` has no links."
        yield _reason("warning", evidence, "Collect it with profiler_level=ProfilerLevel.Level1.")
    if "schedule" in options and not options["schedule"]:
        evidence = "It has no steps, so `ranks` cannot find a stall."
        yield _reason("warning", evidence, "Pass schedule=schedule(...), and call step() after each step.")


def _msprof(folder: Path) -> Iterator[Reason]:
    devices = sorted(folder.glob("device_*"))
    unfinished = [device.name for device in devices if not _has(device, "end_info*")]
    for device in unfinished if devices else ["device_N"]:
        yield _reason("invalid", f"{device}/end_info is missing: collection did not end.", _COLLECT_AGAIN)
    if not _has(folder, f"{OUTPUT_FOLDERS[1]}/*", "msprof*.db"):
        suggestion = "Parse it: msprof --export=on --output=FOLDER."
        yield _reason("unparsed", f"{OUTPUT_FOLDERS[1]} is missing or empty.", suggestion)
    elif not find(folder, KERNEL_FILES):
        yield _reason("warning", "It has no op_summary_*.csv or database.", "Collect it with --task-time=l1.")


def _unreadable_kernels(folder: Path, rules: ProfileRules) -> Iterator[Reason]:
    for file in find(folder, KERNEL_FILES):
        try:
            if not any(len(frame) for frame in read_kernels(file, rules, ("op_type", "duration"), ())):
                yield _reason("warning", f"{file.name} has no kernels.", _COLLECT_AGAIN)
            elif not records_shapes(file, rules):
                evidence = f"{file.name} has no operator types or shapes."
                yield _reason("warning", evidence, f"Collect it with {LEVEL_1}.")
        except InputError as error:
            evidence, _, hint = str(error).replace(str(file), file.name).rpartition("\n")
            yield _reason("warning", evidence, hint)
