"""The backend for a server that lm-eval's model names.

lm-eval's own client ends the run at one bad item, hides why a reply ended, and prints the key of a failed request.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

import aiohttp

from polyjudge._models.backend import CallBackend
from polyjudge._models.chat_reply import completed
from polyjudge._models.choice_search import SearchingBackend
from polyjudge._models.http_backend import HttpBackend, open_session
from polyjudge._models.local_servers import LocalServer
from polyjudge._models.openai_chat import Json
from polyjudge._models.pace import Pace
from polyjudge._models.retrying import DEFAULT_RETRIES, RetryingBackend
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.rating import Failure
from polyjudge._records.reply import Fault, ModelIdentity, Prompt, Reply

from .api_formats import AnthropicMessages, ApiFormat, Completions

_STOCK_TIMEOUT = 300  # lm-eval's default, which gives way to ours: that grows with the room for a reply


@asynccontextmanager
async def open_api_backend(api: ApiFormat, name: str, connection: Connection) -> AsyncIterator[CallBackend]:
    """Opens a paced backend with the address, the key and the limits of lm-eval's model, and closes it afterwards."""
    lm = api.lm
    concurrency = max(1, getattr(lm, "_concurrent", 1))
    retries = max(DEFAULT_RETRIES, getattr(lm, "max_retries", 0) - 1)  # lm-eval counts the first attempt too
    if connection.timeout is None and getattr(lm, "timeout", _STOCK_TIMEOUT) != _STOCK_TIMEOUT:
        connection = replace(connection, timeout=lm.timeout)
    async with open_session(bool(getattr(lm, "verify_certificate", True))) as session:
        calls = ApiBackend(api, ModelIdentity(name), session, connection.timeout, concurrency)
        backend = RetryingBackend(calls, connection, Pace(concurrency, connection.rpm), harness_retries=retries)
        yield SearchingBackend(backend, api.converter.encoder) if type(api) is Completions else backend


class ApiBackend(HttpBackend):
    """Sends each prompt as one HTTP request.

    Args:
        api: The form of the calls.
        identity: The model.
        session: The HTTP client.
        timeout: Seconds for one attempt. None takes the default.
        concurrency: How many prompts are worked on at once.
    """

    def __init__(
        self,
        api: ApiFormat,
        identity: ModelIdentity,
        session: aiohttp.ClientSession,
        timeout: int | None,
        concurrency: int,
    ) -> None:
        self.identity = identity
        self.concurrency = concurrency
        self._api = api
        try:
            headers = dict(getattr(api.lm, "header", {}))
        except ValueError as error:  # the key is not set
            raise PolyjudgeError(str(error)) from None
        server = None
        if not isinstance(api, AnthropicMessages) and "api.openai.com" not in api.url:
            base_url = api.url.rstrip("/").removesuffix("/completions").removesuffix("/chat")
            server = LocalServer(base_url, str(getattr(api.lm, "model", "")), headers)
        super().__init__(session, api.url, headers, timeout, server)

    async def reply_to(self, prompt: Prompt) -> Reply:
        """Makes one call."""
        api = self._api
        if isinstance(api, Completions) and prompt.choices:
            is_vllm = self._server is not None and await self._server.kind() == "vllm"
            return await self.post(api.request_for_choices(prompt, is_vllm=is_vllm), prompt)
        if prompt.choices:
            prompt = await self._server.begin(prompt) if self._server else replace(prompt, prefill="")
        elif api.converter.is_too_long(prompt):  # with more room than the task checked
            return Reply("The prompt and its reply exceed max_length.", Failure.TOO_LONG, fault=Fault())
        reply = await self.post(api.request(prompt), prompt)
        return reply if reply.fault or reply.failure is Failure.TOO_LONG else completed(reply, prompt)

    def read(self, response: Json, prompt: Prompt) -> Reply:
        """Returns the reply in a response of the API."""
        return self._api.reply(response, prompt)
