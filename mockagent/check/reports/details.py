"""One result in words."""

from mockagent.agent.findings.registry import FINDINGS
from mockagent.agent.journal.report import describe_findings, printable, transcript
from mockagent.check.result import Result
from mockagent.scenario.abilities import BY_PROBE
from mockagent.scenario.loader import DEFAULT_SCENARIO

_MOST_NAMES = 3
_MOST_SENTENCES = 6


def names_of(results: list[Result]) -> str:
    """Such as `12 scenarios: emissar, full, tenant, ...`."""
    names = ", ".join(printable(result.scenario) for result in results[:_MOST_NAMES])
    if len(results) <= _MOST_NAMES:
        return names
    return f"{len(results)} scenarios: {names}, ..."


def output_lines(output: str) -> list[str]:
    """A client's output for a terminal. Each line has a bar before it, so that no CI runner takes it for a command."""
    return [f"| {printable(line)}" for line in output.expandtabs().splitlines()]


def reason_of(result: Result) -> str:
    warnings = dict.fromkeys(each["check"] for each in result.findings if each["level"] == "warning")
    if warnings:
        return f"{result.reason} (warnings: {', '.join(warnings)})"
    return result.reason


def source_of(result: Result) -> str:
    """Such as `section 3.7`, or the name of another standard."""
    if result.section[:1].isdigit():
        return f"section {result.section}"
    return printable(result.section)


def advice_on(case: list[Result]) -> list[str]:
    """For results with one symptom. A scenario's own sentence has its name, since it may be true of no other."""
    first = case[0]
    named = case if len(case) <= _MOST_SENTENCES else case[:_MOST_NAMES]
    if first.rule in FINDINGS:  # whose fix is the same everywhere
        named = [first]
    elif len(case) > _MOST_SENTENCES and first.scenario in (DEFAULT_SCENARIO, *BY_PROBE):
        named = [first]  # a bug that shows at so plain an agent has nothing to do with the others' points
    lines = []
    for result in named:
        if result.fix == result.description:
            lines.append(f"fix for {result.scenario} ({source_of(result)}): {result.description}")
        elif result.description:
            lines.append(f"about {result.scenario}: {result.description}")
    with_a_fix = [first] if first.lacks else named  # the others lack the same, and more
    fixes = [f"fix ({source_of(each)}): {each.fix}" for each in with_a_fix if each.fix not in ("", each.description)]
    return [printable(line) for line in (*lines, *dict.fromkeys(fixes))]


def told_in_full(result: Result) -> str:
    """For a report that has one result at a time."""
    return "\n".join([printable(f"{result.rule}: {result.reason}"), *advice_on([result])])


def comparison(result: Result) -> str:
    """The expected answer above the real one, in a few lines."""
    if result.difference:
        return result.difference
    return f"expected: {printable(result.expected, 200)}\nreal:     {printable(result.real, 200)}"


def sections(result: Result) -> dict[str, str]:
    """All that is known of one result, as harmless text."""
    return {
        "Expected": _harmless_lines(result.expected),
        "Real": _harmless_lines(result.real),
        "Difference": result.difference,
        "Findings": describe_findings(result.findings),
        "stdout": _harmless_lines(result.stdout),
        "stderr": _harmless_lines(result.stderr),
        "Exchange": transcript(result.exchange, result.dropped, len(result.exchange), with_headers=True),
    }


def details(result: Result) -> str:
    lines = []
    for title, text in sections(result).items():
        lines.append(f"--- {title}")
        if title in ("Findings", "Exchange", "Difference"):  # no line of these starts with a client's text
            lines.append(text or "(none)")
        else:
            lines += output_lines(text) or ["(none)"]
    return "\n".join(lines)


def _harmless_lines(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().splitlines()))
