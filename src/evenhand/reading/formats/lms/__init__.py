"""What learning platforms export: QTI and Moodle XML, alone or in a package such as a Common Cartridge."""

from collections.abc import Callable, Iterator

from evenhand.reading.compose import Result
from evenhand.reading.files import File
from evenhand.reading.formats.lms import moodle, qti, qti_1
from evenhand.reading.formats.lms.export import Export, parse
from evenhand.reading.markup import Element, name_of
from evenhand.reading.source import Source, Unreadable
from evenhand.schema.settings import Settings

ReadItems = Callable[[File, Element, Export, dict[str, str]], Iterator[Result]]
NOT_ITEMS = "is XML but not QTI or Moodle XML; give the whole package, or save the text as HTML"


def read(source: Source, settings: Settings) -> Iterator[Result]:
    file = File(source.id, source.path, lambda _: source.data)
    root = parse(file)
    read_items = qti.read if name_of(root) == "assessmentstimulus" else reader_of(root)
    if read_items is None:
        raise Unreadable(NOT_ITEMS)
    return read_items(file, root, Export(file), {})


def reader_of(root: Element) -> ReadItems | None:
    """Canvas also calls a quiz's settings "quiz", in a namespace of its own."""
    if root.tag == moodle.ROOT:
        return moodle.read
    return {qti.ITEM: qti.read, qti_1.ROOT: qti_1.read}.get(name_of(root))
