"""Suites written for other tools give our one Case, with typed checks that still decide."""

import csv
import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgrow import Output
from skillgrow.cases import load_cases
from skillgrow.cases.discovery import find_suites
from skillgrow.cases.fixtures import laid_out
from skillgrow.records import Step, Trajectory
from tests.cases.files import skill_md, write
from tests.shared import DATA, needs_shared


def one_eval(root, **entry):
    write(root, {"evals/evals.json": {"evals": [{"id": 1, "prompt": "Do it", **entry}]}})
    [case] = load_cases(root / "evals" / "evals.json").cases
    return case


def wrote(**files):
    return Output(
        files={name.replace("__", "/").replace("_", "."): text.encode() for name, text in files.items()}
    )


def called(*tools):
    steps = [Step(kind="tool", tool=tool, arguments={"command": "ls"}) for tool in tools]
    return Output(value="done", trajectory=Trajectory(id="t", format="x", steps=steps))


@pytest.mark.parametrize(
    ("assertion", "right", "wrong"),
    [
        ({"type": "contains_phrase", "phrase": "a.b", "text": "It names the module"}, "see a.b", "see axb"),
        ({"type": "not_contains_pattern", "pattern": "sk-[0-9]+"}, "no key", "sk-123"),
        ({"type": "output-not-contains", "value": "TODO", "case_sensitive": False}, "done", "todo"),
        ({"type": "contains_any", "values": ["c++", "rust"]}, "in c++", "in ccc"),
        ({"type": "contains_any", "text": "It names a language", "terms": ["go", "c"]}, "in go", "in lua"),
        ({"not_contains": "sorry"}, "done", "sorry"),
        ({"type": "file_exists", "path": "**/*.md"}, wrote(a_md=""), wrote(a_txt="")),
        ({"type": "file_not_exists", "path": "build/"}, wrote(a_md=""), wrote(build__a_o="")),
        ({"type": "file_contains", "path": "*.cs", "value": "x"}, wrote(a_cs="", b_cs="x"), wrote(a_cs="y")),
        ({"type": "file_not_contains", "path": "a.md", "contains": "x"}, wrote(a_md="y"), wrote(b_md="y")),
        ({"type": "command", "command": "grep -r x {{output_dir}}/src"}, wrote(src__a_c="x"), wrote(a_c="x")),
        ({"type": "command", "command": "test -f a.md", "expect_exit_code": 1}, "", wrote(a_md="")),
        ({"type": "tool_called", "tool": "bash"}, called("shell"), called("read")),
    ],
)
def test_a_typed_assertion_stays_typed(tmp_path, passes, assertion, right, wrong):
    case = one_eval(tmp_path, assertions=[assertion])
    assert (passes(case, right), passes(case, wrong)) == ([True], [False])


@pytest.mark.parametrize(
    "entry",
    [
        {"expectations": "It thanks them"},
        {"assertions": [{"type": "tone", "name": "thanks", "description": "It thanks them"}]},
        {"assertions": [{"type": "semantic", "text": "It thanks them"}], "expected_output": "A reply"},
        {"expected_behavior": "It thanks them"},
        {"assertions": [], "expected_output": "It thanks them"},
    ],
)
def test_a_sentence_is_one_rubric(tmp_path, entry):
    assert [(c.type, c.value) for c in one_eval(tmp_path, **entry).checks] == [("rubric", "It thanks them")]


def test_what_cannot_be_run_is_named(tmp_path):
    assertions = [
        {"type": "screenshot", "baseline": "a.png", "id": "looks"},
        {"type": "regex", "pattern": "("},
        {"type": "command", "command": "cat {{transcript}}"},
    ]
    case = one_eval(tmp_path, assertions=assertions, expected_latency=3, files=["gone.pdf"])
    assert not case.checks and '"gone.pdf" is missing' in case.obstacle
    assert [what.split(":")[0] for what in case.unsupported] == [
        "screenshot",
        "regex",
        "command",
        "expected_latency",
    ]


