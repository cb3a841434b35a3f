"""Word documents, as they read with every tracked change accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from evenhand.reading.blocks import Block, Holder, clean, is_note_mark
from evenhand.reading.compose import Result, compose
from evenhand.reading.markup import Element, describes_picture, name_of, text_of
from evenhand.reading.office import OfficeFile, image_link, qn, take, untaken
from evenhand.reading.pictures.crops import crop_of
from evenhand.reading.pictures.linked import in_package, with_images
from evenhand.reading.pictures.marking import marker
from evenhand.reading.rejoining import runs_on
from evenhand.reading.source import Source, damaged
from evenhand.schema.documents import Skipped
from evenhand.schema.settings import Settings

# A text box is stored twice, the second time as a fallback for old versions of Word.
_UNSEEN = frozenset(
    ("del", "movefrom", "fallback", "ppr", "rpr", "instrtext", "rt", "sdtpr", "trpr", "posoffset")
)
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "nobreakhyphen": "-"}
_FORMULAS = {"f": ("", "/", ""), "ssup": ("", "^", ""), "rad": ("√", " ", ""), "d": ("(", ", ", ")")}
"""What stands before, between and after the terms."""
_KIND_OF_STYLE = re.compile(
    r"(?P<contents>(toc|contents) (\d|heading)|table of figures)|(?P<index>index (\d|heading))"
    r"|(?P<references>bibliography.*)|(?P<caption>.*caption)"
)
_QUOTATION_STYLE = re.compile(r"quot(e|ation)|block text|extract|epigraph")


@dataclass(frozen=True)
class _Style:
    name: str = ""
    level: int = 0
    is_list: bool = False
    marks_first_row: bool = False
    is_hidden: bool | None = None


@dataclass
class _Paragraph:
    """A paragraph being read: its text page by page, and the boxes, pictures and notes it points to."""

    pages: list[tuple[int, list[str]]]
    attached: list[Block] = field(default_factory=list)
    is_hidden: bool = False


def read(source: Source, settings: Settings) -> Iterator[Result]:
    file = OfficeFile(source, "a Word document")
    body = file.part(file.main).find(qn("w:body"))
    if body is None:
        raise damaged("a Word document")
    styles: dict[str | None, _Style] = {}
    note_parts, diagrams = [], {}
    for key, (kind, name) in file.links(file.main).items():
        if kind in ("footnotes", "endnotes"):
            note_parts.append(file.part(name))
        elif kind == "diagramData":
            diagrams[key] = file.part(name)
        elif kind == "styles":
            styles = _styles(file.part(name))
    notes = {(name_of(note), note.get(qn("w:id"))): note for part in note_parts for note in part}
    has_pages = body.find(f".//{qn('w:lastRenderedPageBreak')}") is not None
    blocks = list(_Reader(styles, notes, diagrams, has_pages, file.images(file.main)).blocks(body, "body"))
    if body.find(f".//{qn('w:altChunk')}") is not None:
        yield Skipped(
            source.path, "embeds another file that cannot be read; open it in Word and save it again"
        )
    if not any(block.text.strip() for block in blocks) and body.find(f".//{qn('w:drawing')}") is not None:
        yield Skipped(source.path, "holds only pictures; if they show text, save it as PDF for OCR")
    blocks += [block for part in (body, *note_parts, *diagrams.values()) for block in untaken(part)]
    results = compose(source, [*blocks, *file.unread_beside(file.main)], settings)
    yield from with_images(results, in_package(file), settings)


class _Reader:
    def __init__(
        self,
        styles: dict[str | None, _Style],
        notes: dict[tuple[str, str | None], Element],
        diagrams: dict[str, Element],
        has_pages: bool,
        images: dict[str, str],
    ) -> None:
        self._images = images
        self._styles, self._notes, self._diagrams = styles, notes, diagrams
        self._has_pages = has_pages
        """Only Word itself records where its pages ended."""
        self._page = 1

    def blocks(self, container: Element, kind: str) -> Iterator[Block]:
        paragraph = None
        for child in container:
            name = name_of(child)
            if name == "p":
                paragraph = paragraph or _Paragraph([(self._page, [])])
                paragraph.is_hidden = bool(self._style(child, "w:pPr/w:pStyle").is_hidden)
                self._collect(child, paragraph)
                # A drop capital is a paragraph of its own, and a deleted paragraph mark joins two.
                if _value(child, "w:pPr/w:framePr", "w:dropCap") in ("drop", "margin"):
                    continue
                if _find(child, "w:pPr/w:rPr/w:del") is None or child.getnext() is None:
                    yield from self._finish(child, paragraph, kind)
                    paragraph = None
            elif name == "tr" and _find(child, "w:trPr/w:del") is None:
                yield from self._row(child, kind)
            elif name in (
                "tbl",
                "tc",
                "alternatecontent",
                "choice",
                "smarttag",
                "sdt",
                "sdtcontent",
                "customxml",
                "ins",
                "moveto",
            ):
                is_contents = _value(child, "w:sdtPr/w:docPartObj/w:docPartGallery") == "Table of Contents"
                yield from self.blocks(child, "contents" if is_contents else kind)
        if paragraph:
            yield from self._finish(container, paragraph, kind)

    def _row(self, row: Element, kind: str) -> Iterator[Block]:
        """Each cell of a row that crosses a page records the same break."""
        first = last = self._page
        holder = Holder("header-row" if self._is_header(row) else "row")
        cells = [cell for cell in row if name_of(cell) in ("tc", "sdt", "customxml")]
        for number, cell in enumerate(cells):
            self._page = first
            for block in self.blocks(cell, kind):
                if block.row is None and len(cells) > 1:
                    block.row, block.cell = holder, number
                yield block
            last = max(last, self._page)
        self._page = last

    def _is_header(self, row: Element) -> bool:
        """Few authors mark a header as one. Most set the first row in bold, or choose a style that does."""
        if _is_on(row, "w:trPr/w:tblHeader"):
            return True
        table, below = row.getparent(), next(row.itersiblings(row.tag), None)
        if table is None or below is None or table.find(row.tag) is not row:
            return False
        style = self._style(table, "w:tblPr/w:tblStyle")
        is_styled = style.marks_first_row and _value(table, "w:tblPr/w:tblLook", "w:firstRow") != "0"
        return is_styled or (self._stands_out(row) and not self._stands_out(below))

    def _stands_out(self, row: Element) -> bool:
        styles = (self._styles.get(name.get(qn("w:val")), _Style()) for name in row.iter(qn("w:pStyle")))
        runs = [run for run in row.iter(qn("w:r")) if text_of(run).strip()]
        return any("head" in style.name for style in styles) or all(_is_on(run, "w:rPr/w:b") for run in runs)

    def _collect(self, element: Element, paragraph: _Paragraph) -> None:
        for child in element:
            name = name_of(child)
            pieces = paragraph.pages[-1][1]
            if name in _UNSEEN or (name == "r" and self._is_unseen(child, paragraph)):
                continue
            if name == "t":
                pieces.append(take(child))
            elif name in _FORMULAS:
                pieces.append(self._formula(child, "".join(pieces[-1:])))
            elif name in _CHARACTERS:
                pieces.append(_CHARACTERS[name])
            elif name == "lastrenderedpagebreak":
                self._page += 1
                paragraph.pages.append((self._page, []))
            elif name == "txbxcontent":
                paragraph.attached += self._aside(child, "sidebar")
            elif name in ("footnotereference", "endnotereference"):
                note = self._notes.pop((name.removesuffix("reference"), child.get(qn("w:id"))), None)
                paragraph.attached += [] if note is None else self._aside(note, "footnote")
            elif link := image_link(child, self._images):
                paragraph.attached += self._picture(child, link)
            elif name == "relids" and (key := child.get(qn("r:dm"), "")) in self._diagrams:
                labels = (
                    "".join(map(take, label.iter(qn("a:t")))) for label in self._diagrams[key].iter(qn("a:p"))
                )
                paragraph.attached += [Block(label, kind="sidebar", page=self._label()) for label in labels]
            else:
                alt_text = child.get("descr" if name == "docpr" else "alt", "")
                if describes_picture(alt_text):
                    paragraph.attached.append(Block(alt_text, kind="alt-text", page=self._label()))
                self._collect(child, paragraph)

    def _picture(self, image: Element, link: str) -> list[Block]:
        """A note has links of its own. An embedded object, such as an equation, has an image of itself."""
        above = {name_of(parent): parent for parent in image.iterancestors()}
        if above.keys() & {"object", "footnote", "endnote"}:
            return []
        about = above.get("drawing", image).find(".//{*}docPr")
        alt_text = above.get("shape", image).get("alt", "") if about is None else about.get("descr", "")
        return [marker(link, alt_text if describes_picture(alt_text) else "", self._label(), crop_of(image))]

    def _style(self, element: Element, path: str) -> _Style:
        return self._styles.get(_value(element, path), _Style())

    def _is_unseen(self, run: Element, paragraph: _Paragraph) -> bool:
        """A run's own setting outranks its style's, and that its paragraph's."""
        settings = (_hides(run), self._style(run, "w:rPr/w:rStyle").is_hidden, paragraph.is_hidden)
        if next(setting for setting in settings if setting is not None):
            return True
        is_raised = _value(run, "w:rPr/w:vertAlign") == "superscript"
        if not is_raised or any(name_of(child).endswith("notereference") for child in run):
            return False
        is_typed_mark = is_note_mark("".join(paragraph.pages[-1][1][-4:]), text_of(run))
        return is_typed_mark and bool([take(text) for text in run.iter(qn("w:t"))])

    def _formula(self, element: Element, before: str) -> str:
        """On one line: "1/2", "x^2"."""
        terms = []
        for child in element:
            term = _Paragraph([(self._page, [])])
            self._collect(child, term)
            if text := "".join(piece for _, pieces in term.pages for piece in pieces):
                terms.append(
                    f"({text})" if re.search(r"[-+−]", text[1:]) and name_of(element) != "d" else text
                )
        opening, between, closing = _FORMULAS[name_of(element)]
        return " " * before[-1:].isdigit() + opening + between.join(terms) + closing

    def _aside(self, container: Element, kind: str) -> list[Block]:
        page = self._page
        blocks = [replace(block, level=0, page=self._label(page)) for block in self.blocks(container, kind)]
        self._page = page
        return blocks

    def _finish(self, element: Element, paragraph: _Paragraph, kind: str) -> Iterator[Block]:
        style = self._style(element, "w:pPr/w:pStyle")
        styled = _KIND_OF_STYLE.fullmatch(style.name)
        numbering = _value(element, "w:pPr/w:numPr/w:numId")
        template = Block(
            "",
            holder=Holder("list-item") if (numbering != "0" if numbering else style.is_list) else None,
            level=_outline_level(element) or style.level,
            kind=styled.lastgroup if styled and styled.lastgroup else kind,
            is_quoted=bool(_QUOTATION_STYLE.search(style.name)),
        )
        previous = ""
        for page, text in _whole_words(paragraph.pages, is_heading=bool(template.level)):
            lines = [clean(line) for line in ([text] if template.level else text.split("\n"))]
            for index, line in enumerate(filter(None, lines)):
                continues = runs_on(previous, line) if index else bool(previous)
                yield replace(template, text=line, page=self._label(page), is_continuation=continues)
                previous = line
        yield from paragraph.attached

    def _label(self, page: int | None = None) -> str | None:
        return str(page or self._page) if self._has_pages else None


