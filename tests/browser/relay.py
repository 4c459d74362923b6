"""A poor network between the browser and a server, both on this machine."""

import socket
import time
from contextlib import contextmanager, suppress
from threading import Thread
from urllib.parse import urlsplit


class Relay:
    def __init__(self, listener, server):
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.delay, self.down, self.allowance = 0, False, float("inf")
        """Seconds that each piece waits; and the bytes that may yet be sent before it goes down."""
        self._sockets = []
        Thread(target=self._accept, args=(listener, urlsplit(server.url).port), daemon=True).start()

    def cut(self):
        self.down, self.allowance = True, float("inf")
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self, listener, port):
        with suppress(OSError):
            while near := listener.accept()[0]:
                if self.down:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", port))
                self._sockets += [near, far]
                for ends in (near, far, True), (far, near, False):
                    Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, sink, outgoing):
        with suppress(OSError):
            while data := source.recv(1 << 18):
                self.allowance -= len(data) * outgoing
                if self.allowance < 0:
                    self.cut()
                time.sleep(self.delay)
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)


@contextmanager
def relaying(server):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield (relay := Relay(listener, server))
        relay.cut()
