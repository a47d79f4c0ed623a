import pytest

from skillgrow.files.bundled import BUNDLED
from skillgrow.scenarios.ascend_profile.rules import load_rules


@pytest.fixture(scope="session")
def rules():
    return load_rules(BUNDLED / "skills" / "ascend-profile")


@pytest.fixture
def write(tmp_path):
    def write(name, text="", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode(encoding))
        return path

    return write
