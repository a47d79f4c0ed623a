"""Durable state under .skillgrow/."""