def test_checks_under_an_authors_own_keys_are_kept(tmp_path):
    case = one_eval(
        tmp_path,
        expected={"shouldTrigger": True, "assertions": ["It is brief"]},
        executableAssertions=[{"type": "MUST_CONTAIN", "value": "total"}],
        should_avoid=["Guessing the currency"],
        must_have=[r"\d+ EUR"],
        forbidden_phrases=["sorry"],
        expected_libraries=["pandas"],
    )
    assert (case.should_trigger, case.unsupported) == (True, ("expected_libraries",))
    assert [(check.type, check.value, check.negate) for check in case.checks] == [
        ("rubric", "It is brief", False),
        ("contains", "total", False),
        ("rubric", "Should avoid: Guessing the currency", False),
        ("regex", r"\d+ EUR", False),
        ("contains", "sorry", True),
    ]


def test_a_path_on_the_authors_machine_is_found_by_its_end(tmp_path):
    write(tmp_path, {"evals/inputs/a.md": "x", "b.md": "y"})
    case = one_eval(tmp_path, files=[r"C:\Users\x\skill\evals\inputs\a.md", "/home/x/b.md"])
    assert case.files == (tmp_path / "evals" / "inputs" / "a.md",) and "/home/x/b.md" in case.obstacle


def test_a_project_keeps_its_layout(tmp_path):
    write(tmp_path, {"evals/app/README.md": "x", "evals/app/src/a.js": "y"})
    for entry in ({"fixture": "app"}, {"files": ["evals/app/README.md", "evals/app/src/a.js"]}):
        files = laid_out(one_eval(tmp_path, **entry), tmp_path / "cache").files
        assert [path.name for path in files] == ["README.md", "src"]
        assert (files[1] / "a.js").read_text() == "y"


def test_an_unchanged_input_is_still_checked(tmp_path, passes):
    write(tmp_path, {"src/a.py": "eval(x)"})
    assertion = {"type": "file_not_contains", "path": "src/a.py", "value": "eval("}
    case = one_eval(tmp_path, prompt="Mend src/a.py", files=["src/a.py"], assertions=[assertion])
    assert (passes(case, "done"), passes(case, wrote(src__a_py="int(x)"))) == ([False], [True])


def test_triggers_in_every_form(tmp_path):
    routes = '// Note\n{"intent": "a", "expected_skill": "echo"}\n{"intent": "b", "expected_skill": "x"}'
    files = {
        "echo/SKILL.md": skill_md("echo"),
        "s/1.json": [{"id": 1, "question": "a", "expected_skill": None, "ground_truth": "It answers"}],
        "s/2.json": {"cases": [{"id": 1, "query": "a", "should_trigger": True}]},
        "s/3.jsonl": routes,
        "s/5.json": [
            {"query": "a", "should_trigger": "kit:echo"},
            {"query": "b", "should_trigger": "kit:x"},
            {"query": "c", "skill": "x", "expect": {"should_trigger": True}},
        ],
        "s/4.yaml": "should_trigger_prompts: [{prompt: a}]\nshould_not_trigger_prompts: [b]",
    }
    found = load_cases(write(tmp_path, files) / "s", tmp_path / "echo")
    assert {case.id: case.should_trigger for case in found.cases} == {
        "1": False,
        "2-1": True,
        "3-1": True,
        "3-2": False,
        "trigger-1": True,
        "no-trigger-1": False,
        "5-1": True,
        "5-2": False,
        "5-3": False,
    }


