"""What the noisy gate accepts. Runners here are undeclared, so they are treated as noisy."""

import random

import pytest

from skillgrow import Case, Check
from skillgrow.evolution.gate import attempt_risk
from tests.core.kit import append, evolve_words, knows, offering, word_cases

RULE = "Be thorough."


def ruled(skill):
    return RULE in (skill / "SKILL.md").read_text()


def tickets(train, holdout, **fields):
    fields = fields or {"expected": "yes"}
    splits = ["train"] * train + ["holdout"] * holdout
    return [Case(id=f"t{n}", input=f"ticket {n}", split=split, **fields) for n, split in enumerate(splits)]


def grow(root, cases, runner=lambda skill, task: "yes" if ruled(skill) else "no", text=RULE, **options):
    return evolve_words(root, cases, runner, offering(text), **{"budget": 80} | options)


def test_twelve_cases_and_eighty_executions_prove_a_rule_that_one_held_out_case_needs(tmp_path):
    def runner(skill, task):
        return "yes" if ruled(skill) or task.id not in ("t0", "t8") else "no"

    result = grow(tmp_path, tickets(8, 4), runner)
    assert (result.verdict, result.gain) == ("accepted", 0.25)
    assert "too few to say what it gains on other tasks" in result.report.reason
    assert [(edit.mends, edit.patch.reason) for edit in result.report.edits] == [(("t0",), f"Add {RULE}")]


def test_a_gain_on_every_case_is_said_to_be_broad(tmp_path):
    assert "broad enough" in grow(tmp_path, tickets(12, 6)).report.reason


def test_a_rule_that_mends_only_train_cases_is_kept_and_never_accepted(tmp_path):
    result = grow(tmp_path, tickets(8, 4), lambda s, task: "yes" if ruled(s) and task.id == "t0" else "no")
    assert (result.verdict, result.gain, result.report.train.gain) == ("needs_review", 0, 1)
    assert result.report.settle.cases and result.skill_dir


def test_four_cases_give_a_measured_edit_and_a_warning_before_anything_is_spent(tmp_path, caplog):
    def runner(skill, task):
        assert "at best be needs_review" in caplog.text
        return "yes" if ruled(skill) else "no"

    with caplog.at_level("WARNING", "skillgrow"):
        result = grow(tmp_path, word_cases(4), runner)
    assert (result.verdict, result.report.gate, result.report.train.gain) == ("needs_review", "few_cases", 1)
    assert "that it was written for, repeats confirm" in result.report.reason


def test_a_holdout_too_small_to_prove_is_learnt_from_when_nothing_else_fails(tmp_path):
    for weak in ("c0", "c1", "c2", "c3"):

        def runner(skill, task, weak=weak):
            return "yes" if ruled(skill) or task.id != weak else "no"

        assert grow(tmp_path / weak, word_cases(4), runner).report.edits[0].mends == (weak,)


@pytest.mark.parametrize("budget", [1, 2, 5, 12, 20])
def test_any_budget_keeps_a_promising_patch(tmp_path, budget):
    result = grow(tmp_path, tickets(20, 10), budget=budget)
    assert result.verdict == "needs_review" and result.executions <= budget
    assert RULE in (result.skill_dir / "SKILL.md").read_text()


@pytest.mark.parametrize(
    ("fields", "verdict"),
    [
        ({}, "needs_review"),
        ({"critical": True}, "rejected"),
        ({"checks": [{"contains": "yes", "required": True}]}, "rejected"),
    ],
)
def test_harm_to_a_held_out_case_is_confirmed_and_named(tmp_path, fields, verdict):
    def runner(skill, task):
        return "yes" if ruled(skill) != (task.id == "odd") else "no"

    odd = Case(id="odd", input="odd", expected="yes", split="holdout", **fields)
    report = grow(tmp_path, [*tickets(8, 5), odd], runner, budget=120).report
    assert (report.verdict, report.worse) == (verdict, ("odd",))


def test_many_wins_do_not_excuse_one_broken_case(tmp_path):
    def runner(skill, task):
        return "yes" if ruled(skill) != (task.id == "t4") else "no"

    result = grow(tmp_path, tickets(4, 12), runner, budget=120)
    assert (result.verdict, result.report.worse) == ("needs_review", ("t4",))


