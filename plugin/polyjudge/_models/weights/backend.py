"""The backend that reads the probabilities of choices from local weights."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import anyio
import numpy as np

from polyjudge._models.backend import CallBackend
from polyjudge._models.choice_tokens import PromptEncoder, Start
from polyjudge._records.rating import Failure
from polyjudge._records.reply import Fault, ModelIdentity, Prompt, Reply

from .prefix_tree import PrefixTree

PROMPTS_AT_ONCE = 1024
"""How many prompts are sorted into one tree. It is many documents' worth, and their tokens take little memory."""
_SECONDS_TO_GATHER = 0.02


@dataclass(eq=False)
class _Call:
    prompt: Prompt
    reply: Reply | Exception | None = None
    woken: anyio.Event = field(default_factory=anyio.Event)


class WeightsBackend(CallBackend):
    """Answers prompts that have choices. All the calls that wait at one time share their forward passes.

    One of the waiting calls runs the passes, so that no task outlives its caller. When that call has its own reply,
    it wakes another to go on.

    Args:
        identity: The model.
        tree: Runs its weights.
        encoder: Knows its tokens.
        window: The most tokens that it reads, if the caller has not checked that.
    """

    concurrency = PROMPTS_AT_ONCE

    def __init__(self, identity: ModelIdentity, tree: PrefixTree, encoder: PromptEncoder, window: int | None) -> None:
        self.identity = identity
        self._tree = tree
        self._encoder = encoder
        self._window = window
        self._unanswered: dict[_Call, None] = {}
        self._leader: _Call | None = None
        self._passes: Iterator[None] | None = None
        self._one_pass_at_a_time = threading.Lock()  # a cancelled leader's pass goes on in its thread

    async def reply_to(self, prompt: Prompt) -> Reply:
        """Returns the probabilities of a prompt's choices, as soon as the pass that holds them is done."""
        call = _Call(prompt)
        self._unanswered[call] = None
        self._leader = self._leader or call
        try:
            if self._leader is not call:
                await call.woken.wait()
            while call.reply is None:
                await self._run_pass()
            if isinstance(call.reply, Exception):
                raise call.reply
            return call.reply
        finally:
            self._unanswered.pop(call, None)
            if self._leader is call:
                self._leader = next(iter(self._unanswered), None)
                if self._leader:
                    self._leader.woken.set()

    async def _run_pass(self) -> None:
        if self._passes is None:
            gathered = 0
            while gathered != len(self._unanswered):  # A harness starts its calls one by one.
                gathered = len(self._unanswered)
                await anyio.sleep(_SECONDS_TO_GATHER)
            self._passes = self._answer_by_pass(list(self._unanswered))
        if not await anyio.to_thread.run_sync(self._advance, self._passes):
            self._passes = None
        for call in [call for call in self._unanswered if call.reply is not None]:
            del self._unanswered[call]
            call.woken.set()

    def _advance(self, passes: Iterator[None]) -> bool:
        """Runs the next pass, and returns whether there was one."""
        with self._one_pass_at_a_time:
            return next(passes, False) is None

    def _answer_by_pass(self, calls: Sequence[_Call]) -> Iterator[None]:
        """Gives the calls their replies, and yields after each pass. Each start of a choice is a sequence."""
        choices, lengths = {}, {}
        sequences, places = [], []
        for call in calls:
            try:
                tokens, choices[call] = self._encoder.encode(call.prompt)
            except Exception as error:  # a chat template can raise anything, and the other prompts are sound
                call.reply = error
                continue
            lengths[call] = len(tokens)
            needed = len(tokens) + choices[call].longest
            if self._window and needed > self._window:
                text = f"{needed} tokens in a window of {self._window}"
                call.reply = Reply(text, Failure.TOO_LONG, fault=Fault())
                continue
            for start in choices[call].next_tokens:
                sequences.append(np.array([*tokens, *start]))
                places.append((call, start))
        yield

        steps: dict[_Call, dict[Start, dict[int, float]]] = {call: {} for call in calls}
        for finished in self._tree.run(sequences):
            for index, logits in zip(finished.indices, finished.logits, strict=True):
                shares = logits.float().softmax(-1)  # row by row, which needs little memory
                call, start = places[index]
                wanted = choices[call].next_tokens[start]
                steps[call][start] = dict(zip(wanted, shares[wanted].tolist(), strict=True))
                if len(steps[call]) == len(choices[call].next_tokens):
                    probabilities = choices[call].probabilities(steps.pop(call))
                    call.reply = Reply(probabilities=probabilities, input_tokens=lengths[call])
            yield
