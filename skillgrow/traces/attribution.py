"""Which skill was active at each step, and which skills the agent was offered.

A skill is loaded by a skill tool, by an injected skill body, or by reading its SKILL.md.
"""

import re
from collections.abc import Sequence

from skillgrow.traces.run import SUB_AGENT
from skillgrow.traces.values import Json, first, mapping, word

_LOADERS = {"skill", "get_skill", "load_skill", "use_skill", "read_skill", "activate_skill", "skill_view"}
_WRITERS = re.compile("write|edit|patch|file_change|glob|grep", re.I)
_BODY = re.compile(
    r"\s*(?:Base directory for this skill: [^\n]*?([^/\\\n]+)[/\\]?[ \t\r]*(?:\n|$)"  # Claude Code
    r"|<skill>\s*<name>([^<]+)<"  # Codex
    r'|<skill-context name="([^"]+)")'  # Copilot CLI
)
_SKILL_FILE = re.compile(r"[/\\ '\"]([\w.-]+)[/\\]+SKILL\.md")
_IN_SKILL_FOLDER = re.compile(r"skills[/\\]+([\w.-]+)[/\\]")
_LISTED = re.compile(r"^- ([\w.:-]+): .*\(file: .*SKILL\.md\)$|<skill>\s*<name>([^<]+)</name>\s*<desc", re.M)


def offered_skills(prompt: str) -> list[str]:
    """The skills in a system prompt's catalogue, as Codex or the Agent Skills convention writes it."""
    if "SKILL.md" not in prompt and "<available_skills>" not in prompt:
        return []
    return [bare_name(listed or tagged) for listed, tagged in _LISTED.findall(prompt)]


def bare_name(name: str) -> str:
    """`plugin:pdf` and `/pdf` are the skill `pdf`."""
    return name.strip().rpartition(":")[2].lstrip("/$")


def attribute(steps: Sequence[Json]) -> None:
    """Set each step's `skill`: the last one loaded, unless the call uses another one's own files.

    A sub-agent starts under the main agent's skill, and what it loads ends with it.
    """
    main = active = None
    loaded = set()
    for step in steps:
        call = str(step["arguments"]) if step["kind"] == "tool" else ""
        named = step.get("skill") or _loads(step, call)
        is_main = step.get("speaker") != SUB_AGENT
        if is_main:
            active = main
        if named and not step.get("failed"):
            active = named
            loaded.add(named)
        if is_main:
            main = active
        used = _IN_SKILL_FOLDER.search(call) if "skills" in call else None
        step["skill"] = used[1] if used and used[1] in loaded else active


def _loads(step: Json, call: str) -> str | None:
    if step["kind"] == "system":
        body = _BODY.match(step["text"])
        return bare_name(body[1] or body[2] or body[3]) if body else None
    if step["kind"] != "tool":
        return None
    if step["tool"].lower() in _LOADERS:
        return bare_name(word(first(mapping(step["arguments"]), "skill", "name", "skill_name", "command")))
    if "SKILL.md" in call and not _WRITERS.search(step["tool"]) and (path := _SKILL_FILE.search(call)):
        return path[1]
    return None
