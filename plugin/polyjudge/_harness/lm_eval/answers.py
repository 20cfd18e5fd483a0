"""Answers the judge's requests in place of lm-eval, which hands them over as a request type of their own.

So the requests of other tasks in the run take their usual way.
"""

import logging
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from polyjudge._models.backend import Backend
from polyjudge._models.concurrency import progress_bar, run_sync
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError, RunIncompleteError
from polyjudge._records.rating import CALL_FAILURES, Failure
from polyjudge._records.reply import ModelIdentity, Reply

from . import local_model, vllm_choices
from .api_backend import open_api_backend
from .api_formats import format_of
from .reply_cache import ReplyCache
from .requests import REQUEST_TYPE, JudgeRequest, RequestConverter

log = logging.getLogger("polyjudge")

_Receive = Callable[[JudgeRequest, Reply], None]


@dataclass(frozen=True)
class Client:
    """How a task reaches lm-eval's model. Tasks with equal clients share their pace and all that is learned."""

    lm: Any
    """The model, with lm-eval's cache around it if there is one."""
    name: str
    converter: RequestConverter
    connection: Connection

    def register(self) -> None:
        """Gives the model the method that lm-eval will call with our requests."""
        setattr(self.lm, REQUEST_TYPE, answer)


def answer(requests: Sequence[JudgeRequest]) -> list[Any]:
    """Sets each request's `reply`, and returns the responses that lm-eval logs."""
    clients: list[Client] = []
    for request in requests:
        if request.client not in clients:
            clients.append(request.client)
    for client in clients:
        _answer_for(client, [request for request in requests if request.client == client])
    return [request.reply.probabilities or request.reply.storable_text for request in requests]


def _answer_for(client: Client, requests: Sequence[JudgeRequest]) -> None:
    api_format = format_of(client.converter.lm)
    cache = ReplyCache(client.lm, is_served=api_format is not None)
    pending = []
    # With several ranks, lm-eval repeats a request until all have as many. Only its own models need that.
    is_answered_here = bool(api_format) or client.converter.packs
    distinct = {id(request): request for request in requests}.values() if is_answered_here else requests
    for request in distinct:
        if request.too_long and (is_answered_here or request.prompt.choices):
            request.reply = Reply(failure=Failure.TOO_LONG)
        elif saved := cache.get(request):
            request.reply = saved
        else:
            pending.append(request)
    if not pending:
        return
    if is_answered_here or client.converter.scores_all_choices:
        pending.sort(key=lambda request: request.prompt.text)  # so that prompts which start alike come together

    def receive(request: JudgeRequest, reply: Reply) -> None:
        request.reply = reply
        cache.put(request, reply)

    try:
        if api_format:
            run_sync(
                _ask(open_api_backend(api_format(client.converter), client.name, client.connection), pending, receive)
            )
        else:
            _ask_local_model(client, pending, receive)
    except PolyjudgeError as error:
        raise type(error)(f"{error}{_how_to_resume(cache, client)}") from None
    except KeyboardInterrupt:
        log.warning("Stopped.%s", _how_to_resume(cache, client))
        raise
    finally:
        cache.commit()
    _report_failed_calls(client, requests, cache)


def _ask_local_model(client: Client, requests: Sequence[JudgeRequest], receive: _Receive) -> None:
    converter = client.converter
    with_choices = [request for request in requests if request.prompt.choices]
    if with_choices and converter.packs:
        from polyjudge._models.weights.backend import WeightsBackend
        from polyjudge._models.weights.prefix_tree import PrefixTree

        tree = PrefixTree(converter.lm.model, converter.lm.mixed_precision_dtype)
        backend = WeightsBackend(ModelIdentity(client.name), tree, converter.encoder, window=None)
        run_sync(_ask(nullcontext(backend), with_choices, receive))
    elif with_choices:
        vllm_choices.score_choices(converter, with_choices, receive)
    if to_write := [request for request in requests if not request.prompt.choices]:
        local_model.generate(client.lm, converter, to_write, receive)


async def _ask(
    opening: AbstractAsyncContextManager[Backend], requests: Sequence[JudgeRequest], receive: _Receive
) -> None:
    async with opening as backend:
        with progress_bar(len(requests), "Judging") as bar:

            async def receive_and_count(request: JudgeRequest, reply: Reply) -> None:
                receive(request, reply)
                bar.update()

            await backend.send(((request, request.prompt) for request in requests), receive_and_count)


def _how_to_resume(cache: ReplyCache, client: Client) -> str:
    if cache.is_on_disk:
        return "\nThe replies so far are in the cache, and the same command asks only for the others."
    if path := cache.rescue(client.name):
        return f"\nThe replies so far are saved. To ask only for the others, add --use_cache {path}"
    return ""


def _report_failed_calls(client: Client, requests: Sequence[JudgeRequest], cache: ReplyCache) -> None:
    """Warns of calls that failed to the end, or raises an error if all did."""
    failed = [request.reply for request in requests if request.reply.failure in CALL_FAILURES]
    if not failed:
        return
    words = f"{len(failed):,} of {len(requests):,} calls to {client.name} failed: {failed[0].text or failed[0].failure}"
    if len(failed) == len(requests):
        raise RunIncompleteError(words)
    log.warning("%s\nThey count as failures.%s", words, _how_to_resume(cache, client))
