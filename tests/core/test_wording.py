import ast
import json
import pickle
import re
import string
from pathlib import Path

from skillgrow import wording
from skillgrow.errors import InputError
from skillgrow.records import Decision
from skillgrow.records.base import STORED
from skillgrow.wording import from_stored, joined, phrase, shorten, term, to_stored, translated
from tests.core.kit import make_project

ROOT = Path(__file__).parents[2]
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
        assert translated(reason, "zh") == "它在留出集修复了 1,200 项检查。the holdout {x}"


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


def test_a_long_phrase_is_cut_after_it_is_translated_and_stored():
    cut = shorten(phrase("No held-out case could screen it for harm."), 12)
    for each in (cut, from_stored(json.loads(json.dumps(to_stored(cut))))):
        assert (each, translated(each, "zh")) == ("No held-out…", "没有留出用例可用来排查…")
    assert translated(shorten("No held-out\n case, typed", 12), "zh") == "No held-out…"


def test_a_term_is_words_whatever_a_model_called_it():
    assert translated(term("wrong_label"), "zh") == "标签错误"
    assert translated(from_stored(to_stored(term("no_{x}_rule"))), "zh") == "no {x} rule"


def test_chinese_sentences_and_lists_are_joined_as_chinese_is_written():
    sentences = joined([phrase("It fixes no check."), phrase("No check got worse."), "As typed."])
    assert translated(sentences, "zh") == "它没有修复任何检查。没有检查变差。As typed."
    assert translated(joined([phrase("{n:execution}", n=3), "$1.00"], ", "), "zh") == "执行 3 次，$1.00"


def templates():
    """Each first argument of `phrase`, and of the dashboard's `t`, with its file."""
    for path in sorted([*(ROOT / "skillgrow").rglob("*.py"), *(ROOT / "dashboard").rglob("*.py")]):
        source = path.read_text("utf-8")
        names = ("phrase", "t") if path.is_relative_to(ROOT / "dashboard") else ("phrase",)
        if "t" in names or "skillgrow.wording" in source or "skillgrow.kit" in source:
            for node in ast.walk(ast.parse(source)):
                if isinstance(node, ast.Call) and getattr(node.func, "id", "") in names:
                    yield node.args[0], path.relative_to(ROOT).as_posix()


def test_every_template_has_its_chinese():
    found = [(node, path) for node, path in templates() if path != "dashboard/language.py"]
    assert len(found) > 500
    assert [(path, node.lineno) for node, path in found if not isinstance(node, ast.Constant)] == []
    assert {node.value for node, _ in found} - wording.catalogue("zh").keys() == set()


def test_the_chinese_has_the_same_blanks_and_no_english_noun():
    def blanks(template):
        return {name: spec for _, name, spec, _ in string.Formatter().parse(template) if name}

    for english, chinese in wording.catalogue("zh").items():
        assert blanks(chinese).keys() == blanks(english).keys(), english
        assert not any(re.match("[a-z]{2}", spec) for spec in blanks(chinese).values()), english


def test_the_terminal_speaks_the_projects_language_and_json_stays_english(cli, tmp_path):
    make_project(tmp_path)
    settings = tmp_path / "skillgrow.toml"
    settings.write_text(f'language = "zh"\n{settings.read_text()}')
    ran = cli("correct", "words", "nope", "--json")
    assert "没有名为“nope”的用例" in ran.err and 'there is no case "nope"' in ran.json["error"]
