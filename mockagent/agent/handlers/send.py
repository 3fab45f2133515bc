"""SendMessage and SendStreamingMessage: matching a rule, and starting or continuing a task."""

from typing import NamedTuple

from mockagent.agent.auth.schemes import Credentials
from mockagent.agent.handlers import Needs, Outcome, push
from mockagent.agent.request import checks
from mockagent.agent.tasks import Follow, Moved, Plan, Standing, Stream, content
from mockagent.agent.variables import scope_for
from mockagent.protocol import card, errors, requests
from mockagent.protocol.errors import A2AError
from mockagent.protocol.model import Event, Message
from mockagent.scenario.schema import ECHO_STEPS, Rule
from mockagent.scenario.scripted import scripted_error

_DEFAULT_CONFIGURATION = requests.Configuration()


class _Choice(NamedTuple):
    rule: Rule
    number: int | None = None
    note: str | None = None


_ECHO = _Choice(Rule())


def send(request: requests.Send, needs: Needs) -> Outcome:
    message, config = request.message, (request.configuration or _DEFAULT_CONFIGURATION).task_push_notification_config
    refusal = push.vet(config, needs, "configuration.taskPushNotificationConfig.") if config else None
    while True:
        standing = needs.state.tasks.standing(message.task_id, needs.caller) if message.task_id else None
        # Rules answer a new message, and a follow-up to a task that has run out of steps.
        choice = _choose(needs) if not message.task_id or (standing and standing.needs_rule) else None
        try:
            return _answer(request, needs, standing, choice, refusal)
        except Moved:  # another request got to the task first
            continue
        except A2AError as error:
            _, number, note = choice or _ECHO
            return Outcome(error, rule=number, note=note)


def _choose(needs: Needs) -> _Choice:
    nearest: tuple[int, list[str]] | None = None
    matching = needs.behaviour.matching(needs.call)
    for number, rule in enumerate(needs.behaviour.scenario.rules):
        missed = matching.mismatches(rule.when)
        if not missed:
            return _Choice(rule, number)
        if nearest is None or len(missed) < len(nearest[1]):
            nearest = number, missed
    if nearest:
        return _ECHO._replace(note=f"no rule matched; rules[{nearest[0]}] differs in {', '.join(nearest[1])}")
    return _ECHO


def _answer(
    request: requests.Send, needs: Needs, standing: Standing | None, choice: _Choice | None, refusal: str | None
) -> Outcome:
    message, behaviour, new_id = request.message, needs.behaviour, needs.state.dice.new_id
    rule, number, note = choice or _ECHO
    skill = standing.skill if standing and not choice else rule.skill
    if skill in behaviour.skills:
        Credentials(needs.call, behaviour, needs.state.tokens).identify(card.requirements_of(behaviour.skills[skill]))
    checks.check_media_types(request, behaviour, skill)
    if message.task_id:
        _check_follow_up(message, standing)

    is_direct = rule.error or rule.reply
    task_id = message.task_id or ("" if is_direct else new_id())
    context_id = standing.context_id if standing else message.context_id or new_id()
    if rule.error or rule.reply:
        scope = scope_for(needs.call.base, needs.state.dice.fake, message, task_id, context_id, needs.call.budget)
        if rule.error:
            raise scripted_error(rule.error, scope)
        assert rule.reply
        reply = content.agent_message(rule.reply, scope, new_id)
        if standing:
            needs.state.tasks.record(task_id, needs.caller, standing, message, reply)
        return Outcome(Stream(Event(message=reply)) if needs.call.streams else Event(message=reply), None, number, note)

    options = request.configuration or _DEFAULT_CONFIGURATION
    config = options.task_push_notification_config
    plan = Plan(
        message=message,
        task_id=task_id,
        context_id=context_id,
        owner=needs.caller,
        base=needs.call.base,
        standing=standing,
        steps=(ECHO_STEPS if rule.steps is None else rule.steps) if choice else None,
        skill=skill,
        by_clock=behaviour.scenario.pace == "clock",
        follow=_follow(needs, options),
        history_length=options.history_length,
        subscription=push.subscription_for(config, task_id, refusal, needs) if config else None,
    )
    return Outcome(needs.state.tasks.receive(plan), task_id, number, refusal or note, plan.subscription)


def _follow(needs: Needs, options: requests.Configuration) -> Follow:
    if needs.call.streams:
        return Follow.BY_STREAM
    if options.return_immediately:
        return Follow.NOT
    return Follow.TO_THE_END if needs.behaviour.scenario.actual.blocking else Follow.TO_WORKING


def _check_follow_up(message: Message, standing: Standing | None) -> None:
    if standing is None:
        raise errors.task_not_found(message.task_id)
    if message.context_id not in ("", standing.context_id):  # section 3.4.3
        raise errors.invalid("message.contextId", f"is not that of its task. Send {standing.context_id}, or none")
    if standing.final_state:
        text = f"Task {message.task_id} is {standing.final_state} and takes no more messages."
        advice = "Leave out taskId to start a new task."
        raise A2AError(errors.UNSUPPORTED_OPERATION, f"{text} {advice}", taskId=message.task_id)
