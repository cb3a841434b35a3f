"""The swaps that can be made in some linked items without changing what they ask.

Where an item has a pronoun, a title or a gendered noun, all its people change gender together. Then it
does not matter whether each pronoun was linked rightly, and "he" and "she" tell apart whom they did.
Where it has only names, each person can change alone.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from evenhand.english import lexicon
from evenhand.english.edits import cased_like
from evenhand.english.quotations import quotations
from evenhand.revising.cells import Refusal
from evenhand.revising.rebalancing.items import WORD, Item, Mention, unintroduced
from evenhand.revising.rebalancing.names import Names, listed_gender
from evenhand.revising.rebalancing.words import OTHER, counterpart, gender_of, gendered_words
from evenhand.schema.documents import lies_in
from evenhand.schema.flags import Edit

_BEFORE_A_SURNAME = {"mr", "mrs", "ms", "miss", "mister", "dr", "doctor", "prof", "professor", "principal"}
_BEFORE_ANY_NAME = {"coach", "farmer", "chef", "teacher", "nurse", "cousin", "ranger", "officer", "librarian"}
_PART_OF_A_LONGER_NAME = re.compile(r"(?:['’]s?)? (?:& |the |of )?(?!I\b)[A-Z]")
_LONE_APOSTROPHE = re.compile(r"['’](?![\w'’])(?= \w)")


@dataclass(frozen=True)
class Bank:
    """What a swap needs to know of the rest of the text."""

    names: Names
    outside: Collection[str]
    """The words of the lessons and stories around a book's exercises."""
    is_british: bool


@dataclass(frozen=True, eq=False)
class Swap:
    items: Sequence[Item]
    people: Mapping[str, str]
    """Their ids, and what to call them."""
    names: Mapping[str, str]
    is_of_everyone: bool
    is_british: bool

    @cached_property
    def edits(self) -> dict[Item, list[Edit]]:
        found = {}
        for item in self.items:
            roles = {mention["start"] - item.start: mention["role"] for mention in item.mentions}
            edits = self._edits(item.text, roles)
            quoted = [(quotation.start, quotation.end) for quotation in quotations(item.text)]
            if any(
                lies_in(quoted, it.start) or item.document.is_quoted(item.start + it.start) for it in edits
            ):
                raise Refusal("A quotation would have to change.")
            found[item] = [Edit(item.start + it.start, item.start + it.end, it.text) for it in edits]
        return found

    def beside(self, text: str, is_key: bool) -> list[Edit]:
        """A cell that is not the key may be about anything, unless it names one of the people."""
        if text.strip().title() in self.names:
            word = next(WORD.finditer(text))
            new = self.names[word[0].title()]
            return [Edit(*word.span(), cased_like(word[0], new.lower()))]
        return self._edits(text, {}) if is_key or self.names.keys() & set(WORD.findall(text)) else []

    def _edits(self, text: str, roles: Mapping[int, str]) -> list[Edit]:
        edits = []
        for word in WORD.finditer(text):
            start, end = word.span()
            if word[0][0].isupper() and word[0].title() in self.names:
                new = cased_like(word[0], self.names[word[0].title()])
                if word[0].endswith("s") and not new.endswith("s") and _LONE_APOSTROPHE.match(text, end):
                    new, end = f"{new}{text[end]}s", end + 1
            elif self.is_of_everyone and gender_of(word[0]):
                new = cased_like(word[0], counterpart(word, roles.get(start), self.is_british))
                new += "." * (word[0] == "Miss" and not self.is_british)
                if (article := _article(text, start, new)) is not None:
                    edits.append(article)
            else:
                continue
            edits.append(Edit(start, end, new))
        return edits


def swaps_of(
    items: Sequence[Item], beside: Sequence[tuple[str, bool]], bank: Bank, used: set[str]
) -> list[Swap]:
    """`used` gains the new names, so that a book's other exercises are given others."""
    mentions = [mention for item in items for mention in item.mentions]
    people: dict[str, list[Mention]] = {}
    for mention in mentions:
        people.setdefault(mention["person"], []).append(mention)
    texts = [*(item.text for item in items), *(text for text, is_key in beside if is_key)]
    is_of_everyone = any(next(gendered_words(text), None) for text in texts)
    # A key of one word may be a name in lower case.
    cells = (text.title() if WORD.fullmatch(text.strip()) else text for text, _ in beside)
    words = {word for text in (*(item.text for item in items), *cells) for word in WORD.findall(text)}
    gendered = {person: own for person, own in people.items() if own[0]["gender"] in OTHER}

    def swap(chosen: Mapping[str, Sequence[Mention]]) -> Swap:
        names: dict[str, str] = {}
        for own in chosen.values():
            for old in _given_names(own, items, bank, is_of_everyone):
                avoided = {word.lower() for word in (*words, *names.values())}
                new = names.get(old) or bank.names.other(
                    old, OTHER[own[0]["gender"]], items[0].id, avoided, used
                )
                if new is None or old.lower() in words or (old[0] != new[0] and _is_a_symbol(old[0], texts)):
                    raise Refusal(f"No other name can safely take the place of “{old}”.")
                names[old] = new
        called = {person: own[0]["name"] or _first_noun(own) for person, own in chosen.items()}
        made = Swap(items, called, names, is_of_everyone, bank.is_british)
        for text, is_key in beside:
            made.beside(text, is_key)
        if not any(made.edits.values()):
            raise Refusal("No word in it states the gender that its people were given.")
        words.update(names.values())
        used.update(name.lower() for name in names.values())
        return made

    for reason in _doubts(items, people, is_of_everyone):
        raise Refusal(reason)
    if is_of_everyone:
        return [swap(gendered)]
    swaps, refusals = [], []
    for name in dict.fromkeys(own[0]["name"] for own in gendered.values()):
        try:
            swaps.append(swap({person: own for person, own in gendered.items() if own[0]["name"] == name}))
        except Refusal as refusal:
            refusals.append(refusal)
    if not swaps:
        raise refusals[0]
    return swaps


