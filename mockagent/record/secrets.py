"""Masking a recording before anything is made of it, so that no later step holds a secret."""

from itertools import groupby
from typing import Any
from urllib.parse import parse_qsl

from msgspec.structs import replace

from mockagent.agent.journal.report import printable
from mockagent.clone.fetch import FoundCard
from mockagent.clone.write import masked_card, remarks_on_masking
from mockagent.masking import MASK, KnownSecrets, Masker, changed_places
from mockagent.protocol.card import api_key_names
from mockagent.protocol.jsontext import dumps
from mockagent.record.calls import RecordedAgent, RecordedCall, call_in, json_in
from mockagent.record.recorded import Recorded, decoded

IN_A_REQUEST = "mockagent-masked-this-credential"
"""The mask in a request. A matcher has `<secret>` for it, while a client's own `***` must match only itself."""


def without_secrets(agent: RecordedAgent, card: FoundCard) -> tuple[list[RecordedCall], FoundCard, list[str]]:
    """Its calls and its card, and a remark for each place that is masked."""
    known = KnownSecrets()
    masker = Masker(api_key_names(card.card), known)
    for exchange in agent.other_exchanges:
        _learn_credentials(exchange, masker)
    for of_one_task in _by_task(agent.calls):
        for call in of_one_task:
            _learn_credentials(call.exchange, masker)
        masker.learn_pieces([call.documents for call in of_one_task])
    masker.learn([card.card, *(call.documents for call in agent.calls)])

    calls = []
    numbers_by_place: dict[str, list[int]] = {}
    for number, call in enumerate(agent.calls, 1):
        masked = _masked(call, masker)
        calls.append(masked)
        for place in _places(call, masked):
            numbers_by_place.setdefault(place, []).append(number)

    shown_card = masked_card(card.card, known)
    remarks = remarks_on_masking(card.card, shown_card)
    remarks += [printable(f"Masked {place}, in {_calls_in_words(each)}.") for place, each in numbers_by_place.items()]
    return calls, card._replace(card=shown_card), remarks


def _learn_credentials(exchange: Recorded, masker: Masker) -> None:
    query = dict(parse_qsl(exchange.url.partition("?")[2]))
    headers = {"headers": exchange.request_headers, "responseHeaders": exchange.headers}
    masker.learn([headers, {"query": query}, exchange.url, _request_of(exchange)])


def _by_task(calls: list[RecordedCall]) -> list[list[RecordedCall]]:
    """A call with no task stands alone."""
    tasks: dict[str | int, list[RecordedCall]] = {}
    for number, call in enumerate(calls):
        tasks.setdefault(call.task_id or call.task_in_reply or number, []).append(call)
    return list(tasks.values())


def _request_of(exchange: Recorded) -> Any:
    return json_in(decoded(exchange.request_body, exchange.request_headers))


def _masked(call: RecordedCall, masker: Masker) -> RecordedCall:
    exchange = call.exchange
    request = _request_of(exchange)
    masked_request = masker.mask(request, IN_A_REQUEST)
    documents = masker.mask(call.documents)
    if masked_request == request and documents == call.documents and call.results:
        return call
    if masked_request != request:
        exchange = replace(exchange, request_body=dumps(masked_request))
    masked = call_in(exchange, documents)
    assert masked
    if exchange.status != 200 or not masked.results:  # such a reply may be kept as its text
        masked.exchange = replace(exchange, body=_masked_body(call, documents, masker))
    return masked


def _masked_body(call: RecordedCall, masked_documents: list[Any], masker: Masker) -> bytes:
    if not call.framing and masked_documents != call.documents and not isinstance(masked_documents[0], str):
        return dumps(masked_documents[0])
    text = decoded(bytes(call.exchange.body), call.exchange.headers).decode(errors="replace")
    return str(masker.mask(text)).encode()


def _places(call: RecordedCall, masked: RecordedCall) -> list[str]:
    """Of a request, only its message's parts are written."""
    in_request = changed_places(_request_of(call.exchange), _request_of(masked.exchange))
    places = [
        f"as <secret> in the request's {place}" for place in in_request if "parts[" in place or "content[" in place
    ]
    for place in changed_places(call.documents, masked.documents):
        where = f"events{place}" if call.framing else place.removeprefix("[0]").removeprefix(".") or "body"
        places.append(f"as {MASK} in the reply's {where}")
    return places


def _calls_in_words(numbers: list[int]) -> str:
    """Such as `calls 1, 4 to 9`."""
    ranges = []
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        ranges.append(f"{first} to {rest[-1]}" if rest else str(first))
    return ("call " if len(numbers) == 1 else "calls ") + ", ".join(ranges)
