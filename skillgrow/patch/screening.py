"""Deciding, with no execution, whether a model's wording is worth one."""

from dataclasses import dataclass, field, replace

from skillgrow.patch.apply import Refused
from skillgrow.patch.briefing import missed_label, new_text
from skillgrow.patch.copies import words
from skillgrow.patch.places import Place
from skillgrow.patch.replies import Wording
from skillgrow.protocols import Context
from skillgrow.records import Diagnosis, Patch, Replace
from skillgrow.skill import Skill


@dataclass
class Screening:
    """For one round of proposals."""

    skill: Skill
    context: Context
    end: Place
    unexplained_labels: set[str]
    """Those that neither the skill nor a patch of this round says anything about."""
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
