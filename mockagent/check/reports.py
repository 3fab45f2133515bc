"""The results of a check, for people and for machines. A client's text stays text in each."""

import dataclasses
import json
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import jinja2

from mockagent.agent.journal.report import describe_findings, printable, transcript
from mockagent.check.baseline import Baseline
from mockagent.check.grade import GRADES
from mockagent.check.trial import Result
from mockagent.files import write_atomically


class Run(NamedTuple):
    results: list[Result]
    baseline: Baseline
    reproduce: Callable[[Result], str]
    notes: list[str]

    @property
    def objections(self) -> dict[str, str]:
        """Why the run fails, by scenario."""
        return {each.scenario: why for each in self.results if (why := self.baseline.objection(each))}

    @property
    def worst_first(self) -> list[Result]:
        objections = self.objections
        return sorted(self.results, key=lambda each: (each.scenario not in objections, -GRADES.index(each.grade)))

    @property
    def totals(self) -> str:
        count = Counter(result.grade for result in self.results)
        untested = f", {count['untested']} untested" if count["untested"] else ""
        return f"{count['pass']} passed, {count['gave-up']} gave up, {count['fail']} failed{untested}"


def _lines(text: str) -> str:
    return "\n".join(map(printable, text.expandtabs().splitlines()))


def sections(result: Result) -> dict[str, str]:
    """All that is known of one result, as harmless text."""
    return {
        "Expected": _lines(result.expected),
        "Findings": describe_findings(result.findings),
        "stdout": _lines(result.stdout),
        "stderr": _lines(result.stderr),
        "Exchange": transcript(result.exchange, result.dropped, len(result.exchange)),
    }


def details(result: Result) -> str:
    return "\n".join(f"--- {title}\n{text or '(none)'}" for title, text in sections(result).items())


def _reason(result: Result) -> str:
    warnings = ", ".join(dict.fromkeys(each["check"] for each in result.findings if each["level"] == "warning"))
    return f"{result.reason} (warnings: {warnings})" if warnings else result.reason


def table(run: Run) -> str:
    width = max(map(len, ["SCENARIO", *(result.scenario for result in run.results)]))
    lines = [f"{'SCENARIO':{width}}  GRADE     REASON"]
    for result in sorted(run.results, key=lambda result: GRADES.index(result.grade)):
        lines.append(f"{printable(result.scenario):{width}}  {result.grade:8}  {_reason(result)}")
        if result.grade == "fail":
            lines.append(f"{'':{width + 12}}reproduce: {run.reproduce(result)}")
    if run.baseline.path:
        lines += ["", *(f"{printable(name)}: {why}" for name, why in run.objections.items())]
        lines += [f"No change from {run.baseline.path}."] * (not run.objections)
    return "\n".join([*lines, "", *run.notes, run.totals])


def as_json(run: Run) -> str:
    rows = [
        dataclasses.asdict(each) | {"command": run.reproduce(each), "baseline": run.baseline.grades.get(each.scenario)}
        for each in run.results
    ]
    return json.dumps({"results": rows, "notes": run.notes}, indent=2) + "\n"


def as_junit(run: Run) -> str:
    """A failure is what fails the run. Any other grade but `pass` is skipped."""
    root, objections = ElementTree.Element("testsuites"), run.objections
    suite = ElementTree.SubElement(root, "testsuite", name="mockagent check", tests=str(len(run.results)), errors="0")
    for result in run.results:
        name = printable(result.scenario)
        case = ElementTree.SubElement(suite, "testcase", classname="mockagent", name=name, time=str(result.seconds))
        objection = objections.get(result.scenario)
        if objection or result.grade != "pass":
            message = f"{objection}: {result.reason}" if objection and run.baseline.path else result.reason
            outcome = ElementTree.SubElement(case, "failure" if objection else "skipped", message=message)
            outcome.text = f"reproduce: {run.reproduce(result)}"
        if objection or result.findings:
            ElementTree.SubElement(case, "system-out").text = details(result)
    suite.set("failures", str(len(objections)))
    suite.set("skipped", str(len(suite.findall("testcase/skipped"))))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"


def _code(text: str) -> str:
    """A code span, in which Markdown makes no markup, link or mention."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {printable(text)} {fence}".replace("\\|", "\\ |").replace("|", "\\|")


def as_markdown(run: Run) -> str:
    objections = run.objections
    lines = [f"## mockagent check {'failed' if objections else 'passed'}", "", f"{run.totals}.", ""]
    if shown := [each for each in run.worst_first if each.scenario in objections or each.grade != "pass"]:
        lines += ["| Scenario | Grade | Reason |", "|---|---|---|"]
    for each in shown:
        objection = objections.get(each.scenario)
        grade = f"**{each.grade}**" + f": {objection}" * bool(run.baseline.path) if objection else each.grade
        lines.append(f"| {_code(each.scenario)} | {grade} | {_code(_reason(each))} |")
    return "\n".join([*lines, "", *(f"- {_code(note)}" for note in run.notes)]).rstrip() + "\n"


def as_html(run: Run) -> str:
    template: jinja2.Template = jinja2.Template(
        Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True
    )
    count = Counter(result.grade for result in run.results)
    return template.render(
        run=run, objections=run.objections, count=count, grades=GRADES[::-1], sections=sections, reason=_reason
    )


def write_folder(folder: Path, run: Run) -> None:
    for name, write in (("index.html", as_html), ("summary.md", as_markdown), ("results.json", as_json)):
        write_atomically(folder / name, write(run))
