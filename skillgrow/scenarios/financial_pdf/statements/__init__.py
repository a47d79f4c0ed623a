"""A DocumentIR and rules to tables and facts. `extract` is the way in."""
