import io
import json
from dataclasses import dataclass

import pytest

from skillgrow.cli import main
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


@dataclass
class Done:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """The real entry point, in this process, which saves a second of imports for each command."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as ended:
            main(arguments)
        return Done(ended.value.code, *capsys.readouterr())

    return run
