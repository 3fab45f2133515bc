# What a server is free to do, and the scenario that does it or the reason why none does.
# `make docs` makes a table of docs/requirements.md from it. `covers` names fields and states of the protocol.

# The data model
- source: "4.1.1"
  freedom: A task has no artifact, one or several
  covers: [Task.artifacts]
  scenarios: [empty-answer, empty-answer-plain, two-artifacts, two-artifacts-plain, artifacts-alike, artifacts-alike-plain, answer-in-status, empty-artifact-list]
- source: "4.1.1"
  freedom: A task's history is absent, or holds what the agent said on the way
  covers: [Task.history]
  scenarios: [no-history, thinking-in-status, thinking-in-status-plain, thinking-then-status-answer, thinking-then-status-answer-plain]
- source: "4.1.1"
  freedom: A task has metadata
  covers: [Task.metadata]
  scenarios: [task-with-metadata]
- source: "4.1.1"
  freedom: A task has no context
  scenarios: [task-without-context]
- source: "3.4.1, 3.4.2"
  freedom: Ids are any text
  scenarios: [opaque-ids, opaque-task-id, own-context-refused, rest-id-in-path]
- source: "4.1.2"
  freedom: A status has a message, or none
  covers: [TaskStatus.message]
  scenarios: [closing-remark, closing-remark-plain, fails-with-a-reason, fails-without-a-word, data-in-status, data-in-status-plain, question-without-a-word, canceled-without-a-word, fails-halfway-with-a-reason]
- source: "4.1.2"
  freedom: A status message has several parts, or data
  scenarios: [status-with-two-parts, status-with-two-parts-plain, question-with-two-parts, data-in-progress, fails-with-data]
- source: "4.1.5"
  freedom: A status message is the user's own
  scenarios: [user-message-in-status]
- source: "4.1.2"
  freedom: A status has no timestamp
  scenarios: [no-timestamps]
- source: "4.1.3"
  freedom: A task is submitted or working for any time, or never
  covers: [TASK_STATE_SUBMITTED, TASK_STATE_WORKING]
  scenarios: [works-at-once, stays-submitted, returns-early, works-for-seconds, works-for-minutes, slow-start, submitted-in-an-update]
- source: "4.1.3"
  freedom: A task completes
  covers: [TASK_STATE_COMPLETED]
  scenarios: [emissar, streaming-only]
- source: "4.1.3"
  freedom: A task fails, even after part or all of an answer
  covers: [TASK_STATE_FAILED]
  scenarios: [task-fails, fails-halfway, fails-halfway-plain, fails-while-polled, working-after-last-chunk]
- source: "4.1.3"
  freedom: The agent cancels a task
  covers: [TASK_STATE_CANCELED]
  scenarios: [canceled-halfway, canceled-halfway-plain]
- source: "4.1.3"
  freedom: The agent rejects a task
  covers: [TASK_STATE_REJECTED]
  scenarios: [task-rejected, rejected-plain]
- source: "4.1.3"
  freedom: A task asks a question, once or more, with or without an artifact
  covers: [TASK_STATE_INPUT_REQUIRED]
  scenarios: [answer-a-question, answer-a-question-plain, two-questions, two-questions-plain, question-after-artifact, question-after-artifact-plain, question-with-a-form, rest-question]
- source: "4.1.3"
  freedom: A task asks for authorization
  covers: [TASK_STATE_AUTH_REQUIRED]
  scenarios: [auth-required, auth-required-plain, approve-in-the-task]
- source: "4.1.3"
  freedom: A state is unknown
  covers: [TASK_STATE_UNSPECIFIED]
  scenarios: [unknown-state]
- source: "4.1.4"
  freedom: The answer is a Message, with one part or several
  covers: [Event.message, Message.parts]
  scenarios: [direct-reply, direct-reply-plain, reply-with-two-parts, reply-with-two-parts-plain, data-in-reply]
