"""QTI 2 and 3: single items, and packages of them, zipped or unpacked."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from lxml import etree

from evenhand.reading.blocks import Block, Holder, clean
from evenhand.reading.compose import Result
from evenhand.reading.files import File
from evenhand.reading.formats import READABLE_SUFFIXES
from evenhand.reading.markup import Element, Walker, name_of, parse_html, parse_xml, text_of
from evenhand.reading.package import resolve
from evenhand.reading.records import Passages, item
from evenhand.reading.source import MAX_TEXT_BYTES, Source, Unreadable, suffix_of
from evenhand.schema.documents import Skipped, field_name
from evenhand.schema.settings import Settings

_MANIFEST = "imsmanifest.xml"
_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_ITEM = "assessmentitem"
_NOT_SHOWN = frozenset(("cataloginfo", "stylesheet"))
_FEEDBACK = frozenset(("feedbackinline", "feedbackblock", "modalfeedback"))
_TEXT_FILES = (".html", ".htm", ".xhtml", ".xml", ".txt")
_METADATA = frozenset(("subject", "grade", "gradelevel", "difficulty", "typicalagerange", "keyword"))


@dataclass
class ItemPackage:
    manifest: File
    files: dict[str, File] = field(default_factory=dict)
    passages: Passages = field(default_factory=Passages)
    used: dict[str, list[Block]] = field(default_factory=dict)
    """The passages that items have linked to, by their files."""

    def unused_documents(self) -> list[File]:
        """What is left once the items are read: a course's web pages, say, but not the items' pictures."""
        return [
            file
            for name, file in self.files.items()
            if name not in self.used and suffix_of(name) in READABLE_SUFFIXES - {".xml", ".json", ""}
        ]


def read(source: Source, settings: Settings) -> Iterator[Result]:
    file = File(source.id, source.path, lambda _: source.data)
    root = _parse(file)
    if name_of(root) not in (_ITEM, "assessmentstimulus"):
        raise _not_an_item(root)
    yield from _item(file, root, ItemPackage(file), {})


def find_packages(files: Sequence[File]) -> tuple[list[ItemPackage], list[File]]:
    """Split files into the packages that manifests head, and the files outside any."""
    packages = {
        posixpath.dirname(_member(file)): ItemPackage(file)
        for file in files
        if posixpath.basename(file.id) == _MANIFEST
    }
    if not packages:
        return [], list(files)
    loose = []
    for file in files:
        folder = posixpath.dirname(_member(file))
        while folder and folder not in packages:
            folder = posixpath.dirname(folder)
        if folder in packages:
            packages[folder].files[_member(file)] = file
        else:
            loose.append(file)
    return list(packages.values()), loose


def read_package(package: ItemPackage) -> Iterator[Result]:
    try:
        resources = [node for node in _parse(package.manifest).iter() if name_of(node) == "resource"]
    except Unreadable as error:
        yield Skipped(package.manifest.path, str(error))
        resources = []
    listed = {
        _target(package.manifest, node): _metadata(node)
        for node in resources
        if "item" in node.get("type", "")
    }
    others = [name for name in package.files if name not in listed and suffix_of(name) == ".xml"]
    stimuli = []
    for name in [*listed, *others]:
        file = package.files.get(name)
        if file is None:
            yield Skipped(
                package.manifest.path,
                f"lists {posixpath.basename(name)}, which is missing; give the whole package",
            )
        elif file is not package.manifest:
            try:
                root = _parse(file)
                if name_of(root) == _ITEM:
                    yield from _item(file, root, package, listed.get(name, {}))
                elif name_of(root) in ("assessmentstimulus", "assessmenttest", "assessmentsection"):
                    stimuli.append((name, root))
                elif name in listed or name_of(root) == "questestinterop":
                    raise _not_an_item(root)
            except Unreadable as error:
                yield Skipped(file.path, str(error))
    for name, root in stimuli:
        if name not in package.used:
            yield from _item(package.files[name], root, package, {})


def _target(manifest: File, resource: Element) -> str:
    """A resource's href starts from the xml:base of each element around it."""
    bases = [node.get(_XML_BASE, "") for node in (resource, *resource.iterancestors())]
    return resolve(_member(manifest), posixpath.join(*reversed(bases), resource.get("href", "")))


