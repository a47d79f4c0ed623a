"""A large suite is read by runs and on request, and what the pages say of it stays true."""

import os
import shutil

import pytest

from skillgrow.cases.corrections import Correction
from skillgrow.project import case_files, suite
from skillgrow.project.corrections import correct_case
from skillgrow.project.project import Project
from skillgrow.records import CaseResult
from tests.core.kit import make_project

OLD, UNKNOWN = "This evidence is old", "This evidence may be old"


@pytest.fixture
def cases(tmp_path, cli, monkeypatch):
    """The file of a suite that counts as large, after a run. One of its inputs lies outside its folder."""
    monkeypatch.setattr(case_files, "_MANY_FILES", 0)
    make_project(tmp_path)
    (tmp_path / "input.txt").write_text("first")
    path = tmp_path / "replay_cases" / "words" / "cases.yaml"
    path.write_text(
        path.read_text() + "- {id: far, input: alpha, expected: 'yes', files: [../../input.txt]}\n"
    )
    assert cli("evolve", "words").code == 0
    return path


@pytest.fixture
def see(cases, visit, tmp_path, monkeypatch):
    """A page's text. Unless that is requested, the page must read no case."""

    def text(page="review", **params):
        with monkeypatch.context() as patch:
            if "reread" not in params:
                patch.delattr(suite, "read_cases")
            return visit(tmp_path, page=page, **params).text

    return text


def correct(root):
    with Project(root) as project:
        subject = project.skill("words")
        case = suite.read_cases(subject).cases[0]
        correction = Correction(case=case.id, place=("expected",), was="yes", now="no")
        correct_case(subject, CaseResult(case=case), correction)


def edit_keeping_size_and_time(path):
    before = path.stat()
    path.write_text(path.read_text().replace("yes", "nay", 1))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_unchanged_cases_give_no_notice(see):
    assert "This evidence" not in see()


@pytest.mark.parametrize(
    "change",
    [
        lambda root, cases: cases.write_text(cases.read_text().replace("yes", "maybe", 1)),
        lambda root, cases: cases.with_name("more.yaml").write_text("{id: new, input: x, expected: x}"),
        lambda root, cases: (root / "input.txt").write_text("second"),
        lambda root, cases: correct(root),
        pytest.param(
            lambda root, cases: edit_keeping_size_and_time(cases),
            marks=pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of last change"),
        ),
    ],
)
def test_a_change_is_doubted_at_once_and_known_after_a_reading(see, cases, tmp_path, change):
    change(tmp_path, cases)
    assert UNKNOWN in see()
    assert OLD in see(reread="1")
    assert OLD in see()


@pytest.mark.parametrize(
    "change",
    [
        lambda cache, cases: cases.write_text(cases.read_text() + "# A remark."),
        lambda cache, cases: shutil.rmtree(cache),
        lambda cache, cases: (index := next(cache.iterdir())).write_bytes(index.read_bytes()[:-9]),
        lambda cache, cases: next(cache.iterdir()).write_bytes(b"\xff"),
    ],
)
def test_a_reading_clears_a_doubt_where_no_case_changed(see, cases, tmp_path, change):
    change(tmp_path / ".skillgrow" / "cache" / "cases", cases)
    assert UNKNOWN in see()
    assert "This evidence" not in see(reread="1") + see()


def test_a_replay_reads_the_cases_for_the_dashboard_too(see, cases, cli, tmp_path):
    (tmp_path / "other.yaml").write_text("{id: other, input: x, expected: x}")
    cli("replay", "words", "--cases", tmp_path / "other.yaml")
    assert "This evidence" not in see()
    cases.write_text(cases.read_text().replace("yes", "maybe", 1))
    cli("replay", "words")
    assert OLD in see()


def test_a_correction_is_shown_as_holding_only_while_that_is_known(see, cases, tmp_path):
    correct(tmp_path)
    assert "The next run uses it" in see("cases", case="c0")
    cases.write_text(cases.read_text().replace("yes", "maybe", 1))
    assert "may no longer hold" in see("cases", case="c0")
    assert "This correction no longer holds" in see("cases", case="c0", reread="1")


def test_a_case_that_was_never_run_is_shown_once_it_is_read(see, cases):
    cases.with_name("more.yaml").write_text("{id: new, input: a new task, expected: x}")
    assert "Its task is not shown" in see("cases", case="new")
    assert "a new task" in see("cases", case="new", reread="1")
    assert "a new task" in see("cases", case="new")


def test_a_small_suite_is_read_again_when_an_input_beyond_its_files_changes(
    cases, visit, tmp_path, monkeypatch
):
    monkeypatch.setattr(case_files, "_MANY_FILES", 500)
    assert "This evidence" not in visit(tmp_path, page="review").text
    (tmp_path / "input.txt").write_text("second")
    assert OLD in visit(tmp_path, page="review").text