- source: "4.1.4"
  freedom: A message has metadata, extensions and related tasks
  covers: [Message.metadata, Message.extensions, Message.referenceTaskIds]
  scenarios: [reply-with-two-parts]
- source: "4.1.4"
  freedom: A message names its context, and its task if there is one
  covers: [Message.contextId, Message.taskId]
  scenarios: [say-more-after-a-reply, thinking-in-status]
- source: "4.1.6"
  freedom: A part is text, of any content and length
  covers: [Part.text]
  scenarios: [non-ascii-text, non-ascii-text-plain, text-with-layout, text-like-the-protocol, text-that-is-json, long-answer, long-answer-plain]
- source: "4.1.6"
  freedom: A part is data, of any JSON type
  covers: [Part.data]
  scenarios: [data-answer, data-answer-plain, data-with-empty-values, data-like-the-protocol, data-that-is-no-object, data-that-is-empty, data-that-is-null, data-like-other-types]
- source: "4.1.6"
  freedom: A part is a file's bytes, of any number and type
  covers: [Part.raw]
  scenarios: [file-answer, two-files, big-file, empty-file, text-file]
- source: "4.1.6"
  freedom: A part is a file's URL
  covers: [Part.url]
  scenarios: [file-by-url, file-by-url-plain]
- source: "4.1.6"
  freedom: A part has a name and a media type, or neither
  covers: [Part.filename, Part.mediaType]
  scenarios: [file-answer, file-without-a-name, artifact-with-every-field]
- source: "4.1.6"
  freedom: A part has metadata
  covers: [Part.metadata]
  scenarios: [artifact-with-every-field]
- source: "4.1.7"
  freedom: An artifact has one part or several, of mixed kinds
  covers: [Artifact.parts]
  scenarios: [two-parts, two-parts-plain, mixed-parts, mixed-parts-plain]
- source: "4.1.7"
  freedom: An artifact has a name, a description, metadata and extensions
  covers: [Artifact.name, Artifact.description, Artifact.metadata, Artifact.extensions]
  scenarios: [artifact-with-every-field]
- source: "4.1.7"
  freedom: An artifact's id is unique only within its task
  scenarios: [same-artifact-id-again]
- source: "4.2.1, 4.2.2"
  freedom: An event has metadata
  covers: [StatusUpdate.metadata, ArtifactUpdate.metadata]
  scenarios: [event-metadata]
- source: "4.2.2"
  freedom: An artifact comes in chunks, which end anywhere
  covers: [Event.artifactUpdate]
  scenarios: [chunks-mid-word, chunks-with-spaces, chunks-that-repeat, empty-chunks, many-chunks, file-in-chunks, data-in-chunks, interleaved-artifacts, chunk-with-two-parts]
- source: "4.2.2"
  freedom: An update replaces an artifact
  covers: [ArtifactUpdate.append]
  scenarios: [artifact-replaced, artifact-replaced-by-default, chunks-then-whole, data-replaced, replaced-then-appended, second-artifact-replaced]
- source: "4.2.2"
  freedom: No update is marked as the last
  covers: [ArtifactUpdate.lastChunk]
  scenarios: [no-last-chunk]
- source: "3.1.2"
  freedom: A stream's Task is in any state, and may hold artifacts and a message
  covers: [Event.task]
  scenarios: [only-a-completed-task, only-a-failed-task, opening-task-has-a-chunk, opening-task-has-a-note, only-a-task-that-asks, only-a-task-with-a-status]
- source: "3.1.2"
  freedom: Status updates stand anywhere among the chunks
  covers: [Event.statusUpdate]
  scenarios: [thinking-in-status, working-after-last-chunk]
- source: "3.1.3"
  freedom: A task changes between two polls, or is forgotten
  scenarios: [grows-between-polls, replaced-between-polls, task-vanishes, task-not-kept]
- source: "3.1.3"
  freedom: A poll finds any outcome
  scenarios: [question-while-polled, auth-required-while-polled, rejected-while-polled, canceled-while-polled, status-answer-while-polled]
