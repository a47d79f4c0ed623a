"""What tokens cost."""

from skillgrow.config.model import ModelConfig
from skillgrow.records import Usage

_CACHED_SHARE = 0.1


def priced(model: ModelConfig, read: int, written: int, cached: int = 0, bill: float | None = None) -> Usage:
    """The tokens with their cost: the provider's own bill, else the user's prices, else unknown.

    `cached` is the part of `read` that came from the provider's cache.
    """
    usage = Usage(input_tokens=read, output_tokens=written)
    if bill:
        return usage.model_copy(update={"cost": bill})
    if model.has_prices:
        return usage.model_copy(update={"cost": _at_own_prices(model, read, written, min(cached, read))})
    if model.billed and bill is None:
        return usage.model_copy(update={"unpriced_tokens": usage.tokens})
    return usage


def _at_own_prices(model: ModelConfig, read: int, written: int, cached: int) -> float:
    fresh_price, output_price = model.input_price or 0, model.output_price or 0
    cached_price = model.cached_input_price
    if cached_price is None:
        cached_price = fresh_price * _CACHED_SHARE
    return ((read - cached) * fresh_price + cached * cached_price + written * output_price) / 1e6
