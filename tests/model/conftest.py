import pytest

from tests.model_server import ModelServer


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture
def make_skill(tmp_path):
    def make(name="greet", body="Greet in French.", description="Greets people.", files=None):
        folder = tmp_path / "skills" / name
        text = f"---\nname: {name}\ndescription: {description}\n---\n{body}\n"
        for path, content in ({"SKILL.md": text} | (files or {})).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(content, encoding="utf-8")
        return folder

    return make
