"""A picture book in EPUB often sets each page's picture behind the text, from a style sheet."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2

from evenhand.reading.markup import BACKGROUND, Element, text_of
from evenhand.reading.package import Package, resolve
from evenhand.reading.source import MAX_TEXT_BYTES


def mark_backgrounds(root: Element, package: Package, file: str) -> None:
    """Gives each element of the page `file` the link of the image behind it, as its `BACKGROUND`."""
    matcher = cssselect2.Matcher()
    rules = [(rule, base) for sheet, base in _sheets(root, package, file) for rule in _rules(sheet)]
    if any(link for (_, link), _ in rules):
        for (selector, link), base in rules:
            matcher.add_selector(selector, link and _from_page(link, base))
        for it in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
            if own := [link for *_, pseudo, link in matcher.match(it) if not pseudo]:
                it.etree_element.set(BACKGROUND, own[-1])
    for element in root.iterfind(".//*[@style]"):
        style = element.get("style", "")
        if "background" in style.lower() and (inline := _background(style)) is not None:
            element.set(BACKGROUND, inline)


def _sheets(root: Element, package: Package, file: str) -> Iterator[tuple[str, str]]:
    """Each with the link to it, which its own links start from."""
    for element in root.iter("link", "style"):
        link = element.get("href", "")
        if element.tag == "style":
            yield text_of(element), ""
        elif element.get("rel", "").lower() == "stylesheet" and (name := resolve(file, link)) in package:
            yield package.read(name, MAX_TEXT_BYTES).decode("utf-8-sig", errors="replace"), link


def _from_page(link: str, sheet: str) -> str:
    return link if ":" in link else posixpath.join(posixpath.dirname(sheet), link)


@lru_cache(maxsize=8)
def _rules(sheet: str) -> list[tuple[Any, str]]:
    """The selectors that set a background. The pages of a book share a few sheets."""
    rules = []
    for rule in tinycss2.parse_stylesheet(sheet):
        if rule.type == "qualified-rule" and (link := _background(rule.content)) is not None:
            try:
                rules += [(selector, link) for selector in cssselect2.compile_selector_list(rule.prelude)]
            except cssselect2.SelectorError:  # A browser passes over such a rule too.
                continue
    return rules


def _background(style: str | Sequence[Any]) -> str | None:
    """The image's link, "" for a background without one, and None if the style sets no background."""
    link = None
    for it in tinycss2.parse_blocks_contents(style):
        if it.type == "declaration" and it.lower_name in ("background", "background-image"):
            link = next(_links(it.value), "")
    return link


def _links(tokens: Sequence[Any]) -> Iterator[str]:
    for token in tokens:
        if token.type == "url":
            yield token.value
        elif token.type == "function" and token.lower_name == "url":
            yield from (it.value for it in token.arguments if it.type == "string")
