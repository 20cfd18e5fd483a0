"""How many tokens a model needs for a reply, where the user has set no limit."""

import logging
import re
from collections.abc import Awaitable, Callable
from dataclasses import replace

import anyio

from polyjudge._judging.probability import opens_with_choice
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.rating import Failure
from polyjudge._records.reply import Prompt, Reply

log = logging.getLogger("polyjudge")

REASONING_ROOM = 16384  # a limit costs nothing until it is used, so one large step is cheaper than many small ones
_MOST_ROOM = 32768
_PLAIN_ROOM = 4096  # for a model that shows no reasoning. It may only be repeating itself.
_MOST_TRIALS = 3  # different prompts that try that room in vain. One alone may be unusually hard.
_LEAST_GAIN = 1.05  # a limit must be so many times one that was too small, to be worth paying for the reply again
THINKING_BUDGETS = {"minimal": 2048, "low": 4096, "medium": 10000, "high": 16000, "xhigh": 32000, "max": 32000}
"""The tokens that Inspect gives each reasoning effort, where a provider takes a budget. The room must be larger."""

_NAMES_THE_LIMIT = re.compile(r"max.?(new.?|completion.?|output.?)?tokens", re.IGNORECASE)

Ask = Callable[[Prompt, int | None], Awaitable[Reply]]
"""Sends a prompt with this many tokens for the reply. None takes what `Room.apply` gives when the call starts."""


def check_reasoning_effort(effort: str | None) -> None:
    """Raises an error unless a reasoning effort is one that the providers know."""
    known = ("none", *THINKING_BUDGETS)
    if effort and effort not in known:
        raise PolyjudgeError(f"There is no reasoning_effort '{effort}'. {suggest(effort, known)}")


def may_grow(prompt: Prompt) -> bool:
    """Returns whether a prompt's token limit is only a default."""
    return "max_tokens" not in prompt.generation.model_fields_set


def with_room(prompt: Prompt, tokens: int) -> Prompt:
    """Returns the prompt with another token limit."""
    if tokens == prompt.generation.max_tokens:
        return prompt
    return replace(prompt, generation=prompt.generation.model_copy(update={"max_tokens": tokens}))


class Room:
    """Finds the token limit that one model needs, and keeps it for later calls.

    Args:
        model: The model's name, for messages.
    """

    def __init__(self, model: str) -> None:
        self._model = model
        self._tokens = 0
        self._reasons = False
        self._trial = anyio.Lock()
        self._failed_trials: set[str] = set()
        self._announced_tokens = 0

    def apply(self, prompt: Prompt) -> Prompt:
        """Returns the prompt with the room that is known to be needed."""
        if not may_grow(prompt):
            return prompt
        budget = THINKING_BUDGETS.get(prompt.generation.reasoning_effort or "")
        if budget and not self._tokens:
            self._tokens = max(REASONING_ROOM, budget + _PLAIN_ROOM)
        return with_room(prompt, max(self._tokens, prompt.generation.max_tokens))

    async def reply_to(self, prompt: Prompt, ask: Ask) -> Reply:
        """Returns the reply to a prompt, which is asked again with more room for as long as that may help."""
        reply = await ask(prompt, None)
        if not may_grow(prompt):
            return reply
        reply = await self._within_server_limit(prompt, reply, ask, cut_reply=None)
        while _lacks_room(prompt, reply):
            had = _room_of(prompt, reply)
            self._reasons = self._reasons or bool(reply.reasoned)
            if self._reasons and self._tokens <= had < _MOST_ROOM:
                self._keep(min(max(REASONING_ROOM, 2 * had), _MOST_ROOM))
            if self._tokens > had:
                # The number is fixed now, since another call may lower the kept room while this one waits.
                longer = await self._within_server_limit(prompt, await ask(prompt, self._tokens), ask, cut_reply=reply)
            else:
                longer = await self._try_plain_room(prompt, reply, ask)
            if longer is reply:
                break
            # The tokens of the first attempt were paid for too.
            reply = replace(
                longer,
                input_tokens=longer.input_tokens + reply.input_tokens,
                output_tokens=longer.output_tokens + reply.output_tokens,
            )
            if _room_of(prompt, reply) <= had:
                break
        return reply

    async def _try_plain_room(self, prompt: Prompt, cut_reply: Reply, ask: Ask) -> Reply:
        """Asks again after a reply that shows no reasoning. The chat template may have opened it without a tag.

        One prompt tries at a time, and the others follow only if that helps: a small model may write for ever.
        """
        if cut_reply.reasoned is False or _room_of(prompt, cut_reply) >= _PLAIN_ROOM:
            return cut_reply
        async with self._trial:
            if not self._tokens:
                if len(self._failed_trials) >= _MOST_TRIALS or prompt.text in self._failed_trials:
                    return cut_reply
                reply = await self._within_server_limit(prompt, await ask(prompt, _PLAIN_ROOM), ask, cut_reply)
                if reply.failure is None:
                    self._reasons = bool(reply.reasoned)
                    self._keep(_room_of(prompt, reply))
                elif reply.fault is None:
                    self._failed_trials.add(prompt.text)
                    if len(self._failed_trials) == 1:
                        log.warning("%s wrote on with more room too. If it reasons, set max_tokens.", self._model)
                    return reply if reply.reasoned else cut_reply
                return reply
        return await self._within_server_limit(prompt, await ask(prompt, None), ask, cut_reply)

    async def _within_server_limit(self, prompt: Prompt, reply: Reply, ask: Ask, cut_reply: Reply | None) -> Reply:
        """Asks with less room while the server refuses so much. Returns `cut_reply` if no more than its room fits."""
        too_small = _room_of(prompt, cut_reply) if cut_reply else prompt.generation.max_tokens - 1
        while refuses_room(reply) and (refused := _room_of(prompt, reply)) > prompt.generation.max_tokens:
            if too_small < self._tokens < refused:
                tokens = self._tokens
            elif not cut_reply or refused // 2 >= 2 * too_small:
                tokens = refused // 2
            else:
                tokens = (too_small + refused) // 2
                if tokens < _LEAST_GAIN * too_small:
                    self._tokens = min(self._tokens, too_small)  # so that later calls start with what fits
                    return cut_reply
            reply = await ask(prompt, max(tokens, prompt.generation.max_tokens))
            if reply.fault is None:
                self._tokens = _room_of(prompt, reply)
        return reply

    def _keep(self, tokens: int) -> None:
        if tokens > self._announced_tokens:
            self._announced_tokens = tokens
            log.warning("%s needs more room to answer. Its replies may now have %s tokens.", self._model, f"{tokens:,}")
        self._tokens = tokens


def _room_of(prompt: Prompt, reply: Reply) -> int:
    return int(reply.sent.get("max_tokens", prompt.generation.max_tokens))


def _lacks_room(prompt: Prompt, reply: Reply) -> bool:
    if reply.failure is not Failure.CUT_OFF:
        return False
    return not opens_with_choice(reply.text, prompt.choices, prompt.prefill)


def refuses_room(reply: Reply) -> bool:
    """Returns whether a smaller token limit may make the server take the call."""
    if reply.fault is None:
        return False
    names_the_limit = reply.failure is Failure.REJECTED and _NAMES_THE_LIMIT.search(reply.text) is not None
    return names_the_limit or reply.failure is Failure.TOO_LONG
