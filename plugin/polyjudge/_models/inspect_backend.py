"""The backend for any model that Inspect can reach."""

import copy
import math
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from anyio import Semaphore
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageUser,
    Content,
    ContentImage,
    ContentText,
    GenerateConfig,
    Model,
    ModelOutput,
    ResponseSchema,
    get_model,
)
from inspect_ai.model._generate_config import active_generate_config
from inspect_ai.util import JSONSchema, LimitExceededError

from polyjudge._data.images import data_uri
from polyjudge._records.connection import Connection
from polyjudge._records.errors import PolyjudgeError
from polyjudge._records.judge import Generation
from polyjudge._records.rating import Failure
from polyjudge._records.reply import ModelIdentity, Prompt, Reply

from .backend import Backend, CallBackend
from .chat_reply import completed
from .deadlines import Deadlines
from .inspect_faults import failed_reply, plain_message
from .inspect_local import LocalModel, is_local
from .inspect_replies import SENT_KEY, output_with_probabilities, reply_from, settings_left_out
from .local_servers import LocalServer
from .model_name import model_name
from .pace import Pace
from .retrying import DEFAULT_RETRIES, RetryingBackend
from .room import check_reasoning_effort
from .secrets import Secrets

_MOST_IN_EVAL = 100  # calls at once where the eval sets no limit, as in Inspect
# The settings of an Inspect model that change its replies, and that a judge has no setting for.
_WRAPPING_SETTINGS = frozenset(
    {
        "system_message",
        "stop_seqs",
        "top_k",
        "frequency_penalty",
        "presence_penalty",
        "logit_bias",
        "reasoning_tokens",
        "extra_body",
    }
)


def open_model(name: str, arguments: Mapping[str, Any]) -> Model:
    """Returns a model that the caller must close."""
    folder = name.removeprefix("hf/")
    if name.startswith(("hf//", "hf/.")) and not Path(folder).is_dir():
        raise PolyjudgeError(f"Cannot use the model '{name}': there is no folder {folder}. Check the path.")
    try:
        return get_model(name, memoize=False, **arguments)
    except Exception as error:  # each provider has its own kinds
        reason = Secrets([], arguments).hide_in_error(plain_message(error))
        raise PolyjudgeError(f"Cannot use the model '{name}': {reason}") from None


def with_own_client(model: Model) -> Model:
    """Returns a user's model opened again, for the caller to close. A client's connections serve one event loop."""
    address = {"base_url": model.explicit_base_url, "api_key": model.api.api_key}
    return open_model(str(model), {**model.model_args, **address, "config": model.config})


def backend_in_eval(model: Model, connection: Connection) -> Backend:
    """Returns a paced backend whose calls enter the running eval's transcript and token counts.

    The eval's own `max_connections` limits the calls in flight.
    """
    eval_config = active_generate_config()
    most_at_once = model.config.max_connections or eval_config.max_connections or _MOST_IN_EVAL
    # A batch, and a local model's own batches, need their prompts all together.
    pace = Pace(None if model.config.batch or is_local(model.api) else most_at_once, connection.rpm)
    backend = InspectBackend(model, timeout=connection.timeout, concurrency=None, in_eval=True)
    return RetryingBackend(backend, connection, pace, harness_retries=model.config.max_retries)


@asynccontextmanager
async def open_inspect_backend(
    name: str, given: Model | None, connection: Connection, slots: Semaphore, *, for_choices: bool
) -> AsyncIterator[Backend]:
    """Opens a paced backend that calls the provider directly, which halves the processor time per call.

    Args:
        name: The model's name.
        given: The user's own object for that model, if there is one. It is left open.
        connection: How the calls are made.
        slots: Limits the calls in flight. The members of a jury share it.
        for_choices: Whether all prompts will ask for the probabilities of choices.
    """
    opening: AbstractAsyncContextManager[Model]
    if given is None:
        opening = open_model(name, connection.model_args)
    elif connection.model_args:
        raise PolyjudgeError("model_args cannot change a model object. Give them to Inspect's get_model.")
    else:
        opening = with_own_client(given) if hasattr(given.api, "client") else nullcontext(given)
    async with opening as model:
        backend = InspectBackend(model, timeout=connection.timeout, concurrency=connection.concurrency, in_eval=False)
        if for_choices and backend.weights:
            yield backend.weights
        else:
            pace = Pace(None if is_local(model.api) else connection.concurrency, connection.rpm, slots)
            yield RetryingBackend(backend, connection, pace)


