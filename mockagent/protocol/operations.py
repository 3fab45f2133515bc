"""The eleven operations (sections 3.1 and 5.3), and the capabilities that gate them (3.3.4)."""

from typing import NamedTuple

from mockagent.protocol import errors, requests


class Capability(NamedTuple):
    flag: str
    refusal: errors.ErrorKind
    instead: str


STREAMING = Capability("streaming", errors.UNSUPPORTED_OPERATION, "Use SendMessage and poll with GetTask.")
PUSH = Capability("pushNotifications", errors.PUSH_NOT_SUPPORTED, "Leave out the push config and poll with GetTask.")
EXTENDED_CARD = Capability("extendedAgentCard", errors.UNSUPPORTED_OPERATION, "Use the public card.")
CAPABILITIES = (STREAMING, PUSH, EXTENDED_CARD)


class Operation(NamedTuple):
    request: type[requests.Request]
    capability: Capability | None = None

    @property
    def streams(self) -> bool:
        return self.capability is STREAMING


SEND = "SendMessage"
SEND_STREAMING = "SendStreamingMessage"
GET_TASK = "GetTask"
LIST_TASKS = "ListTasks"
CANCEL = "CancelTask"
SUBSCRIBE = "SubscribeToTask"
CREATE_CONFIG = "CreateTaskPushNotificationConfig"
GET_CONFIG = "GetTaskPushNotificationConfig"
LIST_CONFIGS = "ListTaskPushNotificationConfigs"
DELETE_CONFIG = "DeleteTaskPushNotificationConfig"
GET_EXTENDED_CARD = "GetExtendedAgentCard"
FOLLOWING_A_TASK = (GET_TASK, SUBSCRIBE)
SENDS = (SEND, SEND_STREAMING)

OPERATIONS = {
    SEND: Operation(requests.Send),
    SEND_STREAMING: Operation(requests.Send, STREAMING),
    GET_TASK: Operation(requests.GetTask),
    LIST_TASKS: Operation(requests.ListTasks),
    CANCEL: Operation(requests.CancelTask),
    SUBSCRIBE: Operation(requests.TaskRef, STREAMING),
    CREATE_CONFIG: Operation(requests.PushConfig, PUSH),
    GET_CONFIG: Operation(requests.PushConfigRef, PUSH),
    LIST_CONFIGS: Operation(requests.ListPushConfigs, PUSH),
    DELETE_CONFIG: Operation(requests.PushConfigRef, PUSH),
    GET_EXTENDED_CARD: Operation(requests.Request, EXTENDED_CARD),
}

# Exchanges that are no A2A method, but that matchers and the journal name like one.
GET_CARD = "GetAgentCard"
WEBHOOK = "Webhook"
GET_TOKEN = "GetToken"
NAMES = (*OPERATIONS, GET_CARD, WEBHOOK, GET_TOKEN)


def capabilities_used(operation: str, request: requests.Request | None) -> list[Capability]:
    """The operation's own capability, and push if a send carries a push config."""
    used = []
    if own := OPERATIONS[operation].capability:
        used.append(own)
    if isinstance(request, requests.Send) and request.configuration:
        if request.configuration.task_push_notification_config:
            used.append(PUSH)
    return used