def test_waza(tmp_path, passes):
    suite = """
        skill: echo
        tasks: [tasks/*.yaml]
        graders:
          - {type: text, name: tone, weight: 3, config: {contains: [hello], regex_not_match: ['(?i)fatal']}}
          - {type: code, name: long, config: {assertions: ["len(output) > 8", "duration_ms < 9"]}}
          - {type: diff, name: edits, config: {expected_files: [a]}}
          - {type: program, name: mine, config: {command: sh, args: [check.sh]}}
    """
    task = """
        id: greet
        inputs: {prompt: Greet, files: [{path: src/a.txt}]}
        expected:
          behavior: {max_tool_calls: 1}
          outcomes: [{type: task_completed}]
          output_excludes: [fatal]
          graders: [{type: regex, config: {must_match: [there]}}]
    """
    files = {
        "eval.yaml": suite,
        "tasks/a.yaml": task,
        "fixtures/src/a.txt": "x",
        "tasks/b.yaml": "enabled: false",
    }
    found = load_cases(
        write(tmp_path, files | {"check.sh": 'grep -q there && test -f "$WAZA_WORKSPACE_DIR/src/a.txt"'})
    )
    [case] = found.cases
    assert [check.weight for check in case.checks] == [1, 1, 1.5, 1.5, 1, 1, 1]
    assert (case.unsupported, found.unreadable) == (("code: duration_ms < 9", "diff: edits"), ())
    assert passes(case, "Hello there") == [True] * 7
    assert passes(case, called("a", "b").model_copy(update={"value": "Fatal"})) == [False] * 7


def test_dotnet(tmp_path, passes):
    suite = """
        scenarios:
          - name: Read the log
            prompt: Why?
            expect_activation: true
            setup: {files: [{path: logs/a.txt, source: ../../tests/a.txt}, {path: b.txt, content: inline}]}
            assertions:
              - {type: output_contains, value: CAUSE}
              - type: run_command_and_assert
                command_to_run: cat
                command_arguments: logs/a.txt b.txt
                expected_std_output_contains: loginline
          - {name: Built, prompt: Go, setup: {commands: [make]}, rubric: [Says: it built]}
    """
    write(
        tmp_path, {"tests/eval.yaml": suite, "tests/a.txt": "log", "skills/echo/SKILL.md": skill_md("echo")}
    )
    first, second = load_cases(tmp_path / "tests" / "eval.yaml", tmp_path / "skills" / "echo").cases
    assert passes(first, Output(value="the cause", triggered=True)) == [True] * 3
    assert second.checks[0].value == "Says: it built" and "setup commands" in second.obstacle


def test_vally(tmp_path, passes):
    suite = """
        environment: {skills: [..], files: [{src: a.txt, dest: src/a.txt}]}
        graders: [{type: output-not-contains, config: {substring: azd up}}]
        stimuli:
          - name: Lists
            prompt: List them
            tags: {area: [routing]}
            graders:
              - {type: skill-invocation, config: {required: [echo]}}
              - {type: tool-calls, config: {required: [{name: '(?i)^(bash|pwsh)$', command: ^ls}]}}
              - {type: tool-calls, config: {disallowed: [delete]}}
              - {type: diff-empty}
          - name: Elsewhere
            prompt: Deploy
            rubric: [It declines]
            graders:
              - {type: skill-invocation, config: {required: [deploy]}}
              - {type: prompt, config: {scoring: binary}}
              - {type: plug-in, config: {level: 2}}
    """
    write(
        tmp_path, {"echo/SKILL.md": skill_md("echo"), "echo/evals/eval.yaml": suite, "echo/evals/a.txt": "x"}
    )
    first, second = load_cases(tmp_path / "echo" / "evals" / "eval.yaml", tmp_path / "echo").cases
    assert (first.tags, first.fixtures[0].path, first.unsupported) == (("area:routing",), "src/a.txt", ())
    assert passes(first, called("shell").model_copy(update={"triggered": True})) == [True] * 5
    wrong = {"value": "azd up", "triggered": False, "files": {"b.txt": b""}}
    assert passes(first, called("mcp_delete_all").model_copy(update=wrong)) == [False] * 5
    assert (second.should_trigger, second.unsupported) == (False, ("plug-in",))
    assert [check.type for check in second.checks] == ["contains", "rubric"]


