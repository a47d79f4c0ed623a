"""Rules for a label that was missed. The model says what the label's tasks share, and the sentence is ours.

It is shown neither the skill nor the label, since a small model would describe the label's name instead.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from pydantic import Field

from skillgrow.llm import as_text, quoted_within
from skillgrow.llm.labels import label_of
from skillgrow.patch.briefing import Sections, latest_results, numbered
from skillgrow.patch.copies import length, words
from skillgrow.patch.places import Place
from skillgrow.patch.replies import Proposal, Wording
from skillgrow.protocols import Context
from skillgrow.skill import Skill
from skillgrow.traces import redact
from skillgrow.wording import phrase

_MOST_TASKS = 4
_LONGEST_GIST = 9


class _Grammar(NamedTuple):
    rule: str
    either: str
    such_as: str


_GRAMMARS = {
    "en": _Grammar("If the input is about {}, reply {}.", " or ", "{} (such as {})"),
    "zh": _Grammar("如果输入涉及{}，回答 {}。", "或", "{}（例如{}）"),
}


class _Topic(Proposal):
    gists: list[str] = Field(default_factory=list, json_schema_extra={"maxItems": _MOST_TASKS})
    topic: str = ""


@dataclass(frozen=True)
class TopicQuestion:
    prompt: ClassVar[str] = "topic"
    form: ClassVar[type[Proposal]] = _Topic

    label: str
    context: Context
    place: Place
    language: str
    """The skill's."""

    def request(self, refused: Sections, size: int) -> str:
        """The label's tasks, those that failed first."""
        results = [result for result in latest_results(self.context) if label_of(result.case) == self.label]
        random.Random(self.context.seed).shuffle(results)
        results.sort(key=lambda result: result.status == "passed")
        parts = numbered("Task", (as_text(result.case.input) for result in results[:_MOST_TASKS]))
        parts |= numbered("A reviewer's note", self.context.notes)
        parts |= {f"Refused. {name}": text for each in refused.values() for name, text in each.items()}
        return quoted_within({name: redact(text) for name, text in parts.items()}, size)

    def wordings(self, reply: Proposal) -> Iterator[Wording]:
        """The gists alone come first, since a small model's topic is often too broad."""
        yield from reply.whole_patches()
        if not isinstance(reply, _Topic):
            return
        tasks = {words(as_text(result.case.input)) for result in self.context.results}
        gists = [
            gist
            for gist in dict.fromkeys(map(_tidy, reply.gists[:_MOST_TASKS]))
            if 0 < length(words(gist)) <= _LONGEST_GIST and words(gist) not in tasks
        ]
        title = phrase('Say when the answer is "{label}"', label=self.label)
        grammar, topic = _GRAMMARS[self.language], _tidy(reply.topic)
        listed = grammar.either.join(f'"{gist}"' for gist in gists)
        both = grammar.such_as.format(topic, listed) if topic and listed else topic
        for condition in filter(None, [listed, both]):
            yield Wording(title, grammar.rule.format(condition, self.label), self.place, ())


def language_of(skill: Skill) -> str:
    """A Chinese character has half the length of a word, so Chinese text has less length than tokens."""
    body = words(skill.body)
    return "zh" if length(body) < 0.8 * len(body) else "en"


def _tidy(text: str) -> str:
    """As it reads in the middle of a sentence."""
    text = " ".join(text.split()).strip('.?!"。？！')
    return text[:1].lower() + text[1:] if text[1:2].islower() else text
