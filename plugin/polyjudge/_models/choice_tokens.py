"""A prompt's choices as tokens, and their probabilities from those of single tokens."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

from polyjudge._records.reply import Prompt

Start = tuple[int, ...]
"""The first tokens of one or more choices. The empty one stands for the end of the prompt."""

_MOST_NAMED_TOKENS = 128
_KEPT_CONTEXTS = 256
_TAIL = 4  # tokens. How a choice is divided depends on no more of what stands before it.


class ChoiceTokens:
    """The tokens of each choice. A choice has a space before it, so that it never merges with the prompt."""

    def __init__(self, tokens_by_choice: Mapping[str, Sequence[int]]) -> None:
        self.by_choice = {choice: tuple(tokens) for choice, tokens in tokens_by_choice.items()}
        following = defaultdict(set)
        for tokens in self.by_choice.values():
            for length, token in enumerate(tokens):
                following[tokens[:length]].add(token)
        self.next_tokens = {start: sorted(tokens) for start, tokens in following.items()}
        """For each place at which a probability is needed, the tokens that may come there."""

    @property
    def longest(self) -> int:
        """The most tokens in one choice."""
        return max(map(len, self.by_choice.values()))

    @property
    def few_tokens(self) -> list[int]:
        """All the tokens of all choices, or none if they are more than vLLM takes by name."""
        tokens = sorted({token for own in self.by_choice.values() for token in own})
        return tokens if len(tokens) <= _MOST_NAMED_TOKENS else []

    def probabilities(self, steps: Mapping[Start, Mapping[int, float]]) -> dict[str, float]:
        """Returns each choice's probability, from those of the next tokens at each place. A missing one is 0."""
        whole = {choice: probability_of(tokens, steps) for choice, tokens in self.by_choice.items()}
        return without_overlap(whole, self.by_choice)


def probability_of(tokens: Start, steps: Mapping[Start, Mapping[int, float]]) -> float:
    """Returns the probability that a reply goes on with these tokens."""
    probability = 1.0
    for length, token in enumerate(tokens):
        probability *= steps.get(tokens[:length], {}).get(token, 0.0)
    return probability


def without_overlap(probabilities: Mapping[str, float], tokens: Mapping[str, Sequence[int]]) -> dict[str, float]:
    """Takes out of each choice's probability that of the longer choices which begin with its tokens.

    Where "10" is the tokens "1" and "0", the probability of "1" includes that of "10".
    """
    in_longer: dict[Start, float] = defaultdict(float)
    exclusive = {}
    for choice in sorted(probabilities, key=lambda choice: len(tokens[choice]), reverse=True):
        own = tuple(tokens[choice])
        exclusive[choice] = max(0.0, probabilities[choice] - in_longer[own])
        for length in range(len(own)):
            in_longer[own[:length]] += exclusive[choice]
    return {choice: exclusive[choice] for choice in probabilities}


class PromptEncoder:
    """Gives the tokens of a prompt and of its choices, as lm-eval would for each choice.

    Args:
        context: Returns the text that the model continues, which ends in the prompt's prefill.
        encode: Returns the tokens of a text.
    """

    def __init__(self, context: Callable[[Prompt], str], encode: Callable[[str], list[int]]) -> None:
        self._context = context
        self._encode = encode
        # To encode a long prompt again for each choice would take longer than a GPU takes to judge it.
        self._choices: dict[tuple[Start, tuple[str, ...]], ChoiceTokens] = {}
        self._encode_context = lru_cache(_KEPT_CONTEXTS)(encode)  # a call to a server needs its tokens several times

    def encode(self, prompt: Prompt) -> tuple[list[int], ChoiceTokens]:
        """Returns the tokens of a prompt, and those of its choices."""
        whole = self._context(prompt)
        tokens = self._encode_context(whole.rstrip())
        key = (tuple(tokens[-_TAIL:]), prompt.choices)
        if key not in self._choices:
            by_choice = {choice: self._encode(f"{whole} {choice}")[len(tokens) :] for choice in prompt.choices}
            self._choices[key] = ChoiceTokens(by_choice)
        return tokens, self._choices[key]
