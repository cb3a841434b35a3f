"""The whole cast in one table."""

import polars as pl
from flask import request

from evenhand.app import persons
from evenhand.app.book import Book
from evenhand.app.pages import Tab, desk, render, screen

blueprint = screen("cast")
TAB = Tab("Cast", "cast.show")

_ROWS_A_PAGE = 50
_VIEWS = {
    "all": ("Everyone", pl.lit(True)),
    "named": ("With a name", pl.col("name").is_not_null()),
    "doubtful": ("Unknown, or guessed from a name", pl.col("evidence").is_in(["none", "first-name"])),
    "corrected": ("Settled by you", pl.col("evidence") == "correction"),
    "animals": ("Animals", pl.col("animal")),
}


@blueprint.get("/cast")
def show() -> str:
    query, view = request.args.get("q", ""), request.args.get("view", "all")
    cast = persons.by_urgency(desk().derived(persons.everyone).filter("is_counted"), desk().review.original)
    found = cast.filter(persons.called(query), _VIEWS.get(view, _VIEWS["all"])[1])
    pages = max(-(-found.height // _ROWS_A_PAGE), 1)
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    return render(
        "cast.html",
        book=desk().derived(Book),
        people=found.slice((page - 1) * _ROWS_A_PAGE, _ROWS_A_PAGE).to_dicts(),
        size=cast.height,
        found=found.height,
        page=page,
        pages=pages,
        query=query,
        view=view,
        views={key: title for key, (title, _) in _VIEWS.items()},
        totals=persons.totals(desk().audit),
    )
