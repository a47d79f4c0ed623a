"""The web server: Streamlit, set to ask nothing of the outside, behind a door of our own."""

import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from dashboard import access
from skillgrow import terminal
from skillgrow.errors import InputError

_OPTIONS = {
    "server.headless": True,
    "server.fileWatcherType": "none",
    "browser.gatherUsageStats": False,
    "logger.hideWelcomeMessage": True,  # To print it, Streamlit asks a web service for the machine's address.
    "logger.level": "warning",
    "global.developmentMode": False,
    "runner.magicEnabled": False,
    "client.toolbarMode": "minimal",
    "client.showErrorDetails": "type",
    "client.showErrorLinks": False,
    "theme.base": "light",
    "theme.primaryColor": "#1a7f4b",
    "theme.baseFontSize": 15,
}
_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'; "
    "style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
)
"""The page loads nothing from elsewhere, and no other site can frame its buttons."""


def serve(address: str, port: int) -> None:
    """Serve from this process until it is interrupted."""
    _check_free(address, port)
    local = access.is_loopback(address)
    terminal.say(f"The dashboard is at http://{f'[{address}]' if ':' in address else address}:{port}")
    if access.password():
        terminal.say(f"Sign in with your name and the password in {access.PASSWORD_VARIABLE}.")
    elif not local:
        terminal.warn(
            "It is read-only, and whoever can reach this address can read every case and trace. "
            f"Set {access.PASSWORD_VARIABLE} to require a password and allow decisions."
        )
    terminal.say("Press Ctrl+C to stop it.", "dim")
    app = st.App(Path(__file__).with_name("app.py"), middleware=[Middleware(Door, local=local)])
    with suppress(KeyboardInterrupt):
        app.run(config=_OPTIONS | {"server.address": address, "server.port": port})


class Door:
    """Admits the dashboard's own pages, with the password if there is one."""

    def __init__(self, app: ASGIApp, local: bool) -> None:
        self._app, self._local = app, local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Content-Security-Policy"] = _POLICY
            await send(message)

        app = self._app
        if scope["type"] != "lifespan" and (refusal := self._refusal(Headers(scope=scope))):
            app = refusal if scope["type"] == "http" else WebSocketClose(1008)
        await app(scope, receive, send_with_policy)

    def _refusal(self, headers: Headers) -> PlainTextResponse | None:
        host = headers.get("host", "")
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return PlainTextResponse("Requests from other sites are refused.", 403)
        if access.password():
            if access.signed_in(headers.get("authorization", "")):
                return None
            challenge = {"WWW-Authenticate": 'Basic realm="SkillGrow", charset="UTF-8"'}
            return PlainTextResponse("Sign in with your name and the dashboard's password.", 401, challenge)
        if self._local and not access.is_loopback(_hostname(host)):  # Any site can point its name here.
            return PlainTextResponse(f"Open it as localhost, or set {access.PASSWORD_VARIABLE}.", 403)
        return None


def _hostname(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _check_free(address: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        socket.create_server((address, port), family=family).close()
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(
            f'the dashboard cannot listen on "{address}", port {port}: {cause}.',
            hint="Choose another --port or --address.",
        ) from error
