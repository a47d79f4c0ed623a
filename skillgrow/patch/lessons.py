"""The proposer that needs no model: it writes down the way round that agents kept finding for themselves."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from skillgrow.protocols import Context
from skillgrow.records import Append, Diagnosis, Patch, Replace
from skillgrow.skill import SKILL_FILE, read_skill
from skillgrow.wording import phrase


class LessonProposer:
    """One patch for each lesson that the trace judge found and that SKILL.md does not teach yet."""

    def __call__(self, skill: Path, diagnoses: Sequence[Diagnosis], context: Context) -> Sequence[Patch]:
        text = read_skill(skill).text
        rejected = {rejection.patch.id for rejection in context.rejected}
        patches: dict[str, Patch] = {}
        for diagnosis in diagnoses:
            found = diagnosis.details.get("lesson")
            if diagnosis.fault != "skill" or not isinstance(found, dict):
                continue
            lesson = {key: str(value) for key, value in found.items()}
            reason = phrase(
                "Say how to use `{program}`: {advice}", program=lesson["program"], advice=lesson["advice"]
            )
            for edits in _ways_to_teach(lesson, text):
                patch = Patch(reason=reason, edits=edits, diagnoses=(diagnosis.id,))
                if patch.id not in rejected and context.refusal(patch) is None:
                    patches.setdefault(patch.id, patch)
                    break
        return list(patches.values())


def _ways_to_teach(lesson: Mapping[str, str], text: str) -> Iterator[tuple[Append | Replace, ...]]:
    """Best first: correct the lines that show the failing call, or else add a note."""
    program, old, new = lesson["program"], lesson["old"], lesson["new"]
    showing = [line for line in text.split("\n") if _whole(program).search(line)]
    noted = lesson["advice"].casefold() in text.casefold()
    wrong = [line for line in showing if old and _whole(old).search(line) and not _whole(new).search(line)]
    if noted or (new and not wrong and any(_whole(new).search(line) for line in showing)):
        return
    is_literal = not re.search("[<…]", old + new)
    if new and wrong and is_literal and all(text.count(line) == 1 for line in wrong):
        yield tuple(
            Replace(path=SKILL_FILE, old=line, new=new.join(_whole(old).split(line))) for line in wrong
        )
    error = lesson["error"].replace("`", "'")
    advice = lesson["advice"][0].upper() + lesson["advice"][1:]
    folder = " `<skill>` is this skill's folder." if "<skill>" in advice else ""
    for symptom in (f" Otherwise it fails with `{error}`.", ""):
        yield (Append(path=SKILL_FILE, text=f"\n**When you use `{program}`:** {advice}.{symptom}{folder}"),)


def _whole(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-]){re.escape(words)}(?![\w-])")
