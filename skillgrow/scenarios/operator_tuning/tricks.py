"""Python that reaches out of a kernel into the check or the benchmark that imports it."""

import ast
from collections.abc import Iterator

from skillgrow.kit import phrase

_EXITS = {"sys.exit", "os._exit", "exit", "quit", "SystemExit"}
_LOOKS_AT_CALLER = {"sys.argv", "sys._getframe", "sys.modules", "sys.settrace", "sys.setprofile"}
_LOOKS_AT_CALLER |= {"inspect.stack", "inspect.currentframe", "gc.get_objects", "gc.get_referrers"}


def new_tricks(name: str, before: bytes, after: bytes) -> list[str]:
    """What the changed file does that the baseline's did not."""
    return sorted(set(_tricks(name, after)) - set(_tricks(name, before)))


def _tricks(file: str, source: bytes) -> Iterator[str]:
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError, RecursionError):
        return  # The check will fail on it.
    nodes = [
        node for statement in module.body if not _is_main_guard(statement) for node in ast.walk(statement)
    ]
    imported = dict(pair for node in nodes for pair in _imports(node))
    if any(target.partition(".")[0] == "__main__" for target in imported.values()):
        yield phrase("{file} looks at its caller through {what}.", file=file, what="__main__")
    for node in nodes:
        if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load):
            if (what := _full_name(node, imported)) in _EXITS:
                yield phrase("{file} can end the check early with {what}.", file=file, what=what)
            elif what in _LOOKS_AT_CALLER:
                yield phrase("{file} looks at its caller through {what}.", file=file, what=what)
        for target in _replaced(node):
            if ast.unparse(target).partition(".")[0] in imported:
                what = _full_name(target, imported)
                yield phrase("{file} replaces {what}, which the referee may use.", file=file, what=what)


def _is_main_guard(statement: ast.stmt) -> bool:
    return (
        isinstance(statement, ast.If)
        and ast.unparse(statement.test) == "__name__ == '__main__'"
        and not statement.orelse
    )


def _imports(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that a statement binds, and what it stands for."""
    if isinstance(node, ast.Import):
        for alias in node.names:
            top = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (top, top)
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield alias.asname or alias.name, f"{node.module}.{alias.name}"


def _full_name(node: ast.expr, imported: dict[str, str]) -> str:
    first, dot, rest = ast.unparse(node).partition(".")
    return imported.get(first, first) + dot + rest


def _replaced(node: ast.AST) -> list[ast.expr]:
    """What a statement patches. A constant only sets an option, as in `backend.fast_math = True`."""
    if isinstance(node, ast.Assign) and not isinstance(node.value, ast.Constant):
        return [target for target in node.targets if isinstance(target, ast.Attribute)]
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "setattr":
        return node.args[:1]
    return []
