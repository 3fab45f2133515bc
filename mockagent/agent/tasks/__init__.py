"""Tasks, and how they move.

A task is a list of steps still to run, and a log of the events so far. No thread runs it. Whoever watches it steps it,
one event at a time: a blocking send, a stream, a poll, a webhook or the clock. A stream is a position in the log, and
so is a push config, so none can miss an event or hold up another.

`Tasks` is the only way in, and owns the one lock. What it hands out is never changed again, so nothing outside this
package needs that lock, and nobody waits while holding it. `moves` is the table of legal moves,
`engine` runs steps, `store` bounds and indexes tasks,
and `content` renders what a scenario wrote.
"""

from mockagent.agent.tasks.stream import Pending, Stream
from mockagent.agent.tasks.subscription import Subscription
from mockagent.agent.tasks.task import Standing, TaskFacts
from mockagent.agent.tasks.tasks import Follow, Moved, Plan, Tasks

__all__ = ["Follow", "Moved", "Pending", "Plan", "Standing", "Stream", "Subscription", "TaskFacts", "Tasks"]
