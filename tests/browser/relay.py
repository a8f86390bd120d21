"""A player's network: a relay on loopback that a test can cut, or silence without a word."""

import contextlib
import socket
import socketserver
import threading


class Relay:
    def __init__(self, port):
        self._down = False
        self._silenced = set()
        self._open = set()
        relay = self

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                if not relay._down:
                    with contextlib.suppress(OSError):
                        relay._join(self.request, socket.create_connection(("127.0.0.1", port)))

        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler, False)
        self._server.daemon_threads = True
        self._server.request_queue_size = 64
        self._server.server_bind()
        self._server.server_activate()
        self.url = f"http://127.0.0.1:{self._server.server_address[1]}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def cut(self):
        """Break every connection, and refuse new ones until `mend`."""
        self._down = True
        for end in list(self._open):
            _shut(end)

    def mend(self):
        self._down = False

    def silence(self):
        """Let today's connections swallow everything, as when a phone changes networks."""
        self._silenced |= self._open

    def close(self):
        self.cut()
        self._server.shutdown()
        self._server.server_close()

    def _join(self, browser, server):
        self._open |= {browser, server}
        with server:
            back = threading.Thread(target=self._pass, args=(server, browser), daemon=True)
            back.start()
            self._pass(browser, server)
            back.join()
        self._open -= {browser, server}

    def _pass(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                if source not in self._silenced:
                    sink.sendall(data)
        if source not in self._silenced:
            _shut(sink)


def _shut(end):
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
