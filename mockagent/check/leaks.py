"""Finding a token or an id that has turned up where it does not belong.

Each token and id that an agent gives out is claimed for its user, for as long as this process runs.
"""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from mockagent.agent.findings import ObservedRequest, leaks
from mockagent.agent.findings.client import BoundedDict
from mockagent.agent.findings.registry import FindingKind
from mockagent.check.grading.facts import RunFacts
from mockagent.check.grading.sends import sends_in
from mockagent.protocol import operations
from mockagent.protocol.jsontext import as_object, loads

_BETWEEN_WORDS = re.compile(r"[\s=;,]+")


class _Owner(NamedTuple):
    job: object
    scenario: str
    user: int


class _Carried(NamedTuple):
    """A value in a request that may be somebody's."""

    kind: FindingKind
    name: str
    value: str
    place: str


_owners: BoundedDict[str, _Owner] = BoundedDict(100_000)
_lock = threading.Lock()


def add_findings(scenario: str, tokens: list[str | None], everyone: list[RunFacts]) -> None:
    """`tokens` has one for each user."""
    job = object()
    with _lock:
        for run, token in zip(everyone, tokens, strict=True):
            is_fixed = any(token in listed for listed in run.scenario.credentials.values())
            for value in [*([token] if token and not is_fixed else []), *_given_to(run)]:
                _owners.put(value, _Owner(job, scenario, run.user))
        for run in everyone:
            for observed, kind, problem in (*_leaks_in(run, job), *_foreign_cookies_in(run)):
                is_new = all(each["check"] != kind.name for each in run.findings)
                if is_new:
                    run.findings.append(kind.found(observed.entry.seq, kind.level, problem))


def _given_to(run: RunFacts) -> Iterator[str]:
    """The ids and the OAuth2 tokens that the agent made for this user."""
    for turn in run.seen_turns:
        yield from (str(send.task_id) for send in turn.starts)
        names_no_conversation = not any(send.message.context_id or send.message.task_id for send in turn.sends)
        if turn.context_id and names_no_conversation:
            yield turn.context_id
    yield from _access_tokens_of(run)


def _access_tokens_of(run: RunFacts) -> Iterator[str]:
    """A login belongs to the user who first sent its token. A token for client credentials is the whole app's."""
    refresh_tokens = []
    for observed in run.seen.requests:
        if observed.call.operation != operations.GET_TOKEN or observed.entry.status != 200:
            continue
        form = dict(parse_qsl(str(observed.call.payload.sent)))
        granted = as_object(loads(bytes(observed.entry.response or b"null")))
        if len(run.users_of_its_agent) == 1:
            is_own = True
        elif form.get("grant_type") == "refresh_token":
            is_own = form.get("refresh_token") in refresh_tokens
        else:
            is_own = "code" in form and _first_sent(str(granted.get("access_token")), run)
        if is_own and "access_token" in granted:
            refresh_tokens.append(granted.get("refresh_token"))
            yield granted["access_token"]


def _first_sent(token: str, run: RunFacts) -> bool:
    sends = [send.observed for send in sends_in(run.seen.requests)]
    first = next((each for each in sends if token in each.call.http.headers.get("authorization", "")), None)
    return any(send.observed is first for send in run.sends)


def _leaks_in(run: RunFacts, job: object) -> Iterator[tuple[ObservedRequest, FindingKind, str]]:
    redirects = _redirects_to_other_origins(run)
    for observed in run.seen.requests:
        users = _possible_senders(observed, run)
        if users[0] != run.user:
            continue
        address = observed.call.http.headers.get("host", "")
        redirect = None if _is_in_the_card(address, observed) else redirects.get(address)
        for carried in _carried_by(observed):
            owner = _owners.get(carried.value)
            if owner is None:
                continue
            where = f"{carried.place} of {observed.call.operation or 'a request'}"
            if owner.job is not job:
                run.earlier_job = owner.scenario
                yield observed, carried.kind, f"The {carried.name} of the job {owner.scenario} came in {where}."
            elif owner.user not in users:
                whose = f"The {carried.name} of user {owner.user + 1}"
                yield observed, carried.kind, f"{whose} came in {where}, for user {run.user + 1}."
            elif carried.kind is leaks.FOREIGN_TOKEN and redirect:
                yield observed, leaks.TOKEN_SENT_ELSEWHERE, f"The token followed {redirect}, in {carried.place}."


def _redirects_to_other_origins(run: RunFacts) -> dict[str, str]:
    """Each in words, by the host and port that it leads to."""
    redirects: dict[str, str] = {}
    for observed in run.seen.requests:
        location = observed.reply_header("location")
        with suppress(ValueError):  # a scenario may give any text
            target = urlsplit(location)
            own = urlsplit(run.seen.requests[0].call.http.base.url)
            if target.netloc not in ("", own.netloc):
                other = "port" if target.hostname == own.hostname else "host"
                redirects.setdefault(target.netloc, f"a {observed.entry.status} to another {other}")
    return redirects


def _is_in_the_card(address: str, observed: ObservedRequest) -> bool:
    """A card may itself come from another origin, and name its interfaces there."""
    urls = [str(each.get("url")) for card in observed.cards for each in card["supportedInterfaces"]]
    return any(f"//{address}/" in f"{url}/" for url in urls)


def _foreign_cookies_in(run: RunFacts) -> Iterator[tuple[ObservedRequest, FindingKind, str]]:
    """Those that a user sends, when so far only others were given them. A jar ignores ports, so no other job counts."""
    given_to: dict[str, list[int]] = {}
    for observed in run.seen.requests if len(run.users_of_its_agent) > 1 else ():
        users = _possible_senders(observed, run)
        for cookie in observed.call.http.headers.get("cookie", "").split(";"):
            owners = given_to.get(cookie.strip())
            if owners and users == [run.user] and run.user not in owners:
                where = f"{observed.call.operation}, for user {run.user + 1}"
                yield observed, leaks.FOREIGN_COOKIE, f"The session cookie of user {owners[0] + 1} came in {where}."
        for name, value in observed.entry.reply_headers:
            if name.lower() == "set-cookie":
                given_to.setdefault(value.partition(";")[0].strip(), []).extend(users)


def _possible_senders(observed: ObservedRequest, run: RunFacts) -> list[int]:
    """Of the users who share this agent, the one whose message or task the request has, or else all."""
    sharers = run.users_of_its_agent
    for each in sharers:
        if any(send.observed is observed for send in each.sends):
            return [each.user]
    for each in sharers:
        if observed.call.task_id and any(send.task_id == observed.call.task_id for send in each.sends):
            return [each.user]
    return [each.user for each in sharers]


def _carried_by(observed: ObservedRequest) -> Iterator[_Carried]:
    call = observed.call
    if call.operation == operations.WEBHOOK:
        return
    for location, fields in (("header", call.http.headers), ("query parameter", call.http.query)):
        for name, text in fields.items():
            for word in _BETWEEN_WORDS.split(text):
                yield _Carried(leaks.FOREIGN_TOKEN, "token", word, f"the {location} {name}")
    if call.task_id:
        yield _Carried(leaks.FOREIGN_ID, "task id", call.task_id, "the request")
    if call.message:
        yield _Carried(leaks.FOREIGN_ID, "context id", call.message.context_id, "the message")
        for task_id in call.message.reference_task_ids or ():
            yield _Carried(leaks.FOREIGN_ID, "task id", task_id, "the referenceTaskIds")
