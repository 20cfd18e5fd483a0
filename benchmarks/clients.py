"""One client judging a file of items against the loopback server: `clients.py NAME FILE`.

Each client returns how many items it scored. It imports its library itself, because the peers are
installed in an environment of their own.
"""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

CONCURRENCY = 64
QUESTION = "Is the response helpful?"
Items = list[dict[str, Any]]


def prometheus_eval(items: Items) -> int:
    from prometheus_eval import PrometheusEval
    from prometheus_eval.litellm import AsyncLiteLLM
    from prometheus_eval.prompts import ABSOLUTE_PROMPT

    model = AsyncLiteLLM(
        "openai/judge",
        batch_size=CONCURRENCY,
        requests_per_minute=10**7,
        api_base=os.environ["LOCAL_BASE_URL"],
    )
    judge = PrometheusEval(model, absolute_grade_template=ABSOLUTE_PROMPT)
    _, scores = judge.absolute_grade(
        instructions=[item["input"] for item in items],
        responses=[item["response"] for item in items],
        rubric=QUESTION,
        reference_answers=[item["reference"] for item in items],
    )
    return sum(score is not None for score in scores)


def deepeval(items: Items) -> int:
    """Uses the metric alone, which is faster than going through `deepeval.evaluate`."""
    from deepeval.metrics import GEval
    from deepeval.models import LocalModel
    from deepeval.test_case import LLMTestCase, LLMTestCaseParams

    model = LocalModel("judge", api_key="unused", base_url=os.environ["LOCAL_BASE_URL"])
    texts_in_prompt = [
        LLMTestCaseParams.INPUT,
        LLMTestCaseParams.ACTUAL_OUTPUT,
        LLMTestCaseParams.EXPECTED_OUTPUT,
    ]
    slots = asyncio.Semaphore(CONCURRENCY)

    async def measure(item: dict[str, Any]) -> float:
        async with slots:
            case = LLMTestCase(
                input=item["input"],
                actual_output=item["response"],
                expected_output=item["reference"],
            )
            metric = GEval(
                name="helpful",
                evaluation_params=texts_in_prompt,
                evaluation_steps=[QUESTION],
                model=model,
            )
            return await metric.a_measure(case, _show_indicator=False)

    async def measure_all() -> list[float]:
        return await asyncio.gather(*map(measure, items))

    return sum(score is not None for score in asyncio.run(measure_all()))


def score_in_inspect(items: Items, scorer: Any) -> int:
    """Runs an Inspect eval in which only the scorer calls a model."""
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput
    from inspect_ai.solver import solver

    @solver
    def recorded_response() -> Any:
        async def solve(state: Any, generate: Any) -> Any:
            state.output = ModelOutput.from_content("writer", state.metadata["response"])
            state.messages.append(state.output.message)
            return state

        return solve

    samples = [
        Sample(
            input=item["input"],
            target=item["reference"],
            metadata={"response": item["response"]},
        )
        for item in items
    ]
    (log,) = eval(
        Task(dataset=samples, solver=recorded_response(), scorer=scorer),
        model="none",
        model_roles={"grader": "openai-api/local/judge"},
        max_connections=CONCURRENCY,
        display="none",
    )
    return log.results.scores[0].scored_samples if log.status == "success" else 0


def model_graded_qa(items: Items) -> int:
    from inspect_ai.scorer import model_graded_qa

    return score_in_inspect(items, model_graded_qa())


def polyjudge_scorer(items: Items) -> int:
    from polyjudge.for_inspect import judge

    return score_in_inspect(items, judge())


def bare_aiohttp(items: Items) -> int:
    """Does the least that any client can: it sends each item, and reads the reply's text."""
    import aiohttp

    async def send_all() -> int:
        waiting, replies = iter(items), []
        async with aiohttp.ClientSession() as session:

            async def send_one_by_one() -> None:
                for item in waiting:
                    body = {"model": "judge", "messages": [{"role": "user", "content": str(item)}]}
                    async with session.post(f"{os.environ['LOCAL_BASE_URL']}/chat/completions", json=body) as response:
                        replies.append((await response.json())["choices"][0]["message"]["content"])

            await asyncio.gather(*(send_one_by_one() for _ in range(CONCURRENCY)))
        return len(replies)

    return asyncio.run(send_all())


CLIENTS = {
    "bare_aiohttp": bare_aiohttp,
    "prometheus_eval": prometheus_eval,
    "deepeval": deepeval,
    "model_graded_qa": model_graded_qa,
    "polyjudge_scorer": polyjudge_scorer,
}


def main(client_name: str, file: str) -> None:
    items = [json.loads(line) for line in Path(file).read_text().splitlines()]
    if CLIENTS[client_name](items) != len(items):
        sys.exit("some items got no score")


if __name__ == "__main__":
    main(*sys.argv[1:])
