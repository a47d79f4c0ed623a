"""A skill as it stands at a commit of the user's own git repository, which is only ever read."""

from pathlib import Path
from typing import Literal

import git

from skillgrow.errors import InputError
from skillgrow.skill.tree import Entry, Tree, is_env_file


def committed_tree(folder: Path, reference: str) -> Tree | None:
    """None if the skill did not exist at that commit."""
    try:
        repository = git.Repo(folder, search_parent_directories=True)
    except git.InvalidGitRepositoryError as error:
        raise InputError(
            "this is not in a git repository.",
            file=folder,
            hint="Name a version, such as v1, in place of git:REF.",
        ) from error
    with repository:
        commit = _commit(repository, reference)
        prefix = folder.relative_to(Path(repository.working_dir).resolve()).as_posix()
        try:
            top = commit.tree if prefix == "." else commit.tree / prefix
        except KeyError:
            return None
        if not isinstance(top, git.Tree):
            return None
        entries = _entries(top, "")
    return Tree(entries).without(*filter(is_env_file, entries))


def _commit(repository: git.Repo, reference: str) -> git.Commit:
    for spelling in (reference, f"origin/{reference}"):
        try:
            return repository.commit(spelling)
        except (git.BadName, git.BadObject, ValueError, IndexError):
            continue
    raise InputError(
        f'git knows no commit "{reference}".', hint="Fetch it first; a CI checkout is often one commit deep."
    )


def _entries(tree: git.Tree, inside: str) -> dict[str, Entry]:
    entries = {}
    for blob in tree.blobs:
        kind: Literal["link", "file"] = "link" if blob.mode == blob.link_mode else "file"
        entries[inside + blob.name] = Entry(kind, blob.mode & 0o777 or 0o777, blob.data_stream.read())
    for folder in tree.trees:
        entries |= {inside + folder.name: Entry("folder", 0o755)} | _entries(
            folder, f"{inside}{folder.name}/"
        )
    return entries