- source: "3.1.4"
  freedom: A list has several pages
  covers: [TaskPage.tasks]
  reason: A driver lists no tasks. The recipe `test_reads_every_page` covers it.
- source: "3.1.5"
  freedom: A cancel works, is refused or has no effect yet
  scenarios: [user-cancels, user-cancels-plain, cancel-is-refused, cancel-has-no-effect, rest-cancel, user-cancels-second-task]
- source: "3.1.5"
  freedom: The task's id comes after the user has given up
  scenarios: [user-cancels-early]
- source: "3.1.6"
  freedom: A stream ends early, and the task moves on meanwhile
  scenarios: [stream-ends-mid-answer, stream-breaks-twice, chunk-while-away, finishes-while-away, fails-while-away, rest-stream-ends-early]
- source: "11.3.2"
  freedom: "`:subscribe` takes only POST, as the text has it, or only GET, as the proto file has it"
  reason: The specification contradicts itself, so neither kind of client is wrong.
- source: "3.1.2"
  freedom: A stream stays open at a question
  scenarios: [stream-open-at-a-question]
- source: "A2A 0.3, 7.2.2"
  freedom: A stream stays open after its final event
  reason: The official Python client waits for the end of the stream, and 1.0 requires that end. `cut-after-final` shows whether a client reads on.
- source: "A2A 0.3, 7.2.2"
  freedom: A final event has a state that is not final
  scenarios: [final-while-working]
- source: "3.4.3"
  freedom: A conversation goes on after any outcome
  scenarios: [say-more, say-more-plain, say-more-after-a-question, say-more-after-a-failure, say-more-after-a-cancel, same-message-twice, say-more-after-no-answer]
- source: "3.1.1"
  freedom: The agent takes text, data and files
  scenarios: [user-sends-non-ascii, user-sends-data, user-sends-file, user-sends-a-url, user-sends-several-parts, user-sends-data-and-file, user-sends-long-text, user-sends-big-file, answer-with-data]
- source: "4.4.1"
  freedom: A card has a provider, links and several skills
  covers: [AgentCard.provider, AgentCard.documentationUrl, AgentCard.iconUrl, AgentCard.skills, Skill.tags, Skill.examples, Skill.inputModes, Skill.outputModes]
  scenarios: [card-with-every-field, long-card]
- source: "4.4.1"
  freedom: A card's modes are any media types, or wildcards
  covers: [AgentCard.defaultInputModes, AgentCard.defaultOutputModes]
  scenarios: [card-with-wildcard-modes, pdf-only]
- source: "4.4.3"
  freedom: Each capability is true, false or absent
  covers: [Capabilities.streaming, Capabilities.pushNotifications, Capabilities.extendedAgentCard]
  scenarios: [full, emissar, no-flags]
- source: "4.4.4"
  freedom: A card has extensions, required or not, with params
  covers: [Capabilities.extensions, Extension.uri, Extension.required, Extension.params]
  scenarios: [optional-extension, card-with-extension-params, required-extension, extension-in-polls]
- source: "4.4.6"
  freedom: A card lists several interfaces, of any binding and version
  covers: [AgentCard.supportedInterfaces]
  scenarios: [rpc-only, v1-only, v03-only, unknown-binding-first, later-version-first, version-with-patch-number, two-rpc-urls, rest-stream, rest-plain]
- source: "4.4.6"
  freedom: An interface has a tenant
  covers: [AgentInterface.tenant]
  scenarios: [tenant, rest-tenant, tenant-in-polls, tenant-in-subscription, tenant-in-cancel]
- source: "4.4.7"
  freedom: A card has one signature or several
  covers: [AgentCard.signatures]
  scenarios: [signed-card, second-signature, signed-card-non-ascii]
- source: "4.4.7"
  freedom: A signature has an unprotected header
  covers: [Signature.header]
  reason: Nothing in it may be trusted, so a client has nothing to do with it.
