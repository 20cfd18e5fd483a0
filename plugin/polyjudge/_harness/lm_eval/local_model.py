"""Generating with one of lm-eval's own models, such as `hf` or `vllm`, which returns nothing but a text."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from lm_eval.api.instance import Instance

from polyjudge._judging.reasoning import shows_reasoning
from polyjudge._models.chat_reply import completed
from polyjudge._models.concurrency import progress_bar
from polyjudge._models.room import REASONING_ROOM, may_grow, with_room
from polyjudge._records.rating import Failure
from polyjudge._records.reply import Reply

from .requests import JudgeRequest, RequestConverter, reply_from_response
from .weights import PackedWriter

log = logging.getLogger("polyjudge")

_FIRST_BATCH = 8  # requests that show whether the model reasons
_SAMPLED_BATCH = 64  # lm-eval's cache skips sampled replies, so we save them after each batch of this many
_NEARLY_ALL = 0.98  # a text can have slightly fewer tokens when it is encoded again


def generate(
    lm: Any,
    converter: RequestConverter,
    requests: Sequence[JudgeRequest],
    receive: Callable[[JudgeRequest, Reply], None],
) -> None:
    """Has the model answer the requests, with more room if it reasons and the user has set no limit.

    Args:
        lm: The model, with lm-eval's cache around it if there is one.
        converter: The converter for the model.
        requests: The requests.
        receive: Gets each request with its reply.
    """
    reasons = converter.template_opens_reasoning
    # Ranks that share one model must all make the same calls, so none may change its plan after a reply.
    may_ask_again = converter.lm.world_size == 1 or converter.packs
    batches: Iterable[Sequence[JudgeRequest]] = _batches(requests) if may_ask_again else [requests]
    if converter.packs:
        lm = PackedWriter(lm)
        batches = _packed_batches(requests, lm)
    for batch in batches:
        cut_off = []
        for request, reply in zip(batch, _replies(lm, converter, batch, with_more_room=reasons), strict=True):
            can_grow = may_ask_again and not reasons and may_grow(request.prompt)
            if can_grow and reply.failure is Failure.CUT_OFF and reply.reasoned:
                cut_off.append(request)
            else:
                receive(request, reply)
        if cut_off:
            reasons = True
            log.warning("The model reasons. Its replies may now have %s tokens.", f"{REASONING_ROOM:,}")
            for request, reply in zip(cut_off, _replies(lm, converter, cut_off, with_more_room=True), strict=True):
                receive(request, reply)


def _packed_batches(requests: Sequence[JudgeRequest], writer: PackedWriter) -> Iterator[Sequence[JudgeRequest]]:
    """Yields as many requests as the model writes at once, so that each batch is saved when it is done."""
    with progress_bar(len(requests), "Judging") as bar:
        done = 0
        while batch := requests[done : done + writer.batch_size]:
            yield batch
            done += len(batch)
            bar.update(len(batch))


def _batches(requests: Sequence[JudgeRequest]) -> list[Sequence[JudgeRequest]]:
    first, rest = requests[:_FIRST_BATCH], requests[_FIRST_BATCH:]
    is_sampled = any(request.prompt.generation.temperature for request in rest)
    size = _SAMPLED_BATCH if is_sampled else max(len(rest), 1)
    return [first, *(rest[start : start + size] for start in range(0, len(rest), size))]


def _replies(
    lm: Any, converter: RequestConverter, requests: Sequence[JudgeRequest], *, with_more_room: bool
) -> list[Reply]:
    prompts, instances = [], []
    for request in requests:
        prompt, arguments = request.prompt, request.args
        if with_more_room and may_grow(prompt) and not request.too_long:
            prompt = with_room(prompt, _largest_room(converter, request))
            arguments = (arguments[0], converter.gen_kwargs(prompt), *arguments[2:])
        prompts.append(prompt)
        instances.append(Instance("generate_until", request.doc, arguments, request.idx, request.metadata))

    replies = []
    for request, prompt, text in zip(requests, prompts, lm.generate_until(instances), strict=True):
        reply = reply_from_response(text, prompt)
        limit = prompt.generation.max_tokens
        if converter.leaves_reasoning_open(reply.text):
            reply = replace(reply, failure=Failure.CUT_OFF, reasoned=True)
        elif converter.has_tokenizer and converter.count_tokens(reply.text) >= _NEARLY_ALL * limit:
            reply = replace(reply, failure=Failure.CUT_OFF, reasoned=shows_reasoning(reply.text))
        if limit != request.prompt.generation.max_tokens:
            reply = replace(reply, sent={"max_tokens": limit})
        replies.append(completed(reply, prompt))
    return replies


def _largest_room(converter: RequestConverter, request: JudgeRequest) -> int:
    """Returns the room for reasoning that the window leaves. It is a multiple of the default, to share batches."""
    default = request.prompt.generation.max_tokens
    free = converter.free_tokens(request.prompt)
    room = REASONING_ROOM if free is None else min(REASONING_ROOM, free)
    return max(default, room - room % default)
