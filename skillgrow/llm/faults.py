"""What a provider's errors mean, whether they come as an HTTP status, inside a 200, or as a reply.

Transient faults are retried, honouring Retry-After. An empty reply to a runner is asked for once more, and
then graded as it is. Before a refusal, an empty reply, an overflow or what reads like a notice counts
against a skill, the model is sent one harmless request. If that fails too, the service is at fault.
"""

import re

from skillgrow.errors import HarnessError
from skillgrow.llm.messages import Problem
from skillgrow.wording import phrase

_OVERFLOW = re.compile(
    r"context.(length|size|window)|prompt is too long|input is too long|maximum model length"
    r"|exceeds the maximum number of tokens",
    re.IGNORECASE,
)
# As Azure, OpenAI, OpenRouter, DeepSeek and Alibaba word it.
_FILTERED = re.compile(
    r"content.(filter|policy|management policy)|(prompt|input) was flagged|content exists risk"
    r"|data.?inspection.?failed",
    re.IGNORECASE,
)
_GARBLED = re.compile(r"Failed to parse input at pos|error parsing tool call|tool_use_failed")
_ABOUT_LOGIN = r"\b(log|sign)(ged|ed)?[ -]?in\b|authenticat|unauthori[sz]ed|api.?key|expired|登录|密钥|令牌"
_ABOUT_PAYMENT = r"quota|credit|subscription|insufficient|balance is|top up|余额|额度|配额|欠费"
_ABOUT_SERVICE = r"(usage|rate|spending|weekly|your) limit|try again later|overloaded|请稍后"
_NOTICE = re.compile("|".join([_ABOUT_LOGIN, _ABOUT_PAYMENT, _ABOUT_SERVICE]), re.IGNORECASE)
_LONGEST_NOTICE = 400
_BAD_REQUEST, _BAD_GATEWAY = 400, 502


class ProviderFault(Exception):
    """The endpoint answered with an error."""

    def __init__(self, status: int, said: str, *, late: bool = False) -> None:
        super().__init__(status, said)
        self.status, self.said = status, said
        self.late = late
        """It came after an HTTP 200, so the HTTP client has not retried it."""

    @property
    def may_pass(self) -> bool:
        return self.status in {408, 409, 429} or self.status >= 500

    @property
    def problem(self) -> Problem | None:
        """What is wrong with this one request, if the endpoint itself is sound."""
        # With a 5xx the words of an overflow mean that other requests have filled the server.
        if self.status == 413 or (self.status in {400, 422} and _OVERFLOW.search(self.said)):
            return "overflow"
        if self.status in {400, 403, 422, 451} and _FILTERED.search(self.said):
            return "filtered"
        return "garbled" if _GARBLED.search(self.said) else None


def late_fault(error: object) -> ProviderFault:
    """An error inside an HTTP 200. One that gives no status is taken for a passing fault upstream."""
    said = error_text(error)
    code = str(error.get("code")) if isinstance(error, dict) else ""
    if re.fullmatch(r"[45]\d\d", code):
        return ProviderFault(int(code), said, late=True)
    about_the_request = _OVERFLOW.search(said) or _FILTERED.search(said)
    return ProviderFault(_BAD_REQUEST if about_the_request else _BAD_GATEWAY, said, late=True)


def error_text(body: object) -> str:
    if isinstance(body, list) and body:  # Gemini wraps its error in a list.
        return error_text(body[0])
    if isinstance(body, dict):
        if body.get("error"):
            return error_text(body["error"])
        if body.get("message"):
            code = body.get("code")
            return f"{body['message']} ({code})" if isinstance(code, str) else str(body["message"])
    return " ".join(str(body or "no reason given").split())


def may_be_notice(reply: str) -> bool:
    """Whether a reply could be a gateway's demand to log in or pay, sent as if the model had written it.

    A help desk's true answer reads the same, so only the reply to a harmless request settles it.
    """
    return len(reply) <= _LONGEST_NOTICE and bool(_NOTICE.search(reply))


def notice_error(model: str, notice: str) -> HarnessError:
    return HarnessError(
        phrase("{model} sends a notice in place of an answer: {text}", model=model, text=notice),
        hint=phrase("Check the login, the key and the quota, then run the command again."),
    )
