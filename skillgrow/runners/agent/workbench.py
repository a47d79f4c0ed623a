"""The agent's own tools. They write in the working folder, and read there and in its skills."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from skillgrow.files.text import decode, read_bytes
from skillgrow.llm import ToolSpec, file_text
from skillgrow.protocols import Sandbox
from skillgrow.records import Command
from skillgrow.runners.agent.shelf import Shelf
from skillgrow.runners.agent.tool import Arguments, Tool, ToolError, ToolResult, text_spec

_PAGE = 20_000
# Models write for bash, which a small container may lack.
_SHELL = ("sh", "-c", 'exec "$(command -v bash || echo sh)" -c "$1"', "sh")
_READ = ToolSpec(
    name="read",
    description="Read a text file, or list a folder.",
    parameters={
        "type": "object",
        "properties": {
            "path": {"type": "string"},
            "offset": {"type": "integer", "minimum": 0, "description": "The character to start at."},
        },
        "required": ["path"],
    },
)
_WRITE = text_spec("write", "Create or overwrite a file.", path="Where.", content="The whole text.")
_EDIT = text_spec(
    "edit",
    "Change part of a file.",
    path="Which.",
    old="Text that occurs once in it.",
    new="Its replacement.",
)
_RUN = text_spec("shell", "Run a command in the working folder.", command="A bash command line.")


@dataclass(frozen=True)
class Workbench:
    folder: Path
    """Resolved, so that a path which leaves it by a link or by `..` is seen to."""
    shelf: Shelf
    sandbox: Sandbox

    def tools(self, kinds: Collection[str]) -> list[Tool]:
        offered = {
            "read": [Tool(_READ, self._read)],
            "write": [Tool(_WRITE, self._write, self._target), Tool(_EDIT, self._edit, self._target)],
            "shell": [Tool(_RUN, self._shell, lambda arguments: arguments["command"])],
        }
        return [tool for kind, tools in offered.items() if kind in kinds for tool in tools]

    def _read(self, arguments: Arguments) -> ToolResult:
        path = self._readable(arguments["path"])
        if path.is_dir():
            names = (f"{entry.name}/" if entry.is_dir() else entry.name for entry in path.iterdir())
            text: str | None = "\n".join(sorted(names))
        else:
            text = file_text(self._content(path))
        if text is None:
            raise ToolError("This is a binary file.")
        start = max(0, int(str(arguments.get("offset") or 0)))
        end = start + _PAGE
        more = f"\n[{len(text) - end} more characters; read on with offset {end}]" if len(text) > end else ""
        return ToolResult(text[start:end] + more, loaded=self.shelf.owner(path))

    def _write(self, arguments: Arguments) -> ToolResult:
        path = self._writable(arguments["path"])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(arguments["content"].encode())
        return ToolResult(f"Wrote {self._target(arguments)}.")

    def _edit(self, arguments: Arguments) -> ToolResult:
        path = self._writable(arguments["path"])
        text, encoding = decode(self._content(path), Path(arguments["path"]))
        old, new = arguments["old"], arguments["new"]
        if "\r\n" in text:
            old, new = (part.replace("\r\n", "\n").replace("\n", "\r\n") for part in (old, new))
        if (count := text.count(old)) != 1:
            raise ToolError(f"That text occurs {count} times in the file, and must occur once.")
        path.write_bytes(text.replace(old, new).encode(encoding))
        return ToolResult(f"Changed {self._target(arguments)}.")

    def _shell(self, arguments: Arguments) -> ToolResult:
        if "\0" in arguments["command"]:
            raise ToolError("A command cannot hold a NUL character.")
        folders = self.shelf.folders
        done = self.sandbox.run(
            Command(
                argv=(*_SHELL, arguments["command"]),
                workdir=self.folder,
                readable=tuple(folders.values()),
                env={variable: str(folder) for variable, folder in folders.items()},
            )
        )
        text = done.stdout + done.stderr
        for variable, folder in folders.items():
            text = text.replace(str(folder), f"${variable}")
        if done.limit:
            text += f"\n[stopped at the {done.limit} limit]"
        elif done.exit_code:
            text += f"\n[exit code {done.exit_code}]"
        return ToolResult(text.strip(), failed=bool(done.exit_code or done.limit))

    def _target(self, arguments: Arguments) -> str:
        return self._writable(arguments["path"]).relative_to(self.folder).as_posix()

    def _locate(self, name: str) -> Path:
        first, _, rest = name.partition("/")
        skill = self.shelf.folders.get(first.strip("${}")) if first.startswith("$") else None
        return (skill / rest if skill else self.folder / name).resolve()

    def _readable(self, name: str) -> Path:
        """Skills name their files by relative path, so those are looked for in the skills too."""
        skills = self.shelf.folders.values()
        places = [self._locate(name), *((folder / name).resolve() for folder in skills)]
        allowed = [path for path in places if any(map(path.is_relative_to, [self.folder, *skills]))]
        if not allowed:
            raise ToolError("Only the working folder and the skills' folders can be read.")
        return next((path for path in allowed if path.exists()), allowed[0])

    def _writable(self, name: str) -> Path:
        path = self._locate(name)
        if not path.is_relative_to(self.folder) or any(map(path.is_relative_to, self.shelf.folders.values())):
            raise ToolError("Only the working folder can be written, and no skill.")
        if path.exists() and not path.is_file():
            raise ToolError("That path is not a file.")
        return path

    @staticmethod
    def _content(path: Path) -> bytes:
        if not path.is_file():
            raise ToolError("There is no such file.")
        return read_bytes(path)
