"""A case is known by its content, and what has been seen proves nothing."""

import json

from skillgrow import Case
from skillgrow.project.project import Project
from skillgrow.project.suite import load_suite
from tests.core.kit import evolve_words, make_skill, offering, word_cases


def suite_of(root, cases):
    make_skill(root)
    with Project(root) as project:
        return load_suite(project.skill("words"), cases)


def inputs(cases):
    return {case.input for case in cases}


def test_copies_share_a_split_and_count_once(tmp_path):
    texts = [f"question {n}" for n in range(9)]
    cases = [Case(id=f"c{n}", input=text) for n, text in enumerate(texts + [f" {t.upper()}" for t in texts])]
    suite = suite_of(tmp_path, cases)
    assert [case.split for case in suite.cases[:9]] == [case.split for case in suite.cases[9:]]
    assert (len(suite.unseen), suite.unseen_groups) == (6, 3)


def test_the_same_file_under_two_names_is_one_case(tmp_path):
    for name, text in (("a", "one"), ("b", "one"), ("c", "two")):
        (tmp_path / name).write_text(text)
    suite = suite_of(tmp_path, [Case(id=name, files=(tmp_path / name,)) for name in "abc"])
    assert [case.unit for case in suite.cases] == ["a", "a", "c"]


def test_many_copies_of_a_few_cases_prove_nothing(tmp_path):
    cases = [Case(id=f"c{n}", input=f"alpha #{n % 5}", expected="yes") for n in range(40)]
    assert evolve_words(tmp_path, cases, budget=200).verdict == "needs_review"


def test_rows_keep_their_split_when_their_ids_shift(tmp_path):
    rows = [f"question {n}" for n in range(12)]
    before = suite_of(tmp_path, [Case(id=f"row {n}", input=text) for n, text in enumerate(rows)])
    after = suite_of(tmp_path, [Case(id=f"row {n}", input=text) for n, text in enumerate(rows[::-1])])
    assert inputs(after.unseen) == inputs(before.unseen) and len(after.unseen) == 4


def test_a_seen_case_stays_seen_when_it_is_reworded_or_pinned(tmp_path):
    cases = [case.model_copy(update={"split": "train"}) for case in word_cases(9)]
    evolve_words(tmp_path, cases, proposer=offering(), budget=30)
    moved = [
        c.model_copy(update={"split": "holdout", "input": c.input + "?" * (c.id == "c0")}) for c in cases[:4]
    ]
    assert not suite_of(tmp_path, [*moved, *cases[4:]]).unseen
    report = evolve_words(tmp_path, [*moved, *cases[4:]], budget=200).report
    assert report.verdict == "needs_review" and "exposed" in report.cautions[0]


def test_a_train_case_that_nothing_has_seen_can_still_be_held_out(tmp_path):
    suite_of(tmp_path, [Case(id="a", input="x", split="train")])
    assert len(suite_of(tmp_path, [Case(id="a", input="x", split="holdout")]).unseen) == 1


def test_a_pin_takes_its_group_along(tmp_path):
    suite = suite_of(tmp_path, [Case(id="a", group="g", split="holdout"), Case(id="b", group="g")])
    assert [case.split for case in suite.cases] == ["holdout"] * 2


def test_a_format_1_file_keeps_its_splits_and_what_was_exposed(tmp_path):
    path = tmp_path / "replay_cases" / "words.splits.json"
    path.parent.mkdir()
    groups = {"c0": "train", "c1": "holdout", "c2": "holdout"}
    looks = [{"run": "r", "baseline": "b", "holdout": "h"}]
    path.write_text(json.dumps({"format": 1, "groups": groups, "exposed": ["c2"], "looks": looks}))
    assert [case.id for case in suite_of(tmp_path, word_cases(3)).unseen] == ["c1"]
    written = json.loads(path.read_text())
    assert (written["format"], written["looks"][0]["run"]) == (2, "r")
