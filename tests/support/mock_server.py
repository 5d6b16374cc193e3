"""An HTTP server on loopback that answers as a test tells it to, and a keyring in memory."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import keyring
from keyring.backend import KeyringBackend

from asmeant import servers


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class MockServer:
    address: str = ""
    requests: list = field(default_factory=list)


def reply(body=b"", status=200, headers=""):
    """A whole HTTP answer. A body that is not bytes is sent as JSON."""
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return f"HTTP/1.0 {status} -\r\nContent-Length: {len(body)}\r\n{headers}\r\n".encode() + body


@contextmanager
def mock_server(respond):
    """`respond(request)` returns the bytes to send, or yields them piece by piece."""
    mock = MockServer()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            mock.requests.append(request := Request(self.path, dict(self.headers), body))
            answer = respond(request)
            with suppress(OSError):
                for piece in [answer] if isinstance(answer, bytes) else answer:
                    self.wfile.write(piece)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        mock.address = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            with using_keyring(MemoryKeyring()):
                yield mock
        finally:
            server.shutdown()


def chat_server(answer):
    """`answer(system, user)` returns the model's text."""

    def respond(request):
        text = answer(*(message["content"] for message in request.json["messages"]))
        return reply({"choices": [{"message": {"role": "assistant", "content": text}}]})

    return mock_server(respond)


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.passwords = {}

    def get_password(self, service, username):
        return self.passwords.get((service, username))

    def set_password(self, service, username, password):
        self.passwords[service, username] = password

    def delete_password(self, service, username):
        del self.passwords[service, username]


@contextmanager
def using_keyring(backend):
    """So that no test reads or writes the keyring of the person who runs it."""
    before = keyring.core._keyring_backend
    keyring.set_keyring(backend)
    try:
        yield backend
    finally:
        keyring.core._keyring_backend = before
        servers._stored_key.cache_clear()
