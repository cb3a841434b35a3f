"""A package of items or a whole course, zipped or unpacked, which an imsmanifest.xml heads."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from lxml import etree

from evenhand.reading.blocks import Block, clean, count_words
from evenhand.reading.cells import blocks_in
from evenhand.reading.compose import Result, compose
from evenhand.reading.files import File
from evenhand.reading.formats import blaming, format_named
from evenhand.reading.formats.lms import NOT_ITEMS, qti, reader_of
from evenhand.reading.formats.lms.export import MANIFEST, Export, member, parse
from evenhand.reading.markup import Element, name_of, text_of
from evenhand.reading.package import resolve
from evenhand.reading.source import MAX_TEXT_BYTES, Source, Unreadable, suffix_of
from evenhand.schema.documents import LeftOut, Skipped, field_name
from evenhand.schema.settings import Settings

_XML_BASE = "{http://www.w3.org/XML/1998/namespace}base"
_XML = (".qti", ".xml", ".dat")
_NO_WORDS = re.compile(
    r"\.(png|jpe?g|gif|svg|bmp|webp|eps|tiff?|mp[34]|wav|ogg|webm|swf|css|js|json|xsd|dtd|ttf|woff2?|pls)$"
    r"|/canvas_export\.txt$|/[^./]*$",
    re.IGNORECASE,
)
_PROSE = ("text", "description", "long_description", "instructor_text")
_METADATA = frozenset(("subject", "grade", "gradelevel", "difficulty", "typicalagerange", "keyword"))


def find_packages(files: Sequence[File]) -> tuple[list[Export], list[File]]:
    """Split files into the packages that manifests head, and the files outside any."""
    packages = {
        posixpath.dirname(member(file)): Export(file)
        for file in files
        if posixpath.basename(file.id) == MANIFEST
    }
    if not packages:
        return [], list(files)
    loose = []
    for file in files:
        folder = posixpath.dirname(member(file))
        while folder and folder not in packages:
            folder = posixpath.dirname(folder)
        if folder in packages:
            packages[folder].files[member(file)] = file
        else:
            loose.append(file)
    return list(packages.values()), loose


def other_documents(export: Export) -> list[File]:
    """What is left once the items are read: a course's web pages, say, but not the items' pictures."""
    left = (name for name in export.files if name not in export.used and suffix_of(name) not in _XML)
    return [export.files[name] for name in left if not _NO_WORDS.search(name)]


def read_package(export: Export, settings: Settings) -> Iterator[Result]:
    manifest = export.manifest
    try:
        resources = [node for node in parse(manifest).iter() if name_of(node) == "resource"]
    except Unreadable as error:
        yield Skipped(manifest.path, str(error))
        resources = []
    listed = {_target(manifest, node): _metadata(node) for node in resources if _holds_items(node)}
    for name in sorted(listed.keys() - export.files.keys()):
        yield Skipped(
            manifest.path, f"lists {posixpath.basename(name)}, which is missing; give the whole package"
        )
    yield from _fallbacks(export, resources)
    # Canvas's own .qti files have all of a quiz, and the standard ones only its standard types of item.
    names = [name for name in dict.fromkeys([*listed, *export.files]) if name in export.files]
    names = sorted(
        (name for name in names if suffix_of(name) in _XML or name in listed),
        key=lambda name: suffix_of(name) != ".qti",
    )
    later = []
    for name in names:
        file = export.files[name]
        try:
            root = parse(file)
            if read_items := reader_of(root):
                with blaming(format_named(".xml")):
                    yield from read_items(file, root, export, listed.get(name, {}))
            elif name in listed:
                raise Unreadable(NOT_ITEMS)
            elif file is not manifest:
                later.append((name, root))
        except Unreadable as error:
            yield Skipped(file.path, str(error))
    yield from _around_items(
        export, [(name, root) for name, root in later if name not in export.used], settings
    )


def _around_items(
    export: Export, roots: Sequence[tuple[str, Element]], settings: Settings
) -> Iterator[Result]:
    """Passages that no item showed, directions, discussions and assignments. The rest is settings."""
    unread = 0
    for name, root in roots:
        file = export.files[name]
        try:
            if name_of(root) in qti.AROUND_ITEMS:
                yield from qti.read(file, root, export, {})
                continue
            blocks: list[Block] = []
            for node in [node for node in root.iter() if name_of(node) in _PROSE]:
                blocks += blocks_in(text_of(node))
                node.clear()
            unread += sum(count_words(str(text)) for text in root.itertext() if " " in str(text).strip())
            yield from compose(Source(file.id, file.path, b""), blocks, settings)
        except Unreadable as error:
            yield Skipped(file.path, str(error))
    if unread:
        yield LeftOut(export.manifest.path, "titles and settings", None, unread)


def _fallbacks(export: Export, resources: Sequence[Element]) -> Iterator[LeftOut]:
    """A cartridge repeats an assignment as a web page, for platforms that know no assignments."""
    targets = {node.get("identifier"): _target(export.manifest, node) for node in resources}
    for node in resources:
        name, variant = _target(export.manifest, node), node.find("{*}variant")
        has_other_form = variant is not None and targets.get(variant.get("identifierref")) in export.files
        if has_other_form and name in export.files and suffix_of(name) == ".html":
            export.used[name] = []
            page = export.files[name].load(MAX_TEXT_BYTES).decode(errors="replace")
            words = sum(count_words(block.text) for block in blocks_in(page, is_markup=True))
            yield LeftOut(export.files[name].path, "copies of other items or pages", None, words)


def _holds_items(resource: Element) -> bool:
    return bool(re.search(r"^imsqti_(item|xmlv1p2)|x-bb-qti|_item_", resource.get("type", "")))


def _target(manifest: File, resource: Element) -> str:
    """A resource's link starts from the xml:base of each element around it. Blackboard's names its file."""
    if own := next((str(value) for key, value in resource.items() if str(key).endswith("}file")), None):
        return resolve(member(manifest), own)
    links = (node.get("href") for node in (resource, *resource.iterfind("{*}file")))
    bases = [node.get(_XML_BASE, "") for node in (resource, *resource.iterancestors())]
    return resolve(member(manifest), posixpath.join(*reversed(bases), next(filter(None, links), "")))


def _metadata(resource: Element) -> dict[str, str]:
    found: dict[str, str] = {}
    for node in resource.iter():
        if name_of(node) in _METADATA:
            values = [child for child in node if name_of(child) == "value"] or [node]
            name, value = field_name(etree.QName(node).localname), clean(text_of(values[0]))
            found[name] = f"{found[name]}; {value}" if name in found else value
    return found
