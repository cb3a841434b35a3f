"""The flags, one after another: accept the rewrite, type another, or dismiss."""

import polars as pl
from flask import abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from evenhand import EvenhandError
from evenhand.app import wording
from evenhand.app.book import Book, Quoted, Row, Stretch
from evenhand.app.deciding import decide, pointing_at, row_at
from evenhand.app.desk import Desk
from evenhand.app.pages import Tab, desk, render, screen

blueprint = screen("flags")
_CONTEXT_CHARACTERS = 220


def _left(opened: Desk) -> int:
    return opened.audit.flags["decision"].null_count()


TAB = Tab("Flags", "flags.show", _left)


@blueprint.get("/flags")
def show() -> ResponseReturnValue:
    """The flag `at` a place. Else the first open one `after` a number, or from the top."""
    flags, book = wording.queue(desk().audit, desk().review.original), desk().derived(Book)
    still_open = flags.filter(pl.col("decision").is_null())
    tally = dict(flags["decision"].value_counts().iter_rows())
    if "at" not in request.args:
        later = still_open.filter(pl.col("number") > request.args.get("after", 0, type=int))
        if following := pl.concat([later, still_open]).head(1).to_dicts():
            return redirect(_address(following[0]))
        first = _address(flags.row(0, named=True)) if flags.height else None
        return render("flags.html", flag=None, size=flags.height, tally=tally, first=first, book=book)
    flag = _flag(flags, request.args["at"], request.args.get("rule"))
    number = flag["number"]
    alike = flags.filter(pl.col("text").str.to_lowercase() == flag["text"].lower(), rule=flag["rule"])
    return render(
        "flags.html",
        book=book,
        flag=flag,
        size=flags.height,
        tally=tally,
        context=_context(book, flag),
        rewrite=wording.rewrite_of(book, flag),
        is_withdrawn=flag["decision"] == "dismissed" and not wording.deciding_rows(book.audit, flag),
        alike=0 if alike["decision"].is_in(["accepted", "typed"]).any() else alike["decision"].null_count(),
        previous=_address(flags.row(number - 2, named=True)) if number > 1 else None,
        following=_address(flags.row(number, named=True)) if number < flags.height else None,
    )


@blueprint.post("/flags")
def settle() -> ResponseReturnValue:
    book, form = desk().derived(Book), request.form
    original = desk().review.original.flags
    flag = _flag(original, form["at"], form["rule"])
    earlier = wording.deciding_rows(book.audit, flag)
    cells = {"action": form["action"], "value": flag["rule"], **pointing_at(book, flag)}
    if form["action"] == "dismiss-all":
        cells = {"action": "dismiss", "target": flag["text"], "value": flag["rule"]}
    elif form["action"] == "rewrite":
        if not form["words"].strip():
            raise EvenhandError("type the sentence as it should read, or dismiss the flag.")
        # The box held the words of the page's own rewrite, which may be one typed earlier.
        shown = wording.rewrite_of(
            book, _flag(wording.queue(book.audit, desk().review.original), form["at"], form["rule"])
        )
        text, start, end = book.texts[flag["document"]], flag["start"], flag["end"]
        target = f"{text[shown.start : start]}[[{text[start:end]}]]{text[end : shown.end]}"
        cells |= {"target": " ".join(target.split()), "value": form["words"]}
    elif form["action"] not in ("accept", "dismiss"):
        abort(400)
    return decide([cells], earlier)


def _flag(flags: pl.DataFrame, place: str, rule: str | None) -> Row:
    return row_at(flags.filter(rule=rule) if rule else flags, place)


def _address(flag: Row) -> str:
    return url_for(".show", at=f"{flag['start']}-{flag['document']}", rule=flag["rule"])


def _context(book: Book, flag: Row) -> Quoted:
    """A whole item, or as much of a book's paragraph as fits."""
    text = book.texts[flag["document"]]
    if flag["document"] in book.items:
        return book.sentence(
            flag | {"sentence_start": 0, "sentence_end": len(text)}, 10 * _CONTEXT_CHARACTERS
        )
    near = Stretch(flag["document"], max(flag["start"] - 2 * _CONTEXT_CHARACTERS, 0), len(text))
    start, end = next(span for span in book.paragraphs(near) if span[1] > flag["start"])
    return book.sentence(flag | {"sentence_start": start, "sentence_end": end}, _CONTEXT_CHARACTERS)
