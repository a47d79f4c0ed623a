"""A page's `sh` and `python` blocks run in order, in one empty folder. Mark others as `console`."""

import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from skillgrow import kit
from skillgrow.config.project import ProjectConfig
from tests.release.pages import PAGES, READMES, ROOT, blocks, prose


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.mark.integration
@each([page for page in PAGES if blocks(page, "sh", "python")])
def test_the_commands_run(page, tmp_path):
    script = "".join(
        text if language == "sh" else f"python - <<'END_OF_BLOCK'\n{text}END_OF_BLOCK\n"
        for language, text in blocks(page, "sh", "python")
    )
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-exo", "pipefail", "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]


@each(
    [
        page
        for page in PAGES
        if any("[skills." in text or "[models." in text for _, text in blocks(page, "toml"))
    ]
)
def test_the_settings_are_valid(page):
    documents = [tomllib.loads(text) for _, text in blocks(page, "toml")]
    configs = [ProjectConfig.model_validate(data) for data in documents if {"skills", "models"} & data.keys()]
    assert configs


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each([*READMES, *PAGES])
def test_the_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@each(READMES)
def test_the_readme_lists_every_page(page):
    assert [doc.name for doc in PAGES if f"(docs/{doc.name})" not in prose(page)] == []


def test_a_strangers_scenario_plugs_in_as_the_docs_say(cli, tmp_path, monkeypatch):
    page, site = ROOT / "docs" / "scenarios.md", tmp_path / "site"
    [(group, entries)] = tomllib.loads(blocks(page, "toml")[0][1])["project"]["entry-points"].items()
    files = {
        "site/my_package.py": blocks(page, "python")[0][1],
        "site/my_package-1.dist-info/METADATA": "Name: my-package\nVersion: 1\n",
        "site/my_package-1.dist-info/entry_points.txt": f"[{group}]\n"
        + "".join(f"{name} = {target}\n" for name, target in entries.items()),
        "skillgrow.toml": "",
        "skills/expand/SKILL.md": "---\nname: expand\ndescription: Expands.\n"
        "metadata: {skillgrow-scenario: abbreviations}\n---\nExpand them.\n",
        "skills/expand/rules/words.json": "{}\n",
        "replay_cases/expand/cases.csv": "input,expected\n"
        + "".join(f"{n} km,{n} kilometres\n" for n in range(6)),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert set(re.findall(r"skillgrow[.\w]*", files["site/my_package.py"])) == {"skillgrow.kit"}
    monkeypatch.syspath_prepend(site)
    report = cli("evolve", "expand", "--json").json
    assert (report["verdict"], report["holdout"]["gain"]) == ("accepted", 1)


def test_the_kits_manual_has_each_of_its_names():
    table = (ROOT / "docs" / "scenarios.md").read_text(encoding="utf-8").partition("## The kit")[2]
    assert set(re.findall(r"`(\w+)`", table)) == set(kit.__all__)
