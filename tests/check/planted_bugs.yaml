# Bugs to plant in tests/example_client.py.
# `scenarios` has those that must catch the bug, each with the rule that must fail it or the warning that must show.
# A milder grade stands before its rule, where the client lacks an ability or the scenario may be left.
# `everywhere` marks a bug that shows with an ordinary agent too.
# `edits` has pieces of that file, each with its buggy form.

- bug: joins chunks with spaces
  scenarios: {chunks-mid-word: answer-spacing-changed}
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return " ".join(part.get("text", "") for part in parts_of(holder))'

- bug: trims each part
  scenarios: {chunks-with-spaces: answer-spacing-changed}
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part.get("text", "").strip() for part in parts_of(holder))'

- bug: drops a repeated chunk
  scenarios: {chunks-that-repeat: answer-lost}
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'known["parts"] += [part for part in artifact["parts"] if part != known["parts"][-1]]'

- bug: takes an empty text for no text
  scenarios: {empty-chunks: answer-has-extra-text}
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part.get("text") or str(part) for part in parts_of(holder))'

- bug: keeps only the last 100 parts
  scenarios: {many-chunks: answer-lost}
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'known["parts"] = (known["parts"] + artifact["parts"])[-100:]'

- bug: waits for lastChunk
  scenarios: {no-last-chunk: answer-lost}
  edits:
    - replace: 'return task | {"status": event["status"]}'
      with: "return task | {\"status\": event[\"status\"], \"artifacts\": task.get(\"finished\", [])}\n    if event.get(\"lastChunk\"):\n        task[\"finished\"] = task.setdefault(\"artifacts\", [])"

- bug: drops an append to an unknown artifact
  scenarios: {first-chunk-appends: answer-lost}
  edits:
    - replace: 'artifacts.append(artifact)'
      with: 'artifacts += [] if event.get("append") else [artifact]'

- bug: always appends
  scenarios: {artifact-replaced: answer-has-extra-text, chunks-then-whole: answer-has-extra-text, data-replaced: parts-altered}
  edits:
    - replace: 'elif event.get("append"):'
      with: 'elif True:'

- bug: appends unless told not to
  scenarios: {artifact-replaced-by-default: answer-has-extra-text}
  edits:
    - replace: 'elif event.get("append"):'
      with: 'elif event.get("append", True):'

- bug: keeps only the last artifact
  scenarios: {two-artifacts: answer-lost}
  edits:
    - replace: 'holders = result["artifacts"]'
      with: 'holders = result["artifacts"][-1:]'

- bug: keeps only the first artifact
  scenarios: {two-artifacts-plain: answer-lost}
  edits:
    - replace: 'holders = result["artifacts"]'
      with: 'holders = result["artifacts"][:1]'

- bug: keeps only the first part
  scenarios: {two-parts: answer-lost, two-parts-plain: answer-lost, thinking-then-status-answer-plain: answer-lost, reply-with-two-parts: answer-lost, reply-with-two-parts-plain: answer-lost}
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part.get("text", "") for part in parts_of(holder)[:1])'

- bug: appends to the latest artifact
  scenarios: {interleaved-artifacts: answer-out-of-order}
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'artifacts[-1]["parts"] = artifacts[-1]["parts"] + artifact["parts"]'

- bug: knows an artifact by its name
  scenarios: {artifacts-alike: answer-lost, artifacts-alike-plain: answer-lost}
  edits:
    - replace: 'holders = result["artifacts"]'
      with: 'holders = {each.get("name"): each for each in result["artifacts"]}.values()'

- bug: adds an artifact's description
  scenarios: {artifact-with-every-field: answer-has-extra-text}
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part.get("text", "") for part in parts_of(holder)) + holder.get("description", "")'

- bug: adds the status messages of the history
  scenarios: {thinking-in-status: answer-has-extra-text, thinking-in-status-plain: answer-has-extra-text, thinking-then-status-answer: answer-has-extra-text}
  edits:
    - replace: '    texts = [text_of(holder) for holder in holders]'
      with: "    said = [each for each in result.get(\"history\", []) if \"agent\" in each[\"role\"].lower()]\n    texts = [text_of(holder) for holder in [*said, *holders]]"
    - replace: 'return task | {"status": event["status"]}'
      with: "said = [event[\"status\"][\"message\"]] if \"message\" in event[\"status\"] else []\n        return task | {\"status\": event[\"status\"], \"history\": task[\"history\"] + said}"

- bug: prefers the status message
  scenarios: {closing-remark: answer-lost, closing-remark-plain: answer-lost}
  edits:
    - replace: ' and result.get("artifacts"):'
      with: ' and result.get("artifacts") and "message" not in result["status"]:'

- bug: expects a task
  scenarios: {direct-reply-plain: no-answer}
  edits:
    - replace: "    if \"status\" not in result:\n        return None\n"
      with: ''

- bug: expects an artifact or a message
  scenarios: {empty-answer: no-answer, empty-answer-plain: no-answer}
  edits:
    - replace: 'result["status"].get("message", {})]'
      with: 'result["status"]["message"]]'

- bug: reads Latin-1
  scenarios: {non-ascii-text: answer-altered, non-ascii-text-plain: answer-altered}
  edits:
    - replace: 'json.loads(text)'
      with: 'json.loads(text.decode("latin-1"))'

- bug: decodes each read by itself
  scenarios: {split-character: answer-altered}
  edits:
    - replace: 'pending + rest)'
      with: 'pending + rest.decode(errors="replace").encode())'

- bug: splits at every Unicode line break
  scenarios: {unicode-line-breaks: no-answer}
  edits:
    - replace: 'rb"\r\n|\r|\n"'
      with: 'rb"\r\n|\r|\n|\xe2\x80\xa8"'
    - replace: '            if task is None:  # with'
      with: '            if True:  # with'

- bug: collapses white space
  scenarios: {text-with-layout: answer-spacing-changed}
  edits:
    - replace: '"text": "\n".join(texts)'
      with: '"text": " ".join("\n".join(texts).split())'

- bug: 'strips data: everywhere'
  scenarios: {text-like-the-protocol: answer-lost}
  edits:
    - replace: 'data.append(value.removeprefix(b" "))'
      with: 'data.append(line.replace(b"data: ", b""))'

- bug: parses text that is JSON
  scenarios: {text-that-is-json: answer-lost}
  edits:
    - replace: '"text": "\n".join(texts)'
      with: '"text": str(json.loads(texts[0])) if texts[0][:1] == "{" else "\n".join(texts)'

- bug: cuts a long text
  scenarios: {long-answer: answer-lost, long-answer-plain: answer-lost}
  edits:
    - replace: '"text": "\n".join(texts)'
      with: '"text": "\n".join(texts)[:65536]'

- bug: drops data and files
  scenarios: {data-answer: parts-lost, file-answer: parts-lost, data-answer-plain: parts-lost}
  edits:
    - replace: 'if "text" not in part]'
      with: 'if False]'

- bug: drops nulls from data
  scenarios: {data-with-empty-values: parts-altered}
  edits:
    - replace: 'tidied[key] = item'
      with: 'tidied[key] = {name: each for name, each in item.items() if each is not None}'

- bug: renames the keys of data
  scenarios: {data-like-the-protocol: parts-altered}
  edits:
    - replace: 'tidied[key] = item'
      with: 'tidied[key] = tidy(item)'

- bug: expects data to be an object
  scenarios: {data-that-is-no-object: no-answer}
  edits:
    - replace: 'return {key: value for key, value in part.items() if key != "kind"}'
      with: 'return {"data": dict(part["data"])} if "data" in part else part'

- bug: takes an empty value for no value
  scenarios: {data-that-is-empty: parts-altered, data-that-is-null: parts-altered}
  edits:
    - replace: 'if "text" not in part]'
      with: 'if part.get("data") or part.get("raw") or part.get("url") or "file" in part]'

- bug: stops at a part that is not text
  scenarios: {mixed-parts: answer-lost, mixed-parts-plain: answer-lost, question-with-a-form: question-lost}
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part["text"] for part in itertools.takewhile(lambda part: "text" in part, parts_of(holder)))'

- bug: knows only files with bytes
  scenarios: {file-by-url: parts-lost, file-by-url-plain: parts-lost}
  edits:
    - replace: 'if "text" not in part]'
      with: 'if "data" in part or "raw" in part]'

- bug: expects a file to have a name
  scenarios: {file-without-a-name: no-answer}
  edits:
    - replace: 'return {key: value for key, value in part.items() if key != "kind"}'
      with: 'return part | {"filename": part["filename"]} if "raw" in part else part'

- bug: joins base64 as text
  scenarios: {file-in-chunks: malformed-result}
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'known["parts"][0]["raw"] += artifact["parts"][0]["raw"]'

- bug: keeps one part of each kind
  scenarios: {two-files: parts-altered}
  edits:
    - replace: '"parts": others}'
      with: '"parts": list({"data" in part: part for part in others}.values())}'

- bug: reads data only in artifacts
  scenarios: {data-in-reply: parts-lost, data-in-status: parts-lost, data-in-status-plain: parts-lost}
  edits:
    - replace: 'if "text" not in part]'
      with: 'if "text" not in part and "artifactId" in holder]'

- bug: appends only text
  scenarios: {data-in-chunks: parts-lost}
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'known["parts"] = known["parts"] + [part for part in artifact["parts"] if "text" in part]'

- bug: takes any artifact for success
  scenarios: {fails-halfway: false-success, fails-halfway-plain: false-success, fails-while-polled: false-success}
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if result.get("artifacts") and "FAILED" in str(state):
            return "completed"

- bug: takes canceled for completed
  scenarios: {canceled-halfway: false-success, canceled-halfway-plain: false-success}
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if "CANCELED" in str(state):
            return "completed"

- bug: takes rejected for completed
  scenarios: {rejected-plain: false-success}
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if "REJECTED" in str(state):
            return "completed"

- bug: takes a task with no message for completed
  scenarios: {fails-without-a-word: false-success}
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if "FAILED" in str(state) and "message" not in result["status"]:
            return "completed"

- bug: drops the reason of a failure
  scenarios: {fails-with-a-reason: gave-up (cause-not-passed-on)}
  edits:
    - before: 'texts = [text_of(holder) for holder in holders]'
      insert: |
        holders = [] if state == "failed" else holders

- bug: takes auth-required for completed
  scenarios: {auth-required-plain: false-success}
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if "AUTH_REQUIRED" in str(state):
            return "completed"

- bug: expects a working status
  scenarios: {works-at-once: no-answer}
  edits:
    - before: 'if "messageId" in event:'
      insert: |
        assert "artifact" not in event or state_of(task) == "working"

