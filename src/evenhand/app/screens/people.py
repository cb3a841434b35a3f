"""One mention: why it has its label, and every way to change that."""

import polars as pl
from flask import request
from flask.typing import ResponseReturnValue

from evenhand.app import persons
from evenhand.app.book import Book, Row
from evenhand.app.deciding import decide, into, naming, pointing_at, row_at
from evenhand.app.pages import desk, render, screen

blueprint = screen("people")
_MOST_PLACES_TO_SPLIT = 30


@blueprint.get("/mention")
def show() -> str:
    book, people = desk().derived(Book), desk().derived(persons.everyone)
    mention, query = row_at(book.audit.mentions, request.args["at"]), request.args.get("q", "")
    theirs = book.audit.mentions.filter(person=mention["person"])
    return render(
        "mention.html",
        book=book,
        mention=mention,
        person=people.filter(person=mention["person"]).row(0, named=True),
        words=theirs.group_by("text", maintain_order=True).len().sort("len", descending=True).rows(),
        splits=_places_to_split(theirs, mention),
        query=query,
        candidates=persons.candidates(people, mention, query),
    )


@blueprint.post("/mention")
def correct() -> ResponseReturnValue:
    book, form = desk().derived(Book), request.form
    mention = row_at(book.audit.mentions, form["at"])

    def other(field: str) -> Row:
        return row_at(book.audit.mentions, form[field])

    if "gender" in form:
        return decide([{"action": "gender", "value": form["gender"], **naming(book, mention)}])
    if "merge" in form:
        return decide([{"action": "merge", **naming(book, mention), **into(naming(book, other("merge")))}])
    if "move" in form:
        return decide([{"action": "move", **pointing_at(book, mention), **into(naming(book, other("move")))}])
    if "split" in form:
        return decide([{"action": "split", **pointing_at(book, other("split"))}])
    if form["action"] in ("move", "unmark"):
        actions = ["move"] if form["action"] == "move" else ["move", "not-a-person"]
        return decide([{"action": action, **pointing_at(book, mention)} for action in actions])
    return decide([{"action": form["action"], **naming(book, mention)}])


def _places_to_split(theirs: pl.DataFrame, mention: Row) -> list[Row]:
    """This mention, the first of each wording, and then the rest, for two people who are called alike."""
    is_this = (pl.col("document") == mention["document"]) & (pl.col("start") == mention["start"])
    later = theirs.with_columns(is_this=is_this, is_new=pl.col("text").str.to_lowercase().is_first_distinct())
    later = later.filter((pl.int_range(pl.len()) > 0) | (pl.col("text").n_unique() > 1))
    ranked = later.sort(
        "is_this", "is_new", pl.col("kind") != "pronoun", descending=True, maintain_order=True
    )
    return ranked.head(_MOST_PLACES_TO_SPLIT).to_dicts()
