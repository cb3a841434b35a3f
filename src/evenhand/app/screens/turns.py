"""One turn of speech: who is taken to speak it, and who does."""

import re

from flask import request
from flask.typing import ResponseReturnValue

from evenhand.app import persons
from evenhand.app.book import Book
from evenhand.app.deciding import decide, into, naming, pointing_at, row_at
from evenhand.app.pages import desk, render, screen

blueprint = screen("turns")


@blueprint.get("/turn")
def show() -> str:
    book, people = desk().derived(Book), desk().derived(persons.everyone)
    turn, query = row_at(book.audit.turns, request.args["at"]), request.args.get("q", "")
    speaker = people.filter(person=turn["person"] or "").to_dicts()
    return render(
        "turn.html",
        book=book,
        turn=turn,
        said=book.sentence(turn | {"sentence_start": 0, "sentence_end": len(book.texts[turn["document"]])}),
        speaker=speaker[0] if speaker else None,
        query=query,
        candidates=persons.near(people, book.audit, turn, query),
    )


@blueprint.post("/turn")
def correct() -> ResponseReturnValue:
    book = desk().derived(Book)
    turn = row_at(book.audit.turns, request.form["at"])
    word = next(re.compile(r"\w+").finditer(book.texts[turn["document"]], turn["start"]))
    cells = {"action": "speaker", **pointing_at(book, turn | {"start": word.start(), "end": word.end()})}
    if speaker := request.form["speaker"]:
        cells |= into(naming(book, row_at(book.audit.mentions, speaker)))
    return decide([cells])
