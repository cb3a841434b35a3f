"""Comments in a Word file.

Word takes no comment inside a text box or a picture's description, and python-docx none inside a
note. Those go on the box, the picture or the note's mark.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from copy import deepcopy
from io import BytesIO
from itertools import accumulate
from typing import Any, NamedTuple

import docx
from docx.document import Document
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml
from docx.text.run import Run

from evenhand.report.comments.anchoring import AUTHOR, Comment, anchor

# A text box is stored twice, and moved text stays behind at its old place.
_HIDDEN = (
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
    qn("w:moveFrom"),
    qn("w:del"),
)


class _Piece(NamedTuple):
    text: str
    run: Any
    """Where a comment on this text goes."""
    element: Any = None
    """The run's own text element, at which it can be split."""


def add_comments(original: bytes, audited: str, comments: Sequence[Comment]) -> tuple[bytes, list[bool]]:
    """The commented file, and whether each comment was placed."""
    document = docx.Document(BytesIO(original))
    pieces, starts = _pieces(document)
    spans = anchor(comments, audited, "".join(piece.text for piece in pieces))
    # From the end backwards, so that each split leaves the earlier offsets as they were.
    for offset in sorted({offset for span in spans for offset in span or ()}, reverse=True):
        index = bisect_right(starts, offset) - 1
        if index < len(pieces) and pieces[index].element is not None:
            _split(pieces[index], offset - starts[index])

    pieces, starts = _pieces(document)
    for comment, span in zip(comments, spans, strict=True):
        if span:
            first, last = (pieces[bisect_right(starts, offset) - 1] for offset in (span[0], span[1] - 1))
            runs = [Run(first.run, document), Run(last.run, document)]
            document.add_comment(runs, comment.text, author=AUTHOR, initials="EH")
    copy = BytesIO()
    document.save(copy)
    return copy.getvalue(), [span is not None for span in spans]


def _pieces(document: Document) -> tuple[list[_Piece], list[int]]:
    """The running text and then all that hangs from it, with the offset at which each piece starts."""
    body = document.element.body
    running, attached = [], []
    for element in _visible(body, qn("w:t"), qn("wp:docPr")):
        *inner, run = element.iterancestors(qn("w:r"))
        if element.tag == qn("wp:docPr"):
            attached.append(_Piece(element.get("descr", ""), run))
        elif inner:
            attached.append(_Piece(element.text or "", run))
        else:
            running.append(_Piece(element.text or "", run, element))
    pieces = [piece for piece in (*running, *attached, *_notes(document)) if piece.text]
    return pieces, list(accumulate((len(piece.text) for piece in pieces), initial=0))


def _notes(document: Document) -> Iterator[_Piece]:
    for relation in document.part.rels.values():
        kind = relation.reltype.rpartition("/")[2].removesuffix("s")
        if kind in ("footnote", "endnote"):
            notes = {note.get(qn("w:id")): note for note in parse_xml(relation.target_part.blob)}
            for mark in _visible(document.element.body, qn(f"w:{kind}Reference")):
                if (note := notes.get(mark.get(qn("w:id")))) is not None:
                    text = "".join(element.text or "" for element in _visible(note, qn("w:t")))
                    yield _Piece(text, mark.getparent())


def _visible(root: Any, *tags: str) -> Iterator[Any]:
    return (element for element in root.iter(*tags) if next(element.iterancestors(*_HIDDEN), None) is None)


def _split(piece: _Piece, at: int) -> None:
    """Move what follows `at` in a run to a new run with the same formatting."""
    element, run = piece.element, piece.run
    if not at and element.getprevious() is run.rPr:
        return
    tail = deepcopy(element)
    element.text, tail.text = element.text[:at], element.text[at:]
    for half in (element, tail):
        half.set(qn("xml:space"), "preserve")
    rest = run.makeelement(run.tag, run.attrib)
    rest.extend([*map(deepcopy, run.findall(qn("w:rPr"))), tail, *element.itersiblings()])
    run.addnext(rest)
