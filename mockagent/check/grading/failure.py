"""Grading a turn for which the client reported a failure."""

import re

from mockagent.agent.findings import ObservedRequest
from mockagent.check.grading import points
from mockagent.check.grading.evidence import Evidence
from mockagent.check.grading.verdict import Grade, Verdict, fail
from mockagent.check.job import ClientRun
from mockagent.protocol import errors, wire

_BY_EXPECTATION: dict[str | None, Grade] = {"failure": "pass", "either": "gave-up"}
_VARYING = re.compile(
    r"\w+://\S+|\b[0-9a-f]{8}-[0-9a-f-]{27}\b|\b0x[0-9a-f]+|(?<=line )\d+|(?<=column )\d+|(?<=char )\d+"
)


def grade_clean_failure(error: str, run: ClientRun, evidence: Evidence, expect: str | None) -> Verdict:
    """`expect` is the outcome that a good client reaches in this turn."""
    scenario = evidence.scenario
    seen = evidence.seen
    how = "an error" if run.is_by_driver else f"exit {run.exit_code}"
    cause = _VARYING.sub("...", error)
    if not seen.was_contacted:
        return Verdict("fail", f"{how} without contacting the agent: {error}", cause)
    if not seen.met_point:
        reason = f"{how} before the scenario began: {error.rstrip('.'):.200}. {points.in_words(scenario)}"
        return Verdict("fail", reason, cause)

    grade = _BY_EXPECTATION.get(expect, "fail")
    if grade == "fail":
        return Verdict("fail", f"{how}: {error}", cause)
    if grade == "pass" and is_about_signatures(evidence) and not seen.fetched_keys:
        return Verdict("untested", f"{how}: {error:.200}. It would have had to fetch the key set before it refused")
    if scenario.error_mentions:
        return _grade_words(f"{how}: {error}", run, scenario.error_mentions, expect)
    return Verdict(grade, f"{how}: {error}")


def is_about_signatures(evidence: Evidence) -> bool:
    """A client need not verify cards, but one that does must refuse a bad one."""
    return bool(evidence.scenario.exercises and evidence.scenario.discovery.sign)


def _grade_words(reason: str, run: ClientRun, wanted: list[str], expect: str | None) -> Verdict:
    result = run.turns[-1]
    told = f"{result.error} {result.code} {result.text}"
    if not run.is_by_driver:
        told += run.stdout + run.stderr
    if any(words.lower() in told.lower() for words in wanted):
        return Verdict("pass", reason)
    choices = " or ".join(f'"{words}"' for words in wanted)
    hidden = fail("its error hides the cause that the agent gave", f"It lacks {choices}: {reason}", "3.3.2")
    if expect == "either":
        return Verdict("gave-up", hidden.reason)
    return hidden


def grade_code(code: int | str | None, evidence: Evidence) -> Verdict | None:
    """A code in words, such as ECONNRESET, is the client's own affair."""
    if code is None or not re.fullmatch(r"-?\d+", str(code)):
        return None
    given = []
    for observed in evidence.seen.failed:
        given += _codes_of(observed)
    if str(code) in given:
        return None
    detail = f"It gave {code}, and the agent gave {', '.join(dict.fromkeys(given)) or 'none'}"
    return fail("its error has a code that is not the agent's", detail, "5.4")


def _codes_of(observed: ObservedRequest) -> list[str]:
    entry = observed.entry
    codes = []
    if entry.error and entry.error["code"] is not None:
        codes.append(str(entry.error["code"]))
    if observed.error_kind and entry.binding == wire.REST:  # its body has this, inside a stream too
        codes.append(str(observed.error_kind.http))
    if observed.error_kind and entry.binding == wire.GRPC:
        codes.append(str(errors.STATUS_NUMBERS[observed.error_kind.status]))
    if observed.document:
        codes += re.findall(r'"code"\s*:\s*(-?\d+)', observed.document.body.decode(errors="replace"))
    if entry.status and entry.status >= 300:
        codes.append(str(entry.status))
    return codes
