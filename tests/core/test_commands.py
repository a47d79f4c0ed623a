import subprocess
from xml.etree import ElementTree

import pytest

from tests.core.kit import HEADER, PROPOSER, SCRIPT, make_project, make_skill
from tests.traces.transcripts import claude_stream, write_lines


def git(root, *arguments):
    identity = ["-c", "user.name=T", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
    return subprocess.run(["git", *identity, *arguments], cwd=root, check=True, capture_output=True).stdout


def use_commands(root):
    (root / "run.py").write_text(SCRIPT)
    (root / "propose.py").write_text(PROPOSER)
    (root / "skillgrow.toml").write_text(
        '[skills.words]\nproposer.command = ["{python}", "-S", "{project}/propose.py"]\n'
        'runner = { command = ["{python}", "-S", "{project}/run.py", "{skill}"], deterministic = true }\n'
    )


def test_evolve_shows_the_whole_story(cli, tmp_path):
    make_project(tmp_path)
    shown = cli("evolve", "words").out
    for part in (
        "6 train cases failed",
        "expected_wrong",
        "+alpha",
        "holdout",
        "v1 → v2: accepted",
        "apply words v2",
    ):
        assert part in shown


def test_a_skill_in_any_language_evolves_and_is_then_cached(cli, tmp_path):
    folder = make_project(tmp_path)
    use_commands(tmp_path)
    report = cli("evolve", "words", "--apply", "--json").json
    assert report["holdout"].items() >= {"cases": 3, "baseline": 0, "candidate": 1, "gain": 1}.items()
    assert (folder / "SKILL.md").read_text() == HEADER + "alpha\nbeta\ngamma\n"
    assert cli("replay", "words", "--json").json["executions"] == 0
    (tmp_path / "run.py").write_text(SCRIPT + "# A new engine.\n")
    assert cli("replay", "words", "--json").json["executions"] == 9


def test_a_command_gets_a_fresh_folder_its_files_and_a_time_limit(cli, tmp_path):
    make_skill(tmp_path)
    script = "import os, sys, time; time.sleep(60 * (sys.argv[1] == 'hang')); "
    script += "print(os.listdir(), sys.argv[1:]); open('x', 'w')"
    (tmp_path / "skillgrow.toml").write_text(
        f'[skills.words.runner]\ncommand = ["{{python}}", "-Sc", "{script}", "{{input}}", "{{files}}"]\n'
        "timeout = 5\n"
    )
    (tmp_path / "cases").mkdir()
    (tmp_path / "cases" / "in.txt").write_text("x")
    (tmp_path / "cases" / "c.yaml").write_text(
        "- {id: a, input: '$(id) {skill}', files: [in.txt], "
        "expected: \"['in.txt'] ['$(id) {skill}', './in.txt']\"}\n"
        "- {id: b, input: hang}\n"
    )
    first, second = cli("replay", "words", "--cases", "cases", "--json").json["cases"]
    assert (first["status"], second["status"]) == ("passed", "failed")
    assert "time limit" in second["checks"][0]["message"]
    assert sorted(path.name for path in (tmp_path / "cases").iterdir()) == ["c.yaml", "in.txt"]


def test_replay_exit_codes_and_junit(cli, tmp_path):
    folder = make_project(tmp_path)
    assert cli("replay", "words").code == 1
    (folder / "SKILL.md").write_text(HEADER + "alpha beta gamma")
    assert (cli("replay", "words").code, cli("replay", "words", "--version", "v1").code) == (0, 1)
    (tmp_path / "replay_cases/words/bad.yaml").write_text("a: [")
    (folder / "SKILL.md").write_text(HEADER + "alpha beta")
    done = cli("replay", "words", "--junit", "out/junit.xml", "--json")
    assert done.code == 2 and "bad.yaml" in done.err
    assert done.json["score"] == pytest.approx(2 / 3)
    suite = ElementTree.parse(tmp_path / "out/junit.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["10", "3", "1"]


@pytest.mark.parametrize("deterministic", ["true", "false"])
def test_against_git_fails_only_on_a_regression(cli, tmp_path, deterministic):
    folder = make_project(tmp_path)
    config = tmp_path / "skillgrow.toml"
    config.write_text(config.read_text().replace("true", deterministic))
    (folder / "SKILL.md").write_text(HEADER + "alpha")
    git(tmp_path, "init", "-b", "main")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "Start")
    for words, code in (("alpha", 0), ("alpha, reworded", 0), ("alpha beta", 0), ("beta gamma", 1)):
        (folder / "SKILL.md").write_text(HEADER + words)
        done = cli("replay", "words", "--against", "git:main", "--json")
        assert done.code == code
    assert sorted(done.json["comparison"]["regressed"]) == ["c0", "c3", "c6"]
    assert "Fetch it" in cli("replay", "words", "--against", "git:nowhere").err
    assert git(tmp_path, "rev-list", "--all", "--count").strip() == b"1"


def test_show_gives_a_patch_that_git_applies_and_safe_markup(cli, tmp_path):
    folder = make_project(tmp_path)
    hostile = "<img src=x> ![a](http://example.org/a.png) ```"
    (tmp_path / "replay_cases/words/more.yaml").write_text(
        f"{{input: '{hostile}', expected: 'yes', split: train}}"
    )
    run = cli("evolve", "words", "--json").json["run"]
    (tmp_path / "change.diff").write_text(cli("show", run, "--patch").out)
    git(tmp_path, "apply", tmp_path / "change.diff")
    assert hostile in (folder / "SKILL.md").read_text()
    assert "+++ b/SKILL.md" in cli("show", run, "--patch", cwd=folder).out
    from markdown_it import MarkdownIt

    for page in (
        MarkdownIt("commonmark").render(cli("show", run, "--markdown").out),
        cli("show", "--html").out,
    ):
        assert "<img" not in page and "&lt;img" in page


def test_diagnose_reads_only_the_train_split(cli, tmp_path):
    make_project(tmp_path)
    train = {
        case["id"] for case in cli("replay", "words", "--json").json["cases"] if case["split"] == "train"
    }
    [diagnosis] = cli("diagnose", "words", "--json").json["diagnoses"]
    assert set(diagnosis["cases"]) == train == {evidence["source"] for evidence in diagnosis["evidence"]}


def test_a_dry_run_executes_nothing(cli, tmp_path):
    make_project(tmp_path)
    (tmp_path / "parts.py").write_text("def run(skill, task):\n    raise OSError('executed')\n")
    estimate = cli("evolve", "words", "--dry-run", "--budget", "99", "--json").json
    assert (estimate["executions"], estimate["train"], estimate["holdout"]) == (99, 6, 3)


def test_init_adopts_a_skill_where_it_is(cli, tmp_path):
    folder = make_skill(tmp_path / "我的 agent")
    assert (
        cli("init", "project", "--skill", folder).code == cli("init", "project", "--skill", folder).code == 0
    )
    assert cli("history", "words", "--json", cwd=tmp_path / "project").json["versions"][0]["live"]


@pytest.mark.parametrize(
    ("config", "arguments", "message"),
    [
        ("[skills.words]\nbudgt = 3", ["replay", "words"], 'Did you mean "budget"'),
        ("[skills.words.sandbox]\nnetwrk = true", ["replay", "words"], 'Did you mean "network"'),
        (
            '[skills.words.runner]\ntype = "agent"\nmax_step = 3',
            ["replay", "words"],
            'Did you mean "max_steps"',
        ),
        ("[skills.words", ["replay", "words"], "not valid TOML"),
        ("", ["evolve", "word"], 'Did you mean "words"'),
        ("", ["evolve", "words"], "--model NAME"),
        ("", ["evolve", "words", "--cases", "nowhere"], "no cases here"),
        ("", ["diff", "words", "v1", "v9"], 'no version "v9"'),
        ("", ["show", "nothing"], "no run matches"),
        ("", ["init", "x", "--example", "financial"], 'Did you mean "financial-pdf"'),
    ],
)
def test_bad_input_gets_a_cause_and_a_next_step(cli, tmp_path, config, arguments, message):
    make_project(tmp_path)
    (tmp_path / "skillgrow.toml").write_text(config)
    done = cli(*arguments, "--json")
    assert done.code == 2 and message in done.err and message in done.json["error"]


def test_a_trace_named_again_keeps_the_outcome_that_it_was_imported_with(cli, tmp_path):
    make_project(tmp_path)
    trace = write_lines(tmp_path / "runs" / "one.jsonl", claude_stream("one", [], skill="words"))
    assert "1 run failed" not in cli("diagnose", "words", trace).out
    cli("traces", "import", "words", trace, "--outcome", "failed")
    assert "1 run failed" in cli("diagnose", "words", trace).out
