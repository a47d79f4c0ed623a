"""The release makes a project. Then it and today's code each take the same tour of a copy of that project."""

import json
import shutil
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from urllib.parse import parse_qsl

import pytest

from tests.model_server import ModelServer
from tests.release.pages import blocks
from tests.release.test_surface import surface
from tools import released

pytestmark = pytest.mark.integration

HERE = Path(__file__).parent
SURFACE = released.FOLDER / "tests" / "release" / "surface.txt"
PROFILES = "replay_cases/ascend-profile/profiles"
PDF = "replay_cases/financial-pdf/en-alderwick-2024.pdf"

# These only read what the release stored, so every value must be the same.
READING = [
    *(f"history {skill}" for skill in ("words", "noisy", "report", "ascend-profile")),
    "show latest",
    "diff words v1 v3",
    "diff words v2 v5",
    "traces list report",
]
# These measure or change something, in this order. The fields must be there, with values of the same type.
WORKING = [
    "doctor",
    "doctor words",
    "lint report",
    "replay words",
    "replay words --version v5 --against v1",
    "replay words --version v1 --against v2",
    "replay noisy --version v2 --against v1",
    "diagnose words",
    "diagnose report",
    "diagnose report runs",
    "apply words",
    "evolve words --dry-run",
    "evolve words",
    "reject words v6 --note Later",
    "rollback words",
    "evolve noisy --dry-run",
    "evolve noisy --seed 1",
    "show no-such-run",
    "traces show runs/north.jsonl",
    "traces show runs/north.jsonl --step 1",
    "traces import report runs later --outcome failed",
    "traces draft report",
    "traces confirm report DRAFT --contains North",
    "run chat Hello --model scripted --base-url URL",
    "doctor chat --model scripted --base-url URL",
    "workflow check skills/incident incident",
    "apply ascend-profile",
    "replay ascend-profile",
    "diagnose perf-deepdive",
    "replay perf-deepdive",
    "replay financial-pdf",
    "replay operator-tuning",
    f"operator ranks {PROFILES}/slow-host-1",
    f"operator totals {PROFILES}/totals-1",
    f"operator mfu {PROFILES}/mfu-1 --chip 910B2",
    f"operator validate {PROFILES}/totals-1",
    "operator compare tiled.json wrong.json",
    "operator measure kernel kernel-tiled --check true --benchmark 'cat time' --rounds 2",
    "perf compare dive/base/pyperf.json dive/head/pyperf.json",
    "perf deepdive dive",
    f"pdf extract {PDF} --out profiles",
    "pdf check profiles/en-alderwick-2024",
    "pdf check profiles --truth replay_cases/financial-pdf",
    "init second --example ticket-triage",
    "init third --skill report",
    "gc",
]
# The release's links are followed from these. The rest are set by its drop-down lists and search boxes.
ADDRESSES = [
    *(f"skill=words&page={page}" for page in ("skills", "review", "cases", "traces", "runs", "versions")),
    *(f"skill=report&page={page}" for page in ("review", "cases&tab=drafts", "traces")),
    *(f"skill=words&page=cases&{choice}" for choice in ("old=v1&new=v2", "split=holdout", "show=fixed")),
    "skill=words&page=cases&find=c12",
    "skill=words&page=cases&case=typo",
    "skill=words&page=versions&old=v1&new=v3",
    "skill=words&page=review&lang=zh",
    "skill=report&page=traces&find=north",
    "skill=report&page=traces&outcome=passed",
    "skill=noisy&page=review",
    "skill=ascend-profile&page=review",
]


