"""Two lists of prompts: those that should load the skill, and those that should not."""

from collections.abc import Iterator
from typing import Any

from skillgrow.cases.dialects.builder import CaseBuilder, first, mapping
from skillgrow.cases.dialects.evals import read_entry, warn_of_unread
from skillgrow.cases.reading import CaseFile, numbered
from skillgrow.wording import joined

_LISTS = {
    "should_trigger_prompts": True,
    "should_not_trigger_prompts": False,
    "should_trigger": True,
    "should_not_trigger": False,
    **dict.fromkeys(("positive_triggers", "positiveTriggers"), True),
    **dict.fromkeys(("negative_triggers", "negativeTriggers"), False),
}
_SECTIONS = ("triggers", "trigger_tests", "triggering")


def read(file: CaseFile, data: Any) -> Iterator[CaseBuilder]:
    """Such lists may stand in a suite of any dialect."""
    lists = mapping(data) | mapping(first(mapping(data), _SECTIONS))
    unread: set[str] = set()
    for key, should_trigger in _LISTS.items():
        if not isinstance(lists.get(key), list):
            continue
        for number, (place, item) in enumerate(numbered(lists[key]), 1):
            name = f"trigger-{number}" if should_trigger else f"no-trigger-{number}"
            entry = item if isinstance(item, dict) else {"prompt": item}
            case = CaseBuilder(file, str(entry.get("id", name)), joined([key, place], ", "))
            unread |= read_entry(case, entry, set())
            case.input, case.should_trigger = case.input or entry.get("text"), should_trigger
            if confidence := entry.get("confidence"):
                case.tags.append(f"confidence:{confidence}")
            yield case
    warn_of_unread(file, unread)
