import random

import pytest

from benchmarks.worlds import Setting, World, evolve_world, finalist_text
from skillgrow import Case, Output, stats
from skillgrow.project.project import Project
from skillgrow.project.review import Note, reject_version
from skillgrow.records import Usage
from tests.core.kit import WORDS, append, evolve_words, knows, make_skill, offering, word_cases


def test_three_wins_and_many_ties_prove_nothing():
    assert stats.paired([1] * 3 + [0] * 17).p == pytest.approx(1 / 8)
    assert stats.paired([0.3, 0.5, 0.2, 0.9, 0.4, 0.1, 0.6]).p == pytest.approx(1 / 128, abs=0.004)


def test_the_test_holds_its_risk_on_skewed_scores():
    chance = random.Random(0)
    trials = ([chance.random() ** 4 - chance.random() ** 4 for _ in range(8)] for _ in range(400))
    assert 5 <= sum(stats.paired(differences).p <= 0.05 for differences in trials) <= 32


def test_a_real_gain_is_found_and_reported_from_fresh_runs(tmp_path):
    world = World(Setting("mixed"), 3)
    result = evolve_world(world, tmp_path, 3)
    assert result.verdict == "accepted"
    assert world.true_gain(finalist_text(result)) > 0.1
    assert result.report.holdout.low < result.gain < result.report.holdout.high
    assert all(trial.why for trial in result.report.trials)


def test_a_search_that_finds_nothing_more_leaves_the_rest_of_a_large_budget(tmp_path):
    result = evolve_world(World(Setting("needle", budget=4000), 0), tmp_path, 0)
    assert result.verdict == "accepted" and "found nothing more" in result.report.stopped
    assert result.executions < 3000


def test_noise_is_rarely_accepted(tmp_path):
    setting = Setting("null", cases=24, budget=200)
    verdicts = [evolve_world(World(setting, seed), tmp_path / str(seed), seed).verdict for seed in range(20)]
    assert verdicts.count("accepted") <= 2


def test_a_patch_that_breaks_a_critical_train_case_is_not_accepted(tmp_path):
    def runner(skill, task):
        if task.id == "vital":
            return "no" if "beta" in (skill / "SKILL.md").read_text() else "yes"
        return knows(skill, task)

    vital = Case(id="vital", input="x", expected="yes", critical=True, split="train")
    result = evolve_words(tmp_path, [*word_cases(36), vital], runner)
    assert result.verdict != "accepted" or "beta" not in result.report.diff


@pytest.mark.parametrize("deterministic", [True, False])
def test_nothing_from_the_holdout_reaches_a_judge_or_proposer_in_any_run(tmp_path, deterministic):
    from skillgrow.judge.plain import PlainJudge

    def case(number, split):
        mark = "SECRET" if split == "holdout" else "open"
        return Case(
            id=f"{mark}{number}", input=[WORDS[number % 3], mark], expected="yes", tags=(mark,), split=split
        )

    cases = [case(n, "train") for n in range(12)] + [case(n, "holdout") for n in range(12)]
    seen = []

    def runner(skill, task):
        return "yes" if task.input[0] in (skill / "SKILL.md").read_text() else f"no {task.input[1]}"

    def judge(skill, failures):
        seen.append(repr(failures))
        return PlainJudge()(skill, failures)

    def proposer(skill, diagnoses, context):
        seen.append(repr((diagnoses, context.results, context.rejected, context.notes)))
        seen.extend(path.read_text() for path in skill.rglob("*") if path.is_file())
        return [append(word) for word in WORDS]

    options = {"judge": judge, "deterministic": deterministic}
    first = evolve_words(tmp_path, cases, runner, proposer, **options)
    assert first.verdict == "accepted"
    with Project(tmp_path) as project:
        reject_version(project.skill("words"), "v2", Note("SECRET1 looks off"))
    unpinned = [each.model_copy(update={"split": None}) for each in cases]
    evolve_words(tmp_path, [*unpinned, case(99, "train")], runner, proposer, seed=5, **options)
    assert "open" in "".join(seen) and "a reviewer rejected v2" in "".join(seen)
    assert "SECRET" not in "".join(seen)


def test_a_shared_note_reaches_the_proposer_and_exposes_the_holdout(tmp_path):
    notes = []
    evolve_words(tmp_path, deterministic=True)
    with Project(tmp_path) as project:
        reject_version(project.skill("words"), "v2", Note("Use a table.", share=True))
    result = evolve_words(
        tmp_path, proposer=lambda s, d, context: notes.extend(context.notes), deterministic=True
    )
    assert notes == ["Use a table."]
    assert "exposed" in result.report.cautions[0]


@pytest.mark.parametrize("stop_at", [10, 70, 140])
def test_a_resumed_noisy_run_pays_nothing_twice(tmp_path, stop_at):
    def run(root, stop_at=None, log=None):
        def runner(skill, task):
            if len(log) == stop_at:
                raise KeyboardInterrupt
            log.append(task.id)
            lucky = random.Random(len(log)).random() < 0.3
            return "yes" if lucky else knows(skill, task)

        def proposer(skill, diagnoses):
            asked.append(1)
            return [append(f"{WORDS[len(asked) % 3]} {len(asked)}")]

        return evolve_words(root, word_cases(24), runner, proposer, budget=400, resume=True)

    asked, whole = [], []
    clean = run(tmp_path / "clean", log=whole)
    proposals, asked, log = len(asked), [], []
    assert clean.executions > stop_at
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "cut", stop_at, log)
    resumed = run(tmp_path / "cut", log=log)
    assert (log, len(asked)) == (whole, proposals)
    assert (resumed.report.diff, resumed.gain, resumed.executions) == (
        clean.report.diff,
        clean.gain,
        clean.executions,
    )


@pytest.mark.parametrize(("limit", "named"), [("tokens = 20000", "tokens"), ("dollars = 2", "money")])
def test_a_run_stays_within_its_tokens_and_money(tmp_path, limit, named):
    make_skill(tmp_path)
    (tmp_path / "skillgrow.toml").write_text(f"[skills.words.budget]\n{limit}\n")
    ideas = iter(range(9999))

    def runner(skill, task):
        return Output(value="no", usage=Usage(input_tokens=100, cost=0.01))

    report = evolve_words(tmp_path, word_cases(24), runner, lambda *_: [append(f"idea {next(ideas)}")]).report
    assert report.usage.tokens == 100 * report.executions <= 20000
    assert named in report.stopped


def test_workers_run_at_once(tmp_path):
    import threading

    together, met = threading.Barrier(4), threading.Event()

    def runner(skill, task):
        if not met.is_set():
            together.wait(timeout=60)
            met.set()
        return knows(skill, task)

    assert evolve_words(tmp_path, word_cases(24), runner, offering(*WORDS), workers=4).verdict == "accepted"
