"""The closing table: what to fix first, then what fell short, and the passes in one paragraph."""

import textwrap

from mockagent.agent.journal.report import printable
from mockagent.check.reports.details import comparison, reason_of, source_of
from mockagent.check.reports.run import CauseGroup, Run
from mockagent.check.result import Result

_INDENT = "   "


def table(run: Run) -> str:
    paragraphs = [_cause(number, group, run) for number, group in enumerate(run.causes, 1)]
    paragraphs.append(_rows(run.graded("gave-up", "untested") + _passes_with_warnings(run)))
    if passes := run.graded("pass"):
        paragraphs.append(_names("pass: ", passes))
    if run.baseline.path:
        paragraphs.append(_changes(run))
    paragraphs.append([*run.notes, run.totals])
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _cause(number: int, group: CauseGroup, run: Run) -> list[str]:
    first = group.results[0]
    label = "known failure" if group.is_known and run.baseline.path else "fail"
    lines = _names("in: ", group.results)
    if first.reason != group.cause:
        lines.append(f"{printable(first.scenario)}: {reason_of(first)}")
    lines += comparison(first).splitlines()
    if first.section:
        lines.append(f"rests on: {source_of(first)}")
    lines.append(f"reproduce: {run.reproduce(first)}")
    return [f"{number}. {label}: {group.cause}", *(_INDENT + line for line in lines)]


def _names(label: str, results: list[Result]) -> list[str]:
    names = ", ".join(printable(result.scenario) for result in results)
    return textwrap.wrap(label + names, 110, subsequent_indent=" " * len(label), break_on_hyphens=False)


def _passes_with_warnings(run: Run) -> list[Result]:
    return [result for result in run.graded("pass") if reason_of(result) != result.reason]


def _rows(results: list[Result]) -> list[str]:
    if not results:
        return []
    width = max(len("SCENARIO"), *(len(result.scenario) for result in results))
    rows = [f"{'SCENARIO':{width}}  GRADE     REASON"]
    for result in results:
        rows.append(f"{printable(result.scenario):{width}}  {result.grade:8}  {reason_of(result)}")
    return rows


def _changes(run: Run) -> list[str]:
    changes = [f"{printable(name)}: {why}" for name, why in run.objections.items()]
    return changes or [f"No change from {run.baseline.path}."]
