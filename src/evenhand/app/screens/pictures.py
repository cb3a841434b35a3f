"""Coding the pictures, one at a time."""

from collections.abc import Iterator

import polars as pl
from flask import Response, abort, request, url_for
from flask.typing import ResponseReturnValue

from evenhand.app.book import Book, Row, Stretch
from evenhand.app.deciding import decide
from evenhand.app.desk import Desk
from evenhand.app.pages import Tab, desk, render, screen

_REACH = 500
"""Characters that are shown either side of a picture in a book without pages."""
_LONGEST_PAGE = 4_000


def has_pictures(desk: Desk) -> bool:
    if desk.kind != "audit":
        return False
    return any(it.height for it in (desk.audit.pictures, desk.audit.album.left_out, desk.audit.album.pages))


blueprint = screen("pictures")
TAB = Tab(
    "Pictures", "pictures.show", lambda desk: distinct(desk)["coding"].null_count(), has_pictures, "album"
)


def distinct(desk: Desk) -> pl.DataFrame:
    """A picture that the book repeats is coded once."""
    pictures = desk.audit.pictures.with_columns(times=pl.len().over("look"))
    return pictures.unique("look", keep="first", maintain_order=True)


@blueprint.get("/pictures")
def show() -> str:
    """`at` names a picture. With `after`, it is the next that is left in the `task`."""
    album, pictures = desk().audit.album, distinct(desk())
    queues = {
        "code": pictures.filter(pl.col("coding").is_null()),
        "check": pictures.drop_nulls("carried_from"),
        "settle": album.differences.with_columns(times=1),
    }
    task = request.args["task"] if request.args.get("task") in queues else "code"
    left = queues[task]
    rows = (pictures if task == "code" else left).to_dicts()
    after = request.args.get("after", -1, type=int)
    asked = [row for row in rows if row["look"] == request.args.get("at")]
    picture = next(
        iter(asked or left.filter(pl.col("number") >= after).to_dicts() or left.head(1).to_dicts()), None
    )
    context = {
        "total": len(rows),
        "left": left.height,
        "carried": queues["check"].height,
        "task": task,
        "album": album,
    }
    if picture is None:
        return render("pictures.html", picture=None, **context)
    index = rows.index(picture)
    made = desk().audit.corrections.filter(pl.col("value") != "bring back", action="picture", matched=True)
    return render(
        "pictures.html",
        picture=picture,
        position=index + 1,
        neighbours=[rows[at]["look"] if 0 <= at < len(rows) else None for at in (index - 1, index + 1)],
        figures=album.figures(picture["coding"]) if picture["coding"] else [],
        last=made["value"].last(),
        paragraphs=list(_text_beside(desk().derived(Book), picture)),
        then=url_for("pictures.show", after=picture["number"], task=task),
        **context,
    )


@blueprint.post("/pictures")
def code() -> ResponseReturnValue:
    form = request.form
    action = "picture-settled" if form.get("settles") else "picture"
    return decide(
        *desk().audit.album.amendment([{"action": action, "target": form["look"], "value": form["value"]}])
    )


@blueprint.get("/pictures/image/<picture>")
def image(picture: str) -> Response:
    data = desk().audit.album.thumbnail(picture) or abort(404)
    return Response(data, mimetype="image/jpeg" if data.startswith(b"\xff\xd8") else "image/svg+xml")


def _text_beside(book: Book, picture: Row) -> Iterator[tuple[str, str]]:
    """The paragraphs of its page, each with the kind of its section."""
    document, at = picture["document"], picture["start"]
    first, last = at - _REACH, at + _REACH
    if picture["page"]:
        near = (
            it
            for it in book.sections(document)
            if it["start"] - _LONGEST_PAGE < at < it["end"] + _LONGEST_PAGE
        )
        own = [section for section in near if section["page"] == picture["page"]]
        first, last = (own[0]["start"], own[-1]["end"]) if own else (0, 0)
    text = book.texts[document]
    around = Stretch(document, max(first - _LONGEST_PAGE, 0), min(last + _LONGEST_PAGE, len(text)))
    for start, end in book.paragraphs(around):
        if start < last and end > first:
            yield book.section_at(document, start)["kind"] + " nearest" * (start <= at < end), text[start:end]
