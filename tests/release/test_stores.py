"""Whatever a released SkillGrow stored still opens, whole. Never rewrite the files in tests/stores/."""

import json
import tarfile

import pytest

from skillgrow.store.database import MIGRATIONS
from tools.make_store import FOLDER, contents

FORMATS = range(1, len(MIGRATIONS) + 1)


@pytest.fixture(params=FORMATS)
def recorded(request, tmp_path):
    with tarfile.open(FOLDER / f"format-{request.param}.tar.gz") as archive:
        archive.extractall(tmp_path, filter="fully_trusted")
    return json.loads((FOLDER / f"format-{request.param}.json").read_bytes())


def only_the_keys_of(old, new):
    """A later release may add fields."""
    if isinstance(old, dict):
        return {key: only_the_keys_of(value, new[key]) for key, value in old.items()}
    if isinstance(old, list):
        return [only_the_keys_of(*pair) for pair in zip(old, new, strict=True)]
    return new


def test_everything_is_still_there(recorded, tmp_path):
    assert only_the_keys_of(recorded, contents(tmp_path)) == recorded


def test_its_versions_can_still_be_applied_and_rolled_back(recorded, cli, tmp_path):
    file = tmp_path / "skills" / "words" / "SKILL.md"
    assert {"subject": "store", "level": "ok"}.items() <= cli("doctor", "--json").json["findings"][2].items()
    assert cli("apply", "words", "--json").json["version"] == "v5"
    assert file.read_bytes().decode() == recorded["files"]["v5"]["SKILL.md"][2]
    assert cli("rollback", "words", "v1").code == 0
    assert file.read_bytes().decode() == recorded["files"]["v1"]["SKILL.md"][2]
