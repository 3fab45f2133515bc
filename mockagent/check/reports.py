"""The results of a check, as a table, as JSON and as JUnit XML."""

import dataclasses
import json
from collections import Counter
from collections.abc import Callable
from xml.etree import ElementTree

from mockagent.agent.journal.report import describe_findings, printable
from mockagent.check.runner import Result

Reproduce = Callable[[Result], str]


def table(results: list[Result], reproduce: Reproduce) -> str:
    width = max(len(result.scenario) for result in results)
    lines = [f"{'SCENARIO':{width}}  GRADE    REASON"]
    for result in sorted(results, key=lambda result: ("pass", "gave-up", "fail").index(result.grade)):
        warnings = ", ".join(dict.fromkeys(each["check"] for each in result.findings if each["level"] == "warning"))
        reason = f"{result.reason} (warnings: {warnings})" if warnings else result.reason
        lines.append(f"{printable(result.scenario):{width}}  {result.grade:7}  {reason}")
        if result.grade == "fail":
            lines.append(f"{'':{width + 11}}reproduce: {reproduce(result)}")
    count = Counter(result.grade for result in results)
    return "\n".join([*lines, "", f"{count['pass']} passed, {count['gave-up']} gave up, {count['fail']} failed"])


def as_json(results: list[Result], reproduce: Reproduce) -> str:
    rows = [dataclasses.asdict(result) | {"command": reproduce(result)} for result in results]
    return json.dumps({"results": rows}, indent=2) + "\n"


def as_junit(results: list[Result], reproduce: Reproduce) -> str:
    """A client that gave up is shown as skipped."""
    count = Counter(result.grade for result in results)
    totals = {"tests": len(results), "failures": count["fail"], "errors": 0, "skipped": count["gave-up"]}
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root, "testsuite", {key: str(n) for key, n in totals.items()}, name="mockagent check"
    )
    for result in results:
        name = printable(result.scenario)
        case = ElementTree.SubElement(suite, "testcase", classname="mockagent", name=name, time=str(result.seconds))
        if result.grade != "pass":
            tag = "failure" if result.grade == "fail" else "skipped"
            ElementTree.SubElement(case, tag, message=result.reason).text = f"reproduce: {reproduce(result)}"
        if result.findings:
            ElementTree.SubElement(case, "system-out").text = describe_findings(result.findings)
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + ElementTree.tostring(root, "unicode") + "\n"