def _member(file: File) -> str:
    return posixpath.normpath(PurePath(file.path).as_posix()).lstrip("/")


def _parse(file: File) -> Element:
    try:
        return parse_xml(file.load(MAX_TEXT_BYTES))
    except etree.XMLSyntaxError as error:
        raise Unreadable(f"is not well-formed XML (line {error.lineno}); export it again") from None


def _not_an_item(root: Element) -> Unreadable:
    if name_of(root) == "questestinterop":
        return Unreadable("is QTI 1.2, which cannot be read; export it as QTI 2 or 3")
    return Unreadable("is XML but not a QTI 2 or 3 item; give the whole package, or save the text as HTML")


def _item(file: File, root: Element, package: ItemPackage, metadata: dict[str, str]) -> Iterator[Result]:
    identifier = root.get("identifier") or file.id
    feedback = _take_feedback(root)
    blocks: list[Block] = []
    for link in _linked_passages(root):
        name = resolve(_member(file), link)
        if name not in package.files:
            yield Skipped(
                file.path, f"shows the passage {link}, which is not at hand; give the whole package"
            )
            continue
        if name not in package.used:
            package.used[name] = []
            try:
                package.used[name] = _passage(package.files[name])
            except Unreadable as error:
                yield Skipped(package.files[name].path, str(error))
        holder = Holder("passage")
        blocks += [replace(block, holder=holder) for block in package.used[name]]
    blocks += [*_asked(root), *feedback]
    source = Source(package.manifest.id.removesuffix(f"/{_MANIFEST}"), file.path, b"")
    own = {name: clean(value) for name in ("identifier", "title", "label") if (value := root.get(name))}
    document = item(identifier, source, blocks, metadata | own, package.passages)
    if document.text:
        yield document
    elif name_of(root) == _ITEM:
        yield Skipped(file.path, "holds no text; if the item is a picture, give it alt text")


def _take_feedback(root: Element) -> list[Block]:
    """Cut out what is shown only after answering. An adaptive item asks its questions in that form."""
    names = {"modalfeedback"} if root.get("adaptive") == "true" else _FEEDBACK
    walker = Walker(_NOT_SHOWN)
    for node in [node for node in root.iter() if name_of(node) in names]:
        walker.walk(node, "feedback", Holder("feedback"))
        _empty(node)
    return walker.blocks


def _empty(element: Element) -> None:
    element.text = None
    del element[:]


def _linked_passages(root: Element) -> Iterator[str]:
    for node in root.iter():
        link = node.get("href") or node.get("data") if name_of(node) else None
        is_shown = name_of(node) in ("assessmentstimulusref", "include", "object")
        if link and is_shown and suffix_of(link.partition("#")[0]) in _TEXT_FILES:
            yield link


def _passage(file: File) -> list[Block]:
    if suffix_of(file.id) != ".xml":
        return Walker().walk(parse_html(Source(file.id, file.path, file.load(MAX_TEXT_BYTES)).text()))
    root = _parse(file)
    return _asked(root) if name_of(root) == "assessmentstimulus" else Walker(_NOT_SHOWN).walk(root)


def _asked(root: Element) -> list[Block]:
    """An item's body, a stimulus's body, or the directions that a test shows above its items."""
    walker = Walker(_NOT_SHOWN)
    for rubric in [node for node in root.iter() if name_of(node) == "rubricblock"]:
        if "candidate" not in rubric.get("view", "candidate"):
            _empty(rubric)
    bodies = [node for node in root if name_of(node) in ("itembody", "stimulusbody")]
    for body in bodies or [node for node in root.iter() if name_of(node) == "rubricblock"]:
        walker.walk(body)
    return walker.blocks


def _metadata(resource: Element) -> dict[str, str]:
    found: dict[str, str] = {}
    for node in resource.iter():
        if name_of(node) in _METADATA:
            values = [child for child in node if name_of(child) == "value"] or [node]
            name, value = field_name(etree.QName(node).localname), clean(text_of(values[0]))
            found[name] = f"{found[name]}; {value}" if name in found else value
    return found
