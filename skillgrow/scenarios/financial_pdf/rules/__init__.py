"""The vocabulary of statements, as a skill keeps it in `rules/*.yaml`."""
