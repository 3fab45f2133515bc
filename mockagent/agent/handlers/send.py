"""SendMessage and SendStreamingMessage: answering by a rule, and starting or continuing a task."""

from msgspec.structs import replace

from mockagent.agent.auth import admission
from mockagent.agent.auth.schemes import Credentials
from mockagent.agent.call.variables import Turn, call_variable, scope_for
from mockagent.agent.handlers import HandlerContext, Outcome, push, rules
from mockagent.agent.handlers.rules import Choice
from mockagent.agent.tasks import Follow, Moved, Plan, Standing, Stream, content
from mockagent.protocol import card, errors, requests
from mockagent.protocol.errors import A2AError
from mockagent.protocol.jsontext import Json
from mockagent.protocol.model import Event
from mockagent.scenario import templates
from mockagent.scenario.schema import ECHO_STEPS
from mockagent.scenario.scripted import scripted_error

_DEFAULT_CONFIGURATION = requests.Configuration()


def send(request: requests.Send, context: HandlerContext) -> Outcome:
    config = (request.configuration or _DEFAULT_CONFIGURATION).task_push_notification_config
    refusal = push.vet(config, context, "configuration.taskPushNotificationConfig.") if config else None
    while True:
        try:
            return _SendAttempt(request, context, refusal).give()
        except Moved:  # another request got to the task first
            continue


class _SendAttempt:
    """One try at answering a message, from how its task and its context stand now."""

    def __init__(self, request: requests.Send, context: HandlerContext, webhook_refusal: str | None) -> None:
        self._request, self._context, self._webhook_refusal = request, context, webhook_refusal
        self._message = message = request.message
        self._standing: Standing | None = None
        if message.task_id:
            self._standing = context.state.tasks.standing(message.task_id, context.owner)
        self._task_id = message.task_id
        self._context_id = self._standing.context_id if self._standing else message.context_id

    def give(self) -> Outcome:
        context, standing = self._context, self._standing
        conversation = context.state.memory.recall(context.owner, self._context_id)
        # Rules answer a new message, and a follow-up to a task that has run out of steps.
        needs_rule = not self._task_id or bool(standing and standing.needs_rule)
        choice = rules.choose(context, standing, conversation) if needs_rule else rules.ECHO
        rule, skill = choice.rule, standing.skill if standing and not needs_rule else choice.rule.skill
        try:
            self._check(skill)
            if not (self._task_id or rule.error or rule.reply):
                self._task_id = context.state.seeded.new_id()
            self._context_id = self._context_id or context.state.seeded.new_id()
            turn = Turn(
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
            outcome = (
                self._reply(choice, turn) if rule.error or rule.reply else self._run(choice, turn, skill, needs_rule)
            )
        except A2AError as error:
            return Outcome(error, rule=choice.number, note=choice.note, conversation=conversation)
        context.state.memory.add_turn(context.owner, self._context_id, remembered)
        return replace(outcome, conversation=conversation)

    def _scope(self, turn: Turn) -> templates.Scope:
        call = self._context.call
        return scope_for(
            call.http.base, self._context.state.seeded.fake, turn, self._task_id, self._context_id, call.budget
        )

    def _check(self, skill: str | None) -> None:
        context, message, standing = self._context, self._message, self._standing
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

    def _reply(self, choice: Choice, turn: Turn) -> Outcome:
        context, rule = self._context, choice.rule
        if rule.error:
            return Outcome(scripted_error(rule.error, self._scope(turn)), None, choice.number, choice.note)
        assert rule.reply
        reply = Event(message=content.agent_message(rule.reply, self._scope(turn), context.state.seeded.new_id))
        if self._standing and reply.message:
            context.state.tasks.record(self._task_id, context.owner, self._standing, self._message, reply.message)
        return Outcome(Stream(reply) if context.call.streams else reply, None, choice.number, choice.note)

    def _run(self, choice: Choice, turn: Turn, skill: str | None, has_new_steps: bool) -> Outcome:
        context, rule, options = self._context, choice.rule, self._request.configuration or _DEFAULT_CONFIGURATION
        config, refusal = options.task_push_notification_config, self._webhook_refusal
        metadata: Json | None = rule.task_metadata and templates.render(rule.task_metadata, self._scope(turn))
        plan = Plan(
            message=self._message,
            turn=None if choice.asks_again else turn,
            metadata=metadata,
            task_id=self._task_id,
            context_id=self._context_id,
            owner=context.owner,
            base=context.call.http.base,
            standing=self._standing,
            steps=(ECHO_STEPS if rule.steps is None else rule.steps) if has_new_steps else None,
            skill=skill,
            by_clock=context.behaviour.scenario.pace == "clock",
            follow=_follow(context, options),
            history_length=options.history_length,
            subscription=push.subscription_for(config, self._task_id, refusal, context) if config else None,
        )
        result = context.state.tasks.receive(plan)
        return Outcome(result, self._task_id, choice.number, refusal or choice.note, plan.subscription)


def _follow(context: HandlerContext, options: requests.Configuration) -> Follow:
    if context.call.streams:
        return Follow.BY_STREAM
    if options.return_immediately:
        return Follow.NOT
    return Follow.TO_THE_END if context.behaviour.scenario.actual.blocking else Follow.TO_WORKING
