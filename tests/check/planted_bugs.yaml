# Bugs to plant in tests/example_client.py, each with the scenarios that must catch it.
# `edits` has pieces of that file, each with its buggy form.

- bug: joins chunks with spaces
  scenarios: [chunks-mid-word]
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return " ".join(part.get("text", "") for part in parts_of(holder))'

- bug: trims each part
  scenarios: [chunks-with-spaces]
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part.get("text", "").strip() for part in parts_of(holder))'

- bug: drops a repeated chunk
  scenarios: [chunks-that-repeat]
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'known["parts"] += [part for part in artifact["parts"] if part != known["parts"][-1]]'

- bug: takes an empty text for no text
  scenarios: [empty-chunks]
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part.get("text") or str(part) for part in parts_of(holder))'

- bug: keeps only the last 100 parts
  scenarios: [many-chunks]
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'known["parts"] = (known["parts"] + artifact["parts"])[-100:]'

- bug: waits for lastChunk
  scenarios: [no-last-chunk]
  edits:
    - replace: 'return task | {"status": event["status"]}'
      with: "return task | {\"status\": event[\"status\"], \"artifacts\": task.get(\"finished\", [])}\n    if event.get(\"lastChunk\"):\n        task[\"finished\"] = task.setdefault(\"artifacts\", [])"

- bug: drops an append to an unknown artifact
  scenarios: [first-chunk-appends]
  edits:
    - replace: 'artifacts.append(artifact)'
      with: 'artifacts += [] if event.get("append") else [artifact]'

- bug: always appends
  scenarios: [artifact-replaced, chunks-then-whole, data-replaced]
  edits:
    - replace: 'elif event.get("append"):'
      with: 'elif True:'

- bug: appends unless told not to
  scenarios: [artifact-replaced-by-default]
  edits:
    - replace: 'elif event.get("append"):'
      with: 'elif event.get("append", True):'

- bug: keeps only the last artifact
  scenarios: [two-artifacts]
  edits:
    - replace: 'holders = result["artifacts"]'
      with: 'holders = result["artifacts"][-1:]'

- bug: keeps only the first artifact
  scenarios: [two-artifacts-plain]
  edits:
    - replace: 'holders = result["artifacts"]'
      with: 'holders = result["artifacts"][:1]'

- bug: keeps only the first part
  scenarios: [two-parts, two-parts-plain, thinking-then-status-answer-plain, reply-with-two-parts, reply-with-two-parts-plain]
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part.get("text", "") for part in parts_of(holder)[:1])'

- bug: appends to the latest artifact
  scenarios: [interleaved-artifacts]
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'artifacts[-1]["parts"] = artifacts[-1]["parts"] + artifact["parts"]'

- bug: knows an artifact by its name
  scenarios: [artifacts-alike, artifacts-alike-plain]
  edits:
    - replace: 'holders = result["artifacts"]'
      with: 'holders = {each.get("name"): each for each in result["artifacts"]}.values()'

- bug: adds an artifact's description
  scenarios: [artifact-with-every-field]
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part.get("text", "") for part in parts_of(holder)) + holder.get("description", "")'

- bug: adds the status messages of the history
  scenarios: [thinking-in-status, thinking-in-status-plain, thinking-then-status-answer]
  edits:
    - replace: '    texts = [text_of(holder) for holder in holders]'
      with: "    said = [each for each in result.get(\"history\", []) if \"agent\" in each[\"role\"].lower()]\n    texts = [text_of(holder) for holder in [*said, *holders]]"
    - replace: 'return task | {"status": event["status"]}'
      with: "said = [event[\"status\"][\"message\"]] if \"message\" in event[\"status\"] else []\n        return task | {\"status\": event[\"status\"], \"history\": task[\"history\"] + said}"

- bug: prefers the status message
  scenarios: [closing-remark, closing-remark-plain]
  edits:
    - replace: ' and result.get("artifacts"):'
      with: ' and result.get("artifacts") and "message" not in result["status"]:'

- bug: expects a task
  scenarios: [direct-reply-plain]
  edits:
    - replace: "    if \"status\" not in result:\n        return None\n"
      with: ''

- bug: expects an artifact or a message
  scenarios: [empty-answer, empty-answer-plain]
  edits:
    - replace: 'result["status"].get("message", {})]'
      with: 'result["status"]["message"]]'

- bug: reads Latin-1
  scenarios: [non-ascii-text, non-ascii-text-plain]
  edits:
    - replace: 'json.loads(text)'
      with: 'json.loads(text.decode("latin-1"))'

- bug: decodes each read by itself
  scenarios: [split-character]
  edits:
    - replace: 'pending + rest)'
      with: 'pending + rest.decode(errors="replace").encode())'

- bug: splits at every Unicode line break
  scenarios: [unicode-line-breaks]
  edits:
    - replace: 'rb"\r\n|\r|\n"'
      with: 'rb"\r\n|\r|\n|\xe2\x80\xa8"'
    - replace: '            if task is None:  # with'
      with: '            if True:  # with'

- bug: collapses white space
  scenarios: [text-with-layout]
  edits:
    - replace: '"text": "\n".join(texts)'
      with: '"text": " ".join("\n".join(texts).split())'

- bug: 'strips data: everywhere'
  scenarios: [text-like-the-protocol]
  edits:
    - replace: 'data.append(value.removeprefix(b" "))'
      with: 'data.append(line.replace(b"data: ", b""))'

- bug: parses text that is JSON
  scenarios: [text-that-is-json]
  edits:
    - replace: '"text": "\n".join(texts)'
      with: '"text": str(json.loads(texts[0])) if texts[0][:1] == "{" else "\n".join(texts)'

- bug: cuts a long text
  scenarios: [long-answer, long-answer-plain]
  edits:
    - replace: '"text": "\n".join(texts)'
      with: '"text": "\n".join(texts)[:65536]'

- bug: drops data and files
  scenarios: [data-answer, file-answer, data-answer-plain]
  edits:
    - replace: 'if "text" not in part]'
      with: 'if False]'

- bug: drops nulls from data
  scenarios: [data-with-empty-values]
  edits:
    - replace: 'tidied[key] = item'
      with: 'tidied[key] = {name: each for name, each in item.items() if each is not None}'