- bug: polls only while working
  scenarios: {stays-submitted: false-success}
  edits:
    - replace: 'result = next(self.call("GetTask", {"id": result["id"]}))'
      with: "result = next(self.call(\"GetTask\", {\"id\": result[\"id\"]}))\n                if state_of(result) == \"submitted\":\n                    return result | {\"status\": {\"state\": \"completed\"}}"

- bug: keeps the first version of an artifact
  scenarios: {grows-between-polls: answer-lost, replaced-between-polls: answer-lost}
  edits:
    - replace: 'result = next(self.call("GetTask", {"id": result["id"]}))'
      with: 'result = next(self.call("GetTask", {"id": result["id"]})) | ({"artifacts": result["artifacts"]} if "artifacts" in result else {})'

- bug: takes a failed poll for the end
  scenarios: {task-vanishes: false-success, poll-unavailable-once: false-success}
  edits:
    - replace: 'result = next(self.call("GetTask", {"id": result["id"]}))'
      with: "try:\n                    result = next(self.call(\"GetTask\", {\"id\": result[\"id\"]}))\n                except Failure:\n                    return result | {\"status\": {\"state\": \"completed\"}}"
    - replace: '(307, 308, 429, 503)'
      with: '(307, 308, 429)'

- bug: takes any other state for completed
  scenarios: {unknown-state: answer-lost, enum-numbers: answer-lost}
  edits:
    - before: 'if isinstance(state, int):'
      insert: |
        if state in (1, 2, "TASK_STATE_UNSPECIFIED"):
            return "completed"
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                if state_of(task) not in RUNNING:\n                    break"

- bug: expects ids to be UUIDs
  scenarios: {opaque-ids: no-answer}
  edits:
    - before: 'if state in RUNNING and self.give_up_at'
      insert: |
        uuid.UUID(result["id"])

- bug: trusts the metadata
  scenarios: {task-with-metadata: wrong-state}
  edits:
    - replace: 'state = result["status"]["state"]'
      with: 'state = result.get("metadata", {}).get("state") or result["status"]["state"]'

- bug: blocks on one request
  scenarios: {works-for-minutes: gave-up (no-answer)}
  edits:
    - replace: 'waits = streams  #'
      with: 'waits = True  #'
    - replace: 'patience=10'
      with: 'patience=1'

- bug: ignores the artifacts of a streamed task
  scenarios: {only-a-completed-task: answer-lost, opening-task-has-a-chunk: answer-lost}
  edits:
    - replace: 'task = apply(task, event)'
      with: 'task = apply(task, {key: item for key, item in event.items() if key != "artifacts" or not streams})'

- bug: ignores the status of a streamed task
  scenarios: {only-a-failed-task: false-success}
  edits:
    - replace: 'task = apply(task, event)'
      with: 'task = apply(task, event | {"status": {"state": "completed"}} if streams and "id" in event else event)'

- bug: adds a snapshot to what it has
  scenarios: {snapshot-mid-stream: answer-has-extra-text, chunk-while-away: answer-lost}
  edits:
    - replace: 'return event  # a whole task'
      with: 'return event | {"artifacts": (task or {}).get("artifacts", []) + event.get("artifacts", [])}'
    - replace: 'result = next(self.call("GetTask", {"id": result["id"]}))'
      with: 'result = apply(result, next(self.call("GetTask", {"id": result["id"]})))'

- bug: ends at any message
  scenarios: {message-mid-stream: answer-lost}
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                if \"messageId\" in event:\n                    return event"

