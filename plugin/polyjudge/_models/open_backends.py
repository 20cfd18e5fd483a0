"""Backends for models that are given by name."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import zip_longest
from typing import Any

import dotenv
from anyio import Semaphore

from polyjudge._records.connection import Connection

from .backend import Backend
from .compatible_backend import address_of, open_compatible_backend


@asynccontextmanager
async def open_backends(
    names: Sequence[str], connection: Connection, objects: Sequence[Any] = (), *, for_choices: bool = False
) -> AsyncIterator[list[Backend]]:
    """Opens a backend with retries for each model, and closes them afterwards. It is for use outside an Inspect eval.

    Args:
        names: Inspect model names, such as `openai/gpt-4o`.
        connection: How the calls are made. Its concurrency holds for all the models together.
        objects: For each name, the Inspect model that the user gave in its place, or None.
        for_choices: Whether all prompts will ask for the probabilities of choices.
    """
    dotenv.load_dotenv(dotenv.find_dotenv(usecwd=True))  # as Inspect does
    slots = Semaphore(connection.concurrency)
    async with AsyncExitStack() as stack:
        backends = []
        for name, given in zip_longest(names, objects):
            address = address_of(name, connection.model_args) if given is None else None
            if address:
                opening = open_compatible_backend(name, address, connection, slots)
            else:
                # Inspect takes seconds to import.
                from .inspect_backend import open_inspect_backend

                opening = open_inspect_backend(name, given, connection, slots, for_choices=for_choices)
            backends.append(await stack.enter_async_context(opening))
        yield backends
