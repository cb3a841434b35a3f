"""Laying blocks out as one text, and finding the stretches to which the page gives a role."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from evenhand.reading.blocks import Block, Holder
from evenhand.reading.rejoining import LIST_MARKER
from evenhand.schema.documents import Slot

_MOST_PARAGRAPHS_IN_A_CELL = 4
_LONGEST_CELL = 600


class Layout:
    """Each block's span in the text, and the text's slots. Bookmarks must have been taken out."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.spans: list[tuple[int, int]] = []
        self.slots: list[Slot] = []
        pieces: list[str] = []
        end = 0
        before: tuple[Holder | None, int] = (None, 0)
        for block, holder in _with_holders(blocks):
            is_same_slot = holder is not None and holder is before[0]
            is_same_cell = is_same_slot and holder is block.row and block.cell == before[1]
            gap = "" if not pieces else " " if block.is_continuation else "\n" if is_same_cell else "\n\n"
            start = end + len(gap)
            end = start + len(block.text)
            pieces += [gap, block.text]
            self.spans.append((start, end))
            if holder:
                self.slots.append(Slot(self.slots.pop().start if is_same_slot else start, end, holder.role))
            before = holder, block.cell
        self.text = "".join(pieces)


def _with_holders(blocks: Sequence[Block]) -> Iterator[tuple[Block, Holder | None]]:
    holder = None
    for row, group in groupby(blocks, key=lambda block: block.row):
        members = list(group)
        is_row = row is not None and _is_a_record(members)
        for block in members:
            if block.holder and block.holder.role != "list-item":
                holder = block.holder
            elif is_row:
                holder = row
            elif block.level:
                holder = Holder("heading")
            elif block.holder or not block.is_continuation:
                holder = block.holder or (Holder("list-item") if LIST_MARKER.match(block.text) else None)
            yield block, holder


def _is_a_record(row: Sequence[Block]) -> bool:
    """Authors also use a table to set a story beside its picture, or to draw a box around a lesson."""
    for _, group in groupby(row, key=lambda block: block.cell):
        cell = list(group)
        if len(cell) > _MOST_PARAGRAPHS_IN_A_CELL or sum(len(block.text) for block in cell) > _LONGEST_CELL:
            return False
    return True
