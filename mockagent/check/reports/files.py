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
from mockagent.check.ability_summary import NONE_RAN
from mockagent.check.baseline import GradeChange
from mockagent.check.grading.verdict import GRADES
from mockagent.check.reports.details import (
    advice_on,
    comparison,
    details,
    names_of,
    reason_of,
    sections,
    source_of,
    told_in_full,
)
from mockagent.check.reports.run import RuleGroup, Run, by_rule
from mockagent.check.result import Result
from mockagent.files import write_atomically


def as_json(run: Run) -> str:
    rows = []
    for result in run.results:
        row = dict(vars(result))
        del row["standings"], row["intricacy"], row["only_mistakes"]
        row["command"] = run.reproduce(result)
        known = run.baseline.entries.get(result.scenario)
        row["baseline"] = known.grade if known else None
        rows.append(row)
    abilities = {}
    for each in run.abilities:
        grades = {evidence.scenario: evidence.grade for evidence in each.evidence}
        abilities[each.ability.name] = {"status": each.status, "why": each.why, "scenarios": grades}
    report = {
        "stoppedBy": run.stopped_by,
        "abilities": abilities,
        "results": rows,
        "notes": run.notes,
    }
    return msgspec.json.format(json.dumps(report)) + "\n"


def as_junit(run: Run) -> str:
    """A failure is what fails the run. Any other grade but `pass` is skipped."""
    changes = {} if run.updates_baseline else {change.result.scenario: change for change in run.changes}
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="mockagent check")
    for result in run.results:
        suite.append(_test_case(result, changes.get(result.scenario), run))
    for each in run.unmet:
        case = ElementTree.SubElement(suite, "testcase", classname="mockagent", name=f"--require {each.ability.name}")
        ElementTree.SubElement(case, "failure", message=printable(each.shortcoming))
    if run.error:
        case = ElementTree.SubElement(suite, "testcase", classname="mockagent", name="the whole run")
        ElementTree.SubElement(case, "error", message=printable(run.error)).text = printable(run.error)
    suite.set("tests", str(len(suite)))
    for count, tag in (("errors", "error"), ("failures", "failure"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _test_case(result: Result, change: GradeChange | None, run: Run) -> ElementTree.Element:
    name = printable(result.scenario)
    case = ElementTree.Element("testcase", classname="mockagent", name=name, time=str(result.seconds))
    if change or result.grade != "pass":
        told = [result.told_by(rule) for rule in change.new_rules] if change and change.is_worse else [result]
        message = told[0].reason
        if change and change.known:
            message = printable(f"{change}: {message}")
        outcome = ElementTree.SubElement(case, "failure" if change else "skipped", message=message)
        outcome.text = "\n".join([*map(told_in_full, told), f"reproduce: {run.reproduce(result)}"])
    if change or result.findings:
        ElementTree.SubElement(case, "system-out").text = details(result)
    return case


def as_markdown(run: Run) -> str:
    paragraphs = [f"## mockagent check {run.outcome}", f"{run.totals}.", _code(run.error) if run.error else ""]
    paragraphs.append("\n".join(f"- {_code(each.shortcoming)}" for each in run.unmet))
    if run.is_only_better:
        paragraphs += _next_step_in_markdown(run)
    if run.changed_entries:
        rows = ["| Scenario | Change |", "|---|---|"]
        rows += [f"| {_cell(change.result.scenario)} | {_cell(str(change))} |" for change in run.changed_entries]
        paragraphs += [f"These differ from {_code(str(run.baseline.path))}:", "\n".join(rows)]
    for number, group in enumerate(run.to_fix, 1):
        paragraphs += _entry_in_markdown(number, group, run)
    paragraphs += _abilities_in_markdown(run)
    if run.other_shortfalls:
        rows = ["| Grade | Rule | The client | In |", "|---|---|---|---|"]
        for group in run.other_shortfalls:
            first = group.first
            rows.append(f"| {first.grade} | `{first.rule}` | {first.cause} | {_cell(names_of(group.results))} |")
        paragraphs.append("\n".join(rows))
    paragraphs.append("\n".join(f"- {_code(note)}" for note in run.notes))
    if not run.is_only_better:
        paragraphs += _next_step_in_markdown(run)
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _next_step_in_markdown(run: Run) -> list[str]:
    if run.next_step is None:
        return []
    return ["### The baseline", "\n".join(f"    {printable(line)}" for line in run.next_step)]


def _abilities_in_markdown(run: Run) -> list[str]:
    rows = []
    for each in run.abilities:
        if each.why != NONE_RAN:
            remark = _cell(each.remark) if each.remark else ""
            rows.append(f"| {each.ability.group} | `{each.ability.name}` | {each.status} | {each.score} | {remark} |")
    if not rows or not run.shows_abilities:
        return []
    return ["### Abilities", "\n".join(["| Group | Ability | Status | Passed | Why |", "|---|---|---|---|---|", *rows])]


def _entry_in_markdown(number: int, group: RuleGroup, run: Run) -> list[str]:
    paragraphs = [f"### {number}. {group.label}: `{group.first.rule}`: {group.first.cause}"]
    for case in group.cases:
        first = case[0]
        paragraphs.append(f"In {_code(names_of(case))}:")
        block = [first.reason, *comparison(first).splitlines(), *advice_on(case)]
        paragraphs.append("\n".join(f"    {printable(line)}" for line in [*block, run.reproduce(first)]))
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
        none_ran=NONE_RAN,
        by_rule=by_rule,
        advice_on=advice_on,
        shown=set(),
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
