"""SendMessage and SendStreamingMessage: matching a rule, and starting or continuing a task."""

import msgspec

from mockagent.agent.auth import schemes as auth
from mockagent.agent.handlers import push
from mockagent.agent.handlers.lookup import find_task
from mockagent.agent.request import checks
from mockagent.agent.request.exchange import Exchange, was_reset
from mockagent.agent.scripted import scripted_error
from mockagent.agent.tasks import content
from mockagent.agent.tasks.engine import DEFAULT_STEPS
from mockagent.agent.tasks.stream import Stream, watch
from mockagent.agent.tasks.task import Task
from mockagent.protocol import card, errors, requests, states
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json
from mockagent.scenario import matcher
from mockagent.scenario.schema import Rule

_DEFAULT_RULE = Rule()
_DEFAULT_CONFIGURATION = requests.Configuration()


def send(exchange: Exchange, request: requests.Send) -> Json | Stream:
    engine, scenario = exchange.engine, exchange.behaviour.scenario
    streams = exchange.call.streams
    options = request.configuration or _DEFAULT_CONFIGURATION
    config = options.task_push_notification_config
    refusal = push.vet(exchange, config, "configuration.taskPushNotificationConfig.") if config else None
    with engine.lock:
        if engine.closed:
            raise was_reset()
        task = _accept(exchange, request)
        if not isinstance(task, Task):
            return Stream({"message": task}) if streams else {"message": task}
        exchange.entry.task_id = task.id
        task.by_clock = task.by_clock or scenario.pace == "clock"
        if config:
            push.register(exchange, task, config, refusal).offer({"task": task.snapshot()})
        if streams or options.return_immediately or not scenario.actual.blocking:
            if not (streams or options.return_immediately) and _starts_by_working(task):
                engine.step(task)
            opening = {"task": task.snapshot(options.history_length)}
            outcome = Stream(opening, task, states.SETTLED) if streams else opening
            engine.drive(task)
            return outcome
        engine.run(task)
        if task.state in states.SETTLED and not task.gone:
            return {"task": task.snapshot(options.history_length)}
        engine.drive(task)
    return _wait_until_settled(exchange, task, options.history_length)


def _wait_until_settled(exchange: Exchange, task: Task, history_length: int | None) -> Json:
    result: Json = {}

    def has_settled() -> bool:
        # Taken under the same lock as the test, or a follow-up could move the task on in between.
        if task.state in states.SETTLED:
            result["task"] = task.snapshot(history_length)
        return bool(result)

    watch(exchange, task, has_settled)
    return result


def _starts_by_working(task: Task) -> bool:
    return task.state == states.SUBMITTED and bool(task.steps) and task.steps[-1].status == states.WORKING


def _accept(exchange: Exchange, request: requests.Send) -> Task | Json:
    """The task that the message now belongs to, or the message that answers it."""
    engine, sent = exchange.engine, request.message
    known = engine.tasks.get(sent.task_id)
    # Rules answer a new message, and a follow-up to a task that has run out of steps.
    needs_rule = not sent.task_id or (known and known.state in states.INTERRUPTED and not known.steps)
    rule = _match(exchange) if needs_rule else _DEFAULT_RULE
    is_own = known and known.owner == exchange.owner
    skill = known.skill if known and is_own and not needs_rule else rule.skill
    if skill in exchange.behaviour.skills:
        auth.authenticate(exchange, card.requirements_of(exchange.behaviour.skills[skill]))
    checks.check_media_types(request, exchange.behaviour, skill)
    task = _follow_up(exchange, sent) if sent.task_id else None
    if task and request.configuration and (config := request.configuration.task_push_notification_config):
        push.check_room(exchange, task, config)

    message = msgspec.to_builtins(sent)
    if rule.error or rule.reply:
        context_id = task.context_id if task else sent.context_id or engine.new_id()
        scope = content.scope_for(exchange.call.base, engine.fake, message, sent.task_id, context_id)
        if rule.error:
            raise scripted_error(rule.error, scope)
        reply = rule.reply and engine.agent_message(rule.reply, scope)
        assert reply
        if task:
            engine.record(task, message)
            engine.record(task, reply)
        return reply

    steps = DEFAULT_STEPS if rule.steps is None else rule.steps
    if task is None:
        task = engine.create(message, exchange.call.base, exchange.owner, steps)
    else:
        engine.record(task, message)
    task.skill = skill
    if task.state in states.INTERRUPTED:
        task.input = task.history[-1]
        engine.resume(task, steps if needs_rule else None)
    return task


def _match(exchange: Exchange) -> Rule:
    nearest: tuple[int, list[str]] | None = None
    for index, rule in enumerate(exchange.behaviour.scenario.rules):
        missed = matcher.mismatches(rule.when, exchange.call)
        if not missed:
            exchange.entry.rule = index
            return rule
        if nearest is None or len(missed) < len(nearest[1]):
            nearest = index, missed
    if nearest:
        exchange.entry.note = f"no rule matched; rules[{nearest[0]}] differs in {', '.join(nearest[1])}"
    return _DEFAULT_RULE


def _follow_up(exchange: Exchange, message: requests.Message) -> Task:
    task = find_task(exchange, message.task_id)
    if message.context_id not in ("", task.context_id):  # section 3.4.3
        raise errors.invalid("message.contextId", f"is not that of its task. Send {task.context_id}, or none")
    if task.state in states.FINAL:
        text = f"Task {task.id} is {task.state} and takes no more messages. Leave out taskId to start a new task."
        raise A2AError(errors.UNSUPPORTED_OPERATION, text, taskId=task.id)
    return task
