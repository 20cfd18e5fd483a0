"""The model that lm-eval runs: whether it can serve as this judge, and what enters the signature."""

import logging
from collections.abc import Callable, Mapping
from typing import Any

from lm_eval.api.model import CachingLM
from lm_eval.models.api_models import TemplateAPI
from lm_eval.models.openai_completions import LocalChatCompletion, OpenAIChatCompletion

from polyjudge._judging.resolved_judge import ResolvedJudge
from polyjudge._models.model_name import model_name
from polyjudge._models.weights.support import announce_plain_path
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.reply import ModelIdentity

from .answers import Client
from .api_formats import USE_CHAT_BACKEND, AnthropicMessages, Completions, Gguf, OpenAiChat, format_of
from .reply_cache import claim_cache
from .requests import RequestConverter
from .vllm_choices import is_vllm
from .weights import is_hf, why_not_packed_in_lm_eval

log = logging.getLogger("polyjudge")

_TOKEN_LIMIT_NAMES = ("max_gen_toks", "max_new_tokens", "max_tokens", "max_completion_tokens")


def connect(
    judge: ResolvedJudge,
    lm: Any,
    connection: Connection,
    *,
    model_args: Mapping[str, Any],
    gen_kwargs: Mapping[str, Any],
    system: str | None,
    chat_template: Callable[..., Any] | None,
) -> tuple[ResolvedJudge, Client]:
    """Returns the judge as lm-eval's model will really run it, and the client for its prompts.

    Args:
        judge: The task's judge.
        lm: The model, with or without lm-eval's cache around it.
        connection: The task's settings for calls to a server.
        model_args: The user's --model_args.
        gen_kwargs: The user's --gen_kwargs. They overrule the judge's own settings.
        system: The user's --system_instruction.
        chat_template: The model's chat template, under --apply_chat_template.
    """
    model = lm.lm if isinstance(lm, CachingLM) else lm
    check_can_serve(model, judge, has_chat_template=bool(chat_template))
    if judge.mode.needs_probabilities and gen_kwargs and not _is_chat(model):
        raise PolyjudgeError(
            f"The {judge.settings.mode} mode generates nothing with this backend. Remove --gen_kwargs."
        )
    if connection != Connection() and not format_of(model):
        raise PolyjudgeError("rpm, retries, timeout and max_wait apply to lm-eval's stock API backends. Remove them.")
    name = _name_of(model, model_args)
    if isinstance(lm, CachingLM):
        claim_cache(lm, name)
    generation, extra_gen_kwargs = _split_gen_kwargs(gen_kwargs, judge)
    forced = _forced_temperature(model)
    asked_for = generation.get("temperature", judge.generation.temperature)
    if forced and asked_for not in (None, forced):
        log.warning("lm-eval forces temperature %s on %s; local-chat-completions does not.", forced, name)
        generation["temperature"] = forced
    wrapping = {"system": system, "plain": not chat_template, **extra_gen_kwargs}
    identity = ModelIdentity(name, {key: value for key, value in wrapping.items() if value}, generation)
    packs = False
    if is_hf(model):
        reason = why_not_packed_in_lm_eval(model)
        packs = reason is None
        if reason:
            announce_plain_path(name, reason)
    converter = RequestConverter(
        lm=model,
        system=system,
        chat_template=chat_template,
        extra_gen_kwargs=extra_gen_kwargs,
        is_chat=_is_chat(model),
        packs=packs,
        scores_all_choices=packs or is_vllm(model) or format_of(model) is Completions,
    )
    return judge.for_model(identity), Client(lm, name, converter, connection)


def _is_chat(model: Any) -> bool:
    return isinstance(model, LocalChatCompletion) or format_of(model) is AnthropicMessages


def check_can_serve(lm: Any, judge: ResolvedJudge, *, has_chat_template: bool) -> None:
    """Raises an error if lm-eval's model cannot do what the judge's settings ask."""
    model = lm.lm if isinstance(lm, CachingLM) else lm
    api, is_chat_api, mode = format_of(model), _is_chat(model), judge.settings.mode
    if is_chat_api and not has_chat_template:
        raise PolyjudgeError("A chat backend takes messages, not plain text. Add --apply_chat_template.")
    if api is Gguf and (has_chat_template or judge.mode.needs_probabilities):
        raise PolyjudgeError(f"lm-eval's gguf backend has no chat template and no probabilities. {USE_CHAT_BACKEND}")
    if (
        api is Completions
        and has_chat_template
        and not (model.tokenizer_backend == "huggingface" and model.tokenized_requests)
    ):
        raise PolyjudgeError(
            "A completions backend needs the model's own tokenizer for a chat template. Add "
            "tokenizer_backend=huggingface,tokenized_requests=True,tokenizer=NAME to --model_args. "
            f"Or: {USE_CHAT_BACKEND}"
        )
    if judge.mode.needs_probabilities and api is Completions and model.tokenizer is None:
        raise PolyjudgeError(f"Without a tokenizer, a completions backend gives no probabilities. {USE_CHAT_BACKEND}")
    if judge.mode.needs_probabilities and is_chat_api and api is not OpenAiChat:
        raise PolyjudgeError("This backend gives no probabilities. Use the default mode.")
    if judge.mode.needs_schema and not is_chat_api:
        raise PolyjudgeError(f"In lm-eval, mode={mode} needs a chat API backend. Use one, or the default mode.")
    if judge.generation.reasoning_effort and not is_chat_api:
        raise PolyjudgeError("In lm-eval, reasoning_effort needs a chat API backend. Remove the setting.")
    if judge.generation.temperature is None and not api:
        raise PolyjudgeError("This backend always has a temperature. Give it a number.")
    if judge.generation.seed is not None and not isinstance(model, TemplateAPI):
        raise PolyjudgeError("This backend takes its seed from lm-eval's --seed. Remove the judge's.")


def _name_of(model: Any, model_args: Mapping[str, Any]) -> str:
    """Returns the model's name from its arguments, or else from the object, which a program may have built."""
    inner = getattr(model, "model", None)  # an API's model name, or the loaded weights
    candidates = (model_args.get("pretrained"), model_args.get("model"), inner, getattr(inner, "name_or_path", None))
    for candidate in candidates:
        if isinstance(candidate, str) and candidate:
            return model_name(candidate, model_args)
    return model_name(type(model).__name__, model_args)


def _split_gen_kwargs(gen_kwargs: Mapping[str, Any], judge: ResolvedJudge) -> tuple[dict[str, Any], dict[str, Any]]:
    """Returns the --gen_kwargs that are fields of `Generation`, and the others."""
    generation, others = {}, {}
    for key, value in gen_kwargs.items():
        if key in ("temperature", "top_p", "seed"):
            generation[key] = None if value == "null" else value  # lm-eval reads only `None` as nothing
        elif key in _TOKEN_LIMIT_NAMES:
            generation["max_tokens"] = value
        elif key != "do_sample":  # that follows from the temperature
            others[key] = value
    if gen_kwargs.get("do_sample") and not generation.get("temperature", judge.generation.temperature):
        raise PolyjudgeError("do_sample needs a temperature above 0. Add one to --gen_kwargs.")
    return generation, others


def _forced_temperature(model: Any) -> float:
    """Returns the temperature that lm-eval sends when asked for 0. It goes by the model's name, such as gpt-5."""
    if not isinstance(model, OpenAIChatCompletion):
        return 0
    payload = model._create_payload([], gen_kwargs={"temperature": 0})
    return float(payload.get("temperature", 0))
