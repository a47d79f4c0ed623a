"""Naming a figure of a report, below the dashboard."""

import pytest

from skillgrow.errors import InputError
from skillgrow.files.writing import remove_tree
from skillgrow.project.project import Project
from skillgrow.project.suite import load_suite
from skillgrow.project.teaching import open_classroom, same_row
from tests.core.kit import make_project


def test_a_named_figure_becomes_the_truth_of_a_train_case(cli, tmp_path):
    cli("init", ".", "--example", "financial-pdf")
    cases = tmp_path / "replay_cases" / "financial-pdf"
    report = (cases / "en-corvane-2024.pdf").rename(tmp_path / "mine.pdf")
    remove_tree(cases)
    figures = cli("teach", "financial-pdf", report, "--json").json["figures"]
    [number] = [n for n, figure in enumerate(figures, 1) if figure["text"] == "412,169"]
    assert not cases.exists() and figures[number - 1]["name"] == ""
    assert "has no name" in cli("teach", "financial-pdf", report, "--figure", number).err
    assert cli("teach", "financial-pdf", report, "--figure", number, "--name", "research").code == 0

    with Project(tmp_path) as project:
        classroom = open_classroom(project.skill("financial-pdf"))
        assert classroom.truth("mine.pdf") == [("research", "2024", "412169000")]
        assert [(case.id, case.split) for case in load_suite(classroom.subject).cases] == [("mine", "train")]
        reading = classroom.read("mine.pdf")
        assert [each.text for each in same_row(reading, reading.figures[number - 1])] == [
            "353,907",
            "396,006",
        ]

        assert classroom.add("../a copy.pdf", report.read_bytes()) == "mine.pdf"
        for name, why in (("mine.pdf", "another document"), ("notes.txt", "only .pdf"), ("bad.pdf", "PDF")):
            with pytest.raises(InputError, match=why):
                classroom.add(name, b"not a report")
        assert classroom.documents() == ["mine.pdf"]
        classroom.forget("mine.pdf", "research", "2024")
        assert classroom.truth("mine.pdf") == []


def test_a_skill_that_reads_no_documents_says_so(cli, tmp_path):
    make_project(tmp_path)
    ran = cli("teach", "words", "a.pdf")
    assert ran.code == 2 and "does not read figures" in ran.err
