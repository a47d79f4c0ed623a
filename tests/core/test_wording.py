import json
import pickle

from skillgrow import wording
from skillgrow.errors import InputError
from skillgrow.records import Decision
from skillgrow.records.base import STORED
from skillgrow.wording import joined, phrase, translated

CATALOGUE = {"It fixes {n:check} in {where}.": "它在{where}修复了 {n} 项检查。", "the holdout": "留出集"}


def test_a_stored_phrase_is_translated_late_and_is_plain_text_in_public_json(monkeypatch):
    monkeypatch.setattr(wording, "catalogue", lambda language: CATALOGUE)
    fixes = phrase("It fixes {n:check} in {where}.", n=1200, where=phrase("the holdout"))
    decision = Decision(verdict="accepted", reason=joined([fixes, "", "the holdout {x}"]))
    english = "It fixes 1,200 checks in the holdout. the holdout {x}"
    assert json.loads(decision.model_dump_json())["reason"] == english
    stored = Decision.model_validate_json(decision.model_dump_json(context=STORED), context=STORED)
    for reason in (stored.reason, pickle.loads(pickle.dumps(decision)).reason):
        assert reason == english
        assert translated(reason, "zh") == "它在留出集修复了 1,200 项检查。 the holdout {x}"


def test_a_sentence_stored_as_text_still_shows():
    old = Decision.model_validate_json('{"verdict": "rejected", "reason": "No {gain}."}', context=STORED)
    assert translated(old.reason, "zh") == "No {gain}."


def test_an_error_keeps_its_phrases(monkeypatch):
    monkeypatch.setattr(wording, "catalogue", lambda language: CATALOGUE)
    error = InputError(phrase("the holdout"), file="a.csv", hint="Look.")
    assert (str(error), translated(error.message, "zh")) == (
        "a.csv: the holdout\nLook.",
        "a.csv: 留出集\nLook.",
    )
