"""A client for Volcengine's LAS PDF parser, written from its documentation.

The service fetches the document from a URL, so nothing is uploaded from here.
"""

import http.client
import json
import os
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote, urlsplit

from pydantic import BaseModel, Json, ValidationError

from skillgrow.kit import HarnessError, InputError, file_digest, limits
from skillgrow.scenarios.financial_pdf.document import DocumentIR
from skillgrow.scenarios.financial_pdf.extraction import Extraction
from skillgrow.scenarios.financial_pdf.parsers.markup import Part, parse_markdown
from skillgrow.scenarios.financial_pdf.parsers.reading import read_parts
from skillgrow.scenarios.financial_pdf.reading.pdf import open_pdf
from skillgrow.scenarios.financial_pdf.rules.model import Rules

_KEY_VARIABLE = "LAS_API_KEY"

_OPERATOR = {"operator_id": "las_pdf_parse_doubao", "operator_version": "v1"}
_PAGES_PER_TASK = 200
_AUTHENTICATION, _BAD_INPUT, _TRANSIENT = ("1002", "1003"), "1006", ("2002", "2003")
_ENDED_UNFINISHED = ("TIMEOUT", "CANCELED", "CANCELLED")
_FAILURES_IN_A_ROW = 3
_LONGEST_PAUSE = 60


class _Metadata(BaseModel, coerce_numbers_to_str=True):
    task_id: str | None = None
    task_status: str | None = None
    business_code: str | None = None
    error_msg: str | None = None


class _Page(BaseModel):
    page_id: int
    page_md: str | None = None


class _Data(BaseModel):
    markdown: str | None = None
    detail: list[_Page] | Json[list[_Page]] | Literal[""] | None = None


class _Reply(BaseModel):
    metadata: _Metadata
    data: _Data | None = None


class _NoRedirect(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the key to a host that the user never named."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


@dataclass(frozen=True)
class Las:
    base_url: str
    document_url: str
    """Where the service can fetch a file. `{name}` stands for the file's name."""
    pause: float = 1
    """Seconds before the first poll. Each later wait is half as long again."""
    patience: float = 1800
    """Seconds to wait for one task."""

    def __post_init__(self) -> None:
        if urlsplit(self.base_url).scheme not in ("http", "https"):
            raise InputError(f'"{self.base_url}" is not a web address.', hint="Begin it with https://.")
        if not os.environ.get(_KEY_VARIABLE, "").strip():
            raise InputError("LAS needs a key.", hint=f"Put it in the environment variable {_KEY_VARIABLE}.")

    def __call__(self, pdf: Path, rules: Rules) -> tuple[DocumentIR, Extraction]:
        """The file is opened here too, so that a broken one costs no request."""
        with open_pdf(pdf) as document:
            count = document.page_count
        pages: dict[int, list[Part]] = {count: []}
        for number, markdown in self._parse(pdf, count).items():
            if 1 <= number <= count:
                pages[number] = [part for parts in parse_markdown(markdown).values() for part in parts]
        return read_parts(pdf.name, file_digest(pdf), pages, rules)

    def _parse(self, pdf: Path, page_count: int) -> dict[int, str]:
        """The Markdown of each page."""
        pages: dict[int, str] = {}
        for start in range(1, page_count + 1, _PAGES_PER_TASK):
            data = self._run_task(pdf, start, min(_PAGES_PER_TASK, page_count - start + 1))
            if detail := data.detail:
                # The documentation does not say whether ids count from the task's first page.
                lowest = min(page.page_id for page in detail)
                shift = 0 if lowest >= start else start - min(lowest, 1)
                pages |= {page.page_id + shift: page.page_md or "" for page in detail}
            if not any(text for number, text in pages.items() if number >= start):
                pages[start] = data.markdown or ""
        return pages

    def _run_task(self, pdf: Path, start: int, count: int) -> _Data:
        url = self.document_url.replace("{name}", quote(pdf.name))
        request = {"url": url, "parse_mode": "normal", "start_page": start, "num_pages": count}
        deadline, pause = time.monotonic() + self.patience, self.pause
        task: str | None = None
        while time.monotonic() < deadline:
            reply = self._post("poll", {"task_id": task}) if task else self._post("submit", {"data": request})
            if reply and self._usable(reply.metadata, pdf):
                if task and reply.metadata.task_status == "COMPLETED":
                    return reply.data or _Data()
                if not (task := task or reply.metadata.task_id):
                    raise self._broken("it accepted the document but named no task.")
            time.sleep(pause)
            pause = min(pause * 1.5, _LONGEST_PAUSE)
        raise self._broken(f"it did not finish {pdf.name} within {self.patience:g} s.")

    def _usable(self, metadata: _Metadata, pdf: Path) -> bool:
        """False where the service is busy. Raises where it has refused."""
        code = metadata.business_code or "0"
        said = f"{metadata.error_msg or 'no reason given'}, code {code}"
        if code in _AUTHENTICATION:
            raise self._broken(f"it refused the key ({said}).", f"Check {_KEY_VARIABLE}.")
        if code == _BAD_INPUT:
            raise InputError(
                f"LAS could not read it ({said}).", file=pdf, hint="Check that LAS can fetch its URL."
            )
        if metadata.task_status in _ENDED_UNFINISHED:
            raise self._broken(
                f"its task for {pdf.name} ended with the status {metadata.task_status} ({said})."
            )
        if metadata.task_status == "FAILED" or code not in ("0", *_TRANSIENT):
            raise self._broken(f"it failed on {pdf.name} ({said}).")
        return code == "0"

    def _post(self, action: str, body: dict[str, object]) -> _Reply | None:
        """None where the rate limit was hit."""
        request = urllib.request.Request(
            f"{self.base_url.rstrip('/').removesuffix('/api/v1')}/api/v1/{action}",
            data=json.dumps(_OPERATOR | body).encode(),
            headers={
                "Authorization": f"Bearer {os.environ[_KEY_VARIABLE].strip()}",
                "Content-Type": "application/json",
            },
        )
        for attempt in range(_FAILURES_IN_A_ROW):
            time.sleep(self.pause * attempt)
            try:
                status, content = _send(request)
            except (OSError, http.client.HTTPException) as error:
                problem = f"it cannot be reached ({getattr(error, 'reason', error)})."
                continue
            if status == 429:
                return None
            try:
                return _Reply.model_validate_json(content)
            except ValidationError:
                if status in (401, 403):
                    raise self._broken("it refused the key.", f"Check {_KEY_VARIABLE}.") from None
                problem = f"its answer (HTTP {status}) is not in the documented form."
        raise self._broken(problem, "Check the address, or try again later.")

    def _broken(self, cause: str, hint: str = "Try again later.") -> HarnessError:
        return HarnessError(cause, place=f"LAS at {self.base_url}", hint=hint)


def _send(request: urllib.request.Request) -> tuple[int, bytes]:
    try:
        with urllib.request.build_opener(_NoRedirect).open(request, timeout=60) as response:
            return response.status, response.read(limits.TEXT_FILE_BYTES)
    except urllib.error.HTTPError as error:
        with error:
            return error.code, error.read(limits.TEXT_FILE_BYTES)
