"""From the dropped files to a result: receive them, confirm the columns, and wait."""

import shutil
from typing import Any

from flask import abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from evenhand import EvenhandError
from evenhand.app import uploads
from evenhand.app.columns import Tables
from evenhand.app.pages import desk, render, screen
from evenhand.app.runs import Order

blueprint = screen("running", kinds=None)

STEPS = ("Reading", "Finding people", "Measuring", "Writing the report")
OPTIONAL_PARTS = ("contents", "index", "references", "credits", "code", "other-languages")
ENCODINGS = {
    "": "As the file says",
    "mac-roman": "Mac Roman",
    "cp1250": "Central European",
    "utf-16": "UTF-16",
}


@blueprint.put("/sources/<int:number>")
def receive(number: int) -> ResponseReturnValue:
    files = _order().files
    if number >= len(files) or (desk().run.sources / files[number].path).exists():
        abort(404)
    if request.content_length != files[number].size and (request.content_length or files[number].size):
        raise EvenhandError(f"{files[number].path} changed while it was being sent. Drop it again.")
    request.max_content_length = files[number].size + 1
    uploads.receive(request.stream, files[number], desk().run.sources)
    return "", 204


@blueprint.post("/sources")
def received() -> ResponseReturnValue:
    """A book has nothing to confirm, so its run starts at once."""
    order = _order()
    if not _missing(order) and not Tables(order, desk().run.sources).are_present:
        desk().run.start()
    return redirect(url_for(".show"), 303)


@blueprint.get("/")
def show() -> ResponseReturnValue:
    run = desk().run
    is_running, progress = run.is_running, run.progress
    if progress:
        return render("wait.html", progress=progress, is_running=is_running, steps=STEPS)
    return redirect(url_for("result.show" if desk().kind else ".choose"))


@blueprint.get("/setup")
def choose() -> str:
    order = _order()
    return render(
        "setup.html",
        order=order,
        missing=_missing(order),
        tables=Tables(order, desk().run.sources),
        optional_parts=OPTIONAL_PARTS,
        encodings=ENCODINGS,
    )


@blueprint.post("/setup")
def chosen() -> ResponseReturnValue:
    order, form = _order(), request.form
    if desk().run.is_running:
        raise EvenhandError("this audit is running. Cancel it first.")
    tables = Tables(order, desk().run.sources)
    order.is_glossary = form.get("kind") == "glossary" if desk().kind is None else order.is_glossary
    settings: dict[str, Any] = {"encoding": form.get("encoding")}
    if order.is_glossary:
        settings |= {f"{name}_column": form.get(name) for name in ("headword", "definition")}
    else:
        settings |= {"include": form.getlist("include"), "ocr": form.get("ocr")}
        settings |= tables.settings(form.getlist("text"), form.get("id", ""), form.getlist("by"))
    order.settings = {name: value for name, value in settings.items() if value}
    desk().run.place(order)
    return carry_on()


@blueprint.post("/run")
def carry_on() -> ResponseReturnValue:
    if missing := _missing(_order()):
        raise EvenhandError(f"{missing[0]} did not arrive. Drop the files again.")
    desk().run.start()
    return redirect(url_for(".show"), 303)


@blueprint.post("/cancel")
def cancel() -> ResponseReturnValue:
    desk().run.cancel()
    return redirect(url_for(".show"), 303)


@blueprint.post("/discard")
def discard() -> ResponseReturnValue:
    """Gives up a run. With no earlier result, the folder holds only our copies and goes too."""
    _order()
    desk().run.cancel()
    desk().run.note(None)
    if desk().kind:
        return redirect(url_for("result.show"), 303)
    for own in desk().folder.glob(".evenhand-*"):
        shutil.rmtree(own)
    if not any(desk().folder.iterdir()):
        desk().folder.rmdir()
    return redirect(url_for("start.show"), 303)


def _order() -> Order:
    return desk().run.order or abort(404)


def _missing(order: Order) -> list[str]:
    return [upload.path for upload in order.files if not (desk().run.sources / upload.path).exists()]
