"""The user's own modules that a Python file imports, whose changes are changes to that file's behaviour."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path


def with_own_imports(script: Path) -> list[Path]:
    """The file, and every module beside or below it that it imports, directly or not."""
    found = [script]
    for file in found:
        found += [module for module in dict.fromkeys(_imported(file, script.parent)) if module not in found]
    return found


def _imported(file: Path, root: Path) -> Iterator[Path]:
    if file.suffix != ".py" or not file.is_file():
        return
    for node in _import_statements(file.read_bytes()):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _modules(root, alias.name)
        elif isinstance(node, ast.ImportFrom):
            base = (
                file.parent.joinpath(*[".." for _ in range(node.level - 1)]).resolve() if node.level else root
            )
            for alias in node.names:
                yield from _modules(base, f"{node.module or ''}.{alias.name}")


@lru_cache(maxsize=256)
def _import_statements(source: bytes) -> list[ast.AST]:
    try:
        return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Import | ast.ImportFrom)]
    except (SyntaxError, ValueError):  # Running it will say so.
        return []


def _modules(folder: Path, dotted_name: str) -> Iterator[Path]:
    for part in filter(None, dotted_name.split(".")):
        yield from (path for path in (folder / f"{part}.py", folder / part / "__init__.py") if path.is_file())
        folder /= part
