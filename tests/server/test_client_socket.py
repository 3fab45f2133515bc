"""Writing to a client that reads slowly."""

import itertools

from mockagent.server.client_socket import WRITE_BYTES, ClientSocket


class SteadyReader:
    """A socket that takes each piece, and notes how long its client had at that moment."""

    def __init__(self):
        self.client = ClientSocket(self, 60)
        self.deadlines = []
        self.received = b""

    def setsockopt(self, *option):
        pass

    def sendall(self, piece):
        self.deadlines.append(self.client.deadline)
        self.received += piece


def test_each_piece_of_a_large_reply_gets_a_deadline_of_its_own(monkeypatch):
    monkeypatch.setattr("mockagent.realtime.monotonic", itertools.count(0, 50).__next__)
    reader = SteadyReader()
    reader.client.write(b"a" * (3 * WRITE_BYTES))
    assert reader.received == b"a" * (3 * WRITE_BYTES)
    assert reader.deadlines == [60, 110, 160]
    assert reader.client.deadline is None
