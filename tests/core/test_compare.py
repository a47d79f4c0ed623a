import random
import shlex

import pytest

from skillgrow import Case, InputError, compare
from tests.core.kit import HEADER, knows, make_project, word_cases
from tests.core.test_commands import git


@pytest.fixture
def folders(tmp_path):
    def make(*texts):
        for number, text in enumerate(texts):
            (tmp_path / str(number) / "words").mkdir(parents=True)
            (tmp_path / str(number) / "words" / "SKILL.md").write_text(HEADER + text)
        return [tmp_path / str(number) / "words" for number in range(len(texts))]

    return make


@pytest.mark.parametrize(
    ("before", "after", "outcome"),
    [
        ("alpha", "alpha beta", "better"),
        ("alpha beta", "alpha", "worse"),
        ("alpha", "alpha, please", "undecided"),
        ("alpha", "beta", "undecided"),
    ],
)
def test_eight_noisy_cases_and_sixty_executions(folders, tmp_path, before, after, outcome):
    chance = random.Random(1)

    def runner(skill, task):
        return knows(skill, task) if chance.random() < 0.9 else "maybe"

    result = compare(*folders(before, after), word_cases(8), runner=runner, budget=60, root=tmp_path)
    assert result.outcome == outcome and result.executions <= 60


def test_a_better_skill_that_breaks_one_case_says_so(folders, tmp_path):
    def runner(skill, task):
        return "yes" if ("new" in (skill / "SKILL.md").read_text()) != (task.id == "c0") else "no"

    result = compare(*folders("", "new"), word_cases(12), runner=runner, budget=80, root=tmp_path)
    assert (result.outcome, result.worse) == ("better", ("c0",)) and "breaks a check in c0" in result.reason


def test_small_budgets_add_up_and_a_settled_question_costs_nothing(folders, tmp_path):
    a, b = folders("", "alpha")
    results = [compare(a, b, word_cases(6), runner=knows, budget=7, root=tmp_path) for _ in range(8)]
    assert (results[0].outcome, results[0].executions) == ("undecided", 7) and results[0].settle.executions
    assert (results[-1].outcome, results[-1].executions) == ("better", 0)
    assert results[-1].gain == pytest.approx(1 / 3)


def test_no_cache_sets_earlier_evidence_aside_for_good(folders, tmp_path):
    a, b = folders("", "alpha beta gamma")
    hidden = []

    def runner(skill, task):
        return "no" if hidden else knows(skill, task)

    def outcome(**options):
        return compare(a, b, word_cases(6), runner=runner, root=tmp_path, **options).outcome

    assert outcome() == "better"
    hidden.append("the model changed")
    assert [outcome(), outcome(cache=False), outcome()] == ["better", "undecided", "undecided"]


def test_no_skill_shows_which_cases_tell_nothing(folders, tmp_path):
    def runner(skill, task):
        return "yes" if task.id == "c0" or (skill / "SKILL.md").exists() else "no"

    result = compare(None, *folders(""), word_cases(4), runner=runner, root=tmp_path)
    assert (result.outcome, result.gain, result.uninformative) == ("better", 0.75, ("c0",))


def test_two_runners_on_one_skill_are_told_apart_by_what_they_close_over(folders, tmp_path):
    def model(answer):
        return lambda skill, task: answer

    [skill] = folders("")
    result = compare(skill, skill, word_cases(4), runner=model("yes"), runner_b=model("no"), root=tmp_path)
    assert (result.outcome, result.gain) == ("worse", -1)


def test_two_sides_with_no_skill_are_refused(tmp_path):
    with pytest.raises(InputError, match="neither side"):
        compare(None, None, [Case(id="a")], runner=knows, root=tmp_path)


def test_the_command_takes_versions_folders_and_commits(cli, tmp_path, folders):
    skill = make_project(tmp_path)
    git(tmp_path, "init", "-b", "main")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "Start")
    assert cli("compare", "words", "live", "v1", "--json").json["executions"] == 0
    (skill / "SKILL.md").write_text(HEADER + "alpha")
    [other] = folders("alpha beta")
    outcomes = [
        cli("compare", "words", *sides, "--json").json["outcome"]
        for sides in (("v1", "live"), ("v2", "git:main"), ("live", other))
    ]
    assert outcomes == ["better", "worse", "better"]
    assert "is better than live" in cli("show", "--markdown").out
    assert cli("compare", "words", "v1", "nowhere").code == 2


def test_an_undecided_comparison_gives_the_command_that_settles_it(cli, tmp_path):
    skill = make_project(tmp_path)
    (tmp_path / "skillgrow.toml").write_text('[skills.words]\nrunner = { function = "parts.py:run" }\n')
    cli("history", "words")
    (skill / "SKILL.md").write_text(HEADER + "alpha beta gamma")
    first = cli("compare", "words", "v1", "live", "--budget", 6, "--json").json
    assert first["outcome"] == "undecided"
    assert cli(*shlex.split(first["next"])[1:], "--json").json["outcome"] == "better"


def test_replay_keeps_to_a_budget_and_says_what_it_left_out(cli, tmp_path):
    make_project(tmp_path)
    done = cli("replay", "words", "--budget", 4, "--json")
    assert (done.json["executions"], done.json["not_run"]) == (4, 5) and "did not reach 5 cases" in done.err