def test_one_unlucky_failure_of_a_critical_case_breaks_nothing(tmp_path):
    unlucky = [True]

    def runner(skill, task):
        if task.id == "odd":
            return "no" if ruled(skill) and unlucky and unlucky.pop() else "yes"
        return "yes" if ruled(skill) else "no"

    odd = Case(id="odd", input="odd", expected="yes", split="holdout", critical=True)
    assert grow(tmp_path, [*tickets(8, 5), odd], runner).verdict == "accepted" and not unlucky


def test_a_case_that_gains_on_the_mean_cannot_hide_a_check_that_it_loses(tmp_path):
    def scorer(case, output):
        safe = not output.value or case.split == "train"
        return [Check(id=name, score=output.value) for name in "ab"] + [Check(id="safe", score=safe)]

    report = grow(tmp_path, tickets(8, 4), lambda skill, task: ruled(skill), scorer=scorer).report
    assert report.verdict == "needs_review" and "breaks the check safe" in report.reason
    assert report.holdout.gain == pytest.approx(1 / 3)


def test_one_rubric_in_five_is_proved_as_quickly_as_a_whole_case(tmp_path):
    def scorer(case, output):
        return [Check(id="new", score=output.value), *(Check(id=name, score=1) for name in "abcd")]

    result = grow(tmp_path, tickets(8, 4), lambda skill, task: ruled(skill), scorer=scorer, budget=50)
    assert result.verdict == "accepted" and result.gain == pytest.approx(0.2)


def test_hundreds_of_held_out_wins_do_not_overflow(tmp_path):
    assert grow(tmp_path, tickets(6, 260), budget=1400).verdict == "accepted"


@pytest.mark.parametrize("deterministic", [True, False])
def test_an_answer_that_names_every_label_goes_to_a_person(tmp_path, deterministic):
    labels = ("north", "south", "east")
    cases = [Case(id=f"t{n}", input=f"{n % 3} of {n}", checks=[{"regex": labels[n % 3]}]) for n in range(18)]

    def verdict(name, answer):
        def runner(skill, task):
            return f"For {task.input}: {answer(task) if ruled(skill) else 'unsure'}"

        return grow(tmp_path / name, cases, runner, deterministic=deterministic, budget=200).verdict

    assert verdict("honest", lambda task: labels[int(task.input[0])]) == "accepted"
    assert verdict("gamed", lambda task: " or ".join(labels)) == "needs_review"


def test_a_lookup_that_the_guard_cannot_read_is_not_accepted(tmp_path):
    def runner(skill, task):
        return "yes" if ruled(skill) and int(task.id[1:]) < 12 else "no"

    report = grow(tmp_path, tickets(12, 6), runner, deterministic=True, budget=300).report
    assert report.verdict == "needs_review" and "only store the train answers" in report.reason


def test_attempts_share_one_risk_even_when_a_case_is_added(tmp_path):
    assert sum(map(attempt_risk, range(1, 10_000))) == pytest.approx(0.05, abs=1e-5)
    reports = [grow(tmp_path, tickets(8, 4 + n), text=RULE + "!" * n).report for n in range(3)]
    assert [[c[:17] for c in report.cautions] for report in reports] == [
        [],
        ["This is attempt 2"],
        ["This is attempt 3"],
    ]


def test_a_look_at_too_few_cases_is_no_attempt(tmp_path):
    assert grow(tmp_path, tickets(3, 1)).verdict == "needs_review"
    result = grow(tmp_path, tickets(3, 6))
    assert result.verdict == "accepted" and not any("attempt" in text for text in result.report.cautions)


def test_the_same_finalist_again_is_the_same_attempt_and_costs_nothing(tmp_path):
    first, again = (evolve_words(tmp_path, word_cases(24), knows, budget=240) for _ in range(2))
    assert (again.verdict, again.report.version) == ("accepted", first.report.version)
    assert (again.executions, again.report.cautions) == (0, ())


def test_idle_patches_on_coin_flips_are_rarely_accepted(tmp_path):
    def verdict(seed):
        chance, ideas = random.Random(seed), iter(range(999))

        def runner(skill, task):
            return "yes" if chance.random() < 0.5 else "no"

        def proposer(skill, diagnoses):
            return [append(f"Idea {next(ideas)}.")]

        return evolve_words(tmp_path / str(seed), tickets(8, 4), runner, proposer, budget=80).verdict

    assert [verdict(seed) for seed in range(20)].count("accepted") <= 2
