"""A backend that keeps every reply in a file, and never sends a prompt twice."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

from polyjudge._data.images import stored_name
from polyjudge._data.journal import Journal, read_lines
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.hashing import digest
from polyjudge._records.rating import CALL_FAILURES, Failure
from polyjudge._records.reply import Prompt, Reply, Token
from polyjudge._records.signature import signed_fields

from .backend import Backend, Key

# These cost nothing, and the next run may get an answer.
_NOT_SAVED = CALL_FAILURES | {Failure.TOO_LONG}
_PLAIN_FIELDS = ("failure", "probabilities", "tokens", "input_tokens", "output_tokens")


class SavedCalls(Backend):
    """Answers from its file where it can. Call `use` before `send`.

    Args:
        journal: The file of replies.
    """

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._replies = {}
        for place, line in read_lines(journal.path):
            try:
                self._replies[line["key"]] = _reply_in(line)
            except (KeyError, TypeError, ValueError):
                raise PolyjudgeError(f"{place}: not a saved reply. Remove the line.") from None
        self._saved_keys = frozenset(self._replies)
        self.asked: set[str] = set()
        """The keys of the different prompts that it was given, whether or not they needed a call."""
        self.new: list[Reply] = []
        """The replies to the calls that it made."""

    @property
    def reused(self) -> int:
        """How many replies of earlier runs it has used."""
        return len(self.asked & self._saved_keys)

    def use(self, backend: Backend) -> None:
        """Sends further calls to this backend."""
        self._backend = backend
        self.identity = backend.identity

    async def send(
        self, prompts: Iterable[tuple[Key, Prompt]], receive: Callable[[Key, Reply], Awaitable[None]]
    ) -> None:
        """Sends the prompts as `Backend.send` says."""
        waiting: dict[str, list[Key]] = defaultdict(list)
        unsent = {}
        for key, prompt in prompts:
            prompt_key = self._key(prompt)
            self.asked.add(prompt_key)
            if prompt_key in self._replies:
                await receive(key, self._replies[prompt_key])
            else:
                waiting[prompt_key].append(key)
                unsent[prompt_key] = prompt

        async def keep(prompt_key: str, reply: Reply) -> None:
            self._replies[prompt_key] = reply
            self.new.append(reply)
            if reply.failure not in _NOT_SAVED:
                fields = {name: getattr(reply, name) for name in _PLAIN_FIELDS}
                self._journal.append([{"key": prompt_key, "text": reply.text, **fields, "sent": dict(reply.sent)}])
            for key in waiting[prompt_key]:
                await receive(key, reply)

        if unsent:
            await self._backend.send(unsent.items(), keep)

    def _key(self, prompt: Prompt) -> str:
        model = [self.identity.name, dict(self.identity.wrapping)]
        asked = [prompt.text, prompt.choices, prompt.prefill, prompt.schema, prompt.draw]
        images = [stored_name(image) for image in prompt.images]
        return digest(model, asked, images, signed_fields(prompt.generation), size=32)


def _reply_in(line: dict[str, Any]) -> Reply:
    fields = {name: line[name] for name in _PLAIN_FIELDS}
    fields["failure"] = Failure(line["failure"]) if line["failure"] else None
    fields["tokens"] = tuple(Token(text, tuple(map(tuple, others))) for text, others in line["tokens"])
    return Reply(line["text"], **fields, sent=line["sent"])