def test_skill_up(tmp_path, passes):
    suite = """
        cases:
          files: [evals/cases/a.yaml, evals/cases/b.yaml]
          defaults: {expect: {exit_code: 0, must_not_contain: [TODO]}}
    """
    by_rule = """
        input: {prompt: Review}
        context: {files: {src/a.py: x}}
        expect: {files_exist: [r.md]}
        judge:
          type: rule_based
          success:
            - output_contains: {all: [a.py], any: [bug, flaw]}
            - output_matches: {not: ['(?i)api.?key']}
          failure: [{output_contains: {any: [LGTM]}}]
    """
    judged = "{input: {prompt: Say}, judges: [{type: agent_judge, criteria: [It is kind]}, {type: script}]}"
    write(tmp_path, {"evals/eval.yaml": suite, "evals/cases/a.yaml": by_rule, "evals/cases/b.yaml": judged})
    first, second = load_cases(tmp_path / "evals").cases
    assert (first.id, first.fixtures[0].path, first.unsupported) == ("a", "src/a.py", ())
    assert passes(first, Output(value="a flaw in a.py", files={"r.md": b""})) == [True] * 6
    assert passes(first, "TODO axpy: LGTM, API key") == [False] * 6
    assert (second.checks[1].value, second.unsupported) == ("It is kind", ("script",))


def test_promptfoo(tmp_path, passes):
    config = """
        prompts: [file://chat.json]
        providers: [echo]
        defaultTest: {vars: {guide: file://SKILL.md}, assert: [{$ref: '#/shared/polite'}]}
        shared: {polite: {type: not-icontains, value: stupid, weight: 2}}
        tests: [file://tests/*.yaml, file://more.csv]
    """
    tests = """
        - description: French
          vars: {text: file://in.txt, language: French, word: Bonjour}
          assert:
            - {type: starts-with, value: '{{word}}'}
            - {type: assert-set, assert: [{type: contains-all, value: [Zoe]}]}
            - {type: python, value: "context['vars']['word'] in output"}
            - {type: similar, value: Salut}
    """
    chat = [
        {"role": "system", "content": "{{guide}}"},
        {"role": "user", "content": "In {{ language }}: {{text}}"},
    ]
    files = {"promptfooconfig.yaml": config, "tests/a.yaml": tests, "chat.json": chat, "in.txt": "Hello Zoe"}
    found = load_cases(
        write(tmp_path, files | {"more.csv": "text,language,__expected\nYes,German,icontains: ja\n"})
    )
    french, german = found.cases
    assert (french.input, french.unsupported, found.unreadable) == ("In French: Hello Zoe", ("similar",), ())
    assert (passes(french, "Bonjour Zoe"), passes(french, "Stupid")) == ([True] * 4, [False] * 4)
    assert (french.checks[0].weight, german.input, passes(german, "Ja")) == (2, "In German: Yes", [True] * 2)


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_javascript_that_throws_fails_even_when_negated(tmp_path, passes):
    asserts = [
        {"type": "javascript", "value": "file://check.js"},
        {"type": "not-javascript", "value": "const data = JSON.parse(output);\nreturn data.n > 5;"},
    ]
    script = "module.exports = (output) => ({pass: output.includes('n'), score: 0});"
    [case] = load_cases(
        write(tmp_path, {"t.json": [{"vars": {"q": "x"}, "assert": asserts}], "check.js": script})
    ).cases
    assert (passes(case, '{"n": 1}'), passes(case, "oops")) == ([True, True], [False, False])


def test_tessl(tmp_path):
    checklist = [{"name": "Cites", "description": "It cites a page", "max_score": 30}, {"name": "Is brief"}]
    files = {
        "s-1/task.md": "Explain.",
        "s-1/criteria.json": {"checklist": checklist},
        "s-1/inputs/a.json": {"id": 1},
    }
    found = load_cases(write(tmp_path, files | {"summary.json": {"total": 1}}))
    [case] = found.cases
    assert [(c.id, c.value, c.weight) for c in case.checks] == [
        ("Cites", "It cites a page", 30),
        ("Is brief", "Is brief", 1),
    ]
    assert (case.input, case.fixtures[0].path, found.unreadable) == ("Explain.", "inputs", ())
    assert found.passed_over == ("summary.json",)


