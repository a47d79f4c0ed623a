"""Tokens and money."""

from skillgrow.records.base import Record


class Usage(Record):
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0
    """In US dollars. It leaves out the unpriced tokens."""
    unpriced_tokens: int = 0
    """How many of the tokens may be billed at a price that is not known."""

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cost=self.cost + other.cost,
            unpriced_tokens=self.unpriced_tokens + other.unpriced_tokens,
        )
