"""SendMessage and SendStreamingMessage: answering by a rule, and starting or continuing a task."""

from collections.abc import Sequence

from msgspec.structs import replace

from mockagent.agent.auth import admission
from mockagent.agent.auth.schemes import Credentials
from mockagent.agent.call.variables import AnsweredMessage, call_variable, scope_for
from mockagent.agent.handlers import HandlerContext, Outcome, push, rules
from mockagent.agent.handlers.rules import Choice
from mockagent.agent.state.accepted import Acceptance
from mockagent.agent.tasks import Follow, Moved, Plan, Standing, Stream, content
from mockagent.protocol import card, errors, requests
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Event, Message
from mockagent.scenario import templates
from mockagent.scenario.schema import ECHO_STEPS, Rule, Step
from mockagent.scenario.scripted import scripted_error

_DEFAULT_CONFIGURATION = requests.Configuration()


def send(request: requests.Send, context: HandlerContext) -> Outcome:
    if not context.behaviour.scenario.actual.deduplicates:
        return _answer_anew(request, context)
    accepted = context.state.accepted
    message_id = request.message.message_id

    def before_waiting() -> None:
        context.show_as_waiting()
        context.call.caller.waiter.before_waiting()

    with accepted.alone_with(context.owner, message_id, before_waiting):
        if acceptance := accepted.get(context.owner, message_id):
            return _answer_again(acceptance, request, context)
        outcome = _answer_anew(request, context)
        if acceptance := outcome.task_id or outcome.reply:
            accepted.add(context.owner, message_id, acceptance)
        return outcome


def _answer_again(acceptance: Acceptance, request: requests.Send, context: HandlerContext) -> Outcome:
    note = "the agent had accepted this messageId before"
    if not isinstance(acceptance, str):
        return Outcome(_as_result(acceptance, context), note=note)
    options = request.configuration or _DEFAULT_CONFIGURATION
    result = context.state.tasks.follow(acceptance, context.owner, _follow(context, options), options.history_length)
    return Outcome(result, task_id=acceptance, note=note)


def _as_result(reply: Message, context: HandlerContext) -> Event | Stream:
    event = Event(message=reply)
    return Stream(event) if context.call.streams else event


def _answer_anew(request: requests.Send, context: HandlerContext) -> Outcome:
    options = request.configuration or _DEFAULT_CONFIGURATION
    refusal = None
    if config := options.task_push_notification_config:
        refusal = push.vet(config, context, "configuration.taskPushNotificationConfig.")
    while True:
        try:
            return _SendAttempt(request, context, refusal).answer()
        except Moved:  # another request got to the task first
            continue


