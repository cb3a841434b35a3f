"""The blocks of an HTML tree. Markdown, EPUB and QTI all come through here."""

import re
from dataclasses import dataclass, replace
from functools import cache
from html import escape, unescape
from typing import Any, cast

from lxml import etree

from evenhand.reading.blocks import COMMENTS, DELETED, HIDDEN, Block, Holder, clean, is_note_mark
from evenhand.reading.pictures.marking import marker
from evenhand.reading.rejoining import paragraphs, runs_on
from evenhand.reading.source import Unreadable
from evenhand.schema.documents import OPTIONAL_PARTS, Role

Element = etree._Element
BACKGROUND = "data-evenhand-background"
"""The attribute in which a reader notes the image that a style sets behind an element."""

_INLINE_TAGS = """a abbr acronym b bdi bdo big cite code data dfn em font i img ins kbd label mark nobr q
ruby s samp small span strike strong sub sup time tt u var wbr math mrow mi mn mo ms mtext msup msub
msubsup mfrac msqrt mroot mstyle mfenced mover munder mspace semantics hottext inlinechoiceinteraction
inlinechoice gap textentryinteraction printedvariable templateinline feedbackinline endattemptinteraction
rb sayas phoneme emphasis prosody voice switch case default input"""
_NO_WORDS = frozenset(("head", "script", "style", "stylesheet", "rp", "annotation", "annotationxml"))
_HIDDEN_TAGS = frozenset(("title", "template", "noscript", "iframe", "del", "rt"))
_INLINE = frozenset(_INLINE_TAGS.split())
_SPACED = frozenset(("mi", "mn", "mo", "inlinechoice"))
_BLANKS = frozenset(("gap", "textentryinteraction", "printedvariable"))
_KIND_OF_TAG = {"figcaption": "caption", "caption": "caption", "aside": "sidebar", "nav": "contents"}
_ROLE_OF_TAG: dict[str, Role] = {
    "li": "list-item",
    **dict.fromkeys(("option", "simplechoice", "simpleassociablechoice", "gaptext"), "option"),
}
_KIND_OF_ROLE = {
    role: kind
    for kind, roles in {
        "contents": "toc loi lot landmarks page-list pagelist navigation table-of-contents",
        "index": "index",
        "references": "bibliography references",
        "credits": "credits credit copyright-page acknowledgments colophon imprint contentinfo",
        "footnote": "footnote footnotes endnote endnotes rearnote rearnotes footnote-refs",
        "caption": "caption figcaption msocaption",
        "sidebar": "sidebar",
    }.items()
    for role in roles.split()
}
# A class is a stylist's word, so it is trusted less than a role: class="index" may be a site's home page.
_TELLING_CLASSES = frozenset(("toc", "bibliography", "footnote", "footnotes", "caption", "msocaption"))
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_FILE_NAME = re.compile(r"\S+\.(png|jpe?g|gif|svg|tiff?|emf|wmf|webp)|(image|picture|graphic) ?\d*", re.I)
_SELF_CLOSED = re.compile(r"<(?!(?:br|hr|img)\b)([a-zA-Z][\w:-]*+)([^<>]*)/>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_NOTHING = re.compile(
    r"(?:(?:<br ?/?>|<p/>|<(?:p|div)(?: (?:class|style)=\"[^\"<>]*\")*>"
    r"(?:\s|&nbsp;|<br ?/?>)*+</(?:p|div)>)\s*+){8,}+"
)
_OPENING = re.compile(r"<[^<>]*+>?")
_TAG = re.compile(r"<(/?[a-zA-Z][\w:-]*+(\s[^<>]*+|/)?>|[!?].*)", re.DOTALL)
_UNSPOKEN_COMMENT = re.compile(r"\s*(\[|\?|evenhand-ignore)")
_DOCUMENT_EDGE = re.compile(r"</(body|html)\s*>|<\?xml[^<>]*>", re.IGNORECASE)


