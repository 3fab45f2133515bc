"""The reports that are files: JSON, JUnit, Markdown and HTML."""

import base64
import hashlib
import json
import re
from collections import Counter
from pathlib import Path
from urllib.parse import quote
from xml.etree import ElementTree

import jinja2
import msgspec

from mockagent.agent.journal.report import printable
from mockagent.check.grading.verdict import GRADES
from mockagent.check.reports.details import comparison, details, names_of, reason_of, sections, source_of
from mockagent.check.reports.run import RuleGroup, Run, by_rule
from mockagent.check.result import Result
from mockagent.files import write_atomically


def as_json(run: Run) -> str:
    rows = []
    for result in run.results:
        row = dict(vars(result))
        row["command"] = run.reproduce(result)
        row["baseline"] = run.baseline.grades.get(result.scenario)
        rows.append(row)
    abilities = {}
    for each in run.abilities:
        grades = {evidence.scenario: evidence.grade for evidence in each.evidence}
        abilities[each.ability.name] = {"status": each.status, "scenarios": grades}
    report = {
        "stoppedBy": run.stopped_by,
        "abilities": abilities,
        "results": rows,
        "notes": run.notes,
    }
    return msgspec.json.format(json.dumps(report)) + "\n"


def as_junit(run: Run) -> str:
    """A failure is what fails the run. Any other grade but `pass` is skipped."""
    objections = {} if run.updates_baseline else run.objections
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="mockagent check")
    for result in run.results:
        suite.append(_test_case(result, objections.get(result.scenario), run))
    if run.error:
        case = ElementTree.SubElement(suite, "testcase", classname="mockagent", name="the whole run")
        ElementTree.SubElement(case, "error", message=run.error).text = run.error
    suite.set("tests", str(len(suite)))
    for count, tag in (("errors", "error"), ("failures", "failure"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"testcase/{tag}"))))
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
        outcome.text = f"{message}\nfix: {printable(result.fix)}\nreproduce: {run.reproduce(result)}"
    if objection or result.findings:
        ElementTree.SubElement(case, "system-out").text = details(result)
    return case


def as_markdown(run: Run) -> str:
    paragraphs = [f"## mockagent check {run.outcome}", f"{run.totals}.", run.error or ""]
    if run.changes:
        rows = ["| Scenario | Change | Was | Is |", "|---|---|---|---|"]
        for change in run.changes:
            direction = "**worse**" if change.is_worse else "better"
            rows.append(f"| {_cell(change.result.scenario)} | {direction} | {change.known} | {change.result.grade} |")
        paragraphs.append("\n".join(rows))
    for number, group in enumerate(run.failures, 1):
        paragraphs += _failure_in_markdown(number, group, run)
    paragraphs += _abilities_in_markdown(run)
    if short_of_pass := by_rule(each for each in run.graded("gave-up", "untested") if not each.needs):
        rows = ["| Grade | Rule | The client | In |", "|---|---|---|---|"]
        for group in short_of_pass:
            first = group.first
            rows.append(f"| {first.grade} | `{first.rule}` | {first.cause} | {_cell(names_of(group.results))} |")
        paragraphs.append("\n".join(rows))
    paragraphs.append("\n".join(f"- {_code(note)}" for note in run.notes))
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _abilities_in_markdown(run: Run) -> list[str]:
    rows = []
    for each in run.abilities:
        if each.status != "untested":
            remark = _cell(each.remark) if each.status == "partly" else each.remark
            rows.append(f"| {each.ability.group} | `{each.ability.name}` | {each.status} | {each.score} | {remark} |")
    if not rows:
        return []
    table = "\n".join(["| Group | Ability | Status | Passed | To do |", "|---|---|---|---|---|", *rows])
    untested = ", ".join(f"`{each.ability.name}`" for each in run.abilities if each.status == "untested")
    return ["### Abilities", table, untested and f"Untested: {untested}."]


def _failure_in_markdown(number: int, group: RuleGroup, run: Run) -> list[str]:
    label = "Known" if group.is_known else "To fix"
    paragraphs = [f"### {number}. {label}: `{group.first.rule}`: {group.first.cause}"]
    for case in group.cases:
        first = case[0]
        paragraphs.append(f"In {_code(names_of(case))}. It rests on {_code(source_of(first))}.")
        block = [first.reason, *comparison(first).splitlines(), f"fix: {printable(first.fix)}", run.reproduce(first)]
        paragraphs.append("\n".join(f"    {line}" for line in block))
    return paragraphs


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
    script = Path(__file__).with_name("report.js").read_text("utf-8")
    return template.render(
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        anchor=lambda scenario: "scenario-" + quote(scenario, safe="", errors="replace"),
        run=run,
        by_rule=by_rule,
        names_of=names_of,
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
