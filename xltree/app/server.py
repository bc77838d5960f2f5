"""`xltree app`: serves the page to this computer alone."""

import json
import traceback
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from xltree.app.handler import first_screen, handle
from xltree.app.static_files import FIRST_SCREEN, static_files
from xltree.errors import InputError
from xltree.files.reading import MAX_FILE_MB

_LOOPBACK = "127.0.0.1"
# A file grows by a third in base 64, and may come with a few others.
_MOST_BYTES = 2 * MAX_FILE_MB * 2**20
_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "json": "application/json",
    "svg": "image/svg+xml",
}


class Server(ThreadingHTTPServer):
    def __init__(self, port: int) -> None:
        """Port 0 takes any that is free."""
        try:
            super().__init__((_LOOPBACK, port), _Requests)
        except (OSError, OverflowError):
            raise InputError(f"Port {port} cannot be used. Choose another with --port, or leave that out.") from None
        self.files = static_files() | {FIRST_SCREEN: first_screen("server").encode()}
        self.hosts = {f"{name}:{self.server_port}" for name in (_LOOPBACK, "localhost")}

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_port}/"


class _Requests(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        if not self._is_ours:
            self.send_error(HTTPStatus.FORBIDDEN)
        elif name not in self.server.files:
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            self._start(_TYPES[name.rpartition(".")[2]])
            self.wfile.write(self.server.files[name])

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        # Another site cannot send JSON without first asking, which this server never allows.
        if not self._is_ours or self.path != "/handle" or self.headers.get_content_type() != "application/json":
            self.send_error(HTTPStatus.FORBIDDEN)
        elif not length.isdecimal() or int(length) > _MOST_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            # When the page cancels, it hangs up, and the job's next report ends the job.
            with suppress(ConnectionError):
                self._answer(self.rfile.read(int(length)))

    def _answer(self, body: bytes) -> None:
        """A line of JSON for each report, and then one for the reply."""
        self._start("application/x-ndjson")
        try:
            reply = handle(body.decode(), lambda doing: self._send(json.dumps({"progress": doing})))
        except ConnectionError:
            raise
        except Exception as error:
            traceback.print_exc()
            reply = json.dumps({"failure": repr(error)})
        self._send(reply)

    @property
    def _is_ours(self) -> bool:
        """The name matters as well as the address, since another site's name can be made to lead here."""
        host, origin = self.headers.get("Host"), self.headers.get("Origin")
        return host in self.server.hosts and origin in (None, f"http://{host}")

    def _start(self, kind: str) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Content-Security-Policy", "frame-ancestors 'none'")
        self.end_headers()

    def _send(self, line: str) -> None:
        self.wfile.write(f"{line}\n".encode())

    def log_message(self, format: str, *args: object) -> None:
        """The terminal stays quiet."""
