"""Reading, linting and hashing a skill folder."""

from skillgrow.skill.find import find_skills
from skillgrow.skill.lint import Problem, lint
from skillgrow.skill.read import SKILL_FILE, Skill, parse_skill, read_skill
from skillgrow.skill.scope import Scope
from skillgrow.skill.tree import Entry, Tree, skill_digest

__all__ = [
    "SKILL_FILE",
    "Entry",
    "Problem",
    "Scope",
    "Skill",
    "Tree",
    "find_skills",
    "lint",
    "parse_skill",
    "read_skill",
    "skill_digest",
]
