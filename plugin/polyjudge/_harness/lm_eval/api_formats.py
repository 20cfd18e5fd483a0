"""The request and the response of each API that lm-eval's stock backends speak.

Each request starts as the one that lm-eval's own model would make, so that its arguments keep their meaning.
"""

import copy
import math
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from lm_eval.models.gguf import GGUFLM

from polyjudge._data.images import data_uri
from polyjudge._models.openai_chat import (
    FAILURE_BY_FINISH_REASON,
    Json,
    chat_reply,
    counts_and_ending,
    user_content,
    without_refused_parts,
)
from polyjudge._models.room import THINKING_BUDGETS
from polyjudge._records.errors import PolyjudgeError, suggest
from polyjudge._records.rating import Failure
from polyjudge._records.reply import Prompt, Reply, Token

from .requests import RequestConverter

USE_CHAT_BACKEND = (
    "Use --model local-chat-completions --model_args model=NAME,base_url=http://HOST:PORT/v1/chat/completions "
    "--apply_chat_template."
)
_OTHER_TOKEN = -1  # in place of the number of a token that is in no choice


class ApiFormat(ABC):
    """One API's form of a call."""

    def __init__(self, converter: RequestConverter) -> None:
        self.converter = converter
        self.lm = converter.lm

    @property
    def url(self) -> str:
        """Where the calls go."""
        return str(self.lm.base_url)

    @abstractmethod
    def request(self, prompt: Prompt) -> Json:
        """Returns the body of the call that asks a prompt."""

    @abstractmethod
    def reply(self, response: Json, prompt: Prompt) -> Reply:
        """Returns the reply in a successful response. One of another form raises a LookupError or a TypeError."""

    def _stock_request(self, messages: Any, prompt: Prompt) -> Json:
        """Returns lm-eval's request to generate, without what the user or the server does not want."""
        lm = self.lm
        end_of_text = lm.eos_string if lm.tokenizer else lm._eos_string  # the first warns where there is none
        gen_kwargs = copy.deepcopy(self.converter.gen_kwargs(prompt))
        request: Json = lm._create_payload(
            messages, generate=True, gen_kwargs=gen_kwargs, seed=lm._seed, eos=end_of_text
        )
        return without_refused_parts(request, prompt)


class OpenAiChat(ApiFormat):
    """OpenAI's chat completions, which nearly every server speaks."""

    def request(self, prompt: Prompt) -> Json:
        """Returns the request, with all the prompt's images."""
        request = self._stock_request(self.converter.messages(user_content(prompt), prompt.prefill), prompt)
        if prompt.choices:
            request |= {"logprobs": True, "top_logprobs": prompt.top_logprobs}
        return request

    def reply(self, response: Json, prompt: Prompt) -> Reply:
        """Returns the first choice."""
        reply = chat_reply(response)
        end_of_reasoning = getattr(self.lm, "think_end_token", None)
        if not end_of_reasoning or reply.fault or reply.failure is Failure.REFUSED:
            return reply
        return replace(reply, text=reply.text.rpartition(end_of_reasoning)[2].lstrip(), reasoned=True)


class AnthropicMessages(ApiFormat):
    """Anthropic's messages."""

    def request(self, prompt: Prompt) -> Json:
        """Returns the request, with images and the reasoning effort in Anthropic's forms."""
        request = self._stock_request(self.converter.messages(prompt.text, ""), prompt)
        request["messages"][-1]["content"][:0] = [_anthropic_image(image) for image in prompt.images]
        if request["stop_sequences"] == [None]:  # lm-eval makes this of an empty list
            del request["stop_sequences"]
        for name in ("seed", "response_format"):  # the API has neither, and the prompt asks for JSON anyway
            request.pop(name, None)
        effort = request.pop("reasoning_effort", "none")
        if effort != "none":
            request |= _anthropic_thinking(effort, takes_budget="thinking_budget" not in prompt.refused)
        # It takes no temperature while it thinks, nor beside top_p.
        if ("thinking" in request or "top_p" in request) and "temperature" not in prompt.generation.model_fields_set:
            request.pop("temperature", None)
        return request

    def reply(self, response: Json, prompt: Prompt) -> Reply:
        """Returns the text blocks, without those of thinking."""
        usage = response.get("usage") or {}
        input_counts = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        return Reply(
            text="".join(block["text"] for block in response["content"] if block["type"] == "text"),
            failure=FAILURE_BY_FINISH_REASON.get(response.get("stop_reason") or ""),
            input_tokens=sum(usage.get(name) or 0 for name in input_counts),
            output_tokens=usage.get("output_tokens") or 0,
            reasoned=any("thinking" in block["type"] for block in response["content"]) or None,
        )


