"""All the pictures at once: those left out, regions to draw, the coding sheet and a second reviewer."""

import tempfile
from io import BytesIO
from pathlib import Path

import polars as pl
from flask import Response, abort, redirect, request, send_file, url_for
from flask.typing import ResponseReturnValue

from evenhand import EvenhandError
from evenhand.app.deciding import decide
from evenhand.app.pages import desk, render, screen, shelf
from evenhand.app.screens.pictures import distinct
from evenhand.app.uploads import safe_name

blueprint = screen("album")
_SHOWN = 60
_ACTIONS = ("picture", "picture-second", "picture-settled")


@blueprint.get("/album")
def show() -> str:
    is_left_out = "left-out" in request.args
    left_out = desk().audit.album.left_out.with_columns(times=pl.len().over("look"))
    left_out = left_out.unique("look", keep="first", maintain_order=True)
    rows = left_out if is_left_out else distinct(desk())
    pages = max(-(-rows.height // _SHOWN), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    return render(
        "album.html",
        album=desk().audit.album,
        rows=rows.slice((page - 1) * _SHOWN, _SHOWN).to_dicts(),
        is_left_out=is_left_out,
        page=page,
        pages=pages,
    )


@blueprint.get("/album/page")
def page() -> str:
    album = desk().audit.album
    views = album.pages.to_dicts() or abort(404)
    asked = request.args.get("document"), request.args.get("position", type=int)
    index = next((at for at, it in enumerate(views) if (it["document"], it["position"]) == asked), 0)
    place = {name: views[index][name] for name in ("document", "position")}
    return render(
        "album_page.html",
        album=album,
        view=views[index],
        neighbours=[views[at] if 0 <= at < len(views) else None for at in (index - 1, index + 1)],
        regions=desk().audit.pictures.filter(**place).to_dicts(),
    )


@blueprint.get("/album/view")
def view() -> Response:
    data = desk().audit.album.page_view(request.args["document"], request.args.get("position", 0, type=int))
    return Response(data or abort(404), mimetype="image/jpeg")


@blueprint.post("/album/page")
def draw() -> ResponseReturnValue:
    form = request.form
    box = [form.get(side, 0, type=int) / 100 for side in ("left", "top", "right", "bottom")]
    return decide([desk().audit.album.region(form["document"], form.get("position", 0, type=int), box)])


@blueprint.get("/album/share")
def share() -> str:
    return render(
        "album_share.html",
        album=desk().audit.album,
        agreement=desk().audit.album.agreement.to_dicts(),
        others=[it for it in shelf().recent() if it.kind == "audit" and it.name != desk().name],
    )


@blueprint.post("/album/sheet")
def sheet() -> ResponseReturnValue:
    with tempfile.TemporaryDirectory(dir=desk().folder, prefix=".evenhand-") as folder:
        path = Path(folder, "pictures.xlsx")
        desk().audit.album.write_sheet(path, blank="blank" in request.form)
        return send_file(
            BytesIO(path.read_bytes()), as_attachment=True, download_name=f"{desk().name} pictures.xlsx"
        )


@blueprint.post("/album/share")
def bring_in() -> ResponseReturnValue:
    action = request.form["whose"] if request.form.get("whose") in _ACTIONS else abort(400)
    with tempfile.TemporaryDirectory(dir=desk().folder, prefix=".evenhand-") as folder:
        if (file := request.files.get("file")) and file.filename:
            file.save(path := Path(folder, safe_name(file.filename)))
        elif other := shelf().desk(request.form.get("other", "")):
            other.audit.write_corrections(path := Path(folder, safe_name(f"{other.name}.csv")))
        else:
            raise EvenhandError("choose a file or an audit first.")
        try:
            rows = desk().audit.album.codings_in(path, action)
        except EvenhandError as error:
            raise EvenhandError(str(error).replace(str(path), path.name)) from error
    added, removed = desk().audit.album.amendment(rows)
    matched = desk().amend(added, removed).corrections.tail(len(rows))["matched"]
    if rows and not matched.any():
        desk().amend(removed, added)
        raise EvenhandError("none of those codings is of a picture in this book, so nothing has changed.")
    return redirect(url_for("album.share", taken=matched.sum(), missed=(~matched).sum()), 303)
