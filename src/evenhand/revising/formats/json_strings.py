"""JSON and JSON Lines. Only the insides of strings change, so spacing and numbers stay as written."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from evenhand.revising.cells import Cell
from evenhand.revising.formats.markup import cell_views
from evenhand.revising.formats.text import TextFile
from evenhand.revising.views import View

_TOKEN = re.compile(r'"(?P<string>(?:[^"\\]++|\\.)*+)"(?P<key>\s*:)?|[\[\]{}]|^(?:#|//).*', re.MULTILINE)
_ESCAPE = re.compile(r'\\ud[89ab]\w\w\\ud[c-f]\w\w|\\u[\da-f]{4}|\\["\\/bfnrt]', re.IGNORECASE)
_PART_OF_AN_ITEM = re.compile(
    r"option|choice|answer|distract|alternative|response|feedback|hint|rationale|explanation|solution|key"
    r"|stem|prompt|passage$|stimulus$|question$|body|content|meta|image|media|tags",
    re.IGNORECASE,
)


@dataclass
class _Open:
    """An object or a list that has begun."""

    record: str | None
    is_part: bool
    """All that it holds belongs to the record around it."""
    key: str = ""


class Json(TextFile):
    def _cells(self, whole: View) -> Iterator[Cell]:
        def escape(words: str) -> str:
            return json.dumps(words, ensure_ascii=escapes_all)[1:-1]

        escapes_all = whole.text.isascii() or not self._encoding.startswith("utf")
        around = [_Open(None, False)]
        for token in _TOKEN.finditer(whole.text):
            inner, here = around[-1], str(token.start())
            if token["key"]:
                inner.key = token["string"]
            elif token["string"]:
                view = whole.part(*token.span("string"))
                view = view.decoded(_ESCAPE, lambda it: json.loads(f'"{it[0]}"'), escape)
                yield from (Cell(part, inner.record or here) for part in cell_views(view))
            elif token[0] in "[{":
                is_part = inner.is_part or bool(_PART_OF_AN_ITEM.search(inner.key))
                around.append(_Open(inner.record if is_part else here if token[0] == "{" else None, is_part))
            elif token[0] in "]}" and len(around) > 1:
                around.pop()
