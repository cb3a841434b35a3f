"""Markdown, with the extensions that kramdown, Pandoc and MkDocs add. It is read by way of HTML."""

import re
import textwrap
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from evenhand.reading.blocks import Block
from evenhand.reading.compose import Result, compose
from evenhand.reading.formats.html import blank_tags
from evenhand.reading.markup import Walker, is_tag, parse_html
from evenhand.reading.positions import Positions, blanked, needs_positions
from evenhand.reading.rejoining import opens_line
from evenhand.reading.source import Source, Unreadable
from evenhand.schema.settings import Settings

_LINE = "data-source-line"
_MAX_NESTING = 60
_PAIR = r"""[\w-]+=(?:"[^"\n]*"|'[^'\n]*'|[^\s{}<]+)"""
_ATTRIBUTES = rf"""\{{:(?:"[^"\n]*"|[^{{}}\n"])*+\}}|\{{ *(?:(?:[#.][A-Za-z][\w:.-]*+|{_PAIR}) *)++\}}"""
_EMPTY_REFERENCE = r"\[\\?\[link\\?\]\]\([^()\s]*\)"  # A cross-reference whose label was never filled in.
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n(?:#.*\n)*[\w\"' -]+ *[:=](?:.*\n)+?(?:\1|\.\.\.) *$", re.M)
_SETTING = re.compile(r"""$|[\s#\[\]}-]|["']?[\w-]+( [\w-]+)?["']? *[:=]""")
_KEY = re.compile(r"""["']?([a-z][\w-]*|Title|Author|Date)["']? *[:=]""")
_BRACKETED_SPAN = re.compile(rf"\[([^\[\]\n]*)\](?={_ATTRIBUTES})")
_NOT_TEXT = re.compile(
    "|".join(
        (
            rf"\* \* \*(?=\n *(?:{_ATTRIBUTES}))",  # A rule with attributes, which kramdown writes for <br>.
            _ATTRIBUTES,
            rf"<[\w-]+[^<>]*> *(?:{_PAIR} *)++</[\w-]+>",  # An element that holds only attributes.
            r"^ *:{3,}.*$|^(?:!!!|\?\?\?\+?) +[\w-]+|\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]",
            r"\{%[^%\n]*%\}|\{\{[<%][^{}\n]*[>%]\}\}|^\[TOC\]$",
            rf" ?\({_EMPTY_REFERENCE}\)| ?{_EMPTY_REFERENCE}",
        )
    ),
    re.MULTILINE,
)
_LINK_TARGET = re.compile(
    r"(?<=\]\()[^\s)]*|(?<=\])\[[^\[\]\n]*\]|\[\^[^\[\]\n]*\]|^ *\d+[.)] ", re.MULTILINE
)
_CODE_SPAN = re.compile(r"^ *(```|~~~)(?s:.*?)(?:^ *\1|\Z)|(`+)[^`\n]+\2", re.MULTILINE)
_TAG_LINES = re.compile(
    r"(?:\s*(?:</?(?:div|section|aside|details|center|figure|blockquote)\b[^<>]*>"
    r"|<summary>.*</summary>|<!--.*?-->))+ *\n?"
)
_PIECE_CHARACTERS = 250_000
_CUT_AFTER = tuple(map(re.compile, (r"\n\n(?=[^\s:])", r"[.!?]\n", r"\n", r"[.!?] ", " ")))
_UNBROKEN = re.compile(r"^ *(```|~~~).*?(?:^ *\1[^\n]*|\Z)|^ *<!--.*?(?:-->|\Z)", re.MULTILINE | re.DOTALL)
_LINK_DEFINITION = re.compile(r"^\[[^\[\]\n^]+\]: .*", re.MULTILINE)
_CODE_LIKE = re.compile(r"[=;{}_$\\]|\w\(|^\s*(def|import|class|return|#|//) ", re.MULTILINE)


def read(source: Source, settings: Settings) -> Iterator[Result]:
    text = source.text()
    settings_above = _front_matter(text)
    body = blanked(settings_above) + text[len(settings_above) :]
    walker = Walker(unseen=frozenset(("s",)), line_attribute=_LINE)
    blocks = walker.walk(parse_html("".join(_render_in_pieces(_without_extensions(body)))))
    blocks += [*walker.unread, Block(settings_above.strip().strip("-+."), kind="front matter")]
    if not needs_positions(source, text, _CODE_SPAN):
        return compose(source, blocks, settings)
    for pattern in (_NOT_TEXT, _LINK_TARGET):
        body = pattern.sub(lambda match: blanked(match[0]), body)
    return compose(source, blocks, settings, Positions(text, blank_tags(body), _CODE_SPAN))


def _front_matter(text: str) -> str:
    """Two ruled lines may also frame a paragraph or a dialogue. What is in doubt is read."""
    found = _FRONT_MATTER.match(text)
    lines = found[0].strip().split("\n")[1:-1] if found else []
    is_data = all(map(_SETTING.match, lines)) and any(map(_KEY.match, lines))
    return found[0] if found and is_data else ""


def _without_extensions(text: str) -> str:
    return _NOT_TEXT.sub(lambda match: "\n" * match[0].count("\n"), _BRACKETED_SPAN.sub(r"\1", text))


def _render_in_pieces(text: str) -> Iterator[str]:
    """The parser's tokens take many times the memory of their text, and a long paragraph quadratic time."""
    references: dict[str, Any] = {}
    if len(text) > _PIECE_CHARACTERS:  # A link may be defined in a later piece.
        _parser().parse("\n\n".join(_LINK_DEFINITION.findall(text)), references)
    lines_above = 0
    for start, end in pairwise([0, *_cuts(text), len(text)]):
        yield _render(text[start:end], lines_above, references)
        lines_above += text.count("\n", start, end)


def _cuts(text: str) -> Iterator[int]:
    """Between two blocks if there are any, and never inside code or a comment."""
    unbroken = (match.span() for match in _UNBROKEN.finditer(text))
    cut = start = end = 0
    while (earliest := cut + _PIECE_CHARACTERS) < len(text):
        found = (pattern.search(text, earliest, earliest + _PIECE_CHARACTERS) for pattern in _CUT_AFTER)
        cut = next((match.end() for match in found if match), earliest)
        while end <= cut and end < len(text):
            start, end = next(unbroken, (len(text), len(text)))
        if start < cut:
            cut = end
        yield cut


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_NESTING}).enable(["table", "strikethrough"])
    parser.use(deflist_plugin).use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    for rule, html in (
        ("footnote_ref", ""),
        ("footnote_reference_open", '<div role="doc-footnote">'),
        ("footnote_reference_close", "</div>"),
    ):
        parser.add_render_rule(rule, lambda *_, html=html: html)
    return parser


