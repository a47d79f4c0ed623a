"""Applying, guarding and proposing patches."""
