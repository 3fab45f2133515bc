"""What a client is asked to do, and what it hands back. Every kind of client has these in common."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from msgspec import Struct

from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Part


class JobTurn(Struct, rename="camel", omit_defaults=True):
    """What the client's user says."""

    text: str
    parts: list[Part] | None = None
    """All of the message's parts, where it has more than text."""
    cancel_after: float | None = None
    """Seconds."""
    metadata: Json | None = None


class User(Struct):
    """One user of the client, who has one conversation with one agent."""

    url: str
    token: str | None
    """The first user of a job always has one."""
    turns: list[JobTurn]


class Job(NamedTuple):
    scenario: str
    user: User
    others: list[User]
    together: bool
    """Whether all the users talk at once."""
    note_progress: Callable[[str], None]
    """Is called when the client has shown this text to its user."""
    could_lead_to: Callable[[str], bool]
    """Whether a result can be this job's own."""


class TurnResult(Struct, kw_only=True):
    """What the client handed its caller for one turn."""

    text: str = ""
    parts: list[Part] | None = None
    """Its data and files. None if it does not tell them."""
    state: str | None = None
    error: str | None = None
    code: int | str | None = None


BreakdownKind = Literal["hung", "died", "flooded", "malformed-result", "answered-twice"]


class Breakdown(NamedTuple):
    """Why a run has no result."""

    kind: BreakdownKind
    detail: str = ""


class ClientRun(Struct, kw_only=True):
    turns: list[TurnResult] = []
    others: list[list[TurnResult]] = []
    """The turns of each other user that it served."""
    breakdown: Breakdown | None = None
    stdout: str = ""
    stderr: str = ""
    job_before: str | None = None
    """The scenario in which the same driver last made a request."""
    chooses_its_message: bool = False
    """A command or a plain function need not use the job's text."""
