"""A RAG eval: is the answer grounded in the passages, and do both bear on the question?

inspect eval examples/rag_eval.py --model openai/gpt-4o-mini --model-role grader=openai/gpt-4o
"""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, prompt_template

from polyjudge.for_inspect import judge

PASSAGES = {
    "Noiz irekitzen da liburutegia?": "Liburutegia 9:00etan irekitzen da. Igandeetan itxita dago.",
    "Zenbat balio du txartelak?": "Txartela doakoa da herritarrentzat. Bisitariek 5 euro ordaintzen dute.",
}


@task
def library_questions() -> Task:
    return Task(
        dataset=[Sample(input=question, metadata={"passages": found}) for question, found in PASSAGES.items()],
        solver=[prompt_template("{passages}\n\n{prompt}"), generate()],
        scorer=judge(["groundedness", "answer_relevance", "context_relevance"], "eu", context_key="passages"),
    )
