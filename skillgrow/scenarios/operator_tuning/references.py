"""Which files of a source folder a command or another file names. Only their text is read."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

C_FAMILY = frozenset({".c", ".cc", ".cpp", ".cxx", ".cu", ".hip", ".asc"})
HEADERS = frozenset({".h", ".hh", ".hpp", ".cuh"})
MODULES = frozenset({".py", ".pyc", ".pyx", ".so", ".pyd"})
CODE = C_FAMILY | HEADERS | MODULES | {".sh", ".bash", ".rs", ".go", ".jl", ".js", ".mk", ".cmake"}

_SCRIPTS = (".py", ".sh", ".bash")
_WORD = re.compile(r"[\w./+-]+")
_MAIN = re.compile(r"\bmain\s*\(")
_C_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_SHELL_COMMENT = re.compile(r"^\s*#.*", re.MULTILINE)
_LARGEST_SOURCE = 1 << 20
_TOOL_FILES = {"make": ("Makefile", "makefile", "GNUmakefile"), "cmake": ("CMakeLists.txt",)}


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def stem(name: str) -> str:
    """`src/add.cpython-312.so` and `add/__init__.py` are both `add`."""
    return _module(name).rpartition("/")[2]


def _module(name: str) -> str:
    path = PurePosixPath(name)
    return str(path.parent / path.name.partition(".")[0]).removesuffix("/__init__")


class References:
    """Over the baseline's text. `names` also has the files that a candidate adds, which may shadow others."""

    def __init__(self, baseline: Path, names: Collection[str]) -> None:
        self._baseline, self._names = baseline, names
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for name in sorted(names):
            self._by_stem[stem(name)].append(name)
        self._found: dict[str, set[str]] = {}

    def of_command(self, argv: Sequence[str]) -> set[str]:
        return {name for word in _WORD.findall(" ".join(argv)) for name in self._files(word, loose=True)}

    def programs(self, argv: Sequence[str]) -> set[str]:
        """The script that a command runs, and the sources with a main() that it may be built from."""
        words = _WORD.findall(" ".join(argv))
        if "pytest" in map(stem, words):
            return {name for name in self._names if re.fullmatch(r"test_.*|.*_test", stem(name))}
        for before, word in zip(["", *words], words, strict=False):
            named = self._files(word, loose=before in ("", "-m"))
            if found := {name for name in named if suffix(name) not in C_FAMILY or self.has_main(name)}:
                if any(map(self._text, found)):
                    return found
                return found | set(filter(self.has_main, self._names))
            if word.startswith(("/", "../")) and suffix(word) in _SCRIPTS and before not in ("source", "."):
                break  # The script lies outside the folder, and what follows are its arguments.
        return set(filter(self.has_main, self._names))

    def has_main(self, name: str) -> bool:
        return suffix(name) in C_FAMILY and bool(_MAIN.search(_C_COMMENT.sub("", self._text(name))))

    def reached(self, start: Iterable[str], stop: Collection[str] = ()) -> set[str]:
        """`start` and all that it names, in turn. What a file in `stop` names is not followed."""
        seen, waiting = set(), list(start)
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                if name not in stop:
                    waiting += self.of_file(name)
        return seen

    def of_file(self, name: str) -> set[str]:
        if name not in self._found:
            self._found[name] = set(self._named_in(name))
        return self._found[name]

    def _named_in(self, name: str) -> Iterator[str]:
        text = self._text(name)
        if suffix(name) == ".py":
            yield from self._named_in_python(name, text)
            return
        if suffix(name) in HEADERS:
            yield from (other for other in self._by_stem[stem(name)] if suffix(other) in C_FAMILY)
        comment = _C_COMMENT if suffix(name) in C_FAMILY | HEADERS else _SHELL_COMMENT
        if suffix(name) in CODE or not suffix(name) or name.endswith("CMakeLists.txt"):
            for word in set(_WORD.findall(comment.sub("", text))):
                yield from self._files(word)

    def _named_in_python(self, name: str, text: str) -> Iterator[str]:
        try:
            nodes = list(ast.walk(ast.parse(text)))
        except (SyntaxError, ValueError, RecursionError):
            yield from self.of_command([text])
            return
        docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                package = node.module if isinstance(node, ast.ImportFrom) else None
                for alias in node.names:
                    yield from self._modules(".".join(filter(None, (package, alias.name))), name)
            elif (
                isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in docstrings
            ):
                yield from self._modules(node.value, name)
                yield from (file for word in _WORD.findall(node.value) for file in self._files(word))
                yield from self._data_under(node.value)

    def _modules(self, dotted: str, importer: str = "") -> Iterator[str]:
        """A module and its packages: beside the importer or at the top, or else anywhere in the baseline."""
        parts = dotted.split(".")
        for depth, last in enumerate(parts, 1):
            path = "/".join(parts[:depth])
            alike = [name for name in self._by_stem.get(last, ()) if suffix(name) in MODULES]
            beside = str(PurePosixPath(importer).parent / path)
            near = [name for name in alike if _module(name) in (path, beside)]
            yield from near or (
                name
                for name in alike
                if _module(name).endswith(f"/{path}") and (self._baseline / name).exists()
            )

    def _files(self, word: str, loose: bool = False) -> list[str]:
        """The files of that name. A program or object names its source too, and a loose word a module."""
        last = word.rpartition("/")[2]
        if last in _TOOL_FILES:
            return [name for name in _TOOL_FILES[last] if name in self._names]
        alike = self._by_stem.get(last.partition(".")[0], [])
        found = [name for name in alike if name.rpartition("/")[2] == last]
        if (path := word.removeprefix("./")) in found:
            found = [path]
        if suffix(last) == ".o" or (not suffix(last) and (loose or "/" in word)):
            found += [name for name in alike if suffix(name) in C_FAMILY]
        return found or (list(self._modules(word)) if loose else [])

    def _data_under(self, text: str) -> Iterator[str]:
        """A text such as "golden" or "golden/*.npy" names the data in that folder."""
        if folder := text.removeprefix("./").partition("/")[0]:
            yield from (n for n in self._names if n.startswith(f"{folder}/") and suffix(n) not in CODE)

    def _text(self, name: str) -> str:
        file = self._baseline / name
        data = file.read_bytes() if file.is_file() and file.stat().st_size <= _LARGEST_SOURCE else b""
        return "" if b"\0" in data else data.decode("utf-8-sig", "replace")
