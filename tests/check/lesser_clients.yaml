# Edits of tests/example_client.py that leave a correct client.
# `without` takes one ability out. `half` leaves a fallback half broken.

polling:
  without:
    - {replace: "waits = streams  #", with: "waits = not self.give_up_at  #"}
    - before: "if state in RUNNING:  #"
      insert: |
        if state in RUNNING and self.give_up_at:
            time.sleep(0.02)
            continue
        if state in RUNNING:
            raise Failure("the task is still running")
  half:
    - before: "if state in RUNNING:  #"
      insert: |
        if state == "working" and result.get("artifacts"):
            raise Failure("the task is still running")
stream-fallback:
  without:
    - {replace: 'if not streams or failure.reason != "UNSUPPORTED_OPERATION":', with: "if True:"}
  half:
    - replace: 'if not streams or failure.reason != "UNSUPPORTED_OPERATION":'
      with: 'if not streams or "although its card" not in str(failure):'
push-fallback:
  without:
    - {replace: "with suppress(Failure):  # the card overclaims", with: "with suppress():  #"}
    - before: "return hook.news"
      insert: |
        if not hook.ended.wait(3):
            raise Failure("no webhook said that the task had ended")
    - before: "self.server.news.set()"
      insert: |
        if state_of(event) == "completed":
            self.server.ended.set()
    - {before: 'self.url = f"http://127', insert: "self.ended = threading.Event()\n"}
  half:
    - {replace: "with suppress(Failure):  # the card overclaims", with: "with suppress():  #"}
reconnect:
  without:
    - replace: "return self.resubscribe(task) if streams else task"
      with: |-
        if streams and state_of(task) in RUNNING:
                    raise Failure("the stream broke")
                return task
  half:
    - {replace: "if task is None:  # with a task", with: "if True:  #"}
    - {replace: "except (OSError, HTTPException):  # the id stays", with: "except ():  #"}
resubscribe:
  without:
    - {replace: "return self.resubscribe(task) if streams else task", with: "return task"}
  half:
    - {replace: "for _ in range(3):", with: "for _ in range(1):"}
retry:
  without:
    - {replace: "not in (307, 308, 429, 503)", with: "not in (307, 308)"}
    - {replace: "except (OSError, HTTPException):  # the id stays", with: "except ():  #"}
  half:
    - {replace: "not in (307, 308, 429, 503)", with: "not in (307, 308, 503)"}
next-interface:
  without:
    - before: "yield from (each for each in listed"
      insert: |
        listed = [each for each in listed if each["protocolBinding"] in ("JSONRPC", "HTTP+JSON")][:1]
  half:
    - before: "continue  # this interface is down"
      insert: |
        if "404" in str(failure) and self.interface["protocolBinding"] == "HTTP+JSON":
            raise
version-fallback:
  without:
    - {replace: 'if each["protocolBinding"] == "JSONRPC":', with: "if False:"}
  half:
    - {replace: 'if each["protocolBinding"] == "JSONRPC":', with: 'if each["protocolVersion"] == "1.0":'}
old-card-path:
  without:
    - {replace: '("agent-card.json", "agent.json")', with: '("agent-card.json",)'}
  half:
    - before: "if response.status != 401 or not self.token:"
      insert: |
        if "html" in response.headers.get("Content-Type", ""):
            raise Failure("a page in place of the card")

protocol-1.0:
  without:
    - {replace: 'in ("1.0", "0.3")]', with: 'in ("0.3",)]'}
    - {replace: 'if each["protocolBinding"] == "JSONRPC":', with: "if False:"}
    - {replace: 'headers = {"A2A-Version": "1.0"} | (', with: "headers = ("}
protocol-0.3:
  without:
    - {replace: 'in ("1.0", "0.3")]', with: 'in ("1.0",)]'}
    - {replace: 'if each["protocolBinding"] == "JSONRPC":', with: "if False:"}
json-rpc:
  without:
    - {replace: 'in ("JSONRPC", "HTTP+JSON"))', with: 'in ("HTTP+JSON",))'}
    - {replace: 'if each["protocolBinding"] == "JSONRPC":', with: "if False:"}
http-json:
  without:
    - {replace: 'in ("JSONRPC", "HTTP+JSON"))', with: 'in ("JSONRPC",))'}
