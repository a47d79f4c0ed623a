"""Evaluates one `code` check in the sandbox. It reads a request, and its last line is the reply."""

import ast
import json
import math
import re
import runpy
import sys
from typing import Any


def evaluate(request: dict[str, Any]) -> Any:
    names = request["variables"] | {"json": json, "math": math, "re": re}
    if request["file"]:
        function = runpy.run_path(request["file"])[request["function"] or "get_assert"]
        return function(names["output"], names["context"])
    body = ast.parse(request["source"].strip()).body
    if isinstance(body[-1], ast.Expr):
        body[-1] = ast.Return(body[-1].value)
    module: Any = ast.parse("def check(): pass")
    module.body[0].body = body
    exec(compile(ast.fix_missing_locations(module), "check", "exec"), names)
    return names["check"]()


if __name__ == "__main__":
    try:
        reply = {"result": evaluate(json.load(sys.stdin))}
    except Exception as error:
        reply = {"raised": f"{type(error).__name__}: {error}"}
    print("\n" + json.dumps(reply, default=bool))
