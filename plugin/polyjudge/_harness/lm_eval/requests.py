"""Prompts as lm-eval's requests, and its responses as replies, with guards against what its models do in silence."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.models.api_models import LMEVAL_MODEL_NONE_ANSWER_PLACEHOLDER, TemplateAPI

from polyjudge._data import images
from polyjudge._judging.reasoning import closing_tag, outside_reasoning, shows_reasoning
from polyjudge._models.chat_reply import survives_decoding
from polyjudge._models.choice_tokens import PromptEncoder, without_overlap
from polyjudge._models.openai_chat import response_format
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.rating import Failure
from polyjudge._records.reply import Prompt, Reply

REQUEST_TYPE = "polyjudge_replies"
"""lm-eval calls the model's method of this name with all requests of this type."""
_MARGIN = 256  # tokens, for the special ones and the longest choice


@dataclass(kw_only=True)
class JudgeRequest(Instance):
    """A request that `answers.py` answers. Its arguments are those of lm-eval's own, for the log and the cache."""

    prompt: Prompt
    too_long: bool
    client: Any
    """The `Client` of its task."""
    reply: Reply = field(default_factory=Reply)


def reply_from_response(response: Any, prompt: Prompt) -> Reply:
    """Returns the reply in a response of lm-eval's model: a text, or the likelihood of the prompt's one choice."""
    if isinstance(response, tuple | list):
        logprob, _is_greedy = response
        return Reply(probabilities={prompt.choices[0]: math.exp(logprob)})
    return Reply("" if response in (None, LMEVAL_MODEL_NONE_ANSWER_PLACEHOLDER) else response)


@dataclass(frozen=True)
class Call:
    """One prompt as the arguments of lm-eval's requests: one to generate, or one for each choice."""

    prompt: Prompt
    parts: list[tuple[Prompt, tuple[Any, ...]]]
    """The arguments of each request, after the part of the prompt that it asks."""
    too_long: bool = False
    """If so, the arguments are a placeholder, and the response is ignored."""


