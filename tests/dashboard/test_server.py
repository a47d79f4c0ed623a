"""The door in front of Streamlit, tried on a stand-in for it, and the command's own errors."""

import asyncio
import base64
import socket

import pytest
from starlette.responses import PlainTextResponse

from dashboard.server import Door


def knock(local=True, kind="http", host="localhost:8501", **headers):
    sent = []

    async def send(message):
        sent.append(message)

    encoded = [(name.encode(), text.encode()) for name, text in (headers | {"host": host}).items()]
    asyncio.run(Door(PlainTextResponse("inside"), local)({"type": kind, "headers": encoded}, None, send))
    return sent[0]


def basic(credentials):
    return "Basic " + base64.b64encode(credentials.encode()).decode()


@pytest.fixture(autouse=True)
def _no_password(monkeypatch):
    monkeypatch.delenv("SKILLGROW_DASHBOARD_PASSWORD", raising=False)


def test_its_own_pages_pass_and_may_load_nothing_from_elsewhere():
    answer = knock(origin="http://localhost:8501")
    assert answer["status"] == knock(host="[::1]:8501")["status"] == knock(False, host="box")["status"] == 200
    assert dict(answer["headers"])[b"content-security-policy"].startswith(b"default-src 'self' data: blob:;")


def test_other_sites_are_turned_away():
    assert knock(origin="http://other.example")["status"] == 403
    assert knock(host="other.example:8501")["status"] == knock(host="[")["status"] == 403
    assert knock(kind="websocket", origin="http://localhost:1")["type"] == "websocket.close"


def test_a_password_guards_everything(monkeypatch):
    monkeypatch.setenv("SKILLGROW_DASHBOARD_PASSWORD", "芝麻:开门")
    assert knock(False, host="box", authorization=basic("ana:芝麻:开门"))["status"] == 200
    for wrong in ("", "Basic ?é", basic("ana:"), basic("ana:芝麻"), basic(":芝麻:开门")):
        assert knock(False, authorization=wrong)["status"] == 401
    assert knock(kind="websocket")["type"] == "websocket.close"


def test_the_command_names_what_is_in_its_way(cli, tmp_path):
    assert "skillgrow init" in cli("dashboard").err
    (tmp_path / "skillgrow.toml").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        ran = cli("dashboard", "--port", taken.getsockname()[1])
    assert ran.code == 2 and "Choose another --port" in ran.err
