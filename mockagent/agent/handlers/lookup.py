"""Finding the task that a request names."""

from mockagent.agent.request.exchange import Exchange
from mockagent.agent.tasks.task import Task
from mockagent.protocol.errors import TASK_NOT_FOUND, A2AError, quote


def find_task(exchange: Exchange, task_id: str) -> Task:
    """Another caller's task looks like a missing one (section 3.3.2)."""
    task = exchange.engine.tasks.get(task_id)
    if task is None or task.gone or task.owner != exchange.owner:
        message = f"Task {quote(task_id)} was not found. Use an id that this agent gave to these credentials."
        raise A2AError(TASK_NOT_FOUND, message, taskId=task_id[:200])
    return task
