"""The skillgrow command. It parses, calls and prints; each command imports what it needs when it runs."""

from skillgrow.cli.app import main

__all__ = ["main"]
