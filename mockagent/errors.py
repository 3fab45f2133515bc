"""The public exceptions, and the two that cross from the agent to the server."""


class ScenarioError(ValueError):
    """A scenario cannot be found, read or served. The message names the cause and the fix."""


class MockAgentError(RuntimeError):
    """The mock cannot do what the test asked, or has failed inside."""


class ControlError(Exception):
    """A refusal that is the mock's own and no A2A error, such as of a control request. It has changed nothing."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Dropped(Exception):
    """Asks whoever holds the client's connection to end it, as a fault wants: with a TCP reset, or a plain close."""

    def __init__(self, how: str) -> None:
        super().__init__(f"the scenario drops this connection ({how})")
        self.how = how
