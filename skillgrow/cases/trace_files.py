"""Guessing from a trace which files its task came with, and which it was to make."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from skillgrow.records import Step, Trajectory

_MOST_FILES = 10
_SUFFIXES = (
    "csv|tsv|xlsx?|docx?|pptx?|pdf|jsonl?|ya?ml|toml|xml|txt|md|html|db|sqlite|parquet|nc|nml"
    "|png|jpe?g|mp[34]|wav|zip|py|[jt]s|log"
)
_FILE = re.compile(rf"(?<![\w./~%$*{{}}:-])[~\w./-]*\w\.(?:{_SUFFIXES})(?![\w/])", re.A)
_WRITERS = re.compile("write|create|file_change|patch", re.I)
_WRITTEN = re.compile(r"""(?:(?<![<=>-])>|-o|--out\w*|Add File:|save\(|to_csv\(|to_excel\()[ ="']*$""")
_LISTS_FOLDER = re.compile(r"""\bls(?: -\w+)*["']""")
_NOT_THE_TASKS = re.compile(r"skills/|^scripts/|(?:SKILL|AGENTS|CLAUDE)\.md")


def files_of(trace: Trajectory) -> tuple[list[str], list[str]]:
    """The names of the files that the agent read before it wrote them, and of the results that it wrote."""
    written: dict[str, bool] = {}
    listing = ""
    for step in trace.steps:
        if step.kind != "tool" or step.failed:
            continue
        for name, is_written in _mentions(step):
            # What the task names, and a listing of the folder did not show, was still to be made.
            is_new = bool(listing) and name in trace.task and name not in listing
            written.setdefault(name, is_written or is_new)
        if _LISTS_FOLDER.search(str(step.arguments)):
            listing += step.text
    outputs = [name for name in written if written[name] and (name in trace.task or not name.endswith(".py"))]
    return [name for name in written if not written[name]][:_MOST_FILES], outputs[:_MOST_FILES]


def _mentions(step: Step) -> Iterator[tuple[str, bool]]:
    arguments = step.arguments if isinstance(step.arguments, dict) else {"input": step.arguments}
    for key, value in arguments.items():
        text = str(value) if key != "description" else ""
        is_target = bool(_WRITERS.search(step.tool or "")) and key in (
            "path",
            "file_path",
            "filePath",
            "changes",
        )
        for match in _FILE.finditer(text):
            before, after = (
                text[max(match.start() - 16, 0) : match.start()],
                text[match.end() : match.end() + 6],
            )
            if not _NOT_THE_TASKS.search(match[0]):
                is_written = is_target or _WRITTEN.search(before) or re.match(r"""["'], ?["']w""", after)
                yield PurePosixPath(match[0]).name, bool(is_written)
