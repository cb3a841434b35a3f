"""PowerPoint decks, with the speaker's notes."""

from collections.abc import Iterator
from dataclasses import replace

from evenhand.reading.blocks import RUNNING, Block, Holder, clean
from evenhand.reading.compose import Result, compose
from evenhand.reading.markup import Element, describes_picture, name_of
from evenhand.reading.office import OfficeFile, image_link, qn, take, untaken
from evenhand.reading.pictures.crops import crop_of
from evenhand.reading.pictures.linked import in_package, with_images
from evenhand.reading.pictures.marking import marker
from evenhand.reading.rejoining import runs_on
from evenhand.reading.source import Source, damaged
from evenhand.schema.documents import Skipped, list_ranges
from evenhand.schema.settings import Settings

# These repeat on every slide, as a running head does.
_FURNITURE = ("ftr", "hdr", "dt", "sldNum", "sldImg")
_WITH_TEXT = ("diagramData", "notesSlide")


def read(source: Source, settings: Settings) -> Iterator[Result]:
    file = OfficeFile(source, "a PowerPoint deck")
    deck, links = file.part(file.main), file.links(file.main)
    if name_of(deck) != "presentation":
        raise damaged("a PowerPoint deck")
    sections = {
        first.get("id"): section.get("name", "")
        for section in deck.iter("{*}section")
        if (first := section.find(".//{*}sldId")) is not None
    }
    blocks = [] if sections else [Block(source.id, 1, is_bookmark=True)]
    pictures_only = []
    for number, entry in enumerate(deck.iter(qn("p:sldId")), 1):
        if name := sections.get(entry.get("id")):
            blocks.append(Block(name, 1, is_bookmark=True))
        part = links[entry.get(qn("r:id"), "")].part
        slide = file.part(part)
        beside = [(kind, file.part(name)) for kind, name in file.links(part).values() if kind in _WITH_TEXT]
        if slide.get("show") not in ("0", "false"):
            shown = sorted(_shapes(slide, "body"), key=lambda block: not block.level)
            shown += [
                block for kind, root in beside if kind == "diagramData" for block in _paragraphs(root, "body")
            ]
            if not shown and slide.find(f".//{qn('p:pic')}") is not None:
                pictures_only.append(number)
            shown += _pictures(slide, file.images(part))
            shown += [
                block for kind, root in beside if kind == "notesSlide" for block in _shapes(root, "notes")
            ]
            blocks += [replace(block, page=f"slide {number}") for block in shown]
        blocks += [block for root in (slide, *(root for _, root in beside)) for block in untaken(root)]
        blocks += file.unread_beside(part)
    if pictures_only:
        where = list_ranges("slide", pictures_only)
        yield Skipped(source.path, f"has only pictures on {where}; if they show text, save as PDF for OCR")
    yield from with_images(compose(source, blocks, settings, by_outline=True), in_package(file), settings)


def _pictures(slide: Element, images: dict[str, str]) -> Iterator[Block]:
    for image in slide.iter(qn("a:blip")):
        above = list(image.iterancestors())
        about = [own for parent in above for own in parent.iterfind(f"*/{qn('p:cNvPr')}")]
        is_unseen = any(own.get("hidden") in ("1", "true") for own in about) or any(
            name_of(parent) in ("fallback", "bublip", "oleobj") for parent in above
        )
        if not is_unseen and (link := image_link(image, images)):
            alt_text = about[0].get("descr", "") if about else ""
            yield marker(link, alt_text if describes_picture(alt_text) else "", crop=crop_of(image))


def _shapes(container: Element, kind: str) -> Iterator[Block]:
    for child in container:
        name = name_of(child)
        if any(own.get("hidden") in ("1", "true") for own in child.iterfind(f"*/{qn('p:cNvPr')}")):
            continue
        if name in ("csld", "sptree", "grpsp", "alternatecontent", "choice"):
            yield from _shapes(child, kind)
        elif name in ("sp", "pic", "graphicframe", "cxnsp"):
            placeholder = child.find(f".//{qn('p:ph')}")
            role = "" if placeholder is None else placeholder.get("type", "")
            if role in _FURNITURE:
                yield from _paragraphs(child, RUNNING)
                continue
            if role in ("title", "ctrTitle") and (
                title := " ".join(block.text for block in _paragraphs(child, kind))
            ):
                yield Block(title, level=2, kind=kind)
            elif (table := child.find(f".//{qn('a:tbl')}")) is not None:
                yield from _table(table, kind)
            else:
                is_list = kind == "body" and placeholder is not None and role in ("", "body", "obj")
                yield from _paragraphs(child, kind, is_list)
            for properties in child.iter(qn("p:cNvPr")):
                if describes_picture(alt_text := properties.get("descr", "")):
                    yield Block(alt_text, kind="alt-text")


def _table(table: Element, kind: str) -> Iterator[Block]:
    has_header = any(look.get("firstRow") in ("1", "true") for look in table.iterfind(qn("a:tblPr")))
    for index, row in enumerate(table.iterfind(qn("a:tr"))):
        holder = Holder("header-row" if has_header and not index else "row")
        for number, cell in enumerate(row):
            yield from (replace(block, row=holder, cell=number) for block in _paragraphs(cell, kind))


def _paragraphs(shape: Element, kind: str, is_list: bool = False) -> Iterator[Block]:
    """With `is_list`, a paragraph has a bullet unless it says otherwise, as in a slide's main box."""
    for paragraph in shape.iter(qn("a:p")):
        bullets = {name_of(setting) for setting in paragraph.iterfind(f"{qn('a:pPr')}/*")}
        has_bullet = "bunone" not in bullets and (is_list or bullets & {"buchar", "buautonum", "bublip"})
        holder = Holder("list-item") if has_bullet else None
        pieces = paragraph.iter(qn("a:t"), qn("a:br"))
        text = "".join("\n" if name_of(piece) == "br" else take(piece) for piece in pieces)
        previous = ""
        for line in filter(None, map(clean, text.split("\n"))):
            yield Block(line, kind=kind, is_continuation=runs_on(previous, line), holder=holder)
            previous = line
