import errno
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from skillgrow.errors import InputError
from skillgrow.project.project import Project
from skillgrow.store import database, swap
from tests.core.kit import HEADER, evolve_words, files_of, make_project

REPOSITORY = Path(__file__).parents[2]


@pytest.fixture
def skill(tmp_path, cli):
    """An awkward skill folder, with v2 pending."""
    folder = make_project(tmp_path)
    (folder / "empty" / "nested").mkdir(parents=True)
    (folder / "empty").chmod(0o700)
    (folder / "run.sh").write_bytes(b"#!/bin/sh\r\n\xff\x00")
    (folder / "run.sh").chmod(0o750)
    (folder / "秘密 file.log").write_text("x")
    (folder / "秘密 file.log").chmod(0o400)
    (folder / "link").symlink_to("run.sh")
    (folder / ".gitignore").write_text("*.log\n")
    (folder / ".gitattributes").write_text("* text eol=lf\n")
    (folder / ".git").mkdir()
    (folder / ".git" / "HEAD").write_text("theirs")
    folder.chmod(0o750)
    assert cli("evolve", "words", "--json").json["version"] == "v2"
    return folder


def states(cli):
    return [version["state"] for version in cli("history", "words", "--json").json["versions"]]


def test_rollback_restores_every_byte_and_mode_and_can_be_undone(cli, skill):
    original = files_of(skill)
    assert cli("apply", "words").code == 0
    applied = files_of(skill)
    assert {path for path in applied if applied[path] != original[path]} == {"SKILL.md"}
    assert cli("rollback", "words").code == 0
    assert (files_of(skill), states(cli)) == (original, ["live", "past"])
    assert cli("rollback", "words").code == 0
    assert (files_of(skill), states(cli)) == (applied, ["past", "live"])


def test_a_hand_edit_is_kept_and_makes_the_pending_version_stale(cli, skill):
    (skill / "SKILL.md").write_text(HEADER + "mine\n")
    refused = cli("apply", "words")
    assert refused.code == 2 and "older baseline" in refused.err
    assert states(cli) == ["past", "stale", "live"]
    cli("rollback", "words")
    assert (skill / "SKILL.md").read_text() == HEADER
    cli("rollback", "words")
    assert (skill / "SKILL.md").read_text() == HEADER + "mine\n"


def test_an_edit_saved_during_the_swap_is_not_lost(cli, skill, monkeypatch):
    def save_first(*arguments):
        (skill / "SKILL.md").write_text(HEADER + "just in time\n")
        return swap.swap(*arguments)

    monkeypatch.setattr("skillgrow.store.folder.swap", save_first)
    refused = cli("apply", "words")
    assert refused.code == 2 and "edited just now" in refused.err
    assert "+just in time" in cli("diff", "words", "v1", "v3").out


def test_a_rejected_version_cannot_become_live(cli, skill):
    assert cli("reject", "words", "v2", "--note", "too wordy").code == 0
    assert cli("apply", "words", "v2").code == cli("rollback", "words", "v2").code == 2
    assert cli("history", "words", "--json").json["events"][-1]["note"] == "too wordy"
    assert cli("evolve", "words", "--json").json["verdict"] == "no_change"


def test_a_full_disk_leaves_the_old_skill(cli, skill, monkeypatch):
    original = files_of(skill)

    def fill_up(path, data):
        path.write_bytes(data[:9])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr(swap, "_write", fill_up)
        failed = cli("apply", "words")
    assert failed.code == 3 and "disk space" in failed.err
    assert files_of(skill) == original and list(skill.parent.iterdir()) == [skill]
    assert cli("apply", "words").code == 0


def test_the_repository_is_one_that_git_accepts(cli, skill, tmp_path):
    repository = tmp_path / ".skillgrow" / "versions.git"
    subprocess.run(["git", "--git-dir", repository, "fsck", "--full"], check=True, capture_output=True)
    subprocess.run(["git", "--git-dir", repository, "gc", "--quiet", "--prune=now"], check=True)
    assert cli("apply", "words").code == 0


def test_doctor_finds_a_damaged_snapshot(cli, skill, tmp_path):
    assert cli("doctor").code == 0
    commit = cli("history", "words", "--json").json["versions"][1]["snapshot"]
    (tmp_path / ".skillgrow/versions.git/objects" / commit[:2] / commit[2:]).unlink()
    examined = cli("doctor")
    assert examined.code == 1 and "words v2" in examined.out
    assert cli("apply", "words").code == 3


def test_gc_clears_workspaces_and_keeps_versions(cli, skill, tmp_path):
    (tmp_path / "workspaces" / "notes.txt").write_text("mine")
    assert cli("gc", "--json").json["freed_bytes"] > 0
    assert [path.name for path in (tmp_path / "workspaces").iterdir()] == ["notes.txt"]
    assert cli("show", "latest").code == cli("apply", "words").code == cli("doctor").code == 0


def test_commands_at_once_are_safe(tmp_path):
    folder = make_project(tmp_path)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: evolve_words(tmp_path, deterministic=True), range(4)))
        assert {result.report.version for result in results} == {"v2"}

        def apply(_):
            with Project(tmp_path) as project:
                try:
                    return project.skill("words").live.apply("v2").version
                except InputError:
                    return None

        assert [version for version in pool.map(apply, range(4)) if version] == ["v2"]
    assert "gamma" in (folder / "SKILL.md").read_text()


def test_a_newer_format_is_refused_untouched(cli, skill, tmp_path):
    path = tmp_path / ".skillgrow" / "store.sqlite"
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA user_version = 99")
    connection.close()
    before, refused = path.read_bytes(), cli("history", "words")
    assert refused.code == 2 and "format 99" in refused.err and "Upgrade" in refused.err
    assert path.read_bytes() == before


def test_a_migration_runs_whole_or_not_at_all(cli, skill, monkeypatch):
    released = list(database.MIGRATIONS)
    monkeypatch.setattr(
        database, "MIGRATIONS", [*released, "ALTER TABLE runs ADD x; ALTER TABLE nowhere ADD y"]
    )
    assert cli("history", "words").code == 3
    monkeypatch.setattr(database, "MIGRATIONS", [*released, "ALTER TABLE runs ADD x"])
    assert states(cli) == ["live", "pending"]


@pytest.mark.skipif(sys.platform == "win32", reason="the kills need fork")
@pytest.mark.parametrize("benchmark", ["faults", "kills"])
def test_kills_at_seeded_points_do_no_damage(benchmark):
    command = [sys.executable, "-m", f"benchmarks.{benchmark}", "--points", "7"]
    done = subprocess.run(command, cwd=REPOSITORY, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "7 kills, 0 with damage" in done.stdout
