import gc
import random
import threading
import tracemalloc
from collections import Counter

import pytest

from skillgrow import Case, HarnessError, InputError, Output, evolve
from skillgrow.evolution import loop
from skillgrow.evolution.conclusion import conclude
from skillgrow.judge.plain import PlainJudge
from skillgrow.measure import harness
from skillgrow.project.parts import Parts
from skillgrow.project.project import Project
from skillgrow.records import CaseResult, Check, Evidence, Failure
from tests.core.kit import HEADER, WORDS, append, evolve_words, knows, make_skill, offering, word_cases


def outcomes(result):
    return {trial.patch.reason: trial.outcome for trial in result.report.trials}


def pinned(train, holdout, **extra):
    cases = [Case(id=f"t{n}", input=word, expected="yes", split="train") for n, word in enumerate(train)]
    return cases + [
        Case(id=f"h{n}", input=w, expected="yes", split="holdout", **extra) for n, w in enumerate(holdout)
    ]


def poisoned(skill, task):
    text = (skill / "SKILL.md").read_text()
    return (
        "no"
        if f"not {task.input}" in text
        else "yes"
        if task.input in text or task.input == "known"
        else "no"
    )


def test_good_patches_stack_and_idle_ones_are_dropped(tmp_path):
    result = evolve_words(
        tmp_path, proposer=offering("alpha", "idle", "beta", "gamma", "alpha too"), deterministic=True
    )
    assert (result.verdict, result.gain) == ("accepted", 1)
    assert (result.skill_dir / "SKILL.md").read_text() == HEADER + "alpha\nbeta\ngamma\n"
    assert outcomes(result)["Add idle"] == outcomes(result)["Add alpha too"] == "dropped"
    assert (tmp_path / "skills/words/SKILL.md").read_text() == HEADER
    cited = {
        name for trial in result.report.trials if trial.outcome == "kept" for name in trial.patch.diagnoses
    }
    assert cited and cited <= {diagnosis.id for diagnosis in result.report.diagnoses}


def test_a_harmful_patch_is_found_among_good_ones(tmp_path):
    cases = pinned([*WORDS, "known"], WORDS)
    result = evolve_words(
        tmp_path, cases, poisoned, offering("alpha", "beta, not known", "gamma"), deterministic=True
    )
    assert result.verdict == "accepted"
    assert outcomes(result) == {"Add alpha": "kept", "Add beta, not known": "dropped", "Add gamma": "kept"}


def test_patches_that_only_work_together_are_kept_together(tmp_path):
    def runner(skill, task):
        return "yes" if {"left", "right"} <= set((skill / "SKILL.md").read_text().split()) else "no"

    result = evolve_words(
        tmp_path, runner=runner, proposer=offering("left", "idle", "right"), deterministic=True
    )
    assert outcomes(result) == {"Add left": "kept", "Add idle": "dropped", "Add right": "kept"}


@pytest.mark.parametrize(("critical", "verdict"), [(False, "needs_review"), (True, "rejected")])
def test_harm_in_the_holdout_is_never_accepted(tmp_path, critical, verdict):
    cases = pinned(["alpha"] * 3, ["known"], critical=critical)
    result = evolve_words(tmp_path, cases, poisoned, offering("alpha, not known"), deterministic=True)
    assert result.verdict == verdict
    assert (result.report.changes[0].kind, result.report.changes[0].case) == ("broken", "h0")
    assert (result.skill_dir is None) == critical


def test_a_net_gain_with_a_cost_in_train_goes_to_a_person(tmp_path):
    cases = pinned(["alpha", "alpha", "known"], ["alpha"])
    result = evolve_words(tmp_path, cases, poisoned, offering("alpha, not known"), deterministic=True)
    assert result.verdict == "needs_review"
    assert "breaks 1" in result.report.reason


def test_missing_that_turns_wrong_is_harm(tmp_path):
    def runner(skill, task):
        guesses = "alpha" in (skill / "SKILL.md").read_text()
        return None if not guesses else "yes" if task.input == "alpha" else "no"

    result = evolve_words(
        tmp_path, pinned(["alpha"], ["alpha", "beta"]), runner, offering("alpha"), deterministic=True
    )
    assert result.verdict == "needs_review"
    assert "1 missing value wrong" in result.report.reason


