"""Scenarios as a check serves them: in one protocol version, and with answers that only one job has."""

import copy
import os
from typing import TypeVar

from msgspec.structs import replace

from mockagent.check import marks
from mockagent.errors import ScenarioError
from mockagent.protocol import dialects
from mockagent.protocol.jsontext import Json, dumps
from mockagent.scenario import endpoints, values
from mockagent.scenario.content import Content, PartContent
from mockagent.scenario.loader import Loaded, Loader, Reference
from mockagent.scenario.schema import ECHO_STEPS, Actual, Fault, Rule, Step

# An echo could not tell a client that prints its own message from one that got an answer.
_ANSWER = "Eleven herons left at dawn."

P = TypeVar("P", bound=PartContent)


class NotInVersionError(ScenarioError):
    pass


class CheckLoader(Loader):
    """It is also the server's loader, so a scenario that a fault switches to is adapted in the same way."""

    def __init__(self, folder: str | os.PathLike[str] | None, protocol: str | None) -> None:
        super().__init__(folder)
        self.as_written = Loader(folder)
        self.protocol = protocol and values.version(protocol)
        self._mark = ""
        self._slowness = 1

    def for_job(self, mark: str, slowness: int) -> "CheckLoader":
        """A loader whose answers have this mark, and whose pauses are so many times as long."""
        loader = copy.copy(self)
        loader._mark = mark
        loader._slowness = slowness
        return loader

    def load(self, reference: Reference | Loaded) -> Loaded:
        """Raises NotInVersionError too, also for a scenario that this one can switch to."""
        loaded = self.as_written.load(reference)
        self._load_every_switch(loaded, set())
        return self._adapted(loaded)

    def load_switch(self, target: str | Json, referrer: Loaded) -> Loaded:
        return self._adapted(self.as_written.load_switch(target, referrer))

    def _load_every_switch(self, loaded: Loaded, seen: set[bytes]) -> None:
        for target in loaded.references.values():
            key = dumps(target)
            if key not in seen:
                seen.add(key)
                self._load_every_switch(self.load_switch(target, loaded), seen)

    def _adapted(self, loaded: Loaded) -> Loaded:
        scenario = loaded.scenario
        is_built_in = bool(loaded.subject)
        adapted = replace(
            scenario,
            rules=[self._rule(rule, is_built_in) for rule in (*scenario.rules, Rule())],
            faults=[self._fault(fault) for fault in scenario.faults],
            turns=scenario.turns
            and [replace(each, cancel_after=self._slowed(each.cancel_after)) for each in scenario.turns],
            versions=self._versions(loaded),
            actual=_lenient(scenario.actual),
        )
        return loaded._replace(scenario=adapted)

    def _rule(self, rule: Rule, is_built_in: bool) -> Rule:
        """A user's own answers stay as they are written, since the client may depend on them."""
        if rule.reply and is_built_in:
            return replace(rule, reply=self._signed(rule.reply))
        if rule.reply or rule.error or rule.unexpected:
            return rule
        steps = ECHO_STEPS if rule.steps is None else rule.steps
        return replace(rule, steps=[self._step(step, is_built_in) for step in steps])

    def _step(self, step: Step, is_built_in: bool) -> Step:
        if step.wait:
            return replace(step, wait=self._slowed(step.wait))
        if step.rules:
            return replace(step, rules=[self._rule(rule, is_built_in) for rule in step.rules])
        if step.artifact and not step.artifact.has_content:
            return replace(step, artifact=self._signed(replace(step.artifact, text=_ANSWER)))
        if not is_built_in:
            return step
        if step.artifact:
            return replace(step, artifact=self._signed(step.artifact))
        return self._signed(step)

    def _signed(self, content: P) -> P:
        """Only a whole sentence gets the mark. Other text is a chunk, a question or itself the scenario's point."""
        if isinstance(content, Content) and content.parts:
            return replace(content, parts=[self._signed(part) for part in content.parts])
        if content.text and content.text.endswith("."):
            return replace(content, text=marks.signed(content.text, self._mark))
        return content

    def _fault(self, fault: Fault) -> Fault:
        if fault.delay is None:
            return fault
        return replace(fault, delay=replace(fault.delay, before=self._slowed(fault.delay.before)))

    def _slowed(self, duration: str | None) -> str | None:
        return duration and f"{values.seconds(duration) * self._slowness:.3f}s"

    def _versions(self, loaded: Loaded) -> list[str]:
        scenario = loaded.scenario
        wanted = self.protocol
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


def _lenient(actual: Actual) -> Actual:
    """A missing A2A-Version is a finding in any case. To refuse every request for it would hide all other bugs."""
    if actual.version_header == "read" and not actual.versions:
        return replace(actual, version_header="optional")
    return actual
