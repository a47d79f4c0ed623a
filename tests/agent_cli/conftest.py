import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may see the login of whoever runs it."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    for name in ("CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def make_skill(tmp_path):
    def make(name, body, folder=None):
        folder = folder or tmp_path / "versions" / name
        (folder / "evals").mkdir(parents=True)
        (folder / "evals/evals.json").write_text("{}")
        (folder / "SKILL.md").write_text(f"---\nname: {name}\ndescription: Does {name} work.\n---\n{body}\n")
        return folder

    return make
