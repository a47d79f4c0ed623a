"""The rule learner: one small patch for each lesson that the train cases teach."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skillgrow.kit import Context, Diagnosis, Patch, joined
from skillgrow.scenarios.financial_pdf.grading.study import Study, studies
from skillgrow.scenarios.financial_pdf.learning.concepts import concept_lesson
from skillgrow.scenarios.financial_pdf.learning.layouts import layout_guesses
from skillgrow.scenarios.financial_pdf.learning.lesson import Lesson, changed, note_edits, rule_edits
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.runner import PdfRunner

_MOST_REPORTS = 60
"""Of those that fail, and of those that pass. It bounds the memory that a round takes."""
_MOST_LAYOUT_LESSONS = 4
"""From one report in one round."""


@dataclass(frozen=True)
class RuleLearner:
    runner: PdfRunner

    def __call__(self, skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> list[Patch]:
        if not any(
            diagnosis.fault == "skill" and diagnosis.cause != "invalid_output" for diagnosis in diagnoses
        ):
            return []
        rules = load_rules(skill)
        patches = []
        train = _sample(context, rules, self.runner)
        for lesson in learn(train, rules):
            answered = _answered(lesson, diagnoses, train)
            edits = tuple(rule_edits(skill, lesson.changes))
            patch = Patch(
                reason=lesson.reason, edits=(*edits, *note_edits(skill, lesson)), diagnoses=answered
            )
            # The rule is worth having even where the notes may not be written to.
            patches.append(patch.model_copy(update={"edits": edits}) if context.refusal(patch) else patch)
        return patches


def _sample(context: Context, rules: Rules, runner: PdfRunner) -> list[Study]:
    """The reports to learn from in this round. Replay tests on all, and the next round draws others."""
    order = list(range(len(context.results)))
    if len(order) > _MOST_REPORTS:
        random.Random(context.seed).shuffle(order)
    kept: list[Study] = []
    failing = 0
    for study in studies((context.results[index] for index in order), rules, runner):
        if (failing if study.failing else len(kept) - failing) < _MOST_REPORTS:
            kept.append(study)
            failing += bool(study.failing)
    return kept


def learn(train: Sequence[Study], rules: Rules) -> list[Lesson]:
    """Layouts first, since a label can only be learned from a table that is read."""
    lessons: dict[str, Lesson] = {}
    current = []
    for study in train:
        study = study.under(rules) if study.failing and study.rules is not rules else study
        for _ in range(_MOST_LAYOUT_LESSONS):
            if not (learned := _layout_lesson(study, train, rules)):
                break
            lesson, study = learned
            rules = study.rules
            lessons[lesson.subject] = _merged(lessons.get(lesson.subject), lesson)
        current.append(study)
    items = dict.fromkeys(item for study in current for item in study.failing)
    return [*lessons.values(), *filter(None, (concept_lesson(item, current, rules) for item in items))]


def _layout_lesson(study: Study, train: Sequence[Study], rules: Rules) -> tuple[Lesson, Study] | None:
    """The first guess that brings a report's values nearer to hand, and takes no other report's away."""
    for lesson in layout_guesses(study, rules):
        revised = changed(rules, lesson.changes)
        after = study.under(revised)
        if _reach(after) > _reach(study) and all(_keeps(other, revised) for other in train):
            return lesson, after
    return None


def _reach(study: Study) -> int:
    """How near a report's expected values are to being read: right table, right scale, right column."""
    return sum(
        max(
            (
                hit.table.primary * (1 + hit.in_scale + hit.in_place) + 3 * study.is_at_home(item, hit)
                for hit in study.hits(item)
            ),
            default=0,
        )
        for item in study.items
    )


def _keeps(study: Study, rules: Rules) -> bool:
    return study.under(rules).failing.keys() <= study.failing.keys()


def _merged(earlier: Lesson | None, lesson: Lesson) -> Lesson:
    """Lessons on one subject make one patch, since they write to one list and one line."""
    if earlier is None:
        return lesson
    return replace(
        lesson, reason=joined([earlier.reason, lesson.reason]), changes=earlier.changes + lesson.changes
    )


def _answered(lesson: Lesson, diagnoses: Sequence[Diagnosis], train: Sequence[Study]) -> tuple[str, ...]:
    """The diagnoses of its own kind. A label that an unread table hid answers the diagnosis of that table."""
    about = [each for each in diagnoses if each.details.get("item") == lesson.item]
    failing = {study.case.id for study in train if lesson.item in study.failing}
    hid_it = [each for each in diagnoses if "item" not in each.details and failing & set(each.cases)]
    return tuple(
        each.id for each in [each for each in about if each.cause in lesson.causes] or hid_it or about
    )