def test_no_candidate_wins_by_crashing(tmp_path):
    def runner(skill, task):
        if "alpha" in (skill / "SKILL.md").read_text() and task.input != "alpha":
            return Output(failure="it crashed")
        return poisoned(skill, task)

    result = evolve_words(
        tmp_path, pinned(["alpha"], ["known", "known"]), runner, offering("alpha"), deterministic=True
    )
    assert (result.verdict, result.gain) == ("rejected", -1)


def test_no_change_says_which_reason_it_is(tmp_path):
    passing = evolve_words(tmp_path / "a", runner=lambda skill, task: "yes", deterministic=True)
    silent = evolve_words(tmp_path / "b", proposer=offering(), deterministic=True)
    refused = evolve_words(tmp_path / "c", proposer=lambda *_: [append("x", "../x")], deterministic=True)
    assert {passing.verdict, silent.verdict, refused.verdict} == {"no_change"}
    assert "Nothing fails" in passing.report.reason
    assert "Nothing could be proposed" in silent.report.reason
    assert "guard refused 1 patch" in refused.report.reason


def test_a_later_run_is_told_what_was_rejected(tmp_path):
    told = []

    def proposer(skill, diagnoses, context):
        told.append([rejection.patch.reason for rejection in context.rejected])
        return [append("idle")]

    assert evolve_words(tmp_path, proposer=proposer, deterministic=True).verdict == "rejected"
    told.clear()
    again = evolve_words(tmp_path, proposer=proposer, deterministic=True)
    assert told[0] == ["Add idle"]
    assert "already rejected" in again.report.trials[0].why


def test_a_lone_flaky_case_is_not_mistaken_for_a_fix(tmp_path):
    for seed in range(12):
        chance, ideas = random.Random(seed), iter(range(999))

        def runner(skill, task, chance=chance):
            return "yes" if task.id != "t0" or chance.random() < 0.3 else "no"

        def proposer(skill, diagnoses, ideas=ideas):
            return [append(f"idea {next(ideas)}") for _ in range(4)]

        result = evolve_words(
            tmp_path / str(seed), pinned("ab", "cd"), runner, proposer, deterministic=True, budget=38
        )
        assert result.verdict != "accepted"


def test_the_last_of_many_changed_cases_is_run_again_too(tmp_path):
    cases, mended = pinned([f"a{n}" for n in range(70)], [f"b{n}" for n in range(70)]), Counter()

    def runner(skill, task):
        if "rule" not in (skill / "SKILL.md").read_text():
            return "no"
        mended[task.id] += 1
        return "no" if task.id == "h69" and mended[task.id] > 1 else "yes"

    result = evolve_words(tmp_path, cases, runner, offering("rule"), deterministic=True, budget=900)
    assert result.report.gate == "noisy"


def test_a_judge_reads_many_outputs_without_holding_them_all(tmp_path):
    size, lengths, peaks = 100_000, [], []

    def judge(skill, failures):
        lengths.extend(len(failure.result.output.value) for failure in failures)
        peaks.append(tracemalloc.get_traced_memory()[0])
        return []

    def runner(skill, task):
        if task.id == "t149":
            tracemalloc.start()
        return "x" * size

    cases = pinned([f"a{n}" for n in range(150)], "bcd")
    try:
        evolve_words(tmp_path, cases, runner, offering(), judge=judge, deterministic=True, workers=1)
    finally:
        tracemalloc.stop()
    assert lengths == [size] * 150
    assert peaks[0] < 50 * size


@pytest.mark.parametrize("deterministic", [True, False])
@pytest.mark.parametrize("budget", [1, 39, 45, 70])
def test_the_budget_is_never_passed_retries_included(tmp_path, monkeypatch, budget, deterministic):
    monkeypatch.setattr(harness, "_PAUSES", (0, 0))
    calls = []

    def flaky(skill, task):
        calls.append(task.id)
        if len(calls) % 7 == 0 and len(calls) < budget:
            raise ConnectionError
        return knows(skill, task)

    result = evolve_words(tmp_path, runner=flaky, budget=budget, deterministic=deterministic)
    assert result.executions == len(calls) <= budget


def test_a_broken_runner_is_retried_and_then_stops_the_run(tmp_path, monkeypatch):
    monkeypatch.setattr(harness, "_PAUSES", (0, 0))
    calls = []

    def dead(skill, task):
        calls.append(task.id)
        raise ConnectionError("refused")

    with pytest.raises(HarnessError, match="ConnectionError: refused"):
        evolve_words(tmp_path, runner=dead)
    assert len(calls) == 3


