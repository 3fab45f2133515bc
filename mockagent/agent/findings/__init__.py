"""Findings: what a client did wrong.

The `Judge` reviews each exchange as it happens, so a finding outlives its journal entry. It keeps a `Client`: a model
of what the client can know, from the cards that it fetched and the results that it was sent. A check is one function
of an exchange and that model. Only a finding that a later request can revoke is worked out when findings are read.

The client is judged by the card that it last fetched, never by what the agent really does. A false alarm is worse
than a miss, so each check keeps quiet when it cannot be sure, and after a fault has misled the client.
"""

from mockagent.agent.findings import choices, errors, leaks, spelling, warnings  # noqa: F401 (they register checks)
from mockagent.agent.findings.client import Client, ObservedRequest
from mockagent.agent.findings.judge import Judge
from mockagent.agent.findings.registry import FINDINGS

__all__ = ["FINDINGS", "Client", "Judge", "ObservedRequest"]