def _render(text: str, lines_above: int, references: dict[str, Any], depth: int = 0) -> str:
    """HTML in which each block names its line in the source."""
    tokens = _parser().parse(text, references)
    if depth > _MAX_NESTING or any(token.level >= _MAX_NESTING - 1 for token in tokens):
        raise Unreadable(f"nests lists or quotations over {_MAX_NESTING // 2} deep; flatten them")
    _keep_extra_cells(tokens, text)
    is_in_quotation = False
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        line = lines_above + token.map[0] + 1
        if token.type == "inline":
            is_in_quotation = _mark_quotation(tokens[index - 1], token, is_in_quotation)
            _decode_alt_text(token)
            _keep_turns_apart(token)
            _keep_signs(token)
            tokens[index - 1].hidden = False
        elif token.type == "html_block":
            token.content = _render_html_block(token.content, line, references, depth)
        elif token.type == "code_block" and _is_indented_prose(token.content):
            token.type = "html_block"
            token.content = _render(textwrap.dedent(token.content), line - 1, references, depth + 1)
        else:
            token.attrSet(_LINE, str(line))
    return str(_parser().renderer.render(tokens, _parser().options, references))


def _render_html_block(html: str, line: int, references: dict[str, Any], depth: int) -> str:
    """Authors write Markdown straight after <div> or a comment, where CommonMark would see raw HTML."""
    opening = _TAG_LINES.match(html)
    raw, rest = (opening[0], html[opening.end() :]) if opening else (html, "")
    numbered = "\n".join(
        re.sub(r"<([a-zA-Z][\w-]*)(?=[\s>]|$)", rf'<\1 {_LINE}="{line + offset}"', part)
        for offset, part in enumerate(raw.split("\n"))
    )
    if not rest.strip():
        return numbered
    return numbered + _render(textwrap.dedent(rest), line - 1 + raw.count("\n"), references, depth + 1)


def _is_indented_prose(text: str) -> bool:
    """Outside programming books, four spaces are a paragraph's indent more often than code."""
    return text.lstrip().startswith("<") or len(_CODE_LIKE.findall(text)) < len(text.split()) / 12


def _mark_quotation(opening: Token, inline: Token, is_open: bool) -> bool:
    """Treat a <q> that starts a paragraph and runs past it as a block quotation. Tell if it is still open."""
    opened, closed = len(re.findall(r"<q[ >]", inline.content)), inline.content.count("</q>")
    starts = re.match(r"<q[ >]", inline.content) and (opened > closed or inline.content.endswith("</q>"))
    if not (is_open or starts) or opening.type == "heading_open":
        return False
    opening.attrSet("role", "quotation")
    inline.children = [child for child in inline.children or [] if not re.match(r"</?q[ >]", child.content)]
    return opened + is_open > closed


def _keep_turns_apart(inline: Token) -> None:
    """Markdown joins the lines of a paragraph, but an author who types a turn to a line means them apart."""
    breaks, lines = [], [""]
    for child in inline.children or []:
        if child.type in ("softbreak", "hardbreak"):
            breaks.append(child)
            lines.append("")
        elif child.type == "text":
            lines[-1] += child.content
    first = lines[0]
    for line_break, (before, after) in zip(breaks, pairwise(lines), strict=True):
        if opens_line(first, before, after):
            line_break.type, first = "hardbreak", after


def _keep_signs(inline: Token) -> None:
    """CommonMark takes the middle of "a<b and so b>c" for a tag."""
    for child in inline.children or []:
        if child.type == "html_inline" and not is_tag(child.content):
            child.type = "text"


def _keep_extra_cells(tokens: list[Token], text: str) -> None:
    """The parser drops the cells for which a table's header has no column. They join the last one."""
    lines = text.split("\n") if any(token.type == "table_open" for token in tokens) else []
    opening = 0
    for index, token in enumerate(tokens if lines else ()):
        if token.type == "tr_open":
            opening = index
        elif token.type == "tr_close" and (span := tokens[opening].map):
            cells = re.split(r"(?<!\\)\|", lines[span[0]].lstrip("> ").strip().strip("|"))
            if extra := " ".join(cells[(index - opening) // 3 :]).strip():
                last = tokens[index - 2]
                last.children = _parser().parseInline(f"{last.content} {extra}")[0].children


def _decode_alt_text(inline: Token) -> None:
    """The renderer drops escapes and entities from alt text, which would turn "Ada&#8217;s" into "Adas"."""
    for image in inline.children or []:
        for piece in image.children or []:
            if piece.type in ("text_special", "code_inline"):
                piece.type = "text"
