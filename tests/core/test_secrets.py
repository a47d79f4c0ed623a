import base64
import json
import sqlite3
import zlib
from contextlib import closing
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skillgrow.project.secrets import find_secrets, is_secret
from skillgrow.records import Check
from skillgrow.redaction import Redactor
from skillgrow.traces import redact
from skillgrow.wording import phrase
from tests.core.kit import make_skill
from tests.model_server import ModelServer, call

KEY = "q7Lm2ZpX9vTb4NcR8wYd1HsK"
ADDRESS = "postgres://app:tr0ub4%dor@db.internal/main"
REDACTOR = Redactor([("API_KEY", KEY), ("DATABASE", ADDRESS), ("PASSWORD", "missing")])


@pytest.mark.parametrize(
    "written",
    [
        KEY,
        KEY[:14],
        KEY[-12:],
        KEY.upper(),
        quote(ADDRESS, safe=""),
        "tr0ub4%dor",
        *(base64.b64encode(f"{user}:{KEY}".encode()).decode() for user in ("a", "ab", "abc")),
    ],
)
def test_a_secret_is_hidden_however_it_is_written_and_can_be_put_back(written):
    hidden = REDACTOR.hide(f"said {written}…")
    assert hidden.startswith("said ") and written[4:-4] not in hidden
    assert REDACTOR.reveal(hidden) == f"said {written}…"
    assert REDACTOR.hide(hidden) == redact(hidden) == hidden


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([KEY, KEY[:13], KEY[5:], ADDRESS, "missing", " ", "é", "q7"]), max_size=6))
def test_hiding_loses_nothing(parts):
    hidden = REDACTOR.hide("".join(parts).encode() + b"\xff")
    assert KEY[6:18].encode() not in hidden
    assert REDACTOR.reveal(hidden) == "".join(parts).encode() + b"\xff"


def test_a_record_keeps_its_shape_and_its_phrases():
    check = Check(id="c", score=0, problem="missing", actual={KEY: [KEY]}, message=phrase("Got {x}.", x=KEY))
    hidden = REDACTOR.hide(check)
    assert hidden.actual == {"[secret API_KEY]": ["[secret API_KEY]"]}
    assert (hidden.message, hidden.message.template) == ("Got [secret API_KEY].", "Got {x}.")
    assert hidden.problem == "missing"


def test_plain_settings_are_not_secrets(tmp_path):
    assert not any(is_secret("MODE", value) for value in ("north", "production", "1", str(tmp_path)))
    assert not is_secret("MAX_TOKENS", "100000") and not is_secret("REGION", "us-east-1", "Use us-east-1.")
    assert is_secret("DB_PW", "hunter") and is_secret("TICKETS", "a9f3e1c07b")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_env_files_are_read_as_people_write_them(tmp_path, encoding):
    folder = make_skill(tmp_path)
    (folder / "scripts").mkdir()
    lines = ["A=first-value-1 # note", "export B = 'second value 2'", 'C="third-value-3', "D=fourth-value-4"]
    (folder / "scripts" / ".env.local").write_bytes("\r\n".join(lines).encode(encoding))
    (folder / ".env.example").write_text("E=an-example-5")
    text = "first-value-1, second value 2, third-value-3, fourth-value-4, an-example-5"
    hidden = find_secrets(tmp_path, folder, [], []).hide(text)
    assert hidden == "[secret A], [secret B], [secret C], [secret D], an-example-5"


