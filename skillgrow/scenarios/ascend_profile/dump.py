"""Where things are in a profiler dump."""

import re
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from skillgrow.kit import InputError, files_under, phrase

OUTPUT_FOLDERS = ("ASCEND_PROFILER_OUTPUT", "mindstudio_profiler_output")
FRAMEWORK_SUFFIXES = ("_ascend_pt", "_ascend_ms")
LEVEL_1 = phrase("profiler_level=ProfilerLevel.Level1 in torch_npu, or --task-time=l1 for msprof")
"""The option that records operator types and shapes."""
_EXPORT_TIME = re.compile(r"_?\d{14,}")


def check_exists(path: Path) -> None:
    if not path.exists():
        raise InputError("there is no such file or folder.", file=path, hint="Check the path.")


def profile_of(file: Path) -> Path:
    """The folder of the one rank's profile that a file belongs to."""
    near = file.absolute().parents[:4]
    for folder in near:
        if folder.name.endswith(FRAMEWORK_SUFFIXES):
            return folder
    for folder in near:
        if folder.name.startswith("PROF_"):
            return folder
    return near[1] if near[0].name in OUTPUT_FOLDERS else near[0]


def find(folder: Path, patterns: Sequence[str]) -> list[Path]:
    """For each profile under a folder, the files of the first pattern that it has.

    The patterns name forms of the same data, which must not be counted twice; nor must a second export.
    """
    profiles: dict[Path, list[Path]] = defaultdict(list)
    for file in sorted(files_under(folder)):
        if any(fnmatch(file.name.lower(), pattern) for pattern in patterns) and file.is_file():
            profiles[profile_of(file)].append(file)
    found: list[Path] = []
    for files in profiles.values():
        forms = [[file for file in files if fnmatch(file.name.lower(), pattern)] for pattern in patterns]
        form = max(filter(None, forms), key=lambda form: any(file.stat().st_size for file in form))
        found += {file.with_name(_EXPORT_TIME.sub("", file.name)): file for file in form}.values()
    return found


def rank_of(file: Path) -> int | None:
    """The rank that profiler_info_N.json gives a file's profile, or else the one in its folder's name."""
    profile = profile_of(file)
    for info in profile.glob("profiler_info_*.json"):
        if number := re.fullmatch(r"profiler_info_(\d+)", info.stem):
            return int(number[1])
    named = re.search(r"rank[_-]?(\d+)", f"{file.stem} {profile.name}", re.IGNORECASE)
    return int(named[1]) if named else None