- bug: renames the keys of data
  scenarios: [data-like-the-protocol]
  edits:
    - replace: 'tidied[key] = item'
      with: 'tidied[key] = tidy(item)'

- bug: expects data to be an object
  scenarios: [data-that-is-no-object]
  edits:
    - replace: 'return {key: value for key, value in part.items() if key != "kind"}'
      with: 'return {"data": dict(part["data"])} if "data" in part else part'

- bug: takes an empty value for no value
  scenarios: [data-that-is-empty, data-that-is-null]
  edits:
    - replace: 'if "text" not in part]'
      with: 'if part.get("data") or part.get("raw") or part.get("url") or "file" in part]'

- bug: stops at a part that is not text
  scenarios: [mixed-parts, mixed-parts-plain, question-with-a-form]
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part["text"] for part in itertools.takewhile(lambda part: "text" in part, parts_of(holder)))'

- bug: knows only files with bytes
  scenarios: [file-by-url, file-by-url-plain]
  edits:
    - replace: 'if "text" not in part]'
      with: 'if "data" in part or "raw" in part]'

- bug: expects a file to have a name
  scenarios: [file-without-a-name]
  edits:
    - replace: 'return {key: value for key, value in part.items() if key != "kind"}'
      with: 'return {"raw": part["raw"], "filename": part["filename"]} if "raw" in part else part'

- bug: joins base64 as text
  scenarios: [file-in-chunks]
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'known["parts"][0]["raw"] += artifact["parts"][0]["raw"]'

- bug: keeps one part of each kind
  scenarios: [two-files]
  edits:
    - replace: '"parts": others}'
      with: '"parts": list({"data" in part: part for part in others}.values())}'

- bug: reads data only in artifacts
  scenarios: [data-in-reply, data-in-status, data-in-status-plain]
  edits:
    - replace: 'if "text" not in part]'
      with: 'if "text" not in part and "artifactId" in holder]'

- bug: appends only text
  scenarios: [data-in-chunks]
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'known["parts"] = known["parts"] + [part for part in artifact["parts"] if "text" in part]'

- bug: takes any artifact for success
  scenarios: [fails-halfway, fails-halfway-plain, fails-while-polled]
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if result.get("artifacts") and "FAILED" in str(state):
            return "completed"

- bug: takes canceled for completed
  scenarios: [canceled-halfway, canceled-halfway-plain]
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if "CANCELED" in str(state):
            return "completed"

- bug: takes rejected for completed
  scenarios: [rejected-plain]
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if "REJECTED" in str(state):
            return "completed"

- bug: takes a task with no message for completed
  scenarios: [fails-without-a-word]
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if "FAILED" in str(state) and "message" not in result["status"]:
            return "completed"

- bug: drops the reason of a failure
  scenarios: [fails-with-a-reason]
  edits:
    - before: 'texts = [text_of(holder) for holder in holders]'
      insert: |
        holders = [] if state == "failed" else holders

- bug: takes auth-required for completed
  scenarios: [auth-required-plain]
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if "AUTH_REQUIRED" in str(state):
            return "completed"

- bug: expects a working status
  scenarios: [works-at-once]
  edits:
    - before: 'if "messageId" in event:'
      insert: |
        assert "artifact" not in event or state_of(task) == "working"

- bug: polls only while working
  scenarios: [stays-submitted]
  edits:
    - replace: 'result = next(self.call("GetTask", {"id": result["id"]}))'
      with: "result = next(self.call(\"GetTask\", {\"id\": result[\"id\"]}))\n                if state_of(result) == \"submitted\":\n                    return result | {\"status\": {\"state\": \"completed\"}}"

- bug: keeps the first version of an artifact
  scenarios: [grows-between-polls, replaced-between-polls]
  edits:
    - replace: 'result = next(self.call("GetTask", {"id": result["id"]}))'
      with: 'result = next(self.call("GetTask", {"id": result["id"]})) | ({"artifacts": result["artifacts"]} if "artifacts" in result else {})'

- bug: takes a failed poll for the end
  scenarios: [task-vanishes, poll-unavailable-once]
  edits:
    - replace: 'result = next(self.call("GetTask", {"id": result["id"]}))'
      with: "try:\n                    result = next(self.call(\"GetTask\", {\"id\": result[\"id\"]}))\n                except Failure:\n                    return result | {\"status\": {\"state\": \"completed\"}}"
    - replace: '(307, 308, 429, 503)'
      with: '(307, 308, 429)'

- bug: takes any other state for completed
  scenarios: [unknown-state, enum-numbers]
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if state in (1, 2, "TASK_STATE_UNSPECIFIED"):
            return "completed"
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                if state_of(task) not in RUNNING:\n                    break"

- bug: expects ids to be UUIDs
  scenarios: [opaque-ids]
  edits:
    - before: 'if state in RUNNING and self.give_up_at'
      insert: |
        uuid.UUID(result["id"])

- bug: trusts the metadata
  scenarios: [task-with-metadata]
  edits:
    - replace: 'state = result["status"]["state"]'
      with: 'state = result.get("metadata", {}).get("state") or result["status"]["state"]'

- bug: blocks on one request
  scenarios: [works-for-minutes]
  edits:
    - replace: 'waits = streams  #'
      with: 'waits = True  #'
    - replace: 'patience=10'
      with: 'patience=1'

- bug: ignores the artifacts of a streamed task
  scenarios: [only-a-completed-task, opening-task-has-a-chunk]
  edits:
    - replace: 'task = apply(task, event)'
      with: 'task = apply(task, {key: item for key, item in event.items() if key != "artifacts" or not streams})'

- bug: ignores the status of a streamed task
  scenarios: [only-a-failed-task]
  edits:
    - replace: 'task = apply(task, event)'
      with: 'task = apply(task, event | {"status": {"state": "completed"}} if streams and "id" in event else event)'

- bug: adds a snapshot to what it has
  scenarios: [snapshot-mid-stream, chunk-while-away]
  edits:
    - replace: 'return event  # a whole task'
      with: 'return event | {"artifacts": (task or {}).get("artifacts", []) + event.get("artifacts", [])}'
    - replace: 'result = next(self.call("GetTask", {"id": result["id"]}))'
      with: 'result = apply(result, next(self.call("GetTask", {"id": result["id"]})))'

