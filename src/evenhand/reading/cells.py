"""The text of one cell of an item bank, which may be typed, or HTML, or a list of options."""

import re
from html import unescape

from evenhand.reading.blocks import NEVER_READ, Block, Holder, clean
from evenhand.reading.markup import Walker, markup_only, parse_html
from evenhand.reading.rejoining import paragraphs
from evenhand.reading.slots import Layout
from evenhand.schema.documents import Role, Slot

_HTML = re.compile(
    r"</(p|div|span|b|i|u|em|strong|li|td|su[bp]|a|font|h\d)>|<(br|p) ?/?>|<img ", re.IGNORECASE
)
_ENTITY = re.compile(r"&#?\w+;")
_NO_VALUE = re.compile(r"#?N/A|n/a|NULL|NaN|nan|#(DIV/0|REF|VALUE|NUM|NULL)!|#NAME\?")
_QUOTED = r"""\s*(?:"((?:[^"\\]|\\.)*+)"|'((?:[^'\\]|\\.)*+)')\s*"""
_PRINTED_LIST = re.compile(rf"\[{_QUOTED}(,{_QUOTED})*\]")
_BETWEEN_OPTIONS = tuple(map(re.compile, (r"\n+", r"\|+", r"[,;]?\s+(?=\(?[B-Hb-h][.)]\s)", ";")))


def read_cell(
    cell: str, role: Role | None, is_verbatim: bool, lists_options: bool, unread: list[Block]
) -> tuple[str, list[Slot]]:
    """JSON's text stays as it is, so that offsets hold. But a learning platform's items come as HTML."""
    if _NO_VALUE.fullmatch(cell) and not is_verbatim:
        return "", []
    is_markup = is_html(cell)
    if not (is_markup or lists_options) and (is_verbatim or "\n" not in cell):
        text = cell if is_verbatim else clean(_unescaped(cell))
        return text, [Slot(0, len(text), role)] if role else []
    blocks: list[Block] = []
    for piece in _options(cell, is_markup) if lists_options else [cell]:
        holder = role and Holder(role)
        for block in blocks_in(piece, is_markup):
            if block.kind in NEVER_READ:
                unread.append(block)
                continue
            if holder:
                block.holder = Holder(holder.role) if lists_options and block.holder else holder
            blocks.append(block)
    for block in blocks:
        block.text = clean(block.text)
    layout = Layout([block for block in blocks if block.text])
    return layout.text, layout.slots


def is_html(text: str) -> bool:
    return bool(_HTML.search(text))


def blocks_in(text: str, is_markup: bool = False) -> list[Block]:
    """Text that a platform calls plain is often HTML all the same."""
    if not (is_markup or is_html(text)):
        return list(paragraphs(_unescaped(text)))
    walker = Walker()
    return walker.walk(parse_html(markup_only(text))) + walker.unread


def as_label(cell: str) -> str:
    """Grade 3 is one group, whether a program wrote it as 3 or as 3.0."""
    value = "" if _NO_VALUE.fullmatch(cell) else clean(cell.replace("\n\n", "; "))
    return value[:-2] if value.endswith(".0") and value[:-2].isdecimal() else value


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def _options(cell: str, is_markup: bool) -> list[str]:
    if _PRINTED_LIST.fullmatch(cell):
        return [re.sub(r"""\\(["'])""", r"\1", "".join(found)) for found in re.findall(_QUOTED, cell)]
    cell = cell if is_markup else _unescaped(cell)
    splits = (pattern.split(cell) for pattern in _BETWEEN_OPTIONS[: 2 if is_markup else None])
    return next((pieces for pieces in splits if len(pieces) > 1), [cell])
