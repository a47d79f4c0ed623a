import csv
import shutil

import pytest

from skillgrow.files.bundled import BUNDLED
from skillgrow.project.project import Project
from tests.shared import DATA, needs_shared


def write(folder, text):
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_bytes(text if isinstance(text, bytes) else text.encode())


@pytest.mark.parametrize(
    ("text", "description", "problem"),
    [
        ("---\r\nname: demo\r\ndescription: >\r\n  Two\r\n  lines\r\n---\r\nGo.", "Two lines", None),
        ("---\nname: demo\ndescription: Use when: asked\n---\nGo.", "Use when: asked", "cannot be parsed"),
        ("---\nname: demo\ndescription: 读取财务报表\n---\nGo.".encode("gbk"), "读取财务报表", None),
        ("\ufeff---\nname: demo\ndescription: D\n---\nGo.", "D", "byte-order mark"),
        ("Just text.", "", "no frontmatter"),
        ("---\nname: demo\ndescripton: D\ndescription: D\n---\nGo.", "D", 'Did you mean "description"'),
        (b"\x00\x01\x02\x00\x00\x00", "", "not text"),
    ],
)
def test_odd_skills_load_and_lint_says_what_is_wrong(cli, tmp_path, text, description, problem):
    write(tmp_path / "demo", text)
    linted = cli("lint", "demo", "--json")
    [skill] = linted.json["skills"]
    assert (skill["name"], skill["description"], linted.code) == ("demo", description, int(bool(problem)))
    assert problem in skill["problems"][0]["message"] if problem else not skill["problems"]


@pytest.mark.parametrize(
    ("keys", "level", "said"),
    [
        ("context: fork\nuser-invocable: false", "warning", "only Claude Code reads context, user-invocable"),
        ("user-invocable: never", "warning", "should be true or false"),
        ("user-invocable: false\ndisable-model-invocation: true", "warning", "never loads it"),
        ("argument_hint: x", "error", 'Did you mean "argument-hint"'),
    ],
)
def test_lint_knows_claude_codes_keys(cli, tmp_path, keys, level, said):
    write(tmp_path / "demo", f"---\nname: demo\ndescription: D\n{keys}\n---\nGo.")
    problems = cli("lint", "demo", "--json").json["skills"][0]["problems"]
    assert {problem["level"] for problem in problems} == {level}
    assert said in problems[-1]["message"]


def test_skills_are_found_flat_by_category_and_by_path(tmp_path):
    for place in ("skills/flat", "skills/a/nested", "skills/a/twin", "skills/b/twin", "else where/far"):
        write(tmp_path / place, "Text.")
    (tmp_path / "skillgrow.toml").write_text('[skills.mine]\npath = "else where/far"\n')
    assert sorted(Project(tmp_path).skills()) == ["a/twin", "b/twin", "flat", "mine", "nested"]


def test_the_bundled_skills_are_valid(cli):
    skills = cli("lint", BUNDLED / "skills", "--json").json["skills"]
    assert len(skills) >= 5 and not [skill for skill in skills if skill["problems"]]


@needs_shared
def test_all_third_party_skills_load_and_match_the_reference_validator(cli, tmp_path):
    for source in (DATA / "skills").glob("*/SKILL.md.txt"):
        (tmp_path / source.parent.name).mkdir()
        shutil.copyfile(source, tmp_path / source.parent.name / "SKILL.md")
    skills = {skill["path"]: skill for skill in cli("lint", ".", "--json").json["skills"]}
    assert len(skills) == 39
    assert [path for path, skill in skills.items() if not skill["description"]] == ["generate-unit-test"]
    with (DATA / "skills" / "expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    ours = {path for path, skill in skills.items() if any(p["level"] == "error" for p in skill["problems"])}
    assert ours == {row["file"].partition("/")[0] for row in rows if row["skills_ref"] == "reject"}
