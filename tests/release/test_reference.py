"""The generated tables of the docs are those of today's code."""

from tools import make_reference


def test_the_reference_tables_are_current():
    for path, text in make_reference.pages().items():
        assert path.read_text(encoding="utf-8") == text, "Run `python -m tools.make_reference`."