def parse_html(text: str) -> Element:
    # XHTML's <title/> would swallow the page, and the parser drops whatever follows </html>.
    text = _CDATA.sub(lambda found: escape(found[1]), text)
    text = _NOTHING.sub(lambda found: "<p></p>" + "\n" * found[0].count("\n"), text)
    text = _DOCUMENT_EDGE.sub("", _SELF_CLOSED.sub(r"<\1\2></\1>", text)).replace("\x00", " ")
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, no_network=True)
    root = _parsed(text.encode(errors="replace") + b"<p></p>", parser)
    if any("depth" in error.message for error in parser.error_log):
        raise Unreadable("nests its tags too deeply to be read whole; close the tags that were left open")
    return root if root is not None else etree.Element("html")


def parse_xml(data: bytes) -> Element:
    """Entities are not expanded, so a file can neither fetch anything nor swell."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, huge_tree=True)
    return _parsed(data.lstrip(b" \t\r\n"), parser)


def _parsed(data: bytes, parser: Any) -> Element:
    """Short of memory, libxml2 reports bad syntax, or gives half a page as if it were all."""
    try:
        return etree.fromstring(data, parser)
    finally:
        if any(error.type_name == "ERR_NO_MEMORY" for error in parser.error_log):
            raise MemoryError


def markup_only(html: str) -> str:
    """Keep as text each "<" that a person typed as a sign: "if a<b then she wins and b>c"."""
    return _OPENING.sub(lambda found: found[0] if is_tag(found[0]) else escape(found[0]), html)


def is_tag(text: str) -> bool:
    return bool(_TAG.fullmatch(text)) and (
        "=" in text or text[1] in "!?" or len(text.rstrip(" />").split()) < 3
    )


def name_of(element: Element) -> str:
    """A tag without namespace, case or hyphens, so that QTI 3's qti-item-body is QTI 2's itemBody."""
    return _plain_name(element.tag) if isinstance(element.tag, str) else ""


@cache
def _plain_name(tag: str) -> str:
    return re.split("[}:]", tag)[-1].lower().removeprefix("qti-").replace("-", "")


def describes_picture(alt_text: str) -> bool:
    return bool(alt_text.strip()) and not _FILE_NAME.fullmatch(alt_text.strip())


@dataclass(frozen=True)
class _Context:
    kind: str = "body"
    level: int = 0
    line: int | None = None
    is_quoted: bool = False
    holder: Holder | None = None
    row: Holder | None = None
    cell: int = 0

    def block(self, text: str, page: str | None) -> Block:
        held: dict[str, Any] = {"holder": self.holder, "row": self.row, "cell": self.cell}
        return Block(text, self.level, self.kind, page, self.line, self.is_quoted, **held)


class Walker:
    """Collects blocks from one tree or, for an EPUB, from several in turn."""

    def __init__(self, unseen: frozenset[str] = frozenset(), line_attribute: str | None = None) -> None:
        self.blocks: list[Block] = []
        self.unread: list[Block] = []
        self.page: str | None = None
        self.bookmarks: dict[str, list[Block]] = {}
        """Outline entries, and `pages` page labels, by the id of the element that they point to."""
        self.pages: dict[str, str] = {}
        self._unseen = _HIDDEN_TAGS | unseen
        self._line_attribute = line_attribute
        self._contexts = [_Context()]
        self._lines: list[list[str]] = [[]]
        self._pictures: list[Block] = []
        self._is_mid_paragraph = False
        self._cells = 0

    def walk(self, root: Element, kind: str = "body", holder: Holder | None = None) -> list[Block]:
        self._contexts = [_Context(kind, holder=holder)]
        pending: list[tuple[Element, bool]] = [(root, True)]
        while pending:
            element, is_opening = pending.pop()
            if is_opening and self._open(element):
                pending.append((element, False))
                pending.extend((child, True) for child in reversed(element))
                continue
            if not is_opening:
                self._close(element)
            if element is not root:
                self._write(element.tail)
        self._end_paragraph()
        return self.blocks

    def _open(self, element: Element) -> bool:
        """Start an element, and tell whether to look inside it."""
        name = name_of(element)
        if element.tag is etree.Entity:
            self._write(unescape(element.text or ""))
        if isinstance(element, etree._Comment) and not _UNSPOKEN_COMMENT.match(element.text or ""):
            self.unread.append(Block(element.text or "", kind=COMMENTS))
        if not name or name in _NO_WORDS or _is_other_case(element, name):
            return False
        roles = _roles(element)
        if self._turn_page(element, roles) or self._is_unseen(element, name, roles):
            return False
        if name == "br":
            self._lines.append([])
            return False
        if name not in _INLINE:
            self._end_paragraph()
            self._contexts.append(self._context_of(element, name, roles))
        self.blocks += self.bookmarks.pop(element.get("id") or element.get("name") or "", [])
        if name == "pre":
            self._add_preformatted(element)
            self._contexts.pop()
            return False
        if link := _image_link(element, name):
            self._pictures.append(self._marker(element, link))
        if name in ("img", "area"):
            self._add_picture(element)
        if name == "input" and element.get("type", "text").lower() in ("text", "button", "submit"):
            self._write(f" {element.get('value') or element.get('placeholder') or '___'} ")
        parent = element.getparent()
        if parent is not None and name_of(parent) == "mfrac" and parent[0] is not element:
            self._lines[-1] = ["".join(self._lines[-1]).rstrip(), "/"]
            self._write(element.text)
            return True
        self._write("“" if name == "q" else " ___ " if name in _BLANKS else " " if name in _SPACED else "")
        self._write(element.text)
        return True

    def _close(self, element: Element) -> None:
        name = name_of(element)
        if name not in _INLINE:
            self._end_paragraph()
            self._contexts.pop()
        self._write("”" if name == "q" else " " if name in _SPACED else "")

    def _is_unseen(self, element: Element, name: str, roles: set[str]) -> bool:
        if (
            name in self._unseen
            or element.get("hidden") is not None
            or _HIDDEN.search(element.get("style", ""))
        ):
            words = " ".join(map(str, element.itertext()))
            self.unread.append(Block(words, kind=DELETED if name in ("del", "s") else HIDDEN))
            return True
        if roles & {"noteref", "backlink"} and len(text_of(element)) < 15:
            return True
        if name in ("sup", "a") and self._lines[-1]:
            is_raised = name == "sup" or any(name_of(child) == "sup" for child in element)
            if is_raised and is_note_mark("".join(self._lines[-1][-4:]), text_of(element)):
                return True
        return False

    def _turn_page(self, element: Element, roles: set[str]) -> bool:
        """Note a new printed page, and tell whether the element is nothing but its number."""
        label = self.pages.get(element.get("id", ""))
        is_marker = "pagebreak" in roles or "pagenum" in element.get("class", "").split()
        if is_marker:
            label = label or element.get("title") or element.get("aria-label") or text_of(element)
        if label:
            is_mid_paragraph = self._is_mid_paragraph or any("".join(line).strip() for line in self._lines)
            unfinished = re.search(r"\S*$", "".join(self._lines[-1])[-80:])
            carried = unfinished[0] if unfinished and not self._contexts[-1].level else ""
            if not self._contexts[-1].level:
                self._lines[-1] = ["".join(self._lines[-1]).removesuffix(carried)]
                before = len(self.blocks)
                self._flush()
                self._is_mid_paragraph |= is_mid_paragraph and len(self.blocks) > before
            self._write(carried)
            self.page = re.sub(r"(?i)^(page|pg|p)\b\.? *", "", clean(label).strip("[]"))
        return is_marker and len(text_of(element)) < 15

    def _context_of(self, element: Element, name: str, roles: set[str]) -> _Context:
        outer = self._contexts[-1]
        roles = roles | (_TELLING_CLASSES & set(element.get("class", "").lower().split()))
        kinds = [_KIND_OF_ROLE[role] for role in sorted(roles) if role in _KIND_OF_ROLE]
        kind = kinds[0] if kinds else _KIND_OF_TAG.get(name, outer.kind)
        line = cast("int | None", element.sourceline)
        if self._line_attribute:
            stated = element.get(self._line_attribute, "")
            line = int(stated) if stated.isdecimal() else outer.line
        holder = outer.holder
        if name in _ROLE_OF_TAG and (holder is None or holder.role == "list-item"):
            holder = Holder(_ROLE_OF_TAG[name])
        self._cells += name in ("td", "th")
        return _Context(
            holder=holder,
            row=_row(element) if name == "tr" else outer.row,
            cell=self._cells if name in ("td", "th") else outer.cell,
            kind=outer.kind if outer.kind in OPTIONAL_PARTS else kind,
            level=int(name[1]) if re.fullmatch("h[1-6]", name) else outer.level if name == "p" else 0,
            line=line,
            is_quoted=outer.is_quoted or name == "blockquote" or bool(roles & {"epigraph", "quotation"}),
        )

    def _add_preformatted(self, element: Element) -> None:
        context = self._contexts[-1]
        kind = "code" if any(name_of(child) == "code" for child in element) else context.kind
        for line_break in element.iter("{*}br"):
            line_break.text = "\n"
        for block in paragraphs(text_of(element), context.line or 1):
            self.blocks.append(replace(context.block(block.text, self.page), kind=kind, line=block.line))

    def _marker(self, element: Element, link: str) -> Block:
        figure = next((parent for parent in element.iterancestors() if name_of(parent) == "figure"), ())
        captions = [text_of(child) for child in figure if name_of(child) == "figcaption"]
        captions += [element.get("alt", ""), element.get("title", "")]
        return marker(link, next(filter(describes_picture, captions), ""), self.page)

    def _add_picture(self, element: Element) -> None:
        context = self._contexts[-1]
        alt_text, title = element.get("alt", ""), element.get("title", "")
        is_initial = len(alt_text) == 1 and alt_text.isupper()  # A drop capital set as a picture.
        self._write(alt_text if is_initial else " ")
        for kind, text in (("alt-text", alt_text), ("caption", title if title != alt_text else "")):
            if describes_picture(text) and not is_initial:
                kind = context.kind if context.kind in OPTIONAL_PARTS else kind
                self._pictures.append(
                    replace(context.block(text, self.page), kind=kind, level=0, is_quoted=False)
                )

    def _write(self, text: str | None) -> None:
        if text:
            self._lines[-1].append(text)

    def _flush(self) -> None:
        context = self._contexts[-1]
        lines = [line for pieces in self._lines if (line := clean("".join(pieces)))]
        self._lines = [[]]
        for index, line in enumerate(lines):
            if index and context.level:
                self.blocks[-1].text += f" {line}"
                continue
            continues = runs_on(lines[index - 1], line) if index else self._is_mid_paragraph
            self.blocks.append(context.block(line, self.page))
            self.blocks[-1].is_continuation = continues

    def _end_paragraph(self) -> None:
        self._flush()
        self._is_mid_paragraph = False
        self.blocks += self._pictures
        self._pictures = []


def _image_link(element: Element, name: str) -> str | None:
    """An EPUB wraps a cover in SVG's "image", and QTI shows a picture as an "object"."""
    if name == "object":
        return element.get("data") if element.get("type", "").startswith("image/") else None
    if name not in ("img", "image"):
        return element.get(BACKGROUND)
    links = (str(value) for key, value in element.items() if str(key).endswith(("src", "href")))
    return next(links, "").strip()


def text_of(element: Element) -> str:
    return "".join(str(piece) for piece in element.itertext())


def _is_other_case(element: Element, name: str) -> bool:
    """EPUB's switch holds one thing in several forms. Any reader can show the default."""
    switch = element.getparent()
    if name not in ("case", "default") or switch is None or name_of(switch) != "switch":
        return False
    forms = sorted(filter(name_of, switch), key=lambda form: name_of(form) != "default")
    return element is not next((form for form in forms if text_of(form).strip()), forms[0])


def _row(row: Element) -> Holder | None:
    cells = [name for cell in row if (name := name_of(cell)) in ("td", "th")]
    if len(cells) < 2:
        return None
    is_header = "td" not in cells or any(name_of(parent) == "thead" for parent in row.iterancestors())
    return Holder("header-row" if is_header else "row")


def _roles(element: Element) -> set[str]:
    stated = (element.get(name, "") for name in ("epub:type", "role", "data-type"))
    return {role.removeprefix("doc-") for value in stated for role in value.lower().split()}