def _whole_words(pages: list[tuple[int, list[str]]], is_heading: bool) -> list[tuple[int, str]]:
    """A paragraph's text on each page, with a word or a heading that a page break splits kept whole."""
    joined: list[tuple[int, str]] = []
    for page, pieces in pages:
        text = "".join(pieces)
        if joined and joined[-1][1].strip() and (is_heading or not joined[-1][1][-1].isspace()):
            rest, _, text = (text, "", "") if is_heading else text.partition(" ")
            joined[-1] = (joined[-1][0], joined[-1][1] + rest)
        joined.append((page, text))
    return joined


def _hides(element: Element) -> bool | None:
    return None if _find(element, "w:rPr/w:vanish") is None else _is_on(element, "w:rPr/w:vanish")


def _styles(definitions: Element) -> dict[str | None, _Style]:
    by_id = {style.get(qn("w:styleId")): style for style in definitions.iterfind(qn("w:style"))}
    styles = {}
    for key, style in by_id.items():
        name = (_value(style, "w:name") or "").lower()
        level, is_hidden = 0, None
        ancestor: Element | None = style
        for _ in range(20):  # A publisher's "Chapter Title" is usually based on a built-in heading.
            if ancestor is None:
                break
            built_in = re.fullmatch(r"heading ([1-9])", (_value(ancestor, "w:name") or "").lower())
            level = level or (int(built_in[1]) if built_in else _outline_level(ancestor))
            is_hidden = _hides(ancestor) if is_hidden is None else is_hidden
            ancestor = by_id.get(_value(ancestor, "w:basedOn") or "")
        styles[key] = _Style(
            name,
            level,
            is_hidden=is_hidden,
            is_list=_find(style, "w:pPr/w:numPr") is not None,
            marks_first_row=any(part.get(qn("w:type")) == "firstRow" for part in style),
        )
    return styles


def _outline_level(element: Element) -> int:
    level = _value(element, "w:pPr/w:outlineLvl") or ""
    return int(level) + 1 if level.isdecimal() and int(level) < 9 else 0


def _find(element: Element, path: str) -> Element | None:
    return element.find(_qualified(path))


@cache
def _qualified(path: str) -> str:
    return "/".join(map(qn, path.split("/")))


def _is_on(element: Element, path: str) -> bool:
    return _find(element, path) is not None and _value(element, path) not in ("0", "false", "off")


def _value(element: Element, path: str, attribute: str = "w:val") -> str | None:
    found = _find(element, path)
    return None if found is None else found.get(qn(attribute))
