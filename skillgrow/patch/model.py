"""A proposer that asks a model for one rule for each cause, and builds the edits itself."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path

from skillgrow.llm import ModelClient
from skillgrow.llm.forms import in_language
from skillgrow.llm.labels import label_of
from skillgrow.patch.apply import Refused
from skillgrow.patch.briefing import brief, missed_label, numbered, shown_files, tried
from skillgrow.patch.places import DESCRIPTION, END, describes, find_places
from skillgrow.patch.replies import RuleQuestion
from skillgrow.patch.screening import Screening
from skillgrow.patch.topics import TopicQuestion, language_of
from skillgrow.protocols import Context
from skillgrow.records import Diagnosis, Patch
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
        screening = Screening(parsed, context, question.places[END], _unexplained(parsed, mendable, context))
        others = []
        for diagnosis in mendable:
            patches = self._for_cause(
                diagnosis, replace(question, sections=brief(skill, diagnosis, context)), screening
            )
            screening.chosen += patches[:1]
            others += patches[1:_MOST_WORDINGS]
        return _merged([*screening.chosen, *others])

    def _for_cause(self, diagnosis: Diagnosis, question: RuleQuestion, screening: Screening) -> list[Patch]:
        """A missed label gets the short question, and the full one too if the skill's text may mislead."""
        label, context = missed_label(diagnosis), screening.context
        if label is None:
            return self._ask(question, diagnosis, screening)
        patches = self._ask(_topic_question(label, screening), diagnosis, screening)
        if patches:
            patches[0] = self._with_rivals(patches[0], diagnosis, screening)
        if not patches or describes(screening.skill, label) or tried(context, label):
            patches += self._ask(question, diagnosis, screening)
        return patches

    def _with_rivals(self, patch: Patch, diagnosis: Diagnosis, screening: Screening) -> Patch:
        """Also say when the labels given by mistake are right, or the new rule would take their cases."""
        given = diagnosis.details.get("given")
        for rival in map(str, given if isinstance(given, list) else ()):
            if rival in screening.unexplained_labels:
                screening.unexplained_labels.remove(rival)
                about_rival = diagnosis.model_copy(update={"details": {"label": rival}})
                for rule in self._ask(_topic_question(rival, screening), about_rival, screening)[:1]:
                    both = patch.model_copy(update={"edits": patch.edits + rule.edits})
                    patch = patch if screening.context.refusal(both) else both
        return patch

    def _ask(
        self, question: RuleQuestion | TopicQuestion, diagnosis: Diagnosis, screening: Screening
    ) -> list[Patch]:
        """Ask until a wording is let through, each time sending back those refused, with the reasons."""
        refused: list[str] = []
        for attempt in range(_TRIES):
            feedback = {"Your replies that were refused. Mend them": numbered("Reply", refused)}
            reply = self._client.structured(
                self._prompts[question.prompt],
                partial(question.request, feedback),
                question.form,
                salt=[screening.context.seed, attempt],
            )
            wordings = list(question.wordings(reply)) if reply else []
            patches = []
            for wording in wordings:
                try:
                    patches.append(screening.admit(wording, diagnosis))
                except Refused as refusal:
                    why = str(refusal)
                    refused.append(f"{wording}\nWhy: {why}")
            if patches or not wordings:
                return patches
        _log.warning("The model's patch was refused %d times. The last reason: %s", _TRIES, why)
        return []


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


def _topic_question(label: str, screening: Screening) -> TopicQuestion:
    return TopicQuestion(label, screening.context, screening.end, language_of(screening.skill))


def _unexplained(skill: Skill, diagnoses: Sequence[Diagnosis], context: Context) -> set[str]:
    labels = {label_of(result.case) for result in context.results} - {*map(missed_label, diagnoses)}
    return {label for label in labels if label and not describes(skill, label)}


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
