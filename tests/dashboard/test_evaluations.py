"""The results that are kept for review."""

from skillgrow.records import Case, CaseResult, Check
from skillgrow.store.evaluations import alike
from skillgrow.store.store import Store


def result(name, score, split="train", expected="yes"):
    return CaseResult(
        case=Case(id=name, expected=expected, split=split), checks=(Check(id="c", score=score),)
    )


def test_a_run_on_part_of_the_suite_keeps_the_other_results_but_not_those_of_deleted_cases(tmp_path):
    evaluations = (store := Store(tmp_path)).evaluations
    evaluations.save("s", "tree", "r1", [result("a", 0), result("gone", 0), result("held", 1, "holdout")])
    evaluations.save("s", "tree", "r2", [result("a", 1), result("a", 0)], suite=["a", "held"])
    latest = evaluations.all("s")[-1]
    assert (latest.cases, latest.score, latest.holdout) == (2, 0.75, 1)
    assert evaluations.result(latest.id, "a").status == "failed"
    assert evaluations.result(latest.id, "held") == result("held", 1, "holdout")
    store.close()


def test_only_cases_with_the_same_expectations_are_alike(tmp_path):
    evaluations = (store := Store(tmp_path)).evaluations
    evaluations.save("s", "old", None, [result("same", 0), result("changed", 0), result("alone", 0)])
    evaluations.save("s", "new", None, [result("same", 1, "holdout"), result("changed", 1, expected="no")])
    old, new = ({row.case: row for row in evaluations.rows(each.id)} for each in evaluations.all("s"))
    assert alike(old, new) == {"same"}
    store.close()
