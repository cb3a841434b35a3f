"""The other gender's word for a pronoun, a title or a noun."""

import re
from collections.abc import Iterator
from functools import cache

from evenhand.english import lexicon, wordlists
from evenhand.revising.cells import Refusal
from evenhand.revising.rebalancing.items import NUMBER, WORD

OTHER = {"female": "male", "male": "female"}

_PRONOUNS = {
    "he": "she",
    "she": "he",
    "him": "her",
    "hers": "his",
    "himself": "herself",
    "herself": "himself",
}
_NEXT = re.compile(r"[^\S\n]*(?:\n(?!\s*\n)\s*)?(\$|[^\W_]+(?:-\w+)*|.|\Z)", re.DOTALL)
_BRITISH = {"mom": "mum", "mommy": "mummy", "stepmom": "stepmum"}


def gender_of(word: str) -> str | None:
    """Of a word that states one, or that may: "mailman", "waiter"."""
    if pronoun := lexicon.pronouns().get(word.lower()):
        return None if pronoun[0] == "unknown" or word.lower() == "em" else pronoun[0]
    if noun := lexicon.gendered_noun(word):
        return noun.gender
    if word[0].isupper() and (title := lexicon.title_gender(word)) in OTHER and word.lower() != "count":
        return title
    is_male = word.lower().removesuffix("s") in _lists()["leaning"] or re.search(
        r"(?<!hu)(?<!speci)m[ae]n$", word
    )
    return "male" if is_male and word.islower() else None


def gendered_words(text: str) -> Iterator[re.Match[str]]:
    return (word for word in WORD.finditer(text) if gender_of(word[0]))


def counterpart(word: re.Match[str], role: str | None, is_british: bool) -> str:
    """In lower case. `role` is the parser's, for a word that was audited."""
    old = word[0].lower()
    if old in ("his", "her"):
        owns = _owns(word, role)
        return ("her" if owns else "hers") if old == "his" else "his" if owns else "him"
    if new := _PRONOUNS.get(old) or _counterparts().get(old):
        return _BRITISH.get(new, new) if is_british else new
    noun = lexicon.gendered_noun(old)
    if noun and (noun.plural or old in ("male", "female")):
        raise Refusal(f"Sex may matter in it: it speaks of “{word[0]}”.")
    raise Refusal(f"“{word[0]}” has no plain counterpart.")


def _owns(word: re.Match[str], role: str | None) -> bool:
    """Whether "his" or "her" stands before a noun. The parser alone errs too often at "gave her 5 pens"."""
    found = _NEXT.match(word.string, word.end())
    assert found is not None
    after = found[1].lower()
    if not (after[:1].isalnum() or after == "$") or after in _lists()["never-owned"]:
        if role == "possessor" and after in _lists()["either"]:
            raise _unsure(word, found)
        return False
    if word[0].lower() == "his" or after == "own":
        return True
    before = WORD.findall(word.string[max(word.start() - 20, 0) : word.start()].lower() + " ")[-1:]
    opens_clause = not re.search(r"\w\s*\Z", word.string[: word.start()][-20:])
    if opens_clause:
        return True
    takes_two = bool(before) and before[0] in _lists()["takes-two"]
    if takes_two and (lexicon.kin_tie(after) or after in _lists()["companions"]):
        return True
    is_amount = after == "$" or after in _lists()["amounts"] or bool(NUMBER.match(after))
    if takes_two and is_amount and before[0] in _lists()["gives"] and not _people_follow(word):
        return False
    is_plainly_owner = role is None and not is_amount and not "".join(before).endswith(("ed", "s", "ing"))
    if not takes_two and (role == "possessor" or is_plainly_owner):
        return True
    raise _unsure(word, found)


def _people_follow(word: re.Match[str]) -> bool:
    """ "She gave her 3 friends a pen each"."""
    following = WORD.findall(word.string[word.end() : word.end() + 40].lower())[:3]
    nouns = (form for it in following for form in (it, it.removesuffix("s")))
    return any(lexicon.kin_tie(noun) or noun in _lists()["companions"] for noun in nouns)


def _unsure(word: re.Match[str], following: re.Match[str]) -> Refusal:
    return Refusal(f"We are unsure of its people: “{word[0]} {following[1]}” can be read in two ways.")


@cache
def _counterparts() -> dict[str, str]:
    """A word's first pair gives its counterpart."""
    pairs = [*wordlists.rows("swaps/counterparts.tsv")]
    pairs += [pair for pair in lexicon.noun_pairs() if all(map(lexicon.kin_tie, pair))]
    table: dict[str, str] = {}
    for male, female in pairs:
        table.setdefault(male, female)
        table.setdefault(female, male)
    return table


@cache
def _lists() -> dict[str, frozenset[str]]:
    return grouped("swaps/pronoun-cues.tsv")


def grouped(name: str) -> dict[str, frozenset[str]]:
    """A word list whose rows each begin with the name of a group."""
    groups: dict[str, frozenset[str]] = {}
    for group, *words in wordlists.rows(name):
        groups[group] = groups.get(group, frozenset()) | frozenset(words)
    return groups
