"""The probabilities of choices from lm-eval's `vllm` model.

lm-eval would ask for the probabilities of each prompt's own tokens, once for each choice. vLLM cannot use its prefix
cache for that. Here it writes a token or two, and gives the probabilities at those.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

from polyjudge._models.choice_search import ChoiceSearch
from polyjudge._models.choice_tokens import ChoiceTokens, Start
from polyjudge._records.reply import TOP_LOGPROBS, Reply

from .requests import JudgeRequest, RequestConverter

_SAVED_TOGETHER = 2048  # requests


def is_vllm(lm: Any) -> bool:
    """Returns whether a model is lm-eval's own `vllm`."""
    return type(lm).__module__ == "lm_eval.models.vllm_causallms"


def score_choices(
    converter: RequestConverter, requests: Sequence[JudgeRequest], receive: Callable[[JudgeRequest, Reply], None]
) -> None:
    """Gives `receive` each request with the probabilities of its choices."""
    lm = converter.lm
    # With data parallelism, lm-eval loads the model again for every call.
    size = len(requests) if lm.data_parallel_size > 1 else _SAVED_TOGETHER
    for first in range(0, len(requests), size):
        batch = requests[first : first + size]
        encoded = [converter.encoder.encode(request.prompt) for request in batch]
        searches = [ChoiceSearch(choices) for _, choices in encoded]
        while asked := [(index, start) for index, search in enumerate(searches) for start in search.open_starts()]:
            outputs = lm._model_generate(
                requests=[[*encoded[index][0], *start] for index, start in asked],
                generate=True,
                sampling_params=[_sampling(encoded[index][1], start) for index, start in asked],
            )
            for (index, start), output in zip(asked, outputs, strict=True):
                written = output.outputs[0]
                shares = [{token: math.exp(top.logprob) for token, top in step.items()} for step in written.logprobs]
                searches[index].add(start, zip(written.token_ids, shares, strict=True))
        for request, (tokens, _), search in zip(batch, encoded, searches, strict=True):
            receive(request, Reply(probabilities=search.probabilities(), input_tokens=len(tokens)))


def _sampling(choices: ChoiceTokens, start: Start) -> Any:
    from vllm import SamplingParams

    settings = {"temperature": 0, "max_tokens": choices.longest - len(start), "detokenize": False}
    # An older vLLM gives only the likeliest tokens.
    if hasattr(SamplingParams, "logprob_token_ids") and choices.few_tokens:
        return SamplingParams(**settings, logprob_token_ids=choices.few_tokens)
    return SamplingParams(**settings, logprobs=TOP_LOGPROBS)
