"""One mention: why it has its label, and every way to change that."""

from flask import request
from flask.typing import ResponseReturnValue

from evenhand.app import persons
from evenhand.app.book import Book
from evenhand.app.deciding import decide, into, naming, row_at
from evenhand.app.pages import desk, render, screen

blueprint = screen("people")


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
        query=query,
        candidates=persons.candidates(people, mention, query),
    )


@blueprint.post("/mention")
def correct() -> ResponseReturnValue:
    book, form = desk().derived(Book), request.form
    mention = row_at(book.audit.mentions, form["at"])
    if "gender" in form:
        return decide([{"action": "gender", "value": form["gender"], **naming(book, mention)}])
    if "other" in form:
        other = into(naming(book, row_at(book.audit.mentions, form["other"])))
        return decide([{"action": "merge", **naming(book, mention), **other}])
    return decide([{"action": form["action"], **naming(book, mention)}])
