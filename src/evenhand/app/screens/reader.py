"""The book itself, chapter by chapter, with its people and flags marked and its cast beside it."""

import polars as pl
from flask import abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from evenhand.app import marking, persons
from evenhand.app.book import Book, Chapter
from evenhand.app.pages import Tab, desk, render, screen

blueprint = screen("reader")
TAB = Tab("Read", "reader.show")
_CAST_SHOWN = 40


@blueprint.get("/read")
def show() -> str:
    book, number = desk().derived(Book), request.args.get("chapter", 1, type=int)
    if not 1 <= number <= len(book.chapters):
        abort(404)
    chapter = book.chapters[number - 1]
    mentions, flags = (_in(chapter, table) for table in (book.audit.mentions, book.audit.flags))
    speakers = desk().derived(persons.everyone).select("person", "called")
    turns = _in(chapter, book.audit.turns).join(speakers, on="person", how="left", maintain_order="left")
    marks = [
        table.select(columns).rows_by_key("document", named=True, include_key=True)
        for table, columns in (
            (mentions, ("document", "start", "end", "person", "name", "gender")),
            (flags, ("document", "start", "end", "rule", "message")),
            (turns, ("document", "start", "gender", "called")),
        )
    ]
    text = [
        paragraph
        for stretch in chapter.stretches
        for paragraph in marking.paragraphs(book, stretch, *(it.get(stretch.document, []) for it in marks))
    ]
    counted = mentions.filter(pl.lit(book.audit.settings["animals"]) | ~pl.col("animal"))
    cast = (
        mentions.group_by("person", maintain_order=True)
        .agg(pl.col("document", "start").first(), here=pl.len())
        .join(book.audit.people.select("person", "name", "named", "gender", "animal"), on="person")
        .filter(pl.col("named") | (pl.col("here") > 1))
        .sort("here", "named", "name", "person", descending=[True, True, False, False])
    )
    return render(
        "reader.html",
        book=book,
        number=number,
        chapter=chapter,
        paragraphs=text,
        cast=cast.head(_CAST_SHOWN).to_dicts(),
        others=max(cast.height - _CAST_SHOWN, 0),
        totals=dict(counted["gender"].value_counts().iter_rows()),
    )


@blueprint.get("/read/place")
def place() -> ResponseReturnValue:
    """Opens the book at a mention or a flag."""
    document, start = request.args["document"], request.args.get("start", 0, type=int)
    number = desk().derived(Book).chapter_at(document, start) or abort(404)
    mark = "flag" if "flag" in request.args else "at"
    return redirect(url_for(".show", chapter=number, _anchor=f"{mark}-{start}-{document}"))


def _in(chapter: Chapter, table: pl.DataFrame) -> pl.DataFrame:
    stretches = chapter.stretches
    return table.filter(
        pl.col("document").is_in([stretch.document for stretch in stretches]),
        pl.col("start").is_between(
            min(it.start for it in stretches), max(it.end for it in stretches), "left"
        ),
    ).sort("start", maintain_order=True)