- source: "4.5.1"
  freedom: A card declares schemes of every kind, and several ways in
  covers: [AgentCard.securitySchemes, AgentCard.securityRequirements, SecurityRequirement.schemes]
  scenarios: [optional-security, second-way-in, two-schemes-at-once]
- source: "4.5.2"
  freedom: An API key goes into a header, the query or a cookie, under any name
  scenarios: [api-key, api-key-in-query, api-key-in-cookie, api-key-in-own-header]
- source: "7.4"
  freedom: Every request needs credentials
  scenarios: [bearer-in-polls, bearer-in-subscription, bearer-in-cancel]
- source: "4.4.5"
  freedom: A skill has requirements of its own
  covers: [Skill.securityRequirements]
  reason: A message names no skill, so a client cannot know that they apply. A rule's `skill` makes such a scenario.

# The standards below it
- source: "ProtoJSON"
  freedom: An optional field is null
  scenarios: [null-fields, null-fields-plain, null-fields-in-artifacts, null-fields-v03, card-with-nulls]
- source: "ProtoJSON"
  freedom: A field with its default value is written out
  scenarios: [default-fields, default-fields-plain, card-with-defaults]
- source: "ProtoJSON"
  freedom: Bytes are in URL-safe base64, with no padding
  scenarios: [url-safe-bytes]
- source: "ProtoJSON"
  freedom: A file comes over HTTP+JSON of 0.3, with its bytes in base64 once
  scenarios: [v03-rest-file]
- source: "ProtoJSON"
  freedom: A timestamp has 0 to 9 decimals
  scenarios: [timestamps-in-seconds, timestamps-in-nanoseconds]
- source: "ProtoJSON"
  freedom: Enums are numbers, and fields have their proto names. A2A rules both out
  scenarios: [enum-numbers, proto-names]
- source: "ProtoJSON"
  freedom: An integer is written as text
  reason: Only a list of tasks has integers.
- source: "5.7"
  freedom: Any object has a field from a later version
  scenarios: [unknown-fields, unknown-fields-everywhere, card-with-unknown-fields, unknown-event]
- source: "RFC 8259"
  freedom: Keys are in any order, with any white space and escapes
  scenarios: [keys-reversed, keys-reversed-plain, indented-json, escaped-json]
- source: "RFC 8259"
  freedom: Data has a number that no double holds
  reason: ProtoJSON makes every number a double, so no client can be held to it.
- source: "JSON-RPC 2.0"
  freedom: An error has any code, and any data or none
  scenarios: [send-refused, error-with-own-code, error-without-data]
- source: "JSON-RPC 2.0"
  freedom: An error has a null id
  scenarios: [error-with-null-id]
- source: "9.5, 11.6"
  freedom: An error comes as JSON or as an event, under any HTTP status
  scenarios: [stream-refused-in-json, stream-refused-in-an-event, error-mid-stream, error-under-http-500, rest-error, cause-in-an-event, cause-in-plain-json, rest-error-in-an-event]
- source: "Server-sent events"
  freedom: Lines end in LF, CRLF or CR, and in nothing else
  scenarios: [sse-crlf, sse-cr, unicode-line-breaks]
- source: "Server-sent events"
  freedom: A stream has a byte order mark, comments, other fields and events with no data
  scenarios: [sse-bom, sse-comments, sse-id-after-data, sse-events-without-data, sse-named-events]
- source: "Server-sent events"
  freedom: Data has no space before it, spans lines, or is long
  scenarios: [sse-no-space, sse-multiline, sse-huge-event]
- source: "Server-sent events"
  freedom: A read holds any number of events, or ends in a character or an event
  scenarios: [sse-in-one-write, split-character, sse-cut-mid-event]
- source: "RFC 3986"
  freedom: A URL has any path, a closing slash or none, and a query
  scenarios: [rpc-on-subpath, url-with-closing-slash, url-without-closing-slash, rest-url-with-closing-slash, url-with-query]