def test_an_unreadable_input_is_left_out_on_both_sides(tmp_path):
    def runner(skill, task):
        if task.id in ("t1", "h1"):
            raise InputError("it is damaged.", file="x.pdf")
        return knows(skill, task)

    result = evolve_words(tmp_path, pinned(["alpha"] * 2, ["alpha"] * 2), runner, deterministic=True)
    assert (result.verdict, result.report.holdout.cases, result.gain) == ("accepted", 1, 1)
    assert [bad.id for bad in result.report.unreadable] == ["h1", "t1"]


def test_the_runner_sees_neither_the_answer_nor_the_evals(tmp_path):
    folder = make_skill(tmp_path)
    (folder / "evals").mkdir()
    (folder / "evals" / "evals.json").write_text("{}")

    def runner(skill, task):
        assert "yes" not in task.model_dump_json() and not (skill / "evals").exists()
        return knows(skill, task)

    result = evolve(
        folder, word_cases(), runner=runner, proposer=offering(*WORDS), deterministic=True, root=tmp_path
    )
    assert (result.skill_dir / "evals" / "evals.json").exists()


def test_a_malformed_patch_is_reported_and_the_rest_are_tried(tmp_path):
    result = evolve_words(tmp_path, proposer=lambda *_: [{"edits": 3}, append("alpha")], deterministic=True)
    assert result.verdict == "accepted"
    assert "fails the patch schema" in result.report.cautions[0]


def explained(case, output):
    evidence = (Evidence(source=case.id, quote=output.value),)
    score = output.value == case.expected
    return [Check(id="word", score=score, message="why", evidence=evidence, details={"case": case.id})]


def test_evidence_is_not_held_but_reaches_the_judge_and_the_stored_results(tmp_path):
    held, judged = [], []
    first = tmp_path.name  # The count covers the whole process, where other tests leave cases named c0.

    def run(skill, task):
        held.append(sum(type(each) is Evidence and each.source == first for each in gc.get_objects()))
        return knows(skill, task)

    def judge(skill, failures):
        judged.extend(failure.result for failure in failures)
        return PlainJudge()(skill, failures)

    cases = [case.model_copy(update={"split": "train"}) for case in word_cases(6)]
    cases[0] = cases[0].model_copy(update={"id": first})
    evolve_words(tmp_path, cases, run, lambda *_: [], scorer=explained, deterministic=True)
    assert len(held) > 1 and not any(held)
    result = evolve_words(tmp_path, cases, scorer=explained, judge=judge, deterministic=True)
    with Project(tmp_path) as project:
        evaluations = project.store.evaluations
        stored = [evaluations.result(each.id, "c1") for each in evaluations.all("words")[-2:]]
    assert result.report.version and judged
    for each in (*judged, *stored):
        assert list(each.checks) == explained(each.case, each.output)


@pytest.mark.parametrize("number", [3, 101])
def test_a_few_failures_are_loaded_once_for_all_the_judges(tmp_path, number):
    loads = Counter()

    def whole(result):
        loads[result.case.id] += 1
        return result.model_copy(update={"output": Output(value="no")})

    failed = (Check(id="expected", score=0),)
    failures = [Failure(result=CaseResult(case=case, checks=failed)) for case in word_cases(number)]
    folder = make_skill(tmp_path)
    with Project(tmp_path) as project:
        [diagnosis] = Parts(project.skill("words")).judge(folder, failures, whole)
    assert len(diagnosis.cases) == len(loads) == number
    assert (set(loads.values()) == {1}) == (number <= 100)


def test_the_gate_shares_the_observations_that_the_search_holds(tmp_path, monkeypatch):
    seen = []
    monkeypatch.setattr(loop, "conclude", lambda *given: seen.append(given[1]) or conclude(*given))
    assert evolve_words(tmp_path, deterministic=True).verdict == "accepted"
    [findings] = seen
    gated = {id(pair.before[0]) for pair in findings.pairs}
    assert findings.results and all(id(result) in gated for result in findings.results)


def test_workers_last_for_the_run_and_end_with_it(tmp_path):
    threads = set()

    def run(skill, task):
        threads.add(threading.current_thread())
        return knows(skill, task)

    assert evolve_words(tmp_path, runner=run, deterministic=True, workers=2).verdict == "accepted"
    assert len(threads) <= 2 and not any(thread.is_alive() for thread in threads)
