"""What a fresh process has loaded when it ends. Each library here takes long to import, or much memory."""

import ast
import importlib
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

from skillgrow.files.bundled import BUNDLED
from tests.core.kit import make_project

LIBRARIES = {
    *("pydantic", "numpy", "pandas", "mpmath", "regex", "psutil", "jsonschema", "openpyxl", "git", "loky"),
    *("openai", "genai_prices", "mcp", "streamlit", "pymupdf", "pdfplumber", "onnxruntime", "pyperf"),
}
PARTS = {
    "skillgrow.project.parts",
    "skillgrow.evolution.loop",
    "skillgrow.judge.traces.judge",
    "skillgrow.traces.formats",
    "skillgrow.runners.agent",
    "skillgrow.llm",
}
RUNS = {"pydantic", "skillgrow.project.parts"}
RESULTS = BUNDLED / "replay_cases" / "perf-deepdive" / "runs" / "complete"


def loaded(code, cwd):
    script = f"import atexit, sys; atexit.register(lambda: print('\\n', *sys.modules)); {code}"
    done = subprocess.run([sys.executable, "-c", script], cwd=cwd, capture_output=True, text=True)
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    return set(done.stdout.splitlines()[-1].split()) & (LIBRARIES | PARTS)


def command(*arguments):
    return f"from skillgrow.cli import main; main({list(map(str, arguments))})"


def test_importing_the_api_loads_only_its_records(tmp_path):
    assert loaded("from skillgrow import Case, compare, evolve", tmp_path) == {"pydantic"}


def test_help_loads_nothing(tmp_path):
    assert loaded(command("--help"), tmp_path) == set()


def test_a_command_loads_only_what_it_uses(tmp_path):
    make_project(tmp_path)
    expected = {
        "lint skills/words": {"pydantic"},
        "cases list words": {"pydantic"},
        "replay words": RUNS,
        "evolve words": RUNS | {"numpy", "mpmath", "skillgrow.evolution.loop"},
        "show latest": {"pydantic"},
        "diff words v1 v2": {"pydantic"},
        "apply words": {"pydantic"},
        "history words": {"pydantic"},
        "rollback words": {"pydantic"},
    }
    assert {line: loaded(command(*line.split()), tmp_path) for line in expected} == expected


def test_a_scenarios_command_loads_no_other_scenarios_libraries(tmp_path):
    compare = command("perf", "compare", RESULTS / "base/pyperf.json", RESULTS / "head/pyperf.json")
    assert loaded(compare, tmp_path) == {"pydantic", "pyperf", "psutil", "mpmath"}


@pytest.mark.parametrize("name", ["skillgrow", "skillgrow.api", "skillgrow.kit", "skillgrow.traces"])
def test_a_lazy_name_is_the_one_that_type_checkers_are_shown(name):
    module = importlib.import_module(name)
    [block] = [n for n in ast.parse(inspect.getsource(module)).body if ast.unparse(n).startswith("if TYPE_")]
    shown = {}
    exec(compile(ast.Module(block.body, []), Path(module.__file__).name, "exec"), shown)
    assert {key: getattr(module, key) for key in module.__all__} == {
        key: (vars(module) | shown)[key] for key in module.__all__
    }
    with pytest.raises(AttributeError, match="no_such_name"):
        module.no_such_name  # noqa: B018
