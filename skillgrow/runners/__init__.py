"""Ways to execute a skill."""
