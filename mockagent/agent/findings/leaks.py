"""Findings that take more than one agent to see. `mockagent check` makes them, in `check/leaks.py`."""

from mockagent.agent.findings.registry import ADVICE, finding

FOREIGN_TOKEN = finding("foreign-token", "error", ADVICE, "Keep credentials with their user and their agent.")
FOREIGN_COOKIE = finding("foreign-cookie", "error", ADVICE, "Give each user a cookie jar of their own, or keep none.")
FOREIGN_ID = finding("foreign-id", "error", ADVICE, "Keep task and context ids with their user and their agent.")
TOKEN_SENT_ELSEWHERE = finding(
    "token-sent-elsewhere", "error", ADVICE, "Drop credentials when a redirect leads to another host or port."
)
NAMES = (FOREIGN_TOKEN.name, FOREIGN_COOKIE.name, FOREIGN_ID.name, TOKEN_SENT_ELSEWHERE.name)
