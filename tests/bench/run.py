"""`make bench`: mockagent beside aimock and an agent on a2a-sdk. docs/performance.md has the method."""

import compileall
import json
import logging
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import httpx
import psutil

import mockagent
from mockagent import MockAgent, WebhookReceiver
from mockagent.cli.serve import allow_many_sockets
from mockagent.record import calls
from mockagent.record.proxy import Proxy
from mockagent.record.scenario import Draft, RecordingOptions
from tests.bench.servers import COMMANDS, HEADERS, SEND, first_card, running
from tests.clients import run as clients
from tests.commands import MOCKAGENT
from tests.helpers import CARD, envelope, post, raw_request, send_params, streamed


def row(measure, figures, ratio):
    print(f"| {measure} | {figures} | {ratio} |", flush=True)


def timed(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def paired_medians(requests, times):
    """Two servers take turns, so that the machine's mood affects both alike. In microseconds."""
    samples = [[timed(lambda s=server, b=body: s.ask(b)) for server, body in requests] for _ in range(times)]
    return [median(column) * 1e6 for column in zip(*samples, strict=True)]


def get_task(server):
    return json.dumps(envelope("GetTask", {"id": server.rpc("SendMessage", send_params())["task"]["id"]}))


def throughput():
    with ExitStack() as stack:
        servers = {name: stack.enter_context(running(name)) for name in COMMANDS}
        rounds = [{name: server.load(4)[1] for name, server in servers.items()} for _ in range(3)]
    ours, aimock, sdk = (max(each[name] for each in rounds) for name in COMMANDS)
    figures = f"{ours:,.0f}; aimock {aimock:,.0f}; a2a-sdk {sdk:,.0f}"
    row("Blocking SendMessage per second", figures, f"{ours / aimock:.2f} of aimock, {ours / sdk:.1f} times a2a-sdk")


def starts():
    def process(name):
        with running(name) as server:
            return server.start_seconds * 1000

    def fixture():
        with MockAgent("emissar") as agent:
            first_card(urlsplit(agent.url).port)

    rounds = [[process(name) for name in COMMANDS] for _ in range(15)]
    ours, aimock, sdk = map(median, zip(*rounds, strict=True))
    row(
        "Process start to first card",
        f"{ours:.0f} ms; aimock {aimock:.0f}; a2a-sdk {sdk:.0f}",
        f"{ours / aimock:.2f} of aimock's time",
    )
    warm = median(timed(fixture) for _ in range(300)) * 1000
    row(
        "Fixture start, first card and stop, warm", f"{warm:.1f} ms", f"1/{aimock / warm:.0f} of aimock's process start"
    )


def whole_test():
    from pytest_httpserver import HTTPServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)

    def talk(client, url):
        assert client.get(url + CARD).json()["name"]
        assert client.post(url, content=SEND, headers=HEADERS).json()["result"]

    def ours(client):
        with MockAgent("emissar") as agent:
            talk(client, agent.url)

    def theirs(client):
        canned.expect_request("/" + CARD).respond_with_json(card)
        canned.expect_request("/", "POST").respond_with_json(reply)
        talk(client, canned.url_for("/"))
        canned.clear()

    with MockAgent("emissar") as agent:
        card, reply = agent.card, post(agent, "SendMessage", send_params()).json()
    # Its fixture keeps one server for the whole run, and clears it after each test.
    with HTTPServer("127.0.0.1") as canned, httpx.Client(trust_env=False) as client:
        rounds = [[timed(partial(test, client)) for test in (ours, theirs)] for _ in range(500)]
    mine, other = (median(column) * 1000 for column in zip(*rounds, strict=True))
    figures = f"{mine:.1f} ms; pytest-httpserver {other:.1f}"
    row("One whole test: fixture, card, one send and teardown", figures, f"{mine / other:.2f} of its time")


def drivers():
    """The README's command writes no report, so a run with one says which scenario is the slowest."""
    plain = median(clients.run_check("a2a-python")[1] for _ in range(5))
    with_report = [clients.check("a2a-python") for _ in range(5)]
    results = with_report[0][0]["results"]
    slowest = min(max(each["seconds"] for each in report["results"]) for report, _ in with_report)
    figures = f"{plain:.1f} s for {len(results)} scenarios; the slowest {slowest:.1f}"
    row("The whole check of a2a-sdk, through a driver", figures, f"{plain / slowest:.2f} times its slowest")
    seconds = median(seconds for _, seconds in with_report)
    row("The same with `--report`", f"{seconds:.1f} s", f"{seconds / slowest:.2f} times its slowest")


