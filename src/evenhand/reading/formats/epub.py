"""EPUB 2 and 3, in the order of the spine."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote

from evenhand.reading.blocks import Block, clean, count_words
from evenhand.reading.compose import Result, compose
from evenhand.reading.markup import Element, Walker, name_of, parse_html, text_of
from evenhand.reading.package import Package, resolve
from evenhand.reading.pictures import linked
from evenhand.reading.pictures.backgrounds import mark_backgrounds
from evenhand.reading.source import MAX_TEXT_BYTES, Source, Unreadable, check_size, damaged, suffix_of
from evenhand.schema.documents import LeftOut, Skipped
from evenhand.schema.settings import Settings

_KIND = "an EPUB book"
# Publishers scramble embedded fonts with these two, and the text stays open.
_FONT_OBFUSCATION = ("http://www.idpf.org/2008/embedding", "http://ns.adobe.com/pdf/enc#RC")
_CREDITS = ("copyright-page", "acknowledgements", "acknowledgments", "colophon")
_KIND_OF_LANDMARK = {"toc": "contents", "index": "index", "bibliography": "references"} | dict.fromkeys(
    _CREDITS, "credits"
)


@dataclass(frozen=True)
class _Link:
    """An entry of the table of contents or, with level 0, of the list of printed pages."""

    label: str
    level: int
    file: str
    fragment: str


def read(source: Source, settings: Settings) -> Iterator[Result]:
    package = Package(source, _KIND)
    root_file = package.xml("META-INF/container.xml").find(".//{*}rootfile")
    if root_file is None:
        raise damaged(_KIND)
    path = root_file.get("full-path", "")
    book = package.xml(path)
    items = {item.get("id"): item for item in book.iterfind("{*}manifest/{*}item")}
    files = {key: resolve(path, item.get("href", "")) for key, item in items.items()}
    spine = list(
        dict.fromkeys(files.get(ref.get("idref"), "") for ref in book.iterfind("{*}spine/{*}itemref"))
    )
    _refuse_if_protected(package, spine)
    check_size(sum(package.size_of(file) for file in spine), 5 * MAX_TEXT_BYTES, "unpacks to")
    navigation = [files[key] for key, item in items.items() if "nav" in item.get("properties", "").split()]
    older = [files[key] for key, item in items.items() if "dtbncx" in item.get("media-type", "")]
    links: defaultdict[str, list[_Link]] = defaultdict(list)
    for link in _links(source, package, [file for file in (*navigation, *older) if file in package]):
        links[link.file].append(link)
    landmarks = {
        resolve(path, reference.get("href", "")): _KIND_OF_LANDMARK.get(reference.get("type", ""), "body")
        for reference in book.iterfind("{*}guide/{*}reference")
        if "#" not in reference.get("href", "")
    }
    walker = Walker()
    pictures_only = []
    for file in spine:
        if file not in package:
            yield Skipped(source.path, f"lacks its part {file or '(unnamed)'}; export the book again")
            continue
        root = _parse(source, package, file)
        if settings.pictures:
            mark_backgrounds(root, package, file)
        before = len(walker.blocks)
        _point_to(walker, links[file])
        kind = landmarks.get(file, "body")
        # Some books point their "contents" landmark at the one file that holds everything.
        walker.walk(
            root, kind if len(spine) > 2 and (kind != "contents" or _is_mostly_links(root)) else "body"
        )
        for block in walker.blocks[before:]:
            block.pictures = tuple(replace(it, link=linked.member(file, it.link)) for it in block.pictures)
        has_text = any(block.text and not block.is_bookmark for block in walker.blocks[before:])
        if not has_text and any(name_of(node) in ("img", "image") for node in root.iter()):
            pictures_only.append(file)
    if pictures_only and len(pictures_only) == len(spine):
        raise Unreadable("holds only pictures of pages; save it as PDF, which can be read by OCR")
    yield from _outside_the_spine(source, package, files, {*spine, *navigation})
    if inside := [
        file for file in pictures_only if not re.search("cover|title", file, re.I) and file != spine[0]
    ]:
        listed = ", ".join(inside[:3]) + (f" and {len(inside) - 3} more" if len(inside) > 3 else "")
        yield Skipped(source.path, f"has only pictures in {listed}; if they show text, save as PDF for OCR")
    results = compose(source, walker.blocks + walker.unread, settings)
    yield from linked.with_images(results, linked.in_package(package), settings)


def _outside_the_spine(
    source: Source, package: Package, files: dict[str | None, str], read: set[str]
) -> Iterator[LeftOut]:
    for file in files.values():
        if file not in read and file in package and suffix_of(file) in (".xhtml", ".html", ".htm"):
            blocks = Walker().walk(_parse(source, package, file))
            if words := sum(count_words(block.text) for block in blocks):
                yield LeftOut(source.path, "pages outside the reading order", file, words)


def _parse(source: Source, package: Package, file: str) -> Element:
    return parse_html(
        replace(source, data=package.read(file, MAX_TEXT_BYTES), encoding=None).text(is_markup=True)
    )


def _refuse_if_protected(package: Package, spine: list[str]) -> None:
    if "META-INF/encryption.xml" not in package:
        return
    for entry in package.xml("META-INF/encryption.xml").iter("{*}EncryptedData"):
        methods = [method.get("Algorithm") for method in entry.iterfind("{*}EncryptionMethod")]
        targets = [resolve("", cipher.get("URI", "")) for cipher in entry.iter("{*}CipherReference")]
        is_font = any(method in _FONT_OBFUSCATION for method in methods) or (
            bool(targets) and all(re.search(r"\.(otf|ttf|woff2?)$", target, re.I) for target in targets)
        )
        if not is_font or set(targets) & set(spine):
            raise Unreadable(
                "is protected by DRM (its text is encrypted); ask the publisher for an open copy"
            )


def _links(source: Source, package: Package, files: list[str]) -> Iterator[_Link]:
    """The links of the first navigation file: EPUB 3's nav document, or EPUB 2's NCX."""
    for file in files[:1]:
        for node in _parse(source, package, file).iter():
            name = name_of(node)
            if name not in ("a", "content"):
                continue
            above = list(node.iterancestors())
            lists = {word for parent in above for word in parent.get("epub:type", "").split()}
            lists |= {name_of(parent) for parent in above}
            # An entry with no link of its own, such as an author's name, only groups others.
            level = sum(name_of(parent) == "navpoint" or parent.find("a") is not None for parent in above)
            label = text_of(node if name == "a" else above[0][0])
            target = node.get("href") or node.get("src") or ""
            if lists & {"toc", "navmap", "page-list", "pagelist"}:
                level = max(level, 1) if lists & {"toc", "navmap"} else 0
                yield _Link(clean(label), level, resolve(file, target), unquote(target.partition("#")[2]))


def _point_to(walker: Walker, links: list[_Link]) -> None:
    walker.bookmarks, walker.pages = {}, {}
    for link in links:
        bookmark = Block(link.label, link.level, is_bookmark=True)
        if link.level and link.fragment:
            walker.bookmarks.setdefault(link.fragment, []).append(bookmark)
        elif link.level:
            walker.blocks.append(bookmark)
        elif link.fragment:
            walker.pages[link.fragment] = link.label
        else:
            walker.page = link.label


def _is_mostly_links(root: Element) -> bool:
    return sum(len(text_of(link)) for link in root.iter("a")) > len(clean(text_of(root))) / 3
