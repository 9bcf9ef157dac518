"""Listening on a port."""

from __future__ import annotations

import errno
import os
import socket
import threading

import uvicorn
from starlette.types import ASGIApp

from stateview.basis.errors import InputError
from stateview.transports.http.access import Access
from stateview.transports.http.application import Application
from stateview.transports.http.connections import ParserChoice
from stateview.transports.http.guard import Guard
from stateview.workspace.stand_in import StandIn

_SHUTDOWN_SECONDS = 2
_BACKLOG = 2048


class Server:
    """Takes its port at once, so that `url` is known and a port in use fails before anything is printed."""

    def __init__(
        self, application: ASGIApp, port: int, access: Access | None = None, *, lifespan: bool = False
    ) -> None:
        access = access or Access()
        self._socket = _listen(access.bind, port)
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(access.bind, access.bind)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}"
        config = uvicorn.Config(
            Guard(application, access),
            interface="asgi3",
            lifespan="on" if lifespan else "off",
            http=ParserChoice,
            ws="wsproto",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serves until `stop`, or on the main thread until Ctrl-C."""
        with self._socket:
            self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


class BackgroundServer:
    """A server on its own thread, for the UI and for tests."""

    def __init__(self, stand_in: StandIn, port: int) -> None:
        self._stand_in = stand_in
        self._port = port
        self._running: tuple[Server, threading.Thread] | None = None
        self.url = ""

    def start(self) -> None:
        server = Server(Application(self._stand_in), self._port)
        thread = threading.Thread(target=server.run, name="stateview-http", daemon=True)
        thread.start()
        self._running, self.url = (server, thread), server.url

    def stop(self) -> None:
        if self._running:
            server, thread = self._running
            self._running = None
            server.stop()
            thread.join(_SHUTDOWN_SECONDS + 1)


def _listen(host: str, port: int) -> socket.socket:
    # asyncio turns off Nagle's delay only on sockets that name their protocol.
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen(_BACKLOG)
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port; 0 takes a free one.") from None
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}. Check --host and --port.") from None
    return listener
