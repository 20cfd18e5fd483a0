"""The probabilities of choices, from an engine that gives them only along the tokens that it writes.

Such a request can use the engine's prefix cache, which one for the probabilities of a prompt's own tokens cannot.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from polyjudge._records.reply import Prompt, Reply

from .backend import CallBackend
from .choice_tokens import ChoiceTokens, PromptEncoder, Start, probability_of

_NEGLIGIBLE = 0.001  # of the choices' total probability. Such a start is not worth another request.


class ChoiceSearch:
    """Says which requests one prompt still needs. Where the model writes a choice's start, the first is enough."""

    def __init__(self, choices: ChoiceTokens) -> None:
        self._choices = choices
        self._steps: dict[Start, Mapping[int, float]] = {}

    def open_starts(self) -> list[Start]:
        """Returns the starts of choices after which the model should now be asked to write."""
        unknown = [start for start in self._choices.next_tokens if start not in self._steps]
        least = _NEGLIGIBLE * sum(self.probabilities().values())
        return [start for start in unknown if probability_of(start, self._steps) > least]

    def add(self, start: Start, written: Iterable[tuple[int, Mapping[int, float]]]) -> None:
        """Notes what the model wrote after a start: each token, with the probabilities of the tokens at its place."""
        self._steps[start] = {}
        for token, probabilities in written:
            self._steps[start] = probabilities
            start = (*start, token)

    def probabilities(self) -> dict[str, float]:
        """Returns each choice's probability, as far as it is known."""
        return self._choices.probabilities(self._steps)


class SearchingBackend(CallBackend):
    """Gives the probabilities of choices through a backend that continues tokens.

    Args:
        backend: It writes after a prompt's `begun` tokens, and gives each `Token` the text of its number.
        encoder: Knows the model's tokens.
    """

    def __init__(self, backend: CallBackend, encoder: PromptEncoder) -> None:
        self.identity = backend.identity
        self.concurrency = backend.concurrency
        self._backend = backend
        self._encoder = encoder

    async def prefix_slots(self) -> int | None:
        """Returns those of the backend behind it."""
        return await self._backend.prefix_slots()

    async def reply_to(self, prompt: Prompt) -> Reply:
        """Returns the probabilities of a prompt's choices, or the first call that failed."""
        if not prompt.choices:
            return await self._backend.reply_to(prompt)
        search = ChoiceSearch(self._encoder.encode(prompt)[1])
        input_tokens = output_tokens = 0
        while starts := search.open_starts():
            reply = await self._backend.reply_to(replace(prompt, begun=starts[0]))
            if reply.failure:
                return reply
            written = [(int(token.text), {int(text): p for text, p in token.alternatives}) for token in reply.tokens]
            search.add(starts[0], written)
            input_tokens += reply.input_tokens
            output_tokens += reply.output_tokens
        return Reply(probabilities=search.probabilities(), input_tokens=input_tokens, output_tokens=output_tokens)