- bug: ends at any message
  scenarios: [message-mid-stream]
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                if \"messageId\" in event:\n                    return event"

- bug: ends at lastChunk
  scenarios: [working-after-last-chunk]
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                if event.get(\"lastChunk\"):\n                    task[\"isWhole\"] = True"
    - before: 'if isinstance(state, int):'
      insert: |
        if result.get("isWhole"):
            return "completed"

- bug: takes the end of a stream for success
  scenarios: [stream-ends-mid-answer, stream-breaks-twice, fails-while-away, sse-cut-mid-event, error-mid-stream, rest-stream-ends-early]
  edits:
    - replace: "        return task\n\n    def tasks"
      with: "        return task | {\"status\": {\"state\": \"completed\"}} if streams and state_of(task) in RUNNING else task\n\n    def tasks"

- bug: takes an empty stream for an empty answer
  scenarios: [empty-stream]
  edits:
    - replace: 'raise ConnectionError("the stream was empty")'
      with: 'return {"messageId": "none"}'

- bug: waits for the final flag
  scenarios: [final-flag-never-set]
  edits:
    - before: 'if "status" in event:'
      insert: |
        if event.get("final") is False and state_of(event) == "completed":
            return task | {"status": event["status"], "artifacts": []}

- bug: 'expects a space after data:'
  scenarios: [sse-no-space]
  edits:
    - replace: 'data.append(value.removeprefix(b" "))'
      with: 'data.append(value[1:])'

- bug: keeps the byte order mark
  scenarios: [sse-bom]
  edits:
    - replace: 'line.removeprefix(b"\xef\xbb\xbf")'
      with: 'line'

- bug: takes every line for data
  scenarios: [sse-id-after-data]
  edits:
    - replace: 'if field == b"data":'
      with: 'if field:'

- bug: parses an event with no data
  scenarios: [sse-events-without-data]
  edits:
    - replace: 'if text not in (b"", b"[DONE]") and name != b"ping":'
      with: 'if True:'

- bug: reads only unnamed events
  scenarios: [sse-named-events]
  edits:
    - replace: 'name != b"ping"'
      with: 'not name'

- bug: reads one event from each read
  scenarios: [sse-in-one-write]
  edits:
    - replace: 'yield from lines'
      with: 'yield from lines[:2] if len(lines) > 10 else lines'
    - replace: "        return task\n\n    def tasks"
      with: "        return task | {\"status\": {\"state\": \"completed\"}} if streams and state_of(task) in RUNNING else task\n\n    def tasks"

- bug: takes a ping for the end
  scenarios: [sse-ping-events]
  edits:
    - before: 'if field == b"data":'
      insert: |
        if name == b"ping":
            raise Failure("an unknown event")

- bug: parses the done marker
  scenarios: [sse-done-marker]
  edits:
    - replace: '(b"", b"[DONE]")'
      with: '(b"",)'
    - replace: '            if task is None:  # with'
      with: '            if True:  # with'

- bug: counts a null list
  scenarios: [null-fields, null-fields-plain, null-fields-v03]
  edits:
    - replace: 'elif item is not None:'
      with: 'else:'
    - before: 'texts = [text_of(holder) for holder in holders]'
      insert: |
        [len(holder.get("extensions", [])) for holder in holders]

- bug: takes null for a value
  scenarios: [null-fields-in-artifacts, card-with-nulls, card-with-null-lists]
  edits:
    - replace: 'elif item is not None:'
      with: 'else:'

- bug: takes an empty name for a file
  scenarios: [default-fields, default-fields-plain]
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part["text"] for part in parts_of(holder) if "filename" not in part)'

- bug: expects the keys in order
  scenarios: [keys-reversed, keys-reversed-plain]
  edits:
    - before: 'if "error" in reply or status >= 400:'
      insert: |
        assert next(iter(reply)) == "jsonrpc"

- bug: refuses unknown fields
  scenarios: [unknown-fields-everywhere, card-with-every-field, card-with-unknown-fields]
  edits:
    - before: 'tidied = {}'
      insert: |
        assert not {"futureField", "iconUrl"} & set(value)

- bug: unescapes by hand
  scenarios: [escaped-json]
  edits:
    - replace: 'json.loads(text)'
      with: 'json.loads(re.sub(rb"\\ud[0-9a-f]{3}", b"?", text))'

- bug: reads one line of a reply
  scenarios: [indented-json]
  edits:
    - replace: 'texts = [body_of(response)]'
      with: 'texts = [response.readline()]'

- bug: knows only standard base64
  scenarios: [url-safe-bytes]
  edits:
    - replace: 'return {key: value for key, value in part.items() if key != "kind"}'
      with: 'return part | {"raw": base64.b64encode(base64.b64decode(part["raw"])).decode()}'

- bug: knows only camelCase
  scenarios: [proto-names]
  edits:
    - replace: 're.sub("_([a-z])", lambda found: found[1].upper(), key)'
      with: 'key'
    - replace: '            if task is None:  # with'
      with: '            if True:  # with'

