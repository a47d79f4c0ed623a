"""Checks for an extraction, and the causes of those that fail."""
