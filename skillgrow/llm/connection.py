"""HTTP to one endpoint: its address, its key, and keeping that key out of whatever comes back."""

import json
import os
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from skillgrow.config.model import ModelConfig
from skillgrow.errors import HarnessError
from skillgrow.llm.faults import ProviderFault, error_text, late_fault
from skillgrow.llm.messages import Json
from skillgrow.redaction import Redactor
from skillgrow.wording import phrase

if TYPE_CHECKING:
    from openai import OpenAI

_HEADER_NAME = re.compile(r"^\s*([^:\n]+?)\s*:", re.MULTILINE)


def key_of(config: ModelConfig) -> tuple[str, str]:
    """The variable that holds the model's key, and its value. Either may be empty."""
    name = config.api_key_env or ("OPENAI_API_KEY" if _is_ambient(config) else "")
    return name, os.environ.get(name, "").strip()


def _is_openai(config: ModelConfig) -> bool:
    return urlsplit(config.url).hostname == "api.openai.com"


def _is_ambient(config: ModelConfig) -> bool:
    """The OPENAI_* variables are meant for OpenAI, or for the address that is set beside them."""
    return _is_openai(config) or config.base_url is None


class Connection:
    """Rate limits, server errors and timeouts are retried by `openai`, which honours Retry-After."""

    def __init__(self, config: ModelConfig) -> None:
        self._config = config
        self.url = config.url
        self.is_openai = _is_openai(config)
        self.redactor = Redactor([key_of(config)])
        """Servers quote a key that they refuse."""

    def post(self, path: str, body: Json, join: Callable[[Iterable[Json]], Json]) -> Any:
        """The answer's JSON, or its text if it is none. `join` reads a stream. Errors raise."""
        import httpx2
        import openai

        # Each error is raised `from None`: the original may quote the key.
        try:
            answer = self._cleaned(self._post(path, body, join))
        except ProviderFault as fault:
            raise ProviderFault(fault.status, self._cleaned(fault.said), late=True) from None
        except openai.APIStatusError as error:
            raise ProviderFault(error.status_code, self._cleaned(error_text(error.body))) from None
        except (openai.APITimeoutError, httpx2.TimeoutException):
            raise HarnessError(
                phrase("{url} gave no reply within {s:g} s.", url=self.url, s=float(self._config.timeout)),
                hint=phrase("Raise the model's timeout, or use fewer workers."),
            ) from None
        except openai.APIConnectionError as error:
            cause = self.redactor.hide(str(error.__cause__ or error))
            raise HarnessError(
                phrase("{url} cannot be reached ({cause}).", url=self.url, cause=cause),
                hint=phrase("Check base_url, and that the server is running."),
            ) from None
        except (openai.APIError, httpx2.HTTPError) as error:  # A stream held an error, or broke off.
            raise late_fault(self._cleaned(getattr(error, "body", None) or str(error))) from None
        except json.JSONDecodeError as error:
            return self._cleaned(error.doc)
        if isinstance(answer, dict) and answer.get("error"):
            raise late_fault(answer["error"])
        return answer

    def _post(self, path: str, body: Json, join: Callable[[Iterable[Json]], Json]) -> Any:
        from openai import Stream

        if not body.get("stream"):
            return self._openai.post(path, body=body, cast_to=object)
        with self._openai.post(
            path, body=body, cast_to=object, stream=True, stream_cls=Stream[Any]
        ) as events:
            return join(events)

    def _cleaned(self, data: Any) -> Any:
        """Without the key, and without half a surrogate pair, which JSON can carry and no file can."""
        return json.loads(self.redactor.hide(json.dumps(data, ensure_ascii=False)).encode(errors="replace"))

    @cached_property
    def _key(self) -> str:
        name, key = key_of(self._config)
        if not key and (self._config.api_key_env or self.is_openai):
            raise HarnessError(
                phrase(
                    "the variable {name} is not set, so there is no key for {url}.", name=name, url=self.url
                ),
                hint=phrase("Set it, or give the base_url of a server that needs no key."),
            )
        if not (key.isascii() and key.isprintable()):
            raise HarnessError(
                phrase(
                    "the variable {name} holds a character that no key has, such as a line break.", name=name
                ),
                hint=phrase("Set it to the key alone."),
            )
        return key or "none"

    @cached_property
    def _openai(self) -> "OpenAI":
        import openai

        address, _, query = self.url.partition("?")
        headers: dict[str, Any] = {}
        if not _is_ambient(self._config):
            custom = _HEADER_NAME.findall(os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
            headers = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *custom], openai.omit)
        headers = {name: value for name, value in headers.items() if name.lower() != "authorization"}
        headers["Authorization"] = f"Bearer {self._key}"
        if "api-version=" in query:  # Azure's dated addresses take the key in a header of their own.
            headers["api-key"] = self._key
        return openai.OpenAI(
            api_key=self._key,
            base_url=address,
            default_query=dict(parse_qsl(query)),
            timeout=self._config.timeout,
            max_retries=self._config.retries,
            default_headers=headers,
        )
