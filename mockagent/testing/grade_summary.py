"""The grades of `check_client` in pytest's output, where `gave-up` and `untested` would otherwise read as passes."""

import json
from collections import Counter
from collections.abc import Generator
from operator import itemgetter
from typing import Any

import pytest

GRADE = "mockagent grade"
"""The name of a test's property, which also reaches the main process of pytest-xdist."""
EVIDENCE = "mockagent abilities"
"""The name of another, with the client's name and what the result says about its abilities."""


def required_by_the_project(config: pytest.Config) -> str:
    return str(config.getoption("--mockagent-require") or config.getini("mockagent_require"))


class GradeSummary:
    def __init__(self) -> None:
        self._grades: Counter[str] = Counter()
        self._evidence: dict[str, list[Any]] = {}
        """By client."""
        self._reports: dict[str, list[pytest.TestReport]] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when != "call":
            return
        for name, value in report.user_properties:
            if name == GRADE:
                self._grades[str(value)] += 1
            elif name == EVIDENCE:
                client, evidence = json.loads(str(value))
                self._evidence.setdefault(client, []).append(evidence)
                self._reports.setdefault(client, []).append(report)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        """Adds the failures that belong to no one test."""
        yield
        if hasattr(session.config, "workerinput"):  # a worker of pytest-xdist sees only some of them
            return
        for client, reports in list(self._reports.items()):
            has_passed = any(grade == "pass" for _, grade, *_ in self._evidence[client])
            if not has_passed and all(report.passed for report in reports):
                from mockagent.check.reports.run import NOTHING_PASSED

                self._add_failure(session, client, NOTHING_PASSED)
        if self._evidence and not (session.shouldstop or session.shouldfail):
            if missing := ", ".join(self._not_shown(required_by_the_project(session.config))):
                advice = "Add a scenario about each, or run a part of the tests with -o mockagent_require="
                self._add_failure(session, "mockagent_require", f"Nothing could show {missing}. {advice}")

    def _not_shown(self, required: str) -> list[str]:
        """The required abilities that no test was about. A test that is about one fails by itself."""
        from mockagent.scenario import abilities

        shown = {needs[0] for each in self._evidence.values() for _, _, needs, *_ in each if needs}
        return sorted(abilities.required(required) - shown)

    def _add_failure(self, session: pytest.Session, name: str, message: str) -> None:
        reports = self._reports.get(name) or next(iter(self._reports.values()))
        failure = pytest.TestReport(name, (*reports[0].location[:2], name), {}, "failed", message, "call")
        session.config.hook.pytest_runtest_logreport(report=failure)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """For `-v`."""
        if report.when != "call" or not report.passed or hasattr(report, "wasxfail"):
            return None
        grade = dict(report.user_properties).get(GRADE)
        if grade is None:
            return None
        return "passed", ".", f"PASSED ({grade})"

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if not self._grades:
            return
        from mockagent.check import ability_summary

        for client, written in self._evidence.items():
            summary = ability_summary.sum_up(
                ability_summary.Evidence(*each) for each in sorted(written, key=itemgetter(0))
            )
            if lines := ability_summary.as_lines(summary):
                terminalreporter.section(f"mockagent abilities: {client}", sep="-")
                terminalreporter.write_line("\n".join(lines))
        counts = ", ".join(f"{count} {grade}" for grade, count in self._grades.most_common())
        terminalreporter.write_line(f"mockagent grades: {counts}")
