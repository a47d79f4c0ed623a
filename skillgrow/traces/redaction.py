"""Removing what looks like a key, a password, an e-mail address or a home path from text and trajectories.

The secrets whose values we know are hidden by skillgrow/redaction.py.
"""

import json
import re
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

from skillgrow import limits
from skillgrow.records import Trajectory

_SECRET = "[secret]"
_NAME = (
    r"(?:(?:api|access|secret|private|auth|account|client|license|signing|encryption)[_-]?key"
    r"|token|secret|passw(?:or)?d|passphrase|credentials?|authorization|cookie)"
)
_SECRET_NAME = re.compile(_NAME + "$", re.I)
_PASSWORD = re.compile("pass|密码", re.I)
_NOT_A_VALUE = re.compile(r"[$<{\[%*]|(?:none|null|true|false|str|string|bearer|basic)$|[\w.]+[(\[]", re.I)


class _Rule(NamedTuple):
    """`cue` is sought in lower-case text or JSON. Each starts with a literal, which `re` finds quickly."""

    cues: tuple[re.Pattern[str], ...]
    pattern: re.Pattern[str]
    replacement: str | Callable[[re.Match[str]], str]

    def is_cued(self, lowered: str) -> bool:
        return any(map(re.Pattern.search, self.cues, repeat(lowered)))


def _rule(cues: Sequence[str], pattern: str, replacement: str | Callable[[re.Match[str]], str]) -> _Rule:
    return _Rule(tuple(map(re.compile, cues)), re.compile(pattern), replacement)


def _is_secret(name: str, value: str) -> bool:
    """Tell `token = "a8Fk2…"` from `token = next_token`, which is code."""
    if not value or _NOT_A_VALUE.match(value):
        return False
    if _PASSWORD.search(name):
        return not _SECRET_NAME.search(value) or not value.isidentifier()
    return len(value) >= 8 and (not value.replace(".", "_").isidentifier() or not _is_wordy(value))


def _is_wordy(value: str) -> bool:
    return not any(map(str.isdigit, value)) and (len(value) < 20 or "_" in value or "." in value)


def _assignment(match: re.Match[str]) -> str:
    return match["lead"] + _SECRET if _is_secret(match["lead"], match["value"]) else match[0]


def _pseudonym(match: re.Match[str]) -> str:
    """Two addresses stay apart, so that a wrong one can be seen. `+@app.route` is a line of a diff."""
    is_code = match[0].startswith(("+@", "-@"))
    return match[0] if is_code else f"[email-{zlib.crc32(match[0].encode()) % 4096:03x}]"


def _given(name: str) -> str:
    """A cue for a name that is given a value, in an assignment or as an option."""
    return rf"""{name}(?:(?:\\*["'])? ?[:=]|(?<=-{name}) )"""


_PRIVATE_KEY = _rule(
    ["-----begin "], r"(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|\Z)", _SECRET
)

_TOKEN_SHAPES = {
    "OpenAI, Anthropic and their kind": r"sk-(?=[\w-]*[\dA-Z]|[a-z]{20})[\w-]{16,}",
    "Slack": r"xox[a-z]-[\w-]{10,}",
    "GitLab": r"glpat-[\w-]{16,}",
    "PyPI": r"pypi-Ag[\w-]{30,}",
    "GitHub": r"gh[pousr]_\w{20,}|github_pat_\w{20,}",
    "Hugging Face, npm and Groq": r"(?:hf|npm|gsk)_[A-Za-z0-9]{30,}",
    "Stripe": r"[sr]k_(?:live|test)_\w{16,}",
    "AWS": r"A[KS]IA[A-Z0-9]{16}",
    "Volcengine": r"AKLT\w{16,}",
    "Google": r"AIza[\w-]{30,}",
    "JSON web tokens": r"eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]*",
}
_WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nt]))"
_ISSUED_TOKEN = _rule(
    [
        r"-(?:(?<=sk-)|(?<=xox.-)|(?<=glpat-)|(?<=pypi-))[\w-]{10}",
        r"_(?:(?<=gh[pousr]_)|(?<=github_)|(?<=hf_)|(?<=npm_)|(?<=gsk_)|(?<=[sr]k_))\w{20}",
        r"k(?<=ak)(?:ia|lt)\w{16}",
        r"z(?<=aiz)a[\w-]{30}",
        r"j(?<=eyj)[\w-]{8}",
        r"asia\w{16}",
    ],
    f"{_WORD_START}(?:{'|'.join(_TOKEN_SHAPES.values())})",
    _SECRET,
)

