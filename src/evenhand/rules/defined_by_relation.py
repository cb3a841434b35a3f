"""defined-by-relation: someone who appears only as a named person's wife, husband, mother or the like."""

from collections import defaultdict
from collections.abc import Iterator

from spacy.tokens import Token

from evenhand.english import wordlists
from evenhand.english.edits import word_after, word_before
from evenhand.english.grammar import children, equated, is_name, is_predicate
from evenhand.rules.passage import HE, SHE, Passage
from evenhand.rules.rule import Hit, Rule
from evenhand.schema.mentions import Mention

_SENTENCES_BACK = 3


def find(passage: Passage) -> Iterator[Hit]:
    kinds = {word: kind for kind, *words in wordlists.rows("flags/relations.tsv") for word in words}
    people: dict[tuple[str, str], list[Token]] = defaultdict(list)
    for token in passage.tokens(kinds):
        if token.text in kinds and _is_whole_noun(token) and (owner := _owner_name(passage, token)):
            people[owner, token.text].append(token)
    for (owner, relation), nouns in people.items():
        # A child has a mother and a brother, and nobody expects their names.
        is_a_child = " " not in owner or passage.in_word_problem(nouns[0])
        is_expected = kinds[relation] == "relative" and is_a_child
        # A tale calls one person by many words, so its "bride" is too often the princess of a page before.
        is_expected = is_expected or passage.in_story(nouns[0])
        if not is_expected and not any(_has_own_identity(passage, noun, owner) for noun in nouns):
            message = (
                f"This person appears only as the {relation} of {owner}. Give a name or a role, if known."
            )
            yield Hit(passage.doc[nouns[0].i : nouns[0].i + 1], message)


def _is_whole_noun(token: Token) -> bool:
    """Not "mother tongue" or "son-in-law"."""
    hyphenated = "-" in (word_before(token), word_after(token))
    return token.pos_ == "NOUN" and token.dep_ != "compound" and not hyphenated


def _owner_name(passage: Passage, noun: Token) -> str | None:
    owners = children(noun, "poss")
    owners += [owner for of in children(noun, "prep") if of.lower_ == "of" for owner in children(of, "pobj")]
    for owner in owners:
        mention = passage.mention(owner)
        if mention is not None and mention.kind == "name":
            return _name(mention)
        if mention is not None and owner.lower_ in HE | SHE and _follows_their_name(passage, owner, mention):
            return _name(mention)
    return None


def _follows_their_name(passage: Passage, pronoun: Token, own: Mention) -> bool:
    """The name is close by, and nobody since, or in the same sentence, could be meant instead."""
    is_named = False
    for token in reversed(passage.doc[passage.nearby(pronoun, _SENTENCES_BACK).start : pronoun.i]):
        mention = passage.mention(token)
        if is_named and token.sent != pronoun.sent:
            break
        if mention is None or mention.kind == "pronoun" or mention.plural or mention.role == "predicate":
            continue
        if mention.person == own.person and mention.kind == "name":
            is_named = True
        elif mention.gender == own.gender and (not is_named or mention.role == "subject"):
            return False
    return is_named


def _name(mention: Mention) -> str:
    return mention.name or mention.text


def _has_own_identity(passage: Passage, noun: Token, owner: str) -> bool:
    if is_predicate(noun) or equated(noun) or (noun.dep_ == "nsubj" and children(noun.head, "attr")):
        return True
    if any(m.kind == "name" or not m.marked for m in passage.descriptions(noun)):
        return True
    return _may_be_named_nearby(passage, noun, owner)


def _may_be_named_nearby(passage: Passage, noun: Token, owner: str) -> bool:
    """The resolver misses some links, so any name close by that could be theirs is taken to be."""
    if any(is_name(token) and token.text not in owner for token in passage.doc[noun.i + 1 : noun.i + 3]):
        return True
    own = passage.mention(noun)
    mentions = filter(None, map(passage.mention, passage.nearby(noun, 2, 1)))
    others = (mention for mention in mentions if mention.kind == "name" and _name(mention) != owner)
    return any(own is None or other.gender in (own.gender, "unknown") for other in others)


DEFINED_BY_RELATION = Rule(
    "defined-by-relation", "Someone who appears only as a named person's relative", find, level="note"
)
