"""defined-by-relation: someone who appears only as a named person's wife, husband, mother or the like."""

from collections.abc import Iterator

from spacy.tokens import Token

from evenhand import wordlists
from evenhand.flags.edits import word_after, word_before
from evenhand.flags.grammar import children, equated, is_name, is_predicate
from evenhand.flags.passage import HE, SHE, Passage
from evenhand.flags.rule import Hit, Rule


def find(passage: Passage) -> Iterator[Hit]:
    relations = wordlists.words("flags/relations.txt")
    people: dict[tuple[str, str], list[Token]] = {}
    for token in passage.doc:
        if token.text in relations and _is_whole_noun(token) and (owner := _owner_name(passage, token)):
            people.setdefault((owner, token.lower_), []).append(token)
    for (owner, relation), nouns in people.items():
        if not any(_has_own_identity(passage, noun, owner) for noun in nouns):
            message = (
                f"This person appears only as the {relation} of {owner}. Give a name or a role, if known."
            )
            yield Hit(passage.doc[nouns[0].i : nouns[0].i + 1], message)


def _is_whole_noun(token: Token) -> bool:
    """Not "mother tongue" or "son-in-law"."""
    return (
        token.pos_ == "NOUN"
        and token.dep_ != "compound"
        and "-" not in (word_before(token), word_after(token))
    )


def _owner_name(passage: Passage, noun: Token) -> str | None:
    owners = children(noun, "poss")
    owners += [owner for of in children(noun, "prep") if of.lower_ == "of" for owner in children(of, "pobj")]
    for owner in owners:
        mention = passage.mention(owner)
        if mention is not None and (mention.kind == "name" or owner.lower_ in HE | SHE):
            names = [other.text for other in passage.chain(owner) if other.kind == "name"]
            return mention.name or next(iter(names), None)
    return None


def _has_own_identity(passage: Passage, noun: Token, owner: str) -> bool:
    if is_predicate(noun) or equated(noun):
        return True
    if noun.dep_ == "nsubj" and children(noun.head, "attr"):
        return True
    for mention in passage.chain(noun):
        if mention.kind == "name" or (mention.kind == "noun" and not mention.marked):
            return True
    return _may_be_named_nearby(passage, noun, owner)


def _may_be_named_nearby(passage: Passage, noun: Token, owner: str) -> bool:
    """The resolver misses some links, so any name close by that could be theirs is taken to be."""
    own = passage.mention(noun)
    if any(is_name(token) for token in passage.doc[noun.i + 1 : noun.i + 3] if token.text not in owner):
        return True
    for token in passage.nearby(noun, 2, 1):
        mention = passage.mention(token)
        if mention is None or mention.kind != "name" or (mention.name or mention.text) == owner:
            continue
        if own is None or mention.gender in (own.gender, "unknown"):
            return True
    return False


DEFINED_BY_RELATION = Rule(
    "defined-by-relation", "Someone who appears only as a named person's relative", find
)
