"""The skillgrow command."""
