"""Who may use the app: the browser that was given the key, from the app's own pages."""

import secrets
from functools import partial
from urllib.parse import quote, urlencode, urlsplit

from flask import Flask, after_this_request, g, redirect, request
from werkzeug import Response

HOST = "127.0.0.1"
_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
"""The report's charts are drawn with style attributes."""
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, port: int) -> None:
        self.port = port
        self._key = secrets.token_urlsafe(32)
        self._tickets: list[str] = []
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}
        self._cookie = f"evenhand-{port}"  # A browser keeps one set of cookies for all of a host's ports.

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.port}/?key={self._key}"

    def address_for_one_use(self) -> str:
        """To start a browser with, since any user of the machine can read a program's arguments."""
        self._tickets.append(secrets.token_urlsafe(32))
        return f"http://{HOST}:{self.port}/?key={self._tickets[-1]}"

    def protect(self, app: Flask) -> None:
        app.before_request(self._admit)
        app.after_request(_secured)

    def _admit(self) -> Response | None:
        g.nonce = secrets.token_urlsafe(16)
        host = request.headers.get("Host")
        if host not in self._hosts or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            return _refused("Evenhand answers only its own pages, at its own address.")
        is_opened = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        if self._is_key(request.args.get("key", "")):
            after_this_request(partial(self._remembered, is_opened))
            return redirect(_without_key(), 303) if is_opened else None
        # A page on another port of this computer is the "same site", and would be sent the cookie.
        is_ours = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin")
        if _same(request.cookies.get(self._cookie, ""), self._key) and (is_ours or is_opened):
            return None
        return _refused("Open the whole address that Evenhand printed when it started, with its key.")

    def _is_key(self, given: str) -> bool:
        if ticket := next((ticket for ticket in self._tickets if _same(given, ticket)), None):
            self._tickets.remove(ticket)
        return bool(ticket) or _same(given, self._key)

    def _remembered(self, is_browser: bool, response: Response) -> Response:
        """A browser has the cookie from here on. A script may keep none, and is sent on with its key."""
        response.set_cookie(self._cookie, self._key, httponly=True, samesite="Lax")
        if response.location and not is_browser:
            parts = urlsplit(response.location)
            response.location = parts._replace(query=f"key={self._key}&{parts.query}").geturl()
        return response


def _without_key() -> str:
    rest = urlencode([pair for pair in request.args.items(multi=True) if pair[0] != "key"])
    return f"/{quote(request.path.lstrip('/'))}{'?' if rest else ''}{rest}"


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _refused(reason: str) -> Response:
    return Response(f"{reason}\n", 403, mimetype="text/plain")


def _secured(response: Response) -> Response:
    response.headers.update({**_HEADERS, "Content-Security-Policy": _POLICY.format(nonce=g.nonce)})
    return response
