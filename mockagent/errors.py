"""The public exceptions, and the refusal that the control API answers with."""


class ScenarioError(ValueError):
    """A scenario cannot be found, read or served. The message names the cause and the fix."""


class MockAgentError(RuntimeError):
    """The mock cannot do what the test asked, or has failed inside."""


class ControlError(Exception):
    """A refusal that is the mock's own and no A2A error, such as of a control request. It has changed nothing."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status
