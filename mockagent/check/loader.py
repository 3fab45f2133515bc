"""Scenarios as a check serves them: in one protocol version, and with an answer in place of the echo."""

import os

from msgspec.structs import replace

from mockagent.errors import ScenarioError
from mockagent.protocol import dialects
from mockagent.protocol.jsontext import Json, dumps
from mockagent.scenario import endpoints, values
from mockagent.scenario.loader import Loaded, Loader, Reference
from mockagent.scenario.schema import ECHO_STEPS, Rule, Step

# An echo could not tell a client that prints its own message from one that got an answer.
_ANSWER = "Eleven herons left at dawn."


class NotInVersionError(ScenarioError):
    pass


class CheckLoader(Loader):
    """It is also the server's loader, so a scenario that a fault switches to is adapted in the same way."""

    def __init__(self, folder: str | os.PathLike[str] | None, protocol: str | None) -> None:
        super().__init__(folder)
        self.as_written = Loader(folder)
        self._protocol = protocol and values.version(protocol)

    def load(self, reference: Reference) -> Loaded:
        """Raises NotInVersionError too."""
        loaded = self.as_written.load(reference)
        self._load_every_switch(loaded, set())
        return self._adapted(loaded)

    def load_switch(self, target: str | Json, holder: Loaded) -> Loaded:
        return self._adapted(self.as_written.load_switch(target, holder))

    def _load_every_switch(self, loaded: Loaded, seen: set[bytes]) -> None:
        for fault in loaded.scenario.faults:
            key = dumps(fault.switch)
            if fault.switch is not None and key not in seen:
                seen.add(key)
                self._load_every_switch(self.load_switch(fault.switch, loaded), seen)

    def _adapted(self, loaded: Loaded) -> Loaded:
        scenario = loaded.scenario
        rules = [_without_echo(rule) for rule in (*scenario.rules, Rule())]
        return loaded._replace(scenario=replace(scenario, rules=rules, versions=self._versions(loaded)))

    def _versions(self, loaded: Loaded) -> list[str]:
        scenario = loaded.scenario
        wanted = self._protocol
        if not wanted or wanted in scenario.versions:
            return scenario.versions
        if "versions" in loaded.document or scenario.actual.versions or scenario.discovery.card is not None:
            raise NotInVersionError(f"its card is for protocol {' and '.join(scenario.versions)}")
        for endpoint in endpoints.advertised(scenario):
            if wanted not in dialects.SPOKEN_OVER[endpoint.binding]:
                raise NotInVersionError(f"{endpoint.binding} is not served for protocol {wanted}")
            if endpoint.tenant and not dialects.BY_VERSION[wanted].has_tenants:
                raise NotInVersionError(f"protocol {wanted} has no tenants")
        return [wanted]


def _without_echo(rule: Rule) -> Rule:
    if rule.reply or rule.error or rule.unexpected:
        return rule
    steps = ECHO_STEPS if rule.steps is None else rule.steps
    return replace(rule, steps=[_answering(step) for step in steps])


def _answering(step: Step) -> Step:
    if step.rules:
        return replace(step, rules=[_without_echo(rule) for rule in step.rules])
    if step.artifact and not step.artifact.has_content:
        return replace(step, artifact=replace(step.artifact, text=_ANSWER))
    return step
