"""HTML and Markdown: whole files, and the HTML that an item bank keeps in a cell."""

import html
import re
from collections.abc import Iterator
from functools import partial

from evenhand.revising.cells import PICTURE, Cell
from evenhand.revising.formats.text import TextFile
from evenhand.revising.views import View

ENTITY = r"&#?\w+;"
_TAG = r"""</?(?:[\w.-]+:)?(?:qti-)?(?P<tag>[a-z][\w-]*+)(?=[\s/>])(?:"[^"<]*"|'[^'<]*'|[^<>])*+>"""
_UNSHOWN = r"<!--.*?-->|<\?.*?\?>|<(?P<code>script|style|title|del)\b[^<>]*(?<!/)>.*?</(?P=code)>"
_HTML = re.compile(f"{_UNSHOWN}|{_TAG}|{ENTITY}", re.DOTALL | re.IGNORECASE)
_HOLDS_HTML = re.compile(rf"</\w+>|<(br|p) ?/?>|<img |{ENTITY}", re.IGNORECASE)
_INLINE = re.compile(
    r"a|abbr|b|big|cite|code|dfn|em|font|i|ins|mark|nobr|q|s|small|span|strong|su[bp]|time|tt|u|var|wbr|hottext"
)
_PICTURES = re.compile(r"img|image|matimage|svg|object|video|canvas|picture")
_WORDED_ATTRIBUTE = re.compile(r"""<(?:img|area|input|(?:qti-)?map-?entry)\b[^<>]*>""", re.IGNORECASE)
_VALUE = re.compile(r"""\s(?:alt|title|value|placeholder|map-?key)=(?:"([^"]*)"|'([^']*)')""", re.IGNORECASE)

_TARGET = r"""\((?:[^()\s]|\([^()\s]*\))*+(?:\s+"(?P<title>[^"\n]*)")?\)"""
_IMAGE = re.compile(rf"!\[(?P<alt>(?:\\.|[^\[\]\\]|\[[^\[\]]*\])*+)\]{_TARGET}")
_MARKDOWN = re.compile(
    rf"(?P<image>{_IMAGE.pattern})|\\(?P<escaped>[!-/:-@\[-`{{-~])|(?P<line>\r?\n) *(?:> *)+"
    r"""|\]\((?:[^()\n]|\([^()\n]*\))*+\)|\]\[[^\[\]\n]*\]|\[\^[^\[\]\n]*\]|\[(?=[^\[\]]*\][(\[{])"""
    r"""|\]?\{(?::| *[#.][a-z])(?:"[^"\n]*"|[^{}\n"])*+\}"""
    r"|(?<![\s*])\*+|\*+(?![\s*])|\b_{1,2}(?=[^\W_])|(?<=[^\W_])_{1,2}\b"
)

escape_html = partial(html.escape, quote=False)


class Page(TextFile):
    _UNENCODABLE = "xmlcharrefreplace"

    def _cells(self, whole: View) -> Iterator[Cell]:
        return map(Cell, html_views(whole))


class Markdown(Page):
    def _cells(self, whole: View) -> Iterator[Cell]:
        shown, *attributes = html_views(whole)
        yield Cell(shown.decoded(_MARKDOWN, _markdown, _escape_markdown))
        yield from map(Cell, attributes)
        for image in _IMAGE.finditer(shown.text):
            yield from (Cell(shown.part(*image.span(name))) for name in ("alt", "title") if image[name])


def html_views(view: View) -> list[View]:
    """The running text, and then the words in attributes, such as a picture's description."""
    values = (
        view.part(*value.span(value.lastindex or 0))
        for tag in _WORDED_ATTRIBUTE.finditer(view.text)
        for value in _VALUE.finditer(view.text, *tag.span())
    )
    return [
        view.decoded(_HTML, _html, escape_html),
        *(value.decoded(_HTML, _html, html.escape) for value in values),
    ]


def cell_views(view: View) -> list[View]:
    """For text that is typed or is HTML, and does not say which."""
    return html_views(view) if _HOLDS_HTML.search(view.text) else [view]


def _html(match: re.Match[str]) -> str:
    if match[0].startswith("&"):
        return html.unescape(match[0])
    tag = (match["tag"] or "span").lower()
    return PICTURE if _PICTURES.fullmatch(tag) else "" if _INLINE.fullmatch(tag) else "\n"


def _markdown(match: re.Match[str]) -> str:
    return PICTURE if match["image"] else match["escaped"] or match["line"] or ""


def _escape_markdown(words: str) -> str:
    return re.sub(r"[\\`*_\[]", r"\\\g<0>", words)
