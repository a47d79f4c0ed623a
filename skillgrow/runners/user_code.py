"""Finding the programs and functions that a project's settings and cases name."""

import importlib
import importlib.util
import inspect
import shutil
import sys
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from types import CodeType
from typing import Any

from skillgrow.errors import HarnessError
from skillgrow.files.hashing import digest, file_digest
from skillgrow.runners.imports import with_own_imports
from skillgrow.sandboxes.environment import local_environment
from skillgrow.sandboxes.fingerprint import files_named, path_fingerprint
from skillgrow.skill import skill_digest
from skillgrow.wording import phrase

_importing = threading.Lock()


@dataclass(frozen=True)
class Program:
    """A command line, with the project's files that it names made absolute."""

    argv: tuple[str, ...]
    files: tuple[Path, ...]
    """All that a sandbox shows of the project. The rest holds the answers."""

    @classmethod
    def resolve(cls, arguments: Sequence[str], root: Path) -> "Program":
        """`{project}/x` is a file or folder of the project, and `{python}` is this interpreter."""
        argv, files = [], []
        for argument in arguments:
            if argument.startswith("{project}/"):
                path = root / argument.removeprefix("{project}/")
                if not path.exists():
                    raise HarnessError(
                        phrase("a command names it, but it does not exist."),
                        file=path,
                        hint=phrase("Correct the path in that command."),
                    )
                files.append(path)
                argument = str(path)
            argv.append(argument.replace("{python}", sys.executable))
        return cls(tuple(argv), tuple(files))

    @property
    def fingerprint(self) -> str:
        """Of the command line, its program, and every file that it names."""
        program = shutil.which(self.argv[0], path=local_environment()["PATH"]) or ""
        named = dict.fromkeys([*self.files, *files_named([program, *self.argv[1:]])])
        return digest(
            self.argv, [path_fingerprint(file) for path in named for file in with_own_imports(path)]
        )


def path_digest(path: Path) -> str:
    return skill_digest(path) if path.is_dir() else file_digest(path)


def load_function(reference: str, root: Path) -> Callable[..., Any]:
    """Import `package.module:name`, or `path/to/file.py:name` relative to the project."""
    where, _, name = reference.rpartition(":")
    try:
        with _importing:
            module = _import_file(root / where) if where.endswith(".py") else importlib.import_module(where)
        function: Callable[..., Any] = getattr(module, name)
    except Exception as error:
        raise HarnessError(
            phrase(
                'the function "{reference}" cannot be loaded ({kind}: {error}).',
                reference=reference,
                kind=type(error).__name__,
                error=error,
            ),
            hint=phrase("Write it as path/to/file.py:name, relative to the project, or as module:name."),
        ) from error
    return function


def function_fingerprint(function: Callable[..., Any]) -> str:
    """A function's name and place, and the hashes of its file and of the user's modules that it imports."""
    while isinstance(function, partial):
        function = function.func
    named = function if hasattr(function, "__qualname__") else type(function).__call__
    name = [named.__qualname__, type(function).__qualname__]
    code = getattr(inspect.unwrap(named), "__code__", None)
    if code is None or not Path(code.co_filename).is_file():
        return digest(name, code and _instructions(code))
    sources = with_own_imports(Path(code.co_filename))
    return digest(name, code.co_firstlineno, [file_digest(source) for source in sources])


def _instructions(code: CodeType) -> object:
    """Stands for the source of a function that has no file, such as one in a notebook."""
    constants = [_instructions(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return (
        code.co_code.hex(),
        code.co_names,
        [sorted(map(repr, c)) if isinstance(c, frozenset) else c for c in constants],
    )


def captured_values(function: Callable[..., Any]) -> str:
    """The hash of the plain values that a function closes over, such as a model's name.

    Lists and other objects are left out: they are more often a log or a client than a setting.
    """
    values: list[object] = []
    while isinstance(function, partial):
        values += [*function.args, *function.keywords.items()]
        function = function.func
    if inspect.isfunction(function) or inspect.ismethod(function):
        captured = inspect.getclosurevars(function)
        values += [*captured.nonlocals.items(), *captured.globals.items(), function.__defaults__]
    if not inspect.isfunction(function):
        values += getattr(getattr(function, "__self__", function), "__dict__", {}).items()
    return digest(function_fingerprint(function), sorted(repr(value) for value in values if _is_plain(value)))


def _is_plain(value: object) -> bool:
    if isinstance(value, tuple | dict):
        return all(map(_is_plain, value.items() if isinstance(value, dict) else value))
    return isinstance(value, str | int | float | Path | None)


def _import_file(path: Path) -> Any:
    return _import_once(path, file_digest(path))


@cache
def _import_once(path: Path, content: str) -> Any:
    name = f"_skillgrow_user_{digest(path, content)[:12]}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader, "a .py file always has a loader"
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
