"""Replay: executing a skill on cases, and scoring what it produced."""
