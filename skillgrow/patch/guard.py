"""The guard that every patch passes, whoever proposed it. Each refusal names its cause and its setting."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from skillgrow.config.project import PatchConfig
from skillgrow.errors import InputError
from skillgrow.patch.apply import RULE_SUFFIXES, Refused, apply_edit
from skillgrow.patch.copies import Copies
from skillgrow.patch.growth import growth
from skillgrow.patch.leaks import Leaks, leaves
from skillgrow.patch.loading import LoadTime, check_frontmatter
from skillgrow.patch.whitelist import Whitelist, is_code
from skillgrow.records import Append, Case, Create, Edit, Patch, Rejection, Remove, Replace
from skillgrow.skill import SKILL_FILE, Skill, Tree, lint, parse_skill
from skillgrow.wording import phrase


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
        grown: int = 0,
    ) -> None:
        """`grown` is how many characters earlier runs have added to the baseline."""
        self.baseline, self._skill, self._config, self._code_may_run = baseline, skill, config, code_may_run
        self.whitelist = Whitelist(baseline, skill, config.allow, hidden)
        self._train, self._hidden, self._grown = train, hidden, grown
        self._rejected = {rejection.patch.id: rejection.why for rejection in rejected}
        self._valid: set[tuple[str, str]] = set()

    def admit(self, parent: Tree, patch: Patch) -> Tree:
        """The parent with the patch applied. Raises Refused."""
        if patch.id in self._rejected:
            raise Refused(
                phrase("this patch was already rejected ({why}).", why=self._rejected[patch.id]),
                hint=phrase("Propose something else."),
            )
        tree = parent
        for edit in patch.edits:
            self._check_edit(tree, edit)
            tree = apply_edit(tree, edit)
        if tree.digest == parent.digest:
            raise Refused(
                phrase("the patch makes no change."), hint=phrase("Propose an edit that the skill lacks.")
            )
        self.check(tree)
        return tree

    def check(self, tree: Tree) -> None:
        """What must hold of a whole candidate, however many patches made it. Raises Refused."""
        changed = [path for path in self.baseline.changed(tree) if tree.entries[path].kind == "file"]
        self._check_growth(growth(self.baseline, tree))
        for path in changed:
            if (path, tree.entries[path].digest) not in self._valid:
                if path == SKILL_FILE:
                    self._check_skill_file(tree)
                elif path.lower().endswith(RULE_SUFFIXES):
                    self._check_rules(tree, path)
                self._load_time.check(tree, path)
                self._valid.add((path, tree.entries[path].digest))
        if self._train:
            added = "\n\n".join(self._added_lines(tree, path) for path in changed)
            _refuse_leak(self._copies.find(added), ", ".join(changed))

    def _check_growth(self, added: int) -> None:
        if added > self._config.max_growth:
            raise Refused(
                phrase(
                    "it would add {n} characters, past the cap of {cap}.",
                    n=added,
                    cap=self._config.max_growth,
                ),
                hint=phrase(
                    "Say it more briefly, or raise patch.max_growth for this skill in skillgrow.toml."
                ),
            )
        cap = max(self._config.max_total_growth, self._config.max_growth)
        if added > 0 and self._grown + added > cap:
            raise Refused(
                phrase(
                    "patches would have added {n} characters in all, past the cap of {cap}.",
                    n=self._grown + added,
                    cap=cap,
                ),
                hint=phrase("Shorten the skill with evolve --goal shorter, or raise patch.max_total_growth."),
            )

    def _added_lines(self, tree: Tree, path: str) -> str:
        old = set(self.baseline.text(path).splitlines()) if path in self.baseline.entries else set()
        return "\n".join(line for line in tree.text(path).splitlines() if line not in old or not line).strip()

    def _check_edit(self, tree: Tree, edit: Edit) -> None:
        self.whitelist.check(tree, edit.path)
        if is_code(tree, edit.path) and not self._code_may_run:
            raise Refused(
                phrase("a candidate with changed scripts runs only in a real sandbox."),
                file=edit.path,
                hint=phrase(
                    'Set sandbox.type to "bubblewrap" or "docker" for this skill in skillgrow.toml, '
                    'or opt out with sandbox.allow_unsandboxed = ["scripts"].'
                ),
            )
        added = _added_text(edit)
        if "\0" in added:
            raise Refused(
                phrase("the new content is not text."),
                file=edit.path,
                hint=phrase("Remove the control characters."),
            )
        _refuse_leak(self._leaks.find(added), edit.path)

    def _check_skill_file(self, tree: Tree) -> None:
        new = parse_skill(tree.text(SKILL_FILE), self._skill.folder_name)
        check_frontmatter(self._skill, new)
        # Mending broken frontmatter brings to light errors that were there before.
        mended = self._skill.flaw and not new.flaw
        errors = sorted(_lint_errors(new) - self._known_errors)
        if errors and not mended:
            raise Refused(
                phrase("a new lint error: {error}.", error=errors[0]),
                file=SKILL_FILE,
                hint=phrase("Keep to the Agent Skills spec."),
            )

    def _check_rules(self, tree: Tree, path: str) -> None:
        from skillgrow.files.schemas import violation
        from skillgrow.patch.rules import parse_rules

        try:
            rules = parse_rules(tree.text(path), path)
            name = self._schema_for(path)
            flaw = name and violation(parse_rules(self.baseline.text(name), name), rules)
        except InputError as error:
            raise Refused(error.message) from error
        if flaw:
            raise Refused(
                phrase("the rule file fails its schema: {flaw}.", flaw=flaw),
                file=path,
                hint=phrase("See {name}.", name=name),
            )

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
    def _load_time(self) -> LoadTime:
        return LoadTime(self.baseline, self._skill)

    @cached_property
    def _leaks(self) -> Leaks:
        return Leaks(self._train, self._known_text)

    @cached_property
    def _copies(self) -> Copies:
        return Copies(self._train, self._known_text)

    @cached_property
    def _known_text(self) -> str:
        texts = []
        for path in self.baseline.without("evals", *self._hidden).entries:
            with suppress(InputError):  # It is not text.
                texts.append(self.baseline.text(path))
        return "\n".join(texts)


def _refuse_leak(leak: str | None, path: str) -> None:
    if leak:
        raise Refused(
            phrase("the patch pastes in {what}, which would only memorise it.", what=leak),
            file=path,
            hint=phrase("State the general rule instead."),
        )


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
