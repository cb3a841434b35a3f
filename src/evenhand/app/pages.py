"""How a screen is drawn: with the report's templates and styles, in the app's frame."""

import errno
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from flask import Blueprint, Flask, abort, current_app, g, redirect, request, url_for
from jinja2 import ChoiceLoader, Environment, PackageLoader, PrefixLoader
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from evenhand import EvenhandError, report
from evenhand.app.desk import Desk
from evenhand.app.shelf import Shelf

_HTTP_PROBLEMS = {
    404: "There is no such page. The audit may have been moved or deleted.",
    413: "That is larger than Evenhand takes here.",
    500: "Evenhand met a fault of its own, and has printed it in the window it was started from. "
    "Your corrections are safe.",
}


@dataclass(frozen=True)
class Tab:
    title: str
    endpoint: str
    badge: Callable[[Desk], int | None] = lambda _: None
    """How much is left to do there."""
    is_shown: Callable[[Desk], bool] = lambda desk: desk.kind == "audit"
    beside: str = ""
    """Another screen that lies under this tab."""


def shelf() -> Shelf:
    found: Shelf = current_app.config["SHELF"]
    return found


def desk() -> Desk:
    """The audit that the address names."""
    found: Desk = g.desk
    return found


def screen(name: str, kinds: tuple[str, ...] | None = ("audit",)) -> Blueprint:
    """For pages about one audit. `kinds` are the results they can show; None needs no result yet."""
    blueprint = Blueprint(name, __name__, url_prefix="/audits/<audit>")

    @blueprint.url_value_preprocessor
    def take_name(_: str | None, values: dict[str, Any] | None) -> None:
        g.audit_name = values.pop("audit") if values else None

    @blueprint.url_defaults
    def give_name(_: str, values: dict[str, Any]) -> None:
        values.setdefault("audit", g.get("audit_name"))

    @blueprint.before_request
    def open_audit() -> Response | None:
        g.desk = shelf().desk(g.audit_name) or abort(404)
        if kinds is None or desk().kind in kinds:
            return None
        return abort(404) if desk().kind else redirect(url_for("running.show"))

    return blueprint


def render(template: str, **context: Any) -> str:
    opened = g.get("desk")
    tabs = [tab for tab in current_app.config["TABS"] if opened and tab.is_shown(opened)]
    common = {"desk": opened, "tabs": tabs, "nonce": g.nonce}
    return _environment().get_template(f"app/{template}").render(common | context)


def framed(page: str, title: str) -> str:
    """A report's page, under the app's bar. Only the page's one script, which ends it, is let run."""
    top, _, script = page.rpartition("<script>")
    head, _, body = top.partition("</head>\n<body>")
    above = render("above_report.html")
    script = script.replace("</body>", render("below_report.html", title=title) + "</body>")
    styles = f'<link rel="stylesheet" href="{url_for("static", filename="app.css")}">'
    return f'{head}{styles}</head>\n<body class="framed">{above}{body}<script nonce="{g.nonce}">{script}'


def prepare(app: Flask) -> None:
    app.register_error_handler(EvenhandError, lambda error: _problem(str(error), 400))
    app.register_error_handler(OSError, _disk_problem)
    app.register_error_handler(HTTPException, _http_problem)


def _problem(message: str, status: int) -> tuple[str, int]:
    g.pop("desk", None)  # Its bar may be the very thing that cannot be drawn.
    return render("problem.html", message=message), status


def _http_problem(error: HTTPException) -> tuple[str, int]:
    status = error.code or 500
    return _problem(_HTTP_PROBLEMS.get(status, "That request made no sense. Reload the page."), status)


def _disk_problem(error: OSError) -> tuple[str, int]:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return _problem("The disk is full, so that was not saved. Make room, and try again.", 507)
    return _problem(
        f"Cannot use {error.filename or shelf().folder}: {error.strerror}. Check the folder.", 400
    )


@cache
def _environment() -> Environment:
    base = report.environment()
    own = PrefixLoader({"app": PackageLoader(__package__)})
    environment = base.overlay(loader=ChoiceLoader([own, PackageLoader("evenhand.report")]))
    environment.globals = base.globals | {"url": url_for, "request": request, "grounds": report.grounds}
    environment.filters = base.filters | {"at": lambda row: f"{row['start']}-{row['document']}"}
    return environment