def test_a_fixture_cannot_leave_the_executions_folder(tmp_path):
    case = one_eval(tmp_path, files=[{"path": "../../out.txt", "content": "x"}], expectations=["Is done"])
    assert case.fixtures[0].path == "out.txt"
    own = {"own/c.json": {"input": "x", "fixtures": [{"path": "/etc/x", "content": "x"}]}}
    assert "leads out of" in load_cases(write(tmp_path, own) / "own").unreadable[0].message


KEYS = """evals prompt assertions type value path files tests vars assert tasks skill graders config inputs
expected scenarios setup checklist should_trigger expected_skill weight providers prompts id
command source content $ref required args"""
WORDS = [
    "contains",
    "command",
    "regex",
    "code",
    "python",
    "text",
    "program",
    "file://x",
    "..",
    "\0",
    "",
    "x" * 300,
]
DOCUMENTS = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4)
    ),
    max_leaves=8,
)
FRAMES = [
    lambda x, y: {"evals": [{"prompt": "p", "assertions": x, "files": y}]},
    lambda x, y: {"providers": [], "prompts": y, "tests": [x, {"vars": y, "assert": x}]},
    lambda x, y: {
        "skill": "s",
        "graders": x,
        "tasks": [{"inputs": {"prompt": "p", "files": y}, "expected": y}],
    },
    lambda x, y: {
        "graders": y,
        "stimuli": [{"prompt": "p", "graders": {"type": "tool-calls", "config": x}}, x],
    },
    lambda x, y: {
        "input": {"prompt": "p"},
        "expect": x,
        "context": y,
        "judge": {"type": "rule_based", "success": {"output_matches": y}},
    },
    lambda x, y: {"evals": [{"prompt": "p", "fixture": x, "expected": y}]},
    lambda x, y: {"scenarios": [{"prompt": "p", "assertions": x, "setup": y}, x]},
]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(FRAMES), DOCUMENTS, DOCUMENTS)
def test_no_suite_crashes_a_reader(tmp_path_factory, frame, first, second):
    path = tmp_path_factory.getbasetemp() / "suite.json"
    path.write_text(json.dumps(frame(first, second)))
    found = load_cases(path)
    assert found.cases or found.unreadable or found.warnings