def run(python, script, *arguments, cwd):
    command = [python, "-P", HERE / script, *arguments]
    done = subprocess.run(command, cwd=cwd, env=released.with_bytecode(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture(scope="module")
def old_python():
    if not released.in_history():
        pytest.skip(f"commit {released.COMMIT} is not in this clone's history")
    return released.install()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds the project as the release `made` it, and as the `old` and the `new` code left it."""
    return tmp_path_factory.mktemp("upgrade")


@pytest.fixture(scope="module")
def tours(old_python, folder):
    project = folder / "project"

    def tour(name, python, addresses, follow_links):
        shutil.copytree(folder / "made", project, symlinks=True)
        plan = {"addresses": addresses, "follow_links": follow_links, "commands": READING + WORKING}
        (folder / "plan.json").write_text(json.dumps(plan | {"model": server.config().base_url}))
        run(python, "tour.py", folder / "plan.json", folder / f"{name}.json", cwd=project)
        project.rename(folder / name)
        return json.loads((folder / f"{name}.json").read_text())

    project.mkdir()
    run(old_python, "old_project.py", cwd=project)
    project.rename(folder / "made")
    with ModelServer(lambda request: "hello") as server:
        old = tour("old", old_python, ADDRESSES, follow_links=True)
        return old, tour("new", sys.executable, list(old["pages"]), follow_links=False)


def fields(value, path=""):
    """Each path into a JSON document, with the type of what is there. A list's items share a path."""
    yield path, "number" if type(value) in (int, float) else type(value).__name__
    if isinstance(value, dict):
        for key, member in value.items():
            yield from fields(member, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from fields(item, f"{path}[]")


def values(value, path=""):
    if isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from values(member, f"{path}.{key}")
    else:
        yield path, value


def test_its_names_commands_flags_and_settings_are_all_here(old_python):
    recorded = SURFACE.read_text().splitlines()
    assert set(recorded) - surface() == set()


def test_each_name_is_in_its_module_and_asks_for_nothing_more(old_python, tmp_path):
    old, new = (json.loads(run(python, "names.py", cwd=tmp_path)) for python in (old_python, sys.executable))
    assert old.keys() - new.keys() == set()
    assert {name: more for name in old if (more := set(new[name]) - set(old[name]))} == {}


def test_the_program_in_its_manual_runs(old_python, tmp_path):
    [(_, program)] = blocks(released.FOLDER / "docs" / "python.md", "python")
    (tmp_path / "program.py").write_text(program)
    assert "+crash: support" in run(sys.executable, tmp_path / "program.py", cwd=tmp_path)


def test_the_tour_has_every_command_that_prints_json(tours):
    lines = SURFACE.read_text().splitlines()
    commands = [" ".join(line.split()[2:-1]) for line in lines if line.endswith(" --json")]
    worked = [command for command, done in tours[0]["commands"].items() if done["code"] in (0, 1)]
    assert commands
    assert [name for name in commands if not any(each.startswith(name) for each in worked)] == []


@pytest.mark.parametrize("command", READING)
def test_what_it_stored_reads_the_same(tours, command):
    old, new = (tour["commands"][command] for tour in tours)
    assert (old["code"], new["code"]) == (0, 0), new["stderr"]
    assert set(values(old["json"])) - set(values(new["json"])) == set()


@pytest.mark.parametrize("command", WORKING)
def test_a_command_keeps_its_exit_code_and_its_fields(tours, command):
    old, new = (tour["commands"][command] for tour in tours)
    assert new["code"] == old["code"], new["stderr"]
    assert set(fields(old["json"])) - set(fields(new["json"])) == set()


def test_the_script_that_it_copied_into_a_skill_still_runs(old_python, tours, folder):
    def facts(python):
        script = [python, "skills/financial-pdf/scripts/extract.py", PDF, "--metrics"]
        printed = subprocess.run(script, cwd=folder / "made", stdout=subprocess.PIPE, check=True).stdout
        return {(fact["concept"], fact["year"], fact["amount"]) for fact in json.loads(printed)["facts"]}

    assert facts(sys.executable) >= facts(old_python) != set()


def test_its_splits_and_its_correction_hold(tours):
    def outcomes(tour):
        results = tour["commands"]["replay words"]["json"]["cases"]
        return {result["id"]: (result["split"], result["status"]) for result in results}

    old, new = map(outcomes, tours)
    assert new == old
    assert new["typo"][1] == "passed"
    assert {split for split, _ in new.values()} == {"train", "holdout"}


def test_applying_and_rolling_back_give_the_same_files(tours, folder):
    def files(root):
        return {p.relative_to(root): p.read_bytes() for p in root.rglob("*") if p.is_file()}

    for skill in ("我的 skills/words", "skills/ascend-profile"):
        assert files(folder / "new" / skill) == files(folder / "old" / skill)
    assert files(folder / "new/skills/ascend-profile") != files(folder / "made/skills/ascend-profile")


def test_each_address_still_shows_what_it_names(tours):
    old, new = (tour["pages"] for tour in tours)
    assert len(old) > len(ADDRESSES)
    assert {address: page["errors"] for address, page in new.items() if page["errors"]} == {}
    lost = [
        (address, value)
        for address, page in old.items()
        for name, value in parse_qsl(address)
        if name != "page" and shows(page, value) and not shows(new[address], value)
    ]
    assert lost == []


def test_addresses_that_showed_different_things_still_do(tours):
    old, new = ({address: page["text"] for address, page in tour["pages"].items()} for tour in tours)
    # A run's page used to give its checks six at a time. Now it gives them in one table.
    addresses = [address for address in old if not ("page=runs" in address and "checks=" in address)]
    merged = [(a, b) for a, b in combinations(addresses, 2) if old[a] != old[b] and new[a] == new[b]]
    assert merged == []


def shows(page, value):
    return value in page["text"] or value in page["chosen"]
