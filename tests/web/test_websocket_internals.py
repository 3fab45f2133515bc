"""What the mock relies on in simple-websocket beyond its documentation. These fail if the library changes."""

import socket
import threading
from contextlib import ExitStack

import pytest
from simple_websocket import ConnectionClosed, Server
from wsproto.frame_protocol import FrameProtocol

from mockagent.web import websocket_internals

HANDSHAKE = {
    "HTTP_HOST": "localhost",
    "HTTP_UPGRADE": "websocket",
    "HTTP_CONNECTION": "Upgrade",
    "HTTP_SEC_WEBSOCKET_KEY": "AAAAAAAAAAAAAAAAAAAAAA==",
    "HTTP_SEC_WEBSOCKET_VERSION": "13",
}


class WatchedSocket:
    """Like the mock's own, it lets `recv` be replaced."""

    def __init__(self, real):
        self.send = self.sendall = real.send
        self.shutdown = real.shutdown
        self.close = real.close
        self.is_read = threading.Event()
        self._real = real

    def recv(self, size):
        self.is_read.set()
        return self._real.recv(size)


@pytest.fixture
def ends():
    """A WebSocket server whose reader is waiting, and the socket of its client."""
    with ExitStack() as stack:
        ours, theirs = map(stack.enter_context, socket.socketpair())
        watched = WatchedSocket(ours)
        server = Server({**HANDSHAKE, "werkzeug.socket": watched})
        assert watched.is_read.wait(20)
        yield server, theirs
        websocket_internals.wake_the_receiver(server)
        websocket_internals.shut_the_socket(server)
        websocket_internals.join_the_reader(server)


def test_the_reader_waits_while_its_queue_is_full(ends, monkeypatch):
    server, client = ends
    has_to_wait = threading.Event()
    monkeypatch.setattr(websocket_internals, "_wait_a_moment", has_to_wait.set)
    websocket_internals.bound_the_queue(server)
    frame = FrameProtocol(client=True, extensions=[]).send_data("a")
    client.sendall(bytes(frame) * websocket_internals.MOST_QUEUED)
    assert has_to_wait.wait(20)
    assert server.receive(0) == "a"


def test_a_receiver_can_be_woken(ends):
    server, _ = ends
    websocket_internals.wake_the_receiver(server)
    with pytest.raises(ConnectionClosed):
        server.receive()


def test_shutting_the_socket_ends_the_reader(ends):
    server, _ = ends
    threads = threading.active_count()
    websocket_internals.shut_the_socket(server)
    websocket_internals.join_the_reader(server, 20)
    assert threading.active_count() < threads