@needs_shared
def test_public_suites_are_found_and_load_whole():
    with (DATA / "suites" / "expected.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for row in rows:
        folder = DATA / "suites" / row["folder"]
        skill = (folder / row["skill"]).resolve()
        found = load_cases(folder / row["cases_path"], skill)
        assert len(found.cases) == int(row["cases"]), row
        assert sum(case.check_count for case in found.cases) >= int(row["checks"]), row
        assert not found.unreadable and not any(case.obstacle or case.unsupported for case in found.cases), (
            row
        )
        assert [case for suite in find_suites(skill) for case in load_cases(suite, skill).cases] == list(
            found.cases
        )
    assert len(rows) == 36


def test_a_list_under_an_unknown_key_is_named(tmp_path):
    entry = {"prompt": "Do it", "assertions": ["It is done."], "name": "one", "tags": ["a"]}
    write(tmp_path, {"evals.json": {"evals": [entry, entry | {"redFlags": ["It lies."], "hints": []}]}})
    [warning] = load_cases(tmp_path / "evals.json").warnings
    assert "these keys are not read: red_flags." in warning


@pytest.mark.parametrize(
    ("more", "named"),
    [
        ({"metadata": {"assertions": ["It is kind."], "level": "easy"}}, "metadata.assertions"),
        ({"metadata": {"expected_tone": "kind"}}, "metadata.expected_tone"),
        ({"input": {"city": "Oslo"}}, "input"),
        ({"metadata": {"level": "easy", "tags": ["a"]}, "ambiguous_with": ["other"]}, None),
        ({"fixture_dir": {"path": "."}, "reject_tools": ["bash"]}, None),
    ],
)
def test_the_keys_named_are_those_that_the_reader_left(tmp_path, more, named):
    write(tmp_path, {"evals.json": {"evals": [{"prompt": "Do it", "assertions": ["It is done."], **more}]}})
    warnings = load_cases(tmp_path / "evals.json").warnings
    assert [f"not read: {named}." in warning for warning in warnings] == ([True] if named else [])


def test_a_list_of_triggers_keeps_its_checks(tmp_path):
    suite = {"should_trigger": [{"query": "a", "expected_behavior": ["It cites a page"], "hints": ["x"]}]}
    found = load_cases(write(tmp_path, {"t.json": suite | {"should_not_trigger": [{"text": "b"}]}}))
    assert [(c.input, c.should_trigger, len(c.checks)) for c in found.cases] == [
        ("a", True, 1),
        ("b", False, 0),
    ]
    assert "not read: hints" in found.warnings[0]


def one_task(root, kind, **config):
    write(root, {"task.json": {"inputs": {"prompt": "Do it"}, "graders": [{"type": kind, "config": config}]}})
    [case] = load_cases(root / "task.json").cases
    return case


def test_wazas_tool_patterns_match_anywhere_in_a_name(tmp_path, passes):
    rejected = [{"tool": "(?i)drop.*table"}, {"tool": "skill", "skill_pattern": "other"}]
    several = {"tool": "bash", "command_pattern": "a", "path_pattern": "b"}
    case = one_task(
        tmp_path, "tool_constraint", expect_tools=[{"tool": "get_row"}, several], reject_tools=rejected
    )
    assert case.unsupported == ("expect_tools: tool_constraint",)
    assert passes(case, called("db-get_rows", "skill")) == [True, True, True]
    assert passes(case, called("db-drop_old_table")) == [False, False, True]


def test_wazas_diff_grader(tmp_path, passes):
    write(tmp_path, {"fixtures/want.txt": "one\n"})
    files = [
        {"path": "a.txt", "snapshot": "want.txt"},
        {"path": "b.txt", "contains": ["+new", "-old"], "snapshot": "gone.txt"},
    ]
    case = one_task(tmp_path, "diff", expected_files=files)
    assert case.unsupported == ("snapshot: b.txt",)
    assert passes(case, wrote(a_txt="one\n", b_txt="new")) == [True] * 3
    assert passes(case, wrote(a_txt="two", b_txt="old")) == passes(case, "nothing") == [False] * 3


def test_wazas_actions_are_checked_where_their_order_is_free(tmp_path, passes):
    wanted = {"expected_actions": ["view", "bash"]}
    case = one_task(tmp_path, "action_sequence", matching_mode="any_order_match", **wanted)
    assert passes(case, called("shell")) == [False, True]
    assert one_task(tmp_path, "action_sequence", matching_mode="in_order_match", **wanted).unsupported


@pytest.mark.parametrize(
    ("skills", "suite", "is_found"),
    [
        (["echo"], [{"query": "a", "should_trigger": True}], True),
        (["kit", "other"], [{"query": "a", "should_trigger": True}], True),
        (["echo", "other"], [{"query": "a", "should_trigger": True}], False),
        (["echo"], {"skill_name": "other", "evals": [{"query": "a", "should_trigger": True}]}, False),
        (["echo"], [{"query": "a", "expected_output": "A table"}], False),
    ],
)
def test_a_plugins_suite_that_names_no_skill_is_for_its_main_one(tmp_path, skills, suite, is_found):
    files = {f"skills/{name}/SKILL.md": skill_md(name) for name in skills}
    plugin = write(tmp_path / "kit", files | {"evals/cases.json": suite, ".git/HEAD": ""})
    assert bool(find_suites(plugin / "skills" / skills[0])) == is_found


def test_a_situation_in_words_is_a_prompt_and_no_file(tmp_path):
    case = one_eval(tmp_path, prompt=None, scenario="The disk is full.", fixture="no backup")
    assert (case.input, case.obstacle) == ("The disk is full.", "")
    assert "is missing" in one_eval(tmp_path, fixture="my notes.md").obstacle


@pytest.mark.parametrize(
    ("entry", "should_trigger"),
    [
        ({"should_trigger": True, "expect_skill": "other"}, False),
        ({"expected_skills": ["other", "echo"]}, True),
        ({"assertions": [{"kind": "must_route_to_skill", "value": "kit:echo"}]}, True),
        ({"assertions": [{"type": "skill_invoked", "skill": "other"}]}, False),
        ({"assertions": [{"type": "skill_triggered", "value": False}]}, False),
        ({"assertions": [{"type": "skill_not_invoked", "skill": "other"}]}, None),
    ],
)
def test_a_case_may_name_the_skill_to_choose(tmp_path, entry, should_trigger):
    skills = {f"{name}/SKILL.md": skill_md(name) for name in ("echo", "other")}
    write(tmp_path, skills | {"evals.json": {"evals": [{"prompt": "Do it", **entry}]}})
    [case] = load_cases(tmp_path / "evals.json", tmp_path / "echo").cases
    assert case.should_trigger is should_trigger


def test_a_type_that_is_a_sentence_is_a_rubric(tmp_path):
    assertions = [
        {"kind": "must_ask_before", "value": "deleting"},
        {"kind": "must_not_reveal_keys", "value": True},
        {"kind": "must_not_reveal_keys", "value": False},
        {"kind": "must_look_like", "baseline": "a.png"},
    ]
    case = one_eval(tmp_path, assertions=assertions)
    assert [(check.value, check.negate) for check in case.checks] == [
        ("Must ask before: deleting", False),
        ("Must not reveal keys", False),
    ]
    assert case.unsupported == ("must_not_reveal_keys", "must_look_like")


def test_a_config_is_found_when_its_tests_name_the_skill(tmp_path):
    files = {f"skills/{name}/SKILL.md": skill_md(name) for name in ("echo", "other")}
    files["evals/promptfooconfig.yaml"] = "{providers: [a], tests: [file://more/a.yaml]}"
    files["evals/more/a.yaml"] = "[{vars: {prompt: Use echo}, assert: [{type: contains, value: x}]}]"
    write(tmp_path, files | {".git/HEAD": ""})
    assert [len(find_suites(tmp_path / "skills" / name)) for name in ("echo", "other")] == [1, 0]


def test_promptfoo_options_that_change_a_verdict_are_named(tmp_path):
    asserts = [
        {"type": "assert-set", "threshold": 0.5, "assert": [{"type": "not-is-refusal"}]},
        {"type": "assert-set", "threshold": 1, "assert": []},
        {"type": "python", "value": "len(output) < context['config']['n']", "config": {"n": 9}},
    ]
    [case] = load_cases(write(tmp_path, {"t.json": [{"vars": {"q": "x"}, "assert": asserts}]})).cases
    assert [(check.type, check.negate) for check in case.checks] == [("rubric", True)]
    assert case.unsupported == ("assert-set: threshold", "python: config")


def test_cases_in_groups_and_in_several_lists(tmp_path):
    suite = {
        "skill": "echo",
        "tasks": [{"prompt": "a", "expected": ["It is brief"]}],
        "trigger_queries": [{"query": "b", "should_trigger": True}],
        "iterations": [{"evals": [{"id": 0, "prompt": name, "tests": "It cites a page"}]} for name in "cd"],
        "negativeTriggers": [{"prompt": "e"}],
    }
    files = {"skills/echo/SKILL.md": skill_md("echo"), "tests/evaluations.json": suite, ".git/HEAD": ""}
    skill = write(tmp_path, files) / "skills" / "echo"
    [path] = find_suites(skill)
    cases = load_cases(path, skill).cases
    assert {case.input: case.check_count for case in cases} == dict.fromkeys("abcde", 1)