- source: "RFC 3986"
  freedom: An interface is on another host than its card
  reason: A client may refuse that for safety, and tests stay on one loopback address.
- source: "RFC 9110"
  freedom: A card or a call is redirected
  scenarios: [card-redirect, rpc-redirect]
- source: "RFC 9110"
  freedom: A Content-Type has parameters, and a header's name has any case
  scenarios: [stream-with-charset, json-with-charset, headers-in-lower-case]
- source: "RFC 9110"
  freedom: A body is compressed
  scenarios: [gzip-card, gzip-reply]
- source: "RFC 9111"
  freedom: A card must be revalidated at each use
  scenarios: [card-not-modified]
- source: "RFC 6749"
  freedom: Tokens expire at any time, and a refresh token works once
  scenarios: [oauth2-code, oauth2-refresh-twice]
- source: "11.1"
  freedom: An agent over HTTP+JSON refuses a body of type application/a2a+json
  reason: That is the type that a client should send, so its failure would show no fault of its own.
- source: "RFC 9110"
  freedom: A server goes by Accept
  scenarios: [strict-accept]
- source: "RFC 9110"
  freedom: A call gets 429 or 503, with Retry-After in seconds or as a date
  scenarios: [rate-limited, unavailable-then-ok, retry-after-date, poll-unavailable-once]
- source: "RFC 9110"
  freedom: A proxy answers in the agent's place
  scenarios: [proxy-error, proxy-error-page, forbidden, login-page]
- source: "RFC 9112"
  freedom: A body has no length, is cut short, or never comes
  scenarios: [reply-in-chunks, reply-cut-short, cut-after-final, reply-lost]
- source: "RFC 9112"
  freedom: A reply is informational, has trailers, or closes an idle connection
  reason: A client's HTTP library deals with these, and the client never sees them.

# What real servers send
- source: "a2a-python"
  freedom: Lines end in CRLF, pings are comments, and a stream's type has a charset
  scenarios: [sse-crlf, sse-comments, stream-with-charset, headers-in-lower-case]
- source: "a2a-python"
  freedom: A stream is refused with plain JSON
  scenarios: [stream-refused-in-json]
- source: "a2a-python"
  freedom: The stream of a follow-up opens with the Task still at its question
  scenarios: [question-still-in-snapshot]
- source: "a2a-js"
  freedom: An error in a stream is an event named error
  scenarios: [error-mid-stream]
- source: "a2a-go"
  freedom: An empty required list of the card is null, and a false append is left out
  scenarios: [card-with-null-lists, artifact-replaced-by-default]
- source: "a2a-java"
  freedom: An id follows each event's data, and JSON is indented and escaped
  scenarios: [sse-id-after-data, indented-json, escaped-json]
- source: "a2a-dotnet"
  freedom: A timestamp has seven decimals and an offset
  scenarios: [timestamps-with-offset]
- source: "Field reports"
  freedom: A stream has a second Task, a Message, a first chunk that appends, or no event
  scenarios: [snapshot-mid-stream, message-mid-stream, first-chunk-appends, empty-stream, task-in-place-of-final, answer-only-in-last-task]
- source: "Field reports"
  freedom: A stream has pings with data, a done marker, or a final flag that is never set
  scenarios: [sse-ping-events, sse-done-marker, final-flag-never-set]
- source: "Field reports"
  freedom: A stream has a broken event, a chunk with no part or its own event type, or is plain JSON
  scenarios: [sse-broken-event, last-chunk-without-parts, sse-own-event-type, stream-answered-in-json]
- source: "Field reports"
  freedom: A reply is empty, lacks its context, or names a task that does not exist
  scenarios: [empty-reply, reply-without-context, reply-names-a-task]
- source: "Field reports"
  freedom: The final status repeats the answer, or a timestamp has no zone
  scenarios: [status-repeats-the-answer, timestamps-without-zone]
- source: "Field reports"
  freedom: An envelope has a null id, a null error or a null result, or wraps a 0.3 result
  scenarios: [null-response-id, null-error-beside-result, reply-without-result, wrapped-v03-result]
