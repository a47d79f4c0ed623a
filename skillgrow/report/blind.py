"""A run's result for a reader who may write the next patch: of held-out cases, only the totals."""

from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from skillgrow.records import Comparison, Report
from skillgrow.wording import Phrase, from_stored, joined, phrase

_Result = TypeVar("_Result", bound=Report | Comparison)


def blinded(result: _Result, train: Collection[str]) -> _Result:
    """Without any case but those in `train`, and without their checks."""
    update: dict[str, Any] = {
        "changes": tuple(c for c in result.changes if c.case in train and c.split == "train"),
        "worse": tuple(case for case in result.worse if case in train),
        "unreadable": tuple(bad for bad in result.unreadable if bad.id in train),
        "reason": _blind_reason(result.reason, train),
    }
    if isinstance(result, Comparison):
        update["cases"] = tuple(scores for scores in result.cases if scores.case in train)
        update["uninformative"] = tuple(case for case in result.uninformative if case in train)
    if left_out := named_cases(result).difference(train):
        note = phrase("Details of {n:held-out or unreadable case} are left out.", n=len(left_out))
        update["reason"] = joined([update["reason"], note])
    return result.model_copy(update=update)  # type: ignore[return-value]


def named_cases(result: Report | Comparison) -> set[str]:
    """The cases of which a result tells anything, beyond its diagnoses of train cases."""
    named = {*result.worse, *(c.case for c in result.changes), *(bad.id for bad in result.unreadable)}
    if isinstance(result, Comparison):
        named |= {*result.uninformative, *(scores.case for scores in result.cases)}
    return named | set(_cases_in(result.reason))


def _cases_in(sentence: object) -> Iterator[str]:
    if isinstance(sentence, Phrase):
        if "case" in sentence.values:
            yield sentence.values["case"]
        for part in sentence.values.get("parts", sentence.values.values()):
            yield from _cases_in(part)


def _blind_reason(reason: str, train: Collection[str]) -> str:
    if not isinstance(reason, Phrase):  # An earlier release stored plain text, which may name any case.
        return phrase("The reason is left out, since it may name a held-out case.")
    return _without_names(reason, train)


def _without_names(sentence: str, train: Collection[str]) -> str:
    if not isinstance(sentence, Phrase):
        return sentence
    values = dict(sentence.values)
    if "parts" in values:
        return joined((_without_names(part, train) for part in values["parts"]), values["separator"])
    if values.get("case") not in train:
        hidden = {"case": phrase("a held-out case"), "check": phrase("[a check]")}
        values |= {key: words for key, words in hidden.items() if key in values}
    values = {key: _without_names(value, train) for key, value in values.items()}
    reworded: str = from_stored({"key": sentence.template, "values": values})
    return reworded