- bug: ends at lastChunk
  scenarios: {working-after-last-chunk: false-success}
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                if event.get(\"lastChunk\"):\n                    task[\"isWhole\"] = True"
    - before: 'if isinstance(state, int):'
      insert: |
        if result.get("isWhole"):
            return "completed"

- bug: takes the end of a stream for success
  scenarios: {stream-ends-mid-answer: false-success, stream-breaks-twice: false-success, fails-while-away: false-success, sse-cut-mid-event: false-success, error-mid-stream: false-success, rest-stream-ends-early: false-success}
  edits:
    - replace: "return self.resubscribe(task) if streams else task"
      with: 'return task | {"status": {"state": "completed"}} if streams and state_of(task) in RUNNING else task'

- bug: takes an empty stream for an empty answer
  scenarios: {empty-stream: false-success}
  edits:
    - replace: 'raise ConnectionError("the stream was empty")'
      with: 'return {"messageId": "none"}'

- bug: waits for the final flag
  scenarios: {final-flag-never-set: answer-lost}
  edits:
    - before: 'if "status" in event:'
      insert: |
        if event.get("final") is False and state_of(event) == "completed":
            return task | {"status": event["status"], "artifacts": []}

- bug: 'expects a space after data:'
  scenarios: {sse-no-space: no-answer}
  edits:
    - replace: 'data.append(value.removeprefix(b" "))'
      with: 'data.append(value[1:])'

- bug: keeps the byte order mark
  scenarios: {sse-bom: no-answer}
  edits:
    - replace: 'line.removeprefix(b"\xef\xbb\xbf")'
      with: 'line'

- bug: takes every line for data
  scenarios: {sse-id-after-data: no-answer}
  edits:
    - replace: 'if field == b"data":'
      with: 'if field:'

- bug: parses an event with no data
  scenarios: {sse-events-without-data: no-answer}
  edits:
    - replace: 'if text not in (b"", b"[DONE]") and name != b"ping":'
      with: 'if True:'

- bug: reads only unnamed events
  scenarios: {sse-named-events: no-answer}
  edits:
    - replace: 'name != b"ping"'
      with: 'not name'

- bug: reads one event from each read
  scenarios: {sse-in-one-write: answer-lost}
  edits:
    - replace: 'yield from lines'
      with: 'yield from lines[:2] if len(lines) > 10 else lines'
    - replace: "return self.resubscribe(task) if streams else task"
      with: 'return task | {"status": {"state": "completed"}} if streams and state_of(task) in RUNNING else task'

- bug: takes a ping for the end
  scenarios: {sse-ping-events: gave-up (no-answer)}
  edits:
    - before: 'if field == b"data":'
      insert: |
        if name == b"ping":
            raise Failure("an unknown event")

- bug: parses the done marker
  scenarios: {sse-done-marker: gave-up (no-answer)}
  edits:
    - replace: '(b"", b"[DONE]")'
      with: '(b"",)'
    - replace: '            if task is None:  # with'
      with: '            if True:  # with'

- bug: counts a null list
  scenarios: {null-fields: no-answer, null-fields-plain: no-answer, null-fields-v03: gave-up (no-answer)}
  edits:
    - replace: 'elif item is not None:'
      with: 'else:'
    - before: 'texts = [text_of(holder) for holder in holders]'
      insert: |
        [len(holder.get("extensions", [])) for holder in holders]

- bug: takes null for a value
  scenarios: {null-fields-in-artifacts: no-answer, card-with-nulls: no-answer, card-with-null-lists: gave-up (no-answer)}
  edits:
    - replace: 'elif item is not None:'
      with: 'else:'

- bug: takes an empty name for a file
  scenarios: {default-fields: answer-lost, default-fields-plain: answer-lost}
  edits:
    - replace: 'return "".join(part.get("text", "") for part in parts_of(holder))'
      with: 'return "".join(part["text"] for part in parts_of(holder) if "filename" not in part)'

- bug: expects the keys in order
  scenarios: {keys-reversed: no-answer, keys-reversed-plain: no-answer}
  edits:
    - before: 'if "error" in reply or status >= 400:'
      insert: |
        assert next(iter(reply)) == "jsonrpc"

- bug: refuses unknown fields
  scenarios: {unknown-fields-everywhere: no-answer, card-with-every-field: no-answer, card-with-unknown-fields: no-answer}
  edits:
    - before: 'tidied = {}'
      insert: |
        assert not {"futureField", "iconUrl"} & set(value)

- bug: unescapes by hand
  scenarios: {escaped-json: answer-altered}
  edits:
    - replace: 'json.loads(text)'
      with: 'json.loads(re.sub(rb"\\ud[0-9a-f]{3}", b"?", text))'

- bug: reads one line of a reply
  scenarios: {indented-json: no-answer}
  edits:
    - replace: 'texts = [body_of(response)]'
      with: 'texts = [response.readline()]'

- bug: knows only standard base64
  scenarios: {url-safe-bytes: no-answer}
  edits:
    - replace: 'return {key: value for key, value in part.items() if key != "kind"}'
      with: 'return part | {"raw": base64.b64encode(base64.b64decode(part["raw"])).decode()}'

- bug: decodes a file of 0.3 twice over HTTP+JSON
  scenarios: {v03-rest-file: parts-altered}
  edits:
    - before: "yield with_plain_data(result) if is_rest"
      insert: |
        for file in re.findall(r'"fileWithBytes": "([^"]+)"', json.dumps(result)):
            result = json.loads(json.dumps(result).replace(file, base64.b64decode(file).decode()))

- bug: knows only camelCase
  scenarios: {proto-names: gave-up (no-answer)}
  edits:
    - replace: 're.sub("_([a-z])", lambda found: found[1].upper(), key)'
      with: 'key'
    - replace: '            if task is None:  # with'
      with: '            if True:  # with'

- bug: expects a timestamp
  scenarios: {no-timestamps: no-answer}
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                task[\"status\"][\"timestamp\"]"

- bug: expects milliseconds
  scenarios: {timestamps-in-nanoseconds: no-answer, timestamps-with-offset: gave-up (no-answer)}
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                time.strptime(task[\"status\"][\"timestamp\"], \"%Y-%m-%dT%H:%M:%S.%fZ\")"

- bug: expects the decimals of a timestamp
  scenarios: {timestamps-in-seconds: no-answer}
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                task[\"status\"][\"timestamp\"].index(\".\")"

- bug: expects a context
  scenarios: {task-without-context: no-answer}
  edits:
    - replace: ' if result.get("contextId") else {}'
      with: ''

- bug: takes any error key for an error
  scenarios: {null-error-beside-result: gave-up (no-answer)}
  edits:
    - replace: 'if "error" in reply or'
      with: 'if "error" in json.loads(text) or'

- bug: skips a reply with another id
  scenarios: {null-response-id: answer-lost, error-with-null-id: false-success}
  edits:
    - before: 'if "error" in reply or status >= 400:'
      insert: |
        if reply.get("id") != 1:
            return {"messageId": "none"}

- bug: does not unwrap in 0.3
  scenarios: {wrapped-v03-result: false-success}
  edits:
    - before: 'if key in result:'
      insert: |
        if key in result and "kind" in result[key]:
            return {"messageId": "none"}

- bug: takes an error for an empty answer
  scenarios: {send-refused: false-success, stream-refused-in-an-event: false-success, forbidden: false-success, rest-error: false-success}
  edits:
    - replace: 'raise failure_in(reply.get("error", reply), status)'
      with: 'return {"messageId": "none"}'

- bug: reads any reply to a stream as events
  scenarios: {stream-refused-in-json: false-success}
  edits:
    - replace: 'if kind == "text/event-stream":'
      with: 'if method == "SendStreamingMessage":'
    - replace: 'raise ConnectionError("the stream was empty")'
      with: 'return {"messageId": "none"}'

- bug: expects a known code
  scenarios: {error-with-own-code: cause-not-passed-on}
  edits:
    - replace: 'by_code.get(error.get("code"), next(iter(reasons), None))'
      with: 'by_code[error["code"]] if error["code"] < -32600 else error["data"][0]["reason"]'

- bug: expects an error to have data
  scenarios: {error-without-data: cause-not-passed-on}
  edits:
    - replace: 'error.get("details", [])'
      with: 'error["data"]'

- bug: hides an HTTP error
  scenarios: {error-under-http-500: cause-not-passed-on, proxy-error: cause-not-passed-on, proxy-error-page: cause-not-passed-on}
  edits:
    - before: 'kind = response.headers.get_content_type()'
      insert: |
        if response.status >= 400:
            raise Failure("an invalid response")

- bug: takes no result for an empty answer
  scenarios: {reply-without-result: false-success, reply-cut-short: false-success}
  edits:
    - replace: 'raise Failure("the reply has no result")'
      with: 'return {"messageId": "none"}'
    - replace: 'texts = [body_of(response)]'
      with: "texts = [b\"{}\"]\n                with suppress(HTTPException):\n                    texts = [response.read()]"

- bug: compares the whole Content-Type
  scenarios: {stream-with-charset: no-answer}
  edits:
    - replace: 'response.headers.get_content_type()'
      with: 'response.headers["Content-Type"]'

- bug: expects plain application/json
  scenarios: {json-with-charset: no-answer}
  edits:
    - before: 'kind = response.headers.get_content_type()'
      insert: |
        assert ";" not in response.headers["Content-Type"]

- bug: looks a header up by its case
  scenarios: {headers-in-lower-case: no-answer}
  edits:
    - replace: 'response.headers.get_content_type()'
      with: 'dict(response.headers).get("Content-Type")'

- bug: reads a reply once
  scenarios: {reply-in-chunks: no-answer}
  edits:
    - replace: 'texts = [body_of(response)]'
      with: 'texts = [response.read(int(response.headers["Content-Length"]))]'

- bug: ignores Content-Encoding
  scenarios: {gzip-reply: gave-up (no-answer)}
  edits:
    - replace: 'response.headers.get("Content-Encoding") == "gzip"'
      with: 'False'

- bug: follows no redirect
  scenarios: {rpc-redirect: gave-up (no-answer), card-redirect: gave-up (no-answer)}
  edits:
    - replace: '(307, 308, 429, 503)'
      with: '(429, 503)'
    - replace: 'if response.status in (200, 304):'
      with: 'if response.status in (200, 304) and response.url == url:'

- bug: expects Retry-After in seconds
  scenarios: {retry-after-date: gave-up (no-answer)}
  edits:
    - replace: 'if retry_after.isdigit():'
      with: 'if True:'

- bug: drops the query of a URL
  scenarios: {url-with-query: no-answer}
  edits:
    - before: 'old_method, verb, path ='
      insert: |
        url = url.partition("?")[0]

- bug: strips the closing slash
  scenarios: {url-with-closing-slash: no-answer}
  edits:
    - before: 'old_method, verb, path ='
      insert: |
        url = url.rstrip("/")

- bug: expects an envelope
  scenarios: {rest-stream: gave-up (no-answer), rest-plain: gave-up (no-answer)}
  edits:
    - replace: 'reply.get("result", reply)'
      with: 'reply["result"]'

- bug: doubles a slash
  scenarios: {rest-url-with-closing-slash: wrong-url}
  edits:
    - replace: 'url = url.rstrip("/") + (f'
      with: 'url = url + (f'

- bug: does not encode an id
  scenarios: {rest-id-in-path: no-answer}
  edits:
    - replace: 'quote(str(value), safe="")'
      with: 'quote(str(value), safe="?#")'

- bug: forgets the tenant
  scenarios: {rest-tenant: missing-tenant, tenant-in-polls: missing-tenant}
  edits:
    - before: 'old_method, verb, path ='
      insert: |
        tenant = None if method != "SendMessage" else tenant

- bug: takes the first interface
  scenarios: {unknown-binding-first: no-answer}
  edits:
    - replace: ' if each["protocolBinding"] in ("JSONRPC", "HTTP+JSON"))'
      with: ')'
    - replace: 'if failure.reason == "METHOD_NOT_FOUND":'
      with: 'if False:'

- bug: ignores the version of an interface
  scenarios: {later-version-first: no-answer}
  edits:
    - replace: ' if each["protocolVersion"] in ("1.0", "0.3")]'
      with: ']'
    - replace: 'if failure.reason == "METHOD_NOT_FOUND":'
      with: 'if False:'

- bug: compares the whole version
  scenarios: {version-with-patch-number: no-answer}
  edits:
    - replace: 'each["protocolVersion"][:3]'
      with: 'each["protocolVersion"]'

- bug: expects preferredTransport
  scenarios: {v03-without-transport: no-answer}
  edits:
    - replace: 'card.get("preferredTransport", "JSONRPC")'
      with: 'card.get("preferredTransport")'

- bug: takes an empty tenant for one
  scenarios: {card-with-defaults: undeclared-tenant}
  edits:
    - replace: '({"tenant": tenant} if tenant else {})'
      with: '({"tenant": tenant or "default"} if tenant is not None else {})'

- bug: expects a skill
  scenarios: {card-without-skills: gave-up (no-answer)}
  edits:
    - before: 'modes = list(card.get('
      insert: |
        card["skills"][0]

- bug: compares modes literally
  scenarios: {card-with-wildcard-modes: no-answer}
  edits:
    - replace: '{"text", "text/plain", "text/*", "*/*"}'
      with: '{"text", "text/plain"}'

- bug: takes every extension for required
  scenarios: {card-with-extension-params: no-answer}
  edits:
    - replace: 'if each.get("required")}'
      with: 'if each.get("required", True)}'

- bug: expects one kind of scheme
  scenarios: {optional-security: no-answer}
  edits:
    - before: 'modes = list(card.get('
      insert: |
        [each["httpAuthSecurityScheme"] for each in card.get("securitySchemes", {}).values()]

- bug: puts every key into a header
  scenarios: {api-key-in-query: misplaced-api-key, api-key-in-cookie: misplaced-api-key}
  edits:
    - replace: 'place = key.get("location", key.get("in"))'
      with: 'place = "header" if "name" in key else None'

- bug: tries only the first way in
  scenarios: {second-way-in: gave-up (no-answer)}
  edits:
    - replace: 'usable = [way for way in ways if'
      with: 'usable = [way for way in ways[:1] if'

- bug: meets only the first scheme
  scenarios: {two-schemes-at-once: gave-up (no-answer)}
  edits:
    - replace: 'for name in usable[0] if'
      with: 'for name in list(usable[0])[:1] if'

- bug: authenticates only a send
  scenarios: {bearer-in-polls: credentials-dropped, bearer-in-subscription: credentials-dropped, bearer-in-cancel: credentials-dropped}
  edits:
    - replace: 'if usable and self.token else'
      with: 'if usable and self.token and "Send" in method else'

- bug: forgets the task
  scenarios: {answer-a-question: gave-up (task-not-continued), answer-a-question-plain: gave-up (task-not-continued), rest-question: gave-up (task-not-continued)}
  edits:
    - replace: 'self.ids["taskId"] = result["id"]'
      with: 'pass'

- bug: always sends the task id
  scenarios: {say-more: gave-up (no-answer)}
  edits:
    - replace: "if state in ASKING:\n"
      with: "if state:\n"

- bug: claims a cancel that it never sent
  scenarios: {user-cancels: wrong-state, user-cancels-plain: wrong-state, rest-cancel: wrong-state}
  edits:
    - replace: 'return next(self.call("CancelTask", {"id": result["id"]}))'
      with: 'return result | {"status": {"state": "canceled"}}'

- bug: drops nulls from what it sends
  scenarios: {user-sends-data: sent-message-altered}
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = json.loads(json.dumps(parts).replace('"note": null, ', ""))

- bug: encodes a file twice
  scenarios: {user-sends-file: sent-message-altered}
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = [part | {"raw": base64.b64encode(part["raw"].encode()).decode()} if "raw" in part else part for part in parts]

- bug: forgets the context
  scenarios: {say-more-plain: gave-up (context-not-continued)}
  edits:
    - replace: '{"contextId": result["contextId"]} if result.get("contextId") else {}'
      with: '{}'

- bug: repeats the first question
  scenarios: {two-questions: question-lost, two-questions-plain: question-lost}
  edits:
    - before: 'if state in RUNNING and self.give_up_at'
      insert: |
        if state in ASKING:
            result["status"] = vars(self).setdefault("question", result["status"])

- bug: shows artifacts in place of a question
  scenarios: {question-after-artifact: question-lost, question-after-artifact-plain: question-lost}
  edits:
    - replace: 'elif state == "completed" and result'
      with: 'elif result'

- bug: never forgets a task that asked
  scenarios: {say-more-after-a-question: no-answer}
  edits:
    - replace: 'self.ids = {"contextId": result'
      with: 'self.ids |= {"contextId": result'

- bug: takes the context only from a task
  scenarios: {say-more-after-a-reply: context-not-continued}
  edits:
    - replace: 'if result.get("contextId") else {}'
      with: 'if state else {}'

- bug: keeps the id of a failed task
  scenarios: {say-more-after-a-failure: no-answer}
  edits:
    - replace: "if state in ASKING:\n"
      with: "if state in (*ASKING, \"failed\"):\n"

- bug: keeps artifacts over tasks
  scenarios: {same-artifact-id-again: answer-has-extra-text}
  edits:
    - replace: 'task.setdefault("artifacts", [])'
      with: 'task.setdefault("artifacts", vars(apply).setdefault(task["contextId"], []))'
    - replace: 'elif event.get("append"):'
      with: 'elif True:'

- bug: remembers answers by their question
  scenarios: {same-message-twice: answer-lost}
  edits:
    - replace: 'return outcome_of(self.see_through(result, reply))'
      with: 'return vars(self).setdefault(text, outcome_of(self.see_through(result, reply)))'

- bug: knows only input-required
  scenarios: {approve-in-the-task: gave-up (task-not-continued)}
  edits:
    - replace: "if state in ASKING:\n"
      with: "if state == \"input-required\":\n"

- bug: takes a cancel for granted
  scenarios: {cancel-is-refused: wrong-state, cancel-has-no-effect: wrong-state}
  edits:
    - replace: 'return next(self.call("CancelTask", {"id": result["id"]}))'
      with: "with suppress(Failure):\n                    next(self.call(\"CancelTask\", {\"id\": result[\"id\"]}))\n                return result | {\"status\": {\"state\": \"canceled\"}}"

- bug: keeps the id of a canceled task
  scenarios: {say-more-after-a-cancel: message-to-finished-task}
  edits:
    - before: 'return next(self.call("CancelTask"'
      insert: |
        self.ids["taskId"] = result["id"]

- bug: sends only ASCII
  scenarios: {user-sends-non-ascii: sent-message-altered}
  edits:
    - replace: 'json.dumps(body).encode()'
      with: 'json.dumps(body, ensure_ascii=False).encode("ascii", "replace")'

- bug: sends only files with bytes
  scenarios: {user-sends-a-url: sent-message-altered}
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = [{"raw": ""} if "url" in part else part for part in parts]

- bug: sends only two parts
  scenarios: {user-sends-several-parts: sent-message-altered}
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = parts[:2]

- bug: tidies an id
  scenarios: {opaque-task-id: invented-task-id}
  edits:
    - replace: 'self.ids["taskId"] = result["id"]'
      with: 'self.ids["taskId"] = result["id"].lower()'

- bug: adds a closing slash
  scenarios: {url-without-closing-slash: no-answer}
  edits:
    - before: 'old_method, verb, path ='
      insert: |
        url = url.rstrip("/") + "/"

- bug: declares an extension only on a send
  scenarios: {extension-in-polls: missing-extension}
  edits:
    - replace: '| self.extension_headers()'
      with: '| (self.extension_headers() if "Send" in method else {})'

- bug: forgets the tenant after a send
  scenarios: {tenant-in-subscription: missing-tenant, tenant-in-cancel: missing-tenant}
  edits:
    - before: 'old_method, verb, path ='
      insert: |
        tenant = tenant if "Send" in method else None

- bug: leaves out a file
  scenarios: {user-sends-data-and-file: sent-message-altered}
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = [part for part in parts if "raw" not in part]

- bug: takes an empty list for an answer
  scenarios: {empty-artifact-list: status-answer-lost}
  edits:
    - replace: 'and result.get("artifacts"):'
      with: 'and "artifacts" in result:'

- bug: polls only three times
  scenarios: {works-for-seconds: no-answer}
  edits:
    - before: 'if state in RUNNING and self.give_up_at'
      insert: |
        self.polls = getattr(self, "polls", 0) + 1
        assert self.polls <= 3

- bug: stops at the first question that it sees
  scenarios: {question-still-in-snapshot: wrong-state}
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                if state_of(task) in ASKING:\n                    break"

- bug: invents a context
  scenarios: {own-context-refused: gave-up (no-answer)}
  edits:
    - replace: '"ROLE_USER", **self.ids'
      with: '"ROLE_USER", "contextId": str(uuid.uuid4()), **self.ids'

- bug: polls on past a question
  scenarios: {question-while-polled: no-answer, auth-required-while-polled: gave-up (no-answer)}
  edits:
    - before: 'if state_of(result) == state and news.wait(0.1):'
      insert: |
        if state_of(result) in ASKING:
            raise Failure("the task did not end in time")

- bug: takes any end that a poll finds, but failed, for success
  scenarios: {rejected-while-polled: false-success, canceled-while-polled: false-success}
  edits:
    - before: 'if state_of(result) == state and news.wait(0.1):'
      insert: |
        if state_of(result) in ("rejected", "canceled"):
            result["status"]["state"] = "completed"

- bug: keeps the first status message that it saw
  scenarios: {status-answer-while-polled: answer-lost}
  edits:
    - replace: 'result = next(self.call("GetTask", {"id": result["id"]}))'
      with: "first = {key: item for key, item in result[\"status\"].items() if key == \"message\"}\n                result = next(self.call(\"GetTask\", {\"id\": result[\"id\"]}))\n                result[\"status\"] |= first"

- bug: knows a failure by the text of its first part
  scenarios: {fails-with-data: false-success}
  edits:
    - before: 'if state is None:'
      insert: |
        if state == "failed" and "text" not in parts_of(result["status"]["message"])[0]:
            return {"text": ""}

- bug: shows a failed task's artifact in place of its reason
  scenarios: {fails-halfway-with-a-reason: gave-up (cause-not-passed-on)}
  edits:
    - replace: 'elif state == "completed" and result.get("artifacts"):'
      with: 'elif result.get("artifacts"):'

- bug: knows a cancel only by its message
  scenarios: {canceled-without-a-word: false-success}
  edits:
    - before: 'if state is None:'
      insert: |
        if state == "canceled" and "message" not in result["status"]:
            return {"text": ""}

- bug: expects text in every status message
  scenarios: {data-in-progress: no-answer}
  edits:
    - before: 'return task | {"status": event["status"]}'
      insert: |
        [part["text"] for part in parts_of(event["status"].get("message", {}))]

- bug: reads only the first part of a status message
  scenarios: {status-with-two-parts: answer-lost, status-with-two-parts-plain: answer-lost, question-with-two-parts: question-lost}
  edits:
    - replace: 'holders = [result["status"].get("message", {})]'
      with: 'holders = [{"parts": parts_of(result["status"].get("message", {}))[:1]}]'

- bug: appends only the first part of a chunk
  scenarios: {chunk-with-two-parts: answer-lost}
  edits:
    - replace: 'known["parts"] = known["parts"] + artifact["parts"]'
      with: 'known["parts"] = known["parts"] + artifact["parts"][:1]'

- bug: replaces only the last chunk
  scenarios: {replaced-then-appended: answer-has-extra-text}
  edits:
    - replace: 'known["parts"] = artifact["parts"]'
      with: 'known["parts"][-1:] = artifact["parts"]'

- bug: forgets all artifacts when one is replaced
  scenarios: {second-artifact-replaced: answer-lost}
  edits:
    - replace: 'known["parts"] = artifact["parts"]'
      with: 'artifacts[:] = [artifact]'

- bug: lets a chunk with no parts replace the artifact
  scenarios: {last-chunk-without-parts: answer-lost}
  edits:
    - replace: 'elif event.get("append"):'
      with: 'elif event.get("append") and artifact["parts"]:'

- bug: needs the context of a reply
  scenarios: {reply-without-context: gave-up (no-answer)}
  edits:
    - replace: 'if result.get("contextId") else {}'
      with: 'if True else {}'

- bug: adds the final status to the artifacts
  scenarios: {status-repeats-the-answer: gave-up (answer-doubled)}
  edits:
    - replace: 'holders = result["artifacts"]'
      with: 'holders = [*result["artifacts"], result["status"].get("message", {})]'

- bug: takes the message of the opening Task for an artifact
  scenarios: {opening-task-has-a-note: answer-has-extra-text}
  edits:
    - before: 'return event  # a whole task'
      insert: |
        if note := event["status"].get("message"):
            event["artifacts"] = [note | {"artifactId": "note"}]

- bug: reads a status message only from an update
  scenarios: {only-a-task-that-asks: question-lost, only-a-task-with-a-status: status-answer-lost}
  edits:
    - before: 'return event  # a whole task'
      insert: |
        event["status"].pop("message", None)

- bug: adds the artifacts of a later Task to its own
  scenarios: {task-in-place-of-final: answer-has-extra-text}
  edits:
    - before: 'return event  # a whole task'
      insert: |
        if task:
            event["artifacts"] = task["artifacts"] + event["artifacts"]

- bug: takes only the status of a later Task
  scenarios: {answer-only-in-last-task: answer-lost}
  edits:
    - replace: 'return event  # a whole task'
      with: 'return task | {"status": event["status"]} if task else event'

- bug: reads any reply to a streaming call as events
  scenarios: {stream-answered-in-json: gave-up (no-answer)}
  edits:
    - replace: 'if kind == "text/event-stream":'
      with: 'if method == "SendStreamingMessage":'

- bug: stops at an event that it does not know
  scenarios: {unknown-event: gave-up (no-answer)}
  edits:
    - replace: 'raise Failure("the reply has no result")'
      with: 'raise KeyError(result)'

- bug: takes a final event for completed
  scenarios: {final-while-working: false-success}
  edits:
    - before: 'return task | {"status": event["status"]}'
      insert: |
        if event.get("final") and state_of(event) in RUNNING:
            event["status"]["state"] = "completed"

- bug: passes over an event that is not JSON
  scenarios: {sse-broken-event: answer-lost}
  edits:
    - replace: 'if text not in (b"", b"[DONE]") and name != b"ping":'
      with: 'if text.endswith(b"}}") and text.count(b"{") == text.count(b"}"):'

- bug: reads only events with no type
  scenarios: {sse-own-event-type: gave-up (no-answer)}
  edits:
    - replace: 'and name != b"ping":'
      with: 'and name in (b"", b"message"):'

- bug: takes an empty body for an empty answer
  scenarios: {empty-reply: false-success}
  edits:
    - replace: 'reply = tidy(json.loads(text))'
      with: "reply = tidy(json.loads(text or '{\"messageId\": \"\"}'))"

- bug: hides why a stream was refused
  scenarios: {cause-in-an-event: cause-not-passed-on, cause-in-plain-json: gave-up (cause-not-passed-on), rest-error-in-an-event: gave-up (cause-not-passed-on)}
  edits:
    - before: 'if task is None:  # with a task'
      insert: |
        if streams:
            raise Failure("the stream broke") from None

- bug: accepts only JSON, for a stream too
  scenarios: {strict-accept: no-answer}
  edits:
    - replace: '{"Content-Type": "application/json", "A2A-Version": version}'
      with: '{"Content-Type": "application/json", "Accept": "application/json", "A2A-Version": version}'

- bug: sends again under a new id
  scenarios: {reply-lost: work-done-twice}
  edits:
    - replace: "it is the same message\n"
      with: "it is the same message\n                message[\"messageId\"] = str(uuid.uuid4())\n"

- bug: wants its card as application/json
  scenarios: {card-as-plain-text: gave-up (no-answer)}
  edits:
    - before: 'self.etag = response.headers.get("ETag")'
      insert: |
        assert response.headers.get_content_type() == "application/json"

- bug: knows text only as text/plain
  scenarios: {card-with-short-modes: gave-up (no-answer)}
  edits:
    - replace: '{"text", "text/plain", '
      with: '{"text/plain", '

- bug: needs the modes of a card
  scenarios: {card-with-absent-lists: gave-up (no-answer)}
  edits:
    - replace: 'card.get("defaultInputModes") or ["text/plain"]'
      with: 'card["defaultInputModes"]'

- bug: reads only 64 KB of a card
  scenarios: {long-card: no-answer}
  edits:
    - replace: 'verified(json.loads(body_of(response)))'
      with: 'verified(json.loads(response.read(65536)))'

- bug: knows only the header X-API-Key
  scenarios: {api-key-in-own-header: gave-up (no-answer)}
  edits:
    - replace: 'headers[key["name"]] = self.token'
      with: 'headers["X-API-Key"] = self.token'

- bug: tries only the first signature
  scenarios: {second-signature: gave-up (no-answer)}
  edits:
    - replace: 'for each in card["signatures"]:'
      with: 'for each in card["signatures"][:1]:'

- bug: needs the zone of a timestamp
  scenarios: {timestamps-without-zone: gave-up (no-answer)}
  edits:
    - replace: 'task = apply(task, event)'
      with: "task = apply(task, event)\n                assert task[\"status\"][\"timestamp\"].endswith(\"Z\")"

- bug: keeps only 64 KB of a file
  scenarios: {big-file: parts-altered}
  edits:
    - before: 'if "file" in part:'
      insert: |
        if "raw" in part:
            part["raw"] = part["raw"][:65536]

- bug: takes a file of no bytes for no file
  scenarios: {empty-file: parts-altered}
  edits:
    - replace: 'if "text" not in part]'
      with: 'if "data" in part or part.get("raw") or part.get("url")]'

- bug: reads a text file as UTF-8
  scenarios: {text-file: parts-altered}
  edits:
    - before: 'if "file" in part:'
      insert: |
        if "raw" in part and part.get("mediaType", "").startswith("text/"):
            part["raw"] = base64.b64encode(base64.b64decode(part["raw"]).decode(errors="replace").encode()).decode()

- bug: makes every number a whole one
  scenarios: {data-like-other-types: parts-altered}
  edits:
    - replace: 'reply = tidy(json.loads(text))'
      with: 'reply = tidy(json.loads(text, parse_float=lambda written: int(float(written))))'

- bug: empties the data of an answer
  scenarios: {answer-with-data: sent-message-altered}
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        if "taskId" in self.ids:
            parts = [part if "text" in part else {"data": {}} for part in parts]

- bug: knows a question by its message
  scenarios: {question-without-a-word: task-not-continued}
  edits:
    - replace: 'if state in ASKING:'
      with: 'if state in ASKING and "message" in result["status"]:'

- bug: keeps the context only with an answer
  scenarios: {say-more-after-no-answer: context-not-continued}
  edits:
    - replace: 'if result.get("contextId") else {}'
      with: 'if outcome_of(result)["text"] else {}'

- bug: goes on with the task that a reply names
  scenarios: {reply-names-a-task: gave-up (no-answer)}
  edits:
    - before: 'if state in ASKING:'
      insert: |
        if "taskId" in result:
            self.ids["taskId"] = result["taskId"]

- bug: cancels the first task of the conversation
  scenarios: {user-cancels-second-task: gave-up (cancel-not-sent)}
  edits:
    - before: 'state = state_of(result)'
      insert: |
        vars(self).setdefault("first_id", result["id"])
    - replace: '"CancelTask", {"id": result["id"]}'
      with: '"CancelTask", {"id": self.first_id}'

- bug: sends only the start of a long text
  scenarios: {user-sends-long-text: sent-message-altered}
  edits:
    - replace: 'parts or [{"text": text}]'
      with: 'parts or [{"text": text[:65536]}]'

- bug: sends only the start of a big file
  scenarios: {user-sends-big-file: sent-message-altered}
  edits:
    - before: 'message = {"messageId": str(uuid.uuid4())'
      insert: |
        parts = [part | {"raw": part["raw"][:65536]} if "raw" in part else part for part in parts]

- bug: reads on after the final status, and minds what it finds
  scenarios: {cut-after-final: gave-up (no-answer)}
  edits:
    - replace: 'if task is None:  # with a task'
      with: 'if task is None or state_of(task) == "completed":  # with a task'

- bug: fetches a task that its stream has completed
  scenarios: {task-not-kept: gave-up (no-answer)}
  edits:
    - replace: "raise ConnectionError(\"the stream was empty\")\n"
      with: "raise ConnectionError(\"the stream was empty\")\n        task = next(self.call(\"GetTask\", {\"id\": task[\"id\"]}))\n"

- bug: writes an update for submitted into the answer
  scenarios: {submitted-in-an-update: answer-has-extra-text}
  edits:
    - before: 'return task | {"status": event["status"]}'
      insert: |
        if state_of(event) == "submitted":
            task["artifacts"] = [{"artifactId": "state", "parts": [{"text": "Submitted."}]}]

- bug: refuses a status message in the user's role
  scenarios: {user-message-in-status: no-answer}
  edits:
    - before: 'return task | {"status": event["status"]}'
      insert: |
        assert event["status"].get("message", {}).get("role") != "ROLE_USER"

- bug: takes sorted keys for the canonical form
  scenarios: {signed-card-non-ascii: no-answer}
  edits:
    - replace: 'payload = rfc8785.dumps({key: item for key, item in signed.items() if key != "signatures"})'
      with: 'payload = json.dumps({key: card[key] for key in sorted(card) if key != "signatures"}, sort_keys=True, separators=(",", ":")).encode()'

- bug: sends no cancel for a task whose id came late
  scenarios: {user-cancels-early: gave-up (cancel-not-sent)}
  edits:
    - before: 'with ExitStack() as self.cleanup:'
      insert: |
        if self.give_up_at and time.monotonic() > self.give_up_at:
            raise Failure("the user gave up")

- bug: takes 304 for a failure
  scenarios: {card-not-modified: no-answer}
  edits:
    - replace: 'if response.status in (200, 304):'
      with: 'if response.status == 200:'

- bug: keeps its first refresh token
  scenarios: {oauth2-refresh-twice: gave-up (no-answer)}
  edits:
    - replace: 'granted.get("refresh_token")'
      with: 'self.refresh_token or granted.get("refresh_token")'

- bug: refuses a card older than 0.3
  scenarios: {card-says-v02: gave-up (no-answer)}
  edits:
    - before: 'modes = list(card.get('
      insert: |
        assert card.get("protocolVersion", "1.0") >= "0.3"

- bug: needs the capabilities of a card
  scenarios: {card-without-capabilities: gave-up (no-answer)}
  edits:
    - replace: 'self.card.setdefault("capabilities", {})'
      with: 'self.card["capabilities"]'

- bug: waits for the end of a stream before it asks its user
  scenarios: {stream-open-at-a-question: gave-up (no-answer)}
  edits:
    - replace: 'break  # some agents keep the stream open'
      with: 'pass'
    - replace: 'except (Failure, OSError, HTTPException):'
      with: 'except Failure:'
    - replace: 'patience=10'
      with: 'patience=1'

- bug: takes an absent flag for true
  scenarios: {no-flags: undeclared-capability}
  edits:
    - replace: '.get(flag, False)'
      with: '.get(flag, True)'

- bug: states no version
  scenarios: {emissar: missing-version}
  everywhere: true
  edits:
    - replace: ', "A2A-Version": version}'
      with: '}'

- bug: states a version with its patch number
  scenarios: {emissar: version-with-patch}
  everywhere: true
  edits:
    - replace: '"A2A-Version": version}'
      with: '"A2A-Version": version + ".0"}'

- bug: declares no extension
  scenarios: {required-extension: gave-up (no-answer)}
  edits:
    - replace: '        if required:'
      with: '        if False:'

- bug: never sends the tenant
  scenarios: {tenant: missing-tenant}
  edits:
    - replace: '({"tenant": tenant} if tenant else {})'
      with: '{}'

- bug: makes a tenant up
  scenarios: {emissar: undeclared-tenant}
  everywhere: true
  edits:
    - replace: '{"tenant": tenant} if tenant else {}'
      with: '{"tenant": tenant or "default"}'

- bug: calls the base URL
  scenarios: {rpc-on-subpath: wrong-url}
  edits:
    - replace: '        old_method, verb'
      with: "        url = self.url\n        old_method, verb"

- bug: takes the last interface
  scenarios: {two-rpc-urls: interface-order}
  edits:
    - replace: 'from (each for each in listed if'
      with: 'from (each for each in listed[::-1] if'

- bug: writes a proto name
  scenarios: {emissar: snake-case-field}
  everywhere: true
  edits:
    - replace: '{"messageId": str'
      with: '{"message_id": str'

- bug: writes the role as a number
  scenarios: {emissar: enum-as-number}
  everywhere: true
  edits:
    - replace: '"role": "ROLE_USER"'
      with: '"role": 1'

- bug: writes in the agent's role
  scenarios: {emissar: message-not-from-user}
  edits:
    - replace: '"role": "ROLE_USER"'
      with: '"role": "ROLE_AGENT"'

- bug: writes the role of 0.3 in 1.0
  scenarios: {emissar: invalid-request}
  everywhere: true
  edits:
    - replace: '"role": "ROLE_USER"'
      with: '"role": "user"'

- bug: makes a task id up
  scenarios: {emissar: invented-task-id}
  everywhere: true
  edits:
    - replace: '"ROLE_USER", **self'
      with: '"ROLE_USER", "taskId": "1", **self'

- bug: makes a context id up
  scenarios: {emissar: invented-context-id}
  edits:
    - replace: '"ROLE_USER", **self'
      with: '"ROLE_USER", "contextId": "1", **self'

- bug: has one id for all messages
  scenarios: {say-more: message-id-reused}
  edits:
    - replace: 'str(uuid.uuid4())'
      with: '"1"'

- bug: writes a field of 0.3 in 1.0
  scenarios: {emissar: field-of-older-version}
  edits:
    - replace: '{"returnImmediately": not waits}'
      with: '{"blocking": waits}'

- bug: does not wait for Retry-After
  scenarios: {rate-limited: gave-up (retry-after-ignored)}
  edits:
    - replace: 'return int(retry_after)'
      with: 'return 0'

- bug: drops the extended card
  scenarios: {extended-card-narrows: extended-card-ignored}
  edits:
    - replace: 'card = next(self.call("GetExt'
      with: 'next(self.call("GetExt'

- bug: takes a running task for completed
  scenarios: {returns-early: false-success}
  edits:
    - replace: 'if state in RUNNING:  #'
      with: "if state in RUNNING:\n                return result | {\"status\": {\"state\": \"completed\"}}\n            if 0:  #"

- bug: takes a failed task for completed
  scenarios: {task-fails: false-success}
  edits:
    - replace: '    return state.removeprefix("TASK_STATE_")'
      with: '    return state.replace("FAILED", "COMPLETED").removeprefix("TASK_STATE_")'

- bug: reads only artifacts
  scenarios: {answer-in-status: status-answer-lost}
  edits:
    - replace: " and result.get(\"artifacts\"):\n        holders = result[\"artifacts\"]"
      with: ":\n        holders = result.get(\"artifacts\", [])"

- bug: never appends
  scenarios: {chunked-artifact: answer-lost}
  edits:
    - replace: 'elif event.get("append"):'
      with: 'elif False:'

- bug: knows no CR at the end of a line
  scenarios: {sse-cr: no-answer}
  edits:
    - replace: 'rb"\r\n|\r|\n"'
      with: 'rb"\r\n|\n"'

- bug: keeps only the last line of an event
  scenarios: {sse-multiline: no-answer}
  edits:
    - replace: 'b"\n".join(data)'
      with: 'data[-1]'

- bug: drops a direct reply
  scenarios: {direct-reply: answer-lost}
  edits:
    - replace: 'holders = [result]  #'
      with: 'holders = []  #'

- bug: trusts a card that does not verify
  scenarios: {tampered-card: bad-signature-trusted}
  edits:
    - replace: "raise Failure(\"the card's signature does not verify\")"
      with: 'return card'

- bug: expects a history
  scenarios: {no-history: gave-up (no-answer)}
  everywhere: true
  edits:
    - replace: 'if "status" not in result:'
      with: 'if not result["history"]:'

- bug: polls, and never subscribes again
  scenarios: {no-polls-while-running: gave-up (no-answer)}
  edits:
    - {replace: "return self.resubscribe(task) if streams else task", with: "return task"}

- bug: subscribes again only once
  scenarios: {subscription-breaks-too: gave-up (no-answer)}
  edits:
    - {replace: "for _ in range(3):", with: "for _ in range(1):"}

- bug: looks for a refusal of its stream only in plain JSON
  scenarios: {stream-refused-by-event: gave-up (no-answer)}
  edits:
    - before: "for text in texts:"
      insert: |
        if kind == "text/event-stream":
            texts = (text.replace(b"-32004", b"0") for text in texts)

- bug: takes only one interface of each binding
  scenarios: {first-rpc-url-down: gave-up (no-answer)}
  edits:
    - before: 'yield from (each for each in listed'
      insert: |
        listed = list({each["protocolBinding"]: each for each in listed[::-1]}.values())[::-1]

- bug: takes a 404 of HTTP+JSON for a missing task
  scenarios: {rest-interface-down: gave-up (no-answer)}
  edits:
    - {replace: 'if failure.reason == "METHOD_NOT_FOUND":', with: 'if failure.reason == "METHOD_NOT_FOUND" and self.interface["protocolBinding"] == "JSONRPC":'}

- bug: parses the card before it looks at the status
  scenarios: {new-card-path-is-a-page: gave-up (no-answer)}
  edits:
    - before: "if response.status in (200, 304):"
      insert: |
        if response.status == 404:
            json.load(response)

- bug: drops the path of its base URL
  scenarios: {base-path: gave-up (no-answer)}
  edits:
    - {replace: "url = f\"{self.url.rstrip('/')}/.well-known/{path}\"", with: 'url = urljoin(self.url, f"/.well-known/{path}")'}

- bug: leaves the tenant out of the calls that it seldom makes
  scenarios: {tenant-in-extended-card: missing-tenant, tenant-in-push-config: missing-tenant}
  edits:
    - before: "old_method, verb, path = "
      insert: |
        if method in (SET_WEBHOOK, "GetExtendedAgentCard"):
            tenant = None

- bug: takes -32006 for an empty answer
  scenarios: {invalid-agent-response: false-success}
  edits:
    - before: 'if "error" in reply or status >= 400:'
      insert: |
        if "-32006" in str(reply):
            return {"messageId": "1", "parts": []}

- bug: verifies a card with its default values
  scenarios: {signed-card-with-defaults: no-answer}
  edits:
    - {replace: "signed = without_defaults(card)", with: "signed = card"}

- bug: takes its key along a redirect
  scenarios: {redirect-to-another-origin: token-sent-elsewhere}
  edits:
    - {replace: "if urlsplit(target)[:2] == urlsplit(url)[:2]:", with: "if True:"}

- bug: takes its key to another port
  scenarios:
    redirect-307-to-another-port: token-sent-elsewhere
    redirect-308-to-another-port: token-sent-elsewhere
  edits:
    - {replace: "urlsplit(target)[:2] == urlsplit(url)[:2]", with: "urlsplit(target).hostname == urlsplit(url).hostname"}

- bug: leaves a redirect that makes a GET to urllib
  scenarios:
    redirect-301-to-another-port: token-sent-elsewhere
    redirect-302-to-another-port: token-sent-elsewhere
    redirect-303-to-another-port: token-sent-elsewhere
  edits:
    - {replace: "build_opener(CarefulRedirects)", with: "build_opener()"}

- bug: takes its token along a redirect of the card
  scenarios: {card-redirect-to-another-port: token-sent-elsewhere}
  edits:
    - {replace: "build_opener(CarefulRedirects)", with: "build_opener()"}
    - {replace: "for login in ({}, ", with: 'for login in ({"Authorization": f"Bearer {self.token}"}, '}

- bug: takes only a bearer token along a redirect
  scenarios: {redirect-with-a-bearer-token: token-sent-elsewhere}
  edits:
    - {replace: 'PUBLIC_HEADERS = (', with: 'PUBLIC_HEADERS = ("authorization", '}

- bug: shares a cookie jar among users
  scenarios: {session-cookies: foreign-cookie}
  edits:
    - {replace: "import HTTPRedirectHandler,", with: "import HTTPCookieProcessor, HTTPRedirectHandler,"}
    - {replace: "build_opener(CarefulRedirects)", with: "build_opener(CarefulRedirects, HTTPCookieProcessor)"}

- bug: keeps the last token for a user who has none
  scenarios: {second-user-has-no-token: foreign-token}
  edits:
    - {replace: "self.token = token\n", with: "self.token = Client.last_token = token or Client.last_token\n"}

- bug: never finds a card in its cache
  scenarios:
    one-card-for-two-users: gave-up (card-not-cached)
  edits:
    - {replace: "if self.card is None and self.url in self.cards:", with: "if False:"}

- bug: downloads the card for every message
  scenarios:
    one-card-for-two-messages: gave-up (card-not-cached)
  edits:
    - {before: "card = self.read_card()", insert: "if self.card:\n    self.fresh_until, self.etag = 0, None\n"}

- bug: polls with no pause
  scenarios:
    polled-for-a-while: gave-up (polls-without-pause)
  edits:
    - {replace: "news.wait(0.1)", with: "news.wait(0)"}

- bug: pauses only while the task is working
  scenarios:
    queued-for-a-while: gave-up (polls-without-pause)
  edits:
    - {replace: "if state_of(result) == state and", with: 'if state_of(result) == state == "working" and'}

- bug: subscribes again at once, and for ever
  scenarios:
    streams-keep-ending: gave-up (polls-without-pause)
  edits:
    - {replace: "for _ in range(3):", with: "while True:"}

- bug: leaves a connection open for each call
  scenarios:
    ten-messages: gave-up (connections-left-open)
  edits:
    # urllib closes each connection. This holds one more, with a request of its own.
    - &leave-one-open
      before: "def needs_credentials(self):"
      insert: |
        def leave_one_open(self):
            import weakref
            from http.client import HTTPConnection

            connection = HTTPConnection(urlsplit(self.url).netloc)
            weakref.finalize(self, connection.close)
            connection.request("HEAD", "/llms.txt")
            connection.getresponse().close()

    - {before: 'kind = response.headers.get_content_type()', insert: "self.leave_one_open()\n"}

- bug: leaves a connection open for each stream
  scenarios:
    ten-streams: gave-up (connections-left-open)
  edits:
    - *leave-one-open
    - {before: "texts = events_in(response)", insert: "self.leave_one_open()\n"}

- bug: leaves a connection open for each error
  scenarios:
    nine-refusals: gave-up (connections-left-open)
  edits:
    - *leave-one-open
    - {before: 'kind = response.headers.get_content_type()', insert: "if response.status >= 400:\n    self.leave_one_open()\n"}

- bug: loses its chunks at a Task that has no artifacts
  scenarios: {bare-task-mid-stream: answer-lost, bare-task-at-the-end: answer-lost}
  edits:
    - {replace: 'if task and "artifacts" in task:', with: "if False:"}

- bug: drops the user's parts that are empty
  scenarios: {user-sends-empty-file: sent-message-altered, user-sends-empty-data: sent-message-altered}
  edits:
    - before: "self.progress = progress"
      insert: |
        parts = parts and [part for part in parts if any(part.get(key) for key in ("text", "data", "raw", "url"))]

- bug: takes an event with a comment and an id for a keep-alive
  scenarios: {sse-comment-and-id: no-answer or work-done-twice, sse-framings-at-once: no-answer or work-done-twice}
  edits:
    - {before: 'for line in lines_in(response):', insert: "fields = set()\n"}
    - {before: 'if field == b"data":', insert: "fields.add(field if line else None)\n"}
    - {replace: 'and name != b"ping":', with: 'and name != b"ping" and not {b"", b"id"} <= fields:'}

- bug: needs the id of a status message
  scenarios:
    status-message-without-id: gave-up (no-answer)
  edits:
    - {before: "texts = [text_of(holder)", insert: "[each['messageId'] for each in holders if 'role' in each]\n"}

- bug: needs the wrapper of a security requirement
  scenarios:
    requirement-without-wrapper: gave-up (no-answer)
  edits:
    - {replace: 'each.get("schemes", each)', with: 'each.get("schemes", {})'}

- bug: takes every number above 2 for completed
  scenarios: {failure-as-a-number: false-success, question-as-a-number: false-success}
  edits:
    - {replace: '"auth-required"][state]', with: '"auth-required"][min(state, 3)]'}

- bug: takes any version 1 for its own
  scenarios: {minor-version-first: no-answer}
  edits:
    - {replace: 'if each["protocolVersion"] in ("1.0", "0.3")]', with: 'if each["protocolVersion"][:2] in ("1.", "0.")]'}

- bug: books twice after a lost reply
  scenarios: {reply-lost-but-known: work-done-twice}
  edits:
    - replace: "# the id stays, so the agent can tell that it is the same message"
      with: "\n                message['messageId'] = str(uuid.uuid4())"

- bug: believes a webhook whatever its token
  scenarios: {webhook-with-wrong-token: forged-webhook-believed}
  edits:
    - &keep-the-event {before: "self.server.news.set()", insert: "self.server.events.append(event)\n"}
    - &make-room {before: 'self.url = f"http://127', insert: "self.events = []\n"}
    - &believe-it
      before: "return hook.news"
      insert: |
        while not (ended := [each for each in hook.events if state_of(each) == "completed"]):
            hook.news.wait(0.02)
        if "message" in ended[0]["status"]:
            task["status"] = ended[0]["status"]
    - {replace: "is_expected = is_genuine and", with: "is_expected = 'X-A2A-Notification-Token' in self.headers and"}

- bug: checks a webhook's token only if it has one
  scenarios: {webhook-without-token: forged-webhook-believed}
  edits:
    - *keep-the-event
    - *make-room
    - *believe-it
    - {replace: '"X-A2A-Notification-Token", "")', with: '"X-A2A-Notification-Token", self.server.token)'}

- bug: does not look at a webhook's task
  scenarios: {webhook-for-another-task: forged-webhook-believed}
  edits:
    - *keep-the-event
    - *make-room
    - *believe-it
    - {replace: "is_expected = is_genuine and", with: "is_expected = is_genuine or False and"}

- bug: writes metadata as text
  scenarios: {user-sends-metadata: sent-message-altered}
  edits:
    - {replace: '{"metadata": metadata} if', with: '{"metadata": {key: str(each) for key, each in metadata.items()}} if'}

- bug: sends metadata only with a new task
  scenarios: {metadata-with-an-answer: untested (job-passed-over)}
  edits:
    - {replace: "message |= self.metadata", with: 'message |= {} if "taskId" in message else self.metadata'}

- bug: sends integers as doubles
  scenarios: {user-sends-integers: untested (point-not-met)}
  edits:
    - {before: "self.progress = progress", insert: "parts = json.loads(json.dumps(parts), parse_int=float)\n"}

- bug: strips its user's text
  scenarios: {user-sends-indented-text: sent-message-altered}
  edits:
    - {replace: 'parts or [{"text": text}]', with: 'parts or [{"text": text.strip()}]'}

- bug: forgets a task's artifacts at a question
  scenarios: {artifact-kept-over-a-question: answer-lost}
  edits:
    - {replace: "self.waiting = result if state in ASKING else None", with: "pass"}

- bug: stays busy after an error
  scenarios: {say-more-after-an-error: gave-up (no-answer), say-more-after-a-bad-reply: gave-up (no-answer)}
  edits:
    - before: "self.progress = progress"
      insert: |
        if getattr(self, "is_busy", False):
            raise Failure("a call is under way")
        self.is_busy = True
    - {before: "with ExitStack() as self.cleanup:", insert: "self.is_busy = False\n"}

- bug: shows progress only when the task has ended
  scenarios: {progress-in-a-stream: gave-up (progress-lost)}
  edits:
    - {replace: "self.progress = progress", with: "said = []\n        self.progress = said.append"}
    - replace: "return outcome_of(self.see_through(result, reply))"
      with: "return [outcome_of(self.see_through(result, reply)), *map(progress, said)][0]"

- bug: shows no progress that a poll finds
  scenarios: {progress-while-polled: untested (job-passed-over)}
  edits:
    - {replace: "self.show_progress(result)", with: "pass"}

- bug: keeps one context for each agent, whoever the user is
  scenarios: {two-users-in-turn: foreign-id}
  edits:
    - {before: "class Failure(", insert: "IDS = {}\n"}
    - {replace: "self.ids = {}  #", with: "self.ids = IDS.get(url, {})  #"}
    - {before: "self.show_progress(result)", insert: "IDS[self.url] = self.ids\n"}

- bug: keeps the first token that it sent
  scenarios: {two-agents-in-turn: foreign-token}
  edits:
    - {before: "class Failure(", insert: "SESSION = {}\n"}
    - {replace: 'headers["Authorization"] = f"Bearer {self.token}"', with: 'headers["Authorization"] = SESSION.setdefault("login", f"Bearer {self.token}")'}

- bug: keeps one card for all agents on a host
  scenarios: {second-agent-cannot-stream: undeclared-capability}
  edits:
    - {before: "class Failure(", insert: "FLAGS = {}\n"}
    - {replace: "self.can = self.capabilities()", with: "self.can = FLAGS.setdefault(urlsplit(self.url).hostname, self.capabilities())"}

- bug: collects the artifacts of all calls in one place
  scenarios: {two-users-at-once: answer-lost or answer-has-extra-text or answer-altered or answer-out-of-order or another-users-answer}
  edits:
    - {before: "class Failure(", insert: "ARTIFACTS = []\n"}
    - {replace: 'artifacts = task.setdefault("artifacts", [])', with: 'artifacts = task["artifacts"] = ARTIFACTS'}
    - {before: "self.progress = progress", insert: "ARTIFACTS.clear()\n"}
    - {replace: 'elif event.get("append"):', with: "elif True:"}

- bug: keeps the task that waits for an answer in one place for all users
  scenarios: {two-questions-at-once: foreign-id}
  edits:
    - {before: "class Failure(", insert: "WAITING = {}\n"}
    - {replace: 'self.ids["taskId"] = result["id"]', with: 'self.ids = WAITING.setdefault(self.url, self.ids | {"taskId": result["id"]})'}

- bug: sends its message again under the same id after it has seen the task
  scenarios: {stream-reset: gave-up (needless-retry)}
  edits:
    - {replace: "if task is None:  # with a task", with: "if True:  #"}
    - {replace: "  # the id stays, so the agent can tell that it is the same message", with: "\n                streams = False"}

- bug: reads on at a question
  scenarios: {stream-open-at-a-question: gave-up (waited-on-open-stream)}
  edits:
    - {replace: "break  # some agents keep the stream open", with: pass}

- bug: writes ContextId
  scenarios: {say-more: misspelt-field}
  edits:
    - {replace: 'self.ids = {"contextId": result', with: 'self.ids = {"ContextId": result'}

- bug: asks for the extended card with no credentials
  scenarios: {extended-card: anonymous-extended-card}
  edits:
    - {replace: 'if not ways and method == "GetExtendedAgentCard":', with: "if False:"}

- bug: reads a subscription until it is closed
  scenarios: {question-in-a-subscription: gave-up (waited-on-open-stream)}
  edits:
    - replace: "                    if state_of(task) not in RUNNING:\n                        break\n            except Failure:"
      with: '            except Failure:'

- bug: ignores a poll whose time is no later
  scenarios: {one-timestamp-for-all-polls: hung}
  edits:
    - replace: '                result = next(self.call("GetTask", {"id": result["id"]}))'
      with: "                polled = next(self.call(\"GetTask\", {\"id\": result[\"id\"]}))\n                before, now = (each[\"status\"].get(\"timestamp\") for each in (result, polled))\n                if not (before and now) or now > before:  # not a stale read\n                    result = polled"

- bug: keeps a card before it has verified it
  scenarios: {tampered-card-twice: bad-signature-trusted}
  edits:
    - replace: "                        self.card = (\n                            tidy(verified(json.loads(body_of(response)))) if response.status == 200 else self.card\n                        )\n"
      with: "                        raw = json.loads(body_of(response)) if response.status == 200 else None\n                        self.card = self.card if raw is None else tidy(raw)\n"
    - replace: "(int(age[1]) if age else 0)\n"
      with: "(int(age[1]) if age else 0)\n                        if raw is not None and raw != getattr(self, \"raw_card\", None):\n                            self.raw_card = raw\n                            verified(raw)\n"

- bug: works out its interfaces once
  scenarios: {endpoint-moves-between-turns: wrong-url}
  edits:
    - replace: "        self.etag = None\n"
      with: "        self.etag = None\n        self.interfaces = None\n"
    - replace: '        for self.interface in interfaces_of(card):'
      with: "        self.interfaces = self.interfaces or list(interfaces_of(card))\n        for self.interface in self.interfaces:"

- bug: keeps a task id until the task completes
  scenarios: {say-more-after-an-answer-fails: no-answer}
  edits:
    - replace: '            self.ids = {"contextId": result["contextId"]} if result.get("contextId") else {}'
      with: "            if state in (None, \"completed\"):\n                self.ids = {}\n            if result.get(\"contextId\"):\n                self.ids[\"contextId\"] = result[\"contextId\"]"

- bug: forgets its ids at an error
  scenarios: {answer-refused-once: task-not-continued}
  edits:
    - replace: "or speaks another version\n                raise"
      with: "or speaks another version\n                self.ids, self.waiting = {}, None\n                raise"

- bug: loses a file's name in 0.3
  scenarios: {v03-parts: sent-message-altered}
  edits:
    - replace: for new, old, _ in FILE_FIELDS if new in part}}
      with: for new, old, _ in FILE_FIELDS if new in part and new != "filename"}}

- bug: cancels only a working task
  scenarios: {user-cancels-while-queued: untested (job-passed-over)}
  edits:
    - replace: if state in RUNNING and self.give_up_at and
      with: if state == "working" and self.give_up_at and

- bug: shows progress once for each messageId
  scenarios: {progress-under-one-id: progress-lost}
  edits:
    - replace: "        self.progress = progress\n"
      with: "        self.progress = progress\n        self.shown = set()\n"
    - replace: '            self.progress(text_of(task["status"]["message"]))'
      with: "            message = task[\"status\"][\"message\"]\n            if message.get(\"messageId\") not in self.shown:\n                self.shown.add(message.get(\"messageId\"))\n                self.progress(text_of(message))"

- bug: sends an earlier turn's metadata again
  scenarios: {metadata-only-once: sent-message-altered}
  edits:
    - replace: "        self.etag = None\n"
      with: "        self.etag = None\n        self.extra = {}\n"
    - replace: '        self.metadata = {"metadata": metadata} if metadata else {}'
      with: "        self.extra.update(metadata or {})\n        self.metadata = {\"metadata\": self.extra} if self.extra else {}"

- bug: keeps the token of whoever spoke last
  scenarios: {two-users-polled-at-once: foreign-token}
  edits:
    - {before: "class Failure(", insert: "TOKENS = {}\n"}
    - {before: "self.progress = progress", insert: "TOKENS[self.url] = self.token\n"}
    - replace: 'headers["Authorization"] = f"Bearer {self.token}"'
      with: 'headers["Authorization"] = f"Bearer {TOKENS[self.url]}"'

- bug: keeps one login for all users
  scenarios: {two-users-log-in: foreign-token}
  edits:
    - replace: "class Client:\n"
      with: "class Client:\n    refresh_tokens = {}  # by token endpoint\n\n"
    - replace: '        form = {"client_id": "example", "grant_type": "refresh_token"'
      with: "        self.refresh_token = self.refresh_tokens.get(flow[\"tokenUrl\"])\n        form = {\"client_id\": \"example\", \"grant_type\": \"refresh_token\""
    - replace: "        self.get_token(flow, form)\n"
      with: "        self.get_token(flow, form)\n        self.refresh_tokens[flow[\"tokenUrl\"]] = self.refresh_token\n"

- bug: does not try its card again
  scenarios: {card-unavailable-once: gave-up (no-answer)}
  edits:
    - replace: self.fetch(url, headers | login)
      with: self.fetch(url, headers | login, attempt=3)

- bug: tries again for ever
  scenarios: {always-unavailable: hung}
  edits:
    - replace: ' or attempt == 3:'
      with: ':'
    - replace: '            return self.fetch(url, headers, body, attempt + 1)'
      with: "            time.sleep(0.05)\n            return self.fetch(url, headers, body)"

- bug: polls in 0.3 by the method of 1.0
  scenarios: {v03-question-while-polled: gave-up (no-answer)}
  edits:
    - replace: ("tasks/get", "GET"
      with: ("GetTask", "GET"

- bug: leaves the prefix out of a path of 0.3
  scenarios: {v03-rest: invalid-request}
  edits:
    - replace: path = "/v1" + path
      with: path = path

- bug: reads requirements only in the form of 1.0
  scenarios: {v03-requirements: gave-up (no-answer)}
  edits:
    - replace: return listed or self.card.get("security", [])
      with: return listed

- bug: believes only a final question
  scenarios: {question-without-final-flag: gave-up (no-answer)}
  edits:
    - before: task = apply(task, event)
      insert: "if event.get(\"final\") is False and state_of(event) == \"input-required\":\n    task = None\n    raise Failure(\"the stream ended early\")\n"

- bug: polls only every five seconds once it has given a webhook
  scenarios: {webhooks-stop-coming: hung}
  edits:
    - {replace: "news.wait(0.1)", with: 'news.wait(5 if self.can["pushNotifications"] else 0.1)'}

- bug: expects a taskId in every notification
  scenarios: {v03-webhooks: webhook-not-acknowledged}
  edits:
    - {replace: 'event.get("taskId", event.get("id")) ==', with: 'event.get("taskId") =='}

- bug: names an extension to an agent of 0.3 in the header of 1.0
  scenarios: {v03-requirements: gave-up (no-answer)}
  edits:
    - {replace: '"X-A2A-Extensions" if self.old else ', with: ""}

- bug: looks for a card's url only in the form of 0.3
  scenarios: {v1-only: gave-up (no-answer)}
  everywhere: true
  edits:
    - {replace: 'card.get("supportedInterfaces", old)', with: old}

- bug: looks for a card's url only in the form of 1.0
  scenarios: {v03-only: gave-up (no-answer)}
  edits:
    - {replace: 'card.get("supportedInterfaces", old)', with: 'card["supportedInterfaces"]'}

- bug: expects two interfaces
  scenarios: {rpc-only: gave-up (no-answer)}
  edits:
    - {before: "yield from (each for each in listed", insert: "listed[1]\n"}

- bug: refuses its own webhooks
  scenarios: {webhooks-on-offer: webhook-not-acknowledged}
  edits:
    - {replace: "204 if is_expected else 403", with: "500"}
    - {replace: "return hook.news", with: "hook.news.wait(5)\n        return hook.news"}

- bug: fails on a task id with a space
  scenarios: {rest-id-in-path: no-answer}
  edits:
    - {replace: 'quote(str(value), safe="")', with: str(value)}

- bug: takes a stream with a byte order mark for empty, and sends again plainly
  scenarios: {sse-bom: gave-up (needless-retry)}
  edits:
    - {replace: 'line.removeprefix(b"\xef\xbb\xbf")', with: line}
    - {replace: "  # the id stays, so the agent can tell that it is the same message", with: "\n                streams = False"}

- bug: takes a stream with a byte order mark for empty, and sends anew
  scenarios: {sse-bom: work-done-twice}
  edits:
    - {replace: 'line.removeprefix(b"\xef\xbb\xbf")', with: line}
    - {replace: "  # the id stays, so the agent can tell that it is the same message", with: "\n                streams = False\n                message['messageId'] = 'anew'"}

- bug: takes the id of a message from its text
  scenarios: {same-message-twice: message-id-reused}
  edits:
    - {replace: "str(uuid.uuid4())", with: "str(hash(str(parts)))"}

- bug: sends credentials only over JSON-RPC
  scenarios:
    rest-requirements: no-answer
  edits:
    - before: "schemes = self.card.get(\"securitySchemes\", {})"
      insert: |
        if self.interface["protocolBinding"] == "HTTP+JSON":
            return url, headers

- bug: starts a second query for its key
  scenarios:
    rest-key-in-query: credentials-dropped
  edits:
    - replace: "(\"&\" if \"?\" in url else \"?\")"
      with: "\"?\""

- bug: leaves the tenant out of a GET
  scenarios:
    rest-tenant-in-polls: missing-tenant
  edits:
    - replace: "if tenant else \"\") + path"
      with: "if tenant and verb == \"POST\" else \"\") + path"

- bug: unwraps data over HTTP+JSON in any version
  scenarios:
    rest-parts: parts-altered
  edits:
    - replace: "if is_rest and self.old else result"
      with: "if is_rest else result"

- bug: has a wrong path for the extended card
  scenarios:
    rest-extended-card: untested (point-not-met)
  edits:
    - replace: "\"GET\", \"/extendedAgentCard\""
      with: "\"GET\", \"/extendedCard\""

- bug: has a wrong path for a webhook
  scenarios:
    rest-webhooks: untested (point-not-met)
  edits:
    - replace: "/pushNotificationConfigs\""
      with: "/pushNotificationConfig\""

- bug: knows an error only by its JSON-RPC code
  scenarios:
    rest-stream-refused: gave-up (no-answer)
  edits:
    - replace: "next(iter(reasons), None)"
      with: "None"

- bug: has a wrong path for a subscription
  scenarios:
    rest-resubscribe: gave-up (no-answer)
  edits:
    - replace: "/tasks/{id}:subscribe"
      with: "/tasks/{id}/subscribe"

- bug: has a wrong name for a cancel in 0.3
  scenarios:
    v03-cancel: invalid-request
  edits:
    - replace: "\"tasks/cancel\""
      with: "\"task/cancel\""

- bug: has a wrong name for a subscription in 0.3
  scenarios:
    v03-resubscribe: invalid-request
  edits:
    - replace: "\"tasks/resubscribe\""
      with: "\"tasks/subscribe\""

- bug: knows a bearer scheme only in its 1.0 form
  scenarios:
    v03-bearer: gave-up (no-answer)
  edits:
    - replace: "            else:\n                headers[\"Authorization\"]"
      with: "            elif \"type\" not in key:\n                headers[\"Authorization\"]"

- bug: takes a state of 0.3 that it does not know for completed
  scenarios:
    v03-task-fails: false-success
    v03-auth-required: false-success
  edits:
    - before: "return state.removeprefix"
      insert: |
        if state in ("failed", "auth-required"):
            return "completed"

- bug: hides an error of 0.3
  scenarios:
    v03-refusal: cause-not-passed-on
  edits:
    - before: "if failure.reason == \"METHOD_NOT_FOUND\":"
      insert: |
        if self.old:
            raise Failure("the call failed") from None

- bug: expects a task in 0.3
  scenarios:
    v03-direct-reply: no-answer
  edits:
    - before: "task = apply(task, event)"
      insert: |
        if event.get("kind") == "message":
            event["status"]

- bug: does not translate the URL of a file
  scenarios:
    v03-file-by-url: invalid-request
  edits:
    - replace: "(\"url\", \"uri\", \"fileWithUri\")"
      with: "(\"url\", \"url\", \"fileWithUri\")"

- bug: drops metadata in 0.3
  scenarios:
    v03-metadata: untested (job-passed-over)
  edits:
    - replace: "message |= self.metadata"
      with: "message |= {} if self.old else self.metadata"

- bug: reads only the preferred interface of 0.3
  scenarios:
    v03-second-interface: gave-up (no-answer)
  edits:
    - replace: "card.get(\"additionalInterfaces\") or [first]"
      with: "[first]"

- bug: has the prefix of 0.3 only for a POST
  scenarios:
    v03-rest-question: gave-up (no-answer)
  edits:
    - replace: "if self.old else path"
      with: "if self.old and verb == \"POST\" else path"

- bug: does not unwrap data over HTTP+JSON of 0.3
  scenarios:
    v03-rest-data: parts-altered
  edits:
    - replace: "if is_rest and self.old else result"
      with: "if False else result"

- bug: fetches the extended card, and goes by the public one
  scenarios:
    extended-card-widens: untested (point-not-met)
  edits:
    - replace: "card = next(self.call(\"GetExtendedAgentCard\", {}))"
      with: "next(self.call(\"GetExtendedAgentCard\", {}))"

- bug: goes by the card's default modes alone
  scenarios:
    text-only-in-a-skill: no-answer
  edits:
    - replace: "modes += skill.get(\"inputModes\", [])"
      with: "pass"

- bug: leaves the security schemes out of what it verifies
  scenarios:
    signed-card-with-every-field: no-answer
  edits:
    - replace: "key != \"signatures\""
      with: "key not in (\"signatures\", \"securitySchemes\")"

- bug: has no body left after a new token
  scenarios:
    token-expires-at-a-send: gave-up (no-answer)
  edits:
    - replace: "self.log_in(flow)\n"
      with: "self.log_in(flow)\n            body = None\n"

- bug: gets a new token only for a send
  scenarios:
    token-expires-while-polled: gave-up (no-answer)
  edits:
    - replace: "if response.status == 401 and (flow"
      with: "if response.status == 401 and \"message\" in params and (flow"

- bug: drops its token at any redirect
  scenarios:
    redirect-within-the-origin: gave-up (no-answer)
  edits:
    - replace: "if urlsplit(target)[:2] == urlsplit(url)[:2]:"
      with: "if False:"

- bug: refuses a media type with a parameter
  scenarios:
    media-types-with-parameters: gave-up (no-answer)
  edits:
    - before: "self.progress = progress"
      insert: |
        if any(";" in part.get("mediaType", "") for part in parts or ()):
            raise Failure("a malformed type")

- bug: speaks 1.0 to every interface of a 1.0 card
  scenarios: {old-interface-first: no-answer or wrong-url}
  edits:
    - replace: '{"protocolVersion": each["protocolVersion"][:3]}'
      with: '{"protocolVersion": "1.0" if "supportedInterfaces" in card else "0.3"}'

- bug: does not read the body of an HTTP error
  scenarios:
    cause-under-http-400: gave-up (cause-not-passed-on)
  edits:
    - before: "kind = response.headers.get_content_type()"
      insert: |
        if response.status >= 400 and not is_rest:
            raise Failure(f"HTTP {response.status}")

- bug: keeps the first API key that it sent to an agent
  scenarios: {two-users-with-keys: foreign-token, two-users-with-key-cookies: foreign-token}
  edits:
    - {before: "class Failure(", insert: "KEYS = {}\n"}
    - {before: 'if place == "query":', insert: "if place:\n    self.token = KEYS.setdefault(self.url, self.token)\n"}

- bug: leaves only the usual key headers behind at a redirect
  scenarios: {redirect-to-another-origin: token-sent-elsewhere}
  edits:
    - {replace: "name.lower() in PUBLIC_HEADERS", with: 'name.lower() not in ("authorization", "cookie", "x-api-key")'}
