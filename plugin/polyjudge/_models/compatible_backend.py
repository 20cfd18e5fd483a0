"""Calls an `openai-api/` model without Inspect, whose import takes seconds and whose client is bound by one core."""

import os
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

import aiohttp
from anyio import Semaphore

from polyjudge._records.connection import Connection
from polyjudge._records.rating import Failure
from polyjudge._records.reply import ModelIdentity, Prompt, Reply

from .backend import Backend
from .certificates import trusted_certificates
from .chat_reply import completed
from .http_backend import HttpBackend, open_session
from .local_servers import LocalServer
from .openai_chat import Json, chat_reply, response_format, user_content, without_refused_parts
from .pace import Pace
from .retrying import RetryingBackend
from .room import check_reasoning_effort

_NAME = re.compile(r"openai-api/(?P<service>[^/]+)/(?P<model>.+)")
# Inspect changes the requests to OpenAI's reasoning models, behind whichever server they are.
_OPENAI_REASONING_MODEL = re.compile(r"gpt-?[5-9]|(^|[^a-z])o\d|codex", re.IGNORECASE)


class Address(NamedTuple):
    """Where a model is served."""

    base_url: str
    key: str
    model: str


def address_of(name: str, arguments: Mapping[str, Any]) -> Address | None:
    """Returns a model's address as Inspect finds it, or None if it takes Inspect to call it or to say what is wrong."""
    match = _NAME.fullmatch(name)
    if not match or arguments.keys() - {"base_url", "api_key"} or _OPENAI_REASONING_MODEL.search(match["model"]):
        return None
    service = match["service"].upper().replace("-", "_")
    base_url = arguments.get("base_url") or os.environ.get(f"{service}_BASE_URL")
    key = arguments.get("api_key") or os.environ.get(f"{service}_API_KEY")
    if not base_url or not key or "@" in str(base_url) or not str(key).isprintable():
        return None
    return Address(str(base_url).rstrip("/"), str(key), match["model"])


@asynccontextmanager
async def open_compatible_backend(
    name: str, address: Address, connection: Connection, slots: Semaphore
) -> AsyncIterator[Backend]:
    """Opens a paced backend, and closes it afterwards. `slots` limits the calls in flight of a whole jury."""
    is_encrypted = address.base_url.startswith("https")
    async with open_session(trusted_certificates() if is_encrypted else True) as session:
        backend = CompatibleBackend(name, address, session, connection)
        pace = Pace(connection.concurrency, connection.rpm, slots, is_near=not is_encrypted)
        yield RetryingBackend(backend, connection, pace)


class CompatibleBackend(HttpBackend):
    """Sends the request that Inspect's provider `openai-api` would send."""

    def __init__(self, name: str, address: Address, session: aiohttp.ClientSession, connection: Connection) -> None:
        headers = {"Authorization": f"Bearer {address.key}"}
        self._local_server = LocalServer(address.base_url, address.model, headers)
        url = f"{address.base_url}/chat/completions"
        super().__init__(session, url, headers, connection.timeout, self._local_server)
        self.identity = ModelIdentity(name)
        self.concurrency = connection.concurrency
        self._model = address.model

    async def reply_to(self, prompt: Prompt) -> Reply:
        """Makes one call."""
        prompt = await self._local_server.begin(prompt)
        reply = await self.post(self._request(prompt), prompt)
        return reply if reply.fault or reply.failure is Failure.TOO_LONG else completed(reply, prompt)

    def _request(self, prompt: Prompt) -> Json:
        check_reasoning_effort(prompt.generation.reasoning_effort)
        messages = [{"role": "user", "content": user_content(prompt)}]
        if prompt.prefill:
            messages.append({"role": "assistant", "content": prompt.prefill})
        request = {"model": self._model, "messages": messages, **prompt.generation.model_dump(exclude_none=True)}
        if "seed" in request:
            request["seed"] += prompt.draw
        if prompt.choices:
            request |= {"logprobs": True, "top_logprobs": prompt.top_logprobs}
        if prompt.schema:
            request["response_format"] = response_format(prompt)
        return without_refused_parts(request, prompt)

    def read(self, response: Json, prompt: Prompt) -> Reply:
        """Returns the first choice."""
        return chat_reply(response)
