"""Backends for models that are given by name."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import zip_longest
from typing import Any

from anyio import Semaphore

from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError

from .backend import Backend


@asynccontextmanager
async def open_backends(
    names: Sequence[str], connection: Connection, objects: Sequence[Any] = ()
) -> AsyncIterator[list[Backend]]:
    """Opens a backend with retries for each model, and closes them afterwards. It is for use outside an Inspect eval.

    Args:
        names: Inspect model names, such as `openai/gpt-4o`.
        connection: How the calls are made. Its concurrency holds for all the models together.
        objects: For each name, the Inspect model that the user gave in its place, or None.
    """
    # Inspect takes seconds to import, and an lm-eval task has no need of it.
    from .inspect_backend import backend_outside_eval, open_model, with_own_client

    slots = Semaphore(connection.concurrency)
    async with AsyncExitStack() as stack:
        backends = []
        for name, given in zip_longest(names, objects):
            if given is None:
                model = await stack.enter_async_context(open_model(name, connection.model_args))
            elif connection.model_args:
                raise PolyjudgeError("model_args cannot change a model object. Give them to Inspect's get_model.")
            elif hasattr(given.api, "client"):
                model = await stack.enter_async_context(with_own_client(given))
            else:
                model = given  # local weights, which stay loaded for the user's next call
            backends.append(backend_outside_eval(model, connection, slots))
        yield backends
