"""From failures to diagnoses."""
