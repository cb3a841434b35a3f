"""Tracked changes to the paragraphs of a Word file."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import accumulate
from typing import Any

from lxml import etree

from evenhand.revising.formats.runs import SPACE
from evenhand.schema.flags import Edit

AUTHOR = "Evenhand"

_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNSEEN = ("del", "moveFrom", "pPr", "rPr", "txbxContent", "drawing", "pict", "rt", "AlternateContent")


def name_of(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def pieces_of(paragraph: Any) -> Iterator[tuple[Any, str]]:
    """The elements that show a paragraph's own text, with the author's changes accepted."""
    for child in paragraph:
        name = name_of(child)
        if name_of(paragraph) == "r" and (name == "t" or name in _CHARACTERS):
            yield child, _CHARACTERS.get(name, child.text or "")
        elif name not in _UNSEEN and not _is_hidden(child):
            yield from pieces_of(child)


def _is_hidden(run: Any) -> bool:
    setting = run.find("{*}rPr/{*}vanish")
    return setting is not None and not {"0", "false", "off"} & set(setting.values())


class Tracker:
    def __init__(self, namespace: str, ids: Iterator[int]) -> None:
        """`ids` are those that no change or comment in the file has."""
        self._namespace, self._ids = namespace, ids

    def new(self, name: str, *children: Any, text: str | None = None, **attributes: object) -> Any:
        element = etree.Element(self.tag(name), {self.tag(key): str(it) for key, it in attributes.items()})
        element.extend(children)
        if text is not None:
            element.text = text
            element.set(SPACE, "preserve")
        return element

    def tag(self, name: str) -> str:
        return f"{{{self._namespace}}}{name}"

    def track(self, paragraph: Any, edits: Sequence[Edit]) -> list[list[Any]]:
        """For each edit, in order, the deletions and the insertion that make it."""
        pieces = list(pieces_of(paragraph))
        ends = list(accumulate(len(text) for _, text in pieces))
        placed = [(it, end - len(text), end) for (it, text), end in zip(pieces, ends, strict=True) if text]
        # From the end backwards, so that each cut leaves the earlier offsets as they were.
        return [self._change(placed, edit) for edit in reversed(edits)][::-1]

    def put(self, elements: Sequence[Any], beside: Any, after: bool) -> None:
        """Outside the author's own insertion, which is cut in two, or they would be the author's too."""
        while name_of(beside.getparent()) in ("ins", "moveTo"):
            if (
                first := beside.getnext() if after else beside
            ) is not None and first.getprevious() is not None:
                self._part_from(first)
            beside = beside.getparent()
        for element in reversed(elements) if after else elements:
            (beside.addnext if after else beside.addprevious)(element)

    def _change(self, pieces: Sequence[tuple[Any, int, int]], edit: Edit) -> list[Any]:
        gone = [
            self._own_run(piece, edit.start - start, edit.end - start)
            for piece, start, end in pieces
            if start < edit.end and edit.start < end and edit.start < edit.end
        ]
        if gone:
            model, made = gone[0], [self._deleted(run) for run in gone]
            beside = made[-1]
        else:
            piece, start, _ = next(it for it in pieces if edit.start <= it[2])
            model = beside = self._own_run(piece, 0, edit.start - start) if edit.start else piece.getparent()
            made = []
        if edit.text:
            looks = [deepcopy(it) for it in model.findall("{*}rPr")]
            for look in looks:
                look[:] = [it for it in look if name_of(it) not in ("rPrChange", "ins", "del")]
            run = self.new("r", *looks, self.new("t", text=edit.text))
            made.append(self.new("ins", run, id=next(self._ids), author=AUTHOR))
            self.put(made[-1:], beside, after=edit.end > 0)
        return made

    def _own_run(self, piece: Any, start: int, end: int) -> Any:
        """A run that holds just this stretch of a piece."""
        if name_of(piece) == "t":
            text, start = piece.text, max(start, 0)
            piece.set(SPACE, "preserve")
            piece.text = text[:start] or text[:end]
            for rest in filter(None, (text[end:], text[start:end] if start else "")):
                piece.addnext(self.new("t", text=rest))
            piece = piece.getnext() if start else piece
        if piece.getnext() is not None:
            self._part_from(piece.getnext())
        if piece.getprevious() is not None and name_of(piece.getprevious()) != "rPr":
            self._part_from(piece)
        return piece.getparent()

    def _part_from(self, first: Any) -> None:
        """Moves an element and those after it to a new parent like their own."""
        parent = first.getparent()
        rest = parent.makeelement(parent.tag, parent.attrib)
        rest.extend(map(deepcopy, parent.findall("{*}rPr")))
        for change in (it for it in rest.iter() if it.get(self.tag("id"))):
            change.set(self.tag("id"), str(next(self._ids)))
        rest.extend([first, *first.itersiblings()])
        parent.addnext(rest)

    def _deleted(self, run: Any) -> Any:
        deletion = self.new("del", id=next(self._ids), author=AUTHOR)
        run.addprevious(deletion)
        deletion.append(run)
        for text in run.iterfind("{*}t"):
            text.tag = self.tag("delText")
        return deletion
