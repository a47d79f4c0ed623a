"""A batch outlives its bad reports, and a person can teach a figure by pointing at it."""

import os

import pytest

from skillgrow.errors import InputError
from skillgrow.protocols import Setup
from skillgrow.scenarios.financial_pdf.profile.workers import in_processes
from skillgrow.scenarios.financial_pdf.scenario import FinancialPdf
from tests.financial_pdf.engine.pages import INCOME, SKILL, draw


def square_or_die(number):
    if number == 3:
        os._exit(1)
    return number * number


def test_a_job_that_kills_its_process_costs_only_its_own_result():
    results = dict(in_processes(square_or_die, range(6), lambda number: "died"))
    assert results == {0: 0, 1: 1, 2: 4, 3: "died", 4: 16, 5: 25}


def test_a_figure_that_is_pointed_at_becomes_the_truth_of_a_train_case(tmp_path):
    scenario = FinancialPdf(Setup(tmp_path / "cache", sandbox=None))
    (cases := tmp_path / "cases").mkdir()
    draw(INCOME).save(pdf := cases / "lamps.pdf")
    teacher = scenario.teacher()
    figure = next(each for each in teacher.read(SKILL, pdf).figures if each.label == "Design costs")
    assert (figure.name, figure.period, figure.value) == ("", "2024", "-11020000")
    teacher.teach(cases, pdf, [figure.model_copy(update={"name": "design"})])
    [case] = scenario.load_cases(cases).cases
    assert (case.split, teacher.truth(cases, pdf)) == ("train", [("design", "2024", "-11020000")])
    place = ["entries", {"item": "design", "period": "2024"}, "expected"]
    assert scenario.read_value(case, place, "7.03bn") == "7030000000"
    teacher.forget(cases, pdf, "design", "2024")
    assert teacher.truth(cases, pdf) == []


def test_teaching_against_a_sheet_is_refused_and_changes_nothing(tmp_path):
    teacher = FinancialPdf(Setup(tmp_path / ".cache", sandbox=None)).teacher()
    draw(INCOME).save(pdf := tmp_path / "lamps.pdf")
    (tmp_path / "truth.csv").write_text("document,item,year,amount\nlamps.pdf,revenue,2024,5\n")
    with pytest.raises(InputError, match=r"truth\.csv"):
        teacher.teach(tmp_path, pdf, teacher.read(SKILL, pdf).figures[:1])
    assert not (tmp_path / "lamps.json").exists()