- source: "Field reports"
  freedom: A card has no skill or no capabilities, or a 0.3 card names no transport or an older version
  scenarios: [card-without-skills, v03-without-transport, card-without-capabilities, card-says-v02]
- source: "Field reports"
  freedom: A card is plain text, has modes that are no media types, or leaves out empty lists
  scenarios: [card-as-plain-text, card-with-short-modes, card-with-absent-lists]
- source: "Field reports"
  freedom: The answer is only in a working status or in the history
  reason: By section 3.7 that is no answer, so no grade can ask for it.

# Fallbacks, and an app that lives long
- source: "3.1.6"
  freedom: A task can be followed only by a subscription, which may break too
  scenarios: [no-polls-while-running, subscription-breaks-too]
- source: "3.3.4"
  freedom: A stream is refused in an event
  scenarios: [stream-refused-by-event]
- source: "5.2"
  freedom: An interface is down
  scenarios: [rest-interface-down, first-rpc-url-down]
- source: "8.2"
  freedom: The card lies under a path, or only at the old one
  scenarios: [base-path, new-card-path-is-a-page]
- source: "8.3.2"
  freedom: An agent with a tenant has an extended card, or webhooks
  scenarios: [tenant-in-extended-card, tenant-in-push-config]
- source: "5.4"
  freedom: An error is InvalidAgentResponse
  scenarios: [invalid-agent-response]
- source: "8.4.3"
  freedom: A signed card has fields at their defaults
  scenarios: [signed-card-with-defaults]
- source: RFC 9110, 15.4
  freedom: A redirect leads to another origin
  scenarios:
    - redirect-to-another-origin
    - redirect-301-to-another-port
    - redirect-302-to-another-port
    - redirect-303-to-another-port
    - redirect-307-to-another-port
    - redirect-308-to-another-port
    - redirect-with-a-bearer-token
    - card-redirect-to-another-port
- source: "4.3.3, 13.2"
  freedom: Anyone can post to a webhook
  scenarios: [webhook-with-wrong-token, webhook-without-token, webhook-for-another-task]
- source: "4.1.4"
  freedom: An agent depends on a message's metadata, whole numbers or indentation
  scenarios: [user-sends-metadata, metadata-only-once, metadata-with-an-answer, user-sends-integers, user-sends-indented-text]
- source: "3.4.3"
  freedom: A task has artifacts from before its question
  scenarios: [artifact-kept-over-a-question]
- source: "3.3.2"
  freedom: One message is refused, and the next is not
  scenarios: [say-more-after-an-error, say-more-after-a-bad-reply]
- source: "4.1.2"
  freedom: A working task says what it is doing
  scenarios: [progress-in-a-stream, progress-while-polled]
- source: "3.4.1, 7.3"
  freedom: One client serves several users and agents
  scenarios: [two-users-in-turn, two-users-at-once, two-questions-at-once, two-agents-in-turn, second-agent-cannot-stream]
- source: "3.1.6"
  freedom: A subscription stays open at a question
  scenarios: [question-in-a-subscription]
- source: "4.1.2"
  freedom: Two statuses have one time, or one messageId
  scenarios: [one-timestamp-for-all-polls, progress-under-one-id]
- source: "8.4.3, 8.6.2"
  freedom: A card is read more than once, and may have changed
  scenarios: [tampered-card-twice, endpoint-moves-between-turns]
- source: "3.4.3"
  freedom: An answer to a question is refused, or fails the task
  scenarios: [answer-refused-once, say-more-after-an-answer-fails]
- source: "3.1.5"
  freedom: A task waits in a queue
  scenarios: [user-cancels-while-queued]
- source: "7.3"
  freedom: An agent tells its users apart by their credentials
  scenarios: [two-users-polled-at-once, two-users-log-in]
- source: "3.3.2"
  freedom: The card is unavailable for a moment, or the agent for good
  scenarios: [card-unavailable-once, always-unavailable]
