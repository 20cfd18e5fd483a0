"""Made-up labelled items, and judges that know their labels only under some condition."""

import csv
import hashlib
import json
import random
from pathlib import Path

from inspect_ai.model import ModelOutput
from inspect_ai.solver import solver

from server import between, completion

WORDS = ["etxe", "mendi", "itsaso", "ibai", "zuhaitz", "hiri", "bide", "eguzki", "euri", "elur", "haize", "lur"]
SYSTEMS = ("claude", "gpt", "llama")
TASK = """\
task: {name}
class: !function polyjudge.for_lm_eval.Task
language: "eu"
source: {{path: {name}.csv}}
columns: {{id: item, input: input, response: response, system: system}}
criteria: {{fluency: {{column: score, low: 1, high: 5}}}}
about: {{license: CC0-1.0, citation: Made up, labels: human}}
"""


def lot(text, sides=5):
    return int(hashlib.sha256(text.encode()).hexdigest(), 16) % sides + 1


def truth(response):
    """A response's label, which neither its length nor its n-grams show."""
    return lot(f"label {response}")


def rows(documents=50, *, label=truth, first=0, criterion="fluency", language="eu", **more):
    generator = random.Random(first)
    made = []
    for number in range(first, first + documents):
        for system in SYSTEMS:
            response = " ".join(generator.choices(WORDS, k=generator.randint(4, 14)))
            item = {"item": f"q{number}", "language": language, "input": f"Galdera {number}?", "system": system}
            rating = {"criterion": criterion, "rater": "ane", "source": "human", "score": label(response)}
            made.append(item | {"response": response} | more | rating)
    return made


def with_judge(made, verdict, name="gpt"):
    return made + [row | {"rater": name, "source": "judge", "score": verdict(row)} for row in made]


def sheet(made, name="ratings.csv"):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(made[0]))
        writer.writeheader()
        writer.writerows(made)
    return name


@solver
def say(response):
    async def solve(state, generate):
        state.output = ModelOutput.from_content("mockllm/model", response)
        return state

    return solve


def judge_that(knows, *, verdict=truth, probabilities=False, rubric="Is it fluent?\n1: No.\n5: Yes."):
    """Returns a server's `reply`. Unless `knows(prompt, body)`, its verdict depends only on the prompt."""

    def reply(prompt, body):
        if "<rubric>" in prompt:
            return f"Here it is.\n<rubric>\n{rubric}\n</rubric>"
        score = verdict(between(prompt, "response")) if knows(prompt, body) else lot(prompt)
        if body.get("logprobs") and probabilities:
            tokens = [{"token": text, "logprob": 0.0, "bytes": None} for text in ("Score", ":", f" {score}")]
            return completion(f"Score: {score}", logprobs=[token | {"top_logprobs": [token]} for token in tokens])
        if "response_format" in body:
            return json.dumps({"feedback": "Fine.", "verdict": score})
        return f"Fine.\n[RESULT] {score}"

    return reply
