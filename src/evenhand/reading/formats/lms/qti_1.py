"""QTI 1.2, as Canvas, Blackboard and Common Cartridge write it: many items to a file."""

import re
from collections.abc import Iterator
from html import escape

from lxml import etree

from evenhand.reading.blocks import Block, clean, count_words
from evenhand.reading.cells import blocks_in, is_html
from evenhand.reading.compose import Result
from evenhand.reading.files import File
from evenhand.reading.formats.lms.export import Export
from evenhand.reading.markup import Element, name_of, text_of
from evenhand.reading.records import held, item
from evenhand.schema.documents import LeftOut, Skipped

ROOT = "questestinterop"
_TEXTS = ("mattext", "matemtext", "mat_formattedtext")
_FLOWS = ("flow", "flow_mat", "flow_label", "render_choice")
_ABOVE_ITEMS = ("presentation_material", "rubric", "objectives")
_FIELDS = {
    "question_type": "question_type",
    "bbmd_questiontype": "question_type",
    "qmd_topic": "topic",
    "qmd_levelofdifficulty": "difficulty",
}
_BLANK = " ___ "


def read(file: File, root: Element, export: Export, metadata: dict[str, str]) -> Iterator[Result]:
    copies = 0
    for number, node in enumerate(root.iter("{*}assessment", "{*}objectbank", "{*}section", "{*}item"), 1):
        fields = _fields(node)
        identifier = node.get("ident") or fields.get("bbmd_asi_object_id") or f"{file.id}:{number}"
        is_item = name_of(node) == "item"
        blocks = _own_blocks(node) if is_item or not _shares_passage(node) else []
        if not is_item and not blocks:
            continue
        stem = next((block.text for block in blocks if block.text), "")
        names = {
            (name, stem)
            for name in (node.get("ident"), fields.get("assessment_question_identifierref"))
            if name
        }
        # An id says nothing across files that each count from 1.
        names = {(name, text) for name, text in names if len(name) > 15}
        if names & export.items:
            copies += sum(count_words(block.text) for block in blocks)
            continue
        export.items |= names
        above = list(node.iterancestors())[::-1]
        passages = [block for parent in above if _shares_passage(parent) for block in _own_blocks(parent)]
        titles = [title for parent in above if name_of(parent) != "section" and (title := _title(parent))]
        own = {"identifier": identifier, "title": clean(node.get("title", "")), "quiz": "".join(titles[:1])}
        own |= {name: fields[label] for label, name in _FIELDS.items() if label in fields}
        stated = metadata | {name: value for name, value in own.items() if value}
        yield from item(
            identifier, export.source(file), held(passages, "passage") + blocks, stated, export.passages
        )
    for link in root.iter("{*}mattext"):
        if link.get("uri") and not text_of(link).strip():
            yield Skipped(file.path, f"takes text from {link.get('uri')}, which is not read with its item")
    if copies:
        yield LeftOut(file.path, "copies of other items or pages", None, copies)


def _shares_passage(node: Element) -> bool:
    """What a section shows above its items is their passage. A whole test's directions stand alone."""
    return name_of(node) == "section" and node.find(".//{*}item") is not None


def _title(node: Element) -> str:
    return clean(node.get("title") or _fields(node).get("bank_title", ""))


def _fields(node: Element) -> dict[str, str]:
    found = {}
    for about in (child for child in node if name_of(child).endswith("metadata")):
        for entry in filter(name_of, about.iter()):
            label, value = entry.findtext("{*}fieldlabel"), entry.findtext("{*}fieldentry")
            found[label or name_of(entry)] = clean(value or entry.text or "")
    return found


def _own_blocks(node: Element) -> list[Block]:
    blocks, feedback = [], []
    for child in node:
        name = name_of(child)
        if name.endswith("feedback"):
            feedback += held(_Flow().read(child), "feedback")
        elif name in _ABOVE_ITEMS and child.get("view", "All") not in ("All", "Candidate"):
            feedback.append(
                Block(" ".join(block.text for block in _Flow().read(child)), kind="notes for scorers")
            )
        elif name in (*_ABOVE_ITEMS, "presentation", "itemrubric", "reference"):
            blocks += _Flow().read(child)
    labels = {label.get("ident") for label in node.iterfind("{*}presentation//{*}response_label")}
    keys = (
        key.text or "" for key in node.iterfind("{*}resprocessing//{*}varequal") if key.text not in labels
    )
    notes = [Block(key, kind="answer keys") for key in keys if re.search(r"[^\W\d]", key)]
    notes += [Block(_fields(node).get("qmd_instructornotes", ""), kind="notes for scorers")]
    return [block for block in blocks + feedback + notes if block.text.strip() or block.pictures]


class _Flow:
    """Pieces of material run on, around any blank, until a flow or a list of choices parts them."""

    def __init__(self) -> None:
        self._blocks: list[Block] = []
        self._html = ""
        self._lists: set[str] = set()

    def read(self, root: Element) -> list[Block]:
        self._add_children(root)
        self._end_paragraph()
        return self._blocks

    def _add_children(self, parent: Element) -> None:
        for node in parent:
            name = name_of(node)
            if name in _TEXTS:
                self._html += _as_html(node)
            elif name == "matbreak":
                self._html += "<br>"
            elif name == "matimage":
                self._html += f'<img alt="{escape(node.get("label", ""))}" src="{escape(_image_link(node))}">'
            elif name == "response_label" and name_of(parent) == "render_fib":
                self._html += _BLANK
            elif name == "render_choice" or node.get("class") == "RIGHT_MATCH_BLOCK":
                self._add_choices(node)
            else:
                self._part(name)
                self._add_children(node)
                self._html += _BLANK * (name == "render_fib" and not len(node))
                self._part(name)

    def _part(self, name: str) -> None:
        if name in _FLOWS:
            self._end_paragraph()
        elif name == "material" and re.search(r"[.?!:>]\s*$", self._html):
            self._html += "<br>"
        elif name == "material":
            self._html += " "

    def _add_choices(self, node: Element) -> None:
        """A matching item repeats one list for each thing to be matched."""
        self._end_paragraph()
        choices = list(node.iter("{*}response_label")) or list(filter(name_of, node))
        blocks = [block for choice in choices for block in held(_Flow().read(choice), "option")]
        self._blocks += [block for lead in node.iterfind("{*}material") for block in _Flow().read(lead)]
        if (wording := repr([(block.text, block.pictures) for block in blocks])) not in self._lists:
            self._lists.add(wording)
            self._blocks += blocks

    def _end_paragraph(self) -> None:
        blocks = blocks_in(self._html, is_markup=True) if self._html.strip() else []
        self._blocks += [block for block in blocks if block.text != _BLANK.strip()]
        self._html = ""


def _image_link(node: Element) -> str:
    return node.get("uri") or (f"data:;base64,{node.text}" if (node.text or "").strip() else "")


def _as_html(node: Element) -> str:
    text = node.text or ""
    if len(node):  # HTML that was not escaped.
        return escape(text) + "".join(etree.tostring(child, encoding="unicode") for child in node)
    is_stated = "html" in (node.get("texttype") or node.get("type") or "").lower()
    return text if is_stated or is_html(text) else escape(text).replace("\n", "<br>")
