"""Findings that take more than one agent to see. `mockagent check` makes them, in `check/leaks.py`."""

from mockagent.agent.findings.registry import finding

FOREIGN_TOKEN = finding("foreign-token", "error", "7.3", "Keep credentials with their user and their agent.")
FOREIGN_ID = finding("foreign-id", "error", "3.4.1", "Keep task and context ids with their user and their agent.")
TOKEN_SENT_ELSEWHERE = finding(
    "token-sent-elsewhere", "error", "RFC 9110, 15.4", "Drop credentials when a redirect leads to another origin."
)
NAMES = (FOREIGN_TOKEN.name, FOREIGN_ID.name, TOKEN_SENT_ELSEWHERE.name)
