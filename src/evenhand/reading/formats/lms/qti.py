"""QTI 2 and 3, which have a file for each item."""

from collections.abc import Iterator

from evenhand.reading.blocks import Block, Holder, clean
from evenhand.reading.compose import Result
from evenhand.reading.files import File
from evenhand.reading.formats.lms.export import Export, member, parse
from evenhand.reading.markup import Element, Walker, name_of, parse_html
from evenhand.reading.package import resolve
from evenhand.reading.records import held, item
from evenhand.reading.source import MAX_TEXT_BYTES, Source, Unreadable, suffix_of
from evenhand.schema.documents import Skipped

ITEM = "assessmentitem"
AROUND_ITEMS = ("assessmentstimulus", "assessmenttest", "assessmentsection")
_NOT_SHOWN = frozenset(("cataloginfo",))
_FEEDBACK = frozenset(("feedbackinline", "feedbackblock", "modalfeedback", "testfeedback"))
_TEXT_FILES = (".html", ".htm", ".xhtml", ".xml", ".txt")


def read(file: File, root: Element, export: Export, metadata: dict[str, str]) -> Iterator[Result]:
    feedback = _take_feedback(root)
    blocks: list[Block] = []
    for link in _linked_passages(root):
        name = resolve(member(file), link)
        if name not in export.files:
            yield Skipped(
                file.path, f"shows the passage {link}, which is not at hand; give the whole package"
            )
            continue
        if name not in export.used:
            export.used[name] = []
            try:
                export.used[name] = _passage(export.files[name])
            except Unreadable as error:
                yield Skipped(export.files[name].path, str(error))
        blocks += held(export.used[name], "passage")
    blocks += [*_asked(root), *feedback]
    own = {name: clean(value) for name in ("identifier", "title", "label") if (value := root.get(name))}
    if blocks or name_of(root) == ITEM:
        yield from item(
            root.get("identifier") or file.id, export.source(file), blocks, metadata | own, export.passages
        )


def _take_feedback(root: Element) -> list[Block]:
    """Cut out what is shown only after answering. An adaptive item asks its questions in that form."""
    names = {"modalfeedback"} if root.get("adaptive") == "true" else _FEEDBACK
    walker = Walker(_NOT_SHOWN)
    for node in [node for node in root.iter() if name_of(node) in names]:
        walker.walk(node, "feedback", Holder("feedback"))
        _empty(node)
    return walker.blocks + walker.unread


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
        return Walker().walk(
            parse_html(Source(file.id, file.path, file.load(MAX_TEXT_BYTES)).text(is_markup=True))
        )
    root = parse(file)
    return _asked(root) if name_of(root) == "assessmentstimulus" else Walker(_NOT_SHOWN).walk(root)


def _asked(root: Element) -> list[Block]:
    """An item's body, a stimulus's body, or the directions that a test shows above its items."""
    walker = Walker(_NOT_SHOWN)
    for rubric in [node for node in root.iter() if name_of(node) == "rubricblock"]:
        if "candidate" not in rubric.get("view", "candidate"):
            walker.unread.append(Block(" ".join(map(str, rubric.itertext())), kind="notes for scorers"))
            _empty(rubric)
    bodies = [node for node in root if name_of(node) in ("itembody", "stimulusbody")]
    for body in bodies or [node for node in root.iter() if name_of(node) == "rubricblock"]:
        walker.walk(body)
    return walker.blocks + walker.unread
