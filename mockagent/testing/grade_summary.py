"""The grades of `check_client` in pytest's output, where `gave-up` and `untested` would otherwise read as passes."""

import json
from collections import Counter
from typing import Any

import pytest

GRADE = "mockagent grade"
"""The name of a test's property, which also reaches the main process of pytest-xdist."""
EVIDENCE = "mockagent abilities"
"""The name of another, with what the result says about abilities."""


class GradeSummary:
    def __init__(self) -> None:
        self._grades: Counter[str] = Counter()
        self._evidence: dict[str, list[str]] = {}
        """By test function, since each may grade another client."""

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when != "call":
            return
        for name, value in report.user_properties:
            if name == GRADE:
                self._grades[str(value)] += 1
            elif name == EVIDENCE:
                self._evidence.setdefault(report.nodeid.partition("[")[0], []).append(str(value))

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

        for test, written in self._evidence.items():
            summary = ability_summary.sum_up(ability_summary.Evidence(*json.loads(each)) for each in sorted(written))
            if lines := ability_summary.as_lines(summary):
                terminalreporter.section(f"mockagent abilities: {test}", sep="-")
                terminalreporter.write_line("\n".join(lines))
        counts = ", ".join(f"{count} {grade}" for grade, count in self._grades.most_common())
        terminalreporter.write_line(f"mockagent grades: {counts}")