class Completions(ApiFormat):
    """OpenAI's older completions, which continue a text."""

    def request(self, prompt: Prompt) -> Json:
        """Returns a request to generate."""
        lm = self.lm
        text = self.converter.context(prompt)
        encoded = lm.tok_encode(text, add_special_tokens=lm.add_bos_token) if lm.tokenized_requests else text
        return self._stock_request(lm.create_message([encoded]), prompt)

    def request_for_choices(self, prompt: Prompt, *, is_vllm: bool) -> Json:
        """Returns a request to write the rest of a choice, with the probabilities at each of its tokens."""
        lm = self.lm
        tokens, choices = self.converter.encoder.encode(prompt)
        request: Json = lm._create_payload(lm.create_message([[*tokens, *prompt.begun]]), generate=False, seed=lm._seed)
        del request["echo"]  # With it, vLLM would not use its prefix cache.
        request |= {"max_tokens": choices.longest - len(prompt.begun), "logprobs": prompt.top_logprobs}
        if is_vllm:
            # An older vLLM ignores `logprob_token_ids`.
            request |= {"return_tokens_as_token_ids": True, "logprob_token_ids": choices.few_tokens or None}
        return without_refused_parts(request, prompt)

    def reply(self, response: Json, prompt: Prompt) -> Reply:
        """Returns the text, or for choices the tokens, each with its number in place of its text."""
        reply = counts_and_ending(response)
        if reply.fault:
            return reply
        choice = response["choices"][0]
        text = choice.get("text") or ""
        if not prompt.choices:
            failure = Failure.CUT_OFF if self.converter.leaves_reasoning_open(text) else reply.failure
            return replace(reply, text=text, failure=failure, reasoned=self.converter.template_opens_reasoning or None)
        tokens = self._numbered_tokens(choice.get("logprobs") or {}, prompt)
        if text and not tokens:
            raise PolyjudgeError(
                "This server's completions have no probabilities, which the probability mode needs. "
                f"Ollama's never do.\n{USE_CHAT_BACKEND}"
            )
        return replace(reply, failure=None, tokens=tokens)

    def _numbered_tokens(self, logprobs: Json, prompt: Prompt) -> tuple[Token, ...]:
        if "content" in logprobs:  # llama.cpp
            steps = [
                (step["id"], {top["id"]: top["logprob"] for top in step["top_logprobs"]})
                for step in logprobs["content"]
            ]
        else:
            numbers = self._numbers_by_spelling(prompt)
            steps = []
            for written, likeliest in zip(
                logprobs.get("tokens") or (), logprobs.get("top_logprobs") or (), strict=False
            ):
                by_number = {numbers.get(spelling, _OTHER_TOKEN): value for spelling, value in likeliest.items()}
                steps.append((numbers.get(written, _OTHER_TOKEN), by_number))
        return tuple(
            Token(str(number), tuple((str(other), math.exp(value)) for other, value in likeliest.items()))
            for number, likeliest in steps
        )

    def _numbers_by_spelling(self, prompt: Prompt) -> dict[str, int]:
        """Returns the number of each token of the choices, under each way in which a server may write it."""
        context, choices = self.converter.encoder.encode(prompt)
        before = self.lm.decode_batch([context[-1:]])[0]
        numbers = {}
        for number in {token for tokens in choices.by_choice.values() for token in tokens}:
            # Alone, a token may be decoded without the space that it begins with.
            text = self.lm.decode_batch([[*context[-1:], number]])[0].removeprefix(before)
            for spelling in (f"token_id:{number}", text, text.replace(" ", "Ġ"), text.replace(" ", "▁")):
                numbers[spelling] = number
        return numbers


class Gguf(Completions):
    """Completions for lm-eval's `gguf` backend, which by itself would send none of the judge's settings."""

    @property
    def url(self) -> str:
        """Where the calls go."""
        return f"{self.lm.base_url}/v1/completions"

    def request(self, prompt: Prompt) -> Json:
        """Returns a request to generate."""
        settings = self.converter.gen_kwargs(prompt)
        del settings["do_sample"]
        limit, stop = settings.pop("max_gen_toks"), settings.pop("until")
        return {"prompt": self.converter.context(prompt), "max_tokens": limit, "stop": stop, **settings}


def format_of(lm: Any) -> type[ApiFormat] | None:
    """Returns the API of a stock backend. A subclass may send its calls in any way, and gives None."""
    if type(lm) is GGUFLM:
        return Gguf
    if not type(lm).__module__.startswith("lm_eval.models."):
        return None
    formats: dict[str, type[ApiFormat]] = {
        "LocalChatCompletion": OpenAiChat,
        "OpenAIChatCompletion": OpenAiChat,
        "AzureOpenaiChatCompletionsLM": OpenAiChat,
        "AnthropicChat": AnthropicMessages,
        "LocalCompletionsAPI": Completions,
        "OpenAICompletionsAPI": Completions,
    }
    return formats.get(type(lm).__name__)


def _anthropic_image(image: str) -> Json:
    header, _, data = data_uri(image).partition(";base64,")
    return {"type": "image", "source": {"type": "base64", "media_type": header.removeprefix("data:"), "data": data}}


def _anthropic_thinking(effort: str, *, takes_budget: bool) -> Json:
    if effort not in THINKING_BUDGETS:
        raise PolyjudgeError(f"There is no reasoning_effort '{effort}'. {suggest(effort, THINKING_BUDGETS)}")
    if takes_budget:
        return {"thinking": {"type": "enabled", "budget_tokens": THINKING_BUDGETS[effort]}}
    return {"thinking": {"type": "adaptive"}, "output_config": {"effort": "low" if effort == "minimal" else effort}}