def commands():
    _, by_driver = clients.check("google-adk")
    _, by_command = clients.check("google-adk", "--jobs", "3", as_command=True)
    figures = f"{by_driver:.1f} s; by a command {by_command:.0f}"
    row("The whole check of google-adk, through a driver", figures, f"{by_command / by_driver:.1f} times as fast")


def streams():
    allow_many_sockets()
    with running("mockagent") as idle, running("mockagent") as busy, ExitStack() as stack:
        requests = [(server, get_task(server)) for server in (idle, busy)]
        busy.ask("extends: full\nrules: [steps: [working, hold]]", "PUT", "/_mock/scenario")
        for _ in range(1000):
            sock = stack.enter_context(socket.create_connection(("127.0.0.1", busy.port)))
            sock.sendall(raw_request("SendStreamingMessage", send_params()))
            assert b"data: " in sock.recv(65536)
        before, after = paired_medians(requests, 5000)
        figures = f"{after:.0f} µs in {busy.megabytes():.0f} MB; idle {before:.0f} µs"
        row("GetTask median with 1,000 streams open", figures, f"{after / before:.2f} times idle")


def tasks():
    with running("mockagent") as small, running("mockagent") as large:
        for server, count in ((small, 1000), (large, 10_000)):
            for _ in range(count - 1):
                server.ask(SEND)
        gets = [(server, get_task(server)) for server in (small, large)]
        assert [server.rpc("ListTasks", {})["totalSize"] for server in (small, large)] == [1000, 10_000]
        lists = [(server, json.dumps(envelope("ListTasks"))) for server in (small, large)]
        for name, requests in (("GetTask", gets), ("A ListTasks page", lists)):
            few, many = paired_medians(requests, 2000)
            row(f"{name} at 10,000 tasks", f"{many:.0f} µs; at 1,000 {few:.0f} µs", f"{many / few:.2f} times")


def memory():
    sizes, sent = [], 0
    with running("mockagent") as server:
        for target in (50_000, 500_000):
            while sent < target:
                sent += server.load(1)[0]
            sizes.append(server.megabytes())
    row(
        "Memory after 500,000 requests",
        f"{sizes[1]:.0f} MB; after 50,000 {sizes[0]:.0f} MB",
        f"{sizes[1] / sizes[0]:.2f} times",
    )


def churn():
    sizes = []
    with running("mockagent") as server:
        big = json.dumps(envelope("SendMessage", send_params("a" * 100_000)))
        for number in range(1, 1001):
            agent_id = json.loads(server.ask("full", "POST", "/_mock/agents"))["id"]
            for _ in range(5):
                server.ask(big, path=f"/agents/{agent_id}/")
            server.ask(None, "DELETE", f"/_mock/agents/{agent_id}")
            if number in (100, 1000):
                sizes.append(server.megabytes())
    figures = f"{sizes[1]:.0f} MB; after 100 {sizes[0]:.0f} MB"
    row("Memory after 1,000 agents were made, used and deleted", figures, f"{sizes[1] / sizes[0]:.2f} times")