- source: A2A 0.3
  freedom: An agent of 0.3 has parts, questions, requirements or HTTP+JSON
  scenarios: [v03-parts, v03-question-while-polled, v03-rest, v03-requirements, question-without-final-flag]
- source: "4.3.3"
  freedom: Notifications come, are lost after a while, or are the whole task as in 0.3
  scenarios: [webhooks-on-offer, webhooks-stop-coming, v03-webhooks]
- source: "8.6.2"
  freedom: A card may be kept for a long time
  scenarios: [one-card-for-two-users, one-card-for-two-messages]
- source: "3.1.3"
  freedom: A task has no news for a while
  scenarios: [polled-for-a-while, queued-for-a-while, streams-keep-ending]
- source: RFC 9112, 9.3
  freedom: An agent keeps every connection open
  scenarios: [ten-messages, ten-streams, nine-refusals]
- source: RFC 6265
  freedom: An agent gives each user a session cookie
  scenarios: [session-cookies]
- source: "4.4.1"
  freedom: Credentials are optional, and a user has none
  scenarios: [second-user-has-no-token]
- source: "3.3.1"
  freedom: An agent knows a message by its id
  scenarios: [reply-lost-but-known]
- source: "4.1.6"
  freedom: An agent depends on a part that is empty
  scenarios: [user-sends-empty-file, user-sends-empty-data]
- source: HTML Standard, 9.2.6
  freedom: A stream has several framings at once
  scenarios: [sse-comment-and-id, sse-framings-at-once]
- source: "3.6"
  freedom: A card lists a later minor version first
  scenarios: [minor-version-first]
- source: Real agents
  freedom: A Task in a stream leaves out its artifacts, which is not legal
  scenarios: [bare-task-mid-stream, bare-task-at-the-end]
- source: Real agents
  freedom: A status message has no id, or a requirement no wrapper, which is not legal
  scenarios: [status-message-without-id, requirement-without-wrapper]
- source: Real agents
  freedom: A task that fails or asks has its state as a number, which is not legal
  scenarios: [failure-as-a-number, question-as-a-number]
- source: "5.1"
  freedom: Every feature works over HTTP+JSON too
  scenarios:
    - rest-requirements
    - rest-key-in-query
    - rest-tenant-in-polls
    - rest-parts
    - rest-extended-card
    - rest-webhooks
    - rest-stream-refused
    - rest-resubscribe
- source: A2A 0.3
  freedom: Every feature works in protocol 0.3 too
  scenarios:
    - v03-cancel
    - v03-resubscribe
    - v03-bearer
    - v03-task-fails
    - v03-auth-required
    - v03-refusal
    - v03-direct-reply
    - v03-file-by-url
    - v03-metadata
    - v03-second-interface
    - v03-rest-question
    - v03-rest-data
- source: "3.1.11"
  freedom: An extended card offers more than the public one
  scenarios: [extended-card-widens]
- source: "4.4.5"
  freedom: A skill takes what the card's defaults do not
  scenarios: [text-only-in-a-skill]
- source: "8.4.1"
  freedom: A signed card has every kind of field
  scenarios: [signed-card-with-every-field]
- source: "7.6"
  freedom: A token expires at any moment
  scenarios: [token-expires-at-a-send, token-expires-while-polled]
- source: RFC 9110, 15.4
  freedom: A redirect is relative, and stays within the origin
  scenarios: [redirect-within-the-origin]
- source: RFC 9110, 8.3.1
  freedom: A media type has a parameter
  scenarios: [media-types-with-parameters]
- source: "8.3.2"
  freedom: Each interface has a version of its own
  scenarios: [old-interface-first]
- source: JSON-RPC 2.0, 5.1
  freedom: The cause of an HTTP error is only in its body
  scenarios: [cause-under-http-400]
- source: "4.5.2"
  freedom: An agent tells its users apart by their API keys
  scenarios: [two-users-with-keys, two-users-with-key-cookies]
