"""A skill's folder holds more than the skill."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from skillgrow.errors import InputError
from skillgrow.project.project import Project
from skillgrow.skill import Scope, Tree
from skillgrow.store import swap
from skillgrow.store.live import AlreadyDoneError
from skillgrow.store.versions import new_event
from skillgrow.store.workspaces import Workspaces
from tests.core.kit import HEADER, append, evolve_words, files_of, make_project, make_skill, word_of

SECRET = "q7Lm2ZpX9vTb4NcR8wYd1HsK"
as_root = pytest.mark.skipif(sys.platform == "win32" or os.geteuid() != 0, reason="only root can set owners")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def git(folder, *arguments):
    return subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True).stdout


def versioned(folder):
    return set(Scope(folder).read().tree.files) - {"SKILL.md"}


def stored(root):
    return git(root, "--git-dir", ".skillgrow/versions.git", "cat-file", "--batch", "--batch-all-objects")


@pytest.fixture
def skill(tmp_path):
    return make_project(tmp_path)


@pytest.fixture
def live(skill, tmp_path):
    with Project(tmp_path) as project:
        yield project.skill("words").live


def propose(live, files, verdict="accepted"):
    parent = live.sync()
    tree = live.tree(parent)
    for name, data in files.items():
        tree = tree.with_file(name, data)
    return live.propose(tree, parent, "A patch", "run", verdict)


def test_git_decides_what_belongs(tmp_path, monkeypatch):
    folder = make_skill(tmp_path)
    names = ["a.tmp", "forced.tmp", "own.txt", "out/x", "kept.log", "a.log", ":odd*", ".env", ".env.example"]
    write(folder, dict.fromkeys([*names, "node_modules/x"], "x") | {".gitignore": "out/\n!kept.log\n"})
    git(tmp_path, "init", "-q")
    write(tmp_path, {".gitignore": "*.tmp\n", ".git/info/exclude": "own.txt\n"})
    git(folder, "add", "-f", "forced.tmp", ".env")
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    assert versioned(folder) == {".gitignore", "forced.tmp", "kept.log", ":odd*", ".env.example"}


@pytest.mark.parametrize("around", ["no repository", "a damaged one", "one that ignores the skill"])
def test_the_skills_own_rules_hold_wherever_it_is(tmp_path, around):
    folder = make_skill(tmp_path)
    write(folder, {".gitignore": "out/\n", "out/x": "", "notes.md": "", ".venv/x": ""})
    if around == "a damaged one":
        write(tmp_path, {".git/HEAD": "?"})
    elif around != "no repository":
        git(tmp_path, "init", "-q")
        write(tmp_path, {".gitignore": "skills/\n"})
    assert versioned(folder) == {".gitignore", "notes.md"}


def test_a_folder_past_the_limit_names_what_is_large(skill):
    (skill / "models").mkdir()
    with (skill / "models" / "big.bin").open("wb") as file:
        file.truncate(300 << 20)
    with pytest.raises(InputError, match="models takes 300 MB"):
        versioned(skill)
    write(skill, {".gitignore": "models\n"})
    assert versioned(skill) == {".gitignore"}


def test_a_large_file_is_read_back(live, skill):
    data = os.urandom(1 << 20) * 20
    (skill / "weights.bin").write_bytes(data)
    assert live.tree(live.sync()).entries["weights.bin"].data == data


def test_a_candidate_uses_ignored_files_and_cannot_spoil_small_ones(skill, tmp_path):
    own = {".env": f"KEY={SECRET}", "state/count": "", "debug.log": "", ".venv/answer": "yes"}
    write(skill, own | {".gitignore": "state/\n"})

    def runner(folder, task):
        assert SECRET in (folder / ".env").read_text()
        for name in ("state/count", "debug.log"):
            (folder / name).write_text((folder / name).read_text() + ".")
        return (
            (folder / ".venv/answer").read_text()
            if word_of(task) in (folder / "SKILL.md").read_text()
            else ""
        )

    before = files_of(skill)
    assert evolve_words(tmp_path, runner=runner, deterministic=True).verdict == "accepted"
    assert files_of(skill) == before and SECRET.encode() not in stored(tmp_path)
    assert {path.name for path in (tmp_path / "workspaces").rglob("*")}.isdisjoint({".env", "count", ".venv"})


@pytest.mark.integration
@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
def test_a_real_sandbox_shows_ignored_files_read_only(cli, skill, tmp_path):
    script = 'cd "$SKILLGROW_SKILL"; echo no > .venv/answer; . ./.env; cat ".venv/$NAME"'
    write(skill, {".env": "NAME=answer", ".venv/answer": "yes", "main.sh": script})
    settings = 'runner = { command = ["sh", "{skill}/main.sh"] }\nsandbox = { type = "bubblewrap" }\n'
    write(tmp_path, {"skillgrow.toml": f"[skills.words]\n{settings}"})
    assert cli("replay", "words", "--json").json["score"] == 1


def test_the_key_follows_what_a_candidate_can_read(skill, tmp_path):
    write(skill, {".gitignore": "local/\nlogs/\n"})
    write(tmp_path, {"tools/main.py": "1"})
    (skill / "tools").symlink_to(tmp_path / "tools")
    tree = Scope(skill).read().tree

    def key_after(files):
        write(skill, files)
        return Workspaces(tmp_path / "run", skill).key(tree)

    changes = [
        {},
        {"tools/main.py": "22"},
        {".env": "A=1"},
        {".env": "A=2"},
        {"local/x": ""},
        {".venv/a/b": ""},
    ]
    keys = [key_after(files) for files in changes]
    assert len(set(keys)) == len(keys)
    noise = ["run.log", "logs/today.txt", "tools/main.log", "tools/__pycache__/a", ".venv/a/__pycache__/b"]
    assert key_after(dict.fromkeys(noise, "x")) == keys[-1]


def test_neither_cases_nor_ignored_files_reach_the_wrong_reader(skill, tmp_path):
    write(skill, {".gitignore": "data/\n", "data/table": "", "data/cases/truth": ""})
    workspaces, tree = Workspaces(tmp_path / "run", skill, ["data/cases"]), Scope(skill).read().tree
    assert [path.name for path in (workspaces.place(tree) / "data").iterdir()] == ["table"]
    assert not (workspaces.place_for_reading(tree) / "data").exists()


def test_only_what_differs_is_touched(live, skill):
    write(skill, {"scripts/run.py": "x"})
    propose(live, {"SKILL.md": b"new"})
    untouched = [skill, skill / "scripts", skill / "scripts/run.py"]
    before = [path.stat().st_ino for path in untouched]
    live.apply()
    assert [path.stat().st_ino for path in untouched] == before


@as_root
@pytest.mark.parametrize("may_give_away", [True, False])
def test_owners_are_kept(live, skill, monkeypatch, may_give_away):
    for path in (skill, skill / "SKILL.md"):
        os.chown(path, 4321, 4322)
    propose(live, {"SKILL.md": b"new", "references/new.md": b""})
    if not may_give_away:
        monkeypatch.setattr(swap, "_set_owner", lambda path, like: False)
    live.apply()
    paths = [skill, *skill.rglob("*")] if may_give_away else [skill / "SKILL.md"]
    assert {(path.stat().st_uid, path.stat().st_gid) for path in paths} == {(4321, 4322)}
    assert (skill / "SKILL.md").read_bytes() == b"new"


def test_files_stay_ignored_when_a_rollback_takes_their_rule_away(live, skill, tmp_path):
    live.sync()
    write(skill, {".gitignore": "private/\n", "private/key": SECRET})
    assert [live.rollback().version, live.sync().version, live.rollback().version] == ["v1", "v1", "v2"]
    assert (skill / "private/key").read_text() == SECRET and SECRET.encode() not in stored(tmp_path)


def test_a_rollback_brings_back_a_file_that_only_newer_rules_ignore(live, skill):
    write(skill, {"table.csv": "1"})
    live.sync()
    (skill / "table.csv").unlink()
    write(skill, {".gitignore": "*.csv\n"})
    live.rollback()
    assert versioned(skill) == {"table.csv"}


def test_a_patch_never_replaces_an_ignored_file(live, skill):
    write(skill, {".gitignore": "mine.md\n", "mine.md": "mine"})
    propose(live, {"mine.md": b"theirs"})
    with pytest.raises(InputError, match=r"mine\.md, which git ignores"):
        live.apply()


def test_a_folder_of_ignored_files_in_the_way_undoes_the_rollback(live, skill):
    write(skill, {"out": "a file"})
    live.sync()
    (skill / "out").unlink()
    write(skill, {"SKILL.md": HEADER + "more", "out/a.log": "mine"})
    before = files_of(skill)
    with pytest.raises(IsADirectoryError):
        live.rollback()
    assert (files_of(skill), live.sync().version) == (before, "v2")


@pytest.mark.parametrize("delete", [shutil.rmtree, lambda folder: (folder / "SKILL.md").unlink()])
def test_a_deleted_skill_comes_back(cli, live, skill, delete):
    write(skill, {"scripts/run.py": "x"})
    propose(live, {"SKILL.md": HEADER.encode() + b"alpha"})
    live.apply()
    before = files_of(skill)
    delete(skill)
    assert "skillgrow rollback words" in cli("replay", "words").err
    assert cli("doctor").out.endswith("Next: skillgrow rollback words\n")
    assert len(cli("history", "words", "--json").json["versions"]) == 3
    assert cli("rollback", "words").code == 0 and files_of(skill) == before
    assert cli("rollback", "words", "--json").json["version"] == "v1"


def test_a_rejection_can_be_undone_and_a_repeat_is_recognised(cli, live):
    propose(live, {"SKILL.md": b"new"})
    for action in (live.reject, live.restore, live.apply):
        done = action("v2")
        with pytest.raises(AlreadyDoneError) as repeated:
            action("v2")
        assert repeated.value.version == done
    with pytest.raises(AlreadyDoneError):
        live.apply()
    live.rollback()
    cli("reject", "words", "v2")
    assert cli("reject", "words", "v2", "--undo", "--json").json["state"] == "past"


def test_a_later_rejection_withdraws_a_version_unless_it_is_named(live):
    version = propose(live, {"SKILL.md": b"new"})
    live.reconsider(live.tree(version), live.sync(), "later", "rejected")
    with pytest.raises(InputError, match="a later run rejected v2"):
        live.apply()
    assert live.apply("v2").verdict == "rejected"


def test_a_summary_keeps_its_phrase(live, skill):
    live.sync()
    write(skill, {"notes.md": ""})
    assert live.sync().summary.values == {"files": "notes.md"}


def test_gc_leaves_what_the_user_put_in_workspaces(cli, skill, tmp_path):
    run = evolve_words(tmp_path, deterministic=True, proposer=lambda *_: [append("alpha")]).report.run
    theirs = ["20250115-101010-abcd/0123456789ab/x", f"{run}/notes.md", f"{run}/v2/words/SKILL.md"]
    write(tmp_path / "workspaces", dict.fromkeys(theirs, "mine"))
    cli("gc")
    assert set(Tree.read(tmp_path / "workspaces").files) == set(theirs)


@pytest.fixture
def stored_whole(live, skill):
    """Versions as format 1 made them, with v2 pending."""
    write(skill, {".env": f"KEY={SECRET}", "node_modules/a/b": "x", "logs/a.log": "1"})
    first = live.versions.add(Tree.read(skill), None, "First")
    patched = Tree.read(skill).with_file("SKILL.md", HEADER.encode() + b"alpha")
    live.versions.add(patched, first, "Second", run="run", verdict="accepted")


def test_ignored_files_in_old_versions_are_passed_over(live, skill, stored_whole):
    write(skill, {".env": "KEY=newer"})
    shutil.rmtree(skill / "node_modules")
    assert [live.apply().version, live.rollback().version, live.sync().version] == ["v2", "v1", "v1"]
    assert (skill / ".env").read_text() == "KEY=newer" and not (skill / "node_modules").exists()


def test_a_folder_exchange_that_format_1_left_half_done_is_finished(cli, live, skill, tmp_path):
    event = new_event("applied", propose(live, {"SKILL.md": HEADER.encode() + b"alpha"}).version)
    with closing(sqlite3.connect(tmp_path / ".skillgrow/store.sqlite")) as connection, connection:
        connection.execute("INSERT INTO swaps VALUES ('words', ?)", [event.model_dump_json()])
    write(skill, {".env": "mine"})
    shutil.move(skill, skill.with_name(".words.skillgrow-swap") / "old")
    assert cli("history", "words", "--json").json["versions"][1]["live"]
    assert list(skill.parent.iterdir()) == [skill] and (skill / ".env").read_text() == "mine"


@pytest.mark.parametrize("packed", [False, True])
def test_doctor_names_a_stored_secret_and_gc_purges_it(cli, skill, stored_whole, tmp_path, packed):
    if packed:
        git(tmp_path, "--git-dir", ".skillgrow/versions.git", "gc", "-q")
    said = cli("doctor").out
    assert "words v1, v2: .env." in said and said.endswith("Next: skillgrow gc --purge\n")
    purged = cli("gc", "--purge", "--json").json["purged"]
    assert purged == {"words": [".env", "logs/a.log", "node_modules/a/b"]}
    assert SECRET.encode() not in stored(tmp_path) and SECRET in (skill / ".env").read_text()
    assert cli("apply", "words").code == 0 and "secret" not in cli("doctor").out


def test_doctor_ends_with_the_next_step(cli, tmp_path, no_agents):
    def step():
        return cli("doctor", "--json").json["next"]

    assert step() == "skillgrow init . --skill PATH"
    make_skill(tmp_path)
    (tmp_path / "skillgrow.toml").touch()
    assert step() == "skillgrow cases suggest words --model NAME --base-url URL"
    make_project(tmp_path)
    assert step() == "skillgrow evolve words"
    run = cli("evolve", "words", "--json").json["run"]
    assert step() == f"skillgrow show {run}"