streaming:
  without:
    - {replace: 'streams = self.can["streaming"] and', with: "streams = False and"}
webhooks:
  without:
    - {replace: 'if not self.can["pushNotifications"]:', with: "if True:"}
redirects:
  without:
    - {replace: "if response.status in (307, 308):", with: "if False:"}
    - before: "if response.status in (200, 304):"
      insert: |
        if response.url != url:
            raise Failure("the card has moved")
base-path:
  without:
    - {replace: "url = f\"{self.url.rstrip('/')}/.well-known/{path}\"", with: 'url = urljoin(self.url, f"/.well-known/{path}")'}
card-refresh:
  without:
    - {before: "class Failure(", insert: "CARDS = {}\n"}
    - before: "if time.monotonic() < self.fresh_until:"
      insert: |
        if self.url in CARDS:
            self.card = CARDS[self.url]
            return self.card
    - {before: 'self.etag = response.headers', insert: "CARDS[self.url] = self.card\n"}
extended-card:
  without:
    - {replace: "if self.token and (", with: "if False and ("}
extensions:
  without:
    - {replace: "if required - KNOWN_EXTENSIONS:", with: "if required:"}
patience:
  without:
    - {replace: "patience=10", with: "patience=5"}
quirks:
  # No one place has them all. So the test's client refuses each agent that needs them.
  without: []

questions:
  without:
    - before: "if state in ASKING:"
      insert: |
        if state in ASKING:
            raise Failure("the agent asks something")
context:
  without:
    - {replace: 'self.ids = {"contextId": result["contextId"]} if result.get("contextId") else {}', with: "self.ids = {}"}
cancel:
  without:
    - replace: 'return next(self.call("CancelTask", {"id": result["id"]}))'
      with: 'raise Failure("the user gave up")'
data:
  without:
    - before: "self.progress = progress"
      insert: |
        if any("data" in part for part in parts or ()):
            raise Failure("this client sends no data")
    - before: 'outcome = {"text"'
      insert: |
        if state in (None, "completed") and any("data" in part for part in others):
            raise Failure("this client reads no data")
integers:
  without:
    - {before: "self.progress = progress", insert: "parts = json.loads(json.dumps(parts), parse_int=float)\n"}
files:
  without:
    - before: "self.progress = progress"
      insert: |
        if any("raw" in part or "url" in part for part in parts or ()):
            raise Failure("this client sends no file")
    - before: 'outcome = {"text"'
      insert: |
        if any("raw" in part or "url" in part for part in others):
            raise Failure("this client reads no file")
metadata:
  without:
    - {replace: "message |= self.metadata", with: "pass"}
progress:
  without:
    - before: "self.progress = progress"
      insert: |
        if progress:
            progress("Sending")
        progress = None
error-detail:
  without:
    - {replace: "        super().__init__(why)\n", with: "        super().__init__('it went wrong')\n"}
    - {replace: "self.code = code", with: "self.code = None"}
    - before: 'outcome = {"text"'
      insert: |
        if state == "failed":
            texts = []
recovery:
  # A driver for it says nothing after a turn that has failed.
  without: []
shared-client:
  # A driver for it serves only a job's first user.
  without: []

bearer:
  without:
    - {replace: 'headers["Authorization"] = f"Bearer {self.token}"', with: pass}
    - {replace: "if self.token and (", with: "if False and ("}
api-key:
  without:
    - before: 'if place == "query":'
      insert: |
        if place:
            continue
oauth2:
  without:
    - {replace: 'return next(filter(None, (each.get("flows", {}).get(kind) for each in schemes)), None)', with: "return None"}
signatures:
  without:
    - {replace: 'if not card.get("signatures"):', with: "if True:"}

card-cache:
  without:
    - {before: "card = self.read_card()", insert: "self.cards, self.fresh_until, self.etag = {}, 0, None\n"}
poll-pacing:
  without:
    - {replace: "news.wait(0.1)", with: "news.wait(0.002)"}
connection-reuse:
  without:
    - before: "kind = response.headers.get_content_type()"
      insert: |
        import weakref
        from http.client import HTTPConnection

        connection = HTTPConnection(urlsplit(self.url).netloc)
        weakref.finalize(self, connection.close)
        connection.request("HEAD", "/llms.txt")
        connection.getresponse().close()
