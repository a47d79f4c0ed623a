"""What tokens cost."""

from skillgrow.config.model import ModelConfig
from skillgrow.records import Usage

_CACHED_SHARE = 0.1
_AGENTS_PROVIDERS = {"claude-code": "https://api.anthropic.com", "codex": "https://api.openai.com"}


def priced(model: ModelConfig, read: int, written: int, cached: int = 0, bill: object = None) -> Usage:
    """The tokens with their cost: the provider's own bill, else the user's prices, else list prices.

    `cached` is the part of `read` that came from the provider's cache.
    """
    usage = Usage(input_tokens=read, output_tokens=written)
    cached = min(cached, read)
    if isinstance(bill, int | float) and bill > 0:
        return usage.model_copy(update={"cost": bill})
    if model.has_prices:
        return usage.model_copy(update={"cost": _at_own_prices(model, read, written, cached)})
    if not model.billed or bill == 0:
        return usage
    cost = _at_list_prices(model, read, written, cached)
    return usage.model_copy(update={"unpriced_tokens": usage.tokens} if cost is None else {"cost": cost})


def _at_list_prices(model: ModelConfig, read: int, written: int, cached: int) -> float | None:
    """From the table that genai-prices ships, where it knows both the provider's address and the model."""
    url = model.base_url or _AGENTS_PROVIDERS.get(model.agent or "") or model.url
    if not model.name or not url.startswith("https://"):
        return None
    import genai_prices

    usage = genai_prices.Usage(input_tokens=read, cache_read_tokens=cached, output_tokens=written)
    try:
        return float(genai_prices.calc_price(usage, model.name, provider_api_url=url).total_price) or None
    except (LookupError, ValueError):
        return None


def _at_own_prices(model: ModelConfig, read: int, written: int, cached: int) -> float:
    fresh_price, output_price = model.input_price or 0, model.output_price or 0
    cached_price = model.cached_input_price
    if cached_price is None:
        cached_price = fresh_price * _CACHED_SHARE
    return ((read - cached) * fresh_price + cached * cached_price + written * output_price) / 1e6
