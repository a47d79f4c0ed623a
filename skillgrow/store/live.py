"""Decisions on a skill's versions. Apply and rollback are the only code that changes a user's skill."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock

from skillgrow.errors import InputError
from skillgrow.records import Event, Verdict, Version
from skillgrow.skill import SKILL_FILE, Scope, Tree
from skillgrow.store.folder import SkillFolder
from skillgrow.store.versions import Versions, new_event
from skillgrow.wording import phrase


class AlreadyDoneError(InputError):
    """The version is already as the command would leave it, as after a double click."""

    def __init__(self, cause: str, skill: str, version: Version) -> None:
        super().__init__(cause, file=skill, hint=phrase("There is nothing to do."))
        self.version = version


class LiveSkill:
    def __init__(self, versions: Versions, folder: SkillFolder, lock: FileLock) -> None:
        self.versions, self._folder, self._lock = versions, folder, lock
        self._skill = versions.skill

    def sync(self) -> Version:
        """The version that is on disk now. Hand edits become a version of their own."""
        with self._current() as live:
            return live

    def scope(self) -> Scope:
        return self._folder.scope()

    def tree(self, version: Version) -> Tree:
        """A version's files, without any that are ignored today."""
        return self.scope().select(self.versions.tree(version))

    def recover(self) -> None:
        with self._lock:
            self._folder.recover()

    def propose(self, tree: Tree, parent: Version, summary: str, run: str, verdict: Verdict) -> Version:
        with self._lock:
            for version in self.versions.all():
                same = (version.digest, version.parent) == (tree.digest, parent.version)
                if same and (version.run == run or version.state in ("pending", "stale")):
                    return self.versions.reconsider(version, run, verdict)
            return self.versions.add(tree, parent, summary, run=run, verdict=verdict)

    def reconsider(self, tree: Tree, parent: Version, run: str, verdict: Verdict) -> list[Version]:
        """Give a run's verdict to the versions of this tree that are not live, and return them.

        A gain holds only over the same parent. A rejection withdraws the tree whatever it was made from.
        """
        with self._lock:
            return [
                self.versions.reconsider(version, run, verdict)
                for version in self.versions.all()
                if version.digest == tree.digest and version.run and not version.live
                if version.parent == parent.version or verdict == "rejected"
            ]

    def apply(
        self, name: str | None = None, *, note: str = "", share: bool = False, actor: str = ""
    ) -> Version:
        with self._current() as live:
            version = self.versions.get(name) if name else self._next_to_apply(live)
            self._check_applicable(version, live)
            return self._switch(new_event("applied", version.version, note, share, actor))

    def reject(self, name: str, *, note: str = "", share: bool = False, actor: str = "") -> Version:
        with self._current():
            version = self.versions.get(name)
            if version.state == "rejected":
                cause = phrase("{version} is already rejected.", version=version.version)
                raise AlreadyDoneError(cause, self._skill, version)
            if version.live:
                raise self._refusal(
                    phrase("{version} is live.", version=version.version),
                    phrase("Run `skillgrow rollback {skill}` first.", skill=self._skill),
                )
            self.versions.log(new_event("rejected", version.version, note, share, actor))
            return self.versions.get(name)

    def restore(self, name: str, *, note: str = "", actor: str = "") -> Version:
        """Undo a person's rejection."""
        with self._current():
            version = self.versions.get(name)
            if version.state != "rejected":
                cause = phrase("{version} is not rejected.", version=version.version)
                raise AlreadyDoneError(cause, self._skill, version)
            self.versions.log(new_event("restored", version.version, note, actor=actor))
            return self.versions.get(name)

    def rollback(self, name: str | None = None, *, note: str = "", actor: str = "") -> Version:
        with self._current() as live:
            version = self.versions.get(name) if name else self._previous(live)
            if version.live:
                raise self._already_live(version)
            if version.state != "past":
                raise self._refusal(
                    phrase("{version} is not an earlier live version.", version=version.version),
                    phrase("`skillgrow history {skill}` lists the past ones.", skill=self._skill),
                )
            return self._switch(new_event("rolled_back", version.version, note, actor=actor))

    @contextmanager
    def _current(self) -> Iterator[Version]:
        with self._lock:
            self._folder.recover()
            yield self._folder.record()

    def _switch(self, event: Event) -> Version:
        self._folder.switch(event)
        return self.versions.get(event.version)

    def _check_applicable(self, version: Version, live: Version) -> None:
        names = {"version": version.version, "live": live.version, "skill": self._skill}
        if version.live:
            raise self._already_live(version)
        if version.state == "rejected":
            raise self._refusal(
                phrase("{version} was rejected.", version=version.version),
                phrase("`skillgrow reject {skill} {version} --undo` takes that back.", **names),
            )
        if version.parent != live.version and version.state == "past":
            raise self._refusal(
                phrase("{version} was not made from the live version, {live}.", **names),
                phrase("To go back to it, run `skillgrow rollback {skill} {version}`.", **names),
            )
        if version.parent != live.version:
            cause = phrase(
                "{version} was made from {parent}, an older baseline. The live skill is now {live}, "
                "and applying {version} would undo that change.",
                parent=version.parent,
                **names,
            )
            raise self._refusal(cause, self._evolve_hint)
        if version.run:
            self._check_nothing_added_is_ignored(version, live)

    def _check_nothing_added_is_ignored(self, version: Version, live: Version) -> None:
        tree = self.versions.tree(version)
        added = tree.files.keys() - self.versions.tree(live).files.keys()
        if added and (ignored := added - self.scope().select(tree).files.keys()):
            raise self._refusal(
                phrase(
                    "{version} adds {path}, which git ignores, and ignored files are never changed.",
                    version=version.version,
                    path=min(ignored),
                ),
                phrase(
                    "Add the line `!{path}` to the skill's .gitignore, then evolve again.", path=min(ignored)
                ),
            )

    def _next_to_apply(self, live: Version) -> Version:
        made = [version for version in reversed(self.versions.all()) if version.run]
        on_live = [v for v in made if v.parent == live.version and v.state in ("pending", "past")]
        standing = [version for version in on_live if version.verdict != "rejected"]
        if standing:
            return min(standing, key=lambda version: version.state != "pending")
        if on_live:
            names = {"version": on_live[0].version, "run": on_live[0].run, "skill": self._skill}
            raise self._refusal(
                phrase("a later run rejected {version}.", **names),
                phrase(
                    "`skillgrow show {run}` says why. `skillgrow apply {skill} {version}` applies it anyway.",
                    **names,
                ),
            )
        if self.versions.events()[-1].action == "applied":
            raise self._already_live(live)
        if stale := [version for version in made if version.state == "stale"]:
            return stale[0]
        raise self._refusal(phrase("there is no pending version to apply."), self._evolve_hint)

    def _previous(self, live: Version) -> Version:
        """The latest version that was live before, passing over any from which SKILL.md was deleted."""
        for version in map(self.versions.get, self.versions.earlier()):
            if SKILL_FILE in self.versions.tree(version).entries:
                return version
        raise self._refusal(
            phrase("no version was live before {live}.", live=live.version),
            phrase("There is nothing to undo."),
        )

    @property
    def _evolve_hint(self) -> str:
        return phrase("Run `skillgrow evolve {skill}` to make one from the live skill.", skill=self._skill)

    def _already_live(self, version: Version) -> AlreadyDoneError:
        cause = phrase("{version} is already live.", version=version.version)
        return AlreadyDoneError(cause, self._skill, version)

    def _refusal(self, cause: str, hint: str) -> InputError:
        return InputError(cause, file=self._skill, hint=hint)