def _doubts(
    items: Sequence[Item], people: Mapping[str, Sequence[Mention]], is_of_everyone: bool
) -> Iterator[str]:
    for own in people.values():
        first = own[0]
        if first["name"] and len(_parts(first["name"])[1]) > 1:
            yield f"“{first['name']}” may be a real person."
        if not is_of_everyone:
            continue
        if first["gender"] == "nonbinary" or (first["name"] and first["gender"] == "unknown"):
            yield f"We are unsure of its people: a pronoun may mean “{first['name'] or first['text']}”."
        if first["gender"] in OTHER and first["animal"]:
            yield f"“{first['name'] or first['text']}” is an animal, whose name or kind may state its sex."
    if unintroduced(items) or any(map(_may_hide_a_name, items)):
        yield "We are unsure of its people: it does not say whom its pronouns mean."
    for item in items if is_of_everyone else ():
        spans = item.spans
        for word in WORD.finditer(item.text):
            is_name = (
                word[0].istitle() and listed_gender(word[0]) and not any(word[0] in it.names for it in items)
            )
            is_noun = gender_of(word[0]) and word[0].lower() not in lexicon.pronouns()
            if is_noun:
                counterpart(word, None, is_british=False)  # Its refusal says more than ours would.
            if (is_name or is_noun) and not lies_in(spans, word.start()):
                yield f"We are unsure of its people: “{word[0]}” may be one of them."


def _may_hide_a_name(item: Item) -> bool:
    """Its "he" was taken for the last item's, but follows a sentence in which we may have missed someone."""
    return (
        not item.document.passage and unintroduced([item]) and item.mentions[0]["sentence_start"] > item.start
    )


def _given_names(own: Sequence[Mention], items: Sequence[Item], bank: Bank, is_of_everyone: bool) -> set[str]:
    """Those that must change. A surname stays, and so does a name that both sexes bear."""
    found = set()
    for written in {mention["text"] for mention in own if mention["kind"] == "name"}:
        titles, names = _parts(written)
        if any(not gender_of(it) and it.lower() not in _BEFORE_A_SURNAME | _BEFORE_ANY_NAME for it in titles):
            raise Refusal(f"“{written}” may be a real person.")
        if not names:
            continue
        name, listed = names[0].title(), listed_gender(names[0])
        if names[0] in bank.outside and not items[0].document.is_record:
            raise Refusal(f"“{name}” is also in the text outside the exercises.")
        if any(
            _parts(it["text"])[1] == names and _is_surname(it["text"]) for it in own if it["kind"] == "name"
        ):
            continue
        if listed is None:
            raise Refusal(f"We do not know the naming tradition of “{name}”.")
        if listed == OTHER[own[0]["gender"]] or (listed == "unknown" and not is_of_everyone):
            raise Refusal(f"We are unsure of its people: “{name}” may not be {own[0]['gender']}.")
        if (
            listed == "unknown"
            and own[0]["evidence"] != "correction"
            and lexicon.first_name_gender((name.lower(),)) == "unknown"
        ):
            continue
        for item in items:
            _check_each_use(name, item)
        found.add(name)
    return found


def _check_each_use(name: str, item: Item) -> None:
    """All of them will change, even the verb of "Mark the answer"."""
    for place in re.finditer(rf"\b{re.escape(name)}\b", item.text):
        following = _PART_OF_A_LONGER_NAME.match(item.text, place.end())
        if following and following.end() - 1 not in dict(item.spans):
            raise Refusal(f"“{name}” may be part of a longer name.")
        if not lies_in(item.spans, place.start()):
            raise Refusal(f"We are unsure of its people: “{name}” may not be a name throughout.")


def _parts(name: str) -> tuple[list[str], list[str]]:
    """Its titles, and the rest."""
    words = WORD.findall(name)
    count = 0
    while count < len(words) and lexicon.title_gender(words[count]):
        if count == len(words) - 1 and (count or listed_gender(words[count])):
            break
        count += 1
    if len(words) - count == 2 and lexicon.local_term(words[-1].lower(), "after"):
        return [*words[:count], words[-1]], words[count:-1]
    return words[:count], words[count:]


def _is_surname(name: str) -> bool:
    return any(title.lower() in _BEFORE_A_SURNAME for title in _parts(name)[0])


def _is_a_symbol(initial: str, texts: Sequence[str]) -> bool:
    """ "Let t be Tom's age"."""
    alone = rf"(?i)(?<![\w'’.(])\d*{initial}(?![\w'’]|[.)] ?\w)"
    is_a_word = r"(?! [a-z]{2})" if initial in "AI" else ""
    return any(re.search(alone + is_a_word, text) for text in texts)


def _first_noun(own: Sequence[Mention]) -> str:
    return str(next((it for it in own if it["kind"] == "noun"), own[0])["text"])


def _article(text: str, start: int, new: str) -> Edit | None:
    found = re.search(r"\b(an?)\s+\Z", text[max(start - 6, 0) : start], re.IGNORECASE)
    wanted = "an" if new[0].lower() in "aeiou" else "a"
    if not found or found[1].lower() == wanted:
        return None
    begins = start - len(found[0])
    return Edit(begins, begins + len(found[1]), cased_like(found[1], wanted))
