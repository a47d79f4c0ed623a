"""Wherever a user names a folder, what its links lead to is read, and nothing is counted twice."""

import os

import pytest

from skillgrow.cases.fixtures import laid_out
from skillgrow.kit import Case, files_under, read_traces
from skillgrow.scenarios.ascend_profile.sources import kernel_files
from skillgrow.scenarios.financial_pdf.folders import find_documents
from skillgrow.scenarios.operator_tuning.reports import report_files
from tests.cases.files import write
from tests.traces.transcripts import claude_stream, write_lines


@pytest.fixture
def top(tmp_path):
    """It holds `own`, a second name for that, a link to `../archive`, and links that go round."""
    for name in ("top/own", "archive"):
        (tmp_path / name).mkdir(parents=True)
    links = {
        "top/latest": "own",
        "top/linked": "../archive",
        "top/own/up": "../..",
        "top/self": ".",
        "archive/back": "../top",
    }
    for name, target in links.items():
        (tmp_path / name).symlink_to(target)
    return tmp_path / "top"


def names(paths, top):
    return [path.relative_to(top).as_posix() for path in paths]


def test_a_folder_is_listed_once_under_its_own_name(top):
    write(top, {"z.txt": "", "own/a.txt": "", "linked/b.txt": "", "../beside.txt": "", ".git/c.txt": ""})
    assert names(files_under(top, [".*"]), top) == ["z.txt", "own/a.txt", "linked/b.txt"]


def test_a_folder_that_cannot_be_read_is_named(top, monkeypatch, caplog):
    write(top, {"own/a.txt": "", "linked/b.txt": ""})
    scandir = os.scandir

    def refusing(path):
        if os.fspath(path) == str(top / "own"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert "linked/b.txt" in names(files_under(top), top)
    assert f"{top / 'own'} is not read: Permission denied" in caplog.text


def test_fixtures_are_copied_under_every_name(top, tmp_path):
    write(top, {"own/a.txt": "a", "linked/b.txt": "b"})
    case = Case(id="c", input="x", fixtures=[{"path": "in", "source": top}])
    (copy,) = laid_out(case, tmp_path / "cache").files
    assert names(sorted(copy.rglob("*.txt")), copy) == ["latest/a.txt", "linked/b.txt", "own/a.txt"]


def test_transcripts(top):
    for name in ("own", "linked"):
        write_lines(top / name / "run.jsonl", claude_stream(name, [("ls", name, False)]))
    assert len(list(read_traces([top], pytest.fail))) == 2


def test_financial_reports_and_a_link_to_nowhere(top, caplog):
    write(top, {"own/a.pdf": "", "linked/b.pdf": ""})
    (top / "unmounted").symlink_to("../nowhere")
    assert names(find_documents([top]), top) == ["own/a.pdf", "linked/b.pdf"]
    assert "unmounted is not read" in caplog.text


def test_profiles(top):
    write(top, {"own/kernel_details.csv": "x", "linked/kernel_details.csv": "x"})
    assert names(kernel_files([top]), top) == ["linked/kernel_details.csv", "own/kernel_details.csv"]


def test_operator_reports(top):
    write(top, {"own/a.csv": "", "linked/b.csv": ""})
    assert names(report_files(top), top) == ["linked/b.csv", "own/a.csv"]
