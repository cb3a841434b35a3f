"""Puts the app together, and listens on this computer alone."""

import errno
import logging
import signal
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from flask import Flask
from werkzeug.serving import make_server

from evenhand import EvenhandError
from evenhand.app import pages, screens
from evenhand.app.guarding import HOST, Guard
from evenhand.app.shelf import Shelf, holds_audit


def serve(folder: Path | None, port: int, opens_browser: bool, announce: Callable[[str], None]) -> None:
    """Until it is interrupted. `folder` is an audit, or a folder of them."""
    with running(folder or Path.home() / "Evenhand", port) as guard, suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        announce(f"Evenhand is at {guard.address}")
        announce("Keep this window open while you work. Ctrl-C stops it, and nothing is lost.")
        sys.stdout.flush()
        if opens_browser:
            webbrowser.open(guard.address_for_one_use())
        while True:  # Polars sets up Ctrl-C so that it does not end an untimed wait.
            time.sleep(0.5)


@contextmanager
def running(folder: Path, port: int = 0) -> Iterator[Guard]:
    folder = folder.expanduser().resolve()
    opened = folder.name if holds_audit(folder) else None
    with _listening(port) as listener, closing(Shelf(folder.parent if opened else folder, opened)) as shelf:
        guard = Guard(listener.getsockname()[1])
        # Its log of requests would hold the key and the text that was searched for.
        logging.getLogger("werkzeug").setLevel(logging.ERROR)
        server = make_server(HOST, guard.port, _application(shelf, guard), True, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        try:
            yield guard
        finally:
            server.shutdown()


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use by another program" if error.errno == errno.EADDRINUSE else "is not open to you"
        raise EvenhandError(
            f"port {port} {cause}. Give another, or leave out --port for a free one."
        ) from error


def _application(shelf: Shelf, guard: Guard) -> Flask:
    app = Flask(__package__)
    app.config.update(SHELF=shelf, MAX_CONTENT_LENGTH=20_000_000, MAX_FORM_MEMORY_SIZE=20_000_000)
    app.config.update(MAX_FORM_PARTS=10_000)
    guard.protect(app)
    pages.prepare(app)
    screens.register(app)
    return app
