import json

import jsonschema
import pytest

from tests.core.kit import append, make_project
from tools.make_schemas import FOLDER, schemas


def published(name):
    return json.loads((FOLDER / f"{name}.schema.json").read_text(encoding="utf-8"))


def test_the_published_schemas_are_those_of_the_records():
    on_disk = {file.name: file.read_text(encoding="utf-8") for file in FOLDER.iterdir()}
    assert on_disk == schemas(), "Run `python -m tools.make_schemas`."


def test_what_evolve_prints_fits_its_schema(cli, tmp_path):
    make_project(tmp_path)
    report = cli("evolve", "words", "--json").json
    jsonschema.validate(report, published("report"))
    jsonschema.validate(report["diagnoses"][0], published("diagnosis"))


def test_the_patch_schema_tells_good_from_bad():
    jsonschema.validate(append("text"), published("patch"))
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"reason": "", "edits": [{"op": "append", "path": "x"}]}, published("patch"))