@pytest.fixture
def leaky(tmp_path, monkeypatch):
    """A skill that prints a variable and its .env, to both streams and to a file."""
    folder = make_skill(tmp_path)
    monkeypatch.setenv("SERVICE", KEY)
    (folder / ".env").write_text("OTHER=z4Jq8Wn3Bv6Xc1Mk\n")
    (folder / "main.py").write_text(
        "import os, sys\n"
        "said = 'x' * 40 + os.environ['SERVICE'] + open(os.environ['SKILLGROW_SKILL'] + '/.env').read()\n"
        "print(said); print(said, file=sys.stderr); open('out.txt', 'w').write(said)\n"
    )
    (tmp_path / "skillgrow.toml").write_text(
        '[skills.words]\nsandbox = { env = ["SERVICE"] }\n'
        'runner = { command = ["{python}", "-S", "{skill}/main.py"], deterministic = true }\n'
    )
    (tmp_path / "replay_cases" / "words").mkdir(parents=True)

    def expecting(*checks):
        case = {"id": "a", "input": "hello", "checks": checks}
        (tmp_path / "replay_cases" / "words" / "cases.json").write_text(json.dumps([case]))

    return expecting


def leaks(text):
    return KEY[:12] in text or "z4Jq8Wn3Bv6X" in text


def test_what_a_skill_prints_is_neither_shown_nor_stored(cli, leaky, tmp_path):
    leaky({"type": "equals", "value": "done"})
    shown = [cli("replay", "words", *more) for more in ([], ["--json"], ["--junit", "out.xml"])]
    shown += [cli("evolve", "words"), cli("show", "latest", "--html"), cli("doctor")]
    texts = [ran.out + ran.err for ran in shown] + [(tmp_path / "out.xml").read_text()]
    assert "[secret SERVICE" in texts[1] and not any(map(leaks, texts))
    with closing(sqlite3.connect(tmp_path / ".skillgrow" / "store.sqlite")) as connection:
        tables = [
            name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        cells = [
            cell for name in tables for row in connection.execute(f"SELECT * FROM {name}") for cell in row
        ]
    stored = [
        zlib.decompress(cell) if isinstance(cell, bytes) and cell[:1] == b"x" else cell for cell in cells
    ]
    assert "[secret OTHER" in str(stored) and not leaks(str(stored))


def test_checks_grade_the_true_output_even_from_the_cache(cli, leaky):
    leaky({"type": "regex", "value": "x[a-z]7L"})
    assert cli("replay", "words", "--json").json["score"] == 1
    leaky({"type": "regex", "value": "OTHER=z4"})
    again = cli("replay", "words", "--json").json
    assert (again["score"], again["executions"]) == (1, 0)


def test_no_secret_reaches_a_model_that_grades_judges_or_proposes(cli, leaky, tmp_path):
    leaky({"type": "rubric", "value": "It is polite."})
    grade = {"quote": "[secret SERVICE]", "absent": False, "reason": "It is rude.", "met": False}
    with ModelServer(lambda request: grade) as server:
        model = ["--model", "scripted", "--base-url", server.config().base_url]
        assert cli("replay", "words", *model).code == 1
        assert len(server.requests) == 1 and "[secret SERVICE]" in server.requests[0].text
        cli("evolve", "words", *model)
    assert len(server.requests) > 1 and not any(
        leaks(json.dumps(request.body)) for request in server.requests
    )


def test_the_built_in_agent_sees_a_placeholder_and_its_tools_get_the_value(cli, tmp_path, monkeypatch):
    make_skill(tmp_path)
    monkeypatch.setenv("SERVICE", KEY)
    config = '[skills.words.sandbox]\nenv = ["SERVICE"]\nallow_unsandboxed = ["shell"]\n'
    (tmp_path / "skillgrow.toml").write_text(config)
    (tmp_path / "cases.json").write_text(json.dumps([{"id": "a", "input": "Go.", "expected": "done"}]))
    with ModelServer(lambda request: "done") as server:
        server.inject(
            call("shell", command="echo $SERVICE"), call("shell", command="printf '[secret SERVICE]' | wc -c")
        )
        model = ["--model", "scripted", "--base-url", server.config().base_url]
        assert cli("replay", "words", "--cases", "cases.json", *model).code == 0
    printed, length = server.requests[-1].results
    assert "[secret SERVICE]" in printed and str(len(KEY)) in length
