"""Rules with a name and examples, and the lists of words that they share."""

import shutil

import pytest

from skillgrow.errors import InputError
from skillgrow.files.documents import read_document
from skillgrow.scenarios.financial_pdf.rules.examples import named_rules, takes
from skillgrow.scenarios.financial_pdf.rules.load import load_rules
from skillgrow.scenarios.financial_pdf.statements.extract import extract
from tests.financial_pdf.engine.pages import SKILL, document, statement

GOODWILL = """
words:
  kind: [positive, acquired]
concepts:
  goodwill:
    statement: balance_sheet
    patterns:
      - {name: Goodwill of any kind, pattern: '%s', matches: [Acquired goodwill], misses: [Negative goodwill]}
"""


def rules_with(tmp_path, pattern):
    skill = shutil.copytree(SKILL, tmp_path / "skill")
    (skill / "rules" / "concepts.yaml").write_text(GOODWILL % pattern)
    return load_rules(skill)


def test_a_fact_names_its_rule(tmp_path):
    page = statement("Balance sheet", ("Negative goodwill", 1_200), ("Positive goodwill", 3_400))
    facts = extract(document(page), rules_with(tmp_path, "<kind> goodwill")).facts
    assert (facts[0].amount, facts[0].rule) == (3_400, "Goodwill of any kind")


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("goodwill", 'no longer matches its example "Acquired goodwill"'),
        (".* goodwill", '"Negative goodwill" is matched'),
        ("<kinds> goodwill", "<kinds> in /<kinds> goodwill/ is not among the `words`"),
        ("(goodwill", "is not a regular expression"),
    ],
)
def test_an_edit_that_breaks_a_rule_is_refused_by_name(tmp_path, pattern, cause):
    with pytest.raises(InputError, match=r"concepts\.yaml") as refusal:
        rules_with(tmp_path, pattern)
    assert cause in str(refusal.value)


def test_each_shipped_example_is_matched_by_its_own_rule():
    rules = load_rules(SKILL)
    examples = [(key, rule, text) for key, _, rule in named_rules(rules) for text in rule.matches]
    assert len(examples) > 80
    assert [text for key, rule, text in examples if not takes(key, (rule.pattern,), text, rules)] == []


def test_a_long_shipped_pattern_has_a_name():
    def unnamed(value):
        if isinstance(value, dict) and "name" not in value:
            return [text for each in value.values() for text in unnamed(each)]
        return [text for each in value for text in unnamed(each)] if isinstance(value, list) else [value]

    texts = [text for file in (SKILL / "rules").iterdir() for text in unnamed(read_document(file))]
    assert [text for text in texts if isinstance(text, str) and len(text) > 100] == []
