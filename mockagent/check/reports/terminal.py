"""What a run prints at its end: what to fix first, and then in a few lines what fell short."""

from mockagent.agent.journal.report import printable
from mockagent.check.ability_summary import as_lines
from mockagent.check.clients.cause import place_in
from mockagent.check.reports.details import advice_on, comparison, names_of, output_lines
from mockagent.check.reports.run import NOTHING_PASSED, RuleGroup, Run
from mockagent.check.result import Result

_INDENT = "   "
_MOST_CASES = 6
_LINES_OF_OUTPUT = 8


def table(run: Run) -> str:
    paragraphs = []
    if run.is_only_better:
        paragraphs.append([f"The client does better than {printable(str(run.baseline.path))} says.", *_changes(run)])
    paragraphs += [_entry(number, group, run) for number, group in enumerate(run.to_fix, 1)]
    paragraphs.append(_shortfalls(run) + _warnings(run))
    if run.shows_abilities:
        paragraphs.append(list(map(printable, as_lines(run.abilities))))
    if run.baseline.path and not run.is_only_better:
        paragraphs.append(_changes(run))
    paragraphs.append([printable(each.shortcoming) for each in run.unmet])
    is_evident = run.error == NOTHING_PASSED and len(run.results) == 1 and run.to_fix and not run.updates_baseline
    error = None if is_evident else run.error
    ending = [*run.notes, error, run.totals, " ".join(run.next_step or ())]
    paragraphs.append([printable(line) for line in ending if line])
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines)


def _entry(number: int, group: RuleGroup, run: Run) -> list[str]:
    heading = f"{number}. {group.label}: {group.first.rule}: {group.first.cause}"
    if group.is_known:
        return [heading, f"{_INDENT}in {names_of(group.results)}"]
    lines = []
    for case in group.cases[:_MOST_CASES]:
        first_line, *rest = _case(case, run)
        lines += [f"- {first_line}", *(f"  {line}" for line in rest)]
    if others := [result for case in group.cases[_MOST_CASES:] for result in case]:
        lines.append(f"- also in {names_of(others)}")
    return [heading, *(_INDENT + line for line in lines)]


def _case(results: list[Result], run: Run) -> list[str]:
    first = results[0]
    lines = [first.detail] if first.detail != first.cause else []
    if not first.has_result:
        lines += output_lines(first.stderr or first.stdout)[-_LINES_OF_OUTPUT:]
    elif first.difference or not lines:  # otherwise the reason has said it
        lines += comparison(first).splitlines()
    lines.append(f"in {names_of(results)}{_common_needs(results)}")
    if first.has_an_error and (place := place_in(first.stderr)):
        lines.append(f"raised at {printable(place, 300)}")
    lines += advice_on(results)
    if first.after:
        lines.append(f"The command runs {printable(first.after)} first, because that job may have a part in it.")
    lines.append(f"reproduce: {run.reproduce(first)}")
    return lines


def _common_needs(results: list[Result]) -> str:
    """They tell where in the client to look."""
    common = [need for need in results[0].needs if all(need in each.needs for each in results)]
    return f" (all of them take {' and '.join(common)})" if common and len(results) > 1 else ""


def _shortfalls(run: Run) -> list[str]:
    lines = []
    for group in run.other_shortfalls:
        lines.append(f"{group.first.grade}: {group.first.rule}: {group.first.cause}")
        cases = group.cases if group.first.grade == "gave-up" else []
        for first, *_ in cases[:_MOST_CASES]:
            lines += [f"{_INDENT}- {printable(first.detail, 200)}"] if first.detail != first.cause else []
            lines += [f"{_INDENT}  {line}" for line in advice_on([first])]
            lines.append(f"{_INDENT}  reproduce: {run.reproduce(first)}")
        lines.append(f"{_INDENT}in {names_of(group.results)}")
    return lines


def _warnings(run: Run) -> list[str]:
    by_check: dict[str, dict[str, Result]] = {}
    first_messages: dict[str, str] = {}
    for result in run.results:
        for finding in result.findings:
            if finding["level"] == "warning" and finding["check"] not in result.rules:
                by_check.setdefault(finding["check"], {})[result.scenario] = result
                first_messages.setdefault(finding["check"], finding["message"])
    lines = []
    for check, results in by_check.items():
        lines.append(f"warning: {check}: {printable(first_messages[check], 300)}")
        lines.append(f"{_INDENT}in {names_of(list(results.values()))}")
    return lines


def _changes(run: Run) -> list[str]:
    lines = [printable(f"{change.result.scenario}: {change}") for change in run.changed_entries]
    if unlisted := [change.result for change in run.changes if not change.known]:
        lines.append(f"The baseline had no entry for the failures in {names_of(unlisted)}")
    return lines or [f"No grade differs from {printable(str(run.baseline.path))}."]
