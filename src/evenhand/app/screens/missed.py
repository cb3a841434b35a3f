"""A person whom the audit missed: find the word, and say who it is."""

import re
from bisect import bisect_left
from itertools import islice

from flask import abort, request
from flask.typing import ResponseReturnValue

from evenhand import EvenhandError
from evenhand.app import persons
from evenhand.app.book import Book, Row, Stretch
from evenhand.app.deciding import decide, into, naming, pointing_at, row_at
from evenhand.app.pages import desk, render, screen

blueprint = screen("missed")
_MOST_LISTED = 12
_LONGEST_NAME = 80


@blueprint.get("/missed/find")
def find() -> str:
    """For those who cannot select a word, and for a name that is easier typed than found."""
    book, number = desk().derived(Book), request.args.get("chapter", 1, type=int)
    if not 1 <= number <= len(book.chapters):
        abort(404)
    query = request.args.get("q", "")
    found = (
        word for stretch in book.chapters[number - 1].stretches for word in _unmarked(book, stretch, query)
    )
    return render(
        "find_missed.html", book=book, number=number, query=query, found=list(islice(found, _MOST_LISTED))
    )


@blueprint.get("/missed")
def show() -> str:
    book, query = desk().derived(Book), request.args.get("q", "")
    word = _selected(book)
    whole = Stretch(word["document"], 0, len(book.texts[word["document"]]))
    return render(
        "missed.html",
        book=book,
        word=word,
        has_repeats=len(_unmarked(book, whole, word["text"])) > 1 or word["text"][0].isupper(),
        query=query,
        candidates=persons.candidates(desk().derived(persons.everyone), word, query),
    )


@blueprint.post("/missed")
def add() -> ResponseReturnValue:
    book, form = desk().derived(Book), request.form
    word = _selected(book)
    cells = {"action": "add", **pointing_at(book, word)}
    if "everywhere" in form:
        is_local = word["document"] in book.items or not word["text"][0].isupper()
        cells |= {"target": word["text"], "document": word["document"] if is_local else "", "start": ""}
    if "other" in form:
        return decide([cells | into(naming(book, row_at(book.audit.mentions, form["other"])))])
    return decide([cells | {"value": form["gender"]}])


def _selected(book: Book) -> Row:
    """The browser's count of characters may be a little out, so the nearest place with its words is taken."""
    start, _, document = request.values["at"].partition("-")
    words = re.sub(r"^\W+|(['’]s)?\W*$", "", request.values["words"][: 2 * _LONGEST_NAME])
    if document not in book.texts or not start.isdecimal():
        abort(404)
    if not 0 < len(words) <= _LONGEST_NAME:
        raise EvenhandError("select only the name, or the one word that stands for the person.")
    near = Stretch(document, max(int(start) - 5, 0), int(start) + 2 * _LONGEST_NAME)
    found = [word for word in _unmarked(book, near, words) if word["start"] <= int(start) + 10]
    if not found:
        raise EvenhandError(
            f"select whole words that are not yet marked. To change “{words}”, click its mark."
        )
    return min(found, key=lambda word: abs(word["start"] - int(start)))


def _unmarked(book: Book, stretch: Stretch, words: str) -> list[Row]:
    """The places where these words stand outside any mention, each shaped like one."""
    if not words.strip():
        return []
    pattern = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, words.split())) + r"(?!\w)", re.IGNORECASE)
    text = book.texts[stretch.document]
    taken = book.audit.mentions.filter(document=stretch.document).select("start", "end").sort("start").rows()
    found = []
    for match in pattern.finditer(text, stretch.start, stretch.end):
        before = bisect_left(taken, (match.end(),))
        if not before or taken[before - 1][1] <= match.start():
            line = text.rfind("\n", 0, match.start()) + 1, text.find("\n", match.end()) % (len(text) + 1)
            found.append(
                {"document": stretch.document, "start": match.start(), "end": match.end(), "text": match[0]}
                | {"sentence_start": line[0], "sentence_end": line[1]}
                | {"person": "", "name": None, "gender": "unknown"}
            )
    return found
