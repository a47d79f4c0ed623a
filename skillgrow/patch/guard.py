"""The guard that every patch passes, whoever proposed it. Each refusal names its cause and its setting."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from skillgrow.config.project import PatchConfig
from skillgrow.errors import InputError
from skillgrow.files.text import detect_encoding
from skillgrow.patch.apply import RULE_SUFFIXES, Refused, apply_edit
from skillgrow.patch.leaks import Leaks, leaves
from skillgrow.patch.whitelist import Whitelist, is_code
from skillgrow.records import Append, Case, Create, Edit, Patch, Rejection, Remove, Replace
from skillgrow.skill import SKILL_FILE, Skill, Tree, lint, parse_skill


class Guard:
    def __init__(
        self,
        baseline: Tree,
        skill: Skill,
        config: PatchConfig,
        *,
        train: Sequence[Case] = (),
        rejected: Sequence[Rejection] = (),
        hidden: Sequence[str] = (),
        code_may_run: bool = False,
    ) -> None:
        self.baseline, self._skill, self._config, self._code_may_run = baseline, skill, config, code_may_run
        self.whitelist = Whitelist(skill, config.allow, hidden)
        self._train, self._hidden = train, hidden
        self._rejected = {rejection.patch.id: rejection.why for rejection in rejected}
        self._valid: set[tuple[str, str]] = set()

    def admit(self, parent: Tree, patch: Patch) -> Tree:
        """The parent with the patch applied. Raises Refused."""
        if patch.id in self._rejected:
            raise Refused(
                f"this patch was already rejected on this baseline ({self._rejected[patch.id]}).",
                hint="Propose something else.",
            )
        tree = parent
        for edit in patch.edits:
            self._check_edit(tree, edit)
            tree = apply_edit(tree, edit)
        if tree.digest == parent.digest:
            raise Refused("the patch makes no change.", hint="Propose an edit that the skill lacks.")
        self.check(tree)
        return tree

    def check(self, tree: Tree) -> None:
        """What must hold of a whole candidate, however many patches made it. Raises Refused."""
        changed = [path for path in self.baseline.changed(tree) if tree.entries[path].kind == "file"]
        old = sum(len(self.baseline.text(path)) for path in changed if path in self.baseline.entries)
        if (growth := sum(len(tree.text(path)) for path in changed) - old) > self._config.max_growth:
            raise Refused(
                f"it would add {growth:,} characters, past the cap of {self._config.max_growth:,}.",
                hint="Say it more briefly, or raise patch.max_growth for this skill in skillgrow.toml.",
            )
        for path in changed:
            if (path, tree.entries[path].digest) not in self._valid:
                if path == SKILL_FILE:
                    self._check_skill_file(tree)
                elif path.lower().endswith(RULE_SUFFIXES):
                    self._check_rules(tree, path)
                self._valid.add((path, tree.entries[path].digest))

    def _check_edit(self, tree: Tree, edit: Edit) -> None:
        self.whitelist.check(tree, edit.path)
        if is_code(tree, edit.path) and not self._code_may_run:
            raise Refused(
                "a candidate with changed scripts runs only in a real sandbox.",
                file=edit.path,
                hint='Set sandbox.type to "bubblewrap" or "docker" for this skill in skillgrow.toml, '
                'or opt out with sandbox.allow_unsandboxed = ["scripts"].',
            )
        added = _added_text(edit)
        if "\0" in added:
            raise Refused(
                "the new content is not text.", file=edit.path, hint="Remove the control characters."
            )
        if leak := self._leaks.find(added):
            raise Refused(
                f"the patch pastes in {leak}, which would only memorise it.",
                file=edit.path,
                hint="State the general rule instead.",
            )

    def _check_skill_file(self, tree: Tree) -> None:
        new = parse_skill(tree.text(SKILL_FILE), self._skill.folder_name)
        for what, before, after in (
            ("name", self._skill.name, new.name),
            ("scenario", self._skill.scenario, new.scenario),
            (
                "allowed-tools",
                self._skill.frontmatter.get("allowed-tools"),
                new.frontmatter.get("allowed-tools"),
            ),
        ):
            if before != after:
                raise Refused(
                    f"a patch may not change the skill's {what}.", file=SKILL_FILE, hint="Edit it by hand."
                )
        # Mending broken frontmatter brings to light errors that were there before.
        mended = self._skill.flaw and not new.flaw
        for error in () if mended else sorted(_lint_errors(new) - self._known_errors):
            raise Refused(
                f"a new lint error: {error}.", file=SKILL_FILE, hint="Keep to the Agent Skills spec."
            )

    def _check_rules(self, tree: Tree, path: str) -> None:
        from skillgrow.files.schemas import violation
        from skillgrow.patch.rules import parse_rules

        try:
            rules = parse_rules(tree.text(path), path)
            name = self._schema_for(path)
            flaw = name and violation(parse_rules(self.baseline.text(name), name), rules)
        except InputError as error:
            raise Refused(str(error)) from error
        if flaw:
            raise Refused(f"the rule file fails its schema: {flaw}.", file=path, hint=f"See {name}.")

    def _schema_for(self, path: str) -> str | None:
        """Read from the baseline, so that no patch can loosen it."""
        names = (f"schemas/{stem}.schema.json" for stem in (PurePosixPath(path).stem, "rules"))
        return (
            next((n for n in names if n in self.baseline.entries), None)
            if path.startswith("rules/")
            else None
        )

    @cached_property
    def _known_errors(self) -> set[str]:
        return _lint_errors(self._skill)

    @cached_property
    def _leaks(self) -> Leaks:
        files = self.baseline.without("evals", *self._hidden).entries.values()
        texts = (e.data.decode(codec, "ignore") for e in files if (codec := detect_encoding(e.data)))
        return Leaks(self._train, "\n".join(texts))


def _lint_errors(skill: Skill) -> set[str]:
    """Without the details after a colon, whose line numbers move with any edit."""
    problems = lint(skill, lambda path: True)
    return {problem.message.partition(":")[0] for problem in problems if problem.level == "error"}


def _added_text(edit: Edit) -> str:
    if isinstance(edit, Append | Create):
        return edit.text
    if isinstance(edit, Replace):
        return edit.new
    added: Any = [] if isinstance(edit, Remove) else [edit.pointer.split("/"), edit.value]
    return "\n".join(leaves(added))
