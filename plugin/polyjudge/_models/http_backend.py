"""A backend that makes its own HTTP calls."""

import json
import urllib.request
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from http import HTTPStatus
from ssl import SSLContext
from typing import Any

import aiohttp

from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.reply import Prompt, Reply

from .backend import CallBackend
from .deadlines import Deadlines
from .faults import TIMED_OUT, reply_for_broken_call, reply_for_status
from .local_servers import LocalServer
from .openai_chat import Json
from .secrets import Secrets

_CONNECT_TIMEOUT = 30  # seconds


def open_session(ssl: SSLContext | bool) -> aiohttp.ClientSession:
    """Returns an HTTP client without limits of its own, which the caller must close."""
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, ssl=ssl),
        timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_TIMEOUT),
    )


class HttpBackend(CallBackend):
    """Sends each prompt as one request. A subclass gives the request and the response their form.

    Args:
        session: The HTTP client.
        url: Where the calls go.
        headers: The headers of a call, with the key.
        timeout: Seconds for one attempt. None takes the default.
        server: Set where the server may be one that needs special care.
    """

    def __init__(
        self,
        session: aiohttp.ClientSession,
        url: str,
        headers: Mapping[str, str],
        timeout: int | None,
        server: LocalServer | None,
    ) -> None:
        self._session = session
        self._url = url
        self._proxy = _proxy_for(url)
        self._headers = headers
        self._deadlines = Deadlines(timeout)
        self._secrets = Secrets([], headers)
        self._server = server

    @abstractmethod
    def read(self, response: Json, prompt: Prompt) -> Reply:
        """Returns the reply in a successful response. One of another form raises a LookupError or a TypeError."""

    async def prefix_slots(self) -> int | None:
        """Returns the number of a llama.cpp server's slots."""
        return await self._server.slots() if self._server else None

    async def post(self, request: Json, prompt: Prompt) -> Reply:
        """Makes one call. Its reply holds no key, and says which settings the request left out."""
        reply = await self._post(request, prompt)
        if reply.fault:
            return replace(reply, text=self._secrets.hide_in_error(reply.text))
        if left_out := _left_out(prompt, request):
            reply = replace(reply, sent=left_out)
        return await self._server.checked(prompt, reply) if self._server else reply

    async def _post(self, request: Json, prompt: Prompt) -> Reply:
        try:
            with self._deadlines.limit(prompt.generation.max_tokens):
                call = self._session.post(self._url, json=request, headers=self._headers, proxy=self._proxy)
                async with call as response:
                    text = self._secrets.hide(await response.text("utf-8", errors="replace"))
        except (aiohttp.InvalidURL, aiohttp.NonHttpUrlClientError):
            raise PolyjudgeError(
                "base_url is no address. Write it, or the variable that ends in _BASE_URL, as http://HOST:PORT/v1."
            ) from None
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            return reply_for_broken_call(str(error), unreachable=True)
        except TimeoutError:
            return TIMED_OUT
        except aiohttp.ClientError as error:
            return reply_for_broken_call(str(error) or type(error).__name__, unreachable=False)

        body = _json_or_text(text)
        if not response.ok:
            return reply_for_status(response.status, body, response.headers)
        try:
            if body.get("error") and not body.get("choices"):  # a gateway can report an error with the status 200
                code = body["error"].get("code") if isinstance(body["error"], dict) else None
                return reply_for_status(code if isinstance(code, int) else HTTPStatus.BAD_GATEWAY, body, {})
            return self.read(body, prompt)
        except (LookupError, TypeError, AttributeError):
            return reply_for_broken_call(f"The answer is not in the form of this API: {text}", unreachable=False)


def _proxy_for(url: str) -> str | None:
    """Returns the proxy that the environment names. aiohttp's `trust_env` would also take a login from .netrc."""
    scheme, _, rest = url.partition("://")
    host = rest.partition("/")[0]
    return None if urllib.request.proxy_bypass(host) else urllib.request.getproxies().get(scheme)


def _json_or_text(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _left_out(prompt: Prompt, request: Json) -> dict[str, None]:
    """Returns the judge's settings that the request lacks, as `Reply.sent` records them."""
    names = [name for name in ("temperature", "seed") if getattr(prompt.generation, name) is not None]
    left_out = [name for name in names if name not in request]
    if prompt.schema and "response_format" not in request:
        left_out.append("schema")
    return dict.fromkeys(left_out)