@dataclass(frozen=True, kw_only=True)
class RequestConverter:
    """Converts prompts and responses for the model that lm-eval runs."""

    lm: Any
    """The model, without lm-eval's cache around it."""
    system: str | None
    """The text of --system_instruction."""
    chat_template: Callable[..., Any] | None
    """Set under --apply_chat_template."""
    extra_gen_kwargs: dict[str, Any]
    """The --gen_kwargs that are no setting of a judge."""
    is_chat: bool
    """Whether the model takes messages. It then gives probabilities only for the tokens that it writes."""
    packs: bool = False
    """Whether it is an `hf` model whose prompts are read as a tree."""
    scores_all_choices: bool = False
    """Whether one request gives the probabilities of all choices. Otherwise lm-eval is asked for each."""

    @cached_property
    def encoder(self) -> PromptEncoder:
        """Gives the tokens of prompts that have choices."""
        return PromptEncoder(self.context, self.lm.tok_encode)

    def call(self, prompt: Prompt) -> Call:
        """Returns the requests that ask a prompt."""
        context = self.context(prompt)
        parts: list[tuple[Prompt, Any]]
        placeholder: Any = " ."
        if prompt.choices and self.scores_all_choices:
            parts = [(prompt, prompt.choices)]
        elif prompt.choices and not self.is_chat:
            # With the space, the choice is a token of its own under any tokenizer.
            parts = [(replace(prompt, choices=(choice,)), f" {choice}") for choice in prompt.choices]
        else:
            parts = [(prompt, self.gen_kwargs(prompt))]
            placeholder = {"until": [], "max_gen_toks": 1}
        too_long = self.is_too_long(prompt)
        if too_long:
            # lm-eval would cut the prompt's start. It needs some request for each document, so it gets a tiny one.
            context = self.context(replace(prompt, text=".", prefill=""))
            parts = [(prompt, placeholder)]
        visual = [{"visual": [_open_image(image) for image in prompt.images]}] if prompt.images else []
        return Call(prompt, [(part, (context, continuation, *visual)) for part, continuation in parts], too_long)

    def context(self, prompt: Prompt) -> Any:
        """Returns what the model continues: a text, or for a chat API its messages."""
        text = "<image>" * len(prompt.images) + prompt.text  # lm-eval's mark for the place of each image
        if not self.chat_template:
            return "\n\n".join(part for part in (self.system, text, prompt.prefill) if part)
        if not prompt.prefill or self.is_chat:
            return self.chat_template(self.messages(text, ""))
        chat = self.chat_template(self.messages(text, prompt.prefill), add_generation_prompt=False)
        before, prefill, after = chat.rpartition(prompt.prefill)
        return outside_reasoning(before) + prefill + after

    def messages(self, content: Any, prefill: str) -> list[dict[str, Any]]:
        """Returns the chat with this content of the user's message, and the start of the reply if there is one."""
        messages = []
        if self.system:
            messages.append({"role": "system", "content": self.system})
        messages.append({"role": "user", "content": content})
        if prefill:
            messages.append({"role": "assistant", "content": prefill})
        return messages

    @cached_property
    def _closing_tag(self) -> str:
        chat = self.chat_template(self.messages(".", "")) if self.chat_template else None
        return closing_tag(chat) if isinstance(chat, str) else ""

    @property
    def template_opens_reasoning(self) -> bool:
        """Whether every reply begins inside reasoning, without a tag that says so."""
        return bool(self._closing_tag)

    def leaves_reasoning_open(self, reply: str) -> bool:
        """Returns whether a reply never ends the reasoning that the chat template began."""
        # With think_end_token, lm-eval has removed the reasoning and its tag.
        if not self._closing_tag or getattr(self.lm, "think_end_token", None) is not None or shows_reasoning(reply):
            return False
        tokenizer = getattr(self.lm, "tokenizer", None)
        return hasattr(tokenizer, "decode") and survives_decoding(self._closing_tag, tokenizer)

    def gen_kwargs(self, prompt: Prompt) -> dict[str, Any]:
        """Returns the prompt's settings as lm-eval names them."""
        generation = prompt.generation
        kwargs = generation.model_dump(exclude_none=True, exclude={"max_tokens"})
        kwargs["until"] = []  # the default stops at a blank line, which comes before the verdict
        kwargs["max_gen_toks"] = generation.max_tokens
        kwargs["do_sample"] = bool(generation.temperature)
        if prompt.draw and isinstance(self.lm, TemplateAPI):
            # Every request carries one seed otherwise, and a server that honours it repeats itself.
            kwargs["seed"] = kwargs.get("seed", self.lm._seed) + prompt.draw
        if prompt.schema:
            kwargs["response_format"] = response_format(prompt)
        return kwargs | self.extra_gen_kwargs

    def check_images(self, prompt: Prompt) -> None:
        """Raises an error if lm-eval's own model would leave out some of the prompt's images."""
        most = getattr(self.lm, "max_images", None)
        if most and len(prompt.images) > most:
            raise PolyjudgeError(
                f"An item has {len(prompt.images)} images, and the model would see {most}. "
                "Add max_images=N to --model_args."
            )

    def is_too_long(self, prompt: Prompt) -> bool:
        """Returns whether the prompt and its reply exceed the model's window, where lm-eval would cut them."""
        room = 0 if prompt.choices else prompt.generation.max_tokens
        context, window = self.context(prompt), getattr(self.lm, "max_length", None)
        # No token is shorter than a byte, so most prompts need not be encoded.
        if window and isinstance(context, str) and len(context.encode()) + room + _MARGIN < window:
            return False
        free = self.free_tokens(prompt)
        return free is not None and free < room

    def free_tokens(self, prompt: Prompt) -> int | None:
        """Returns how much of the window a prompt, with its longest choice, leaves. None where that is unknown."""
        window = getattr(self.lm, "max_length", None)
        if not window or not self.has_tokenizer or not isinstance(context := self.context(prompt), str):
            return None
        if prompt.choices:
            return int(window - len(self.lm.tok_encode(f"{context} {max(prompt.choices, key=len)}")))
        if not getattr(self.lm, "tokenized_requests", True):
            return None  # the text goes as it is, and the server checks its length
        free = int(window - len(self.lm.tok_encode(context)))
        if getattr(self.lm, "backend", "") == "seq2seq" and free >= 0:  # there the reply has a window of its own
            return None
        return free

    @property
    def has_tokenizer(self) -> bool:
        """Whether the model can count tokens."""
        return hasattr(self.lm, "tok_encode") and not self.is_chat and getattr(self.lm, "tokenizer", True) is not None

    def count_tokens(self, text: str) -> int:
        """Returns the length of a text, for a model that has a tokenizer."""
        return len(self.lm.tok_encode(text)) if text else 0

    def reply(self, call: Call, replies: Sequence[Reply]) -> Reply:
        """Returns the reply to a call, from that to each of its parts."""
        if call.too_long:
            return Reply(failure=Failure.TOO_LONG)
        if self.is_chat or self.scores_all_choices or not call.prompt.choices:
            return replies[0]
        return self.joined(call.prompt, replies)

    def joined(self, prompt: Prompt, replies: Sequence[Reply]) -> Reply:
        """Returns the reply to a prompt, from lm-eval's reply for each of its choices."""
        probabilities: dict[str, float] = {}
        for reply in replies:
            if reply.probabilities is None:
                return reply
            probabilities |= reply.probabilities
        tokens = {choice: self._tokens_of_choice(choice, prompt.prefill) for choice in probabilities}
        return Reply(probabilities=without_overlap(probabilities, tokens))

    def _tokens_of_choice(self, choice: str, prefill: str) -> list[int]:
        if self.has_tokenizer:
            return list(self.lm.tok_encode(f"{prefill} {choice}"))
        return list(choice.encode())


def _open_image(image: str) -> Any:
    from PIL import Image

    return Image.open(io.BytesIO(images.image_bytes(image))).convert("RGB")
