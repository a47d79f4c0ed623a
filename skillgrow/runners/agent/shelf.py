"""The skills that an agent has: the one being run, and its companions."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from skillgrow.llm import file_text, quoted
from skillgrow.runners.agent.tool import Arguments, Tool, ToolError, ToolResult, text_spec
from skillgrow.skill import SKILL_FILE, Skill, read_skill

_MOST_LISTED = 50
_INLINED_FOLDERS = ("references/", "rules/")
_LARGEST_INLINED = 200_000


@dataclass(frozen=True)
class Installed:
    skill: Skill
    folder: Path
    variable: str
    """Stands for the folder, so that no prompt tells the model which version it has."""

    @property
    def files(self) -> list[str]:
        inside = (path for path in self.folder.rglob("*") if path.is_file() and not path.is_symlink())
        names = (path.relative_to(self.folder).as_posix() for path in inside)
        return sorted(n for n in names if n != SKILL_FILE and not n.startswith((".", "evals/")))

    @property
    def instructions(self) -> str:
        """The body, and the names of the files that can be read on demand."""
        text = f"# Skill: {self.skill.name}\n\n{self.skill.body.strip()}"
        if files := self.files[:_MOST_LISTED]:
            text += f"\n\nThis skill's folder is ${self.variable}. It holds: {', '.join(files)}"
        return text

    @property
    def in_full(self) -> str:
        """The body with the text files that it relies on, for a model that cannot fetch them."""
        sections = [f"# Skill: {self.skill.name}", self.skill.body.strip()]
        for name in self.files:
            path = self.folder / name
            wanted = name.startswith(_INLINED_FOLDERS) or name in self.skill.links or self._names(name)
            if wanted and path.stat().st_size <= _LARGEST_INLINED and (text := file_text(path.read_bytes())):
                sections.append(quoted(name, text))
        return "\n\n".join(sections)

    def _names(self, file: str) -> bool:
        """Whether the body names this Markdown file, though not in a link."""
        return file.endswith(".md") and file in self.skill.body


class Shelf:
    def __init__(self, main: Path, companions: Sequence[Path] = ()) -> None:
        """A `main` folder with no SKILL.md stands for no skill."""
        self.main: Installed | None = None
        self.skills: dict[str, Installed] = {}
        if (main / SKILL_FILE).is_file():
            self.main = Installed(read_skill(main), main.resolve(), "SKILL_DIR")
            self.skills[self.main.skill.name] = self.main
        for number, folder in enumerate(companions, 2):
            # A companion of the same name is an installed copy, which must not stand in for the candidate.
            skill = read_skill(folder)
            self.skills.setdefault(skill.name, Installed(skill, folder.resolve(), f"SKILL_DIR_{number}"))

    @property
    def main_name(self) -> str | None:
        return self.main.skill.name if self.main else None

    @property
    def folders(self) -> dict[str, Path]:
        return {installed.variable: installed.folder for installed in self.skills.values()}

    def catalogue(self, *, with_main: bool) -> str:
        """Names and descriptions, in an order that does not give away which skill is being tested."""
        listed = (i.skill for _, i in sorted(self.skills.items()) if with_main or i is not self.main)
        return "\n".join(_entry(skill) for skill in listed if skill.model_invocable)

    def owner(self, path: Path) -> str | None:
        """The skill whose SKILL.md this is."""
        return next((name for name, i in self.skills.items() if path == i.folder / SKILL_FILE), None)

    def tool(self) -> Tool:
        description = "Load a skill's instructions. Do so first when its description fits the task."
        return Tool(text_spec("load_skill", description, name="The skill's name."), self._load)

    def _load(self, arguments: Arguments) -> ToolResult:
        name = arguments["name"]
        if name not in self.skills:
            raise ToolError(f"There is no such skill. Choose from: {', '.join(sorted(self.skills))}.")
        return ToolResult(self.skills[name].instructions, loaded=name)


def _entry(skill: Skill) -> str:
    purpose = f"{skill.description} {skill.frontmatter.get('when_to_use') or ''}"
    return f"- {skill.name}: {' '.join(purpose.split())}"
