"""The reports that are files: JSON, JUnit, Markdown and HTML."""

import dataclasses
import json
import re
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import jinja2

from mockagent.agent.journal.report import printable
from mockagent.check.grading.verdict import GRADES
from mockagent.check.reports.details import comparison, details, reason_of, sections, source_of
from mockagent.check.reports.run import CauseGroup, Run
from mockagent.check.result import Result
from mockagent.files import write_atomically


def as_json(run: Run) -> str:
    rows = []
    for result in run.results:
        row = dataclasses.asdict(result)
        row["command"] = run.reproduce(result)
        row["baseline"] = run.baseline.grades.get(result.scenario)
        rows.append(row)
    report = {"suite": run.suite, "stoppedBy": run.stopped_by, "results": rows, "notes": run.notes}
    return json.dumps(report, indent=2) + "\n"


def as_junit(run: Run) -> str:
    """A failure is what fails the run. Any other grade but `pass` is skipped."""
    objections = run.objections
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="mockagent check", tests=str(len(run.results)))
    for result in run.results:
        suite.append(_test_case(result, objections.get(result.scenario), run))
    suite.set("errors", "1" if run.stopped_by else "0")
    suite.set("failures", str(len(objections)))
    suite.set("skipped", str(len(suite.findall("testcase/skipped"))))
    if run.stopped_by:
        ElementTree.SubElement(suite, "system-err").text = f"The run was stopped by {run.stopped_by}."
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _test_case(result: Result, objection: str | None, run: Run) -> ElementTree.Element:
    name = printable(result.scenario)
    case = ElementTree.Element("testcase", classname="mockagent", name=name, time=str(result.seconds))
    if objection or result.grade != "pass":
        message = result.reason
        if objection and run.baseline.path:
            message = f"{objection}: {message}"
        outcome = ElementTree.SubElement(case, "failure" if objection else "skipped", message=message)
        outcome.text = f"reproduce: {run.reproduce(result)}"
    if objection or result.findings:
        ElementTree.SubElement(case, "system-out").text = details(result)
    return case


def as_markdown(run: Run) -> str:
    paragraphs = [f"## mockagent check {run.outcome}", f"{run.totals}."]
    if run.baseline.path:
        paragraphs.append("\n".join(f"- {_code(name)}: {why}" for name, why in run.objections.items()))
    for number, group in enumerate(run.causes, 1):
        paragraphs += _cause_in_markdown(number, group, run)
    if short_of_pass := run.graded("gave-up", "untested"):
        rows = ["| Scenario | Grade | Reason |", "|---|---|---|"]
        for result in short_of_pass:
            rows.append(f"| {_cell(result.scenario)} | {result.grade} | {_cell(reason_of(result))} |")
        paragraphs.append("\n".join(rows))
    paragraphs.append("\n".join(f"- {_code(note)}" for note in run.notes))
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _cause_in_markdown(number: int, group: CauseGroup, run: Run) -> list[str]:
    first = group.results[0]
    label = "Known" if group.is_known and run.baseline.path else "To fix"
    where = f"In {', '.join(_code(result.scenario) for result in group.results)}."
    if first.section:
        where += f" It rests on {_code(source_of(first))}."
    block = [first.reason, *comparison(first).splitlines(), run.reproduce(first)]
    return [f"### {number}. {label}: {_code(group.cause)}", where, "\n".join(f"    {line}" for line in block)]


def _code(text: str) -> str:
    """A code span, in which Markdown makes no markup, link or mention."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * (longest + 1)
    return f"{fence} {printable(text)} {fence}"


def _cell(text: str) -> str:
    return _code(text).replace("\\|", "\\ |").replace("|", "\\|")


def as_html(run: Run) -> str:
    source = Path(__file__).with_name("report.html").read_text("utf-8")
    template: jinja2.Template = jinja2.Template(source, autoescape=True)
    return template.render(
        run=run,
        objections=run.objections,
        count=Counter(result.grade for result in run.results),
        grades=GRADES[::-1],
        comparison=comparison,
        reason_of=reason_of,
        sections=sections,
        source_of=source_of,
    )


def write_folder(folder: Path, run: Run) -> None:
    write_atomically(folder / "index.html", as_html(run))
    write_atomically(folder / "summary.md", as_markdown(run))
    write_atomically(folder / "results.json", as_json(run))
