"""The refusals that follow from the card, in their order (section 3.3.4)."""

from contextlib import suppress

from mockagent.agent.auth.schemes import Credentials
from mockagent.agent.auth.tokens import Tokens
from mockagent.agent.behaviour import Behaviour
from mockagent.agent.call.call import Call
from mockagent.protocol import dialects, errors, media, operations, requests, wire
from mockagent.protocol.errors import A2AError, quote


def admit(call: Call, behaviour: Behaviour, tokens: Tokens) -> str | None:
    """Authentication, version, capability, required extensions, parameters. Returns who the caller is."""
    # Only now, because a fault or the test may have switched the scenario since the request was routed.
    tenants = behaviour.interfaces[call.binding or wire.JSONRPC].get(call.interface)
    if tenants is None:
        raise A2AError(errors.NO_INTERFACE, f"This agent does not answer {call.binding} here. Use another interface.")
    caller = identity_of(call, behaviour, tokens)
    require_version(call, behaviour)
    _require_capabilities(call, behaviour)
    if behaviour.required_extensions:
        _require_extensions(call, behaviour)
    if call.payload.invalid:
        raise call.payload.invalid
    # An interface with no tenant admits any, and protocol 0.3 has none.
    needs_tenant = "" not in tenants and call.dialect.has_tenants
    if needs_tenant and call.request and call.request.tenant not in tenants:
        choices = " or ".join(quote(tenant) for tenant in sorted(tenants))
        raise errors.invalid("tenant", f"must be {choices}, as the card says")
    return caller


def identity_of(call: Call, behaviour: Behaviour, tokens: Tokens) -> str | None:
    """Raises 401 or 403."""
    caller = None
    if behaviour.requirements:
        caller = Credentials(call, behaviour, tokens).identify(behaviour.requirements)
    elif behaviour.skill_requirements:  # nobody is refused yet, but what a skill lets in is theirs alone
        with suppress(A2AError):
            caller = Credentials(call, behaviour, tokens).identify(behaviour.skill_requirements)
    return caller


def require_version(call: Call, behaviour: Behaviour) -> None:
    asked = call.version
    written = call.dialect.version
    spoken = behaviour.spoken[call.binding or wire.JSONRPC]
    header = behaviour.scenario.actual.version_header
    goes_by_method = header == "ignored"
    is_let_off = header == "optional" and not call.stated_version
    if written in spoken and (asked == written or goes_by_method or is_let_off):
        return
    only_claimed = set(behaviour.scenario.versions) - set(behaviour.versions)
    # An agent that speaks only 0.3 has never heard of the version header.
    if written in spoken and not call.dialect.is_stated and asked in only_claimed:
        return
    # And an agent whose card is wrong does not know it: it just lacks the methods.
    asks_for_stated_version = asked in spoken and dialects.BY_VERSION[asked].is_stated
    if goes_by_method or written in only_claimed or asks_for_stated_version:
        alternatives = " or ".join(spoken) or "another interface"
        message = f"That is a method of protocol {written}. Use those of {alternatives}."
        raise A2AError(errors.METHOD_NOT_FOUND, message)
    if not call.stated_version:
        problem = f"The request has no {wire.VERSION_HEADER} header, which means version {dialects.UNSTATED.version}."
    elif asked in spoken:
        problem = f"That is a method of protocol {written}, not of {asked}."
    else:
        problem = f"Protocol version {quote(call.stated_version)} is not supported."
    if written in spoken:
        advice = f"Send {wire.VERSION_HEADER}: {written}."
    elif spoken:
        advice = f"Send {wire.VERSION_HEADER}: {' or '.join(spoken)}."
    else:
        advice = "Use another interface."
    raise A2AError(errors.VERSION_NOT_SUPPORTED, f"{problem} {advice}", supportedVersions=",".join(spoken))


def _require_capabilities(call: Call, behaviour: Behaviour) -> None:
    for flag, refusal, instead in operations.capabilities_used(call.operation or "", call.request):
        if not behaviour.actual[flag]:
            if behaviour.claimed[flag]:
                why = "although its card declares it"
            else:
                why = "and its card does not declare it"
            message = f"This agent does not support capabilities.{flag}, {why}. {instead}"
            raise A2AError(refusal, message, capability=flag)


def _require_extensions(call: Call, behaviour: Behaviour) -> None:
    missing = ",".join(uri for uri in behaviour.required_extensions if uri not in call.extensions)
    if missing:
        header = call.dialect.extensions_header
        message = f"This agent requires an extension that the request does not declare. Send {header}: {missing}"
        raise A2AError(errors.EXTENSION_REQUIRED, message, extensions=missing)


def require_media_types(request: requests.Send, behaviour: Behaviour, skill: str | None) -> None:
    who = "This agent"
    if skill:
        who = f'The skill "{skill}"'
    taken = behaviour.modes("Input", skill)
    for index, part in enumerate(request.message.parts):
        if taken and not media.accepts(taken, part):
            found = media.type_of(part)
            message = f"{who} does not take {quote(found)} (message.parts[{index}]). Send {' or '.join(taken)}."
            raise A2AError(errors.CONTENT_TYPE_NOT_SUPPORTED, message, mediaType=found[:200])
    options = request.configuration
    if options is None or not options.accepted_output_modes:
        return
    given = behaviour.modes("Output", skill)
    if given and not media.any_overlap(options.accepted_output_modes, given):
        message = f"{who} answers in {' or '.join(given)}. Add one to configuration.acceptedOutputModes."
        raise A2AError(errors.CONTENT_TYPE_NOT_SUPPORTED, message)
