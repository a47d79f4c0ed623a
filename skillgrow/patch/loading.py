"""What an agent runs or inlines when it loads a skill. No patch may add to that or change it."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from skillgrow.patch.apply import Refused
from skillgrow.skill import SKILL_FILE, Skill, Tree
from skillgrow.wording import phrase

_PROSE_KEYS = {"description", "when_to_use", "argument-hint", "license", "compatibility", "metadata"}
"""Every other key of the frontmatter, known to us or not, may tell an agent to do something."""
_AGENT_SETTINGS = {".claude", ".claude-plugin", ".codex", ".agents", ".mcp.json", "hooks.json", "openai.yaml"}
_AGENT_NOTES = {"skill.md", "claude.md", "claude.local.md", "agents.md", "gemini.md"}

_COMMAND = re.compile(r"!(?=(`[^`]+`))")
_COMMAND_FENCE = re.compile(r"(?:```|~~~)[ \t]*!.*?(?:```|~~~|\Z)", re.DOTALL)
_MENTION = re.compile(r"""(?<![A-Za-z0-9`@])@(?:"[^"\n]+"|[^\s`]+)""")
"""`@notes.md` or `@"my notes.md"`, but not an e-mail address or what opens a code span."""
_HEADER = re.compile(r"\s*---(.*?)(?:^---|\Z)", re.DOTALL | re.MULTILINE)
_DESCRIPTION = re.compile(r"^description:.*\n(?:[ \t].*\n)*", re.MULTILINE)


def check_frontmatter(old: Skill, new: Skill) -> None:
    before, after = _settings(old), _settings(new)
    changed = [key for key in before | after if before.get(key) != after.get(key)]
    old_header, new_header = _header(old), _header(new)
    # An agent may read broken frontmatter otherwise than we do, and may end it at any three hyphens.
    unreadable = new.flaw and _DESCRIPTION.sub("", old_header) != _DESCRIPTION.sub("", new_header)
    if not changed and (unreadable or new_header.count("---") > old_header.count("---")):
        changed = ["frontmatter"]
    if changed:
        raise Refused(
            phrase("a patch may not change the skill's {what}.", what=changed[0]),
            file=SKILL_FILE,
            hint=phrase("Edit it by hand."),
        )


class LoadTime:
    """The baseline's commands and inlined files, against which each candidate is checked."""

    def __init__(self, baseline: Tree, skill: Skill) -> None:
        self._baseline = baseline
        commands = [command for _, text in _loaded_texts(baseline) for command in _commands(text)]
        commands.append(str(skill.frontmatter.get("hooks", "")))
        self._run_names = set(re.findall(r"[\w.-]+", "\n".join(commands)))

    def check(self, tree: Tree, path: str) -> None:
        """Of a file that the candidate adds or changes. Raises Refused."""
        *folders, name = path.casefold().split("/")
        is_notes = name in _AGENT_NOTES and path != SKILL_FILE
        is_new = path not in self._baseline.entries
        is_settings = _AGENT_SETTINGS & {*folders, name} or (is_notes and (is_new or name == "skill.md"))
        if is_settings or (path != SKILL_FILE and posixpath.basename(path) in self._run_names):
            raise Refused(
                phrase("an agent reads or runs this file by itself, so no patch may write it."),
                file=path,
                hint=phrase("Edit it by hand."),
            )
        if is_notes or path in dict(_loaded_texts(tree)):
            self._check_text(path, "" if is_new else self._baseline.text(path), tree.text(path))

    def _check_text(self, path: str, old: str, new: str) -> None:
        for command in Counter(_commands(new)) - Counter(_commands(old)):
            raise Refused(
                phrase("an agent would run {command} whenever it loads the skill.", command=command[:80]),
                file=path,
                hint=phrase("Name the command without the exclamation mark, or add it by hand."),
            )
        for mention in sorted({*_mentions(new)} - {*_mentions(old)}):
            raise Refused(
                phrase(
                    "an agent would inline the file {name} whenever it loads the skill.", name=mention[:80]
                ),
                file=path,
                hint=phrase("Put the name in backticks, or add it by hand."),
            )


def _settings(skill: Skill) -> dict[str, Any]:
    settings = {str(key): value for key, value in skill.frontmatter.items() if key not in _PROSE_KEYS}
    return settings | {"name": skill.name, "scenario": skill.scenario} | _agent_metadata(skill)


def _agent_metadata(skill: Skill) -> dict[str, Any]:
    """The spec's metadata is plain strings. Anything nested there is some agent's settings."""
    metadata = skill.frontmatter.get("metadata")
    entries = metadata.items() if isinstance(metadata, dict) else ()
    return {f"metadata.{key}": value for key, value in entries if isinstance(value, dict)}


def _header(skill: Skill) -> str:
    match = _HEADER.match(skill.text)
    return match[1] if match else ""


def _commands(text: str) -> Iterator[str]:
    yield from _COMMAND_FENCE.findall(text)
    for match in _COMMAND.finditer(text):
        before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        ends_a_code_span = before.count("`") % 2 == 1 and not before[-1].isspace()  # As in `#REF!`.
        if not ends_a_code_span:
            yield f"!{match[1]}"


def _mentions(text: str) -> list[str]:
    return [mention.rstrip(".,;:!?)*") for mention in _MENTION.findall(text)]


def _loaded_texts(tree: Tree) -> Iterator[tuple[str, str]]:
    """SKILL.md, and the skill's own files that it inlines, at any depth."""
    paths = [SKILL_FILE]
    for path in paths:
        text = tree.text(path) if path == SKILL_FILE else tree.entries[path].data.decode(errors="replace")
        yield path, text
        # A mention may be relative to any folder, so the file's name alone decides.
        names = {posixpath.basename(mention.strip('@"')).partition("#")[0] for mention in _mentions(text)}
        if names:
            paths += [p for p in tree.entries if posixpath.basename(p) in names and p not in paths]
