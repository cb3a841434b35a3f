"""Takes a name apart, and decides which names in a document are one person's."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cache

from evenhand.english import lexicon, wordlists
from evenhand.schema.mentions import Gender

NUMERAL = re.compile(r"(?=[IVX]{2}|[IV]$)X{0,3}(IX|IV|V?I{0,3})")
SUFFIXES = {"jr", "sr", "esq", "phd", "md"}
BEFORE_SURNAME = lexicon.HONORIFICS | {"dr"}
AFTER_A_NAME = {"mother", "father", "lady", "uncle", "aunty", "auntie", "sir", "madam", "ma'am", "miss"}
AFTER_A_NAME |= {"man", "woman", "boy", "girl"}
EPITHETS = {"young", "little", "old", "poor", "dear"}
RESPECT = {"ji", "jee"}
_HYPHENATED_JI = re.compile(r"-ji\b", re.IGNORECASE)


@dataclass(frozen=True)
class Name:
    titles: tuple[str, ...]
    parts: tuple[str, ...]
    """Given names and surname, in lower case. Empty for a bare title such as "Mom"."""
    numeral: str = ""
    gender: Gender = "unknown"
    """What the titles say."""
    cue: str = ""
    """The gendered title as written."""

    @property
    def guess(self) -> Gender:
        """What the first name says. In "Dr. Leslie" or "President Grant" there is none."""
        if self.titles and len(self.parts) == 1 and self.titles[-1] not in ("saint", "st", "cousin", "pope"):
            return "unknown"
        return lexicon.first_name_gender(self.parts)

    @property
    def likely_gender(self) -> Gender:
        return self.gender if self.gender != "unknown" else self.guess


def parse_name(text: str) -> Name:
    words = re.findall(r"[^\s.,“”\"()]+\.?", _HYPHENATED_JI.sub(" ji", text.replace("’", "'")))
    while len(words) > 1 and words[-1].lower().rstrip(".") in SUFFIXES:
        words.pop()
    if len(words) > 1 and words[0].lower() in EPITHETS:
        words.pop(0)
    numeral = words.pop().rstrip(".") if len(words) > 1 and NUMERAL.fullmatch(words[-1].rstrip(".")) else ""
    plain = [word.lower().rstrip(".") for word in words]
    end = len(plain)
    while end > 1 and follows_a_name(plain[end - 1]):
        end -= 1
    # The last word of several is a surname even when it looks like a title: Stephen King, Mrs. Bishop.
    titled = [i for i, word in enumerate(plain[: max(end - 1, 1)]) if lexicon.title_gender(word)]
    if titled and lexicon.first_name_gender(tuple(plain)) != "unknown":
        is_given_name = end == 1 and plain[0] in lexicon.TITLES_AND_GIVEN_NAMES
        titled = [] if titled[0] > 0 or is_given_name else titled  # Coretta King Smith; Dean
    if titled and end < len(plain) and plain[0] in BEFORE_SURNAME and end == 1:  # Mrs. Babu
        end = len(plain)
    parts = tuple(plain[titled[-1] + 1 if titled else 0 : end])
    genders = {i: lexicon.title_gender(plain[i]) for i in titled}
    genders |= {i: lexicon.title_gender(plain[i], "after") for i in range(end, len(plain))}
    titles = tuple(plain[i] for i in genders if plain[i] not in RESPECT or not titled)
    for index, gender in genders.items():
        if gender and gender != "unknown":
            return Name(titles, parts, numeral, gender, words[index])
    return Name(titles, parts, numeral)


def follows_a_name(word: str) -> bool:
    """For a lower-case word: as in Meena Didi, Gopal ji, Fairy Mother."""
    return word in AFTER_A_NAME or lexicon.local_term(word, "after") is not None


def clash(one: Gender, other: Gender) -> bool:
    return one != other and "unknown" not in (one, other)


def same_full_name(one: Name, other: Name) -> bool:
    """Franklin D. Roosevelt is Franklin Roosevelt, but John Quincy Adams need not be John Adams."""
    if (one.parts[-1], one.numeral) != (other.parts[-1], other.numeral):
        return False
    if one.parts[0] != other.parts[0] and not is_short_for(one, other) and not is_short_for(other, one):
        return False
    if clash(one.likely_gender, other.likely_gender):  # Mrs. John Dashwood
        return False
    shorter, longer = sorted((one.parts[1:-1], other.parts[1:-1]), key=len)
    if not shorter:
        return all(len(middle) == 1 for middle in longer)
    return len(shorter) == len(longer) and all(
        a == b or (min(len(a), len(b)) == 1 and a[0] == b[0]) for a, b in zip(shorter, longer, strict=True)
    )


@cache
def _long_forms() -> dict[str, list[str]]:
    table = defaultdict(list)
    for given, *short in wordlists.rows("short-names.tsv"):
        for form in short:
            table[form].append(given)
    return table


def is_short_for(short: Name, full: Name) -> bool:
    return bool(short.parts and full.parts) and full.parts[0] in _long_forms().get(short.parts[0], ())


def bearers(names: Sequence[Name], beside_others: Container[str] = ()) -> list[tuple[int, ...]]:
    """For each name, the people it may stand for: one, or several for a shared surname.

    A short form is its full name, unless it is among `beside_others`, as in "Tom and Thomas".
    """
    people: list[list[Name]] = []
    by_part: dict[str, list[int]] = defaultdict(list)
    options: dict[Name, tuple[int, ...]] = {}
    for name in sorted(dict.fromkeys(names), key=_vagueness):
        key = name.parts[-1] if name.parts else " ".join(name.titles)
        if len(name.parts) < 2 and key not in by_part:
            key = next((plain for plain in _without_ending(key) if plain in by_part), key)
        if len(name.parts) == 1 and key not in by_part and name.parts[0] not in beside_others:
            key = next((given for given in _long_forms().get(key, ()) if given in by_part), key)
        fitting = [person for person in by_part.get(key, ()) if _fits(name, people[person])]
        if not fitting:
            fitting = [len(people)]
            people.append([])
            for part in {key, *(part for part in name.parts if len(part) > 1)}:
                by_part[part].append(fitting[0])
        if len(fitting) == 1:
            people[fitting[0]].append(name)
        options[name] = tuple(fitting)
    return [options[name] for name in names]


def _without_ending(word: str) -> list[str]:
    """Gandhiji is Gandhi, though Kenji is not Ken; and a possessive may have lost its apostrophe."""
    return [word.removesuffix("s"), *([word.removesuffix("ji")] if len(word) > 5 else [])]


def _vagueness(name: Name) -> tuple[bool, ...]:
    """Fuller names found the people; vaguer ones then join them."""
    initialled = any(len(middle) == 1 for middle in name.parts[1:-1])
    bare = name.gender == "unknown"
    has_ending = "".join(name.parts or name.titles).endswith(("s", "ji"))
    is_short = "".join(name.parts[:1]) in _long_forms()
    return len(name.parts) < 2, is_short, not initialled, not name.numeral, bare, not name.titles, has_ending


def _is_a_parent_of(name: Name) -> bool:
    """Mama Juma is Juma's mother and Mother Hen the little hen's, but Father Damien is Damien."""
    is_a_parent = bool(name.titles) and lexicon.kin_tie(name.titles[0]) == lexicon.kin_tie("mother")
    is_religious = name.titles[:1] in (("mother",), ("father",))
    return is_a_parent and (not is_religious or name.parts[0] in wordlists.words("animals.txt"))


def _fits(name: Name, known: Sequence[Name]) -> bool:
    founder = known[0]
    if not name.parts or not founder.parts:
        return name.parts == founder.parts
    if len(name.parts) > 1:
        ends_alike = len(founder.parts) > len(name.parts) and founder.parts[1:] == name.parts
        return same_full_name(name, founder) or (ends_alike and not name.titles)  # Van Buren
    if name.numeral and name.numeral != founder.numeral:
        return False
    if any(clash(name.gender, other.gender) for other in known):
        return False
    if len(founder.parts) > 1 and clash(name.gender, founder.likely_gender):
        return False
    if _is_a_parent_of(name) != _is_a_parent_of(founder) and len(founder.parts) == 1:
        return False
    honorifics = {title for other in (name, *known) for title in other.titles if title in ("mrs", "miss")}
    if len(honorifics) > 1:
        return False
    if BEFORE_SURNAME.intersection(name.titles):  # Mr. Thomas is not Thomas Hardy
        return name.parts[0] == founder.parts[-1] or lexicon.first_name_gender(founder.parts) == "unknown"
    return True
