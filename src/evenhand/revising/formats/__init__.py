"""The formats that can be revised. Each is a module with an `Editable`, and one line here."""

from collections.abc import Callable
from pathlib import PurePath

from evenhand.revising.cells import Editable, Refusal
from evenhand.revising.formats import delimited, items, json_strings, markup, slides, word, workbook
from evenhand.revising.formats.text import Raw, TextFile
from evenhand.schema.revision import TYPESET_SUFFIXES

Codec = Callable[[bytes, bool], str]
"""The encoding in which the audit read some bytes, given whether they are markup that may state it."""

_TEXT: dict[str, Callable[[Raw], Editable]] = {
    ".txt .text": TextFile,
    ".md .markdown .mdx .qmd .rmd": markup.Markdown,
    ".html .htm .xhtml": markup.Page,
    ".xml .qti .dat": items.Items,
    ".csv .tsv .tab": delimited.Delimited,
    ".json .jsonl .ndjson": json_strings.Json,
}
_OFFICE: dict[str, Callable[[bytes], Editable]] = {
    ".docx .docm .dotx": word.Word,
    ".xlsx .xlsm": workbook.Workbook,
    ".pptx .pptm .ppsx": slides.Slides,
}
_SAVE_AS = {".xls": ".xlsx", ".ods": ".xlsx", ".doc": ".docx", ".odt": ".docx", ".rtf": ".docx"}

OFFICE_SUFFIXES = " ".join(_OFFICE).split()


def open_file(name: str, data: bytes, codec: Codec) -> Editable:
    suffix = PurePath(name).suffix.lower() or ".txt"
    for suffixes, text_format in _TEXT.items():
        if suffix in suffixes.split():
            return text_format(Raw(data, codec(data, text_format in (markup.Page, items.Items))))
    for suffixes, office_format in _OFFICE.items():
        if suffix in suffixes.split() and data.startswith(b"PK"):
            return office_format(data)
    if suffix in TYPESET_SUFFIXES:
        raise Refusal("It is typeset. Make the change in the file that it was made from.")
    newer = _SAVE_AS.get(suffix, suffix)
    raise Refusal(f"A copy in its format would lose part of it. Save it as {newer}, and audit that.")