class _CallFailedError(Exception):
    """Stands in for the provider's error, which Inspect would write into its log with any key that it holds."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.text)
        self.reply = reply


class _BedrockSessionWithoutRetries:
    """Stands in for botocore's session, from which Inspect makes a client for each call."""

    def __init__(self, session: Any) -> None:
        self._session = session

    def create_client(self, *, config: Any, **arguments: Any) -> Any:
        config.retries = {"mode": "standard", "total_max_attempts": 1}
        return self._session.create_client(config=config, **arguments)


class InspectBackend(CallBackend):
    """Sends each prompt as one chat request through Inspect's model layer.

    Args:
        model: The model. Its own settings overrule the judge's, and so enter the signature.
        timeout: Seconds for one attempt. None takes the model's or the default; a local model has no limit.
        concurrency: How many prompts are worked on at once. None takes all.
        in_eval: Whether the calls are to be recorded by a running eval.
    """

    def __init__(self, model: Model, *, timeout: int | None, concurrency: int | None, in_eval: bool) -> None:
        settings = model.config.model_dump(exclude_none=True)
        self.identity = ModelIdentity(
            name=model_name(str(model), model.model_args),
            wrapping={name: value for name, value in settings.items() if name in _WRAPPING_SETTINGS},
            generation={name: value for name, value in settings.items() if name in Generation.model_fields},
        )
        self.concurrency = concurrency
        self._in_eval = in_eval
        self._secrets = Secrets([model.api.api_key], model.model_args)
        # The eval may use the same model for something else, so only copies are changed.
        self._model = copy.copy(model)
        self._model.config = model.config.model_copy(update={"temperature": None})  # each call states its own
        self._local = LocalModel(model.api, self.identity) if is_local(model.api) else None
        self.weights = self._local.weights if self._local else None
        """Where the model runs in this process and can pack its prompts, the backend for those with choices."""
        self._provider: Any = self._local.api if self._local else None
        self._server: LocalServer | None = None
        seconds: float | None = timeout or model.config.attempt_timeout
        if model.config.batch or (self._local and not seconds):
            seconds = math.inf  # a batch can take hours
        self._deadlines = Deadlines(seconds)
        self._base_configs: dict[Generation, GenerateConfig] = {}

    async def prefix_slots(self) -> int | None:
        """Returns the number of a llama.cpp server's slots."""
        if self._provider is None:
            await self._connect()
        return await self._server.slots() if self._server else None

    async def reply_to(self, prompt: Prompt) -> Reply:
        """Makes one call."""
        if self._provider is None:
            await self._connect()
        if self._local:
            if too_long := self._local.prepare(prompt):
                return too_long
        elif self._server:
            prompt = await self._server.begin(prompt)
        elif prompt.prefill:
            prompt = replace(prompt, prefill="")  # a hosted model cannot be relied on to continue a reply
        messages, config = _messages(prompt), self._config(prompt)
        try:
            if self._in_eval:
                output = await self._generate_in_eval(prompt, messages, config)
            else:
                output, _ = await self._call_provider(prompt, messages, self._model.config.merge(config))
        except _CallFailedError as error:
            return error.reply
        except (PolyjudgeError, LimitExceededError):  # a wrong set-up, or a limit of the eval
            raise
        except Exception as error:
            return failed_reply(error, self._secrets)
        reply = reply_from(output)
        if reply.probabilities is not None:
            return reply
        return completed(self._local.checked(prompt, reply) if self._local else reply, prompt)

    async def _connect(self) -> None:
        """Prepares the provider for its first call."""
        api: Any = self._model.api
        if hasattr(api, "_ensure_server_started"):  # Inspect starts vLLM here, which can take many minutes
            try:
                await api._ensure_server_started()
            except Exception as error:
                reason = self._secrets.hide_in_error(plain_message(error))
                raise PolyjudgeError(f"The server of {self.identity.name} did not start: {reason}") from None
        client: Any = getattr(api, "client", None)
        if hasattr(client, "with_options"):
            api = copy.copy(api)
            api.client = client.with_options(max_retries=0)  # the SDK's retries would multiply ours
        if hasattr(getattr(api, "session", None), "create_client"):
            api = copy.copy(api)
            api.session = _BedrockSessionWithoutRetries(api.session)
        if hasattr(client, "chat") and hasattr(api, "service_model_name") and api.base_url:
            headers = {"Authorization": f"Bearer {api.api_key}"}
            self._server = self._server or LocalServer(api.base_url, api.service_model_name(), headers)
        self._provider = self._provider or api

    async def _generate_in_eval(
        self, prompt: Prompt, messages: list[ChatMessage], config: GenerateConfig
    ) -> ModelOutput:
        """Calls the provider through Inspect's `Model`, which queues, caches and records the call."""

        async def generate(input: list[ChatMessage], tools: Any, tool_choice: Any, config: GenerateConfig) -> Any:
            output, call = await self._call_provider(prompt, input, config)
            return (output, call) if call else output

        model: Any = copy.copy(self._model)
        model.api = copy.copy(self._model.api)
        model.api.generate = generate
        output: ModelOutput = await model.generate(messages, config=config)
        return output

    async def _call_provider(
        self, prompt: Prompt, messages: list[ChatMessage], config: GenerateConfig
    ) -> tuple[ModelOutput, Any]:
        """Returns the provider's output and its record of the call, or raises `_CallFailedError`.

        In an eval this runs after Inspect's own queue, and before Inspect's log and cache see the result.
        """
        if self.weights and prompt.choices:
            reply = await self.weights.reply_to(prompt)
            if reply.failure:
                raise _CallFailedError(reply)
            return output_with_probabilities(self._model.name, prompt, reply), None
        config = self._for_provider(config, prompt)
        try:
            with self._deadlines.limit(prompt.generation.max_tokens):
                result = await self._provider.generate(messages, [], "none", config)
        except (PolyjudgeError, LimitExceededError):
            raise
        except Exception as error:
            result = error
        # A provider may add a record of the call, and may return its error instead of raising it.
        output, call = result if isinstance(result, tuple) else (result, None)
        if call and self._in_eval:
            call.response = self._secrets.hide(call.response)
        if isinstance(output, Exception):
            raise _CallFailedError(failed_reply(output, self._secrets))
        # An eval logs the whole output, with its reasoning. Elsewhere only the text is kept.
        if self._secrets.are_in(output.model_dump_json() if self._in_eval else output.completion):
            output = ModelOutput.model_validate(self._secrets.hide(output.model_dump(mode="json")))

        left_out = settings_left_out(config, call.request) if call else []
        left_out += [name for name in ("temperature", "seed", "schema") if name in prompt.refused]
        if left_out:
            output.metadata = {**(output.metadata or {}), SENT_KEY: dict.fromkeys(left_out)}
        reply = reply_from(output)
        if self._server:
            reply = await self._server.checked(prompt, reply)
        if reply.failure is Failure.TOO_LONG:  # Inspect's cache would keep it after the window has been raised
            raise _CallFailedError(reply)
        return output, call

    def _for_provider(self, config: GenerateConfig, prompt: Prompt) -> GenerateConfig:
        """Returns the settings with the changes that Inspect's `Model` would undo."""
        changes: dict[str, Any] = {}
        if "token_limit_name" in prompt.refused:
            extra_body = {**(config.extra_body or {}), "max_completion_tokens": config.max_tokens}
            changes = {"max_tokens": None, "extra_body": extra_body}
        if config.batch:
            changes["max_retries"] = DEFAULT_RETRIES  # for the calls that look after the batch
        return config.model_copy(update=changes) if changes else config

    def _config(self, prompt: Prompt) -> GenerateConfig:
        changes: dict[str, Any] = {}
        if prompt.choices:
            changes |= {"logprobs": True, "top_logprobs": prompt.top_logprobs}
        if prompt.draw:
            changes["cache"] = False
            if prompt.generation.seed is not None:
                changes["seed"] = prompt.generation.seed + prompt.draw
        if prompt.schema and "schema" not in prompt.refused:
            schema = JSONSchema(**prompt.schema)
            changes["response_schema"] = ResponseSchema(name="verdict", json_schema=schema, strict=True)
        if "temperature" in prompt.refused:
            changes["temperature"] = None
        config = self._base_config(prompt.generation)
        return config.model_copy(update=changes) if changes else config

    def _base_config(self, generation: Generation) -> GenerateConfig:
        """Returns the settings that all prompts of one judge share. Making them is slow, so they are kept."""
        if generation not in self._base_configs:
            settings = generation.model_dump(exclude_none=True)
            check_reasoning_effort(generation.reasoning_effort)
            if self._local and not generation.temperature:
                settings.pop("temperature", None)  # the hf provider refuses a temperature of 0
            if self._model.config.cache_prompt is None:
                # Inspect would mark the whole prompt for Anthropic's cache, at a higher price, and none is repeated.
                settings["cache_prompt"] = False
            self._base_configs[generation] = GenerateConfig(max_retries=0, max_connections=self.concurrency, **settings)
        return self._base_configs[generation]


def _messages(prompt: Prompt) -> list[ChatMessage]:
    content: str | list[Content] = prompt.text
    if prompt.images:
        content = [*(ContentImage(image=data_uri(image)) for image in prompt.images), ContentText(text=prompt.text)]
    messages: list[ChatMessage] = [ChatMessageUser(content=content)]
    if prompt.prefill:
        messages.append(ChatMessageAssistant(content=prompt.prefill))
    return messages
