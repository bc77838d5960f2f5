"""The server answers its own page, on this computer, and nothing else."""

import http.client
import threading

import pytest

from xltree.app.server import Server

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def server():
    with Server(0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("method", "path", "headers", "status"),
    [
        ("GET", "/", {}, 200),
        ("GET", "/", {"Host": "localhost:{port}"}, 200),
        ("GET", "/", {"Host": "other.example:{port}"}, 403),
        ("GET", "/../handler.py", {}, 404),
        ("POST", "/handle", JSON | {"Origin": "http://127.0.0.1:{port}"}, 200),
        ("POST", "/handle", JSON | {"Origin": "http://other.example"}, 403),
        ("POST", "/handle", JSON | {"Origin": "null"}, 403),
        ("POST", "/handle", {"Content-Type": "text/plain"}, 403),
        ("POST", "/handle", JSON | {"Content-Length": "9999999999"}, 413),
    ],
)
def test_who_is_answered(server, method, path, headers, status):
    assert server.server_address[0] == "127.0.0.1"
    connection = http.client.HTTPConnection(*server.server_address)
    connection.request(method, path, "", {name: text.format(port=server.server_port) for name, text in headers.items()})
    assert connection.getresponse().status == status


def test_a_port_that_is_taken_gets_a_message(server, run):
    status, _, error = run("app", "--no-browser", "--port", server.server_port)
    assert status == 2 and "Choose another with --port" in error
