"""What a model needs to understand a crash: the end of the log, and the source that it points to."""

import re
from collections.abc import Iterator
from pathlib import Path

from skillgrow.llm.quoting import file_text
from skillgrow.records import Output

_LOG_END = 1_500
_WHOLE_SCRIPT = 4_000
_LINES_ABOVE, _LINES_BELOW = 25, 8
_MOST_FRAMES = 3
_LARGEST_SCRIPT = 1 << 20
_FRAME = re.compile(r"""([\w.-]{1,100})(?:", line |: line |:|\(| line )(\d{1,7})\b""")
"""A file's name and a line, as Python, Bash, Node, Perl and compilers print them."""


def log_end(log: str) -> str:
    """An error's message comes last. Only whole lines are kept, where there are several."""
    end = log.rstrip()[-_LOG_END:]
    if len(end) == _LOG_END and "\n" in end:
        return end.partition("\n")[2]
    return end


def raising_source(skill: Path, output: Output) -> dict[str, str]:
    """The skill's lines round the innermost frames, by title. With no frame, a crash shows its scripts."""
    steps = output.trajectory.steps if output.trajectory else ()
    errors = "\n".join([*(step.text for step in steps if step.failed), output.failure or "", output.log])
    frames = list(dict.fromkeys(reversed(_FRAME.findall(errors))))
    crashed = bool(output.exit_code or output.failure)
    files = list(_files(skill)) if frames or crashed else []
    places = [(path, int(line)) for name, line in frames for path in files if path.name == name]
    if crashed and not places:
        places = [(path, 1) for path in files if path.is_relative_to(skill / "scripts")]
    shown = {}
    for path, line in places[:_MOST_FRAMES]:
        if text := file_text(path.read_bytes()):
            lines = text.splitlines()
            first, last = 1, len(lines)
            if len(text) > _WHOLE_SCRIPT:
                first, last = max(1, line - _LINES_ABOVE), min(last, line + _LINES_BELOW)
            title = f"Lines {first} to {last} of {path.relative_to(skill).as_posix()}"
            shown[title] = "\n".join(lines[first - 1 : last])
    return shown


def _files(skill: Path) -> Iterator[Path]:
    for path in sorted(skill.rglob("*")):
        is_private = any(part.startswith(".") for part in path.relative_to(skill).parts)
        if path.is_file() and not (is_private or path.is_symlink() or path.stat().st_size > _LARGEST_SCRIPT):
            yield path