class _SendAttempt:
    """One try at answering a message, from how its task and its context stand now."""

    def __init__(self, request: requests.Send, context: HandlerContext, webhook_refusal: str | None) -> None:
        message = request.message
        self._request = request
        self._context = context
        self._webhook_refusal = webhook_refusal
        self._message = message
        self._task_id = message.task_id
        self._context_id = message.context_id
        self._standing: Standing | None = None
        if message.task_id:
            self._standing = context.state.tasks.standing(message.task_id, context.owner)
        if self._standing:
            self._context_id = self._standing.context_id

    def answer(self) -> Outcome:
        context = self._context
        standing = self._standing
        conversation = context.state.memory.recall(context.owner, self._context_id)
        # Rules answer a new message, and a follow-up to a task that has run out of steps.
        needs_rule = not self._task_id or bool(standing and standing.needs_rule)
        choice = rules.ECHO
        if needs_rule:
            choice = rules.choose(context, standing, conversation)
        rule = choice.rule
        skill = rule.skill
        if standing and not needs_rule:
            skill = standing.skill
        runs_task = not (rule.error or rule.reply)
        try:
            self._admit(skill)
            if runs_task and not self._task_id:
                self._task_id = self._new_id()
            if not self._context_id:
                self._context_id = self._new_id()
            turn = AnsweredMessage(
                message=self._message,
                number=conversation.turn,
                memory=conversation.memory,
                groups=choice.groups,
                call=call_variable(context.call),
            )
            remembered = None
            if rule.remember:
                remembered = templates.render(rule.remember, self._scope(turn))
                turn = replace(turn, memory=context.state.memory.merged(conversation.memory, remembered))
            if runs_task:
                outcome = self._run(choice, turn, skill, needs_rule)
            else:
                outcome = self._reply(choice, turn)
        except Moved:
            context.rule_counts.release(rule)
            raise
        except A2AError as error:
            context.rule_counts.release(rule)
            return Outcome(error, rule=choice.number, note=choice.note, conversation=conversation)
        context.state.memory.add_turn(context.owner, self._context_id, remembered)
        return replace(outcome, conversation=conversation)

    def _new_id(self) -> str:
        return self._context.behaviour.scenario.id_prefix + self._context.state.seeded.new_id()

    def _scope(self, turn: AnsweredMessage) -> templates.Scope:
        call = self._context.call
        fake = self._context.state.seeded.fake
        return scope_for(call.http.base, fake, turn, self._task_id, self._context_id, call.budget)

    def _admit(self, skill: str | None) -> None:
        """Raises the refusals that depend on the skill or on the task."""
        context = self._context
        message = self._message
        standing = self._standing
        if skill in context.behaviour.skills:
            requirements = card.requirements_of(context.behaviour.skills[skill])
            Credentials(context.call, context.behaviour, context.state.tokens).identify(requirements)
        admission.require_media_types(self._request, context.behaviour, skill)
        if not message.task_id:
            return
        if standing is None:
            raise errors.task_not_found(message.task_id)
        if message.context_id not in ("", standing.context_id):  # section 3.4.3
            raise errors.invalid("message.contextId", f"is not that of its task. Send {standing.context_id}, or none")
        if standing.final_state:
            text = f"Task {message.task_id} is {standing.final_state} and takes no more messages."
            advice = "Leave out taskId to start a new task."
            raise A2AError(errors.UNSUPPORTED_OPERATION, f"{text} {advice}", taskId=message.task_id)

    def _reply(self, choice: Choice, turn: AnsweredMessage) -> Outcome:
        context = self._context
        rule = choice.rule
        scope = self._scope(turn)
        if rule.error:
            return Outcome(scripted_error(rule.error, scope), rule=choice.number, note=choice.note)
        assert rule.reply
        reply = content.agent_message(rule.reply, scope, context.state.seeded.new_id)
        if self._standing:
            context.state.tasks.record(self._task_id, context.owner, self._standing, self._message, reply)
        return Outcome(_as_result(reply, context), rule=choice.number, note=choice.note, reply=reply)

    def _run(self, choice: Choice, turn: AnsweredMessage, skill: str | None, has_new_steps: bool) -> Outcome:
        context = self._context
        rule = choice.rule
        options = self._request.configuration or _DEFAULT_CONFIGURATION
        metadata: Json | None = None
        if rule.task_metadata:
            metadata = templates.render(rule.task_metadata, self._scope(turn))
        steps = None
        if has_new_steps:
            steps = _steps_of(rule)
        subscription = None
        if config := options.task_push_notification_config:
            subscription = push.subscription_for(config, self._task_id, self._webhook_refusal, context)
        plan = Plan(
            message=self._message,
            turn=None if choice.asks_again else turn,
            metadata=metadata,
            task_id=self._task_id,
            context_id=self._context_id,
            owner=context.owner,
            base=context.call.http.base,
            standing=self._standing,
            steps=steps,
            skill=skill,
            on_cancel=rule.on_cancel,
            by_clock=context.behaviour.scenario.pace == "clock",
            follow=_follow(context, options),
            history_length=options.history_length,
            subscription=subscription,
        )
        result = context.state.tasks.receive(plan)
        note = self._webhook_refusal or choice.note
        return Outcome(result, task_id=self._task_id, rule=choice.number, note=note, subscription=subscription)


def _steps_of(rule: Rule) -> Sequence[Step]:
    if rule.steps is None:
        return ECHO_STEPS
    return rule.steps


def _follow(context: HandlerContext, options: requests.Configuration) -> Follow:
    if context.call.streams:
        return Follow.BY_STREAM
    if options.return_immediately:
        return Follow.NOT
    if context.behaviour.scenario.actual.blocking:
        return Follow.TO_THE_END
    return Follow.TO_WORKING
