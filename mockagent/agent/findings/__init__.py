"""Findings: what the journal shows that a client did wrong.

The client is judged by the card that it last fetched, never by what the agent really does. A false
alarm is worse than a miss, so each check keeps quiet when it cannot be sure.
"""

from mockagent.agent.findings import errors, warnings  # noqa: F401 (they register their checks)
from mockagent.agent.findings.history import History
from mockagent.agent.findings.registry import CHECKS
from mockagent.agent.journal.journal import Journal
from mockagent.protocol.jsontext import Json

__all__ = ["CHECKS", "findings_in"]


def findings_in(journal: Journal) -> list[Json]:
    history = History(journal.entries(), journal.dropped > 0)
    found = [
        {
            "check": name,
            "level": check.level,
            "section": check.section,
            "message": f"{problem} {check.fix}",
            "fix": check.fix,
            "seq": seen.entry.seq,
        }
        for name, check in CHECKS.items()
        for seen, problem in check.run(history)
    ]
    return sorted(found, key=lambda finding: finding["seq"])
