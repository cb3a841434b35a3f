"""A document's pictures as rows of the audit's three tables of pictures."""

from collections import Counter
from collections.abc import Iterator, Sequence

from evenhand.schema.documents import Document, Section
from evenhand.schema.picture_tables import PICTURES, SIDES


class PictureRows:
    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()
        self._stored: set[str] = set()
        self._number = 0

    def of(self, document: Document) -> Iterator[tuple[str, Sequence[object], int]]:
        """Each row with the name of its table, and the bytes of its image."""
        for it in document.pictures:
            self._uses[it.look] += 1
            self._number += 1
            section = document.section_at(it.start) or Section(0, 0)
            cells = vars(it) | {
                "picture": it.look if self._uses[it.look] == 1 else f"{it.look}-{self._uses[it.look]}",
                "document": document.id,
                "chapter": section.chapter,
                "heading": section.heading,
                "found_as": it.left_out,
                "number": self._number,
                "settled": False,
                **dict(zip(SIDES, it.box or (), strict=False)),
            }
            yield "left_out_pictures" if it.left_out else "pictures", [*map(cells.get, PICTURES)], 0
            if it.thumbnail and it.look not in self._stored:
                self._stored.add(it.look)
                yield "thumbnails", (document.id, it.look, None, None, None, it.thumbnail), len(it.thumbnail)
        for view in document.views:
            yield (
                "thumbnails",
                (document.id, None, view.position, view.page, view.start, view.image),
                len(view.image),
            )
