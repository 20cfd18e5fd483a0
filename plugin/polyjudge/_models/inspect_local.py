"""What Inspect's `hf` provider needs before it can serve as a judge."""

import copy
from dataclasses import replace
from typing import Any

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageSystem, ChatMessageUser

from polyjudge._judging.reasoning import closing_tag, outside_reasoning, shows_reasoning
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.rating import Failure
from polyjudge._records.reply import Fault, ModelIdentity, Prompt, Reply

from .backend import CallBackend
from .chat_reply import survives_decoding
from .choice_tokens import PromptEncoder
from .weights.support import announce_plain_path, why_not_packed

_END_OF_PREFILL = "POLYJUDGE_CONTINUES_HERE"


def is_local(api: object) -> bool:
    """Returns whether an Inspect provider is `hf`, which runs the weights in this process."""
    return hasattr(api, "hf_chat")


class LocalModel:
    """Gives the `hf` provider a prefill, greedy decoding, a check of the prompt's length, and cut-off replies.

    Where the model allows it, each shared start of a prompt is computed once.

    Args:
        api: The provider. A copy is changed, which shares only the weights and the tokenizer.
        identity: The model.
    """

    def __init__(self, api: Any, identity: ModelIdentity) -> None:
        self.api = copy.copy(api)
        self._window: int | None = getattr(api.model.config.get_text_config(), "max_position_embeddings", None)
        self._tokenizer = copy.deepcopy(api.tokenizer)  # the provider's thread reconfigures its own as it pads
        self._apply_chat_template = api.hf_chat
        self.api.hf_chat = self._chat_with_prefill
        tag = closing_tag(api.hf_chat([ChatMessageUser(content=".")], []))
        self._template_opens_reasoning = bool(tag)
        self._needs_tag = bool(tag) and survives_decoding(tag, self._tokenizer)
        self.weights: CallBackend | None = None
        """The backend for prompts with choices, if the model can pack them."""
        if reason := why_not_packed(api.model):
            announce_plain_path(identity.name, reason)
            return
        from .weights.backend import WeightsBackend
        from .weights.prefix_tree import PrefixTree

        self.api.model = _ModelWithPrefixTree(api.model, PrefixTree(api.model))
        self._system = [ChatMessageSystem(content=text)] if (text := identity.wrapping.get("system_message")) else []
        encoder = PromptEncoder(self._context, self._encode)
        self.weights = WeightsBackend(identity, PrefixTree(api.model), encoder, self._window)

    def _context(self, prompt: Prompt) -> str:
        _check_can_serve(prompt)
        question, prefill = ChatMessageUser(content=prompt.text), ChatMessageAssistant(content=prompt.prefill)
        return self._chat_with_prefill([*self._system, question, prefill], [])

    def _encode(self, text: str) -> list[int]:
        """Returns a chat's tokens as the provider makes them. A chat template has written the special ones."""
        has_template = self.api._effective_chat_template() is not None
        arguments = {"add_special_tokens": not has_template, "verbose": False, **self.api.tokenizer_call_args}
        return list(self._tokenizer(text, **arguments)["input_ids"])

    def _chat_with_prefill(self, messages: list[ChatMessage], tools: list[Any]) -> str:
        """Returns the text that the model continues. A closing assistant message is the start of its reply."""
        if messages[-1].role != "assistant":
            return str(self._apply_chat_template(messages, tools))
        # The template lays the reply out as a finished one, so that it stands after any block for reasoning.
        chat = str(self._apply_chat_template([*messages[:-1], ChatMessageAssistant(content=_END_OF_PREFILL)], tools))
        return outside_reasoning(chat.rpartition(_END_OF_PREFILL)[0]) + messages[-1].text

    def prepare(self, prompt: Prompt) -> Reply | None:
        """Sets the provider up for a prompt. Returns a failed reply if the prompt is too long to be sent."""
        _check_can_serve(prompt)
        if prompt.choices and self.weights:
            return None  # That backend checks the length itself.
        self.api.do_sample = bool(prompt.generation.temperature)  # it samples by default
        # The provider checks no length, and past its window a model just writes nonsense.
        chat = self._chat_with_prefill([ChatMessageUser(content=prompt.text)], [])
        needed = len(self._tokenizer.encode(chat, verbose=False)) + prompt.generation.max_tokens
        if self._window and needed > self._window:
            return Reply(f"{needed} tokens in a window of {self._window}", Failure.TOO_LONG, fault=Fault())
        return None

    def checked(self, prompt: Prompt, reply: Reply) -> Reply:
        """Returns the reply, as cut off if it is. The provider never says so."""
        if prompt.choices:
            return replace(reply, reasoned=False)
        has_tag = bool(reply.reasoned) or shows_reasoning(reply.text)
        is_cut_off = reply.output_tokens >= prompt.generation.max_tokens or (self._needs_tag and not has_tag)
        failure = Failure.CUT_OFF if is_cut_off else reply.failure
        return replace(reply, failure=failure, reasoned=has_tag or self._template_opens_reasoning)


def _check_can_serve(prompt: Prompt) -> None:
    if prompt.images:
        raise PolyjudgeError(
            "Inspect's hf provider takes no images. Serve the model (`transformers serve` or vLLM) "
            "and name it as openai-api/NAME/MODEL."
        )
    if prompt.generation.reasoning_effort:
        raise PolyjudgeError("Inspect's hf provider ignores reasoning_effort. Remove it, or serve the model.")


class _ModelWithPrefixTree:
    """Stands in for the provider's model, and reads the prompts of each batch as a tree before it generates."""

    def __init__(self, model: Any, tree: Any) -> None:
        self._model = model
        self._tree = tree

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def generate(self, *, input_ids: Any, attention_mask: Any, **arguments: Any) -> Any:
        if self._model.generation_config.num_beams in (None, 1) and not arguments.get("output_hidden_states"):
            arguments |= self._tree.prefilled(input_ids, attention_mask)
        return self._model.generate(input_ids=input_ids, attention_mask=attention_mask, **arguments)
