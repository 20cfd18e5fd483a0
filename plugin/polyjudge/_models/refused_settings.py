"""The parts of a request that a server does not accept, found from its errors."""

import logging
import re
from dataclasses import replace

from polyjudge._records.errors import NoProbabilitiesError, PolyjudgeError
from polyjudge._records.rating import Failure
from polyjudge._records.reply import TOP_LOGPROBS, Prompt, Reply

log = logging.getLogger("polyjudge")

# How an error names each part, in lower case. The first match counts.
_PARTS = {
    "token_limit_name": re.compile(r"max_tokens.{0,200}max_completion_tokens|max_completion_tokens.{0,200}max_tokens"),
    "thinking_budget": re.compile(r"thinking\.type\.enabled"),  # Anthropic's newer models take an effort instead
    "prefill": re.compile(r"prefill"),
    "temperature": re.compile(r"temperature"),
    "top_p": re.compile(r"top_p\b"),
    "logprobs": re.compile(r"log.?probs|log.probabilit"),
    "schema": re.compile(r"json_schema|response_format|output_format|structured output"),
    "reasoning_effort": re.compile(r"reasoning.effort|does not support thinking"),
    "seed": re.compile(r"\bseed\b"),
    "stop": re.compile(r"""['"`]stop['"`]|\bstop\b.{0,40}support|(parameter|argument)\W{1,4}stop\b"""),
}
# A whole number that is not part of a name such as qwen2.5-7b.
_NUMBER = re.compile(r"(?<![\w.-])\d{1,2}(?![\w-]|\.\d)")
_COMMON_TOP_LOGPROBS = 5


class RefusedSettings:
    """Learns what to leave out of the requests to one server. What the user asked for is never left out.

    Args:
        model: The model's name, for messages.
    """

    def __init__(self, model: str) -> None:
        self._model = model
        self._refused: frozenset[str] = frozenset()
        self._top_logprobs = TOP_LOGPROBS
        self._has_accepted = False
        self._has_sent_probabilities = False

    def apply(self, prompt: Prompt) -> Prompt:
        """Returns the prompt as this server takes it."""
        if not self._refused and self._top_logprobs == prompt.top_logprobs:
            return prompt
        return replace(prompt, refused=self._refused, top_logprobs=self._top_logprobs)

    def learn(self, sent: Prompt, reply: Reply) -> bool:
        """Returns whether the reply refuses a part that `apply` now changes. Raises an error if none can."""
        if reply.fault is None:
            self._has_accepted = True
            self._check_probabilities(sent, reply)
        if reply.failure is not Failure.REJECTED and reply.failure is not Failure.SERVER_ERROR:
            return False
        if reply.failure is Failure.REJECTED and self.have_changed_since(sent):
            return True  # it was sent before we learned better
        # Once the settings have been accepted, an error that names one only quotes the item.
        if self._has_accepted:
            return False
        message = reply.text.lower()
        part = next((name for name, pattern in _PARTS.items() if pattern.search(message)), None)
        if part is None or part in sent.refused:
            return False
        if _PARTS[part].search(sent.text.lower()):
            return False  # The error may only quote the item. The check prompt will tell.
        if reply.failure is Failure.SERVER_ERROR and part != "prefill":  # only llama.cpp refuses with a 500
            return False
        if part == "logprobs":
            return bool(sent.choices) and self._lower_top_logprobs(reply)
        if getattr(sent.generation, part, None) is not None and part in sent.generation.model_fields_set:
            fix = "Set temperature=null to leave it out." if part == "temperature" else "Change it or remove it."
            raise PolyjudgeError(f"{self._model} does not accept the setting {part}: {reply.text}\n{fix}")
        if part not in self._refused:
            log.warning("%s: %s\nThe calls go on with %s left out or changed.", self._model, reply.text, part)
            self._refused |= {part}
        return True

    def _check_probabilities(self, sent: Prompt, reply: Reply) -> None:
        """Raises an error if a server that has never sent probabilities leaves them out: it cannot give any."""
        if reply.probabilities or any(token.alternatives for token in reply.tokens):
            self._has_sent_probabilities = True
        has_answer = reply.failure in (None, Failure.CUT_OFF) and reply.text.strip()
        if sent.choices and has_answer and not self._has_sent_probabilities:
            raise NoProbabilitiesError(
                f"{self._model} sent no log-probabilities, which mode=probability needs. Use a server that sends "
                "them, or the default mode with repeats and a temperature to average samples."
            )

    def have_changed_since(self, sent: Prompt) -> bool:
        """Returns whether `apply` would now give the prompt another form."""
        return (sent.refused, sent.top_logprobs) != (self._refused, self._top_logprobs)

    def _lower_top_logprobs(self, reply: Reply) -> bool:
        named = [int(number) for number in _NUMBER.findall(reply.text)]
        lower = [number for number in named if 1 < number < self._top_logprobs]
        if not lower and self._top_logprobs <= _COMMON_TOP_LOGPROBS:
            raise NoProbabilitiesError(
                f"{self._model} gives no probabilities, which the probability mode needs: {reply.text}\n"
                "Use the default mode, or another server."
            )
        self._top_logprobs = max(lower, default=_COMMON_TOP_LOGPROBS)
        log.warning("%s: %s\nAsking for %d probabilities at each token.", self._model, reply.text, self._top_logprobs)
        return True