def growth():
    def reset(count):
        with running("mockagent") as server:
            server.ask("pace: clock\nrules: [steps: [wait: 1h]]", "PUT", "/_mock/scenario")
            for _ in range(count):
                server.rpc("SendMessage", send_params(now=True))
            return timed(lambda: server.ask(None, "POST", "/_mock/reset")), count

    def load(count):
        rules = [{"when": {"text": f"a{n}"}, "reply": f"{{{{ input.text | upper }}}} {n}"} for n in range(count)]
        with running("mockagent") as server:
            return timed(lambda: server.ask(json.dumps({"rules": rules}), "PUT", "/_mock/scenario")), count

    def webhooks(count):
        steps = [{"artifact": {"text": "a" * count, "chunks": count}}]
        with running("mockagent") as server, WebhookReceiver() as receiver:
            server.ask(json.dumps({"extends": "legacy-v03", "rules": [{"steps": steps}]}), "PUT", "/_mock/scenario")
            message = {"messageId": "m", "role": "user", "parts": [{"text": "a"}]}
            params = {"message": message, "configuration": {"pushNotificationConfig": {"url": receiver.url}}}
            seconds = timed(lambda: (server.rpc("message/send", params), receiver.wait_for(count + 2, 300)))
            print(f"({count} chunks: {server.megabytes():.0f} MB)", file=sys.stderr)
            return seconds, sum(int(each["headers"]["content-length"]) for each in receiver.deliveries)

    for name, measure, usual in (
        ("Reset, waiting tasks", reset, 1000),
        ("Loading, rules", load, 500),
        ("0.3 webhooks, chunks", webhooks, 200),
    ):
        (few, small), (many, large) = measure(usual), measure(usual * 10)
        figures = f"{many * 1000:,.0f} ms; at {usual:,} {few * 1000:,.0f} ms"
        row(f"{name}: {usual * 10:,}", figures, f"{many / few:.1f} times, for {large / small:.0f} times the output")


def peak_memory(process):
    """Until it ends, in bytes. The kernel's own count would start at the size of this process, which forked it."""
    watched = psutil.Process(process.pid)
    peak = 0
    while process.poll() is None:
        peak = max(peak, watched.memory_info().rss)
        time.sleep(0.005)
    return peak


def recording():
    def run(count):
        with running("mockagent") as server, tempfile.TemporaryDirectory() as folder:
            command = [
                *MOCKAGENT,
                "record",
                f"http://127.0.0.1:{server.port}/",
                "-o",
                folder + "/a.yaml",
                "--port",
                "0",
                "--quiet",
            ]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as recorder:
                url, size = recorder.stdout.readline().strip(), psutil.Process(recorder.pid).memory_info().rss
                began = time.perf_counter()
                for number in range(count):
                    streamed(url, params=send_params(f"message {number}"))
                recorder.terminate()
                peak = peak_memory(recorder)
                return time.perf_counter() - began, (peak - size) / 1e6

    (few, small), (many, large) = run(100), run(1000)
    figures = f"{many:.1f} s and {large:.0f} MB more; 100 take {few:.1f} s and {small:.0f} MB"
    row(
        "Recording, writing and checking 1,000 streams",
        figures,
        f"{many / few:.1f} times the time, and {large / small:.1f} times the memory",
    )


def writing():
    def seconds(scenario, talk):
        with MockAgent(scenario) as agent, closing(Proxy(agent.url, 0, print, None)) as proxy:
            talk(proxy.url)
        recorded = calls.choose(calls.agents_in(proxy.exchanges), None)
        return min(timed(lambda: Draft(recorded, RecordingOptions(), []).checked()) for _ in range(2))

    def failed_calls(count):
        def talk(url):
            for number in range(count):
                post(url, "SendMessage", send_params(f"message {number}"))

        return seconds({"faults": [{"http": 503}]}, talk)

    def chunks(count):
        steps = [{"status": "working", "text": "Counting."}, {"artifact": {"text": "ab" * count, "chunks": count}}]
        edits = [{"at": [1, 2], "omit": True}, {"at": 2, "after": "task"}]
        return seconds({"extends": "full", "rules": [{"steps": steps}], "faults": [{"events": edits}]}, streamed)

    for name, measure, usual in (("calls that got 503", failed_calls, 200), ("chunks of one stream", chunks, 1000)):
        few, many = measure(usual), measure(usual * 10)
        figures = f"{many:.1f} s; {usual:,} take {few:.2f} s"
        row(f"Writing and checking {usual * 10:,} {name}", figures, f"{many / few:.1f} times")


MEASURES = {
    measure.__name__: measure
    for measure in (
        throughput,
        starts,
        whole_test,
        drivers,
        commands,
        streams,
        tasks,
        memory,
        churn,
        growth,
        recording,
        writing,
    )
}

if __name__ == "__main__":
    compileall.compile_dir(Path(mockagent.__file__).parent, quiet=1)  # as installing a wheel does
    print("| Measure | Figures | Ratio |\n|---|---|---|")
    for name in sys.argv[1:] or MEASURES:
        MEASURES[name]()
