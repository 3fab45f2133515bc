"""A push config, as its task sees it: a position in the log."""

from collections.abc import Callable

from mockagent.agent.call.waiter import Waiter
from mockagent.protocol.model import Event
from mockagent.protocol.requests import PushConfig


class Subscription:
    """Only `config`, `refusal` and `waiter` may be read outside the lock of `Tasks`."""

    position: int
    opening: Event | None = None
    taken = 0
    watching = False
    on_news: Callable[[], None] | None = None
    """Asks the reader to take events until there are none. It must not block."""
    is_being_read = False

    def __init__(self, config: PushConfig, refusal: str | None) -> None:
        self.config = config
        self.refusal = refusal
        """Why the guard blocks its URL, if it does."""
        self.waiter = Waiter()

    def announce(self) -> None:
        if self.on_news and not self.is_being_read:
            self.is_being_read = True
            self.on_news()

    def close(self) -> None:
        self.watching = False
        self.on_news = None
        self.waiter.close()
