"""A proposer that asks a model for one rule for each cause, and builds the edits itself."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from skillgrow.llm import ModelClient
from skillgrow.llm.forms import in_language
from skillgrow.patch.apply import Refused
from skillgrow.patch.briefing import brief, missed_label, new_text, numbered, shown_files, tried
from skillgrow.patch.copies import length, words
from skillgrow.patch.places import DESCRIPTION, END, Place, find_places
from skillgrow.patch.replies import RuleQuestion, Wording
from skillgrow.patch.topics import TopicQuestion
from skillgrow.protocols import Context
from skillgrow.records import Diagnosis, Patch, Replace
from skillgrow.skill import SKILL_FILE, Skill, read_skill

_log = logging.getLogger(__name__)

_MOST_DIAGNOSES = 8
_MOST_WORDINGS = 4
_TRIES = 3
_PROSE = (".md", ".markdown", ".txt", ".rst")


class ModelProposer:
    """Returns each cause's best patch, and after those the other wordings, which cite the same diagnosis."""

    def __init__(self, client: ModelClient, language: str | None = None) -> None:
        self._client = client
        self._prompts = {
            "propose": in_language(client.prompt("propose"), language, "the title"),
            "topic": client.prompt("topic"),
        }

    def __call__(self, skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> Sequence[Patch]:
        mendable = sorted((d for d in diagnoses if d.fault == "skill"), key=lambda d: -len(d.cases))
        mendable = mendable[:_MOST_DIAGNOSES]
        if not mendable:
            return []
        parsed = read_skill(skill)
        question = _rule_question(parsed, shown_files(skill, context.writable), mendable, context)
        review = _Review(parsed, context, question.places[END])
        others = []
        for diagnosis in mendable:
            patches = self._for_cause(
                diagnosis, replace(question, sections=brief(skill, diagnosis, context)), review
            )
            review.chosen += patches[:1]
            others += patches[1:_MOST_WORDINGS]
        return _merged([*review.chosen, *others])

    def _for_cause(self, diagnosis: Diagnosis, question: RuleQuestion, review: "_Review") -> list[Patch]:
        """A missed label gets the short question, and the full one too if the skill's text may mislead."""
        label, context = missed_label(diagnosis), review.context
        if label is None:
            return self._ask(question, diagnosis, review)
        patches = self._ask(
            TopicQuestion(label, context, review.end, _language(review.skill)), diagnosis, review
        )
        is_described = any(label in name for name in question.places)
        if not patches or is_described or tried(context, label):
            patches += self._ask(question, diagnosis, review)
        return patches

    def _ask(
        self, question: RuleQuestion | TopicQuestion, diagnosis: Diagnosis, review: "_Review"
    ) -> list[Patch]:
        """Ask until a wording is let through, each time sending back those refused, with the reasons."""
        refused: list[str] = []
        for attempt in range(_TRIES):
            feedback = {"Your replies that were refused. Mend them": numbered("Reply", refused)}
            reply = self._client.structured(
                self._prompts[question.prompt],
                partial(question.request, feedback),
                question.form,
                salt=[review.context.seed, attempt],
            )
            wordings = list(question.wordings(reply)) if reply else []
            patches = []
            for wording in wordings:
                try:
                    patches.append(review.admit(wording, diagnosis))
                except Refused as refusal:
                    why = str(refusal)
                    refused.append(f"{wording}\nWhy: {why}")
            if patches or not wordings:
                return patches
        _log.warning("The model's patch was refused %d times. The last reason: %s", _TRIES, why)
        return []


@dataclass
class _Review:
    """Decides, with no execution, whether a wording is worth one."""

    skill: Skill
    context: Context
    end: Place
    chosen: list[Patch] = field(default_factory=list)
    """The best patches of the causes before this one."""

    def admit(self, wording: Wording, diagnosis: Diagnosis) -> Patch:
        """Raises Refused, worded for the model."""
        patch = wording.patch(diagnosis.id)
        if wording.rule and self._clashes(patch):
            patch = replace(wording, place=self.end).patch(diagnosis.id)
        if rule := words(wording.rule):
            label = missed_label(diagnosis)
            # A passage that misleads about another label can be corrected without naming this one.
            if label and label not in wording.rule and wording.place == self.end and not wording.edits:
                raise Refused(f"the rule does not name the answer {label}.")
            if not wording.edits and f" {' '.join(rule)} " in f" {' '.join(words(self.skill.text))} ":
                self._refuse_unless_shorter(patch)
            for rejection in self.context.rejected:
                if not wording.edits and words(new_text(rejection.patch)) == rule:
                    raise Refused(f"it was tried already: {rejection.why}")
        if why := self.context.refusal(patch):
            raise Refused(why)
        return patch

    def _refuse_unless_shorter(self, patch: Patch) -> None:
        """Words that the skill has already are a change only where they replace a longer passage."""
        edit = patch.edits[0]
        if not (isinstance(edit, Replace) and len(edit.new) < len(edit.old)):
            raise Refused("the skill says that already, and it was not enough.")

    def _clashes(self, patch: Patch) -> bool:
        """Whether another cause's patch rewrites the same passage."""
        rewritten = {
            edit.old
            for other in self.chosen
            for edit in other.edits
            if isinstance(edit, Replace) and edit.old not in edit.new and other.id != patch.id
        }
        return any(isinstance(edit, Replace) and edit.old in rewritten for edit in patch.edits)


def _rule_question(
    skill: Skill, files: dict[str, str], diagnoses: Sequence[Diagnosis], context: Context
) -> RuleQuestion:
    """The choices are the same for every cause, which keeps the start of each request the same."""
    writable = [name for name in files if any(fnmatchcase(name, pattern) for pattern in context.writable)]
    writable = [name for name in writable if name != SKILL_FILE and not name.startswith("schemas/")]
    prose = {name: files[name] for name in writable if name.lower().endswith(_PROSE)}
    places = find_places(skill, prose, {line for diagnosis in diagnoses for line in diagnosis.skill_lines})
    if not _is_about_triggering(diagnoses, context):
        places.pop(DESCRIPTION, None)
    return RuleQuestion(files, places, [name for name in writable if name not in prose])


def _language(skill: Skill) -> str:
    """A Chinese character has half the length of a word, so Chinese text has less length than tokens."""
    body = words(skill.body)
    return "zh" if length(body) < 0.8 * len(body) else "en"


def _is_about_triggering(diagnoses: Sequence[Diagnosis], context: Context) -> bool:
    checks = (check for result in context.results for check in result.checks)
    return any(check.id == "triggered" and not check.passed for check in checks) or any(
        "trigger" in f"{diagnosis.category} {diagnosis.cause}" for diagnosis in diagnoses
    )


def _merged(patches: Sequence[Patch]) -> list[Patch]:
    """The same edit for several causes is one patch that cites them all."""
    merged: dict[str, Patch] = {}
    for patch in patches:
        first = merged.setdefault(patch.id, patch)
        diagnoses = tuple(dict.fromkeys(first.diagnoses + patch.diagnoses))
        merged[patch.id] = first.model_copy(update={"diagnoses": diagnoses})
    return list(merged.values())
