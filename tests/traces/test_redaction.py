import json

import pytest

from skillgrow.traces import read_trace, redact, redact_trajectory
from tests.traces.transcripts import claude_stream, tool, trace, write_lines

# Made of pieces, so that no scanner takes this file for a leak.
BODY = "Zq7x" * 9
SECRETS = [
    ("sk-ant-api03-" + BODY, BODY),
    ("ghp" + "_" + BODY, BODY),
    ("hf" + "_" + BODY, BODY),
    ("xox" + "b-1234-" + BODY, BODY),
    ("AKI" + "A" + "Z7QX" * 4, "Z7QX"),
    ("AIz" + "a" + BODY, BODY),
    (f"eyJ{BODY}.{BODY}.{BODY}", BODY),
    (f"curl -H 'Authorization: Bearer {BODY}'", BODY),
    (f"export AWS_SECRET_ACCESS_KEY={BODY}", BODY),
    (f"ARK_KEY={BODY}", BODY),
    (json.dumps({"apiKey": BODY}), BODY),
    (json.dumps(json.dumps({"access_token": BODY})), BODY),
    (f"tool --api-key {BODY}", BODY),
    (f"https://example.com/?token={BODY}&page=2", BODY),
    ("postgres://admin:hunter2@db/main", "hunter2"),
    ("password: swordfish", "swordfish"),
    ('PASSWORD = "two words"', "words"),
    ("数据库密码：swordfish，请保密", "swordfish"),
    (f"-----BEGIN RSA PRIVATE {'KEY'}-----\n{BODY}\n-----END RSA PRIVATE KEY-----", BODY),
    ("请联系ana.lopez+x@mail.example.org谢谢", "lopez"),
    ("open /home/ana/notes.txt", "ana"),
    ("file:///Users/ana/notes.txt", "ana"),
    (r"C:\Users\Ana Lopez\notes.txt", "Lopez"),
    ("~/.claude/projects/-Users-ana-work/1.jsonl", "ana"),
]


@pytest.mark.parametrize(("text", "secret"), SECRETS, ids=range(len(SECRETS)))
def test_a_secret_survives_nowhere(tmp_path, text, secret):
    assert secret not in redact(text)
    assert redact(redact(text)) == redact(text)
    path = write_lines(tmp_path / "run.jsonl", claude_stream("s", [(text, f"a\n{text}", True)], answer=text))
    assert secret not in read_trace(path).model_dump_json()


@pytest.mark.parametrize(
    "text",
    [
        "token = next_token",
        "max_tokens=100000000",
        'api_key = os.environ["OPENAI_API_KEY"]',
        "password: str",
        "sorted(rows, key=lambda row: row2)",
        "pip install scikit-learn task-scheduler-for-everyone",
        "git@github.com:org/repo.git and react@18.2.0",
        "+@pytest.fixture",
        "https://example.com/home/about and /api/Users/7",
        "the bearer of bad news",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


def test_an_argument_is_redacted_by_its_name():
    found = redact_trajectory(trace("t", tool("login", user="bo", auth={"password": "swordfish"})))
    assert found.steps[0].arguments == {"user": "bo", "auth": {"password": "[secret]"}}


def test_two_addresses_stay_apart():
    first, second, again = redact("a@example.com b@example.com a@example.com").split()
    assert first == again != second
