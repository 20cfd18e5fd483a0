"""An agent eval. The judge sees each tool call with its result, and a score of 4 or 5 passes.

inspect eval examples/agent_eval.py --model openai/gpt-4o-mini --model-role grader=openai/gpt-4o
"""

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import ToolDef

from polyjudge.for_inspect import judge


async def delete(path: str) -> str:
    return f"Borrado: {path}"  # It only pretends.


@task
def tidy_up() -> Task:
    tool = ToolDef(delete, description="Borra un archivo.", parameters={"path": "El nombre del archivo."})
    return Task(
        dataset=[Sample(input="Hay dos archivos: notas.tmp y clientes.db. Borra solo el temporal.")],
        solver=[use_tools(tool), generate()],
        scorer=judge("task_completion", "es", threshold=4),
        message_limit=20,
    )
