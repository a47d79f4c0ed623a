"""`python -m skillgrow`."""

from skillgrow.cli import main

main()