_AUTHORIZATION_HEADER = _rule(
    ["bearer ", r": basic "],
    r"(?i)(bearer |: basic )(?=[\w.~+/-]{0,64}[\d=]|[\w.~+/-]{20})[\w.~+/-]{8,}=*",
    r"\1" + _SECRET,
)
_PASSWORD_IN_ADDRESS = _rule(
    [r"://[^\s/:@]{0,99}:[^\s/@]{1,200}@"], r"(://[^\s/:@]{0,99}:)[^\s/@]{1,200}@", rf"\1{_SECRET}@"
)

_QUOTE = r"""(?:\\?["'])?"""
_ASSIGNED_NAME = rf"(?:{_NAME}|(?-i:_KEY)|密码){_QUOTE} ?[:=：] ?"
_OPTION_NAME = rf"--(?:\w+-)?{_NAME} "
_QUOTED_VALUE = r"""(?<=["'])[^"'\\\n]{1,4000}"""
_BARE_VALUE = r"""[^\s"'\\,;&)，。]{1,4000}"""
_NAMED_VALUE = _rule(
    [
        r"""key(?<=[\w-]key)(?:(?:\\*["'])? ?[:=]|(?<=-key) )""",
        *map(_given, ("token", "secret", "cookie", "authorization")),
        r"pass(?:w|phrase)",
        r"credential",
        "密码",
        r"\\u5bc6\\u7801",
    ],
    rf"(?i)(?P<lead>(?:{_ASSIGNED_NAME}|{_OPTION_NAME}){_QUOTE})(?P<value>{_QUOTED_VALUE}|{_BARE_VALUE})",
    _assignment,
)

_EMAIL_ADDRESS = _rule(
    [r"@[a-z0-9-]{1,63}\.[a-z0-9]"],
    r"(?a)(?<![\w.%+-])(?!git@)[\w.%+-]{1,64}@(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}\b(?![(\w])",
    _pseudonym,
)
_WINDOWS_HOME = _rule(
    [r":[\\/]+users[\\/]"], r"[A-Za-z]:[\\/]+[Uu]sers[\\/]+(?:[\w.-]+ [\w.-]+(?=\\)|[\w.-]+)", "~"
)
_UNIX_HOME = _rule(
    [r"/(?:home|users)/"], r"/(?:(?<![\w.]/)|(?<=\\n/))(?:mnt/[a-z]/)?(?:home|Users)/[\w.@-]+", "~"
)
# Claude Code names a project's folder after its path.
_HOME_IN_FOLDER_NAME = _rule([r"/-(?:home|users)-"], r"/-(?:home|Users)-\w+", "/~")

_SECRET_RULES = (_PRIVATE_KEY, _ISSUED_TOKEN, _AUTHORIZATION_HEADER, _PASSWORD_IN_ADDRESS, _NAMED_VALUE)
_RULES = (*_SECRET_RULES, _EMAIL_ADDRESS, _WINDOWS_HOME, _UNIX_HOME, _HOME_IN_FOLDER_NAME)


def holds_secret(text: str) -> bool:
    return _redact_text(text, _SECRET_RULES) != text


def redact(text: str) -> str:
    return _redact_text(text, _RULES)


def redact_trajectory(trajectory: Trajectory) -> Trajectory:
    data = trajectory.model_dump()
    return Trajectory.model_validate(redact_data(data, json.dumps(data)))


def redact_data(data: Any, as_json: str) -> Any:
    """Redact every string in plain data. One scan of its JSON finds the few rules that can apply."""
    lowered = as_json.lower()
    return _redact_value(data, [rule for rule in _RULES if rule.is_cued(lowered)], 0)


def _redact_text(text: str, rules: Sequence[_Rule]) -> str:
    if not text.isascii():
        # Half an emoji, left by a tool that cut its output, cannot be stored as UTF-8.
        text = text.encode(errors="replace").decode()
    lowered = text.lower() if rules else ""
    for rule in rules:
        if rule.is_cued(lowered):
            text = rule.pattern.sub(rule.replacement, text)
    return text


def _redact_value(value: Any, rules: Sequence[_Rule], depth: int) -> Any:
    if isinstance(value, str):
        return _redact_text(value, rules)
    if not isinstance(value, dict | list | tuple):
        return value
    if depth > limits.NESTING:
        return "[nested too deeply]"
    if not isinstance(value, dict):
        return [_redact_value(item, rules, depth + 1) for item in value]
    redacted = {}
    for key, item in value.items():
        safe_key, names_secret = _read_key(key)
        is_secret = names_secret and isinstance(item, str) and _is_secret(key, item)
        redacted[safe_key] = _SECRET if is_secret else item and _redact_value(item, rules, depth + 1)
    return redacted


@lru_cache(maxsize=4096)
def _read_key(key: str) -> tuple[str, bool]:
    return redact(key), bool(_SECRET_NAME.search(key))
