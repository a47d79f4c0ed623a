"""Whether an extraction can be relied on: findings, and the decision that a policy draws from them."""
