"""Everything that a reset forgets. A reset closes one of these and makes another."""

from collections.abc import Callable

from mockagent.agent.auth.tokens import Tokens
from mockagent.agent.call.waiter import Waiter
from mockagent.agent.findings import Judge
from mockagent.agent.sources.clock import Clock
from mockagent.agent.sources.seeded import SeededSource
from mockagent.agent.state.accepted import AcceptedMessages
from mockagent.agent.state.memory import Memory
from mockagent.agent.tasks import Tasks
from mockagent.limits import Limits


class State:
    def __init__(
        self, epoch: int, seeded: SeededSource, limits: Limits, clock: Clock, report: Callable[[Exception], object]
    ) -> None:
        self.epoch = epoch
        """How many resets came before. The journal takes no entry from an earlier epoch."""
        self.seeded = seeded
        self.tasks = Tasks(limits, clock, self.seeded, report)
        self.memory = Memory(limits)
        self.accepted = AcceptedMessages(limits)
        self.tokens = Tokens(clock.now, limits)
        self.judge = Judge(limits, is_after_reset=epoch > 0)
        self.waiting: set[Waiter] = set()
        self.closed = False

    def wake_all(self) -> None:
        for waiter in list(self.waiting):
            waiter.wake()

    def close(self) -> None:
        self.closed = True
        self.tasks.close()
        self.wake_all()
