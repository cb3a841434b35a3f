"""The first screen: drop files, or open a recent audit."""

import shutil
from pathlib import PurePosixPath

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import NonNegativeInt, TypeAdapter, ValidationError

from evenhand.app import uploads
from evenhand.app.pages import render, shelf

blueprint = Blueprint("start", __name__)


@blueprint.get("/")
def enter() -> ResponseReturnValue:
    if shelf().opened and shelf().desk(shelf().opened or ""):
        return redirect(url_for("running.show", audit=shelf().opened))
    return show()


@blueprint.get("/audits")
def show() -> str:
    return render("start.html", recent=shelf().recent(), shelf=shelf())


@blueprint.post("/audits")
def create() -> ResponseReturnValue:
    """Takes each file's name and size, and says where to send those that it wants."""
    try:
        offered = TypeAdapter(list[tuple[str, NonNegativeInt]]).validate_python(request.get_json())
    except ValidationError:
        abort(400)
    order, places = uploads.plan(offered, shutil.disk_usage(shelf().folder).free)
    first = PurePosixPath(order.files[0].path)
    title = first.parts[0] if len(first.parts) > 1 else first.stem
    others = len({PurePosixPath(upload.path).parts[0] for upload in order.files}) - 1
    desk = shelf().new(f"{title[:45]} and {others} more" if others else title)
    desk.run.place(order)
    return {
        "send": [
            None if place is None else url_for("running.receive", audit=desk.name, number=place)
            for place in places
        ],
        "then": url_for("running.received", audit=desk.name),
    }
