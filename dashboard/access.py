"""Who may look, and who may act."""

import base64
import hmac
import ipaddress
import os

import streamlit as st

PASSWORD_VARIABLE = "SKILLGROW_DASHBOARD_PASSWORD"


def password() -> str:
    return os.environ.get(PASSWORD_VARIABLE, "")


def is_loopback(address: str | None) -> bool:
    try:
        return address == "localhost" or ipaddress.ip_address(address or "").is_loopback
    except ValueError:
        return False


def signed_in(authorization: str) -> str | None:
    """The name in an HTTP Basic header, if it comes with the password."""
    try:
        name, _, given = base64.b64decode(authorization.partition(" ")[2]).partition(b":")
    except ValueError:
        return None
    right = password() and hmac.compare_digest(given, os.fsencode(password()))
    return name.decode(errors="replace").strip() if right and name.strip() else None


def reviewer() -> str | None:
    """The name to record with a decision: empty for the system's user, None for one who may only read."""
    if password():
        return signed_in(st.context.headers.get("Authorization", ""))
    return "" if is_loopback(st.get_option("server.address")) else None
