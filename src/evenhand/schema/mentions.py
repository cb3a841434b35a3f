"""One reference to a person, with everything that a measure or a rule needs to know of it."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict, get_args

Gender = Literal["female", "male", "nonbinary", "unknown"]
GENDERS: tuple[str, ...] = get_args(Gender)
KNOWN_GENDERS = GENDERS[:3]
FEMALE_AND_MALE = GENDERS[:2]
"""The two that are compared."""
OTHER_GENDER = {"female": "male", "male": "female"}
Kind = Literal["pronoun", "name", "noun"]
Evidence = Literal["statement", "pronoun", "title", "noun", "first-name", "correction", "none"]
FIRMNESS = {"none": 0, "first-name": 1}
FIRM = 2
"""Any other evidence. Of one person's labels from text read apart, the firmer wins."""
Role = Literal["subject", "passive-subject", "object", "agent", "possessor", "predicate", "other"]
PERSON, THING, SELF = "someone", "something", "oneself"
"""Among an act's objects, beside the noun itself: what kind of object it is."""


class Act(TypedDict):
    """Something that a person is said to do or, with the verb "be", to be."""

    verb: str
    """A lemma, with its particle: "wash up"."""
    objects: list[str]
    """Lemmas, after their preposition if they have one: "water", "from well". For "be", the adjective."""
    offset: int
    """From the start of the mention to that of the verb or the adjective."""


@dataclass
class Mention:
    """A reference to a person or a group. Offsets count characters in the document."""

    document: str
    start: int
    end: int
    text: str
    kind: Kind
    person: str = ""
    """The same for every mention of one person, and unique across an audit."""
    name: str | None = None
    """The person's fullest name, where they have one."""
    gender: Gender = "unknown"
    evidence: Evidence = "none"
    """The cue that the gender rests on: the mention's own, else the strongest that its person has."""
    cue: str | None = None
    """That cue as written: "she", "Mrs.", "king", "Maria"."""
    word: str = ""
    """In lower case: a noun's singular, or the pronoun itself. Empty for a name."""
    marked: bool = False
    """The word itself is gendered: "she" and "mother", but not "researcher" or a name."""
    plural: bool = False
    """The person is a group."""
    animal: bool = False
    """The person is an animal character, such as a talking fox."""
    generic: float = 0.0
    """For a pronoun, the resolver's probability that it stands for no particular person."""
    sentence_start: int = 0
    sentence_end: int = 0
    role: Role = "other"
    """ "predicate" is a noun said of someone: "Ada is a doctor", "Ada, a doctor"."""
    verb: str | None = None
    """The lemma of the verb that `role` belongs to."""
    possession: str | None = None
    """The singular of the noun that this mention owns: "sister" for "her" in "her sisters"."""
    modifiers: list[str] = field(default_factory=list)
    """Lemmas of the adjectives said of this mention, attributive or predicative."""
    titles: list[str] = field(default_factory=list)
    """In lower case, titles and roles inside a name: "president" in "President Lincoln"."""
    joined_to: int | None = None
    """Start of the mention that this one follows in a pair: that of "boys" in "boys and girls"."""
    acts: str = "[]"
    """`Act`s as JSON, so that the table stays flat. None is denied, asked, ordered, planned or supposed."""
    offsets: str = "0"
    """From the mention's start to its `verb` (0 without one), then to each of its `modifiers`: "4 -6"."""
