"""A model may propose a rule where the learner has none. Replay decides, and figures stay printed ones."""

from tests.financial_pdf.engine.pages import statement
from tests.model_server import ModelServer


def report(revenue):
    """A division's statement stands before the group's, and no shipped rule tells them apart."""
    rows = [("Cost of sales", -1_000), ("Sundry costs", -300), ("Legal fees", -200), ("Net income", 700)]
    return [
        statement("Consolidated Statements of Income", ("Revenue", amount), *rows, unit=caption)
        for amount, caption in ((2_222, "Wholesale division, in dollars"), (revenue, "In dollars"))
    ]


def evolved(desk, edit):
    for name, revenue, split in (("a", 9_431, "train"), ("b", 7_219, "train"), ("c", 8_007, "holdout")):
        desk.add(name, report(revenue), {"revenue": revenue}, split)
    with ModelServer(lambda _: {"title": "Pass over a division", "edits": [edit]}) as server:
        (desk.root / "skillgrow.toml").write_text(
            f'[models.default]\nname = "scripted"\nbase_url = "{server.url}"\n'
        )
        return desk.run("evolve").json, server.requests


def test_a_models_rule_is_replayed_and_kept(desk):
    edit = {"op": "add", "path": "rules/statements.yaml", "pointer": "/supplement/-", "value": "division"}
    result, requests = evolved(desk, edit)
    assert (result["verdict"], result["holdout"]["gain"]) == ("accepted", 1)
    assert "Wholesale division" in requests[0].text


def test_a_model_cannot_supply_a_figure(desk):
    edit = {"op": "set", "path": "rules/concepts.yaml", "pointer": "/concepts/revenue/amount", "value": 9_431}
    result, requests = evolved(desk, edit)
    assert requests and not result["version"]
