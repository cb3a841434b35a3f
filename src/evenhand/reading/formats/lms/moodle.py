"""Moodle XML: a question bank in one file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote

from evenhand.reading.blocks import Block, clean
from evenhand.reading.cells import blocks_in
from evenhand.reading.compose import Result
from evenhand.reading.files import File
from evenhand.reading.formats.lms.export import Export
from evenhand.reading.markup import Element, name_of, text_of
from evenhand.reading.records import held, item
from evenhand.schema.documents import Role

ROOT = "quiz"
_OPTIONS = ("answer", "subquestion", "dragbox", "selectoption", "drag")
_TYPED_ANSWERS = ("shortanswer", "numerical", "calculated", "calculatedsimple", "essay")
_LABELS = ("name", "tag", "category", "status", "type", "distribution", "minimum", "maximum", "decimals")
_CLOZE = re.compile(r"\{\d*:([A-Z_]+):((?:[^}\\]|\\.)*+)\}")
_GAP = re.compile(r"\[\[\d+\]\]")


def read(file: File, root: Element, export: Export, metadata: dict[str, str]) -> Iterator[Result]:
    category = ""
    for number, question in enumerate(root.iterfind("question"), 1):
        kind = question.get("type", "")
        if kind == "category":
            category = re.sub(r"^\$\w+\$/(top(/|$))?", "", clean(question.findtext("category/text") or ""))
        blocks = sorted(_blocks(question, kind), key=lambda block: block.kind == "feedback")
        if kind == "category" and not blocks:
            continue
        name = clean(question.findtext("name/text") or "")
        tags = "; ".join(clean(text_of(tag)) for tag in question.iterfind("tags/tag"))
        own = {"title": name, "question_type": kind, "category": category, "tags": tags}
        identifier = clean(question.findtext("idnumber") or "") or name or f"{file.id}:{number}"
        stated = metadata | {field: value for field, value in own.items() if value}
        yield from item(identifier, export.source(file), blocks, stated, export.passages)


def _blocks(question: Element, kind: str) -> Iterator[Block]:
    """Every type of question, a plug-in's too, keeps its words in elements called "text"."""
    for node in question.iter("text"):
        parent = next(node.iterancestors())
        field, text = name_of(parent), text_of(node)
        if field in _LABELS:
            continue
        if field == "answer" and kind in _TYPED_ANSWERS:
            yield from [Block(text, kind="answer keys")] if re.search(r"[^\W\d]", text) else []
            continue
        role: Role | None = "option" if field in _OPTIONS else None
        role = "feedback" if field.endswith("feedback") or field in ("hint", "graderinfo") else role
        is_markup = parent.get("format") == "html"
        blocks = blocks_in(_GAP.sub("___", _CLOZE.sub("___", text)), is_markup)
        yield from held((_with_own_images(block, parent) for block in blocks), role)
        for gap in _CLOZE.finditer(text):
            yield from _cloze(gap[1].startswith("M"), gap[2])


def _with_own_images(block: Block, field: Element) -> Block:
    """A field's images are stored in it, in Base64."""
    if not block.pictures:
        return block
    files = {
        f"@@PLUGINFILE@@{file.get('path', '/')}{file.get('name')}": f"data:;base64,{file.text}"
        for file in field.iterfind("file")
    }
    found = (
        replace(it, link=files.get(unquote(it.link.partition("?")[0]), it.link)) for it in block.pictures
    )
    return replace(block, pictures=tuple(found))


def _cloze(has_choices: bool, answers: str) -> Iterator[Block]:
    """A gap is written {1:MULTICHOICE:=right#feedback~%50%half right~wrong}."""
    for answer in re.split(r"(?<!\\)~", answers):
        text, *feedback = (
            re.sub(r"\\(.)", r"\1", part) for part in re.split(r"(?<![\\&])#", answer, maxsplit=1)
        )
        text = re.sub(r"^\s*(=|%-?[\d.]+%)", "", text)
        yield from (
            held(blocks_in(text), "option") if has_choices else [Block(text.strip("*"), kind="answer keys")]
        )
        yield from held(blocks_in("".join(feedback)), "feedback")
