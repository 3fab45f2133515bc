"""Which binding a request under an agent's base URL goes to. The scenario decides, so Flask cannot."""

from mockagent.agent.agent import Agent
from mockagent.agent.call import Call
from mockagent.agent.exchange import Exchange
from mockagent.bindings import discovery, http, jsonrpc
from mockagent.bindings.http import Reply
from mockagent.protocol import errors, wire
from mockagent.protocol.errors import A2AError, quote


def dispatch(agent: Agent, call: Call, body: bytes) -> Reply:
    path, profile = call.path, agent.current.profile
    if call.method == "POST" and path == "/":
        return jsonrpc.serve(agent, call, body)
    if call.method in ("GET", "HEAD") and path in (*profile.scenario.discovery.card_paths, *wire.WELL_KNOWN_PATHS):
        return discovery.serve(agent, call)
    return _not_found(agent, call, body)


def _not_found(agent: Agent, call: Call, body: bytes) -> Reply:
    paths = agent.current.profile.scenario.discovery.card_paths
    hint = f" Its card, at {call.base.url}{paths[0][1:]}, lists its URLs." if paths else ""
    message = f"This agent does not answer {call.method} {quote(call.path)}.{hint}"
    call.sent, call.undecodable = http.as_text(body), A2AError(errors.METHOD_NOT_FOUND, message)
    return http.document_reply(Exchange(agent, call).run(lambda exchange: {}))
