"""A replay holds its results packed, and still gives every reader all of them."""

import gc
import io
import json
from contextlib import redirect_stdout
from decimal import Decimal

import pytest

from skillgrow import Case, Output, terminal
from skillgrow.evolution.replay import run_replay
from skillgrow.project.parts import Parts
from skillgrow.project.project import Project
from skillgrow.project.session import Observer
from skillgrow.project.suite import load_suite
from skillgrow.runners.function import FunctionRunner
from tests.core.kit import HEADER, make_project, make_skill, word_cases


def replayed(root, function, cases, against=None):
    with Project(root) as project:
        subject = project.skill("words")
        parts = Parts(subject, FunctionRunner(function, True))
        return run_replay(parts, load_suite(subject, cases), None, against, Observer())


@pytest.mark.parametrize("against", [None, "v1"])
def test_finished_outputs_are_not_held(tmp_path, against):
    held = []

    def run(skill, task):
        held.append(sum(type(each) is Output and each.log == str(tmp_path) for each in gc.get_objects()))
        return Output(value="yes", log=str(tmp_path))

    make_skill(tmp_path)
    replayed(tmp_path, lambda skill, task: "yes", word_cases(1))
    make_skill(tmp_path, HEADER + "alpha")
    assert replayed(tmp_path, run, word_cases(5), against).score == 1
    assert held == [0] * (10 if against else 5)


def test_results_come_back_whole_and_in_order(tmp_path):
    make_skill(tmp_path)
    (tmp_path / "in.txt").touch()
    cases = [Case(id=name, expected="b", files=(tmp_path / "in.txt",)) for name in "cba"]
    results = replayed(
        tmp_path, lambda skill, task: Output(value=task.id, files={"f": b"\xff"}), cases
    ).results
    assert [(r.case.id, r.output.value, r.score) for r in results] == [
        ("c", "c", 0),
        ("b", "b", 1),
        ("a", "a", 0),
    ]
    assert results[-1].output.files == {"f": b"\xff"} and results[-1].case.files == (tmp_path / "in.txt",)
    assert [result.case.id for result in results.having("failed")[1:]] == ["a"]


def test_a_deeply_nested_output_is_read_back(tmp_path):
    make_skill(tmp_path)
    output = Output(value=json.loads("[" * 220 + "]" * 220), files={"f": b"\xff"})
    [result] = replayed(tmp_path, lambda skill, task: output, word_cases(1)).results
    assert result.output == output


def test_only_the_first_failures_are_listed_and_all_are_counted(cli, tmp_path):
    make_project(tmp_path, cases=45)
    (tmp_path / "replay_cases/words/bad.yaml").write_text("a: [")
    out = cli("replay", "words").out
    assert "The first 40 failing cases" in out and "0 passed, 45 failed, 1 error." in out
    assert "c39 " in out and "c40 " not in out


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
@pytest.mark.parametrize("items", [[], [{"a": ["净\n利润", {}], "b": Decimal("1.50")}, float("nan")]])
def test_a_generator_is_printed_as_a_list_would_be(encoding, items):
    def printed(value):
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding)) as stream:
            terminal.print_json({"before": {"x": 1}, "项": value, "after": None})
        stream.seek(0)
        return stream.read()

    plain = [{"a": ["净\n利润", {}], "b": "1.50"}, None][: len(items)]
    wanted = json.dumps(
        {"before": {"x": 1}, "项": plain, "after": None}, indent=2, ensure_ascii=encoding == "ascii"
    )
    assert printed(item for item in items) == printed(items) == wanted + "\n"
