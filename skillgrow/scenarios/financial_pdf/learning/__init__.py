"""Learning rules from expected values alone, with no model."""
