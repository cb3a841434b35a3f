"""Whether an item has a picture, which a swap would leave showing the wrong person."""

from evenhand.revising.cells import Refusal
from evenhand.revising.manuscript import Manuscript
from evenhand.revising.rebalancing.items import Item
from evenhand.schema.audit import Results

_PAGED = (".pdf", ".epub", ".pptx", ".pptm", ".ppsx")
"""Only the audit can see their pictures."""


class Pictures:
    def __init__(self, results: Results) -> None:
        self._were_sought = results.settings.pictures
        self._found = results.pictures.select("document", "page", "start").collect().rows_by_key("document")

    def check(self, item: Item, manuscript: Manuscript | None) -> None:
        """The file itself is asked too, since the audit finds no picture in a spreadsheet."""
        if not self._were_sought and item.document.source.lower().endswith(_PAGED):
            raise Refusal("It may have a picture, and the audit looked for none. Audit it again.")
        if self._is_beside(item) or (
            manuscript and manuscript.has_picture(item.document, item.start, item.end)
        ):
            raise Refusal("It has a picture, which would no longer fit.")

    def _is_beside(self, item: Item) -> bool:
        """On its page or slide or, without pages, between it and the text on either side."""
        if not (found := self._found.get(item.document.id)):
            return False
        pages = {it.page for it in item.document.sections if it.start < item.end and item.start < it.end}
        before = item.document.section_at(item.start - 1)
        first = before.start if before and before.kind in ("caption", "alt-text") else item.start
        return any(page in pages if page else first <= start <= item.end for page, start in found)