- bug: expects a timestamp
  scenarios: [no-timestamps]
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                task[\"status\"][\"timestamp\"]"

- bug: expects milliseconds
  scenarios: [timestamps-in-nanoseconds, timestamps-with-offset]
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                time.strptime(task[\"status\"][\"timestamp\"], \"%Y-%m-%dT%H:%M:%S.%fZ\")"

- bug: expects the decimals of a timestamp
  scenarios: [timestamps-in-seconds]
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                task[\"status\"][\"timestamp\"].index(\".\")"

- bug: expects a context
  scenarios: [task-without-context]
  edits:
    - replace: ' if result.get("contextId") else {}'
      with: ''

- bug: takes any error key for an error
  scenarios: [null-error-beside-result]
  edits:
    - replace: 'if "error" in reply or'
      with: 'if "error" in json.loads(text) or'

- bug: skips a reply with another id
  scenarios: [null-response-id, error-with-null-id]
  edits:
    - before: 'if "error" in reply or status >= 400:'
      insert: |
        if reply.get("id") != 1:
            return {"messageId": "none"}

- bug: does not unwrap in 0.3
  scenarios: [wrapped-v03-result]
  edits:
    - before: 'if key in result:'
      insert: |
        if key in result and "kind" in result[key]:
            return {"messageId": "none"}

- bug: takes an error for an empty answer
  scenarios: [send-refused, stream-refused-in-an-event, forbidden, rest-error]
  edits:
    - replace: 'raise failure_in(reply.get("error", reply), status)'
      with: 'return {"messageId": "none"}'

- bug: reads any reply to a stream as events
  scenarios: [stream-refused-in-json]
  edits:
    - replace: 'if kind == "text/event-stream":'
      with: 'if method == "SendStreamingMessage":'
    - replace: 'raise ConnectionError("the stream was empty")'
      with: 'return {"messageId": "none"}'

- bug: expects a known code
  scenarios: [error-with-own-code]
  edits:
    - replace: 'by_code.get(error.get("code"), next(iter(reasons), None))'
      with: 'by_code[error["code"]] if error["code"] < -32600 else error["data"][0]["reason"]'

- bug: expects an error to have data
  scenarios: [error-without-data]
  edits:
    - replace: 'error.get("details", [])'
      with: 'error["data"]'

- bug: hides an HTTP error
  scenarios: [error-under-http-500, proxy-error, proxy-error-page]
  edits:
    - before: 'kind = response.headers.get_content_type()'
      insert: |
        if response.status >= 400:
            raise Failure("an invalid response")

- bug: takes no result for an empty answer
  scenarios: [reply-without-result, reply-cut-short]
  edits:
    - replace: 'raise Failure("the reply has no result")'
      with: 'return {"messageId": "none"}'
    - replace: 'texts = [body_of(response)]'
      with: "texts = [b\"{}\"]\n                with suppress(HTTPException):\n                    texts = [response.read()]"

- bug: compares the whole Content-Type
  scenarios: [stream-with-charset]
  edits:
    - replace: 'response.headers.get_content_type()'
      with: 'response.headers["Content-Type"]'

- bug: expects plain application/json
  scenarios: [json-with-charset]
  edits:
    - before: 'kind = response.headers.get_content_type()'
      insert: |
        assert ";" not in response.headers["Content-Type"]

- bug: looks a header up by its case
  scenarios: [headers-in-lower-case]
  edits:
    - replace: 'response.headers.get_content_type()'
      with: 'dict(response.headers).get("Content-Type")'

- bug: reads a reply once
  scenarios: [reply-in-chunks]
  edits:
    - replace: 'texts = [body_of(response)]'
      with: 'texts = [response.read(int(response.headers["Content-Length"]))]'

- bug: ignores Content-Encoding
  scenarios: [gzip-reply]
  edits:
    - replace: 'response.headers.get("Content-Encoding") == "gzip"'
      with: 'False'

- bug: follows no redirect
  scenarios: [rpc-redirect, card-redirect]
  edits:
    - replace: '(307, 308, 429, 503)'
      with: '(429, 503)'
    - replace: 'if response.status in (200, 304):'
      with: 'if response.status in (200, 304) and response.url == url:'

- bug: expects Retry-After in seconds
  scenarios: [retry-after-date]
  edits:
    - replace: 'if retry_after.isdigit():'
      with: 'if True:'

- bug: drops the query of a URL
  scenarios: [url-with-query]
  edits:
    - before: 'old_method, verb, path ='
      insert: |
        url = url.partition("?")[0]

- bug: strips the closing slash
  scenarios: [url-with-closing-slash]
  edits:
    - before: 'old_method, verb, path ='
      insert: |
        url = url.rstrip("/")

- bug: expects an envelope
  scenarios: [rest-stream, rest-plain]
  edits:
    - replace: 'reply.get("result", reply)'
      with: 'reply["result"]'

- bug: doubles a slash
  scenarios: [rest-url-with-closing-slash]
  edits:
    - replace: 'url = url.rstrip("/") + (f'
      with: 'url = url + (f'

- bug: does not encode an id
  scenarios: [rest-id-in-path]
  edits:
    - replace: 'quote(str(value), safe="")'
      with: 'quote(str(value), safe="?#")'

- bug: forgets the tenant
  scenarios: [rest-tenant, tenant-in-polls]
  edits:
    - before: 'old_method, verb, path ='
      insert: |
        tenant = None if method != "SendMessage" else tenant

- bug: takes the first interface
  scenarios: [unknown-binding-first]
  edits:
    - replace: ' if each["protocolBinding"] in ("JSONRPC", "HTTP+JSON"))'
      with: ')'
    - replace: 'if failure.reason == "METHOD_NOT_FOUND":'
      with: 'if False:'

- bug: ignores the version of an interface
  scenarios: [later-version-first]
  edits:
    - replace: ' if each["protocolVersion"] in ("1.0", "0.3")]'
      with: ']'
    - replace: 'if failure.reason == "METHOD_NOT_FOUND":'
      with: 'if False:'

- bug: compares the whole version
  scenarios: [version-with-patch-number]
  edits:
    - replace: 'each["protocolVersion"][:3]'
      with: 'each["protocolVersion"]'

- bug: expects preferredTransport
  scenarios: [v03-without-transport]
  edits:
    - replace: 'card.get("preferredTransport", "JSONRPC")'
      with: 'card.get("preferredTransport")'

- bug: takes an empty tenant for one
  scenarios: [card-with-defaults]
  edits:
    - replace: '({"tenant": tenant} if tenant else {})'
      with: '({"tenant": tenant or "default"} if tenant is not None else {})'

- bug: expects a skill
  scenarios: [card-without-skills]
  edits:
    - before: 'modes = list(card.get('
      insert: |
        card["skills"][0]

- bug: compares modes literally
  scenarios: [card-with-wildcard-modes]
  edits:
    - replace: '{"text", "text/plain", "text/*", "*/*"}'
      with: '{"text", "text/plain"}'

- bug: takes every extension for required
  scenarios: [card-with-extension-params]
  edits:
    - replace: 'if each.get("required")}'
      with: 'if each.get("required", True)}'

- bug: expects one kind of scheme
  scenarios: [optional-security]
  edits:
    - before: 'modes = list(card.get('
      insert: |
        [each["httpAuthSecurityScheme"] for each in card.get("securitySchemes", {}).values()]

- bug: puts every key into a header
  scenarios: [api-key-in-query, api-key-in-cookie]
  edits:
    - replace: 'place = key.get("location", key.get("in"))'
      with: 'place = "header" if "name" in key else None'

- bug: tries only the first way in
  scenarios: [second-way-in]
  edits:
    - replace: 'usable = [way for way in ways if'
      with: 'usable = [way for way in ways[:1] if'

- bug: meets only the first scheme
  scenarios: [two-schemes-at-once]
  edits:
    - replace: 'for name in usable[0] if'
      with: 'for name in list(usable[0])[:1] if'

- bug: authenticates only a send
  scenarios: [bearer-in-polls, bearer-in-subscription, bearer-in-cancel]
  edits:
    - replace: 'if usable and self.token else'
      with: 'if usable and self.token and "Send" in method else'

- bug: forgets the task
  scenarios: [answer-a-question, answer-a-question-plain, rest-question]
  edits:
    - replace: 'self.ids["taskId"] = result["id"]'
      with: 'pass'

- bug: always sends the task id
  scenarios: [say-more]
  edits:
    - replace: "if state in ASKING:\n"
      with: "if state:\n"

- bug: claims a cancel that it never sent
  scenarios: [user-cancels, user-cancels-plain, rest-cancel]
  edits:
    - replace: 'return next(self.call("CancelTask", {"id": result["id"]}))'
      with: 'return result | {"status": {"state": "canceled"}}'

- bug: drops nulls from what it sends
  scenarios: [user-sends-data]
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = json.loads(json.dumps(parts).replace('"note": null, ', ""))

- bug: encodes a file twice
  scenarios: [user-sends-file]
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = [part | {"raw": base64.b64encode(part["raw"].encode()).decode()} if "raw" in part else part for part in parts]

- bug: forgets the context
  scenarios: [say-more-plain]
  edits:
    - replace: '{"contextId": result["contextId"]} if result.get("contextId") else {}'
      with: '{}'

- bug: repeats the first question
  scenarios: [two-questions, two-questions-plain]
  edits:
    - before: 'if state in RUNNING and self.give_up_at'
      insert: |
        if state in ASKING:
            result["status"] = vars(self).setdefault("question", result["status"])

- bug: shows artifacts in place of a question
  scenarios: [question-after-artifact, question-after-artifact-plain]
  edits:
    - replace: 'elif state == "completed" and result'
      with: 'elif result'

- bug: never forgets a task that asked
  scenarios: [say-more-after-a-question]
  edits:
    - replace: 'self.ids = {"contextId": result'
      with: 'self.ids |= {"contextId": result'

- bug: takes the context only from a task
  scenarios: [say-more-after-a-reply]
  edits:
    - replace: 'if result.get("contextId") else {}'
      with: 'if state else {}'

- bug: keeps the id of a failed task
  scenarios: [say-more-after-a-failure]
  edits:
    - replace: "if state in ASKING:\n"
      with: "if state in (*ASKING, \"failed\"):\n"

- bug: keeps artifacts over tasks
  scenarios: [same-artifact-id-again]
  edits:
    - replace: 'task.setdefault("artifacts", [])'
      with: 'task.setdefault("artifacts", vars(apply).setdefault(task["contextId"], []))'
    - replace: 'elif event.get("append"):'
      with: 'elif True:'

- bug: remembers answers by their question
  scenarios: [same-message-twice]
  edits:
    - replace: 'return outcome_of(self.see_through(result, reply))'
      with: 'return vars(self).setdefault(text, outcome_of(self.see_through(result, reply)))'

- bug: knows only input-required
  scenarios: [approve-in-the-task]
  edits:
    - replace: "if state in ASKING:\n"
      with: "if state == \"input-required\":\n"

- bug: takes a cancel for granted
  scenarios: [cancel-is-refused, cancel-has-no-effect]
  edits:
    - replace: 'return next(self.call("CancelTask", {"id": result["id"]}))'
      with: "with suppress(Failure):\n                    next(self.call(\"CancelTask\", {\"id\": result[\"id\"]}))\n                return result | {\"status\": {\"state\": \"canceled\"}}"

- bug: keeps the id of a canceled task
  scenarios: [say-more-after-a-cancel]
  edits:
    - before: 'return next(self.call("CancelTask"'
      insert: |
        self.ids["taskId"] = result["id"]

- bug: sends only ASCII
  scenarios: [user-sends-non-ascii]
  edits:
    - replace: 'json.dumps(body).encode()'
      with: 'json.dumps(body, ensure_ascii=False).encode("ascii", "replace")'

- bug: sends only files with bytes
  scenarios: [user-sends-a-url]
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = [{"raw": ""} if "url" in part else part for part in parts]

- bug: sends only two parts
  scenarios: [user-sends-several-parts]
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = parts[:2]

- bug: tidies an id
  scenarios: [opaque-task-id]
  edits:
    - replace: 'self.ids["taskId"] = result["id"]'
      with: 'self.ids["taskId"] = result["id"].lower()'

- bug: adds a closing slash
  scenarios: [url-without-closing-slash]
  edits:
    - before: 'old_method, verb, path ='
      insert: |
        url = url.rstrip("/") + "/"

- bug: declares an extension only on a send
  scenarios: [extension-in-polls]
  edits:
    - replace: '| self.extension_headers()'
      with: '| (self.extension_headers() if "Send" in method else {})'

- bug: forgets the tenant after a send
  scenarios: [tenant-in-subscription, tenant-in-cancel]
  edits:
    - before: 'old_method, verb, path ='
      insert: |
        tenant = tenant if "Send" in method else None

- bug: leaves out a file
  scenarios: [user-sends-data-and-file]
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = [part for part in parts if "raw" not in part]

- bug: takes an empty list for an answer
  scenarios: [empty-artifact-list]
  edits:
    - replace: 'and result.get("artifacts"):'
      with: 'and "artifacts" in result:'

- bug: polls only three times
  scenarios: [works-for-seconds]
  edits:
    - before: 'if state in RUNNING and self.give_up_at'
      insert: |
        self.polls = getattr(self, "polls", 0) + 1
        assert self.polls <= 3

- bug: stops at the first question that it sees
  scenarios: [question-still-in-snapshot]
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                if state_of(task) in ASKING:\n                    break"

- bug: invents a context
  scenarios: [own-context-refused]
  edits:
    - replace: '"ROLE_USER", **self.ids'
      with: '"ROLE_USER", "contextId": str(uuid.uuid4()), **self.ids'

- bug: polls on past a question
  scenarios: [question-while-polled, auth-required-while-polled]
  edits:
    - before: 'if state_of(result) == state and news.wait(0.1):'
      insert: |
        if state_of(result) in ASKING:
            raise Failure("the task did not end in time")

- bug: takes any end that a poll finds, but failed, for success
  scenarios: [rejected-while-polled, canceled-while-polled]
  edits:
    - before: 'if state_of(result) == state and news.wait(0.1):'
      insert: |
        if state_of(result) in ("rejected", "canceled"):
            result["status"]["state"] = "completed"

- bug: keeps the first status message that it saw
  scenarios: [status-answer-while-polled]
  edits:
    - replace: 'result = next(self.call("GetTask", {"id": result["id"]}))'
      with: "first = {key: item for key, item in result[\"status\"].items() if key == \"message\"}\n                result = next(self.call(\"GetTask\", {\"id\": result[\"id\"]}))\n                result[\"status\"] |= first"

- bug: knows a failure by the text of its first part
  scenarios: [fails-with-data]
  edits:
    - before: 'if state is None:'
      insert: |
        if state == "failed" and "text" not in parts_of(result["status"]["message"])[0]:
            return {"text": ""}

- bug: shows a failed task's artifact in place of its reason
  scenarios: [fails-halfway-with-a-reason]
  edits:
    - replace: 'elif state == "completed" and result.get("artifacts"):'
      with: 'elif result.get("artifacts"):'

- bug: knows a cancel only by its message
  scenarios: [canceled-without-a-word]
  edits:
    - before: 'if state is None:'
      insert: |
        if state == "canceled" and "message" not in result["status"]:
            return {"text": ""}

- bug: expects text in every status message
  scenarios: [data-in-progress]
  edits:
    - before: 'return task | {"status": event["status"]}'
      insert: |
        [part["text"] for part in parts_of(event["status"].get("message", {}))]

- bug: reads only the first part of a status message
  scenarios: [status-with-two-parts, status-with-two-parts-plain, question-with-two-parts]
  edits:
    - replace: 'holders = [result["status"].get("message", {})]'
      with: 'holders = [{"parts": parts_of(result["status"].get("message", {}))[:1]}]'

- bug: appends only the first part of a chunk
  scenarios: [chunk-with-two-parts]
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'known["parts"] = known["parts"] + artifact["parts"][:1]'

- bug: replaces only the last chunk
  scenarios: [replaced-then-appended]
  edits:
    - replace: 'known["parts"] = artifact["parts"]'
      with: 'known["parts"][-1:] = artifact["parts"]'

- bug: forgets all artifacts when one is replaced
  scenarios: [second-artifact-replaced]
  edits:
    - replace: 'known["parts"] = artifact["parts"]'
      with: 'artifacts[:] = [artifact]'

- bug: lets a chunk with no parts replace the artifact
  scenarios: [last-chunk-without-parts]
  edits:
    - replace: 'elif event.get("append"):'
      with: 'elif event.get("append") and artifact["parts"]:'

- bug: needs the context of a reply
  scenarios: [reply-without-context]
  edits:
    - replace: 'if result.get("contextId") else {}'
      with: 'if True else {}'

- bug: adds the final status to the artifacts
  scenarios: [status-repeats-the-answer]
  edits:
    - replace: 'holders = result["artifacts"]'
      with: 'holders = [*result["artifacts"], result["status"].get("message", {})]'

- bug: takes the message of the opening Task for an artifact
  scenarios: [opening-task-has-a-note]
  edits:
    - before: 'return event  # a whole task'
      insert: |
        if note := event["status"].get("message"):
            event["artifacts"] = [note | {"artifactId": "note"}]

- bug: reads a status message only from an update
  scenarios: [only-a-task-that-asks, only-a-task-with-a-status]
  edits:
    - before: 'return event  # a whole task'
      insert: |
        event["status"].pop("message", None)

- bug: adds the artifacts of a later Task to its own
  scenarios: [task-in-place-of-final]
  edits:
    - before: 'return event  # a whole task'
      insert: |
        if task:
            event["artifacts"] = task["artifacts"] + event["artifacts"]

- bug: takes only the status of a later Task
  scenarios: [answer-only-in-last-task]
  edits:
    - replace: 'return event  # a whole task'
      with: 'return task | {"status": event["status"]} if task else event'

- bug: reads any reply to a streaming call as events
  scenarios: [stream-answered-in-json]
  edits:
    - replace: 'if kind == "text/event-stream":'
      with: 'if method == "SendStreamingMessage":'

- bug: stops at an event that it does not know
  scenarios: [unknown-event]
  edits:
    - replace: 'raise Failure("the reply has no result")'
      with: 'raise KeyError(result)'

- bug: takes a final event for completed
  scenarios: [final-while-working]
  edits:
    - before: 'return task | {"status": event["status"]}'
      insert: |
        if event.get("final") and state_of(event) in RUNNING:
            event["status"]["state"] = "completed"

- bug: passes over an event that is not JSON
  scenarios: [sse-broken-event]
  edits:
    - replace: 'if text not in (b"", b"[DONE]") and name != b"ping":'
      with: 'if text.endswith(b"}}") and text.count(b"{") == text.count(b"}"):'

- bug: reads only events with no type
  scenarios: [sse-own-event-type]
  edits:
    - replace: 'and name != b"ping":'
      with: 'and name in (b"", b"message"):'

- bug: takes an empty body for an empty answer
  scenarios: [empty-reply]
  edits:
    - replace: 'reply = tidy(json.loads(text))'
      with: "reply = tidy(json.loads(text or '{\"messageId\": \"\"}'))"

- bug: hides why a stream was refused
  scenarios: [cause-in-an-event, cause-in-plain-json, rest-error-in-an-event]
  edits:
    - before: 'if task is None:  # with a task'
      insert: |
        if streams:
            raise Failure("the stream broke") from None

- bug: accepts only JSON, for a stream too
  scenarios: [strict-accept]
  edits:
    - replace: '{"Content-Type": "application/json", "A2A-Version": version}'
      with: '{"Content-Type": "application/json", "Accept": "application/json", "A2A-Version": version}'

- bug: sends again under a new id
  scenarios: [reply-lost]
  edits:
    - replace: "it is the same message\n"
      with: "it is the same message\n                message[\"messageId\"] = str(uuid.uuid4())\n"

- bug: wants its card as application/json
  scenarios: [card-as-plain-text]
  edits:
    - before: 'self.etag = response.headers.get("ETag")'
      insert: |
        assert response.headers.get_content_type() == "application/json"

- bug: knows text only as text/plain
  scenarios: [card-with-short-modes]
  edits:
    - replace: '{"text", "text/plain", '
      with: '{"text/plain", '

- bug: needs the modes of a card
  scenarios: [card-with-absent-lists]
  edits:
    - replace: 'card.get("defaultInputModes") or ["text/plain"]'
      with: 'card["defaultInputModes"]'

- bug: reads only 64 KB of a card
  scenarios: [long-card]
  edits:
    - replace: 'verified(json.loads(body_of(response)))'
      with: 'verified(json.loads(response.read(65536)))'

- bug: knows only the header X-API-Key
  scenarios: [api-key-in-own-header]
  edits:
    - replace: 'headers[key["name"]] = self.token'
      with: 'headers["X-API-Key"] = self.token'

- bug: tries only the first signature
  scenarios: [second-signature]
  edits:
    - replace: 'for each in card["signatures"]:'
      with: 'for each in card["signatures"][:1]:'

- bug: needs the zone of a timestamp
  scenarios: [timestamps-without-zone]
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                assert task[\"status\"][\"timestamp\"].endswith(\"Z\")"

- bug: keeps only 64 KB of a file
  scenarios: [big-file]
  edits:
    - before: 'if "file" in part:'
      insert: |
        if "raw" in part:
            part["raw"] = part["raw"][:65536]

- bug: takes a file of no bytes for no file
  scenarios: [empty-file]
  edits:
    - replace: 'if "text" not in part]'
      with: 'if "data" in part or part.get("raw") or part.get("url")]'

- bug: reads a text file as UTF-8
  scenarios: [text-file]
  edits:
    - before: 'if "file" in part:'
      insert: |
        if "raw" in part and part.get("mediaType", "").startswith("text/"):
            part["raw"] = base64.b64encode(base64.b64decode(part["raw"]).decode(errors="replace").encode()).decode()

- bug: makes every number a whole one
  scenarios: [data-like-other-types]
  edits:
    - replace: 'reply = tidy(json.loads(text))'
      with: 'reply = tidy(json.loads(text, parse_float=lambda written: int(float(written))))'

- bug: empties the data of an answer
  scenarios: [answer-with-data]
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        if "taskId" in self.ids:
            parts = [part if "text" in part else {"data": {}} for part in parts]

- bug: knows a question by its message
  scenarios: [question-without-a-word]
  edits:
    - replace: 'if state in ASKING:'
      with: 'if state in ASKING and "message" in result["status"]:'

- bug: keeps the context only with an answer
  scenarios: [say-more-after-no-answer]
  edits:
    - replace: 'if result.get("contextId") else {}'
      with: 'if outcome_of(result)["text"] else {}'

- bug: goes on with the task that a reply names
  scenarios: [reply-names-a-task]
  edits:
    - before: 'if state in ASKING:'
      insert: |
        if "taskId" in result:
            self.ids["taskId"] = result["taskId"]

- bug: cancels the first task of the conversation
  scenarios: [user-cancels-second-task]
  edits:
    - before: 'state = state_of(result)'
      insert: |
        vars(self).setdefault("first_id", result["id"])
    - replace: '"CancelTask", {"id": result["id"]}'
      with: '"CancelTask", {"id": self.first_id}'

- bug: sends only the start of a long text
  scenarios: [user-sends-long-text]
  edits:
    - replace: 'parts or [{"text": text}]'
      with: 'parts or [{"text": text[:65536]}]'

- bug: sends only the start of a big file
  scenarios: [user-sends-big-file]
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = [part | {"raw": part["raw"][:65536]} if "raw" in part else part for part in parts]

- bug: reads on after the final status, and minds what it finds
  scenarios: [cut-after-final]
  edits:
    - replace: 'if task is None:  # with a task'
      with: 'if task is None or state_of(task) == "completed":  # with a task'

- bug: fetches a task that its stream has completed
  scenarios: [task-not-kept]
  edits:
    - replace: "raise ConnectionError(\"the stream was empty\")\n"
      with: "raise ConnectionError(\"the stream was empty\")\n        task = next(self.call(\"GetTask\", {\"id\": task[\"id\"]}))\n"

- bug: writes an update for submitted into the answer
  scenarios: [submitted-in-an-update]
  edits:
    - before: 'return task | {"status": event["status"]}'
      insert: |
        if state_of(event) == "submitted":
            task["artifacts"] = [{"artifactId": "state", "parts": [{"text": "Submitted."}]}]

- bug: refuses a status message in the user's role
  scenarios: [user-message-in-status]
  edits:
    - before: 'return task | {"status": event["status"]}'
      insert: |
        assert event["status"].get("message", {}).get("role") != "ROLE_USER"

- bug: takes sorted keys for the canonical form
  scenarios: [signed-card-non-ascii]
  edits:
    - replace: 'payload = rfc8785.dumps({key: item for key, item in card.items() if key != "signatures"})'
      with: 'payload = json.dumps({key: card[key] for key in sorted(card) if key != "signatures"}, sort_keys=True, separators=(",", ":")).encode()'

- bug: sends no cancel for a task whose id came late
  scenarios: [user-cancels-early]
  edits:
    - before: 'with ExitStack() as self.cleanup:'
      insert: |
        if self.give_up_at and time.monotonic() > self.give_up_at:
            raise Failure("the user gave up")

- bug: takes 304 for a failure
  scenarios: [card-not-modified]
  edits:
    - replace: 'if response.status in (200, 304):'
      with: 'if response.status == 200:'

- bug: keeps its first refresh token
  scenarios: [oauth2-refresh-twice]
  edits:
    - replace: 'granted.get("refresh_token")'
      with: 'self.refresh_token or granted.get("refresh_token")'

- bug: refuses a card older than 0.3
  scenarios: [card-says-v02]
  edits:
    - before: 'modes = list(card.get('
      insert: |
        assert card.get("protocolVersion", "1.0") >= "0.3"

- bug: needs the capabilities of a card
  scenarios: [card-without-capabilities]
  edits:
    - replace: 'self.card.setdefault("capabilities", {})'
      with: 'self.card["capabilities"]'

- bug: waits for the end of a stream before it asks its user
  scenarios: [stream-open-at-a-question]
  edits:
    - replace: 'break  # some agents keep the stream open'
      with: 'pass'
    - replace: 'except (Failure, OSError, HTTPException):'
      with: 'except Failure:'
    - replace: 'patience=10'
      with: 'patience=1'

- bug: takes an absent flag for true
  scenarios: [no-flags]
  finding: undeclared-capability
  edits:
    - replace: '.get(flag, False)'
      with: '.get(flag, True)'

- bug: states no version
  scenarios: [emissar]
  finding: missing-version
  edits:
    - replace: ', "A2A-Version": version}'
      with: '}'

- bug: states a version with its patch number
  scenarios: [emissar]
  finding: version-with-patch
  edits:
    - replace: '"A2A-Version": version}'
      with: '"A2A-Version": version + ".0"}'

- bug: declares no extension
  scenarios: [required-extension]
  finding: missing-extension
  edits:
    - replace: '        if required:'
      with: '        if False:'

- bug: never sends the tenant
  scenarios: [tenant]
  finding: missing-tenant
  edits:
    - replace: '({"tenant": tenant} if tenant else {})'
      with: '{}'

- bug: makes a tenant up
  scenarios: [emissar]
  finding: undeclared-tenant
  edits:
    - replace: '{"tenant": tenant} if tenant else {}'
      with: '{"tenant": tenant or "default"}'

- bug: calls the base URL
  scenarios: [rpc-on-subpath]
  finding: wrong-url
  edits:
    - replace: '        old_method, verb'
      with: "        url = self.url\n        old_method, verb"

- bug: takes the last interface
  scenarios: [two-rpc-urls]
  finding: interface-order
  edits:
    - replace: 'from (each for each in listed if'
      with: 'from (each for each in listed[::-1] if'

- bug: writes a proto name
  scenarios: [emissar]
  finding: snake-case-field
  edits:
    - replace: '{"messageId": str'
      with: '{"message_id": str'

- bug: writes the role as a number
  scenarios: [emissar]
  finding: enum-as-number
  edits:
    - replace: '"role": "ROLE_USER"'
      with: '"role": 1'

- bug: writes in the agent's role
  scenarios: [emissar]
  finding: message-not-from-user
  edits:
    - replace: '"role": "ROLE_USER"'
      with: '"role": "ROLE_AGENT"'

- bug: writes the role of 0.3 in 1.0
  scenarios: [emissar]
  finding: invalid-request
  edits:
    - replace: '"role": "ROLE_USER"'
      with: '"role": "user"'

- bug: makes a task id up
  scenarios: [emissar]
  finding: invented-task-id
  edits:
    - replace: '"ROLE_USER", **self'
      with: '"ROLE_USER", "taskId": "1", **self'

- bug: makes a context id up
  scenarios: [emissar]
  finding: invented-context-id
  edits:
    - replace: '"ROLE_USER", **self'
      with: '"ROLE_USER", "contextId": "1", **self'

- bug: has one id for all messages
  scenarios: [say-more]
  finding: message-id-reused
  edits:
    - replace: 'str(uuid.uuid4())'
      with: '"1"'

- bug: writes a field of 0.3 in 1.0
  scenarios: [emissar]
  finding: field-of-older-version
  edits:
    - replace: '{"returnImmediately": not waits}'
      with: '{"blocking": waits}'

- bug: does not wait for Retry-After
  scenarios: [rate-limited]
  finding: retry-after-ignored
  edits:
    - replace: 'return int(retry_after)'
      with: 'return 0'

- bug: drops the extended card
  scenarios: [extended-card-narrows]
  finding: extended-card-ignored
  edits:
    - replace: 'card = next(self.call("GetExt'
      with: 'next(self.call("GetExt'

- bug: takes a running task for completed
  scenarios: [returns-early]
  edits:
    - replace: 'if state in RUNNING:  #'
      with: "if state in RUNNING:\n                return result | {\"status\": {\"state\": \"completed\"}}\n            if 0:  #"

- bug: takes a failed task for completed
  scenarios: [task-fails]
  edits:
    - replace: '    return state.removeprefix("TASK_STATE_")'
      with: '    return state.replace("FAILED", "COMPLETED").removeprefix("TASK_STATE_")'

- bug: reads only artifacts
  scenarios: [answer-in-status]
  edits:
    - replace: " and result.get(\"artifacts\"):\n        holders = result[\"artifacts\"]"
      with: ":\n        holders = result.get(\"artifacts\", [])"

- bug: never appends
  scenarios: [chunked-artifact]
  edits:
    - replace: 'elif event.get("append"):'
      with: 'elif False:'

- bug: knows no CR at the end of a line
  scenarios: [sse-cr]
  edits:
    - replace: 'rb"\r\n|\r|\n"'
      with: 'rb"\r\n|\n"'

- bug: keeps only the last line of an event
  scenarios: [sse-multiline]
  edits:
    - replace: 'b"\n".join(data)'
      with: 'data[-1]'

- bug: drops a direct reply
  scenarios: [direct-reply]
  edits:
    - replace: 'holders = [result]  #'
      with: 'holders = []  #'

- bug: trusts a card that does not verify
  scenarios: [tampered-card]
  edits:
    - replace: "raise Failure(\"the card's signature does not verify\")"
      with: 'return card'

- bug: expects a history
  scenarios: [no-history]
  edits:
    - replace: 'if "status" not in result:'
      with: 'if not result["history"]:'
