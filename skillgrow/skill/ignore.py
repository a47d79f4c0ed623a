"""Asking git which paths of a skill it ignores. The user's repository is only ever read."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skillgrow.errors import HarnessError
from skillgrow.skill.read import SKILL_FILE


@dataclass(frozen=True)
class GitRules:
    top: Path
    """The outermost folder whose .gitignore counts."""
    folder: Path
    in_repository: bool
    """If not, git is given an empty repository of our own, and so reads the ignore files alone."""

    @classmethod
    def find(cls, folder: Path) -> "GitRules | None":
        """The widest rules that git can read and that do not ignore the skill as a whole."""
        lineage = (folder, *folder.parents)
        repository = next((path for path in lineage if (path / ".git").exists()), None)
        project = next((path for path in lineage if (path / "skillgrow.toml").is_file()), None)
        choices = [cls(repository, folder, True)] if repository else []
        choices += [cls(top, folder, False) for top in (repository or project, folder) if top]
        for rules in choices:
            # Git refuses a repository that is damaged or that belongs to another user.
            with suppress(HarnessError):
                if rules.top.is_dir() and not rules.ignores([SKILL_FILE]).get(SKILL_FILE):
                    return rules
        return None

    def ignores(self, paths: Sequence[str]) -> dict[str, bool]:
        """For each path that a rule matches, whether the rule ignores it or, with `!`, takes it back."""
        asked = {f"./{self._prefix}{path}": path for path in paths}
        fields = self._git("check-ignore", "--no-index", "--verbose", "--stdin", "-z", given="\0".join(asked))
        matches = zip(fields[2::4], fields[3::4], strict=True)
        return {asked[path]: not pattern.startswith("!") for pattern, path in matches}

    @cached_property
    def tracked(self) -> frozenset[str]:
        """The files that git tracks, and the folders above them."""
        if not self.in_repository:
            return frozenset()
        found: set[str] = set()
        for name in self._git("--literal-pathspecs", "ls-files", "-z", "--", self._prefix or "."):
            path = name.removeprefix(self._prefix)
            while path and path not in found:
                found.add(path)
                path = path.rpartition("/")[0]
        return frozenset(found)

    @cached_property
    def _prefix(self) -> str:
        return "".join(f"{part}/" for part in self.folder.relative_to(self.top).parts)

    def _git(self, *arguments: str, given: str = "") -> list[str]:
        with self._repository_options() as options:
            done = run_git(self.top, *options, *arguments, given=given, success=(0, 1))
        return os.fsdecode(done).split("\0")[:-1]

    @contextmanager
    def _repository_options(self) -> Iterator[list[str]]:
        if self.in_repository:
            yield []
            return
        with tempfile.TemporaryDirectory(prefix="skillgrow-git-") as empty:
            for name in ("objects", "refs"):
                Path(empty, name).mkdir()
            Path(empty, "HEAD").write_bytes(b"ref: refs/heads/main\n")
            yield ["--git-dir", empty, "--work-tree", "."]


def run_git(folder: Path, *arguments: str, given: str = "", success: Sequence[int] = (0,)) -> bytes:
    """Git's output. Inside a git hook, GIT_DIR and its kind name another repository, so they are dropped."""
    env = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith("GIT_CONFIG")
    }
    command = ["git", "-c", "core.fsmonitor=", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, env=env, input=os.fsencode(given), capture_output=True)
    except FileNotFoundError as error:
        raise HarnessError("git is not on PATH.", hint="Install git.") from error
    if done.returncode not in success:
        raise HarnessError(
            f"git failed: {os.fsdecode(done.stderr).strip()}",
            file=folder,
            hint="Run `git status` in that folder to see what is wrong.",
        )
    return done.stdout
