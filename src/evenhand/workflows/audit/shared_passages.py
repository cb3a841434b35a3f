"""Gives the items that ask about a passage the people of that passage, which only the first item holds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from evenhand.english.plurals import first_few
from evenhand.schema.documents import Document
from evenhand.schema.flags import Flag
from evenhand.schema.mentions import Mention

_LONGEST_PASSAGE = 30_000
"""Characters of a record in which a later item's people are looked for."""
_MOST_ITEMS_NAMED = 30


class PassagePeople:
    def __init__(self, holders: Mapping[str, Sequence[tuple[str, int]]]) -> None:
        self._sharers = holders
        self._held: dict[str, dict[int, str]] = {holder: {} for holder in holders}

    def shared(self, item: Document, lead_in: Sequence[Mention], own: Iterable[Mention]) -> Iterator[Mention]:
        """`lead_in` has the mentions of the passage as this item's labelling read it, and `own` the rest."""
        known = self._held.get(item.passage.holder, {}) if item.passage else {}
        same = {item.id + it.person: known[it.start] for it in reversed(lead_in) if it.start in known}
        for mention in own:
            mention.person = same.get(mention.person, mention.person)
            if item.id in self._held and mention.start < _LONGEST_PASSAGE:
                self._held[item.id][mention.start] = mention.person
            yield mention

    def naming_its_items(self, flag: Flag) -> Flag:
        """A shared passage is flagged once, so its flags say which items they bear on."""
        items = [
            flag.document,
            *(item for item, end in self._sharers.get(flag.document, ()) if flag.start < end),
        ]
        if len(items) == 1:
            return flag
        named = first_few(items, _MOST_ITEMS_NAMED)
        return replace(flag, message=f"{flag.message} This passage is shared by items {named}.")
