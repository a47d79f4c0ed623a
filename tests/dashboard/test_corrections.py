"""Corrections are laid over cases, which are never written."""

import pytest

from skillgrow import Case
from skillgrow.cases.corrections import Correction, Corrections, describe, expectations
from skillgrow.errors import InputError
from skillgrow.project.corrections import correct_case, read_corrections
from skillgrow.project.project import Overrides, Project
from skillgrow.project.suite import load_suite
from skillgrow.records import CaseResult
from tests.core.kit import files_of, make_project


def correction(case, name, now):
    [(place, was)] = [(place, was) for place, was in expectations(case) if describe(place).startswith(name)]
    return Correction(case=case.id, place=place, was=was, now=now)


def test_a_correction_holds_until_the_source_changes(cli, tmp_path):
    make_project(tmp_path, cases=1)
    source = tmp_path / "replay_cases" / "words" / "cases.yaml"
    assert cli("replay", "words").code == 1
    with Project(tmp_path) as project:
        [case] = load_suite(subject := project.skill("words")).cases
        correct_case(subject, CaseResult(case=case), correction(case, "expected", "no"))
        with pytest.raises(InputError, match="corrected in the meantime"):
            correct_case(subject, CaseResult(case=case), correction(case, "expected", "perhaps"))
    assert cli("replay", "words").code == 0
    source.write_text(source.read_text().replace("yes", "maybe"))
    ran = cli("replay", "words")
    assert ran.code == 1 and "no longer expects 'yes'" in ran.err


def test_a_row_is_found_by_its_words_and_not_its_position():
    rows = [{"item": "cash", "period": year, "expected": "0"} for year in ("2023", "2024")]
    made = correction(Case(id="a", expected={"entries": rows}), "cash 2024", "5")
    [case] = Corrections().adding(made).applied([Case(id="a", expected={"entries": rows[::-1]})])
    assert [(row["period"], row["expected"]) for row in case.expected["entries"]] == [
        ("2024", "5"),
        ("2023", "0"),
    ]


def test_a_value_corrected_twice_ends_the_same_from_any_earlier_state(tmp_path, caplog):
    def case(value):
        return Case(id="a", checks=[{"contains": "x"}, {"contains": value}])

    [_, (place, _)], path = expectations(case("y")), tmp_path / "corrections.yaml"
    for was, now in (("y", "yes"), ("yes", "1:30\n"), ("1:30\n", "last")):
        Corrections.read(path).adding(Correction(case="a", place=place, was=was, now=now)).write(path)
    for start in ("y", "yes", "1:30\n", "last"):
        assert Corrections.read(path).applied([case(start)]) == [case("last")]
    assert not caplog.records


@pytest.mark.parametrize(("check", "bad"), [({"number": 3}, "three"), ({"regex": "a"}, "(")])
def test_a_value_that_no_run_could_use_is_refused(subject, check, bad):
    case = Case(id="a", checks=[check])
    with pytest.raises(InputError):
        correct_case(subject, CaseResult(case=case), correction(case, *check, bad))
    assert not read_corrections(subject).corrections


def test_financial_truth_in_a_folder_that_is_only_read(cli, tmp_path):
    cli("init", ".", "--example", "financial-pdf")
    folder = tmp_path / "theirs"
    folder.mkdir()
    for file in list((tmp_path / "replay_cases" / "financial-pdf").glob("en-corvane-2024.*")):
        file.rename(folder / file.name)
    before = files_of(folder)

    def revenue():
        [case] = cli("replay", "financial-pdf", "--cases", folder, "--workers", 1, "--json").json["cases"]
        return next(check for check in case["checks"] if check["id"] == "truth:revenue:2024")

    assert revenue()["score"] == 1
    with Project(tmp_path) as project:
        subject, stored = project.skill("financial-pdf", Overrides(cases=folder)), project.store.evaluations
        result = stored.result(stored.all("financial-pdf")[0].id, "en-corvane-2024")
        with pytest.raises(InputError, match="decimal"):
            correct_case(subject, result, correction(result.case, "revenue 2024", "lots"))
        correct_case(subject, result, correction(result.case, "revenue 2024", "123"))
    assert (revenue()["score"], revenue()["expected"]) == (0, "123")
    assert files_of(folder) == before


def test_the_command_line_lists_and_corrects_an_expectation(cli, tmp_path):
    make_project(tmp_path, cases=1)
    assert cli("correct", "words", "c0", "--json").json["expectations"] == [
        {"number": 1, "name": "expected", "value": "yes"}
    ]
    assert "only 1 expectation" in cli("correct", "words", "c0", 2, "--value", "no").err
    assert "the value is empty" in cli("correct", "words", "c0", 1).err
    assert cli("replay", "words").code == 1
    assert cli("correct", "words", "c0", 1, "--value", "no", "--note", "It is no word.").code == 0
    assert cli("replay", "words").code == 0
