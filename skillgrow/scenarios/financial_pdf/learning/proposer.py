"""The rule learner: one small patch for each lesson that the train cases teach."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from skillgrow.protocols import Context
from skillgrow.records import Diagnosis, Patch
from skillgrow.scenarios.financial_pdf.grading.study import Study, studies
from skillgrow.scenarios.financial_pdf.learning.concepts import concept_lesson
from skillgrow.scenarios.financial_pdf.learning.layouts import layout_guesses
from skillgrow.scenarios.financial_pdf.learning.lesson import Lesson, changed, note_edits, rule_edits
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.rules.model import Rules
from skillgrow.scenarios.financial_pdf.runner import PdfRunner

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
        for lesson in learn(studies(context.results, rules, self.runner), rules):
            answered = tuple(diagnosis.id for diagnosis in diagnoses if _answers(lesson, diagnosis))
            edits = tuple(rule_edits(skill, lesson.changes))
            patch = Patch(
                reason=lesson.reason, edits=(*edits, *note_edits(skill, lesson)), diagnoses=answered
            )
            # The rule is worth having even where the notes may not be written to.
            patches.append(patch.model_copy(update={"edits": edits}) if context.refusal(patch) else patch)
        return patches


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
    best = [hit for item in study.items for hit in study.hits(item)[:1]]
    return sum(hit.table.primary * (1 + hit.in_scale + hit.in_place) for hit in best)


def _keeps(study: Study, rules: Rules) -> bool:
    return study.under(rules).failing.keys() <= study.failing.keys()


def _merged(earlier: Lesson | None, lesson: Lesson) -> Lesson:
    """Lessons on one subject make one patch, since they write to one list and one line."""
    if earlier is None:
        return lesson
    return replace(
        lesson, reason=f"{earlier.reason} {lesson.reason}", changes=earlier.changes + lesson.changes
    )


def _answers(lesson: Lesson, diagnosis: Diagnosis) -> bool:
    return diagnosis.cause in lesson.causes and diagnosis.details.get("item") == lesson.item
