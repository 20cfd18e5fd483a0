"""What Ollama and llama.cpp need beyond OpenAI's chat API, which they both speak."""

import json
import math
import ssl
import urllib.error
import urllib.request
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from http import HTTPStatus
from http.client import HTTPException, IncompleteRead
from typing import Any, Literal

import anyio

from polyjudge._records.rating import Failure
from polyjudge._records.reply import Prompt, Reply

from .certificates import trusted_certificates

_QUERY_TIMEOUT = 10  # seconds
_MOST_TIMEOUTS = 4  # in a row. A server that never answers a query must not hold up every call.
_SECONDS_WITHOUT_QUERIES = 120  # after so many timeouts
_PASSING_STATUSES = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_SMALLEST_WINDOW = 256  # tokens
_MOST_CHARACTERS_PER_TOKEN = 6  # natural text has fewer in any language


class LocalServer:
    """Recognises the two servers, makes them begin a reply with its verdict, and notices a prompt that Ollama cut.

    With any other server it changes nothing.

    Args:
        base_url: The address of the API, which usually ends in /v1.
        model: The model's name on the server.
        headers: The headers of a call, with the key.
    """

    def __init__(self, base_url: str, model: str, headers: Mapping[str, str]) -> None:
        self._root = base_url.rstrip("/").removesuffix("/v1")
        self._names = (model.lower(), f"{model.lower()}:latest")
        self._headers = dict(headers)
        self._answers: dict[str, dict[str, Any]] = {}
        self._timeouts: Counter[str] = Counter()
        self._not_before: dict[str, float] = {}
        self._asking = anyio.Lock(fast_acquire=True)

    async def begin(self, prompt: Prompt) -> Prompt:
        """Returns the prompt with the `prefill` or the `schema` that this server is to be sent.

        A small model, left to itself, often writes something else than the verdict whose probabilities we need.
        """
        if not prompt.choices:
            return prompt
        kind = await self.kind()
        if kind == "llama.cpp" and "prefill" not in prompt.refused:
            return prompt
        if kind == "ollama" and "schema" not in prompt.refused:
            # Ollama does not continue a reply. It holds one to a schema, and still gives the model's own probabilities.
            replies = [f"{prompt.prefill} {choice}" for choice in prompt.choices]
            return replace(prompt, prefill="", schema={"type": "string", "enum": replies})
        return replace(prompt, prefill="")

    async def checked(self, prompt: Prompt, reply: Reply) -> Reply:
        """Returns the reply, or the failure `too_long` if the model did not see the whole prompt.

        Ollama drops the start of a prompt that does not fit, also while it writes, and reports success.
        """
        read, needed = reply.input_tokens, reply.input_tokens + reply.output_tokens
        if reply.fault or needed < _SMALLEST_WINDOW:
            return reply
        window = await self._window()
        if window is None:
            # A proxy may hide the window. A cut prompt then shows in a round count that is too low for its text.
            is_round = read >= _SMALLEST_WINDOW and read.bit_count() == 1
            window = read if is_round and len(prompt.text) > _MOST_CHARACTERS_PER_TOKEN * read else None
        if window is None or (read < window and needed <= window):
            return reply
        message = (
            f"The server cut the prompt to fit a window of {window:,} tokens. "
            "For Ollama, raise OLLAMA_CONTEXT_LENGTH or the model's num_ctx."
        )
        return Reply(message, Failure.TOO_LONG, input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)

    async def slots(self) -> int | None:
        """Returns how many prompts a llama.cpp server works on at once. Any other server gives None."""
        slots = (await self._get("/props")).get("total_slots") if await self.kind() == "llama.cpp" else None
        return slots if isinstance(slots, int) and slots > 0 else None

    async def kind(self) -> Literal["ollama", "llama.cpp", "vllm", "other"]:
        """Returns which program the server is."""
        if "models" in await self._get("/api/ps"):
            return "ollama"
        models = (await self._get("/v1/models")).get("data") or []
        owners = [model.get("owned_by") for model in models if isinstance(model, dict)]
        if "llamacpp" in owners:
            return "llama.cpp"
        return "vllm" if "vllm" in owners else "other"

    async def _window(self) -> int | None:
        """Returns the window of the model that Ollama has loaded."""
        for again in (False, True):  # the kept answer may be from before the model was loaded
            running = await self._get("/api/ps", again=again)
            if "models" not in running:
                break
            for model in running["models"] or []:
                if str(model.get("name")).lower() in self._names:
                    return model.get("context_length") or None
        return None

    async def _get(self, path: str, *, again: bool = False) -> dict[str, Any]:
        """Returns the JSON object at a path, or an empty one. The answer is kept, but a failure is not."""
        async with self._asking:
            if path in self._answers and not again:
                return self._answers[path]
            for _ in range(2):  # the reply in hand needs checking too
                if anyio.current_time() < self._not_before.get(path, -math.inf):
                    break
                answer = await anyio.to_thread.run_sync(self._fetch, path, abandon_on_cancel=True)
                if answer is not None:
                    self._answers[path] = answer
                    del self._timeouts[path]
                    return answer
                if self._timeouts[path] >= _MOST_TIMEOUTS:
                    self._not_before[path] = anyio.current_time() + _SECONDS_WITHOUT_QUERIES
            return {}

    def _fetch(self, path: str) -> dict[str, Any] | None:
        """Returns the JSON object at a path, an empty one if there is none, or None if a later try may find it."""
        try:
            request = urllib.request.Request(self._root + path, headers=self._headers)
            handlers: list[urllib.request.BaseHandler] = [_NoRedirects()]
            if request.type == "https":
                handlers.append(urllib.request.HTTPSHandler(context=trusted_certificates()))
            with urllib.request.build_opener(*handlers).open(request, timeout=_QUERY_TIMEOUT) as response:
                answer = json.load(response)
        except urllib.error.HTTPError as error:
            return None if error.code >= HTTPStatus.INTERNAL_SERVER_ERROR or error.code in _PASSING_STATUSES else {}
        except (OSError, IncompleteRead) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                self._timeouts[path] += 1
            return {} if isinstance(cause, ssl.SSLError) else None
        except (ValueError, HTTPException):
            return {}
        return answer if isinstance(answer, dict) else {}


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the key to another address."""

    def redirect_request(self, *args: Any) -> None:
        return None
