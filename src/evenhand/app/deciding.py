"""A reviewer's decision becomes rows of the corrections, and the page that it was made on is drawn again."""

import re
from collections.abc import Sequence

import polars as pl
from flask import redirect, request, url_for
from werkzeug import Response

from evenhand import EvenhandError
from evenhand.app.book import Book, Row
from evenhand.app.pages import desk

Cells = dict[str, str]
_OWN_PAGE = re.compile(r"/audits/[\w%.~!$&'()*+,;=:@/?#-]*", re.ASCII)


def decide(rows: Sequence[Cells], undone: Sequence[Row] = ()) -> Response:
    """`undone` are the rows that these take the place of. All of them hold, or none."""
    made = desk().amend(rows, undone).corrections.tail(len(rows))
    if not made["matched"].all():
        desk().amend(undone, rows)
        raise EvenhandError(f"that was not saved: {made.filter(~pl.col('matched'))['message'][0]}.")
    return back()


def back() -> Response:
    asked = request.form.get("back", "")
    return redirect(asked if _OWN_PAGE.fullmatch(asked) else url_for("corrections.show"), 303)


def row_at(table: pl.DataFrame, place: str) -> Row:
    """The mention or flag that a page means by "START-DOCUMENT". The page may be older than the audit."""
    start, _, document = place.partition("-")
    found = table.filter(pl.col("start").cast(pl.String) == start, document=document)
    if found.is_empty():
        raise EvenhandError(
            "that has been changed meanwhile, in another tab or by a command. Reload the page."
        )
    return found.row(0, named=True)


def pointing_at(book: Book, row: Row) -> Cells:
    """The cells that name one mention or flag."""
    target = book.quotation(row["document"], row["start"], row["end"])
    return {"target": target, "document": row["document"], "start": str(row["start"])}


def naming(book: Book, mention: Row) -> Cells:
    """The cells that name its person: by name where the text has it, since that outlasts a rewording."""
    theirs = book.audit.mentions.filter(person=mention["person"])
    named = theirs.filter(pl.col("text") == pl.col("name")).to_dicts()
    if named and "[[" not in named[0]["name"]:
        return pointing_at(book, named[0]) | {"target": named[0]["name"]}
    return pointing_at(book, mention)


def into(cells: Cells) -> Cells:
    """The same person, as the one to merge or move into."""
    return {"value": cells["target"], "into_document": cells["document"], "into_start": cells["start"]}
