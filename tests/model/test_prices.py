import pytest

from skillgrow.config.model import ModelConfig
from skillgrow.llm.prices import priced

LOCAL, HOSTED = "http://127.0.0.1:8080/v1", "https://models.example/v1"


@pytest.mark.parametrize(
    ("settings", "billed"),
    [
        ({"base_url": LOCAL}, False),
        ({"base_url": LOCAL, "api_key_env": "KEY"}, True),
        ({"base_url": LOCAL, "input_price": 1}, True),
        ({"base_url": HOSTED}, True),
        ({"base_url": HOSTED, "input_price": 0, "output_price": 0}, False),
        ({"agent": "codex"}, True),
    ],
)
def test_what_may_cost_money(settings, billed):
    assert ModelConfig(name="m", **settings).billed is billed


@pytest.mark.parametrize(
    ("settings", "bill", "cost", "unpriced"),
    [
        ({}, None, 0, 1_100_000),
        ({}, 0, 0, 0),
        ({"base_url": LOCAL}, None, 0, 0),
        ({"input_price": 10, "output_price": 20}, None, 2 + 0.8 + 2, 0),
        ({"input_price": 10, "output_price": 20, "cached_input_price": 5}, None, 2 + 4 + 2, 0),
        ({"input_price": 10, "output_price": 20}, 3.5, 3.5, 0),
    ],
)
def test_the_bill_comes_before_the_prices_and_unknown_is_not_free(settings, bill, cost, unpriced):
    model = ModelConfig(**{"name": "m", "base_url": HOSTED} | settings)
    usage = priced(model, 1_000_000, 100_000, cached=800_000, bill=bill)
    assert (usage.cost, usage.unpriced_tokens) == (pytest.approx(cost), unpriced)


def test_list_prices_hold_only_at_the_providers_own_address():
    own = ModelConfig(name="gpt-4.1", base_url="https://api.openai.com/v1")
    assert 0 < priced(own, 1000, 10, cached=900).cost < priced(own, 1000, 10).cost
    assert priced(ModelConfig(name="gpt-4.1", agent="codex"), 1000, 10) == priced(own, 1000, 10)
    for other in ({"base_url": HOSTED}, {"name": "unheard-of"}):
        assert priced(own.model_copy(update=other), 1000, 10).unpriced_tokens == 1010
