"""The interface to a model."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, islice
from typing import TypeVar

import anyio

from polyjudge._records.reply import ModelIdentity, Prompt, Reply

from .concurrency import run_concurrently

Key = TypeVar("Key")
"""Whatever the caller needs to know which prompt a reply belongs to. A backend only hands it back."""

_LONG_PROMPT = 1000  # characters. A shorter start is not worth waiting for one slot.
_LONGEST_RUN = 50  # prompts, so that even a single document keeps several slots busy


class Backend(ABC):
    """A way to reach one model: prompts go in, and replies come out. It knows no criterion and parses nothing."""

    identity: ModelIdentity

    @abstractmethod
    async def send(
        self, prompts: Iterable[tuple[Key, Prompt]], receive: Callable[[Key, Reply], Awaitable[None]]
    ) -> None:
        """Sends any number of prompts, and hands over each reply as soon as it is there.

        A call that fails gives a reply with a `failure` and a `fault`. Only a run that cannot go on raises an error.

        Args:
            prompts: The prompts, each with its key. They are made as they are taken, so take only as needed.
            receive: Gets each key once, with its reply, in any order.
        """


class CallBackend(Backend):
    """A backend that makes a call of its own for each prompt, as to a server.

    A subclass makes one attempt. `RetryingBackend` wraps it to pace, to retry, and to stop a hopeless run.
    """

    concurrency: int | None = None
    """How many prompts are worked on at once. None takes all."""
    _free_slots: anyio.Semaphore | None = None

    @abstractmethod
    async def reply_to(self, prompt: Prompt) -> Reply:
        """Returns the reply to one prompt."""

    async def prefix_slots(self) -> int | None:
        """Returns the number of slots of a server in which each remembers only its own last prompt, or else None."""
        return None

    async def send(
        self, prompts: Iterable[tuple[Key, Prompt]], receive: Callable[[Key, Reply], Awaitable[None]]
    ) -> None:
        """Sends the prompts as `Backend.send` says."""

        receiving = anyio.Lock()

        async def send_one(call: tuple[Key, Prompt]) -> None:
            key, prompt = call
            reply = await self.reply_to(prompt)
            # Replies come in bursts. Taken one by one, they let new calls start in between. None may be lost to a stop.
            with anyio.CancelScope(shield=True):
                async with receiving:
                    await receive(key, reply)

        async def send_run(run: list[tuple[Key, Prompt]]) -> None:
            # The server gives a prompt to the idle slot that has most of its start, which is then the run's own.
            async with self._free_slots or nullcontext():
                for call in run:
                    await send_one(call)

        calls = iter(prompts)
        first = list(islice(calls, 2))
        is_long = bool(first) and len(first[0][1].text) > _LONG_PROMPT
        slots = await self.prefix_slots() if is_long else None
        if slots:
            self._free_slots = self._free_slots or anyio.Semaphore(slots)  # A scorer calls `send` for each sample.
            await run_concurrently(_runs(chain(first, calls)), send_run, min(slots, self.concurrency or slots))
        elif len(first) == 1:  # then a group of tasks would only cost time
            await send_one(first[0])
        else:
            await run_concurrently(chain(first, calls), send_one, self.concurrency)


def _runs(calls: Iterable[tuple[Key, Prompt]]) -> Iterator[list[tuple[Key, Prompt]]]:
    """Yields the calls in runs, in which each prompt has a long start in common with the one before it."""
    run: list[tuple[Key, Prompt]] = []
    for call in calls:
        if run and (len(run) == _LONGEST_RUN or not call[1].text.startswith(run[-1][1].text[:_LONG_PROMPT])):
            yield run
            run = []
        run.append(call)
    if run:
        yield run
