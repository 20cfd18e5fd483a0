"""A model that writes free text. Its replies are kept in a folder, so that a rerun makes no call twice."""

from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path
from typing import Any

from polyjudge._data.journal import Journal, open_journal, read_lines
from polyjudge._judging.reasoning import without_opening_reasoning
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.hashing import digest
from polyjudge._records.judge import Generation
from polyjudge._records.rating import CALL_FAILURES, FINAL_FAILURES, Failure
from polyjudge._records.reply import Prompt, Reply
from polyjudge._records.signature import signed_fields
from polyjudge._records.validation import validate

from .backend import Backend
from .concurrency import progress_bar
from .open_backends import open_backends

_MAX_TOKENS = 4096
REPLIES_FILE = "replies.jsonl"
# These are saved for the user to read. A rerun asks again, since the model may have more room by then.
_LACK_OF_ROOM = frozenset({Failure.CUT_OFF, Failure.TOO_LONG})
_SAVED_FAILURES = FINAL_FAILURES | _LACK_OF_ROOM


class Writer:
    """Gets a model's text for each prompt, once.

    Args:
        backend: The model.
        generation: How it writes.
        journal: The file that keeps its replies, if there is one.
        keeps_cut_off: Whether a saved reply that ran into the token limit is final.
    """

    def __init__(
        self, backend: Backend, generation: Generation, journal: Journal | None, *, keeps_cut_off: bool = False
    ) -> None:
        self.model = backend.identity.name
        self._backend = backend
        self._generation = generation
        self._journal = journal
        self._signed_settings = signed_fields(generation)
        saved = read_saved_replies(journal.path) if journal else {}
        ask_again = _LACK_OF_ROOM - {Failure.CUT_OFF} if keeps_cut_off else _LACK_OF_ROOM
        self._replies = {key: reply for key, reply in saved.items() if reply.failure not in ask_again}

    @property
    def failed_calls(self) -> list[Reply]:
        """The replies of this run whose calls failed, and which a rerun asks for again."""
        return [reply for reply in self._replies.values() if reply.failure in CALL_FAILURES]

    def saved_reply(self, prompt: str) -> Reply | None:
        """Returns the reply that `write` would give without a call, if there is one."""
        return self._replies.get(self._key(prompt))

    async def write(self, prompts: Iterable[str], label: str) -> dict[str, Reply]:
        """Returns the reply to each prompt. Where a call failed, its `text` is the server's message.

        Args:
            prompts: The prompts. One that has a saved reply is not sent.
            label: The title of the progress bar. With the empty text there is none.
        """
        keys = {text: self._key(text) for text in prompts}
        pending = [
            (key, Prompt(text=text, generation=self._generation))
            for text, key in keys.items()
            if key not in self._replies
        ]
        with progress_bar(len(pending), label, shown=bool(label)) as bar:

            async def receive(key: str, reply: Reply) -> None:
                self._keep(key, _cleaned(reply))
                bar.update()

            await self._backend.send(pending, receive)
        return {text: self._replies[key] for text, key in keys.items()}

    def _key(self, prompt: str) -> str:
        return digest(self.model, self._signed_settings, prompt, size=32)

    def _keep(self, key: str, reply: Reply) -> None:
        self._replies[key] = reply
        if self._journal and (reply.failure is None or reply.failure in _SAVED_FAILURES):
            self._journal.append([{"key": key, "text": reply.text, "failure": reply.failure}])


def _cleaned(reply: Reply) -> Reply:
    """Returns the reply without its hidden reasoning. One with nothing left is a failure."""
    text = without_opening_reasoning(reply.storable_text).strip()
    if not text and not reply.failure:
        return Reply(failure=Failure.EMPTY)
    return Reply(text, reply.failure)


def read_saved_replies(path: Path) -> dict[str, Reply]:
    """Returns the replies in a writer's file, by the hash of their model, settings and prompt."""
    replies = {}
    for place, line in read_lines(path):
        try:
            failure = Failure(line["failure"]) if line["failure"] else None
            replies[line["key"]] = Reply(line["text"], failure)
        except (KeyError, ValueError):
            raise PolyjudgeError(f"{place}: not a saved reply. Remove the line.") from None
    return replies


@asynccontextmanager
async def open_writer(
    model: str,
    folder: Path | None,
    connection: Connection,
    generation: Mapping[str, Any] | None = None,
    *,
    keeps_cut_off: bool = False,
) -> AsyncIterator[Writer]:
    """Opens a model as a writer, and closes it afterwards.

    Args:
        model: An Inspect model name.
        folder: Where its replies are kept. None keeps them in memory only.
        connection: How the calls are made.
        generation: Fields of `Generation`, as the user gave them.
        keeps_cut_off: As for `Writer`.
    """
    stated = dict(generation or {})
    validate(Generation, stated, "--set")  # before the model is opened, which can take long
    async with open_backends([model], connection) as (backend,):
        settings = validate(Generation, {**stated, **backend.identity.generation}, model)
        with open_journal(folder / REPLIES_FILE) if folder else nullcontext() as journal:
            yield Writer(backend, _with_default_limit(settings), journal, keeps_cut_off=keeps_cut_off)


def _with_default_limit(generation: Generation) -> Generation:
    """Returns the settings with the writer's token limit, if they state none.

    That limit stays out of `model_fields_set`, which tells a backend that it may give the model more room.
    """
    if "max_tokens" in generation.model_fields_set:
        return generation
    values: dict[str, Any] = dict(generation) | {"max_tokens": _MAX_TOKENS}
    return Generation.model_construct(set(generation.model_fields_set), **values)
